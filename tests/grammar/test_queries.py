import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from coelm.analysis.concordance import Search
from coelm.corpus.documents import Document
from coelm.errors import PatternError
from coelm.grammar.queries import Query


def hits(pattern, text):
    return [hit.text for hit in Search(Query.parse(pattern), [Document("d", text)])]


@pytest.mark.parametrize("pattern", ["", "ADJ? ...", "a ...{3,1} b", "a ...{200} b", "NOUM|NOUN", "don't|do"])
def test_mistakes_are_refused(pattern):
    with pytest.raises(PatternError):
        Query.parse(pattern)


def test_twelve_optional_slots_do_not_blow_up():
    assert len(hits("x " + "*? " * 12 + "y", "x " * 20_000 + "y")) == 1


AS_REGEX = {
    "x": "x",
    "y": "y",
    "x|z": "[xz]",
    "*": ".",
    "y?": "y?",
    "*?": ".?",
    "...{0,3}": ".{0,3}?",
    "...{1,2}": ".{1,2}?",
}


@given(st.lists(st.sampled_from(list(AS_REGEX)), max_size=5), st.integers(0, 5), st.lists(st.text("xyz", max_size=12)))
def test_it_agrees_with_regular_expressions(parts, place, sentences):
    parts.insert(place, "x|z")
    text, regex, spans = "\n".join(sentences), re.compile("".join(map(AS_REGEX.get, parts))), {}
    for match in filter(None, (regex.match(text, start) for start in range(len(text)))):
        spans.setdefault(match.end(), match.start())
    search = Search(
        Query.parse(" ".join(parts)), [Document("d", "".join(c + ("\n" if c == "\n" else " ") for c in text))]
    )
    assert [(hit.start // 2, (hit.end + 1) // 2) for hit in search] == [(start, end) for end, start in spans.items()]


@given(st.lists(st.sampled_from([*"|?()*{},1 a", "...", "NOUN", "\xad", "--"])).map("".join))
def test_any_text_is_a_query_or_a_pattern_error(text):
    try:
        assert all(hit in "A dog? (1) a" for hit in hits(text, "A dog? (1) a"))
    except PatternError as error:
        assert str(error)
