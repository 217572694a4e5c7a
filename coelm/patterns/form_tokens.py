"""Says what the tokens of a dictionary form are: which are fixed, which vary, and which belong to a closed class."""

import re
from collections.abc import Sequence

KINDS = ("idiom", "phrasal verb", "prepositional verb", "light verb", "fixed phrase")
OPEN = ("someone", "something")
POSSESSIVES = ("one's", "someone's", "something's")
ARTICLES = ("a", "an", "the")
SUBJECT = "ONE"
"""Stands for the word "one" where that is the subject of a clause, as in "reap what one sows"."""
_BEFORE_A_SUBJECT = ("all", "as", "know", "than", "what", "when", "while")
_POSSESSOR = '([xpos="PRP$" | word="her"]|one POS|DET? ADJ? [upos="NOUN|PROPN|PRON"]{1,2} POS)'
VARIABLE = {
    "someone's": _POSSESSOR,
    "something's": _POSSESSOR,
    "one's": '([xpos="PRP$" | word="her"]|one POS)',
    SUBJECT: '[xpos="PRP" | word="one"]',
    "oneself": "myself|yourself|himself|herself|itself|oneself|ourselves|yourselves|themselves",
    ",": ",?",
}
PARTICLES = frozenset(
    "about across along apart around aside away back by down forth in off on out over round through together up".split()
)
PREPOSITIONS = PARTICLES | set(
    "above after against as at before behind below between beyond for from into like of onto past to under upon with "
    "within without".split()
)
DETERMINERS = frozenset({*ARTICLES, *POSSESSIVES, "no"})
NO_VERBS = (PREPOSITIONS | DETERMINERS | {*OPEN, *"all and i if it not so that there what when you".split()}) - {
    "back",
    "round",
}
TOKEN = re.compile(r"\([^()]+\)|[^\s(),]+|,")


def with_subjects(tokens: Sequence[str]) -> list[str]:
    """Return the tokens with `SUBJECT` for each "one" that stands between a conjunction and a verb."""
    marked = list(tokens)
    for place in range(1, len(tokens) - 1):
        if tokens[place] == "one" and tokens[place - 1] in _BEFORE_A_SUBJECT and tokens[place + 1] not in NO_VERBS:
            marked[place] = SUBJECT
    return marked


def fixed_among(tokens: Sequence[str]) -> list[str]:
    """Return the tokens that every use has."""
    return [token for token in tokens if token not in OPEN and token not in VARIABLE and token[0] != "("]


def verb_lemmas(token: str) -> list[str]:
    """Return what a token's lemma may be if it is a verb in the present, as "drops" is in "the penny drops"."""
    words = [word for word in token.split("/") if word.isalpha()]
    if "is" in words or "are" in words:
        return ["be"]
    return [re.sub("(?<=[cs]h)es$|s$", "", re.sub("ies$", "y", word)) for word in words if word.endswith("s")]
