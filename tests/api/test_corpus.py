import json

import pandas as pd
import pytest
from datasets import Dataset

import coelm
from coelm import CoelmError, Corpus, Inventory
from coelm.data.dataset import ReassembledDataset
from tests.support import run, sample

ROWS = [
    {"id": "a#1", "genre": "tale", "year": 1901, "text": "She elbowed her way out. It was as cold as ice."},
    {"id": "a#2", "genre": "tale", "year": 1901, "text": "He gave her a book, by the way."},
    {"id": "b", "genre": "law", "year": 1950, "text": "The term is as long as the court says."},
]


@pytest.fixture
def path(write):
    return write("rows.jsonl", "\n".join(map(json.dumps, ROWS)))


def test_a_path_is_never_a_text_and_a_text_never_a_path(path, monkeypatch):
    monkeypatch.chdir(path.parent)
    for mistyped in ("My Novels", "It was as cold as ice. " * 30, [path, "My Novels"]):
        with pytest.raises(CoelmError, match=r"does not exist|from_texts"):
            coelm.search("as ADJ as", mistyped)
    assert list(Corpus.from_texts("rows.jsonl")) == ["rows.jsonl"]
    with pytest.raises(CoelmError, match="Pass it to Corpus"):
        Corpus.from_texts(path)


@pytest.mark.parametrize("make", [list, iter, pd.DataFrame, Dataset.from_list])
def test_rows_of_any_kind_make_a_corpus(make):
    corpus = Corpus.from_texts(make(ROWS))
    assert corpus.documents()[["work", "genre"]].values.tolist() == [["a", "tale"], ["a", "tale"], ["b", "law"]]
    assert corpus.search("ditransitive").text.tolist() == ["He gave her a book"]


def test_conditions_add_up_and_hold_in_every_method(path, tmp_path):
    whole = Corpus(path).index(tmp_path / "index")
    tales = whole.where(genre=["tale", "law"]).where("year<1950")
    assert list(tales) == [row["text"] for row in ROWS[:2]] and len(list(whole)) == 3
    assert set(tales.match().genre) == set(tales.explain().genre) == {"tale"}
    assert set(tales.tag().id) == {"a#1", "a#2"}
    assert tales.stats("en")["words"] == tales.search("the").attrs["words"] == 19
    assert len(list(tales.index(tmp_path / "tales"))) == 2
    with pytest.raises(CoelmError, match="No document meets"):
        whole.where(genre="tale").where(genre="law").search("the")


def test_texts_can_be_indexed_and_each_is_a_work(tmp_path):
    corpus = Corpus.from_texts([{"text": row["text"], "g": 1} for row in ROWS])
    for _ in range(2):
        assert corpus.index(tmp_path / "index").rates("as ADJ as", "g").works.tolist() == [3]


def test_a_name_just_works_unless_it_is_an_ordinary_word(path):
    assert "[He gave her a book]" in run("search", "ditransitive", path).out
    as_word = run("search", "way", path)
    assert "\n2 in" in as_word.out and "add --inventory en-named" in as_word.err
    assert coelm.search("way", path, inventory=Inventory.load("en-named")).text.tolist() == ["She elbowed her way out"]
    assert coelm.search('<"ditransitive">', path).empty


def test_the_built_in_names_are_known_without_loading_them():
    from coelm.corpus.choosing import _ORDINARY_WORDS, _built_in_names

    assert _ORDINARY_WORDS < _built_in_names() == set(Inventory.load("en-named").labels)


def test_an_interval_resamples_works_and_not_their_parts():
    texts = ["the cat " * 50] * 20 + ["a dog " * 50] * 80
    as_parts, as_works = (
        coelm.rates("cat", [{"id": id(n), "text": text, "g": 1} for n, text in enumerate(texts)], "g").iloc[0]
        for id in (lambda n: f"{n // 10}#{n}", str)
    )
    assert (as_parts.works, as_parts.documents, as_works.works) == (10, 100, 100)
    assert as_parts.high - as_parts.low > 2.5 * (as_works.high - as_works.low)


def test_newdoc_says_what_a_document_and_a_work_are(path, write):
    tagged = write("tagged.conllu", run("tag", path).out)
    by_work = coelm.rates("DET", tagged, "work")
    assert by_work[["work", "documents", "works"]].values.tolist() == [["a", 2, 1], ["b", 1, 1]]
    assert coelm.frequencies("p:PUNCT", tagged, "p").iloc[0].tolist()[:4] == [".", 4, 0.8, 3]


def test_naming_a_slot_does_not_change_which_construct_is_shown(write):
    text = write("a.txt", "They took the old road.")
    for verb in ("VERB", "v:VERB"):
        shown = run("match", text, "--inventory", write("p.txt", f"{verb} DET ADJ NOUN\nold road")).out
        assert "the [old road]{old road}" in shown


def test_the_fillers_are_the_collexemes(files):
    corpus = files / "corpus.jsonl"
    fillers = json.loads(run("search", "the NOUN of", corpus, "--fillers", "--json").out)["1: NOUN"]
    table = coelm.collexemes("the NOUN of", corpus)
    assert [(row["word"], row["in_slot"], abs(row["strength"])) for row in fillers] == list(
        table.loc[table.together > 0, ["word", "together", "g2"]].itertuples(index=False)
    )


def test_the_defaults_give_real_constructions(path, files, tmp_path):
    assert "{ditransitive}" in run("match", path).out
    corpus = Corpus(files / "corpus.jsonl")
    assert "shapes" in corpus.induce(tmp_path / "trees").about
    assert corpus.induce(estimator="counts").about["settings"]["trees"] is False
    corpus.annotate(tmp_path / "data", vocab_size=300)
    assert Inventory.load(tmp_path / "data").fingerprint == Inventory.load("en-trees").fingerprint


def test_a_corpus_and_an_inventory_serve_wherever_their_names_do(path, tokenizer, inventory, tmp_path):
    corpus = Corpus(path)
    annotated = coelm.annotate(corpus, tokenizer, inventory)
    assert annotated["text"] == [row["text"] for row in ROWS]
    part = inventory.only(["as ADJ as"])
    assert coelm.CurriculumCallback(ReassembledDataset(annotated, tokenizer, 8), marked=part).marked.sum() == 1
    assert corpus.filter([], tmp_path / "out", inventory=part)["instances"] == len(coelm.search("as ADJ as", corpus))
    corpus.browse(tmp_path / "page.html", part)
    assert "as cold as" in (tmp_path / "page.html").read_text()
    speeches = Corpus.from_texts(document.text for document in sample("speeches")[:20])
    assert coelm.induce(speeches).patterns == coelm.induce({"texts": list(speeches)}).patterns != []


def test_parse_gives_a_row_for_each_token():
    parsed = coelm.parse("Dogs bark. She left.")
    assert parsed.iloc[3].tolist() == [
        2,
        1,
        "She",
        "she",
        "PRON",
        "PRP",
        "Case=Nom|Gender=Fem|Number=Sing|Person=3|PronType=Prs",
        2,
        "nsubj",
        11,
        14,
    ]
    assert parsed["head"].tolist() == [2, 0, 2, 2, 0, 2] and coelm.parse("").empty


def test_explain_prints_as_the_command_does_and_shows_text_as_text():
    text = "She elbowed her way out of <blink>there</blink>."
    explained = coelm.explain(text)
    assert repr(explained) == run("explain", "--text", text).out.rstrip()
    assert explained[0].constructs[0].name == "way"
    assert "&lt;blink&gt;there" in explained._repr_html_() and "mover:" in explained._repr_html_()


@pytest.mark.parametrize("streams", [False, True])
def test_mark_adds_a_column_even_if_the_first_batch_has_no_hit(streams):
    dataset = Dataset.from_dict({"text": ["Hello.", None, ROWS[0]["text"]]})
    source = dataset.to_iterable_dataset() if streams else dataset
    first, empty, last = source.map(coelm.mark, batched=True, batch_size=2, fn_kwargs={"inventory": "en-named"})
    assert first["constructions"] == empty["constructions"] == []
    expected = Inventory.load("en-named").find(last["text"])
    assert [(hit["name"], hit["start"]) for hit in last["constructions"]] == [(hit.name, hit.start) for hit in expected]
