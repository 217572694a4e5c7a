"""Measures the built-in writer: python -m benchmarks.writing WRITER [PART...]

WRITER is the folder in which it was trained, which has its training sentences. The parts are named, prompted, idioms,
verbs and speed. `named` also prints 200 sentences, for a judge who sees only their constructions' descriptions.
"""

import json
import random
import sys
from collections import defaultdict
from pathlib import Path
from statistics import fmean

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from benchmarks.common import LABELS, command, report
from coelm import Inventory
from coelm.models.writers import built_in_base
from coelm.models.writing import SAMPLING, Writer
from coelm.studies.requests import Request, straight, wording

NAMED = Inventory.load("en-named")
FIRST_TRIES = 8
PROMPTED_TRIES = 4


class RecordingWriter(Writer):
    def sample(self, *arguments):
        self.batches.append(super().sample(*arguments))
        return self.batches[-1]

    def write(self, *arguments, **options):
        self.batches = []
        return super().write(*arguments, **options)


def share_right(name, samples):
    chosen = NAMED.only([name])
    return fmean(Request(chosen[0]).answered_by(samples, chosen))


def named(lessons):
    writer, first_tries, written = RecordingWriter(), {}, {}
    for name in NAMED.labels:
        written[name] = writer.write(name, 5, {}, NAMED).sentences
        first_tries[name] = share_right(name, writer.batches[0][:FIRST_TRIES])
    seen = {wording(lesson["text"]) for lesson in lessons}
    printed = [(name, sentence) for name, sentences in written.items() for sentence in sentences]
    for row in random.Random(0).sample(printed, 200):
        print("judge", *row, sep="\t")
    return {
        "first_try": fmean(first_tries.values()),
        "five_found": fmean(len(sentences) == 5 for sentences in written.values()),
        "copied": fmean(wording(sentence) in seen for _, sentence in printed),
        "printed": len(printed),
        "worst": dict(sorted(first_tries.items(), key=lambda item: item[1])[:8]),
    }


def prompted(lessons):
    """The base model goes on from five of the training sentences, and is sampled in the same way."""
    model = AutoModelForCausalLM.from_pretrained(built_in_base(), dtype=torch.float32)
    tokenizer = AutoTokenizer.from_pretrained(built_in_base())
    torch.manual_seed(0)
    shares = []
    for name in NAMED.labels:
        examples = list(dict.fromkeys(lesson["text"] for lesson in lessons if lesson["construction"] == name))[:5]
        ids = tokenizer("".join(f"{text}\n" for text in examples), return_tensors="pt").input_ids
        with torch.no_grad():
            cache = model.model(ids[:, :-1]).past_key_values
        cache.batch_repeat_interleave(PROMPTED_TRIES)
        ends = [tokenizer.eos_token_id, *tokenizer("\n").input_ids]
        rows = model.generate(
            ids.repeat(PROMPTED_TRIES, 1),
            past_key_values=cache,
            temperature=0.8,
            eos_token_id=ends,
            pad_token_id=ends[0],
            **SAMPLING,
        )
        texts = tokenizer.batch_decode(rows[:, ids.shape[1] :], skip_special_tokens=True)
        shares.append(share_right(name, list(map(straight, texts))))
    return {"first_try": fmean(shares)}


def idioms(lessons):
    writer, inventory = Writer(), Inventory.load("en-idioms")
    names = random.Random(0).sample(inventory.labels, 100)
    written = {name: writer.write(name, 5, {}, inventory, tries=40).sentences for name in names}
    for name, sentences in written.items():
        print("idiom", name, *sentences[:1], sep="\t")
    return {"five_found_in_40_tries": fmean(len(sentences) == 5 for sentences in written.values())}


def verbs(lessons):
    """Ask each entry for a verb that it has in the recall sentences, and that none of its training sentences has."""
    trained = defaultdict(list)
    for lesson in lessons:
        trained[lesson["construction"]].append(lesson["text"])
    others = (LABELS / "named-sentences.txt").read_text().split("# ")[1:]
    writer, results = Writer(), {}
    for name, *sentences in map(str.splitlines, others):
        if name in NAMED.ids and "verb" in NAMED[name].form.roles:
            seen, used = (verbs_of(name, texts) for texts in (trained[name], sentences))
            for verb in sorted(used - seen, key=lambda verb: random.Random(verb).random())[:2]:
                results[f"{name}: {verb}"] = bool(writer.write(name, 1, {"verb": verb}, NAMED, tries=24).sentences)
    return {
        "found_in_24_tries": fmean(results.values()),
        "requests": len(results),
        "failed": [key for key, found in results.items() if not found],
    }


def verbs_of(name, texts):
    inventory = NAMED.only([name])
    return {hit.columns["verb"].lemmas for hit in inventory.find("\n\n".join(texts)) if "verb" in hit.columns}


def speed(lessons):
    return command("write", "way", "-n", 10, "--slot", "verb=elbow")[0]


if __name__ == "__main__":
    lessons = list(map(json.loads, Path(sys.argv[1], "checkpoints", "sentences.jsonl").read_text().splitlines()))
    for part in sys.argv[2:] or ["named", "prompted", "idioms", "verbs", "speed"]:
        report(f"writing-{part}", globals()[part](lessons))
