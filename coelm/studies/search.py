"""A search is one construction in a corpus, without the hits that conditions or a coded sheet leave out."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import Any

from coelm.corpus.collection import Collection
from coelm.corpus.tally import Tally
from coelm.errors import CorpusError, PatternError, did_you_mean
from coelm.inventory.inventory import Inventory
from coelm.matching.hits import Hit
from coelm.reading.documents import Document
from coelm.reading.options import renamed
from coelm.studies.coding import Coding
from coelm.studies.hit_ids import with_ids
from coelm.words.table import Needs


class Search:
    """Finds the only construction of an inventory. Once its `hits` have been read, `tally` and `totals` are complete.

    A slot and a column of the `coding` are fields of a hit, so the corpus's conditions may name them too.
    With `literal`, an idiom's literal uses are hits too, and the field `reading` says which they are.
    """

    def __init__(self, corpus: Collection, inventory: Inventory, coding: Coding, literal: bool = False) -> None:
        inventory.keeps_literal_uses = literal
        (construction,) = inventory
        self.form = construction.form
        self.columns = list(self.form.columns.values())
        """The names of the slots that are open or named."""
        self.own_fields = ["reading"] if literal else []
        self.corpus = corpus.lasting() if coding else corpus
        self.coding = coding
        self.tally = Tally()
        self.inventory = inventory
        self._latest: tuple[Document | None, dict[str, Any]] = None, {}
        self._count = 0

    def is_of_hits(self, field: str) -> bool:
        """Return whether a field belongs to a hit, and not to its document."""
        return field in self.columns or field in self.coding.columns or field in self.own_fields

    def value(self, field: str, hit: Hit) -> str | None:
        """Return a hit's value for one of its own fields. A slot's is its lemma."""
        if field in self.coding.columns:
            return self.coding.value(field, hit)
        if field in self.own_fields:
            return "literal" if hit.is_literal else "figurative"
        slot = hit.columns.get(field)
        return (slot.lemmas or slot.forms) if slot else None

    def fields_of(self, hit: Hit) -> dict[str, Any]:
        """Return all that an export has beside a hit: its document's fields, and what a sheet says of it."""
        if hit.document is not self._latest[0]:
            self._latest = hit.document, self.corpus.fields.all_of(hit.document)
        fields = self._latest[1]
        coded = {name: self.value(name, hit) for name in (*self.own_fields, *self.coding.columns)}
        return renamed(fields, coded) | coded if coded else fields

    def main_slot(self) -> str:
        """Return the slot of a named construction's main word, or a pattern's only slot, or its only named one."""
        names = self.columns
        if self.form.head in names:
            return self.form.head
        named = [name for name in names if name.isidentifier() and not name.isupper()]
        if len(names) == 1 or len(named) == 1:
            return (named or names)[0]
        advice = f"Pass --slot with one of: {', '.join(names)}." if names else "Put a tag in it, as in verb:VERB."
        raise PatternError(f"The pattern has {len(names)} open slots. {advice}")

    def check_slot(self, name: str) -> None:
        """Refuse a name that no slot of the pattern has."""
        if name not in self.columns:
            advice = f"It has: {', '.join(self.columns)}." if self.columns else "Give one a name, as in verb:VERB."
            raise PatternError(f"The pattern has no slot {name}.{did_you_mean(name, self.columns)} {advice}")

    def hits(self, needs: Needs = Needs.TAGS, tally: Tally | None = None, ids: bool = False) -> Iterator[Hit]:
        """Yield the hits that pass the conditions and were not rejected. `tally` says what else to count.

        With `ids`, each has the id by which a sheet knows it.
        """
        self.tally = tally or Tally()
        self._count = 0
        of_hits = [condition for condition in self.corpus.conditions if self.is_of_hits(condition.field)]
        corpus = replace(self.corpus, conditions=[each for each in self.corpus.conditions if each not in of_hits])
        needs = max(needs, Needs.LEMMAS if of_hits else Needs.TAGS)
        tallies = [self.tally]

        def find() -> Iterator[Hit]:
            """Only the first reading is counted."""
            hits = chain.from_iterable(corpus.hits(self.inventory, needs, tallies.pop() if tallies else None, True))
            return with_ids(hits) if ids or self.coding else hits

        for hit in self.coding.without_rejected(find) if self.coding else find():
            if not of_hits or all(condition.passes(self.value(condition.field, hit)) for condition in of_hits):
                self._count += 1
                yield hit

    def totals(self) -> dict[str, Any]:
        """Return the numbers of hits and words, the rate, and the figures of the coded hits."""
        rate = 1e6 * self._count / max(self.tally.words, 1)
        return {"hits": self._count, "words": self.tally.words, "per_million": rate} | self.precision()

    def precision(self) -> dict[str, Any]:
        """Return the figures of the coded hits, if there is a sheet. Call it once all its searches have ended."""
        return self.coding.precision(expects_all=not self.corpus.conditions)


def check_lemmas(hit: Hit, slot: str) -> None:
    """Refuse a hit whose corpus gives no lemma for what fills a slot."""
    if not hit.columns[slot].lemmas:
        raise CorpusError(f"{hit.document.id} has no lemmas. Pass --retag --parse, with a --tagger that gives them.")
