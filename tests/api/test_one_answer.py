"""One question has one answer: in every command and in Python, on raw text, its tagged output and its index."""

import csv
import io
import json
from functools import cache

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import coelm
from coelm.reading.documents import Document
from coelm.words.segmenter import count_words, segment
from tests.support import run, sample

NAMED = coelm.Inventory.load("en-named")
SLOTS = "the of to as it n't , DET ADJ NOUN VERB PRON ADP PRP$ VBN {be} {have} * *ly a|the ADJ? ...{1,2} NP PP".split()
PATTERNS = (
    st.lists(st.sampled_from(SLOTS), min_size=1, max_size=2)
    .map(" ".join)
    .flatmap(
        lambda rest: st.sampled_from(["NOUN", "v:VERB", "the", "{be}", "v:VERB OBJ"]).map(
            lambda first: f"{first} {rest}"
        )
    )
)
ODD = "Well, I don't know. “It’s as cold as ice,” Mr. O'Neil said -- we cannot pay $1,200.50 for a well-known 🦉."


@pytest.fixture(scope="module")
def forms(tmp_path_factory):
    """One corpus as raw text, as what `tag` prints with and without --parse, and as an index of each kind."""
    folder = tmp_path_factory.mktemp("forms")
    documents = [*sample("fiction")[::97], *sample("speeches")[::140]]
    rows = [{"id": f"work{n // 2}#{n % 2}", "text": each.text[:2500], "g": n % 3} for n, each in enumerate(documents)]
    (folder / "raw.jsonl").write_text("\n".join(map(json.dumps, [*rows, {"id": "odd", "text": ODD, "g": 0}])))
    (folder / "tags.conllu").write_text(run("tag", folder / "raw.jsonl").out)
    (folder / "trees.conllu").write_text(run("tag", folder / "raw.jsonl", "--parse").out)
    run("index", folder / "raw.jsonl", "-o", folder / "index")
    run("index", folder / "tags.conllu", "-o", folder / "tagged-index")
    return [folder / name for name in ("raw.jsonl", "tags.conllu", "trees.conllu", "index", "tagged-index")]


def spaced(texts):
    return [" ".join(text.split()) for text in texts]


@cache
def all_named(corpus):
    return coelm.Corpus(corpus).match(NAMED)


def check_all_agree(forms, folder, text, inventory):
    """`match` on the raw text is the oracle: it goes through every word, and has the whole inventory."""
    whole = all_named(forms[0]) if inventory else coelm.Corpus(forms[0]).match(coelm.Inventory.from_patterns([text]))
    expected = spaced(whole[whole.name == text].text if inventory else whole.text)
    totals = set()
    for corpus in forms:
        found = coelm.Corpus(corpus).search(text, inventory=inventory)
        assert spaced(found.text) == expected, corpus
        totals.add(found.attrs["words"])
    assert len(totals) == 1

    corpus = forms[len(text) % len(forms)]
    flags = ["--inventory", "en-named"] if inventory else []
    assert (
        spaced(line["text"] for line in json.loads(run("search", text, corpus, "--json", *flags).out)["lines"])
        == expected
    )
    assert coelm.rates(text, corpus, "g", inventory=inventory).hits.sum() == len(expected)
    if inventory:
        printed = csv.DictReader(io.StringIO(run("explain", corpus, "--inventory", "en-named", "--format", "csv").out))
        assert sum(row["name"] == text for row in printed) == len(expected)
    if expected:
        filtered = run("filter", corpus, "--pattern", text, *flags, "-o", folder / "out", "--overwrite", "--json")
        assert json.loads(filtered.out)["instances"] == len(expected)


@settings(max_examples=20)
@given(PATTERNS)
@example("as ADJ as")
@example("{as} ADJ as")
@example("don't|cannot")
def test_a_pattern_has_the_same_hits_everywhere(forms, text):
    check_all_agree(forms, forms[0].parent, text, None)


@settings(max_examples=6)
@given(st.sampled_from(NAMED.labels))
@example("intransitive")
@example("transitive")
def test_a_name_has_the_same_hits_everywhere(forms, name):
    check_all_agree(forms, forms[0].parent, name, NAMED)


def test_every_name_alone_has_the_hits_that_it_has_in_its_inventory(forms):
    whole = all_named(forms[0])
    for name in NAMED.labels:
        alone = coelm.search(name, forms[3], inventory=NAMED)
        assert (
            alone[["id", "start", "end"]].values.tolist()
            == whole[whole.name == name][["id", "start", "end"]].values.tolist()
        )
    assert all(spaced(all_named(corpus).text) == spaced(whole.text) for corpus in forms[1:])


def test_the_tables_are_the_same_for_every_form_of_a_corpus(forms):
    def tables(corpus):
        opened = coelm.Corpus(corpus)
        made = (
            opened.rates("ADJ NOUN", "work"),
            opened.frequencies("ADJ NOUN", "ADJ"),
            opened.collexemes("transitive"),
        )
        return [frame.to_dict() for frame in (*made, opened.where(g=1).compare(opened.where(g=2)))]

    expected = tables(forms[0])
    assert all(tables(corpus) == expected for corpus in forms[1:])
    assert not coelm.Corpus(forms[0]).compare(forms[1]).keyness.any()


def test_a_profile_measures_the_hits_of_a_search(forms, model_folder):
    profile = coelm.profile(model_folder, forms[3], pattern=["intransitive", "ADJ NOUN"])
    assert profile.instances.tolist() == [len(coelm.search(text, forms[0])) for text in profile.construction]


@given(
    st.lists(st.text() | st.lists(st.sampled_from([*ODD.split(), *" \n.,-", "dont", "GONNA"])).map("".join), min_size=1)
)
@example(["Well, I don't know."])
def test_a_word_is_a_token_with_a_letter_or_a_digit(texts):
    def is_word(form):
        return any(character.isalnum() and character != "ʼ" for character in form)

    expected = [sum(map(is_word, segment([text]).forms())) for text in texts]
    assert count_words([Document("", text) for text in texts]).tolist() == expected


def test_an_inventorys_tagger_is_used_wherever_its_constructions_are(write, tmp_path):
    import spacy

    nlp = spacy.blank("en")
    nlp.add_pipe("attribute_ruler").add([[{}]], {"POS": "INTJ", "TAG": "UH"})
    nlp.to_disk(tmp_path / "pipeline")
    inventory = coelm.Inventory.from_patterns(["INTJ INTJ"], str(tmp_path / "pipeline"))
    raw = coelm.Corpus(write("a.txt", "Dogs bark loudly"))
    for corpus in (raw, raw.index(tmp_path / "index")):
        assert len(corpus.search("INTJ INTJ", inventory=inventory)) == len(corpus.match(inventory)) == 2
        assert corpus.search("INTJ INTJ").empty
