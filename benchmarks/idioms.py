"""Measures en-idioms: python -m benchmarks.idioms {scores,sample}

`scores` takes MAGPIE and STREUSLE from raw text. MAGPIE's sentences are scored in five folds, each by weights that were
trained without it. `sample` prints hits to be judged blind.
"""

import gzip
import json
import random
import sys
from collections import Counter, defaultdict
from statistics import fmean
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix, hstack
from sklearn.linear_model import LogisticRegression

from benchmarks.common import CORPORA, DATA, labels_of, mixed, one_thread, report
from coelm import Corpus, Inventory
from coelm.inventory.literal_uses import BITS, LiteralUses
from coelm.reading.sources import Source
from coelm.studies.gold_labels import Agreement

FOLDS = 5


def rows_of(name):
    with gzip.open(DATA / "constructions" / f"{name}.jsonl.gz", "rt") as file:
        return [json.loads(line) for line in file]


class Use(NamedTuple):
    number: int
    places: frozenset
    """The fixed words, counted by the spaces before them."""
    is_literal: bool
    name: str
    main_word: int


def labelled_sentences():
    """Return the sentences of the six domains in which a match is model-labelled, each with its entry and reading."""
    texts = {(path.name.split(".")[0], each.id): each.text for path in CORPORA for each in Source(path)}
    rows = labels_of("idiom-uses")
    for row in rows:
        start, end = int(row["sentence_start"]), int(row["sentence_end"])
        row.update(words=[texts[row["domain"], row["document"]][start:end]], main_word=int(row["main_word"]) - start)
    return rows


def written_sentences():
    """Return model-written literal and idiomatic uses, such as a teacher tries, and the entries' examples."""
    entries = Inventory.load("en-idioms")
    examples = [{"entry": each.name, "reading": "idiomatic", "sentence": each.examples[0]} for each in entries]
    return [row | {"words": [row["sentence"]]} for row in labels_of("idiom-sentences") + examples]


def uses_in(rows):
    """Return each match in the rows' raw text, and then their features."""
    inventory = Inventory.load("en-idioms")
    inventory.keeps_literal_uses = True
    judge = LiteralUses(list(inventory))
    uses, features = [], []
    for hits in Corpus.from_texts([" ".join(row["words"]) for row in rows], language="en").collection.hits(inventory):
        features.append(judge.features(hits))
        for hit in hits:
            fixed = (slot for slot in hit.slots if slot.fixed)
            places = {
                hit.document.text.count(" ", 0, slot.start) + later
                for slot in fixed
                for later in range(hit.document.text.count(" ", slot.start, slot.end) + 1)
            }
            main_word = hit.place.offsets[hit.place.head]
            uses.append(Use(hit.number, frozenset(places), hit.is_literal, hit.name, main_word))
    log_odds, buckets, values = map(np.concatenate, zip(*features, strict=True))
    bounds = np.arange(0, values.size + 1, values.shape[1])
    hashed = csr_matrix((values.ravel(), buckets.ravel(), bounds), (len(uses), 1 << BITS))
    return uses, hstack([hashed, log_odds[:, None]], "csr")


class TrainingData:
    """The matches that have a label. A literal one, or one that STREUSLE leaves unannotated, is the positive class."""

    def __init__(self):
        self.magpie = rows_of("magpie-train")
        rows = self.magpie + rows_of("streusle-train") + labelled_sentences() + written_sentences()
        uses, features = uses_in(rows)
        is_judged = ~np.isnan(features[:, -1].toarray().ravel())
        self.always_marked = {
            number
            for (number, places, *_), judged in zip(uses, is_judged, strict=True)
            if not judged and number < len(self.magpie) and is_use_of(self.magpie[number], places)
        }
        counts = defaultdict(Counter)
        for row in self.magpie:
            counts[row["idiom"]][row["label"]] += 1
        self.counts = counts
        labelled = []
        for place, (number, places, _, name, main_word) in enumerate(uses):
            row = rows[number]
            if not is_judged[place]:
                continue
            if "reading" in row:
                if name == row["entry"] and main_word == row.get("main_word", main_word):
                    is_literal = row["reading"] == "literal"
                    labelled.append((place, number, is_literal, 3 if is_literal and "domain" in row else 2))
            elif "expressions" in row:
                strong = [set(each["words"]) for each in row["expressions"]]
                is_doubtful = any(len(places & set(words)) > 1 for words in [*strong, *row["weak"]])
                if places in strong or not is_doubtful:
                    labelled.append((place, number, places not in strong, 2))
            elif is_use_of(row, places):
                # An idiom's rarer reading counts for more, so that the context is learned and not just the idiom.
                own = counts[row["idiom"]]
                weight = (sum(own.values()) / (len(own) * own[row["label"]])) ** 0.6
                is_literal = row["label"] == "literal"
                labelled.append((place, number, is_literal, weight * (3 if is_literal else 1)))
        places, self.rows, self.labels, self.weights = map(np.array, zip(*labelled, strict=True))
        self.features = features[places]

    def fit(self, chosen=slice(None)):
        model = LogisticRegression(C=0.3, solver="liblinear", tol=0.01, random_state=0)
        return model.fit(self.features[chosen], self.labels[chosen], self.weights[chosen])


def is_use_of(row, places):
    """Return whether a match has at least two thirds of the content words of a row's idiom."""
    return len(places & set(row["places"])) >= 2 / 3 * len(row["places"])


def magpie(data):
    """Return the scores with folds of sentences, and with folds of idioms, which are then unseen by the weights."""
    idioms = {idiom: number for number, idiom in enumerate(data.counts)}
    folds = {
        "seen": np.random.default_rng(0).permutation(len(data.magpie)) % FOLDS,
        "unseen": np.array([idioms[row["idiom"]] % FOLDS for row in data.magpie]),
    }
    results = {}
    for name, of_rows in folds.items():
        of_uses = np.append(of_rows, -1).take(data.rows, mode="clip")
        marked = set(data.always_marked)
        for fold in range(FOLDS):
            is_literal = data.fit(of_uses != fold).predict(data.features[of_uses == fold])
            marked.update(data.rows[of_uses == fold][~is_literal].tolist())
        results[name] = shares(data.magpie, marked)
    return results | {"matched": shares(data.magpie, {*data.always_marked, *data.rows.tolist()})}


def shares(rows, marked):
    by_idiom = defaultdict(lambda: {"figurative": [], "literal": []})
    for number, row in enumerate(rows):
        by_idiom[row["idiom"]][row["label"]].append(number in marked)
    both = [own for own in by_idiom.values() if min(map(len, own.values())) >= 5]
    return {
        label: fmean(mark for own in by_idiom.values() for mark in own[label]) for label in ("figurative", "literal")
    } | {
        "balanced": fmean((fmean(own["figurative"]) + 1 - fmean(own["literal"])) / 2 for own in both),
        "idioms": len(both),
    }


def streusle():
    rows = rows_of("streusle-dev")
    expressions = ((number, each) for number, row in enumerate(rows) for each in row["expressions"])
    gold = {(number, frozenset(each["words"])) for number, each in expressions if each["category"] != "N"}
    found = {(use.number, use.places) for use in uses_in(rows)[0] if not use.is_literal}
    return Agreement(len(gold), len(found), len(gold & found)).figures()


def scores():
    report("idioms", {"magpie": magpie(TrainingData()), "streusle": streusle()}, 3)


def sample(size=300):
    """Print random hits of en-idioms, and of en-named with their roles, each with its sentence."""
    corpus = Corpus.from_texts([each.text[:6000] for each in mixed(600_000)], language="en")
    for name in ("en-idioms", "en-named"):
        inventory = Inventory.load(name)
        hits = corpus.explain(inventory)
        for row in random.Random(34).sample(list(hits.itertuples()), size):
            cells = (
                row.title,
                row.meaning,
                "; ".join(map(" = ".join, inventory[row.name].form.roles.items())) if name == "en-named" else "",
                row.text[:300],
                row.roles if name == "en-named" else "",
                row.sentence[:900],
            )
            print(name, *(" ".join(cell.split()) for cell in cells), sep="\t")


if __name__ == "__main__":
    one_thread()
    {work.__name__: work for work in (scores, sample)}[sys.argv[1]]()
