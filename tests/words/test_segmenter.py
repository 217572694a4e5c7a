from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from coelm.words.characters import word_key
from coelm.words.segmenter import segment


def spelt(text):
    words = segment([text])
    return " | ".join(" ".join(words.forms(a, b)) for a, b in pairwise(words.sentences))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I don't know; she’s Jo's.", "I do n't know ; she ’s Jo 's ."),
        ('I cannot go." We are gonna stay.', 'I can not go . " | We are gon na stay .'),
        ("I DON'T, i dont", "I DO N'T , i do nt"),
        ("Dr. J. Smith of the U.S. paid $1,200.50 at 10:30.", "Dr. J. Smith of the U.S. paid $ 1,200.50 at 10:30 ."),
        ("He left the U.S. The rest stayed.", "He left the U.S. | The rest stayed ."),
        ("A well-known e-mail, o'clock, AT&T", "A well - known e-mail , o'clock , AT&T"),
        ("See https://example.org/a?b=1, or jo@example.org.", "See https://example.org/a?b=1 , or jo@example.org ."),
        ("Call <PHONE> or <EMAIL>", "Call <PHONE> or <EMAIL>"),
        ('"Go!" said he. Wait... what?! No.', '" Go ! " said he . | Wait ... what ?! | No .'),
        ("i liked it. did you", "i liked it . | did you"),
        ("one line\nwrapped\n\nA title\n \nText", "one line wrapped | A title | Text"),
        ("a 🦉 on\xa0it, cafe\u0301 👩‍🔬", "a 🦉 on it , cafe\u0301 👩‍🔬"),
        (
            "It fell.[4] It rose.[5][note 6] It fell.² So",
            "It fell . [ 4 ] | It rose . [ 5 ] [ note 6 ] | It fell . ² | So",
        ),
        ("As quiet . . . as a mouse. Then", "As quiet . . . as a mouse . | Then"),
        ("It ended. . . . Then it [...] Began", "It ended . | . . . Then it [ ... ] Began"),
        ("1. Wash it.\n\n2. Boil it 3. Eat it", "1 . Wash it . | 2 . Boil it | 3 . Eat it"),
        ("Buy:\n1) rice\n2) tea • Salt", "Buy : | 1 ) rice | 2 ) tea | • Salt"),
        ("We were 2. Then 3. It grew.", "We were 2 . | Then 3 . | It grew ."),
        ("Take vitamin C. Doctors say X. It is B.", "Take vitamin C . | Doctors say X . | It is B ."),
        ("By A. A. Milne and Jo E. Smith", "By A. A. Milne and Jo E. Smith"),
        ("Pens etc. How about Dr. No", "Pens etc. | How about Dr. No"),
        ('"Go."He went.“Why?”She said."No."', '" Go . " | He went . | “ Why ? ” | She said . | " No . "'),
        ("\u202aOn it\u200e.\u202c \u200f So", "On it . | So"),
        ("", ""),
    ],
)
def test_words_and_sentences(text, expected):
    assert spelt(text) == expected


TRICKY = st.text(st.sampled_from([*"aIn't’.!?\"-@:/<>1, \n", "é", "\u0301", "🦉", "\u200d", "ﬁ", "…", *"[])•\u200e"]))


@given(st.lists(st.text() | TRICKY, min_size=1, max_size=4))
def test_words_are_in_order_and_hold_all_letters_and_a_batch_changes_nothing(texts):
    words = segment(texts)
    assert (words.starts < words.ends).all() and (words.ends[:-1] <= words.starts[1:]).all()
    assert [c for form in words.forms() for c in form if c.isalnum()] == [c for t in texts for c in t if c.isalnum()]
    assert words.keys.tolist() == [word_key(form) for form in words.forms()]
    assert set(words.documents.tolist()) <= set(words.sentences.tolist())
    for number, text in enumerate(texts):
        assert words.forms(*words.documents[number : number + 2]) == segment([text]).forms()
