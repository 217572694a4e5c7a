"""Prepares a word table for the queries that read it, and checks that it has what they need."""

from functools import cache, cached_property

import numpy as np

from coelm.errors import CorpusError
from coelm.grammar.conditions import Condition
from coelm.grammar.phrases import PhraseFinder, Phrases, marked
from coelm.grammar.queries import Query, Step
from coelm.parsing.words import Needs, Tagged

_NOT_UNIVERSAL = {"dobj", "pobj", "prep", "dative", "attr", "acomp", "sb", "nk", "oa", "comp", "subj"}
"""These relations give away spaCy's schemes for English and German, and Surface-Syntactic UD."""
_ONLY_UNIVERSAL = {"obj", "iobj", "obl", "cop", "case"}


class Table:
    """A batch's word table, with what all queries that read it can share."""

    def __init__(self, tagged: Tagged) -> None:
        self.tagged = tagged
        self.size = len(tagged.words)
        self.fits = cache(self._fits)
        self.phrases = cache(self._phrases)

    def _fits(self, condition: Condition) -> np.ndarray:
        return condition.fits(self.tagged)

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

    @cached_property
    def continues(self) -> np.ndarray:
        """For each word, and for the place after the last, whether it is in the same sentence as the word before."""
        continues = np.ones(self.size + 1, bool)
        continues[self.tagged.words.sentences] = False
        return continues

    def dependents(self, head: int) -> list[int]:
        """Return a word's dependents, from left to right."""
        order, bounds = self._by_head
        return order[bounds[head] : bounds[head + 1]].tolist()

    @cached_property
    def _by_head(self) -> tuple[np.ndarray, np.ndarray]:
        order = np.argsort(self.heads, kind="stable")
        return order, np.cumsum(np.bincount(self.heads + 1, minlength=self.size + 1))

    @cached_property
    def stands_for(self) -> np.ndarray:
        """For each word, the one whose roles it shares: its head if it is a copula or an auxiliary, or else itself."""
        assert self.tagged.relations
        is_helper = self.tagged.relations.where(lambda relation: relation.partition(":")[0] in ("cop", "aux"))
        return np.where(is_helper, self.heads, np.arange(self.size))

    def can_fill(self, step: Step) -> np.ndarray:
        """Return a boolean for each word, which says whether it can be the word, or the phrase's head, of a step."""
        if not step.phrase:
            return self.fits(step.condition)
        return marked(self.phrases(step.phrase).heads, self.size)


def check_columns(query: Query, tagged: Tagged) -> None:
    """Refuse a table that lacks a column which the query reads."""
    reads_lemmas = any(step.same_as for step in query.steps) or any(leaf.column == "lemma" for leaf in query.conditions)
    lacking = "lemmas" if reads_lemmas and tagged.lemmas is None else ""
    if query.needs == Needs.TREES and tagged.heads is None:
        lacking = "trees"
    if tagged.relations and not lacking:
        _check_relations(query, {name.partition(":")[0] for name in tagged.relations.values})
    if lacking:
        raise CorpusError(
            f'"{query}" needs {lacking}. The corpus has none, and the tagger can\'t give them. '
            "Pass a --tagger from coelm train-tagger, or for English --retag --parse."
        )


def _check_relations(query: Query, relations: set[str]) -> None:
    """Refuse a query that counts on the universal relations, if the trees plainly follow another scheme."""
    own = sorted(relations & _NOT_UNIVERSAL)
    named = {leaf.value for leaf in query.conditions if leaf.column == "deprel"}
    if own and (named & _ONLY_UNIVERSAL - relations or any(step.phrase for step in query.steps)):
        raise CorpusError(
            f'"{query}" needs the relations of Universal Dependencies, and these trees have others, such as {own[0]}. '
            "Write links with those, or use a parser that gives UD's."
        )
