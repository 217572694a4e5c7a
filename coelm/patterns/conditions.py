"""The conditions that a slot puts on one word, such as its tag, its lemma, or several at once."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from coelm.words.characters import fold, word_key
from coelm.words.table import Column, Needs, Tagged

IN_COMPOUND = "compound"
"""A condition on this column asks whether a token goes on the hyphenated word that the one before is part of."""
_IN_ANY_SCRIPT = {
    r"\w": r"\pL\pN\pM_",
    "[:word:]": r"\pL\pN\pM_",
    "[:alnum:]": r"\pL\pN\pM",
    "[:alpha:]": r"\pL\pM",
    "[:upper:]": r"\p{Lu}",
    "[:lower:]": r"\p{Ll}",
    "[:punct:]": r"\pP\pS",
    r"\W": r"\pP\pS\pZ\pC",
}


@dataclass(frozen=True)
class Has:
    """A word's `column` has this `value`. The column is "word", "lemma", "upos", "xpos", "deprel" or a feature.

    Words and lemmas are compared in their folded form. A relation stands for its subtypes too, and a feature
    with several values, as in PronType=Int,Rel, for each of them.
    """

    column: str
    value: str
    is_regex: bool = False
    members: frozenset[str] = frozenset()
    """If the value is the name of a word list, the list's words. A word passes if its lemma or its form is one."""
    of_compound: bool = False
    """Whether the test is of the words that hyphens join, from this one on."""

    @property
    def needs(self) -> Needs:
        if self.is_feature:
            return Needs.FEATURES
        return {"lemma": Needs.LEMMAS, "deprel": Needs.TREES}.get(self.column, Needs.TAGS)

    @property
    def is_feature(self) -> bool:
        return self.column[0].isupper()

    @property
    def is_fixed(self) -> bool:
        """Whether only one word, or the forms of one lemma, can pass."""
        return self.column in ("word", "lemma") and not (self.is_regex or self.members or self.of_compound)

    @cached_property
    def _ignores_case(self) -> bool:
        """Whether this is about a word or a lemma, unless its expression has a capital or asks for case."""
        written = re.sub(r"\\[pP](L|\{L\})|\\[A-Z]", "", self.value) if self.is_regex else ""
        minds_case = any(map(str.isupper, written)) or re.search(r"\(\?\w*-i|\[:(upper|lower):\]", written)
        return self.column in ("word", "lemma") and not minds_case

    def accepts(self, text: str) -> bool:
        """Return whether a word passes if it has this text in the column."""
        if self._ignores_case:
            text = fold(text)
        texts = [text, text.partition(":")[0]] if self.column == "deprel" else [text]
        if self.is_feature:
            values = dict(item.partition("=")[::2] for item in text.split("|")).get(self.column)
            texts = [values, *values.split(",")] if values else []
        if self.is_regex:
            return any(compiled_regex(self.value, self._ignores_case).fullmatch(each) for each in texts)
        return self.value in texts

    def fits(self, tagged: Tagged) -> np.ndarray:
        """Return a boolean for each word, which says whether it passes."""
        if self.of_compound:
            return self._fits_compounds(tagged)
        if self.members:
            columns = filter(None, (tagged.lemmas, tagged.words.folded_forms))
            return np.logical_or.reduce([column.where(lambda text: fold(text) in self.members) for column in columns])
        if self.column == IN_COMPOUND:
            return tagged.words.goes_on_compound
        if self.is_feature:
            assert tagged.features
            return tagged.features.where(self.accepts)
        if self.column in ("upos", "xpos"):
            return (tagged.upos if self.column == "upos" else tagged.xpos).where(self.accepts)
        if self.column == "word" and not self.is_regex:
            return tagged.words.keys == np.uint64(word_key(self.value))
        if self.column == "word" and not self._ignores_case:
            return Column.of(tagged.words.forms()).where(self.accepts)
        column = {"lemma": tagged.lemmas, "deprel": tagged.relations}.get(self.column) or tagged.words.folded_forms
        return column.keys == np.uint64(word_key(self.value)) if self.is_fixed else column.where(self.accepts_again)

    def _fits_compounds(self, tagged: Tagged) -> np.ndarray:
        """A compound is inflected in its first word or in its last, as are "mothers-in-law" and "ice-creams"."""
        fits = np.zeros(len(tagged.words), bool)
        for first, end in tagged.words.compounds:
            forms = tagged.words.forms(first, end)
            texts = [forms]
            if self.column == "lemma" and tagged.lemmas:
                texts += [tagged.lemmas[first], *forms[1:]], [*forms[:-1], tagged.lemmas[end - 1]]
            fits[first] = any(self.accepts("".join(parts)) for parts in texts)
        return fits

    @cached_property
    def accepts_again(self) -> Callable[[str], bool]:
        """It is `accepts` with a memory, since one batch has mostly the same words as the last."""
        if ending := re.fullmatch(r"\.\*([a-z]+)", self.value) if self.column == "word" else None:
            return lambda text: fold(text).endswith(ending[1])
        return lru_cache(1 << 17)(self.accepts)

    def needed_leaves(self) -> list["Has"] | None:
        """Return conditions on words or lemmas, of which a word that passes meets one, or None if there are none."""
        return [self] if self.is_fixed or self.members else None

    def holds(self, accepts: Callable[["Has"], bool]) -> bool:
        """Return whether a word passes, given a function that says which simple conditions it meets."""
        return accepts(self)

    def leaves(self) -> Iterable["Has"]:
        return [self]


@dataclass(frozen=True)
class Combined:
    """Several conditions, of which "all", "any" or "none" must hold. Every word passes all of no conditions."""

    how: str
    parts: tuple["Has | Combined", ...] = ()
    is_one_word: bool = False
    """Whether the parts are only spellings of one lemma."""

    @property
    def needs(self) -> Needs:
        return max((part.needs for part in self.parts), default=Needs.TAGS)

    @property
    def is_fixed(self) -> bool:
        return self.is_one_word or (self.how == "all" and any(part.is_fixed for part in self.parts))

    def fits(self, tagged: Tagged) -> np.ndarray:
        fits: Any = np.array([part.fits(tagged) for part in self.parts], bool).reshape(
            len(self.parts), len(tagged.words)
        )
        if self.how == "all":
            return fits.all(axis=0)
        return fits.any(axis=0) ^ (self.how == "none")

    def holds(self, accepts: Callable[[Has], bool]) -> bool:
        results = (part.holds(accepts) for part in self.parts)
        return all(results) if self.how == "all" else any(results) != (self.how == "none")

    def needed_leaves(self) -> list[Has] | None:
        needed = [part.needed_leaves() for part in self.parts]
        if self.how == "all":
            return next(filter(None, needed), None)
        return [leaf for leaves in needed for leaf in leaves or ()] if self.how == "any" and all(needed) else None

    def leaves(self) -> Iterable[Has]:
        return [leaf for part in self.parts for leaf in part.leaves()]


Condition = Has | Combined
ANY_WORD = Combined("all")


@lru_cache(1024)
def compiled_regex(expression: str, ignores_case: bool) -> Any:
    """Return a regular expression of RE2, which takes linear time whatever it is. A bad one raises ValueError."""
    import re2

    options = re2.Options()
    options.case_sensitive = not ignores_case
    options.log_errors = False
    try:
        return re2.compile(_for_any_script(expression), options)
    except re2.error as error:
        raise ValueError(
            error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else error
        ) from None


def _for_any_script(expression: str) -> str:
    """Return an expression with Unicode's classes in place of those that RE2 has only for ASCII."""

    def widened(part: re.Match[str]) -> str:
        if part[0].startswith("["):
            return re.sub(r"\\.|\[:\w+:\]", lambda item: _IN_ANY_SCRIPT.get(item[0], item[0]), part[0])
        return f"[{_IN_ANY_SCRIPT[part[0]]}]" if part[0] in _IN_ANY_SCRIPT else part[0]

    return re.sub(r"\\.|\[\^?\]?(?:\[:\w+:\]|\\.|[^]\\])*+\]", widened, expression)


def for_compounds(condition: Condition) -> Condition | None:
    """Return a condition as it applies to a hyphenated word of several tokens, or None if it names no hyphen."""
    if isinstance(condition, Has):
        text = (
            re.sub(r"\(\?[\w-]+[:)]|(?<=\[)([^]]*)\]", _hyphen_of_class, condition.value)
            if condition.is_regex
            else condition.value
        )
        names_hyphen = condition.column in ("word", "lemma") and re.search(r"[^-|(\\]\\?-[^-|)]", text)
        return replace(condition, of_compound=True) if names_hyphen and not condition.members else None
    parts = [for_compounds(part) for part in condition.parts]
    if condition.how == "none" or not any(parts):
        return None
    kept = (new or old for new, old in zip(parts, condition.parts, strict=True) if new or condition.how == "all")
    return Combined(condition.how, tuple(kept))


def _hyphen_of_class(found: re.Match[str]) -> str:
    """Return what stands for a group's flags or a class of characters: a hyphen only if the class allows one."""
    inside = found[1] or ""
    return "x-x" if inside[:1] != "^" and re.search(r"^-|-$|\\-", inside) else "x"
