"""`coelm cxgbert documents`: the three corpora of each band as one Hub dataset, and reading them back."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from coelm.corpus.documents import Document
from coelm.corpus.splits import Split, survey
from coelm.cxgbert.data.bands import FOR_DOCUMENTS, Band, fill_bands
from coelm.cxgbert.data.documents import Documents, three_corpora
from coelm.cxgbert.data.sentences import Sentences
from coelm.errors import SettingsError, StorageError, first_line
from coelm.grammar.inventory import Inventory
from coelm.hub_cards.cards import render_card
from coelm.parsing.taggers import TaggedCorpus
from coelm.progress import bar
from coelm.settings import DocumentSettings
from coelm.storage import atomic, read_manifest, write_manifest


def write_documents(
    folder: Path,
    corpus: Iterable[Document],
    tag: Callable[[Iterable[Document]], TaggedCorpus],
    inventory: Inventory,
    bands: Sequence[Band],
    settings: DocumentSettings,
) -> dict[str, Any]:
    """Returns the manifest. Whole works are held out first, since a sentence sits in many documents."""
    surveyed, parts = survey(bar("reading", corpus, unit=" documents")), []

    def documents() -> Iterator[Document]:
        for part, document in Split(corpus, surveyed, (1 - settings.heldout, settings.heldout), settings.seed):
            parts.append(part)
            yield document

    sentences = Sentences.of(tag(bar("matching", documents(), unit=" documents")), inventory)
    aside = np.array(parts, bool)[sentences.documents]
    job = {"corpus": surveyed.digest, "inventory": inventory.fingerprint, **asdict(settings)}
    manifest: dict[str, Any] = {"job": job, "sentences": len(sentences.texts), "bands": {}, "finished": True}
    with atomic(folder) as draft:
        _write(draft / "sentences.parquet", id=np.arange(len(aside)), article=sentences.articles, text=sentences.texts)
        for band, own in fill_bands(bands, FOR_DOCUMENTS, sentences.frequencies, fewest=2).items():
            figures = manifest["bands"][str(band)] = {"constructions": len(own)}
            for split, kept in (("train", ~aside), ("heldout", aside)):
                corpora = three_corpora(sentences, own, kept, np.random.default_rng(settings.seed))
                for name, (ids, bounds) in corpora.items():
                    patterns = {"pattern": [inventory.patterns[n] for n in own]} if name == "cxg" else {}
                    lists = pa.LargeListArray.from_arrays(bounds, ids.astype(np.int32))
                    _write(draft / str(band) / f"{name}.{split}.parquet", **patterns, sentence_ids=lists)
                figures |= {f"{split}_sentences": len(np.unique(ids)), f"{split}_total": len(ids)}
        (draft / "README.md").write_text(render_card("documents", manifest=manifest), encoding="utf-8")
        write_manifest(draft, "documents", **manifest)
    return manifest


def _write(path: Path, **columns: Any) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    pq.write_table(pa.table(columns), path, compression="zstd")


@dataclass(frozen=True)
class StoredDocuments:
    folder: Path

    @cached_property
    def manifest(self) -> dict[str, Any]:
        return read_manifest(self.folder, "documents")

    def choose_band(self, wanted: str | None) -> str:
        """Unless one is wanted, the first."""
        bands = list(self.manifest["bands"])
        if wanted and wanted not in bands:
            raise SettingsError(f"{self.folder} has no band {wanted}. Pass --band with one of: {', '.join(bands)}.")
        return wanted or bands[0]

    def texts(self) -> list[str]:
        return self._column("sentences.parquet", "text").to_pylist()

    def corpus(self, band: str, name: str, split: str) -> Documents:
        lists = self._column(f"{band}/{name}.{split}.parquet", "sentence_ids").combine_chunks()
        return Documents(lists.values.to_numpy(), lists.offsets.to_numpy())

    def _column(self, file: str, name: str) -> pa.ChunkedArray:
        try:
            return pq.read_table(self.folder / file, columns=[name])[name]
        except (OSError, pa.ArrowException) as error:
            raise StorageError(
                f"{self.folder / file} is missing or damaged ({first_line(error)}). Make the documents again."
            ) from None
