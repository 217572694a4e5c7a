"""Says how often a reference corpus has each construction, and with which verbs."""

import gzip
import json
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from coelm.inventory.inventory import Inventory
from coelm.storage import RESOURCES
from coelm.studies.work_counts import WorkCounts

NAMED_NORMS = RESOURCES / "norms-en-named.json.gz"


@dataclass(frozen=True)
class Norms:
    fingerprint: str
    """That of the inventory which was counted."""
    words: int
    uses: dict[str, dict[str, int]]
    """For each construction, its uses with each verb as its main word. The other uses stand under ""."""

    @classmethod
    def of(cls, inventory: Inventory, counts: WorkCounts) -> "Norms":
        verbs = list(counts.verbs)
        uses = {label: Counter[str]() for label in inventory.labels}
        for id, verb, count in zip(
            counts.ids.tolist(), counts.verb_numbers.tolist(), counts.counts.tolist(), strict=True
        ):
            uses[inventory.labels[id]][verbs[verb]] += count
        return cls(
            inventory.fingerprint,
            int(counts.words.sum()),
            {label: dict(sorted(own.items())) for label, own in uses.items()},
        )

    @classmethod
    def built_in(cls, inventory: Inventory) -> "Norms | None":
        """Return the norms from our six corpora, if the inventory is en-named."""
        norms = cls(**json.loads(gzip.decompress(NAMED_NORMS.read_bytes())))
        return norms if norms.fingerprint == inventory.fingerprint else None

    def save(self, path: Path) -> None:
        fields = {"fingerprint": self.fingerprint, "words": self.words, "uses": self.uses}
        path.write_bytes(gzip.compress(json.dumps(fields, separators=(",", ":")).encode(), mtime=0))

    def per_million(self, label: str) -> float:
        """Return a construction's rate. One that the reference lacks counts as half a use."""
        return 1e6 * (sum(self.uses[label].values()) or 0.5) / self.words

    def association(self, label: str, verb: str) -> float | None:
        """Return ΔP: how much likelier the construction is with this verb than with others. An unseen verb has None."""
        with_verb, total = self._by_verb[verb], self._total
        if not with_verb:
            return None
        together = self.uses[label].get(verb, 0)
        return together / with_verb - (self._with_verbs[label] - together) / max(total - with_verb, 1)

    @cached_property
    def _by_verb(self) -> Counter[str]:
        counts = Counter[str]()
        for own in self.uses.values():
            counts.update(own)
        del counts[""]
        return counts

    @cached_property
    def _total(self) -> int:
        return self._by_verb.total()

    @cached_property
    def _with_verbs(self) -> dict[str, int]:
        return {label: sum(own.values()) - own.get("", 0) for label, own in self.uses.items()}
