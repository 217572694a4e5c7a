import pytest
from hypothesis import given
from hypothesis import strategies as st

from coelm.errors import PatternError
from coelm.patterns.pattern import Pattern
from coelm.patterns.slots import Level, Slot
from coelm.patterns.syntax import read_plain_pattern
from coelm.reading.tagset import PENN, UPOS
from coelm.words.characters import fold


@pytest.mark.parametrize(
    ("text", "printed", "kind"),
    [
        ("Give  PRON a break", "give PRON a break", "semi-idiomatic"),
        ("give--<PRON>--a--break", "give PRON a break", "semi-idiomatic"),
        ("give–PRON–a–break", "give PRON a break", "semi-idiomatic"),
        ("I don’t know", "i do n't know", "idiomatic"),
        ("DT PRP$ NOUN", "DT PRP$ NOUN", "schematic"),
        ("NOUN's own", "NOUN 's own", "semi-idiomatic"),
        ("we--cannot--<VERB>", 'we <"cannot"> VERB', "semi-idiomatic"),
    ],
)
def test_spellings(text, printed, kind):
    assert (str(read_plain_pattern(text)), read_plain_pattern(text).kind) == (printed, kind)


@pytest.mark.parametrize(
    ("text", "message"),
    [("the NOUM of", 'unknown tag NOUM in "the NOUM of". Did you mean NOUN'), (" ", "0 slots"), ("a " * 33, "1 to 32")],
)
def test_mistakes_are_named(text, message):
    with pytest.raises(PatternError, match=message):
        read_plain_pattern(text)


WORDS = (st.text(min_size=1, max_size=6) | st.text("-–<>\"'#nAX. ", min_size=1, max_size=6)).map(fold).filter(bool)
SLOTS = (
    st.builds(Slot, st.just(Level.WORD), WORDS)
    | st.builds(Slot, st.just(Level.UPOS), st.sampled_from(sorted(UPOS)))
    | st.builds(Slot, st.just(Level.XPOS), st.sampled_from(sorted(PENN)))
)


@given(st.lists(SLOTS, min_size=1, max_size=5).map(Pattern.of))
def test_every_pattern_survives_being_printed(pattern):
    assert read_plain_pattern(str(pattern)).run == pattern.run


@given(st.text() | st.lists(st.sampled_from([*'-–<>" \\a', "--", "NOUN", "n't", '<"', '">', "\xad"])).map("".join))
def test_any_text_is_a_pattern_or_a_pattern_error(text):
    try:
        pattern = read_plain_pattern(text)
    except PatternError:
        return
    assert read_plain_pattern(str(pattern)).run == pattern.run
