import json
import re
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from coelm import Inventory
from coelm.corpus.collection import Collection
from coelm.cxgbert.data.bands import Band
from coelm.cxgbert.data.overlap import best_threshold, overlap_baseline
from coelm.cxgbert.data.pair_files import Pair, read_bands, read_pairs, write_band
from coelm.cxgbert.data.pairs import write_pairs
from coelm.cxgbert.data.sentences import Sentences
from coelm.settings import PairSettings
from tests.support import refusal, run, sample, shared

HEADER = "SameCxG\tDocID.SentID_1\tDocID.SentID_2\tSent_1\tSent_2\n"


@pytest.fixture(scope="module")
def draw(tmp_path_factory):
    """With set phrases, which a plain search can find again."""
    documents = sample("speeches")[:120]
    words = " ".join(document.text for document in documents).lower().split()
    common = Counter(zip(words, words[1:], words[2:], strict=False)).most_common(150)
    inventory = Inventory.from_patterns(
        [" ".join(own) for own, _ in common if "".join(own).isalpha() and "not" not in own]
    )
    sentences = Sentences.of(Collection([]).of(documents).hits(inventory))

    def draw(**settings):
        folder = tmp_path_factory.mktemp("pairs")
        write_pairs(folder, sentences, inventory, [Band.parse("10-100")], PairSettings(**settings))
        return read_bands(folder)["10-100"], (folder / "constructions.txt").read_text().splitlines()

    return draw


def constructions(pairs):
    return Counter(int(pair.first_id.split(".")[0]) for pair in pairs)


@pytest.mark.parametrize("negatives", ["random", "matched"])
def test_labels_are_true_and_balanced_and_no_pair_occurs_twice(draw, negatives):
    splits, patterns = draw(negatives=negatives)
    every = [pair for pairs in splits.values() for pair in pairs]
    assert len({frozenset((pair.first, pair.second)) for pair in every}) == len(every) > 800
    for name, each in (("train", 2), ("dev", 1), ("test", 1)):
        for same in (0, 1):
            counts = constructions(pair for pair in splits[name] if pair.same == same)
            assert counts == dict.fromkeys(constructions(every), each)
    for pair in every:
        phrase = re.compile(rf"\b{patterns[int(pair.first_id.split('.')[0])]}(?![\w-])", re.IGNORECASE)
        assert phrase.search(pair.first) and bool(phrase.search(pair.second)) == pair.same


def test_matched_negatives_leave_shared_words_no_clue(draw):
    plain, matched = draw()[0], draw(negatives="matched")[0]
    assert overlap_baseline(plain) > 0.62 and overlap_baseline(matched) < 0.55
    words = re.compile(r"\w+").findall
    common = {same: [] for same in (0, 1)}
    for pair in matched["train"]:
        common[pair.same].append(len(set(words(pair.first.lower())) & set(words(pair.second.lower()))))
    assert np.mean(common[0]) == pytest.approx(np.mean(common[1]), abs=0.15)


def test_a_split_by_construction_shares_none(draw):
    splits, _ = draw(split_by="construction")
    train, dev, test = ({name.split(".")[0] for pair in pairs for name in pair[1:3]} for pairs in splits.values())
    assert not (train & dev or train & test or dev & test) and len(train) > len(test) > 20


def test_the_same_seed_gives_the_same_pairs(draw):
    assert draw() == draw() != draw(seed=1)


def test_the_command_leaves_out_the_bands_that_are_thin(source, tmp_path):
    done = run("cxgbert", "pairs", *source, "-o", tmp_path / "out", "--json")
    assert list(json.loads(done.out)["bands"]) == ["100-1000", "2-10000", "2+"] and "band 10000+" in done.err
    assert len(read_bands(tmp_path / "out/2+")["2+"]["train"]) >= 20


@given(st.lists(st.tuples(st.integers(0, 5), st.booleans()), min_size=1))
def test_no_threshold_is_better_than_the_best(rows):
    scores, labels = map(np.array, zip(*rows, strict=True))
    right = [((scores >= value) == labels).sum() for value in (best_threshold(scores, labels), *scores)]
    assert right[0] == max(right)


def test_quotes_and_tabs_survive(tmp_path):
    pairs = [Pair(1, "0.1", "0.2", '"Go," he said.', 'A 5" nail'), Pair(0, "0.1", "3.2", "a\tb", "SameCxG")]
    write_band(tmp_path / "band", {"train": pairs})
    assert read_pairs(tmp_path / "band/train.tsv") == pairs


def test_the_authors_files_open_and_shared_words_solve_them():
    splits = read_bands(shared("cxgbert"))["50-100"]
    assert [len(pairs) for pairs in splits.values()] == [10_784, 5_392, 5_392]
    assert overlap_baseline(splits) == pytest.approx(0.929, abs=0.015)


@pytest.mark.parametrize(
    ("train", "message"),
    [
        (HEADER + "1\t0.1\t0.2\tOne.\n", "train.tsv, line 2 lacks a sentence"),
        (HEADER + "1\t0.1\t0.2\ta\tb\nyes\t0.1\t0.2\ta\tb\n", "train.tsv, line 3: SameCxG is 'yes'"),
        (HEADER + "1\t0.1\t0.2\ta\tb\tc\n", "train.tsv, line 2: 6 cells"),
        (HEADER + '1\t0.1\t0.2\t"a\tb\n', "train.tsv, line 2"),
        ("1\t0.1\t0.2\ta\tb\n0\t0.1\t1.2\ta\tc\n", "train.tsv has no header"),
        (HEADER, "train.tsv lacks pairs"),
        (None, "has no train.tsv"),
    ],
)
def test_a_malformed_file_is_refused_before_the_model_loads(write, train, message):
    for name, text in {"train": train, "dev": HEADER, "test": HEADER}.items():
        if text:
            path = write(f"pairs/2-50/{name}.tsv", text)
    assert message in refusal("cxgbert", "probe", path.parent.parent, "--model", "no-such-model")
