"""Does the work of `coelm filter`, which prepares the experiment of Misra and Mahowald (2024) for any construction.

The corpus is read twice. The first reading finds the instances, and leaves a table of each batch's sentences in a
hidden folder. The second writes the three corpora.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from coelm.compiled.threads import in_order
from coelm.corpus.collection import Collection
from coelm.errors import CorpusError
from coelm.inventory.inventory import Inventory
from coelm.matching.hits import Hits
from coelm.parser.taggers import tagger_version
from coelm.progress import log, progress_bar
from coelm.reading.documents import Document, batches
from coelm.reading.writing import CorpusWriter
from coelm.reports.conllu import as_conllu
from coelm.storage import beside, check_writable, claim_scratch, new_folder, remove, result_key, write_manifest
from coelm.storage.chunks import remembered
from coelm.storage.own_files import files_in
from coelm.studies.control_sample import ControlSample, keep_for_a_dose
from coelm.studies.sentence_removal import FREE, MATCHED, survey_sentences, without
from coelm.words.given import given_table
from coelm.words.table import Needs
from coelm.workflows.spreading import spread

_PARTS = ("filtered", "control", "removed")
_LARGEST_MISMATCH = 0.02
"""If the words that the control loses differ by more than this share from those that the filter does, we warn."""


class Filtering:
    """Takes the sentences with the inventory's constructions out of a corpus, but for `keep` instances."""

    def __init__(self, corpus: Collection, inventory: Inventory, folder: Path, keep: int, seed: int) -> None:
        self._corpus = replace(corpus, tagging=corpus.tagging_for(inventory))
        self._inventory = inventory
        self._folder = folder
        self._keep = keep
        self._seed = seed
        self._scratch = beside(folder, "work")
        self._domains = corpus.domains()
        self._totals = Counter[str]()

    def run(self, overwrite: bool, executor: Any = None) -> dict[str, Any]:
        """Write the three corpora, and return the manifest's figures, or none while Slurm's jobs are still at work."""
        check_writable(self._folder, "filtered", overwrite)
        inventory = self._inventory
        tagging = self._corpus.tagging
        tagger = tagger_version(tagging.name(inventory))
        job: dict[str, Any] = {
            "inventory": inventory.fingerprint,
            "tagger": tagger,
            "retag": tagging.retag,
            "parse": tagging.parse,
        }
        claim_scratch(self._scratch, job)
        if executor:
            raw = (each for each in self._domains.values() if not each.is_stored(each.sources[0], inventory))
            named = ((f"{_key(batch)}.npz", batch) for domain in raw for batch in batches(domain))
            work = partial(_survey_into, replace(self._corpus, sources=[], workers=1), inventory)
            if not spread(executor, self._scratch, named, work):
                return {}

        matched, available, counts = self._survey()
        stays = keep_for_a_dose(matched["instances"], self._keep, self._seed)
        control = ControlSample(Counter(matched["words"][~stays].tolist()), available, self._seed)
        with new_folder(self._folder) as draft:
            self._write(draft, iter(stays.tolist()), control)
            names = ("sentences", "words", "instances")
            figures = {name: self._totals[name] for name in names} | {
                "constructions": dict(zip(inventory.labels, counts.tolist(), strict=True)),
                "kept_instances": int(matched["instances"][stays].sum()),
                "removed": {name: self._totals[f"filtered {name}"] for name in names},
                "removed_from_control": {name: self._totals[f"control {name}"] for name in names},
            }
            job |= {"keep": self._keep, "seed": self._seed}
            write_manifest(draft, "filtered", job=job, figures=figures, files=files_in(draft))
        remove(self._scratch)
        self._warn(figures)
        return figures

    def _survey(self) -> tuple[np.ndarray, Counter[int], np.ndarray]:
        """Return the matched sentences, how many free ones have each length, and each construction's instances."""
        matched = []
        available = Counter[int]()
        counts = np.zeros(len(self._inventory), np.int64)
        for documents in self._domains.values():
            for _, table, own_counts in self._surveyed(documents, "searching"):
                matched.append(table[table["role"] == MATCHED])
                available.update(table["words"][table["role"] == FREE].tolist())
                counts += own_counts
        if not counts.any():
            remove(self._scratch)
            raise CorpusError("The corpus has no instance, so nothing is filtered. Try the pattern with coelm search.")
        return np.concatenate(matched), available, counts

    def _surveyed(
        self, domain: Collection, purpose: str
    ) -> Iterator[tuple[Sequence[Document], np.ndarray, np.ndarray]]:
        """Yield each batch with what `survey_sentences` gives for it. Raw text is tagged only the first time."""
        if domain.is_stored(domain.sources[0], self._inventory):
            for hits in domain.hits(self._inventory):
                from_zero = replace(hits, numbers=range(len(hits.documents)))
                yield (
                    hits.documents,
                    *survey_sentences(hits.documents, [from_zero], partial(_find, self._corpus, self._inventory)),
                )
            return

        def survey(batch: Sequence[Document]) -> tuple[Sequence[Document], np.ndarray, np.ndarray]:
            table, counts = _survey_into(self._corpus, self._inventory, self._scratch / _key(batch), batch)
            return batch, table, counts

        yield from in_order(survey, batches(progress_bar(purpose, domain, unit=" documents")), domain.workers)

    def _write(self, folder: Path, stays: Iterator[bool], control: ControlSample) -> None:
        """Write the three corpora. `stays` says for each matched sentence in turn whether it is part of the dose."""
        for number, (name, documents) in enumerate(self._domains.items(), 1):
            stem = name if Path(name).name == name and not name.startswith(".") else f"corpus-{number}"
            keeps_files = any(len(source.files) > 1 or source.index for source in documents.sources)
            with ExitStack() as stack:
                writers = {part: CorpusWriter(folder / part / stem, keeps_files, stack) for part in _PARTS}
                for batch, table, _ in self._surveyed(documents, "writing"):
                    is_matched, is_free = table["role"] == MATCHED, table["role"] == FREE
                    losses = {"filtered": is_matched.copy(), "control": is_free.copy()}
                    losses["filtered"][is_matched] = [not next(stays) for _ in range(is_matched.sum())]
                    losses["control"][is_free] = [control.takes(length) for length in table["words"][is_free].tolist()]
                    self._count("", table)
                    for part, is_lost in losses.items():
                        self._count(f"{part} ", table[is_lost])
                    (_write_sentences if batch[0].words else _write_texts)(batch, table, losses, writers)
                for writer in writers.values():
                    writer.finish()

    def _count(self, prefix: str, table: np.ndarray) -> None:
        self._totals[f"{prefix}sentences"] += len(table)
        for name in ("words", "instances"):
            self._totals[f"{prefix}{name}"] += int(table[name].sum())

    def _warn(self, figures: dict[str, Any]) -> None:
        removed, control = figures["removed"]["words"], figures["removed_from_control"]["words"]
        if abs(removed - control) > _LARGEST_MISMATCH * removed:
            log.warning(
                f"The control lost {control:,} words and the filtered corpus {removed:,}, since too few other "
                "sentences fit. Add text without the construction, or raise --keep."
            )
        if figures["kept_instances"] != self._keep:
            log.warning(f"Whole sentences gave {figures['kept_instances']:,} instances to keep, not {self._keep:,}.")
        recalls = [
            f" The measured recall of {construction.label} is {construction.description.recall:.0%}."
            for construction in self._inventory
            if construction.description.recall is not None
        ]
        log.warning(f"Instances that a pattern misses stay in the filtered corpus.{''.join(recalls[:5])}")


def _key(batch: Sequence[Document]) -> str:
    return result_key("sentences", [(each.text, each.lines or each.words) for each in batch], size=16)


def _find(corpus: Collection, inventory: Inventory, documents: Sequence[Document]) -> Iterator[Hits]:
    return corpus.of(documents).hits(inventory)


def _survey_into(corpus: Collection, inventory: Inventory, path: Path, batch: Sequence[Document]) -> list[np.ndarray]:
    """Return what `survey_sentences` gives for a batch of raw text, which is kept in a file of this stem."""
    find = partial(_find, corpus, inventory)
    return remembered(path.parent, path.stem, partial(survey_sentences, batch, find(batch), find))


def _write_texts(
    batch: Sequence[Document], table: np.ndarray, losses: dict[str, np.ndarray], writers: dict[str, CorpusWriter]
) -> None:
    """Write a batch of raw text. `losses` says which sentences the filtered corpus and the control each lose."""
    bounds = table["document"].searchsorted(np.arange(len(batch) + 1)).tolist()
    for number, document in enumerate(batch):
        rows = slice(bounds[number], bounds[number + 1])
        for part, is_lost in losses.items():
            if not is_lost[rows].any():
                writers[part].write_text(document, document.text)
            elif not is_lost[rows].all():
                writers[part].write_text(document, without(document.text, table[rows], is_lost[rows])[0])
        for _, start, end, *_ in table[rows][losses["filtered"][rows]].tolist():
            writers["removed"].write_text(document, document.text[start:end], start=start, end=end)


def _write_sentences(
    batch: Sequence[Document], table: np.ndarray, losses: dict[str, np.ndarray], writers: dict[str, CorpusWriter]
) -> None:
    """Write a batch of tagged sentences, as `_write_texts` does."""
    blocks = [sentence.lines for sentence in batch]
    if not all(blocks):
        text = "".join(as_conllu([Inventory([]).match(batch, given_table(batch, Needs.LEMMAS))]))
        blocks = [tuple(block.split("\n")) for block in text.split("\n\n")[:-1]]
    for number, lines in enumerate(blocks):
        for part, is_lost in losses.items():
            writers[part].write_sentence(batch[number], lines, not is_lost[number])
        writers["removed"].write_sentence(batch[number], lines, losses["filtered"][number])
