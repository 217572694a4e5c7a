import json
from collections import Counter

import numpy as np
import pytest
from datasets import load_dataset
from hypothesis import given
from hypothesis import strategies as st

from coelm.corpus.collection import Collection
from coelm.cxgbert.data.documents import Documents, base_control, random_control
from coelm.cxgbert.data.sentences import Sentences
from coelm.reading.sources import Source
from tests.support import conllu, refusal, run


def listed(documents):
    return [part.tolist() for part in np.split(documents.sentences, documents.bounds[1:-1])]


@given(st.lists(st.integers(0, 11), min_size=1, max_size=40))
def test_the_controls_agree_with_a_plain_reading_of_the_paper(ids):
    plain, kept = [], sorted(set(ids))
    for place in range(len(ids)):
        sentence = kept[place % len(kept)]
        if not plain or plain[-1][-1] != sentence - 1 or sentence % 4 == 0:
            plain.append([])
        plain[-1].append(sentence)
    base = base_control(Documents(np.array(ids), np.array([0, len(ids)])), np.arange(12) // 4)
    shuffled = listed(random_control(base, np.random.default_rng(0)))
    assert listed(base) == plain
    assert len(shuffled) == len(plain) and all(shuffled)
    assert Counter(n for own in shuffled for n in own) == Counter(base.sentences.tolist())


def test_a_constructions_sentences_are_those_where_find_finds_it(texts, inventory, files):
    sentences = Sentences.of(Collection([Source(files / "corpus.jsonl")]).hits(inventory))
    assert " ".join(sentences.texts).split() == " ".join(texts).split()
    assert sentences.articles.tolist() == (sentences.documents // 2).tolist()
    for number, text in enumerate(sentences.texts[:100]):
        held = {pattern for n, pattern in enumerate(inventory.patterns) if number in sentences.holding(n)}
        assert held == {construct.pattern for construct in inventory.find(text)}


@pytest.mark.parametrize("band", ["2+", "100-300"])
def test_the_three_corpora_hold_the_same_sentences_and_the_same_total(documents_folder, band, tmp_path):
    def load(name):
        return load_dataset(str(documents_folder), name, cache_dir=str(tmp_path))

    corpora, articles = [load(f"{name}-{band}") for name in ("cxg", "base", "random")], {}
    sentences = load("sentences")["train"].to_dict()
    for split in ("train", "heldout"):
        cxg, base, random = ([n for ids in corpus[split]["sentence_ids"] for n in ids] for corpus in corpora)
        assert set(cxg) == set(base) == set(random) and len(cxg) == len(base) == len(random) > len(set(cxg))
        assert base != random
        articles[split] = {sentences["article"][n] for n in cxg}
    assert not articles["train"] & articles["heldout"]
    own = next(row["sentence_ids"] for row in corpora[0]["train"] if row["pattern"] == "of the NOUN")
    assert all("of the " in sentences["text"][n].lower() for n in own)


def test_a_treebank_keeps_its_own_sentences_and_tags(write, tmp_path):
    corpus = write("a.conllu", conllu(*[f"big/ADJ dog{n}/NOUN ./PUNCT ran/VERB" for n in range(9)]))
    options = ["--inventory", write("p.txt", "ADJ NOUN\nPUNCT VERB"), "--heldout", 0, "--json"]
    done = run("cxgbert", "documents", corpus, "-o", tmp_path / "out", *options)
    assert json.loads(done.out)["bands"]["2-10000"]["train_total"] == 18
    assert "The band 10000+ has too few constructions" in done.err


@pytest.mark.parametrize("command", ["documents", "pairs"])
@pytest.mark.parametrize(
    ("bands", "message"),
    [("5000-6000", "band 5000-6000 has too few constructions: 0"), ("9-3", "is no band"), ("many", "is no band")],
)
def test_a_thin_or_misspelt_band_is_refused_and_nothing_is_written(source, tmp_path, command, bands, message):
    assert message in refusal("cxgbert", command, *source, "-o", tmp_path / "out", "--bands", bands)
    assert not list(tmp_path.iterdir())
