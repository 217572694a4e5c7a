"""The work of `coelm inventory stats`."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from coelm.corpus.collection import Collection
from coelm.inventory.inventory import Inventory, InventorySource
from coelm.matching.hits import Hits
from coelm.progress import log
from coelm.studies.dictionary import dictionary_hits, read_expressions
from coelm.studies.gold_labels import GoldScorer
from coelm.studies.quality import measure_quality


def measure_inventory(source: InventorySource, corpus: Collection, dictionaries: Sequence[Path] = ()) -> dict[str, Any]:
    """Return an inventory's figures on a corpus, if one is named, and under "dictionaries" its hits in some lists."""
    inventory = corpus.load_inventory(source)
    lists = {str(path): read_expressions(path) for path in dictionaries}
    figures: dict[str, Any] = _on_corpus(inventory, corpus) if corpus.sources else {"constructions": len(inventory)}
    for name, expressions in lists.items():
        hits = dictionary_hits(inventory, expressions, corpus.tagging.name(inventory))
        found = {expression: inventory.labels[ids[0]] for expression, ids in hits.items()}
        own = {"expressions": len(expressions), "hits": len(hits), "found": found}
        figures.setdefault("dictionaries", {})[name] = own
    return figures


def _on_corpus(inventory: Inventory, corpus: Collection) -> dict[str, Any]:
    """Return the inventory's quality. If the corpus has `Cxn=` labels, "names" has the agreement with them."""
    scorer = GoldScorer(inventory)

    def scored_batches() -> Iterator[Hits]:
        for hits in corpus.hits(inventory):
            scorer.add(hits)
            yield hits

    figures = asdict(measure_quality(inventory, scored_batches()))
    if scores := scorer.scores():
        figures["names"] = {
            name: {unit: agreement.figures() for unit, agreement in by_unit.items()} for name, by_unit in scores.items()
        }
    elif scorer.labels_seen:
        log.warning(
            f"No construction has any of the corpus's labels, such as {min(scorer.labels_seen)}. "
            "To score one, list its labels under labels: in its entry."
        )
    return figures
