"""Finds the phrases in dependency trees. Punctuation at a phrase's edge is no part of it."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from coelm.compiled import kernel
from coelm.patterns.pattern import ROLES
from coelm.words.characters import word_key
from coelm.words.table import Column, Tagged

_NOMINALS = ("NOUN", "PROPN", "PRON", "NUM", "SYM")
_PARTS_OF_NOMINALS = ("compound", "nummod", "flat", "fixed", "det", "goeswith", "amod", "case", "nmod:poss")
_OF_A_CLAUSE = "nsubj csubj cop aux mark cc expl advcl obl discourse vocative parataxis dislocated orphan".split()
"""A noun that is a predicate has these dependents too, but they are no part of its noun phrase."""
_CLAUSES = ("root", "ccomp", "xcomp", "advcl", "acl", "csubj", "parataxis", "conj")


class Phrases(NamedTuple):
    """Arrays with an entry for each phrase of one kind, in the order of their starts, and the longest first."""

    starts: np.ndarray
    ends: np.ndarray
    heads: np.ndarray


class PhraseFinder:
    """Finds the phrases of each kind in one batch, which has these heads and relations."""

    def __init__(self, tagged: Tagged, heads: np.ndarray, relations: Column) -> None:
        self._tagged = tagged
        self._heads = heads
        self._relations = relations
        self._upos = tagged.upos
        self._is_punctuation = self._related("punct")
        self._is_predicate = self._upos.where("VERB".__eq__) | self._has_dependent("cop", "nsubj", "aux")
        self._ends_nominal = self._related(*_OF_A_CLAUSE) | (self._related("conj") & self._is_predicate)

    def find(self, kind: str) -> Phrases:
        """Return the phrases of a kind, such as "NP" or "OBJ"."""
        if kind == "NP":
            is_nominal = self._upos.where(_NOMINALS.__contains__) & ~self._related(*_PARTS_OF_NOMINALS)
            is_argument = self._related("nsubj", "obj", "iobj") & ~self._is_predicate
            parts = [(is_nominal | is_argument, self._extents_to(self._ends_nominal | self._related("case")))]
        elif kind == "PP":
            parts = [(self._has_dependent("case") & ~self._related("nmod:poss"), self._nominal_extents)]
        elif kind == "CLAUSE":
            # A clause is found both with the word that introduces it, such as "that", and without.
            is_clause = self._is_predicate & self._related(*_CLAUSES)
            parts = [(is_clause, self._clause_extents), (is_clause, self._extents_to(self._related("cc", "mark")))]
        else:
            has_role = indirect_objects(self._tagged) if kind == "IOBJ" else self._related(*ROLES[kind])
            parts = [
                (has_role & ~self._is_predicate, self._nominal_extents),
                (has_role & self._is_predicate, self._clause_extents),
            ]
        rows = []
        for are_heads, (starts, ends) in parts:
            heads = np.flatnonzero(are_heads)
            rows.append(np.array([starts[heads], ends[heads], heads]))
        starts, ends, heads = np.hstack(rows)
        order = np.lexsort((-ends, starts))
        return Phrases(starts[order], ends[order], heads[order])

    def whole_phrases(self) -> tuple[np.ndarray, np.ndarray]:
        """Return the start and the end of each word's phrase, which is a clause if the word is a predicate."""
        starts, ends = np.where(self._is_predicate, self._clause_extents, self._nominal_extents)
        return starts, ends

    def _related(self, *names: str) -> np.ndarray:
        """Return a boolean for each word, which says whether it has one of these relations to its head."""
        return self._relations.where(lambda relation: relation in names or relation.partition(":")[0] in names)

    def _has_dependent(self, *names: str) -> np.ndarray:
        return marked(self._heads[self._related(*names)], len(self._heads))

    def _extents_to(self, stops: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return _extents(self._heads, self._is_punctuation, stops)

    @cached_property
    def _nominal_extents(self) -> tuple[np.ndarray, np.ndarray]:
        return self._extents_to(self._ends_nominal)

    @cached_property
    def _clause_extents(self) -> tuple[np.ndarray, np.ndarray]:
        return self._extents_to(self._related("cc"))


def indirect_objects(tagged: Tagged) -> np.ndarray:
    """Return a boolean for each word, which says whether it heads an indirect object.

    The German, Spanish and French treebanks write those as `obl:arg`, with other arguments that have an adposition.
    So such a word counts if it has none, or the Spanish "a", or the French "à" beside a direct object.
    """
    heads, relations = tagged.heads, tagged.relations
    assert heads is not None and relations
    is_indirect = relations.where(lambda name: name.partition(":")[0] == "iobj")
    if "obl:arg" not in relations.values:
        return is_indirect
    is_adposition = relations.where("case".__eq__)

    def has_dependent(flags: np.ndarray) -> np.ndarray:
        return marked(heads[flags], len(heads))

    has_spanish, has_french = (
        has_dependent(is_adposition & (tagged.words.keys == np.uint64(word_key(a)))) for a in "aà"
    )
    has_object_beside = has_dependent(relations.where("obj".__eq__))[heads]
    is_dative = ~has_dependent(is_adposition) | has_spanish | (has_french & has_object_beside)
    return is_indirect | (relations.where("obl:arg".__eq__) & is_dative)


def marked(words: np.ndarray, size: int) -> np.ndarray:
    """Return `size` booleans, which are true at the indices `words`. The index -1, a root's head, is ignored."""
    marks = np.zeros(size + 1, bool)
    marks[words] = True
    return marks[:size]


@kernel
def _extents(heads: np.ndarray, is_punctuation: np.ndarray, stops: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the first word of each word's phrase, and the word after its last.

    On each side, the phrase holds the subtrees of the word's dependents, up to the nearest one that `stops` it.
    """
    size = len(heads)
    waiting_dependents = np.zeros(size, np.int64)
    left_stops = np.full(size, -1)
    right_stops = np.full(size, size)
    for word in range(size):
        head = heads[word]
        if head >= 0:
            waiting_dependents[head] += 1
            if stops[word] and word < head:
                left_stops[head] = word
            elif stops[word]:
                right_stops[head] = min(right_stops[head], word)

    subtree_starts = np.arange(size)
    subtree_ends = subtree_starts + 1
    starts = subtree_starts.copy()
    ends = subtree_ends.copy()
    # A word is joined to its head once all its own dependents are joined to it.
    for start in range(size):
        word = start
        while heads[word] >= 0 and waiting_dependents[word] == 0:
            head = heads[word]
            if not is_punctuation[word]:
                subtree_starts[head] = min(subtree_starts[head], subtree_starts[word])
                subtree_ends[head] = max(subtree_ends[head], subtree_ends[word])
                if left_stops[head] < word < right_stops[head]:
                    starts[head] = min(starts[head], subtree_starts[word])
                    ends[head] = max(ends[head], subtree_ends[word])
            waiting_dependents[word] = -1
            waiting_dependents[head] -= 1
            word = head
    return starts, ends
