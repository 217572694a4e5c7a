from collections import Counter, defaultdict

import pytest

from coelm.corpus.splits import Split, survey
from coelm.reading.documents import Document
from tests.support import sample


def split(documents, seed=0):
    return list(Split(documents, survey(documents), (6, 3, 1), seed))


def shares(parts):
    sizes = Counter()
    for number, document in parts:
        sizes[number] += len(document.text)
    return [sizes[number] / sizes.total() for number in range(3)]


def test_a_work_stays_in_one_part():
    parts, homes = split(sample("speeches")), defaultdict(set)
    for number, document in parts:
        homes[document.id.partition("#")[0]].add(number)
    assert all(len(numbers) == 1 for numbers in homes.values())
    assert shares(parts) == pytest.approx([0.6, 0.3, 0.1], abs=0.04)


def test_the_seed_decides():
    documents = sample("speeches")
    assert split(documents, 1) == split(documents, 1) != split(documents, 2)


def test_one_work_is_split_in_blocks_and_nothing_is_lost():
    text = "\n\n".join(document.text for document in sample("fiction")[:30])
    parts = split([Document("book", text)])
    assert "".join(document.text for _, document in parts) == text
    assert shares(parts) == pytest.approx([0.6, 0.3, 0.1], abs=0.02)


def test_too_many_works_to_list_are_split_by_a_hash_and_stay_whole(monkeypatch):
    monkeypatch.setattr("coelm.corpus.splits._MOST_WORKS", 100)
    documents = [Document(f"{n // 2}#{n % 2}", "some text") for n in range(8000)]
    surveyed = survey(documents)
    assert not surveyed.characters
    parts = [part for part, _ in Split(documents, surveyed, (0.9, 0.1), seed=0)]
    assert parts[::2] == parts[1::2]
    assert 700 < sum(parts) < 900
