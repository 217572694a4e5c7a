"""Measures induction from trees: python -m benchmarks.trees {scores,sample,stages,time,recovery,portuguese}

`scores` measures en-trees, and each of its shapes. `sample` prints entries to be judged blind, mixed with those of en.
`stages` needs about ten minutes, and prints a sample of the catenae that each stage leaves, to be judged likewise.
"""

import gzip
import json
import random
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import fmean

import coelm
from benchmarks.common import (
    AUTHORS,
    CORPORA,
    DATA,
    LABELS,
    TREEBANK,
    command,
    documents,
    mixed,
    one_thread,
    report,
    write_corpus,
)
from benchmarks.planting import PLANTED_WITH_GAPS, planted_with_gaps, recovered, sentences_of
from coelm import Inventory
from coelm.induction.cleaning import clean_document
from coelm.induction.trees.candidates import Harvester
from coelm.induction.trees.catenae import find_catenae, fragments, seed_blocks
from coelm.induction.trees.pipeline import limits_for
from coelm.induction.trees.text import ParsedText
from coelm.inventory.constructions import Construction
from coelm.parser.taggers import tag_corpus
from coelm.patterns.pattern import Pattern
from coelm.patterns.slots import Level, Slot
from coelm.reading.sources import Source
from coelm.settings import InductionSettings
from coelm.studies.dictionary import dictionary_hits, read_expressions
from coelm.studies.gold_labels import Agreement
from coelm.words.table import Needs

WORDNET = DATA / "constructions" / "wordnet-multiwords.txt"
JUDGMENTS = LABELS / "trees-judgments.tsv"
FEWEST_CONSTRUCTS = 5


def constructs_by_sentence(inventory, sentences):
    batches = tag_corpus(sentences, "builtin", retag=True, needs=Needs.TREES, reparse=True)
    return [found for batch in batches for found in inventory.constructs(*batch)]


def rediscovered(inventory):
    """Return each entry of en-named that one construction finds at an F1 of 50 in the treebank, which is unseen text.

    A match is right if it takes in the named construct's first fixed word, or if there is none, its main word as a
    slot of one word. Each construct counts for one match.
    """
    sentences = [*Source(TREEBANK), *Source(TREEBANK.with_name("en_ewt-ud-train.conllu.gz"))]
    named, found, right = defaultdict(int), defaultdict(int), defaultdict(int)
    pairs = zip(
        *(constructs_by_sentence(each, sentences) for each in (Inventory.load("en-named"), inventory)), strict=True
    )
    for theirs, ours in pairs:
        anchors = defaultdict(set)
        for construct in theirs:
            named[construct.name] += 1
            fixed = [slot.head for slot in construct.slots if slot.fixed]
            verbs = [slot.head for slot in construct.slots if slot.name == "verb"]
            anchors[construct.name].add(min(fixed or verbs or [construct.head or construct.words[0]]))
        taken = defaultdict(set)
        for construct in ours:
            found[construct.pattern] += 1
            words = {slot.head for slot in construct.slots if slot.words[1] - slot.words[0] == 1}
            for name, places in anchors.items():
                if free := (places & words) - taken[name, construct.pattern]:
                    taken[name, construct.pattern].add(min(free))
                    right[name, construct.pattern] += 1
    best = {}
    for (name, pattern), count in right.items():
        f1 = 2 * count / (named[name] + found[pattern])
        if named[name] >= FEWEST_CONSTRUCTS and f1 >= max(0.5, best.get(name, {}).get("f1", 0)):
            best[name] = {"pattern": pattern, "f1": f1}
    return dict(sorted(best.items()))


def streusle(inventory):
    """Return the agreement with the annotated expressions. A match with several fixed words must have just theirs."""
    with gzip.open(DATA / "constructions" / "streusle-dev.jsonl.gz", "rt") as file:
        rows = [json.loads(line) for line in file]
    by_words = {tuple(word.form for word in sentence.words): sentence for sentence in Source(TREEBANK)}
    rows = [row for row in rows if tuple(row["words"]) in by_words]
    gold, found = set(), set()
    matches = constructs_by_sentence(inventory, [by_words[tuple(row["words"])] for row in rows])
    for number, (row, constructs) in enumerate(zip(rows, matches, strict=True)):
        gold |= {(number, *expression["words"]) for expression in row["expressions"]}
        places = ([slot.head for slot in construct.slots if slot.fixed] for construct in constructs)
        found |= {(number, *words) for words in places if len(words) > 1}
    return Agreement(len(gold), len(found), len(gold & found)).figures() | {"sentences": len(rows)}


def judged():
    """Return the verdicts on each group's patterns."""
    verdicts = defaultdict(dict)
    for line in JUDGMENTS.read_text().splitlines():
        group, pattern, verdict = line.split("\t")
        verdicts[group][pattern] = verdict == "yes"
    return verdicts


def figures_of(inventory):
    hits = dictionary_hits(inventory, read_expressions(WORDNET), "builtin")
    is_open = [construction.kind != "idiomatic" or "@" in construction.pattern for construction in inventory]
    return {"size": len(inventory), "hits": len(hits), "open": fmean(is_open), "streusle": streusle(inventory)}


def scores():
    trees, verdicts = Inventory.load("en-trees"), judged()
    found = rediscovered(trees)
    results = {"en-trees": figures_of(trees) | {"rediscovered": found}}
    for name, source in (("en", "en"), ("authors", AUTHORS)):
        inventory = Inventory.load(source)
        results[name] = figures_of(inventory) | {"rediscovered": len(rediscovered(inventory))}
    for shape, ids in trees.about["shapes"].items():
        if ids:
            part = Inventory(trees[number] for number in ids)
            real = [verdict for pattern, verdict in verdicts["en-trees"].items() if pattern in part.ids]
            results[shape] = figures_of(part) | {"judged": len(real), "real": sum(real)}
            results[shape]["rediscovered"] = sum(best["pattern"] in part.ids for best in found.values())
    real = {group: {"judged": len(own), "real": fmean(own.values())} for group, own in verdicts.items()}
    report("trees", results | {"real": real}, 3)


def sample(seed=20):
    rng = random.Random(seed)
    sizes = {"en-trees": 200, "en": 100} | {f"{language}-trees": 100 for language in ("de", "es", "fr", "pt")}
    for name, size in sizes.items():
        for construction in rng.sample(list(Inventory.load(name)), size):
            print(name, construction.pattern, "; ".join(construction.examples[:3]), sep="\t")


def stages():
    """Count the dictionary hits among the catenae of each stage before the frames and the selection."""
    domains = (tag_corpus(map(clean_document, Source(path)), "builtin", needs=Needs.TREES) for path in CORPORA)
    text = ParsedText((tagged for _, tagged in batches) for batches in domains)
    limits = limits_for(InductionSettings(), len(CORPORA))
    harvester = Harvester(text, limits, price=1, seed=0)
    expressions = read_expressions(WORDNET)
    lemmas, counts, drawn = defaultdict(set), defaultdict(int), defaultdict(list)
    rng = random.Random(20)
    for seeds in seed_blocks(text, limits):
        catenae = list(find_catenae(text, seeds, limits))
        shaped = harvester.shaped(catenae, fragments(catenae))
        strong = [pair for pair in shaped if harvester.candidate(*pair)]
        for stage, pairs in (("catenae", [(each, None) for each in catenae]), ("shaped", shaped), ("strong", strong)):
            for catena, shape in pairs:
                counts[stage] += 1
                lemmas[stage].add(tuple(word.item.text for word in catena.words if not word.item.is_open))
                if (place := len(drawn[stage]) if counts[stage] <= 50 else rng.randrange(counts[stage])) < 50:
                    uses = rng.choices(catena.uses, k=3)
                    examples = (" ".join(text.forms[word] for word in range(use[0], use[-1] + 1)) for use in uses)
                    drawn[stage][place : place + 1] = [
                        (harvester.speller.spell(catena, shape).pattern, "; ".join(examples))
                    ]
    results = {}
    for stage, own in lemmas.items():
        short = (words for words in own if len(words) > 1)
        inventory = Inventory(
            Construction(Pattern.of(Slot(Level.WORD, word) for word in words), lemmas=words) for words in short
        )
        results[stage] = {"size": counts[stage], "hits": len(dictionary_hits(inventory, expressions, "builtin"))}
        for row in drawn[stage]:
            print(stage, *row, sep="\t")
    report("trees-stages", results)


def time():
    results = {}
    with tempfile.TemporaryDirectory() as folder:
        for words in (1_000_000, 10_000_000):
            corpus = write_corpus(Path(folder) / "corpus.jsonl", mixed(words))
            options = ("-o", Path(folder) / "out", "--overwrite", "--workers", 1)
            results[f"{words:,} words"], _ = command("induce", corpus, *options)
    report("trees-time", results)


def recovery():
    sentences = sentences_of(documents(DATA / "corpora" / "fiction.jsonl.gz", 310_000), 300_000)
    found = recovered(coelm.induce(planted_with_gaps(sentences)))
    report("trees-recovery", {"planted": len(PLANTED_WITH_GAPS), "found": len(found)})


def portuguese():
    inventory = coelm.induce({"bosque": TREEBANK.with_name("pt_bosque-ud-train.conllu.gz")})
    best = {
        shape: [inventory[number].pattern for number in ids[:12]] for shape, ids in inventory.about["shapes"].items()
    }
    report("trees-portuguese", {"size": len(inventory), "best": best})


if __name__ == "__main__":
    one_thread()
    {work.__name__: work for work in (scores, sample, stages, time, recovery, portuguese)}[sys.argv[1]]()
