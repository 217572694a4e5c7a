"""Defines the pattern that is written as a dictionary form, such as "pull someone's leg".

docs/idioms.md says how a form is written, and what is found.
"""

import re
from collections.abc import Mapping
from functools import cached_property

from coelm.errors import PatternError
from coelm.patterns.form_patterns import MAIN, patterns_of
from coelm.patterns.form_tokens import (
    ARTICLES,
    OPEN,
    PREPOSITIONS,
    TOKEN,
    VARIABLE,
    fixed_among,
    verb_lemmas,
    with_subjects,
)
from coelm.patterns.pattern import Pattern, Step
from coelm.patterns.slots import Level, Slot
from coelm.patterns.syntax import read_pattern
from coelm.words.characters import fold
from coelm.words.table import Needs

IDIOMS = "idioms"
"""The group of all dictionary forms. One of it also loses its main word to any longer one that has this word."""

_ROLES = {"someone": "the person concerned", "something": "the thing concerned"}
_NOT_ALWAYS_AS_WRITTEN = ("a", "an", "the", "cannot", "gonna", "gotta", "outta", "wanna", "lemme", "gimme", "dunno")
"""A use may lack these articles, and the text has the other words in two parts."""
_WORD = re.compile(r"[^\W_]+(?:['-][^\W_]+)*'?|'[^\W_]+")


class DictionaryForm(Pattern):
    """A named pattern whose text is a dictionary form. Its alternatives are made when they are first needed."""

    needs = Needs.TREES
    reads_tree = True
    _kind: str
    _tokens: list[str]

    def __init__(self, text: str, kind: str, stored: tuple[Pattern, ...] = ()) -> None:
        """A saved inventory has `stored` the alternatives, so that its hits outlast a change in how they are made."""
        tokens = TOKEN.findall(fold(text).rstrip(".!?"))
        for word in re.findall(r"[^\s(),/]+", " ".join(tokens)):
            if not _WORD.fullmatch(word):
                raise PatternError(f'"{word}" is no word. A form has only words, commas, slashes and round brackets.')
        if not fixed_among(tokens) or text.count("(") != text.count(")"):
            raise PatternError(f'"{text}" is no dictionary form. Write it like: pull someone\'s leg')
        needed = (token.partition("/")[0] for token in tokens if token != "," and token[0] != "(")
        roles = {name: _ROLES[name] for name in OPEN if name in tokens}
        self.__dict__.update(text=text, name="-".join(needed).lstrip("'"), head=MAIN, roles=roles, group=IDIOMS)
        self.__dict__.update(_kind=kind, _tokens=with_subjects(tokens))
        if stored:
            self.__dict__.update(alternatives=stored)

    @cached_property
    def alternatives(self) -> tuple[Pattern, ...]:
        return tuple(map(read_pattern, patterns_of(self._tokens, self._kind)))

    @property
    def slots(self) -> tuple[Slot, ...]:
        return tuple(Slot(Level.WORD, token.partition("/")[0]) for token in fixed_among(self._tokens))

    @property
    def lists(self) -> dict[str, list[str]]:
        return {}

    @property
    def kind(self) -> str:
        return "semi-idiomatic" if self.roles or VARIABLE.keys() & set(self._tokens) - {","} else "idiomatic"

    @property
    def specificity(self) -> tuple[int, int, bool, bool, bool]:
        """A key that is greater for the form that should win a word.

        That is the longer one, and then the one with more content words: "take forever" wins "took forever to come"
        from "take to something". Next come a possessive, a particle rather than a preposition, and an object.
        """
        words = [slot.value for slot in self.slots if self._kind != "light verb" or slot.value not in ARTICLES]
        content_words = [word for word in words[1:] if word not in PREPOSITIONS and word not in ARTICLES]
        has_variable = not VARIABLE.keys().isdisjoint(self._tokens)
        return len(words), len(content_words), has_variable, self._kind != "prepositional verb", bool(self.roles)

    def fixes(self, step: Step) -> bool:
        """The form's own words are fixed, even where it gives a choice. A light verb's article is not."""
        if self._kind == "light verb" and step.label in ("a", "an", "a|an", "the"):
            return False
        return step.is_lexical and step.name not in self.roles and step.label != ","

    def may_occur(self, sentences_with: Mapping[str, set[int]]) -> bool:
        choices = (
            [*token.split("/"), *_longest_parts(token), *verb_lemmas(token)]
            for token in fixed_among(self._tokens)
            if "'" not in token
        )
        sentences = []
        for words in (words for words in choices if words[0] not in _NOT_ALWAYS_AS_WRITTEN):
            found = [sentences_with[word] for word in words if word in sentences_with]
            if not found:
                return False
            sentences.append(set.union(*found) if len(found) > 1 else found[0])
        return not sentences or bool(set.intersection(*sorted(sentences, key=len)))


def _longest_parts(token: str) -> list[str]:
    """Return the longest part of each hyphenated word, since the text has some whole and others in parts."""
    return [max(word.split("-"), key=len) for word in token.split("/") if "-" in word]
