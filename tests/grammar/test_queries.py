import re
from functools import cache
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coelm.analysis.concordance import Search
from coelm.corpus.documents import Document
from coelm.errors import PatternError
from coelm.grammar.queries import Query
from coelm.parsing.characters import fold
from coelm.parsing.taggers import BUILTIN, tag_batch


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


@cache  # Without this, a few gaps in a row would take exponential time.
def end_of_match(steps, words, position):
    """Return where the steps end if they match the words from `position` on, trying one choice after another.

    Each word is (form, UPOS tag, XPOS tag). None means that the steps don't match.
    """
    if not steps:
        return position
    step = steps[0]
    onward = [position] if step.optional else []
    if position < len(words) and (
        not step.choices or any(words[position][slot.level] == slot.value for slot in step.choices)
    ):
        # A gap would rather skip the word, and a slot would rather take it.
        onward = [*onward, position + 1] if step.gap else [position + 1, *onward]
    for next_position in onward:
        end = end_of_match(steps[1:], words, next_position)
        if end is not None:
            return end
    return None


def brute_force(query, document):
    """Yield (start, end, text) for each hit. Of the matches that end at one word, only the first is a hit."""
    tagged = tag_batch([document], BUILTIN)
    words = tuple((fold(form), *tags) for form, tags in zip(tagged.words.forms(), tagged.pairs(), strict=True))
    seen_ends = set()
    for sentence_start, sentence_end in pairwise(tagged.words.sentences.tolist()):
        for first_word in range(sentence_start, sentence_end):
            end_word = end_of_match(query.steps, words[:sentence_end], first_word)
            if end_word is not None and end_word not in seen_ends:
                seen_ends.add(end_word)
                start = tagged.words.starts[first_word]
                end = tagged.words.ends[end_word - 1]
                yield start, end, document.text[start:end]


DOCUMENT = Document("d", "A dog? (1) a\n\nA man gave a dog a bone, a big bone -- 1 a day. The dog ate {1} * | a")
REQUIRED_PARTS = ["a", "dog", "NOUN", "DT", "*", "dog|bone", "NOUN|PUNCT", "...{1,2}"]
OPTIONAL_PARTS = ["ADJ?", "(a)", "*?", "..."]
NOISE = st.lists(st.sampled_from([*"|?()*{},1 a", "...", "NOUN", "\xad", "--"])).map("".join)
VALID_PARTS = st.sampled_from(REQUIRED_PARTS + OPTIONAL_PARTS)


# Noise alone seldom has a hit, so it is also mixed with valid parts.
@settings(max_examples=max(500, settings().max_examples))
@given(st.lists(NOISE, max_size=1) | st.lists(VALID_PARTS, max_size=4) | st.lists(VALID_PARTS | NOISE, max_size=4))
def test_any_text_is_a_query_or_a_pattern_error(parts):
    try:
        query = Query.parse(" ".join(parts))
    except PatternError as error:
        assert str(error)
        has_noise = any(part not in REQUIRED_PARTS + OPTIONAL_PARTS for part in parts)
        assert has_noise or all(part in OPTIONAL_PARTS for part in parts)
        return
    assert [(hit.start, hit.end, hit.text) for hit in Search(query, [DOCUMENT])] == list(brute_force(query, DOCUMENT))
