"""Finds what a pattern may have missed, and estimates from a coded sample of that how much it did miss."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from coelm.corpus.sampling import Reservoir
from coelm.errors import CorpusError, PatternError
from coelm.inventory.constructions import Construction
from coelm.matching.hits import Hit
from coelm.patterns.loosening import loosened
from coelm.studies.concordance import Concordance
from coelm.studies.hit_ids import with_ids
from coelm.studies.results import Result
from coelm.studies.search import Search

_DRAWS = 20_000
_COLUMNS = ("id", "left", "text", "right", "start", "end", "dropped", "hit")


class NearMisses:
    """A near miss is a sentence without a hit, which the pattern would find if one condition were dropped.

    It counts once, for the condition that lets in the least. Those of one condition are sampled on their own, since a
    few conditions let in far more than the rest.
    """

    def __init__(self, search: Search) -> None:
        self._search = search
        self._loosened = {looser: dropped for dropped, looser in loosened(search.form)}
        if not self._loosened:
            raise PatternError(f'"{search.form}" has only one condition, so it has no near misses. Give it two slots.')
        self.sizes = Counter(dict.fromkeys(self._loosened.values(), 0))
        """The number of near misses for each dropped condition, once they have been read."""
        self.hits = 0

    def __iter__(self) -> Iterator[Hit]:
        return with_ids(self._found())

    def _found(self) -> Iterator[Hit]:
        inventory = self._search.inventory.only([self._search.form.label, *map(Construction, self._loosened)])
        for hits in self._search.corpus.hits(inventory, skips=True):
            sentences = hits.table.words.sentences.searchsorted(hits.starts, "right")
            by_strictness = np.lexsort((hits.ids, sentences))
            firsts = by_strictness[np.unique(sentences[by_strictness], return_index=True)[1]]
            self.hits += int((hits.ids == 0).sum())
            for hit in hits.where(firsts[hits.ids[firsts] > 0]):
                self.sizes[self._loosened[hit.form]] += 1
                yield hit

    def sample(self, size: int, seed: int, context: int) -> Concordance:
        """Return about `size` near misses, with equally many for each condition that has enough."""
        drawn: dict[str, Reservoir[Any]] = {dropped: Reservoir(size, seed) for dropped in self.sizes}

        def line(hit: Hit) -> Any:
            text = hit.document.text
            around = (text[max(0, hit.start - context) : hit.start], hit.text, text[hit.end : hit.end + context])
            return [
                hit.document.id,
                *around,
                hit.start,
                hit.end,
                self._loosened[hit.form],
                hit.id,
            ], hit.document.metadata

        for hit in self:
            drawn[self._loosened[hit.form]].offer(partial(line, hit))
        share = next(
            (share for share in range(1, size) if sum(min(share, own) for own in self.sizes.values()) >= size), size
        )
        return Concordance(_COLUMNS, [line for own in drawn.values() for line in own.sample(share)])

    def estimate(self, seed: int) -> Result:
        """Return how many hits each condition costs, given a sheet that says yes to the near misses that are real.

        The interval draws each condition's share of real ones from its posterior under Jeffreys's prior.
        """
        coding = self._search.coding
        verdicts = Counter((self._loosened[hit.form], coding.value("keep", hit)) for hit in self)
        rng = np.random.default_rng(seed)
        draws = np.zeros(_DRAWS)
        rows: list[dict[str, Any]] = []
        for dropped, size in (+self.sizes).items():
            real, coded = verdicts[dropped, "yes"], verdicts[dropped, "yes"] + verdicts[dropped, "no"]
            own = real + rng.binomial(size - coded, rng.beta(real + 0.5, coded - real + 0.5, _DRAWS))
            draws += own
            missed = size * real / coded if coded else None
            low, high = np.quantile(own, (0.025, 0.975)).tolist()
            row = {"dropped": dropped, "near_misses": size, "coded": coded, "real": real, "missed": missed}
            rows.append(row | {"low": min(low, missed or 0), "high": high})
        if not any(row["coded"] for row in rows):
            raise CorpusError(
                "The sheet says yes or no to no near miss of this search. Use its own pattern and corpus."
            )
        total = sum(row["missed"] or 0 for row in rows)
        low, high = np.quantile(draws, (0.025, 0.975)).tolist()
        figures: dict[str, Any] = {"hits": self.hits, "missed": total}
        figures |= {"missed_low": min(low, total), "missed_high": max(high, total)}
        for name, source in (("recall", "missed"), ("recall_low", "missed_high"), ("recall_high", "missed_low")):
            figures[name] = self.hits / max(self.hits + figures[source], 1)
        return Result.of("misses", f"What {self._search.form.label} misses", rows, ["dropped"], figures)
