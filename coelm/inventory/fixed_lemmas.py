"""Gives the lemmas of constructions' fixed words, by which a dictionary would list them."""

from collections.abc import Iterator, Sequence
from itertools import count

from coelm.inventory.constructions import Construction
from coelm.parser.languages import is_lacking, language_of
from coelm.parser.taggers import builtin_parser
from coelm.patterns.conditions import Has
from coelm.patterns.pattern import Step
from coelm.reading.documents import GivenWord
from coelm.words.characters import fold
from coelm.words.table import Needs, Words

POSSESSIVE = "one's"
POSSESSIVE_WORDS = frozenset("my your his her its our their".split())


def fixed_lemmas(constructions: Sequence[Construction], tagger: str) -> list[list[str]]:
    """Return the lemmas of each construction's fixed words in order, with "one's" for a possessive.

    Where they are not stored and a pattern fixes a form, a built-in tagger gives its lemma. With any other
    tagger the form stands as it is.
    """
    guessed = iter(_guessed_lemmas([each for each in constructions if each.lemmas is None], tagger))
    return [next(guessed) if each.lemmas is None else list(each.lemmas) for each in constructions]


def _guessed_lemmas(constructions: Sequence[Construction], tagger: str) -> list[list[str]]:
    fixed = [list(_fixed(construction)) for construction in constructions]
    phrases = [[leaf.value for leaf in leaves] for leaves in fixed]
    if not any(leaf.column == "word" for leaves in fixed for leaf in leaves):
        return phrases
    return [
        [lemma if leaf.column == "word" else leaf.value for leaf, lemma in zip(leaves, lemmas, strict=True)]
        for leaves, lemmas in zip(fixed, lemmas_of_phrases(phrases, tagger), strict=True)
    ]


def lemmas_of_phrases(phrases: Sequence[Sequence[str]], tagger: str) -> list[list[str]]:
    """Return the lemmas of each phrase's words, or the words themselves if the tagger is not a built-in one."""
    sentences = [[GivenWord(word, "_", "_", -1, 0, 1) for word in phrase] for phrase in phrases if phrase]
    if not language_of(tagger) or is_lacking(tagger) or not sentences:
        return [list(phrase) for phrase in phrases]
    lemmas = builtin_parser(language_of(tagger)).parse(Words.from_given_words(sentences), Needs.LEMMAS).lemmas
    assert lemmas
    places = count()
    return [[fold(lemmas[next(places)]) for _ in phrase] for phrase in phrases]


def _fixed(construction: Construction) -> Iterator[Has]:
    """Yield a condition on the form or the lemma for each fixed word or possessive of the first pattern."""
    for step in construction.form.variants[0].steps:
        leaves = step.condition.needed_leaves() if step.is_fixed else None
        if _is_possessive(step):
            yield Has("lemma", POSSESSIVE)
        elif leaves and not step.is_context:
            yield leaves[0]


def _is_possessive(step: Step) -> bool:
    leaf = step.condition
    return isinstance(leaf, Has) and (
        leaf.value == "PRP$" or (leaf.column == "word" and leaf.value in POSSESSIVE_WORDS)
    )
