"""Trains the slow parser that the built-in one learns from, and parses more text with it.

    python -m scripts.teacher train TEACHER.safetensors
    python -m scripts.teacher parse TEACHER.safetensors WORDS > parsed.conllu

The teacher is MiniLM with a tagger and a biaffine parser on top (Dozat and Manning, 2017), fine-tuned on the English
Web Treebank's training set. `parse` takes about equal shares of sentences from the six corpora.
"""

import random
import sys
from collections import Counter
from itertools import islice, pairwise

import numba
import numpy as np
import torch
from safetensors.torch import load_model, save_model
from torch import nn
from transformers import AutoModel, AutoTokenizer

from benchmarks.common import CORPORA, DATA, TREEBANK
from coelm.reading.sources import Source
from coelm.words.segmenter import segment

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
PLANNED_EPOCHS = 6
EPOCHS = 3
"""The learning rate falls as for the planned epochs, and training ends after these, to save time."""
FARTHEST = 20
SHARES = {"conversation": 1.5, "fiction": 2, "government": 1, "encyclopedia": 1, "law": 0.4, "science": 0.4}


def shape(form):
    """The encoder reads lower case only, so it is told whether a word has one capital or is all capitals."""
    return form[0].isupper() + (len(form) > 1 and form.isupper())


class Teacher(nn.Module):
    def __init__(self, tags, relations):
        super().__init__()
        self.tags = tags
        self.relations = relations
        self.tokenizer = AutoTokenizer.from_pretrained(ENCODER)
        self.encoder = AutoModel.from_pretrained(ENCODER, attention_probs_dropout_prob=0.0, add_pooling_layer=False)
        self.encoder.embeddings.word_embeddings.requires_grad_(False)
        self.shapes = nn.Parameter(torch.zeros(3, 384))
        self.context = nn.LSTM(384, 192, batch_first=True, bidirectional=True)
        self.tagger = nn.Linear(384, len(tags))
        self.as_dependent = nn.Sequential(nn.Linear(384, 256), nn.GELU())
        self.as_head = nn.Sequential(nn.Linear(384, 256), nn.GELU())
        self.arc = nn.Linear(256, 256)
        self.distances = nn.Linear(256, 2 * FARTHEST + 1)
        self.labeller = nn.Sequential(nn.Linear(768, 384), nn.GELU(), nn.Linear(384, len(relations)))

    def forward(self, sentences):
        """Return the states of the root and the words, and each word's scores for its heads. All have one length."""
        encoded = self.tokenizer(
            sentences, is_split_into_words=True, padding=True, truncation=True, return_tensors="pt"
        )
        owners = (
            torch.tensor([[-1 if word is None else word for word in row.word_ids] for row in encoded.encodings]) + 1
        )
        shapes = torch.tensor([[0, *map(shape, words)] for words in sentences]).gather(1, owners)
        embedded = self.encoder.embeddings.word_embeddings(encoded.input_ids) + 0.1 * self.shapes[shapes]
        pieces = self.encoder(inputs_embeds=embedded, attention_mask=encoded.attention_mask).last_hidden_state
        places = torch.arange(len(sentences[0]) + 1)
        belongs = (places[:, None] == owners[:, None]) * encoded.attention_mask[:, None].float()
        states = nn.functional.layer_norm(belongs @ pieces / belongs.sum(2, keepdim=True).clamp(min=1), (384,))
        states = nn.functional.dropout(states + self.context(states)[0], 0.15, self.training)
        dependents = self.as_dependent(states)
        distances = (places - places[:, None]).clamp(-FARTHEST, FARTHEST).expand(len(states), -1, -1) + FARTHEST
        scores = self.arc(dependents) @ self.as_head(states).mT / 4 + self.distances(dependents).gather(2, distances)
        return states, scores[:, 1:]

    def label(self, states, heads):
        return self.labeller(torch.cat([states[:, 1:], states.take_along_dim(heads[..., None], 1)], 2))

    @torch.inference_mode()
    def parse(self, sentences):
        """Yield, for each sentence, its words' tags, heads and relations."""
        states, scores = self(sentences)
        heads = torch.tensor(np.stack([best_tree(matrix) for matrix in scores.log_softmax(2).numpy()]))
        tags = self.tagger(states[:, 1:]).argmax(2).tolist()
        relations = self.label(states, heads).argmax(2).tolist()
        for row in zip(tags, heads.tolist(), relations, strict=True):
            yield [(self.tags[tag], head, self.relations[relation]) for tag, head, relation in zip(*row, strict=True)]


@numba.njit
def best_tree(scores):
    """Return the heads of the best projective tree with one root (Eisner, 1996). Column 0 of `scores` is the root."""
    size = len(scores)
    # A span runs from its head to its other end. An open span ends at a dependent, and a closed one is complete.
    opened = np.zeros((size, size), np.float32)
    closed = np.zeros((size, size), np.float32)
    opened_at = np.zeros((size, size), np.int64)
    closed_at = np.zeros((size, size), np.int64)
    for width in range(1, size):
        for left in range(size - width):
            right = left + width
            halves = closed[left, left:right] + closed[right, left + 1 : right + 1]
            opened_at[left, right] = opened_at[right, left] = left + halves.argmax()
            opened[left, right] = halves.max() + scores[right, left + 1]
            opened[right, left] = halves.max() + scores[left, right + 1]
            rightwards = opened[left, left + 1 : right + 1] + closed[left + 1 : right + 1, right]
            closed[left, right] = rightwards.max()
            closed_at[left, right] = left + 1 + rightwards.argmax()
            leftwards = opened[right, left:right] + closed[left:right, left]
            closed[right, left] = leftwards.max()
            closed_at[right, left] = left + leftwards.argmax()
    root = (closed[:, 0] + closed[:, size - 1] + scores[:, 0]).argmax()
    heads = np.zeros(size, np.int64)
    waiting = [(root, 0), (root, size - 1)]
    while waiting:
        head, end = waiting.pop()
        if head != end:
            dependent = closed_at[head, end]
            heads[dependent] = head + 1
            split = opened_at[head, dependent]
            waiting += [(dependent, end), (min(head, dependent), split), (max(head, dependent), split + 1)]
    return heads


def batches(sentences, words_in_a_batch):
    """Return the sentences in batches of one length each, in random order."""
    by_length = {}
    for sentence in random.sample(sentences, len(sentences)):
        by_length.setdefault(len(sentence), []).append(sentence)
    found = []
    for length, group in by_length.items():
        size = max(1, words_in_a_batch // length)
        found += [group[start : start + size] for start in range(0, len(group), size)]
    return random.sample(found, len(found))


def forms(batch):
    return [[word.form for word in sentence] for sentence in batch]


def score(teacher, sentences):
    right = Counter()
    for batch in batches(sentences, 1000):
        for sentence, parsed in zip(batch, teacher.eval().parse(forms(batch)), strict=True):
            for word, ((upos, xpos), head, relation) in zip(sentence, parsed, strict=True):
                attached = head == word.head and relation.split(":")[0] == word.deprel.split(":")[0]
                right.update(words=1, upos=upos == word.upos, xpos=xpos == word.xpos, las=attached)
    return {name: round(100 * right[name] / right["words"], 2) for name in ("upos", "xpos", "las")}


def train(teacher, sentences, path):
    steps = [batch for _ in range(PLANNED_EPOCHS) for batch in batches(sentences, 220)]
    pretrained = [weights for weights in teacher.encoder.parameters() if weights.requires_grad]
    new = [weights for name, weights in teacher.named_parameters() if not name.startswith("encoder.")]
    groups = [{"params": pretrained, "lr": 2.5e-4}, {"params": new, "lr": 1.5e-3}]
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
    updates = len(steps) // 2
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: min((step + 1) / 100, 1.001 - step / updates))
    for number, batch in enumerate(steps[: len(steps) // PLANNED_EPOCHS * EPOCHS], 1):
        states, scores = teacher.train()(forms(batch))
        heads = torch.tensor([[word.head for word in sentence] for sentence in batch])
        tags = torch.tensor([[teacher.tags.index((word.upos, word.xpos)) for word in sentence] for sentence in batch])
        labels = torch.tensor([[teacher.relations.index(word.deprel) for word in sentence] for sentence in batch])
        tasks = ((scores, heads), (teacher.tagger(states[:, 1:]), tags), (teacher.label(states, heads), labels))
        loss = sum(nn.functional.cross_entropy(logits.mT, targets, reduction="sum") for logits, targets in tasks)
        (loss / 440).backward()
        if number % 2 == 0:
            nn.utils.clip_grad_norm_(teacher.parameters(), 2.0)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
        if number % (len(steps) // PLANNED_EPOCHS) == 0:
            save_model(teacher, path)
            print(score(teacher, [document.words for document in Source(TREEBANK)]), file=sys.stderr, flush=True)


def raw_sentences(words_in_all):
    """Return distinct sentences of 3 to 45 words, drawn at random from the corpora."""
    chosen = []
    for path in CORPORA:
        corpus = Source(path)
        found = {}
        for document in corpus:
            words = segment([document.text])
            found |= {tuple(words.forms(a, b)): None for a, b in pairwise(words.sentences.tolist()) if 3 <= b - a <= 45}
        wanted = words_in_all * SHARES[corpus.name] / sum(SHARES.values())
        shuffled = random.sample(list(found), len(found))
        chosen += islice(shuffled, int(np.searchsorted(np.cumsum([len(sentence) for sentence in shuffled]), wanted)))
    return chosen


def parse(teacher, words_in_all):
    # Products of 8-bit numbers are about twice as fast.
    teacher.encoder = torch.ao.quantization.quantize_dynamic(
        teacher.encoder.eval(), {nn.Linear: torch.ao.quantization.per_channel_dynamic_qconfig}
    )
    print(score(teacher, [document.words for document in Source(TREEBANK)]), file=sys.stderr, flush=True)
    for batch in batches(raw_sentences(words_in_all), 1000):
        for sentence, parsed in zip(batch, teacher.eval().parse(batch), strict=True):
            for number, (form, ((upos, xpos), head, relation)) in enumerate(zip(sentence, parsed, strict=True), 1):
                print(number, form, "_", upos, xpos, "_", head, relation, "_", "_", sep="\t")
            print()


if __name__ == "__main__":
    random.seed(0)
    torch.manual_seed(0)
    treebank = [document.words for document in Source(DATA / "treebank" / "en_ewt-ud-train.conllu.gz")]
    model = Teacher(
        sorted({(word.upos, word.xpos) for sentence in treebank for word in sentence}),
        sorted({word.deprel for sentence in treebank for word in sentence}),
    )
    if sys.argv[1] == "train":
        train(model, treebank, sys.argv[2])
    else:
        load_model(model, sys.argv[2])
        parse(model, int(sys.argv[3]))
