import gzip
import json

from hypothesis import given
from hypothesis import strategies as st

from coelm.matching.matcher import Matcher
from coelm.patterns.syntax import read_plain_pattern
from coelm.reading.documents import GivenWord
from coelm.words.table import Tagged, Words
from tests.support import run, shared

LEVELS = (["a", "b", "c"], ["NOUN", "VERB"], ["NN", "VB", "DT"])
SENTENCES = st.lists(st.lists(st.tuples(*map(st.sampled_from, LEVELS)), min_size=1, max_size=12), min_size=1)
PATTERNS = st.lists(st.sampled_from([slot for level in LEVELS for slot in level]), min_size=1, max_size=4).map(" ".join)


def brute_force(patterns, sentences):
    at = 0
    for sentence in sentences:
        for start in range(len(sentence)):
            for number, pattern in enumerate(pattern.run for pattern in patterns):
                words = sentence[start : start + len(pattern)]
                if len(words) == len(pattern) and all(
                    w[s.level] == s.value for w, s in zip(words, pattern, strict=True)
                ):
                    yield at + start, at + start + len(pattern), number
        at += len(sentence)


@given(st.lists(PATTERNS, unique=True, max_size=80), SENTENCES)
def test_it_agrees_with_brute_force(texts, sentences):
    patterns = [read_plain_pattern(text) for text in texts]
    words = Words.from_given_words([[GivenWord(*word, -1, 0, 1) for word in sentence] for sentence in sentences])
    matches = Matcher(patterns).match(Tagged.of(words, [word[1:] for sentence in sentences for word in sentence]))
    assert list(zip(matches.starts, matches.ends, matches.ids, strict=True)) == sorted(brute_force(patterns, sentences))


def test_it_gives_exactly_the_authors_matches_on_the_treebank():
    with gzip.open(shared("inventories/cxglearner-en-1.0.on-ewt-dev.jsonl.gz")) as file:
        expected = [(row["sent_id"], *match) for row in map(json.loads, file) for match in row["matches"]]
    inventory, treebank = shared("inventories/cxglearner-en-1.0.txt"), shared("treebank/en_ewt-ud-dev.conllu.gz")
    rows = map(json.loads, run("match", treebank, "--inventory", inventory, "--format", "jsonl").out.splitlines())
    found = [(row["id"], *construct["words"], construct["pattern"]) for row in rows for construct in row["constructs"]]
    assert len(found) == 13_547
    assert sorted(found) == sorted((*place, str(read_plain_pattern(pattern))) for *place, pattern in expected)
