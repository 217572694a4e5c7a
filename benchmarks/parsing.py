"""The tree model's accuracy and speed: python -m benchmarks.parsing english|portuguese

`english` needs spaCy's en_core_web_sm.
"""

import json
import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.common import DATA, TREEBANK, command, cpu_seconds, mixed, one_thread, report

one_thread()

from coelm import Inventory  # noqa: E402
from coelm.parser.taggers import builtin_parser, load_tagger, tag_corpus  # noqa: E402
from coelm.parser.training.tree_training import score_tree_model, train_tree_model  # noqa: E402
from coelm.reading.sources import Source  # noqa: E402
from coelm.words.segmenter import segment  # noqa: E402
from coelm.words.table import Needs  # noqa: E402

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
        "words_per_second": own_speed,
        "spacy_words_per_second": peer_speed,
        "ratio": own_speed / peer_speed,
        "time_for_a_sentence_ten_times_as_long": longer / shorter,
    }


def f1(found, gold):
    return 200 * len(found & gold) / (len(found) + len(gold))


def portuguese():
    train, dev = (DATA / "treebank" / f"pt_bosque-ud-{split}.conllu.gz" for split in ("train", "dev"))
    sentences = list(Source(dev))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "pt.safetensors")
        cost, printed = command("train-tagger", train, "-o", path, "--json")
        model = load_tagger(str(path))

    origins = np.cumsum([0, *(len(sentence.text) + 1 for sentence in sentences)]).tolist()
    gold_words = {
        (origin + word.start, word.form.lower())
        for origin, sentence in zip(origins, sentences, strict=False)
        for word in sentence.words
    }
    words = model.split([" ".join(sentence.text for sentence in sentences)])
    found_words = set(zip(words.starts.tolist(), map(str.lower, words.forms()), strict=True))

    training = list(Source(train))
    few = training[: np.cumsum([len(sentence.words) for sentence in training]).searchsorted(40_000)]
    return {
        "cpu_seconds": cost["cpu_seconds"],
        "held_out": json.loads(printed),
        "scores": score_tree_model(model, sentences),
        "word_f1": f1(found_words, gold_words),
        "sentence_f1": f1(set(words.starts[words.sentences[:-1]].tolist()), set(origins[:-1])),
        "from_40000_words": score_tree_model(train_tree_model(few), sentences),
    }


report(f"parsing-{sys.argv[1]}", {"english": english, "portuguese": portuguese}[sys.argv[1]]())
