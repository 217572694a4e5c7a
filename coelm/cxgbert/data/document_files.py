"""Writes the folder of `coelm cxgbert documents`, and reads it back.

The folder is a Hub dataset. `sentences.parquet` has the text of every sentence. Each band has a folder with a file for
each corpus and split, such as `2-10000/cxg.train.parquet`, in which a row is a document: a list of sentence ids.
"""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from coelm.corpus.collection import Collection
from coelm.corpus.splits import Split, survey
from coelm.cxgbert.data.bands import DOCUMENT_BANDS, Band, fill_bands
from coelm.cxgbert.data.documents import Documents, three_corpora
from coelm.cxgbert.data.sentences import Sentences
from coelm.errors import SettingsError, StorageError, first_line
from coelm.hub_cards.cards import render_card
from coelm.inventory.inventory import Inventory
from coelm.progress import progress_bar
from coelm.reading.documents import Document
from coelm.settings import DocumentSettings
from coelm.storage import check_files, checksums, new_folder, read_manifest, write_manifest


def write_documents(
    folder: Path,
    corpus: Collection,
    inventory: Inventory,
    bands: Sequence[Band],
    settings: DocumentSettings,
) -> dict[str, Any]:
    """Write the construction documents and their two controls for each band, and return the folder's manifest.

    `corpus` is read twice. Whole works are held out before the documents are
    made, because one sentence belongs to many construction documents.
    """
    surveyed = survey(progress_bar("reading", corpus, unit=" documents"))
    document_is_heldout = []

    def documents() -> Iterator[Document]:
        """Yield the corpus's documents, and note for each whether it is held out."""
        shares = (1 - settings.heldout, settings.heldout)
        for part, document in Split(corpus, surveyed, shares, settings.seed):
            document_is_heldout.append(part == 1)
            yield document

    sentences = Sentences.of(replace(corpus.of(documents()), show_progress=True).hits(inventory))
    is_heldout = np.array(document_is_heldout, bool)[sentences.documents]

    job = {"corpus": surveyed.digest, "inventory": inventory.fingerprint, **asdict(settings)}
    manifest: dict[str, Any] = {"job": job, "sentences": len(sentences.texts), "bands": {}, "finished": True}
    with new_folder(folder) as draft:
        ids = np.arange(len(sentences.texts))
        _write_table(draft / "sentences.parquet", id=ids, article=sentences.articles, text=sentences.texts)
        filled = fill_bands(bands, DOCUMENT_BANDS, sentences.frequencies, min_constructions=2)
        for band, constructions in filled.items():
            sizes = _write_band(draft / str(band), sentences, is_heldout, constructions, inventory, settings.seed)
            manifest["bands"][str(band)] = sizes
        (draft / "README.md").write_text(render_card("documents", manifest=manifest), encoding="utf-8")
        write_manifest(draft, "documents", **manifest, checksums=checksums(draft, "**/*.parquet"))
    return manifest


def _write_band(
    folder: Path,
    sentences: Sentences,
    is_heldout: np.ndarray,
    constructions: np.ndarray,
    inventory: Inventory,
    seed: int,
) -> dict[str, int]:
    """Write both splits of the three corpora of one band's constructions, and return their sizes for the manifest."""
    patterns = [inventory.labels[construction] for construction in constructions]
    sizes = {"constructions": len(constructions)}
    for split, in_split in (("train", ~is_heldout), ("heldout", is_heldout)):
        corpora = three_corpora(sentences, constructions, in_split, np.random.default_rng(seed))
        for name, documents in corpora.items():
            path = folder / f"{name}.{split}.parquet"
            sentence_ids = pa.LargeListArray.from_arrays(documents.bounds, documents.sentences.astype(np.int32))
            if name == "cxg":
                _write_table(path, pattern=patterns, sentence_ids=sentence_ids)
            else:
                _write_table(path, sentence_ids=sentence_ids)
        ids = corpora["cxg"].sentences  # The two controls have the same sizes.
        sizes[f"{split}_sentences"] = len(np.unique(ids))
        sizes[f"{split}_total"] = len(ids)
    return sizes


def _write_table(path: Path, **columns: Any) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    pq.write_table(pa.table(columns), path, compression="zstd")


@dataclass(frozen=True)
class StoredDocuments:
    """Reads a folder that `write_documents` wrote."""

    folder: Path

    @cached_property
    def manifest(self) -> dict[str, Any]:
        manifest = read_manifest(self.folder, "documents")
        check_files(self.folder, manifest)
        return manifest

    def choose_band(self, wanted: str | None) -> str:
        """Return the wanted band after checking that the folder has it, or the first band if none is wanted."""
        bands = list(self.manifest["bands"])
        if wanted and wanted not in bands:
            raise SettingsError(f"{self.folder} has no band {wanted}. Pass --band with one of: {', '.join(bands)}.")
        return wanted or bands[0]

    def texts(self) -> list[str]:
        """Return the text of every sentence, in the order of their ids."""
        return self._column("sentences.parquet", "text").to_pylist()

    def corpus(self, band: str, name: str, split: str) -> Documents:
        """Return the split "train" or "heldout" of the band's corpus "cxg", "base" or "random"."""
        lists = self._column(f"{band}/{name}.{split}.parquet", "sentence_ids").combine_chunks()
        return Documents(lists.values.to_numpy(), lists.offsets.to_numpy())

    def _column(self, file: str, name: str) -> pa.ChunkedArray:
        try:
            return pq.read_table(self.folder / file, columns=[name])[name]
        except (OSError, pa.ArrowException) as error:
            raise StorageError(
                f"{self.folder / file} is missing or damaged ({first_line(error)}). Make the documents again."
            ) from None
