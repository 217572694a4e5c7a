"""The work of `coelm inventory stats`."""

from dataclasses import asdict
from typing import Any

from coelm.analysis.gold_labels import GoldScorer
from coelm.analysis.quality import measure_quality
from coelm.parsing.taggers import TaggedCorpus
from coelm.progress import log
from coelm.workflows.inputs import CorpusInput


def measure_inventory(source: str, corpus: CorpusInput) -> dict[str, Any]:
    """Return an inventory's quality on a corpus. If that has `Cxn=` labels, "names" has the agreement with them."""
    inventory = corpus.load_inventory(source)
    scorer = GoldScorer(inventory)

    def scored_batches() -> TaggedCorpus:
        for batch, tagged in corpus.tagged(inventory):
            scorer.add(batch, tagged)
            yield batch, tagged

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
