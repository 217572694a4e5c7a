"""The tree model's accuracy and speed: python -m benchmarks.parsing {english,languages,lemmas,portuguese}

`english` needs spaCy's en_core_web_sm.
"""

import json
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np

from benchmarks.common import DATA, TREEBANK, command, cpu_seconds, labels_of, mixed, one_thread, report

one_thread()

from coelm import Inventory  # noqa: E402
from coelm.parser.taggers import builtin_parser, load_tagger, tag_corpus  # noqa: E402
from coelm.parser.training.tree_training import score_tree_model, train_tree_model  # noqa: E402
from coelm.reading.sources import Source  # noqa: E402
from coelm.words.characters import fold  # noqa: E402
from coelm.words.segmenter import segment  # noqa: E402
from coelm.words.table import Needs  # noqa: E402
from scripts.treebanks import held_out  # noqa: E402

PATTERNS = [
    "VERB IOBJ OBJ",
    "{take} OBJ into account",
    "{drive} OBJ crazy|mad",
    "verb:VERB PRP$ way PP",
    "n:NOUN ADP =n",
]


def english():
    import spacy

    model = builtin_parser("en")
    inventory = Inventory.from_patterns(PATTERNS)
    documents = mixed(1_200_000)
    peer_texts = [document.text[:20_000] for document in mixed(30_000)]
    pipeline = spacy.load("en_core_web_sm", exclude=["ner"])

    def ours():
        model._remembered_lemmas.clear()  # Each run begins as a new process would.
        return [inventory.match(*pair) for pair in tag_corpus(documents, "builtin", needs=inventory.needs)]

    own_seconds, peer_seconds = cpu_seconds(ours, lambda: list(pipeline.pipe(peer_texts)))
    own_speed = len(segment([document.text for document in documents])) / own_seconds
    peer_speed = len(segment(peer_texts)) / peer_seconds
    sentences = [segment(["of the old sea " * (size // 4)]) for size in (10_000, 100_000)]
    shorter, longer = cpu_seconds(*(lambda words=words: model.parse(words, Needs.TREES) for words in sentences))
    return {
        "scores": score_tree_model(model, list(Source(TREEBANK))),
        "speech": score_tree_model(model, list(Source(next((DATA / "treebank").rglob("en_childes*"))))),
        "words_per_second": own_speed,
        "spacy_words_per_second": peer_speed,
        "ratio": own_speed / peer_speed,
        "time_for_a_sentence_ten_times_as_long": longer / shorter,
    }


def f1(found, gold):
    return 200 * len(found & gold) / (len(found) + len(gold))


def from_raw_text(model, sentences):
    """Return the F1 of the words, of the sentences' starts, and of the labelled arcs, in the text as one string."""
    origins = np.cumsum([0, *(len(sentence.text) + 1 for sentence in sentences)]).tolist()
    gold_words, gold_arcs = set(), set()
    for origin, sentence in zip(origins, sentences, strict=False):
        keys = [(origin + word.start, word.form.lower()) for word in sentence.words]
        gold_words.update(keys)
        for key, word in zip(keys, sentence.words, strict=True):
            gold_arcs.add((key, keys[word.head - 1] if word.head else None, word.deprel.partition(":")[0]))
    table = model.parse(model.split([" ".join(sentence.text for sentence in sentences)]), Needs.TREES)
    words = table.words
    keys = list(zip(words.starts.tolist(), map(str.lower, words.forms()), strict=True))
    arcs = {
        (keys[word], keys[head] if head >= 0 else None, table.relations[word].partition(":")[0])
        for word, head in enumerate(table.heads.tolist())
    }
    starts = set(words.starts[words.sentences[:-1]].tolist())
    return {"words": f1(set(keys), gold_words), "sentences": f1(starts, set(origins[:-1])), "las": f1(arcs, gold_arcs)}


def languages():
    results = {}
    for language in ("en", "de", "fr", "es", "pt"):
        model, sentences = builtin_parser(language), held_out(language)
        results[language] = score_tree_model(model, sentences) | {"from_raw_text": from_raw_text(model, sentences)}
    return results


def lemmas():
    """Return how many forms of each kind get their lemma, and how many there are."""
    model, results = builtin_parser("en"), defaultdict(lambda: [0, 0])
    for name in ("blind", "tuned"):
        for row in labels_of(f"lemma-forms-{name}"):
            table = model.parse(model.split([row["sentence"]]), Needs.LEMMAS)
            pairs = {(fold(form), fold(table.lemmas[word])) for word, form in enumerate(table.words.forms())}
            results[f"{name} {row['kind']}"][0] += (fold(row["form"]), row["lemma"]) in pairs
            results[f"{name} {row['kind']}"][1] += 1
    return results


def portuguese():
    train, dev = (DATA / "treebank" / f"pt_bosque-ud-{split}.conllu.gz" for split in ("train", "dev"))
    sentences = list(Source(dev))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "pt.safetensors")
        cost, printed = command("train-tagger", train, "-o", path, "--json")
        model = load_tagger(str(path))

    training = list(Source(train))
    few = training[: np.cumsum([len(sentence.words) for sentence in training]).searchsorted(40_000)]
    return {
        "cpu_seconds": cost["cpu_seconds"],
        "held_out": json.loads(printed),
        "scores": score_tree_model(model, sentences),
        "from_raw_text": from_raw_text(model, sentences),
        "from_40000_words": score_tree_model(train_tree_model(few), sentences),
    }


report(
    f"parsing-{sys.argv[1]}", {work.__name__: work for work in (english, languages, lemmas, portuguese)}[sys.argv[1]]()
)
