"""The work of the `coelm cxgbert` commands. Each function checks its inputs before it imports torch."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from coelm.corpus.collection import Collection
from coelm.cxgbert.data.bands import Band
from coelm.cxgbert.data.document_files import write_documents
from coelm.cxgbert.data.edge_files import read_edge_splits
from coelm.cxgbert.data.pair_files import read_bands
from coelm.cxgbert.data.pairs import write_pairs
from coelm.cxgbert.data.sentences import Sentences
from coelm.cxgbert.data.tasks import read_task
from coelm.errors import SettingsError
from coelm.inventory.inventory import Inventory
from coelm.progress import log
from coelm.settings import DocumentSettings, FittingSettings, PairSettings, RunSettings
from coelm.storage import check_writable


def make_documents(
    corpus: Collection,
    inventory: Inventory,
    folder: Path,
    bands: Sequence[str],
    settings: DocumentSettings,
    overwrite: bool = False,
) -> dict[str, Any]:
    """Write the construction documents and their two controls for bands such as "2-10000". Return the manifest."""
    ranges = [Band.parse(band) for band in bands]
    check_writable(folder, "documents", overwrite)
    lasting = [source for domain in corpus.domains().values() for source in domain.sources]
    return write_documents(folder, replace(corpus, sources=lasting), inventory, ranges, settings)


def make_pairs(
    corpus: Collection,
    inventory: Inventory,
    folder: Path,
    bands: Sequence[str],
    settings: PairSettings,
    overwrite: bool = False,
) -> dict[str, Any]:
    """Write sentence pairs for bands such as "50-100". Return the manifest."""
    ranges = [Band.parse(band) for band in bands]
    check_writable(folder, "pairs", overwrite)
    sentences = Sentences.of(corpus.hits(inventory))
    return write_pairs(folder, sentences, inventory, ranges, settings)


def probe_pairs(
    folder: Path,
    model: str,
    bands: Sequence[str],
    columns: Sequence[str],
    fitting: FittingSettings,
    runs: RunSettings,
    vectors: Path | None = None,
    trust_remote_code: bool = False,
) -> dict[str, dict[str, Any]]:
    """Return the row of the paper's Table 4 for each band, or for all the folder's bands if none is named.

    A column is "full", "frozen", "none" or a number of training pairs. Word `vectors` add the column "bilstm".
    """
    added = ["bilstm"] if vectors else []
    for column in columns:
        is_number = column.isdecimal() and int(column) > 0
        if not is_number and column not in ("full", "frozen", "none", *added):
            raise SettingsError(
                f"There is no column {column}. Name full, frozen, none, a number of examples, or bilstm with --vectors."
            )
    pairs = read_bands(folder, bands)

    from coelm.cxgbert.probes.encoder import Encoder
    from coelm.cxgbert.probes.pair_probe import PairProbe

    encoder = Encoder(model, fitting.max_length, trust_remote_code)
    distinct_columns = list(dict.fromkeys([*columns, *added]))
    rows = {}
    for band, splits in pairs.items():
        log.info(f"Band {band}")
        rows[band] = PairProbe(splits, encoder, fitting, runs, vectors).row(distinct_columns)
    return rows


def probe_edges(
    train: Path,
    dev: Path | None,
    test: Path | None,
    labels: str,
    model: str,
    layer: int,
    fitting: FittingSettings,
    runs: RunSettings,
    trust_remote_code: bool = False,
) -> dict[str, Any]:
    """Return how well a small network predicts the labels of spans from one frozen layer of the model."""
    splits = read_edge_splits(train, dev, test, labels)

    from coelm.cxgbert.probes.edge_probe import EdgeProbe
    from coelm.cxgbert.probes.encoder import Encoder

    encoder = Encoder(model, fitting.max_length, trust_remote_code)
    return EdgeProbe(splits, encoder, layer, fitting, runs).run()


def finetune_task(
    task: str,
    train: str | None,
    dev: str | None,
    model: str,
    fitting: FittingSettings,
    runs: RunSettings,
    trust_remote_code: bool = False,
) -> dict[str, Any]:
    """Fine-tune the model on a task, and return its scores on the development set. Unnamed data comes from the Hub."""
    splits = read_task(task, train, dev)

    from coelm.cxgbert.probes.encoder import Encoder
    from coelm.cxgbert.probes.finetuning import finetune

    encoder = Encoder(model, fitting.max_length, trust_remote_code)
    return finetune(task, splits, encoder, fitting, runs)
