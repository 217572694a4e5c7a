"""`coelm annotate`: from corpora to the stored training data."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from coelm.corpus.deduplication import Deduplicator
from coelm.corpus.documents import Document
from coelm.corpus.splits import Part, Split, Survey, pieces, survey
from coelm.data.annotation import check_pair
from coelm.data.executors import Executor
from coelm.data.shards import SPLITS, AnnotatedCorpus, write_texts
from coelm.errors import CorpusError, StorageError
from coelm.grammar.inventory import Inventory
from coelm.hub_cards.cards import render_card
from coelm.models.loading import load_tokenizer
from coelm.progress import bar, log
from coelm.settings import Recipe
from coelm.storage import atomic, claim, remove, write_manifest
from coelm.tokenization_cxg import STYLES, CxgTokenizer

_FEWEST_WORDS = 500
_TOKENIZER_CHARACTERS = 500_000_000


@dataclass(frozen=True)
class SplitCorpus:
    """A corpus with some of its works set aside."""

    survey: Survey
    split: Split
    duplicates: int

    def part(self, name: str) -> Part:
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
    """Do all of `coelm annotate`, and return the folder's manifest. It is `finished` unless a cluster still works."""
    executor.check()
    base = base_tokenizer(recipe, trust_remote_code)
    return annotate_into(folder, hold_out(domains, recipe), inventory, tagger, base, recipe, executor, overwrite)


def hold_out(domains: Mapping[str, Iterable[Document]], recipe: Recipe) -> dict[str, SplitCorpus]:
    """De-duplication comes first, so that no held-out document has a copy in the training text."""
    settings, corpora = recipe.annotation, {}
    deduplicate = Deduplicator(near=settings.deduplicate == "near") if settings.deduplicate != "none" else None
    for name, documents in domains.items():
        source, dropped = getattr(documents, "source", name), 0
        if deduplicate:
            documents = deduplicate(documents, name)
            dropped = len(documents.dropped)
            log.info(f"{name}: dropped {dropped:,} duplicate documents")
        found = survey(bar(f"reading {name}", documents, unit=" documents"))
        if found.words < _FEWEST_WORDS:
            raise CorpusError(f"{source} has {found.words:,} words, too few to train on. Name a larger corpus.")
        share = max(settings.heldout, 50 / found.words)
        corpora[name] = SplitCorpus(found, Split(documents, found, (1 - share, share), recipe.seed), dropped)
    return corpora


def base_tokenizer(recipe: Recipe, trust_remote_code: bool) -> Any:
    """None if one is to be trained."""
    name = recipe.annotation.tokenizer
    if name in STYLES and not recipe.model.base:
        return None
    base = load_tokenizer(str(recipe.model.base) if name in STYLES else name, trust_remote_code)
    if not base.is_fast:
        raise StorageError(f"The tokenizer {base.name_or_path} gives no character offsets. Name a fast tokenizer.")
    return base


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
    """Returns the manifest, which is `finished` unless a cluster still has work to do."""
    inventory.check_tagger(tagger)
    if hasattr(base, "construction_ids"):
        check_pair(base, inventory)
    job = {
        "corpora": {name: corpus.survey.digest for name, corpus in corpora.items()},
        "inventory": inventory.fingerprint,
        "tagger": tagger,
        "seed": recipe.seed,
        "annotation": replace(recipe.annotation, tokenizer=base.name_or_path) if base else recipe.annotation,
    }
    manifest = claim(folder, "annotated", job, overwrite)
    if "corpora" not in manifest:
        inventory.save(folder / "inventory", overwrite=True)
        tokenizer = _tokenizer(corpora, inventory, base, recipe)
        with atomic(folder / "tokenizer") as draft:
            tokenizer.save_pretrained(draft)
        manifest |= {"tokenizer": tokenizer.fingerprint, "corpora": _write_texts(folder / "text", corpora)}
        write_manifest(folder, "annotated", **manifest)

    annotated = AnnotatedCorpus(folder)
    shards = [shard for corpus in manifest["corpora"].values() for split in SPLITS for shard in corpus[split]]
    if missing := annotated.missing(shards):
        log.info(f"Annotating {len(missing):,} of {len(shards):,} shards with {len(inventory):,} constructions")
        executor.annotate(annotated, missing)
    if not annotated.missing(shards):
        (folder / "README.md").write_text(render_card("annotated", manifest=manifest), encoding="utf-8")
        manifest["finished"] = True
        write_manifest(folder, "annotated", **manifest)
        remove(folder / "text")
    elif executor.name != "slurm":
        raise StorageError(f"Some shards failed. Read {folder / 'logs'}, and run the same command again.")
    return manifest


def _tokenizer(corpora: Mapping[str, SplitCorpus], inventory: Inventory, base: Any, recipe: Recipe) -> Any:
    if base is not None:
        return base if hasattr(base, "construction_ids") else CxgTokenizer.from_base(base, inventory)
    settings = recipe.annotation
    log.info(f"Training a {settings.tokenizer} BPE of {settings.vocab_size:,} tokens")
    return CxgTokenizer.train(_tokenizer_texts(corpora), inventory, settings.vocab_size, settings.tokenizer)


def _tokenizer_texts(corpora: Mapping[str, SplitCorpus]) -> Iterator[str]:
    """The training text, or an even sample of a huge one."""
    every = 1 + sum(sum(corpus.survey.characters.values()) for corpus in corpora.values()) // _TOKENIZER_CHARACTERS
    texts = (piece.text for corpus in corpora.values() for d in corpus.part("train") for piece in pieces(d, 10_000))
    return (text for number, text in enumerate(texts) if number % every == 0)


def _write_texts(folder: Path, corpora: Mapping[str, SplitCorpus]) -> dict[str, Any]:
    about: dict[str, Any] = {}
    with atomic(folder) as draft:
        draft.mkdir()
        for number, (name, corpus) in enumerate(corpora.items()):
            about[name] = {
                "words": corpus.survey.words,
                "duplicates": corpus.duplicates,
                "by_work": corpus.split.by_work,
            }
            for split in SPLITS:
                about[name][split] = list(
                    write_texts(draft, number, split, bar(f"{name}: sharding", corpus.part(split)))
                )
    return about
