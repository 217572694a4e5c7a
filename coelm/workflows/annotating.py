"""Does the work of `coelm annotate`, which turns corpora into a folder of training data."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from coelm.corpus.splits import Part, Split, Survey, cut_into_pieces, survey
from coelm.data.annotation import check_tokenizer
from coelm.data.deduplication import DeduplicatedCorpus, Deduplicator, LeakGuard, Signer
from coelm.data.duplicate_search import DuplicateSearch
from coelm.data.executors import Executor
from coelm.data.shards import SPLITS, AnnotatedCorpus, split_prefix
from coelm.data.text_shards import groups_per_shard, write_text_shards
from coelm.errors import CorpusError, StorageError
from coelm.hub_cards.cards import render_card
from coelm.inventory.files import described_by_tokenizer
from coelm.inventory.inventory import Inventory
from coelm.models.loading import load_tokenizer, tokenizer_version
from coelm.parser.taggers import tagger_version
from coelm.progress import log, progress_bar
from coelm.reading.documents import Document
from coelm.settings import Recipe
from coelm.storage import (
    MANIFEST,
    beside,
    check_writable,
    checksums,
    claim,
    claim_scratch,
    clear,
    read_manifest,
    remove,
    write_manifest,
)
from coelm.storage.migrations.jobs import READERS, was_read_otherwise, with_stored_parser
from coelm.storage.overwriting import new_files_in
from coelm.tokenization_cxg import STYLES, CxgTokenizer

_FEWEST_WORDS = 500
_FEWEST_HELDOUT_WORDS = 50

_PIECE_CHARACTERS = 100_000
"""A long document is cut into pieces of about this size, as a tokenizer needs a hundred times a text's memory."""

_TOKENIZER_CHARACTERS = 500_000_000
"""A new tokenizer is trained on at most about this much text."""

_TOKENIZER_PIECE_CHARACTERS = 10_000
"""The tokenizer's text is sampled in pieces of about this size."""


@dataclass(frozen=True)
class SplitCorpus:
    """A corpus that is split into training text and held-out text."""

    survey: Survey
    """The size and the digest of the whole corpus, after de-duplication."""
    split: Split
    duplicates: int
    """The number of documents that de-duplication dropped."""

    def part(self, name: str) -> Part:
        """Return the documents of the part "train" or "heldout"."""
        return Part(self.split, SPLITS.index(name))


def annotate_corpora(
    domains: Mapping[str, Iterable[Document]],
    folder: Path,
    inventory: Inventory,
    tagger: str,
    recipe: Recipe,
    executor: Executor,
    overwrite: bool = False,
    trust_remote_code: bool = False,
) -> dict[str, Any]:
    """Do all of `coelm annotate`, and return the folder's manifest. It lacks `finished` while Slurm's jobs remain."""
    executor.check()
    base = base_tokenizer(recipe, trust_remote_code)
    if not executor.name or recipe.annotation.deduplicate == "none":
        return annotate_into(folder, hold_out(domains, recipe), inventory, tagger, base, recipe, executor, overwrite)

    # The search takes long, so an output that would be refused afterwards is refused now.
    check_writable(folder, "annotated", overwrite=True)
    work = beside(folder, "duplicates")
    dropped = _search_duplicates(domains, work, recipe.annotation.deduplicate == "near", executor)
    if dropped is None:
        return {}
    corpora = hold_out(domains, recipe, lambda documents, name: DeduplicatedCorpus(documents, dropped[name]))
    manifest = annotate_into(folder, corpora, inventory, tagger, base, recipe, executor, overwrite)
    if manifest.get("finished"):
        remove(work)
    return manifest


def _search_duplicates(
    domains: Mapping[str, Iterable[Document]], work: Path, near: bool, executor: Executor
) -> dict[str, np.ndarray] | None:
    """Return the positions of the copies in each corpus, or None while Slurm's jobs are still to find them."""
    if near:
        Signer()  # This reports a missing library before any job is submitted.
    surveys = {
        name: survey(progress_bar(f"reading {name}", texts, unit=" documents")) for name, texts in domains.items()
    }
    for name, surveyed in surveys.items():
        _check_size(getattr(domains[name], "source", name), surveyed)
    claim_scratch(work, {"corpora": {name: surveyed.digest for name, surveyed in surveys.items()}, "near": near})
    search = DuplicateSearch(work, near)
    search.write_text(domains, sum(surveyed.total_characters for surveyed in surveys.values()))
    executor.find_duplicates(search)
    if not search.unsearched_buckets():
        return search.dropped()
    if executor.name != "slurm":
        raise StorageError(f"The search for duplicates failed. Read {work / 'logs'}, and run the same command again.")
    return None


def _check_size(source: object, surveyed: Survey) -> None:
    if max(surveyed.words, surveyed.size) < _FEWEST_WORDS:
        raise CorpusError(f"{source} has {surveyed.words:,} words, too few to train on. Name a larger corpus.")


def hold_out(
    domains: Mapping[str, Iterable[Document]],
    recipe: Recipe,
    deduplicate: Callable[[Iterable[Document], str], DeduplicatedCorpus] | None = None,
) -> dict[str, SplitCorpus]:
    """Return each corpus, by its name, split into training text and held-out text.

    If the recipe asks for de-duplication, that comes first, so that no held-out document has a copy in training.
    It is done in this process, unless a function is given that takes a corpus and its name and drops the copies.
    """
    settings = recipe.annotation
    if deduplicate is None and settings.deduplicate != "none":
        deduplicate = Deduplicator(near=settings.deduplicate == "near")

    corpora = {}
    for name, documents in domains.items():
        source = getattr(documents, "source", name)
        duplicates = 0
        if deduplicate:
            documents = deduplicate(documents, name)
            duplicates = len(documents.dropped)
            log.info(f"{name}: dropped {duplicates:,} duplicate documents")
        surveyed = survey(progress_bar(f"reading {name}", documents, unit=" documents"))
        _check_size(source, surveyed)
        heldout_share = max(settings.heldout, _FEWEST_HELDOUT_WORDS / surveyed.size)
        split = Split(documents, surveyed, (1 - heldout_share, heldout_share), recipe.seed)
        corpora[name] = SplitCorpus(surveyed, split, duplicates)
    return corpora


def base_tokenizer(recipe: Recipe, trust_remote_code: bool) -> Any:
    """Return the tokenizer that the recipe names, or else its base model's. Return None if one must be trained."""
    if not (name := _tokenizer_name(recipe)):
        return None
    base = load_tokenizer(name, trust_remote_code)
    if not base.is_fast:
        raise StorageError(f"The tokenizer {base.name_or_path} gives no character offsets. Name a fast tokenizer.")
    return base


def _tokenizer_name(recipe: Recipe) -> str | None:
    return recipe.model.base if recipe.annotation.tokenizer in STYLES else recipe.annotation.tokenizer


def annotate_into(
    folder: Path,
    corpora: Mapping[str, SplitCorpus],
    inventory: Inventory,
    tagger: str,
    base: Any,
    recipe: Recipe,
    executor: Executor,
    overwrite: bool = False,
) -> dict[str, Any]:
    """Annotate the split corpora into a folder, and return its manifest. It lacks `finished` while Slurm's jobs remain.

    `base` is the tokenizer to start from, or None to train one. Work that an earlier call finished is not repeated.
    """
    versions = {}
    if any(corpus.survey.needs_tagger for corpus in corpora.values()):
        inventory.check_tagger(tagger)
        versions["tagger"] = tagger_version(tagger)
    if base:
        versions["tokenizer"] = tokenizer_version(base.name_or_path)
    if hasattr(base, "construction_ids"):
        check_tokenizer(base, inventory)
    job = {
        "corpora": {name: corpus.survey.digest for name, corpus in corpora.items()},
        "readers": READERS,
        "inventory": inventory.fingerprint,
        "tagger": tagger,
        "seed": recipe.seed,
        "annotation": replace(recipe.annotation, tokenizer=base.name_or_path) if base else recipe.annotation,
        "versions": versions,
    }
    manifest = _claim(folder, job, overwrite)
    # The manifest lists the corpora only once all that the workers need has been written.
    if "corpora" not in manifest:
        inventory.save(folder / "inventory", overwrite=True)
        tokenizer = _make_tokenizer(corpora, inventory, base, recipe)
        with new_files_in(folder / "tokenizer") as draft:
            tokenizer.save_pretrained(draft)
        manifest["tokenizer"] = tokenizer.fingerprint
        manifest["corpora"] = _write_text_shards(folder / "text", corpora)
        write_manifest(folder, "annotated", **manifest)

    annotated = AnnotatedCorpus(folder)
    shards = list(annotated.shard_names())
    if missing := annotated.missing(shards):
        log.info(f"Annotating {len(missing):,} of {len(shards):,} shards with {len(inventory):,} constructions")
        executor.annotate(annotated, missing)
    if not annotated.missing(shards):
        if missing or not manifest.get("finished"):
            annotated.write_index()
            card = render_card("annotated", manifest=manifest, has_view=annotated.write_view())
            (folder / "README.md").write_text(card, encoding="utf-8")
            manifest |= {"finished": True, "checksums": checksums(folder, "index/*", "tokenizer/tokenizer.json")}
            write_manifest(folder, "annotated", **manifest)
        clear(folder, "text")
    elif executor.name != "slurm":
        raise StorageError(f"Some shards failed. Read {folder / 'logs'}, and run the same command again.")
    return manifest


def _claim(folder: Path, job: dict[str, Any], overwrite: bool) -> dict[str, Any]:
    """Take the folder, and return its manifest. What an earlier parser annotated is kept if it is finished."""
    earlier = {} if overwrite else _stored_job(folder)
    if earlier and was_read_otherwise(earlier, job) and not read_manifest(folder, "annotated").get("finished"):
        log.warning("The shards that were finished before the stop are done again, since the text now reads otherwise.")
        return claim(folder, "annotated", job, overwrite=True)
    as_begun = with_stored_parser(job, earlier, job["tagger"])
    manifest = claim(folder, "annotated", as_begun, overwrite)
    if as_begun != job and manifest.get("finished"):
        log.info(f"{folder} was annotated with an earlier parser, and stays so. For today's, pass --overwrite.")
    elif as_begun != job:
        log.warning("The shards that were finished before the stop are done again, since the tagger has changed.")
        clear(folder, "data")
        manifest["job"]["versions"] = job["versions"]
        write_manifest(folder, "annotated", **manifest)
    return manifest


def _stored_job(folder: Path) -> dict[str, Any]:
    return read_manifest(folder, "annotated").get("job", {}) if (folder / MANIFEST).is_file() else {}


def stored_inventory(folder: Path, recipe: Recipe, overwrite: bool) -> Inventory | None:
    """Return the inventory that the folder was begun with, or that the recipe's tokenizer has, if there is one."""
    if not overwrite and _stored_job(folder) and (folder / "inventory" / MANIFEST).is_file():
        return Inventory.load(folder)
    tokenizer = Path(_tokenizer_name(recipe) or "")
    wanted = None if overwrite else _stored_job(folder).get("inventory")
    wanted = wanted or (tokenizer.name and described_by_tokenizer(tokenizer).get("fingerprint"))
    if wanted and (english := Inventory.load("en")).fingerprint == wanted:
        return english
    for carrier in (tokenizer, tokenizer.parent) if wanted else ():
        if (carrier / "inventory" / MANIFEST).is_file() and (own := Inventory.load(carrier)).fingerprint == wanted:
            return own
    return None


def _make_tokenizer(corpora: Mapping[str, SplitCorpus], inventory: Inventory, base: Any, recipe: Recipe) -> Any:
    """Return a tokenizer with the inventory's construction tokens. It is made from `base`, or else trained."""
    if base is None:
        settings = recipe.annotation
        log.info(f"Training a {settings.tokenizer} BPE of {settings.vocab_size:,} tokens")
        return CxgTokenizer.train(_tokenizer_texts(corpora), inventory, settings.vocab_size, settings.tokenizer)
    if hasattr(base, "construction_ids"):
        return base
    return CxgTokenizer.from_base(base, inventory)


def _tokenizer_texts(corpora: Mapping[str, SplitCorpus]) -> Iterator[str]:
    """Yield the training text in pieces. If it is huge, yield only an evenly spaced sample of the pieces."""
    characters = sum(corpus.survey.total_characters for corpus in corpora.values())
    stride = 1 + characters // _TOKENIZER_CHARACTERS
    number = 0
    for corpus in corpora.values():
        for document in corpus.part("train"):
            for piece in cut_into_pieces(document, _TOKENIZER_PIECE_CHARACTERS):
                if number % stride == 0:
                    yield piece.text
                number += 1


def _write_text_shards(folder: Path, corpora: Mapping[str, SplitCorpus]) -> dict[str, Any]:
    """Write the corpora as shards of plain text. Return each corpus's figures and shard counts, for the manifest."""
    entries: dict[str, Any] = {
        name: {"words": corpus.survey.words, "duplicates": corpus.duplicates, "by_work": corpus.split.by_work}
        for name, corpus in corpora.items()
    }
    groups = groups_per_shard(sum(corpus.survey.total_characters for corpus in corpora.values()))
    guard = LeakGuard(document for corpus in corpora.values() for document in corpus.part("heldout"))
    with new_files_in(folder) as draft:
        draft.mkdir()
        for split, checked in zip(SPLITS, (guard.noting_copies, guard.without_copies), strict=True):
            for number, (name, corpus) in enumerate(corpora.items()):
                documents = _short_documents(checked(progress_bar(f"{name}: sharding", corpus.part(split))))
                entries[name][split] = write_text_shards(draft, split_prefix(split, number), documents, groups)
    return entries


def _short_documents(documents: Iterable[Document]) -> Iterator[Document]:
    """Yield the documents that are not empty, with the long ones cut into pieces."""
    for document in documents:
        if document.text:
            yield from cut_into_pieces(document, _PIECE_CHARACTERS)
