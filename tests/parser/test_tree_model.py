import json
import random
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from coelm.parser.splitter import Splitter
from coelm.parser.taggers import builtin_parser
from coelm.parser.training.tree_training import score_tree_model, train_tree_model
from coelm.reading.sources import Source
from coelm.words.characters import fold
from coelm.words.table import Needs
from tests.support import hits_in, refusal, run, sample, shared, tag_texts


def parsed(texts):
    model = builtin_parser("en")
    return model.parse(model.split(texts), Needs.TREES)


def assert_one_tree_for_each_sentence(table):
    heads = table.heads
    for first, end in pairwise(table.words.sentences.tolist()):
        own = heads[first:end]
        assert (own < 0).sum() == 1 and ((own < 0) | ((first <= own) & (own < end))).all()
    assert [table.relations[word] == "root" for word in range(len(heads))] == (heads < 0).tolist()
    ancestors = np.where(heads < 0, np.arange(len(heads)), heads)
    for _ in range(20):
        ancestors = ancestors[ancestors]
    assert (heads[ancestors] < 0).all()


@given(st.lists(st.text() | st.lists(st.sampled_from("the dog saw , . and of ( it".split())).map(" ".join), min_size=1))
def test_every_sentence_gets_one_tree_whatever_else_is_in_its_batch(texts):
    table = parsed(texts)
    assert_one_tree_for_each_sentence(table)
    alone = parsed(texts[:1])
    assert table.heads[: len(alone.heads)].tolist() == alone.heads.tolist()


def test_a_sentence_of_100_000_words_gets_one_tree():
    assert_one_tree_for_each_sentence(parsed(["of the old sea " * 25_000]))


def test_the_built_in_model_meets_its_targets_on_the_treebank():
    scores = score_tree_model(builtin_parser("en"), list(Source(shared("treebank/en_ewt-ud-dev.conllu.gz"))))
    assert scores["las"] >= 84 and scores["lemma"] >= 96.5 and min(scores["upos"], scores["xpos"]) >= 95


def test_every_word_holds_one_of_its_lemmas_forms_so_the_filter_loses_no_hit(texts):
    table = parsed(texts[:8])
    lemmatizer = builtin_parser("en").lemmatizer
    pairs = {(fold(form), fold(table.lemmas[word])) for word, form in enumerate(table.words.forms())}
    for form, lemma in sorted(pair for pair in pairs if pair[0] != pair[1]):
        assert any(text in form for text in lemmatizer.english_forms(lemma)), (form, lemma)

    filtered, whole = (hits_in(sample("speeches")[:60], "{bring} OBJ", on) for on in (True, False))
    assert filtered == whole != []
    assert "brought" in lemmatizer.english_forms("bring")


def made_up_treebank(rng, between):
    """A language with the verb last, a plural ending, a contraction and no fine tags, in Greek letters."""
    nouns, verbs = ["λυκ", "καρτ", "μηλ", "σπιτ", "φιλ"], ["βλεπ", "τρωγ", "θελ"]
    blocks = []
    for _ in range(500):
        subject, thing, verb = rng.choice(nouns), rng.choice(nouns), rng.choice(verbs)
        ending = rng.choice(["ο", "ες"])
        words = [
            (subject + ending, subject, "NOUN", 5, "nsubj"),
            ("σε", "σε", "ADP", 4, "case"),
            ("το", "το", "DET", 4, "det"),
            (thing + "α", thing, "NOUN", 5, "obl"),
            (verb + "ει", verb, "VERB", 0, "root"),
            ("։", "։", "PUNCT", 5, "punct"),
        ]
        rows = [f"{n}\t{w[0]}\t{w[1]}\t{w[2]}\t_\t_\t{w[3]}\t{w[4]}\t_\t_" for n, w in enumerate(words, 1)]
        rows.insert(1, "2-3\tστο" + "\t_" * 8)
        text = between.join([subject + ending, "στο", thing + "α", verb + "ει։"])
        blocks.append("\n".join([f"# text = {text}", *rows, ""]))
    return "\n".join(blocks)


@pytest.mark.parametrize("between", [" ", ""], ids=["spaces", "no spaces"])
def test_a_treebank_of_any_language_gives_a_tagger_for_raw_text(between, write, tmp_path):
    tagger = tmp_path / "tagger.safetensors"
    treebank = write("a.conllu", made_up_treebank(random.Random(0), between))
    assert json.loads(run("train-tagger", treebank, "-o", tagger, "--json", "--epochs", 1).out)["las"] == 100
    text = write("a.txt", between.join("λυκες στο μηλα τρωγει։ φιλο στο σπιτα θελει։".split()))
    found = json.loads(run("search", "SUBJ στο NOUN {τρωγ}", text, "--tagger", tagger, "--json").out)
    assert [line["text"] for line in found["lines"]] == [between.join("λυκες στο μηλα τρωγει".split())]
    tagged = run("tag", text, "--parse", "--tagger", tagger).out
    assert tagged.count("# sent_id") == tagged.count("2-3\tστο\t") == tagged.count("3\tτο\tτο\tDET\t_\t_\t4\tdet") == 2
    assert tag_texts(tagger, ["", " "]).words.forms() == []

    damaged = bytearray(tagger.read_bytes())
    damaged[-1000] ^= 1
    assert "was changed" in refusal("tag", text, "--tagger", write("b.safetensors", bytes(damaged)))


@pytest.mark.slow
def test_40_000_words_of_portuguese_give_a_useful_model():
    sentences = list(Source(shared("treebank/pt_bosque-ud-train.conllu.gz")))
    enough = np.cumsum([len(sentence.words) for sentence in sentences]).searchsorted(40_000)
    model = train_tree_model(sentences[:enough], epochs=2)
    scores = score_tree_model(model, list(Source(shared("treebank/pt_bosque-ud-dev.conllu.gz"))))
    assert scores["las"] > 70 and scores["lemma"] > 92
    splitter = Splitter.train(sentences[:enough], np.random.default_rng(0))
    assert splitter.split(["Gosto do mar. Ele diz-se feliz."]).forms() == "Gosto de o mar . Ele diz se feliz .".split()
