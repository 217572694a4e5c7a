"""Attempts that the package doesn't offer: python -m benchmarks.attempts ANNOTATED TOKENS RATE SEED NAME...

Each trains as an arm of `coelm ablate` does, and prints its scores.
"""

import json
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import torch
from torch import nn
from transformers import set_seed

from coelm.corpus.readers import Corpus
from coelm.data.annotation import project
from coelm.data.reassembly import Markers
from coelm.data.spans import Spans
from coelm.grammar.patterns import Level, Slot
from coelm.grammar.taggers import tag_corpus
from coelm.recipes import load_recipe
from coelm.reports.summary import overall
from coelm.storage import RESOURCES
from coelm.workflows.arms import ArmTraining

DEPTH, BASE = 4, 1 << 13


class ConstructionMemory(nn.Module):
    """An embedding for each beginning of a word-anchored construction that ends here, plus those of its slots.

    A word's tags are the commonest of its last token so far, so nothing depends on later text.
    """

    def __init__(self, inventory, tokenizer, width, pairs):
        super().__init__()
        beginnings = {c.slots[:n] for c in inventory if c.slots.anchored for n in range(2, DEPTH + 1)}
        numbers = {slot: n for n, slot in enumerate(sorted({s for slots in beginnings for s in slots}), 1)}
        rows = torch.tensor([[numbers[s] for s in b[::-1]] + [0] * (DEPTH - len(b)) for b in beginnings])
        self.keys, order = (rows * BASE ** torch.arange(DEPTH)).sum(1).sort()
        self.slots = rows[order] + (len(numbers) + 1) * torch.arange(DEPTH)
        self.table = nn.Parameter(torch.zeros(len(rows), width))
        self.slot_table = nn.Parameter(torch.zeros(DEPTH * (len(numbers) + 1), width))
        self.pairs, self.variant, self.gate = pairs, "", nn.Parameter(torch.zeros(width))

        tags = defaultdict(Counter)
        for _, tagged in tag_corpus(Corpus(RESOURCES / "sample"), inventory.tagger):
            encoded = tokenizer.backend_tokenizer.encode(tagged.words.text)
            ids, spans = (
                encoded.ids,
                project(tagged.words.starts, tagged.words.ends, torch.tensor(encoded.offsets).numpy()),
            )
            for start, end, pair in zip(*spans, tagged.pairs(), strict=True):
                for token in ids[start:end]:
                    tags[token][pair] += 1
        texts, symbols = [tokenizer.decode([n]) for n in range(len(tokenizer))], []
        self.begins = torch.tensor([not text[:1].islower() for text in texts])
        for token, text in enumerate(texts):
            upos, xpos = max(tags[token], key=tags[token].get, default=("_", "_"))
            word = text.strip().lower() if self.begins[token] else ""
            own = (Slot(Level.WORD, word), Slot(Level.UPOS, upos), Slot(Level.XPOS, xpos))
            symbols.append([numbers.get(slot, BASE - 1) for slot in own])
        self.symbols = torch.tensor(symbols)

        coming, listed = defaultdict(set), list(beginnings)
        for slots in (c.slots for c in inventory):
            for n in range(2, len(slots)):
                if slots[n].level == Level.WORD:
                    coming[slots[:n]].add(tokenizer.backend_tokenizer.encode(" " + slots[n].value).ids[0])
        self.coming = torch.tensor([(sorted(coming[listed[n]]) + [0] * 8)[:8] for n in order.tolist()])
        self.trust = nn.Parameter(torch.ones(1))

    def previous(self, ids, mask, positions, cache):
        positions = torch.arange(ids.shape[1]).expand_as(ids) if positions is None else positions
        return positions, self.pairs and self.pairs.previous(ids, mask, positions, cache)

    def forward(self, ids, previous):
        places = torch.arange(ids.shape[1]).expand_as(ids)
        starts, first = (places * self.begins[ids]).cummax(1)[0], places - previous[0]
        at, keys, found = places, torch.zeros((*ids.shape, 1), dtype=torch.long), []
        for depth in range(DEPTH):
            own = self.symbols[ids.gather(1, at.clamp(min=0))].masked_fill((at < first)[..., None], BASE - 1)
            keys = (keys[..., None] + own[..., None, :] * BASE**depth).flatten(2)
            found += [keys] * bool(depth)
            at = torch.where(at < 0, at, starts.gather(1, at.clamp(min=0)) - 1)
        keys = torch.cat(found, 2).flatten(0, 1)
        rows = torch.searchsorted(self.keys, keys).clamp(max=len(self.keys) - 1)
        tokens, columns = (self.keys[rows] == keys).nonzero().T
        rows = rows[tokens, columns]
        vectors = self.table[rows]
        if self.variant == "constructions":
            vectors = vectors + self.slot_table[self.slots[rows]].mean(1)
        elif self.variant == "quiet":
            vectors = vectors / 4
        elif self.variant == "expected":
            words = nn.functional.embedding_bag(self.coming[rows], self.words(), mode="mean", padding_idx=0)
            vectors = vectors / 4 + self.trust * words
        total = torch.zeros(len(keys), self.table.shape[1]).index_add(0, tokens, vectors)
        total = (total / tokens.bincount(minlength=len(keys)).clamp(min=1).sqrt()[:, None]).view(*ids.shape, -1)
        if self.variant.endswith("pairs"):
            self.found = self.pairs(ids, previous[1])
            return self.found if "input" in self.variant else 0
        if self.variant in ("gated", "expected"):
            self.found, total = total, 0
        return total + self.pairs(ids, previous[1]) if self.pairs else total

    def before_last_layer(self, layer, args):
        states = nn.functional.rms_norm(args[0], self.gate.shape)
        return (args[0] + 2 * (states @ self.gate).sigmoid()[..., None] * self.found, *args[1:])


def keep_telling_markers(training):
    """The quarter of the constructions whose fixed words are the most surprising get a marker whenever p_s allows."""
    tokenizer, dataset = training.tokenizer, training.dataset
    counts = sum(ring.counts(tokenizer.construction_ids.start) for ring in dataset.rings) + 1
    bits = -np.log2(counts / counts.sum())
    words = ["".join(f" {s.value}" for s in c.slots if s.level == Level.WORD) for c in training.corpora[0].inventory]
    told = np.array([bits[tokenizer.backend_tokenizer.encode(text).ids].sum() for text in words])
    telling = told >= np.quantile(told, 0.75)

    class Telling(Markers):
        def draw(self, spans, p_s, p_a, rng, room):
            return super().draw(Spans(*(column[telling[spans.constructions]] for column in spans)), p_s, 0, rng, room)

    dataset.markers = Telling(dataset.markers.first_id, np.zeros(len(told), bool), told)


class MuonAndAdamW(torch.optim.AdamW):
    """Muon for the layers' matrices, scaled to AdamW's size of update so that both share the rate and its decay."""

    def __init__(self, model, args):
        matrices = [p for p in model.model.layers.parameters() if p.ndim == 2]
        others = [p for p in model.parameters() if all(p is not matrix for matrix in matrices)]
        groups = [
            {"params": [p for p in others if p.ndim == n], "weight_decay": args.weight_decay * (n - 1)} for n in (1, 2)
        ]
        super().__init__(groups, args.learning_rate, (args.adam_beta1, args.adam_beta2), fused=True)
        self.muon = torch.optim.Muon(matrices, weight_decay=args.weight_decay, adjust_lr_fn="match_rms_adamw")
        torch.Tensor.bfloat16 = torch.Tensor.clone  # Muon would cast, which is slow on this CPU

    def step(self, closure=None):
        self.muon.param_groups[0]["lr"] = self.param_groups[0]["lr"]
        self.muon.step()
        return super().step()


def attempt(source, tokens, rate, seed, name):
    flags = {
        "data": {"max_tokens": tokens},
        "training": {"learning_rate": rate, "seed": seed, "save_strategy": "no", "eval_strategy": "no"},
        "curriculum": {"short-fade": {"t_s": 0.1}, "no-marker-loss": {}, "paper": {}, "telling": {}}.get(
            name, {"p_s_start": 0}
        ),
        "model": {
            "pair_memory": {
                "expected-and-pairs": 32768,
                "gated-pairs": 6509,
                "gated-many-pairs": 32768,
                "gated-and-input-pairs": 32768,
            }.get(name, 0)
        },
    }
    with tempfile.TemporaryDirectory() as folder:
        training = ArmTraining([Path(source)], Path(folder), load_recipe("ablation", flags))
        set_seed(training.args.seed)
        model, first = training.new_model(), training.tokenizer.construction_ids.start
        if name.startswith(("constructions", "quiet", "gated", "expected")):
            body, inventory = model.model, training.corpora[0].inventory
            body.memory = ConstructionMemory(inventory, training.tokenizer, model.config.hidden_size, body.memory)
            body.memory.variant, body.memory.words = name.removesuffix("-and-pairs"), lambda: body.embed_tokens.weight
            if name.startswith(("gated", "expected")):
                body.layers[-1].register_forward_pre_hook(body.memory.before_last_layer)
            print("rows", len(body.memory.table), flush=True)
        if name == "telling":
            keep_telling_markers(training)
        trainer = training.trainer(model)
        if name == "full-softmax":
            model.lm_head.predicted = None
        if name == "muon":
            trainer.optimizer = MuonAndAdamW(model, training.args)
        if name == "no-marker-loss":
            model.lm_head.predicted, collate = first, trainer.data_collator

            def without_markers(rows):
                batch = collate(rows)
                return batch | {"labels": batch["labels"].masked_fill(batch["labels"] >= first, -100)}

            trainer.data_collator = without_markers
        for layer in model.model.layers:
            layer.forward = torch.compile(layer.forward)
        trainer.train()
        for layer in model.model.layers:
            del layer.forward
        results = training.results(trainer)
    rate = np.mean([entry["marker_rate"] for entry in trainer.state.log_history if "marker_rate" in entry])
    return {"markers": rate, "choice": results["choice"], "bits_per_byte": overall(results["scores"])["bits_per_byte"]}


for name in sys.argv[5:]:
    print(name, sys.argv[4], json.dumps(attempt(*sys.argv[1:5], name)), flush=True)
