import pytest

from tests.support import hits_in


@pytest.mark.parametrize(
    ("pattern", "text", "expected"),
    [
        ("the JJR|RBR ... the JJR|RBR", "The more you read, the less you know.", ["The more you read, the less"]),
        ("a|an * idea", "An odd idea, a good idea, the best idea.", ["An odd idea", "a good idea"]),
        ("the ADJ? NOUN", "The old man saw the sea.", ["The old man", "the sea"]),
        ("(ADJ) NOUN", "The old man", ["old man"]),
        ("one ...{1,2} four", "one four. One two four. One two two two four.", ["One two four"]),
        ("left ... came", "We left. We came.", []),
        ("don't VERB ?", "You DON’T know?", ["DON’T know?"]),
        ("give--<PRON>--a--break", "Give me a break", ["Give me a break"]),
        ("fine café", "No.\n\nA ﬁne cafe\u0301, a ﬁ\xadne CAFÉ", ["ﬁne cafe\u0301", "ﬁ\xadne CAFÉ"]),
    ],
)
def test_searching(pattern, text, expected):
    assert [hit.text for hit in hits_in(text, pattern)] == expected
