"""A search is one construction in a corpus, without the hits that conditions or a coded sheet leave out."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import Any

from coelm.corpus.collection import Collection
from coelm.corpus.subcorpus import Condition
from coelm.corpus.tally import Tally
from coelm.errors import CorpusError, PatternError, did_you_mean
from coelm.inventory.inventory import Inventory
from coelm.matching.hits import Hit, Hits
from coelm.reading.documents import Document
from coelm.reading.options import renamed
from coelm.studies.coding import Coding
from coelm.studies.hit_ids import with_ids
from coelm.words.characters import fold
from coelm.words.table import Needs

_NEAR = re.compile(r"near:(\d+):(\d+)")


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
        is_of_a_slot = field in self.columns or field.removesuffix(":form") in self.columns
        return is_of_a_slot or field in self.coding.columns or field in self.own_fields or bool(_NEAR.fullmatch(field))

    def value(self, field: str, hit: Hit) -> str | None:
        """Return a hit's value for one of its own fields. A slot's is its lemma, and SLOT:form gives its form."""
        if field in self.coding.columns:
            return self.coding.value(field, hit)
        if field in self.own_fields:
            return "literal" if hit.is_literal else "figurative"
        if slot := hit.columns.get(field):
            return slot.lemmas or slot.forms
        slot = hit.columns.get(field.removesuffix(":form"))
        return slot.forms if slot else None

    def _passes(self, condition: Condition, hit: Hit) -> bool:
        """Return whether a hit meets a condition. One on `near:4:2` looks at four words before it, and two after."""
        if window := _NEAR.fullmatch(condition.field):
            verdicts = [condition.passes(lemma) for _, lemma, _ in neighbours(hit, *map(int, window.groups()))]
            return (any if condition.tests[0][0] == "=" else all)(verdicts)
        return bool(condition.passes(self.value(condition.field, hit)))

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
        self.tally.wants_sentences |= any(_NEAR.fullmatch(condition.field) for condition in of_hits)
        tallies = [self.tally]

        def find() -> Iterator[Hit]:
            """Only the first reading is counted."""
            hits = chain.from_iterable(corpus.hits(self.inventory, needs, tallies.pop() if tallies else None, True))
            return with_ids(hits) if ids or self.coding else hits

        for hit in self.coding.without_rejected(find) if self.coding else find():
            if not of_hits or all(self._passes(condition, hit) for condition in of_hits):
                self._count += 1
                yield hit

    @property
    def judges_each_hit(self) -> bool:
        """Whether a sheet or a condition may leave single hits out, or give them fields of their own."""
        return bool(self.coding or self.own_fields) or any(
            self.is_of_hits(each.field) for each in self.corpus.conditions
        )

    def batches(self) -> Iterator[Hits]:
        """Yield what `hits` does, but in columns. This is only for a search that doesn't judge each hit."""
        assert not self.judges_each_hit
        self.tally, self._count = Tally(), 0
        for hits in self.corpus.hits(self.inventory, Needs.TAGS, self.tally, skips=True):
            self._count += len(hits)
            yield hits

    def totals(self) -> dict[str, Any]:
        """Return the numbers of hits and words, the rate, and the figures of the coded hits."""
        rate = 1e6 * self._count / max(self.tally.words, 1)
        return {"hits": self._count, "words": self.tally.words, "per_million": rate} | self.precision()

    def precision(self) -> dict[str, Any]:
        """Return the figures of the coded hits, if there is a sheet. Call it once all its searches have ended."""
        return self.coding.precision(expects_all=not self.corpus.conditions)


def neighbours(hit: Hit, left: int, right: int) -> Iterator[tuple[int, str, bool]]:
    """Yield the nearest words in a hit's sentence: each one's offset, its lemma, and whether it comes before."""
    place = hit.place
    table = place.table
    words = [word for word in place.sentence if table.words.is_word[word]]
    before = [word for word in words if word < place.words.start][::-1][:left]
    after = [word for word in words if word >= place.words.stop][:right]
    for word in before + after:
        lemma = table.lemmas[word] if table.lemmas else table.words.form(word)
        yield place.offsets.item(word), fold(lemma), word in before


def check_lemmas(hit: Hit, slot: str) -> None:
    """Refuse a hit whose corpus gives no lemma for what fills a slot."""
    if not hit.columns[slot].lemmas:
        raise CorpusError(f"{hit.document.id} has no lemmas. Pass --retag --parse, with a --tagger that gives them.")
