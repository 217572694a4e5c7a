import numpy as np
import pytest

from coelm.parser.ensemble import vote
from coelm.parser.taggers import tag_batch
from coelm.reading.sources import Source
from coelm.storage import RESOURCES
from coelm.words.segmenter import segment
from coelm.words.table import Tagged, Words
from tests.support import conllu, refusal, run, shared, tag_texts


def test_the_builtin_tagger_beats_spacy_on_the_treebank():
    sentences = list(Source(shared("treebank/en_ewt-ud-dev.conllu.gz")))
    gold, ours = (np.array(tag_batch(sentences, "builtin", retag).pairs()) for retag in (False, True))
    assert ((gold == ours).mean(axis=0) > [0.955, 0.95]).all()


def test_context_decides_a_words_tag():
    tags = [upos for upos, _ in tag_texts("builtin", ["They book a book."]).pairs()]
    assert tags == ["PRON", "VERB", "DET", "NOUN", "PUNCT"]


def test_a_paragraphs_tags_do_not_depend_on_its_neighbours(texts):
    paragraphs = "\n\n".join(texts).split("\n\n")
    assert tag_texts("builtin", texts).pairs() == [
        pair for p in paragraphs for pair in tag_texts("builtin", [p]).pairs()
    ]


def test_the_majority_wins_and_a_tagger_with_other_words_abstains():
    words, noun, verb = segment(["a well-known plan"]), ("NOUN", "NN"), ("VERB", "VB")
    joined = Words.from_offsets(
        words.text, np.array([0, 2, 13]), np.array([1, 12, 17]), np.array([0, 3]), np.array([0])
    )
    opinions = [Tagged.of(words, [noun] * 5), Tagged.of(words, [verb] * 5), Tagged.of(joined, [noun, verb, verb])]
    assert vote(opinions).pairs() == [noun, noun, noun, noun, verb]


@pytest.fixture
def pipeline(tmp_path):
    """A spaCy pipeline that calls every word an interjection."""
    import spacy

    nlp = spacy.blank("en")
    nlp.add_pipe("attribute_ruler").add([[{}]], {"POS": "INTJ", "TAG": "UH"})
    nlp.to_disk(tmp_path / "pipeline")
    return tmp_path / "pipeline"


def test_spacy_pipelines_tag_and_vote(write, pipeline):
    text, spacy = write("a.txt", "Dogs bark"), ("--tagger", pipeline)
    assert run("tag", text, *spacy).out.count("INTJ\tUH") == 2
    assert run("tag", text, "--tagger", "builtin", *spacy, *spacy).out.count("INTJ\tUH") == 2
    assert "INTJ" not in run("tag", text, "--tagger", "builtin", *spacy).out


def test_a_missing_pipeline_says_how_to_get_it(write):
    assert "spacy download xx_none" in refusal("tag", write("a.txt", "Hello"), "--tagger", "xx_none")


def test_a_new_tagger_learns_from_another(files, texts, tmp_path):
    run("train-tagger", files / "corpus.jsonl", "-o", tmp_path / "t.safetensors")
    unseen = [document.text for document in Source(RESOURCES / "sample/speeches.jsonl.gz")][60:63]
    pairs = zip(
        tag_texts(tmp_path / "t.safetensors", unseen).pairs(), tag_texts("builtin", unseen).pairs(), strict=True
    )
    assert np.mean([ours == theirs for ours, theirs in pairs]) > 0.85


def test_retagging_keeps_the_words_and_the_tree(write):
    path = write("a.conllu", conllu("Dogs/X/Y/2 cannot/X/Y/0"))
    rows = [line.split("\t") for line in run("tag", path, "--retag").out.splitlines() if line]
    assert [(row[1], row[6]) for row in rows] == [("Dogs", "2"), ("cannot", "0")]
    assert rows[0][3:5] == ["NOUN", "NNS"]


def test_a_level_of_tags_that_no_tagger_gives_is_named(write):
    said = run("tag", write("a.conllu", conllu("Hunde/NOUN bellen/VERB")), "--language", "de").err
    assert "has no XPOS tags" in said
