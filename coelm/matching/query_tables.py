"""Prepares a word table for the queries that read it, and checks that it has what they need."""

from collections.abc import Collection, Hashable
from functools import cache, cached_property

import numpy as np

from coelm.errors import CorpusError
from coelm.matching import query_kernel as machine
from coelm.matching.phrases import PhraseFinder, Phrases
from coelm.patterns.pattern import Pattern
from coelm.patterns.slots import PHRASES
from coelm.words.table import Needs, Tagged

_NOT_UNIVERSAL = {"dobj", "pobj", "prep", "dative", "attr", "acomp", "sb", "nk", "oa", "comp", "subj"}
"""These relations give away spaCy's schemes for English and German, and Surface-Syntactic UD."""
_ONLY_UNIVERSAL = {"obj", "iobj", "obl", "cop", "case"}


class Table:
    """A batch's word table, with what all queries that read it can share."""

    def __init__(self, tagged: Tagged) -> None:
        self.tagged = tagged
        self.size = len(tagged.words)
        self.phrases = cache(self._phrases)

    def _phrases(self, kind: str) -> Phrases:
        return self._phrase_finder.find(kind)

    @cached_property
    def _phrase_finder(self) -> PhraseFinder:
        assert self.tagged.relations
        return PhraseFinder(self.tagged, self.heads, self.tagged.relations)

    @property
    def heads(self) -> np.ndarray:
        assert self.tagged.heads is not None
        return self.tagged.heads

    def tree(self, with_extents: bool) -> np.ndarray:
        """Return the trees as `query_kernel.Batch` holds them. Only roles need the extent of each word's phrase."""
        relations = self.tagged.relations
        assert relations
        tree = np.full((self.size, machine.WIDE_END + 1), -1, np.int32)
        tree[:, machine.GOVERNOR] = self.heads
        machine.link_dependents(tree)
        is_helper = relations.where(lambda relation: relation.partition(":")[0] in ("cop", "aux"))
        tree[:, machine.STANDS_FOR] = np.where(is_helper, self.heads, np.arange(self.size))
        tree[:, machine.IS_COPULA] = relations.where("cop".__eq__)
        if with_extents:
            tree[:, machine.WIDE_START], tree[:, machine.WIDE_END] = self._phrase_finder.whole_phrases()
        return tree

    def indexed_phrases(self, kinds: Collection[str]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return the phrases of some kinds, and their indices by start and by head, as `query_kernel.Batch` does."""
        shape = (len(PHRASES) if kinds else 0, self.size + 1)
        by_start = np.zeros(shape, np.int32)
        by_head = np.full(shape, -1, np.int32)
        rows = np.zeros((0, 3), np.int32)
        for kind in kinds:
            phrases = self.phrases(kind)
            by_start[PHRASES.index(kind)] = len(rows) + np.bincount(phrases.starts + 1, minlength=shape[1]).cumsum()
            # Of a head's phrases the first is the longest, so it is written last.
            by_head[PHRASES.index(kind), phrases.heads[::-1]] = len(rows) + np.arange(len(phrases.heads))[::-1]
            rows = np.vstack([rows, np.column_stack(phrases)], dtype=np.int32)
        return rows, by_start, by_head


def columns_read(pattern: Pattern) -> Hashable:
    """Return a value that is equal for two queries if `check_columns` treats them alike."""
    relations = frozenset(leaf.value for leaf in pattern.conditions if leaf.column == "deprel")
    return (
        pattern.needs,
        pattern.reads_tree,
        _reads_lemmas(pattern),
        relations & _ONLY_UNIVERSAL,
        any(step.phrase for step in pattern.steps),
    )


def _reads_lemmas(pattern: Pattern) -> bool:
    return any(step.same_as for step in pattern.steps) or any(leaf.column == "lemma" for leaf in pattern.conditions)


def check_columns(pattern: Pattern, tagged: Tagged) -> None:
    """Refuse a table that lacks a column which the pattern reads."""
    lacking = "lemmas" if _reads_lemmas(pattern) and tagged.lemmas is None else ""
    if pattern.reads_tree and tagged.heads is None:
        lacking = "trees"
    if pattern.needs == Needs.FEATURES and tagged.features is None:
        lacking = "morphological features"
    if tagged.relations and not lacking:
        _check_relations(pattern, {name.partition(":")[0] for name in tagged.relations.values})
    if lacking:
        raise CorpusError(
            f'"{pattern}" needs {lacking}. The corpus has none, and the tagger can\'t give them. '
            "Pass a --tagger from coelm train-tagger, or for a built-in language --retag --parse."
        )


def _check_relations(pattern: Pattern, relations: set[str]) -> None:
    """Refuse a pattern that counts on the universal relations, if the trees plainly follow another scheme."""
    own = sorted(relations & _NOT_UNIVERSAL)
    named = {leaf.value for leaf in pattern.conditions if leaf.column == "deprel"}
    if own and (named & _ONLY_UNIVERSAL - relations or any(step.phrase for step in pattern.steps)):
        raise CorpusError(
            f'"{pattern}" needs the relations of Universal Dependencies, and these trees have others, '
            f"such as {own[0]}. Write links with those, or use a parser that gives UD's."
        )
