"""Finds the expressions of a user's list that an inventory has as constructions."""

from collections.abc import Sequence
from pathlib import Path

from coelm.errors import CorpusError
from coelm.inventory.fixed_lemmas import POSSESSIVE, POSSESSIVE_WORDS, fixed_lemmas, lemmas_of_phrases
from coelm.inventory.inventory import Inventory
from coelm.storage.text import read_lines
from coelm.words.characters import fold

_POSSESSIVES = POSSESSIVE_WORDS | {POSSESSIVE, "someone's", "somebody's"}
_OPEN_PLACES = ("someone", "something", "somebody")


def read_expressions(path: Path) -> list[str]:
    """Return the different expressions in a file with one on each line, without comments and later columns."""
    lines = (" ".join(line.partition("\t")[0].replace("_", " ").split()) for line in read_lines(path))
    expressions = list(dict.fromkeys(line for line in lines if line and not line.startswith("#")))
    if not any(" " in expression for expression in expressions):
        raise CorpusError(f'{path} has no expression of several words. Write one on each line, such as "give up".')
    return expressions


def dictionary_hits(inventory: Inventory, expressions: Sequence[str], tagger: str) -> dict[str, list[int]]:
    """Return the expressions whose lemmas are those of some construction's fixed words, each with those ids.

    An expression's words are tried both as they stand and as `tagger` lemmatizes them.
    """
    ids: dict[tuple[str, ...], list[int]] = {}
    for number, lemmas in enumerate(fixed_lemmas(list(inventory), tagger)):
        if len(key := _key(lemmas)) > 1:
            ids.setdefault(key, []).append(number)
    phrases = [_key(fold(expression).split()) for expression in expressions]
    hits = {}
    for expression, words, lemmas in zip(expressions, phrases, lemmas_of_phrases(phrases, tagger), strict=True):
        own_lemmas = tuple(word if word == POSSESSIVE else lemma for word, lemma in zip(words, lemmas, strict=True))
        if found := ids.get(words) or ids.get(own_lemmas):
            hits[expression] = found
    return hits


def _key(words: Sequence[str]) -> tuple[str, ...]:
    return tuple(POSSESSIVE if word in _POSSESSIVES else word for word in words if word not in _OPEN_PLACES)
