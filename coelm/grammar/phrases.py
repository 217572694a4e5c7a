"""Finds the phrases in dependency trees. Punctuation at a phrase's edge is no part of it."""

from typing import NamedTuple

import numpy as np

from coelm.compiled import kernel
from coelm.grammar.queries import ROLES
from coelm.parsing.words import Column, Tagged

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


def find_phrases(kind: str, tagged: Tagged, heads: np.ndarray, relations: Column) -> Phrases:
    """Return the phrases of a kind, such as "NP" or "OBJ", in a batch with these heads and relations."""

    def related(*names: str) -> np.ndarray:
        return relations.where(lambda relation: relation in names or relation.partition(":")[0] in names)

    def tagged_as(*tags: str) -> np.ndarray:
        return Column(tagged.tags, [upos for upos, _ in tagged.tagset]).where(tags.__contains__)

    def has_dependent(dependents: np.ndarray) -> np.ndarray:
        return np.isin(np.arange(len(heads)), heads[dependents], kind="table")

    def phrases(are_heads: np.ndarray, stops: np.ndarray) -> np.ndarray:
        starts, ends = _extents(heads, related("punct"), stops)
        return np.column_stack([starts, ends, np.arange(len(heads))])[are_heads]

    is_nominal = tagged_as(*_NOMINALS)
    is_predicate = tagged_as("VERB") | has_dependent(related("cop", "nsubj", "aux"))
    ends_nominal = related(*_OF_A_CLAUSE) | (related("conj") & is_predicate)
    if kind == "NP":
        stands_alone = (is_nominal & ~related(*_PARTS_OF_NOMINALS)) | (related("nsubj", "obj", "iobj") & ~is_predicate)
        found = phrases(stands_alone, ends_nominal | related("case"))
    elif kind == "PP":
        found = phrases(has_dependent(related("case")) & ~related("nmod:poss"), ends_nominal)
    elif kind == "CLAUSE":
        # A clause is found both with the word that introduces it, such as "that", and without.
        is_clause = is_predicate & related(*_CLAUSES)
        found = np.concatenate([phrases(is_clause, related("cc")), phrases(is_clause, related("cc", "mark"))])
    else:
        has_role = related(*ROLES[kind])
        found = np.concatenate(
            [phrases(has_role & ~is_predicate, ends_nominal), phrases(has_role & is_predicate, related("cc"))]
        )
    return Phrases(*found[np.lexsort((-found[:, 1], found[:, 0]))].T)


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
    for leaf in np.flatnonzero(waiting_dependents == 0):
        word = int(leaf)
        while heads[word] >= 0 and waiting_dependents[word] == 0:
            head = heads[word]
            if not is_punctuation[word]:
                subtree_starts[head] = min(subtree_starts[head], subtree_starts[word])
                subtree_ends[head] = max(subtree_ends[head], subtree_ends[word])
                if left_stops[head] < word < right_stops[head]:
                    starts[head] = min(starts[head], subtree_starts[word])
                    ends[head] = max(ends[head], subtree_ends[word])
            waiting_dependents[head] -= 1
            word = head
    return starts, ends
