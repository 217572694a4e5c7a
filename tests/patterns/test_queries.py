import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coelm import Inventory
from coelm.errors import PatternError
from coelm.patterns.syntax import read_pattern, read_plain_pattern
from tests.support import hits_in


def hits(pattern, text):
    return [hit.text for hit in hits_in(text, pattern)]


@pytest.mark.parametrize("pattern", ["", "ADJ? ...", "a ...{3,1} b", "a ...{200} b", "NOUM|NOUN"])
def test_mistakes_are_refused(pattern):
    with pytest.raises(PatternError):
        read_pattern(pattern)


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
    search = hits_in("".join(c + ("\n" if c == "\n" else " ") for c in text), " ".join(parts))
    assert [(hit.start // 2, (hit.end + 1) // 2) for hit in search] == [(start, end) for end, start in spans.items()]


def test_a_regular_expression_takes_linear_time():
    assert hits('[word="(a+)+b"]', "a" * 5000 + " aab") == ["aab"]


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("{take} care of", ["took care of"]),
        ("mak*|*ing", ["making"]),
        ('[word="[T-W]h?e.*"]', ["We", "The", "They"]),
        ("VB* PRP$", ["making her"]),
        ('[lemma="make" & upos!="NOUN"]', ["making"]),
        ('[word="un.*able" | (deprel="iobj" & !xpos="NN.*")]', ["him", "unthinkable"]),
        ("(let alone|much less) *", ["let alone cats"]),
        ("a ADJ+ NOUN", ["a big red book"]),
        ("a ADJ{1} NOUN", []),
        ("VERB IOBJ OBJ", ["gave him a big red book"]),
        ("SUBJ {be} ADJ", ["The idea of war is unthinkable"]),
        ("{take} OBJ into account", ["takes the cost of it into account"]),
        ("verb:VERB PRP$ way PP", ["making her way through the crowd"]),
        ("through NP", ["through the crowd"]),
        ("{say} CLAUSE", ["said that we left"]),
        ("n:NOUN ADP =n", ["day after day"]),
        ("v:VERB -iobj-> recipient:*; v -obj-> theme:NP", ["gave him a big red book"]),
        ("v:{leave}; v !-obj-> *; {say} -ccomp-> v", ["said that we left"]),
    ],
)
def test_each_kind_of_slot_finds_its_words_in_a_search_and_in_an_inventory(pattern, expected):
    text = (
        "She took care of dogs, let alone cats. She is making her way through the crowd. We gave him a big red book. "
        "The idea of war is unthinkable. He takes the cost of it into account. They said that we left. "
        "It rained day after day, and night after day."
    )
    assert hits(pattern, text) == expected
    assert [construct.text for construct in Inventory.from_patterns([pattern, "OBJ VERB"]).find(text)] == expected


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        ("{take care", "character 1 ({take care): {take is not understood"),
        ("a (let alone|much less", "character 3"),
        ('a [lemma="x" upos="NOUN"]', "character 14 (upos="),
        ("[lemma=make]", "a condition must look like"),
        ('[lema="x"]', "there is no column lema"),
        ('[upos="NOUM"]', "unknown tag NOUM. Did you mean NOUN?"),
        ('[word="("]', "regular expression can't be read"),
        ("ZZ*", "unknown tag"),
        ("ADJ* NOUN", "ADJ{0,3}"),
        ("ADJ++", "not understood"),
        ("gav.*", "not understood"),
        ("{give/V}", "not understood"),
        ('[lemma="give"] "a"', "needs no quotation marks"),
        ("VERB -dobj-> *", "Did you mean obj?"),
        ("VERB -objj-> *", "unknown relation objj. Did you mean obj?"),
        ("VERB -obj> NOUN", "character 6"),
        ("VERB -[obj]-> NOUN", "character 6"),
        ("VERB -obj->", "one slot on each side"),
        ("v:VERB -obj-> *; NOUN -det-> *", "name of an earlier slot"),
        ("NOUN =n", "no earlier slot has the name n"),
        ("n:NOUN n:NOUN", "two slots have the name n"),
        ("OBJ", "depends on another slot"),
    ],
)
def test_syntax_that_is_not_understood_is_refused_with_its_place(pattern, message):
    with pytest.raises(PatternError, match=re.escape(message)):
        read_pattern(pattern)


@pytest.mark.parametrize(
    "pattern",
    [
        "( NOUN )",
        "NOUN ; PRON",
        "NOUN ?",
        "NOUN: ADJ",
        "10:30",
        "c++",
        "a + b = c",
        "[ NUM ]",
        "|",
        "{ x }",
        "-- NOUN",
        '<"*"> <"...">',
        "http://a.b/c?d=e",
    ],
)
def test_punctuation_stays_a_word(pattern):
    assert read_pattern(pattern) == read_plain_pattern(pattern)


NOISE = st.lists(st.sampled_from([*'|?()*{}[]<>=:;!,1 a"', "...", "NOUN", "OBJ", "\xad", "--", "-obj->", 'word="a"']))


@settings(max_examples=max(1500, settings().max_examples))
@given(NOISE.map("".join))
def test_any_text_is_refused_or_survives_being_printed(text):
    try:
        pattern = read_pattern(text)
    except PatternError:
        return
    again = read_pattern(str(pattern))
    assert again == pattern and again.sequence == pattern.sequence
    assert all(hit in "a ( a ) * 1 a, dog?" for hit in hits(text, "a ( a ) * 1 a, dog?"))


@pytest.mark.parametrize("part", ['"a"', "break_NN", "Noun", "gave...break", ">obj"])
def test_what_resembles_another_languages_syntax_gets_a_warning(part, caplog):
    read_pattern(f"DET {part}")
    assert f", {part} is " in caplog.text
