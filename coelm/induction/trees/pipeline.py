"""Runs induction from trees from end to end. Parsed domains and finished blocks of seeds wait in a work folder."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict
from multiprocessing.pool import ThreadPool
from pathlib import Path

import numpy as np

from coelm.corpus.splits import Survey
from coelm.errors import CorpusError
from coelm.induction.cleaning import clean_document
from coelm.induction.store import read_tagged, write_tagged
from coelm.induction.trees.candidates import Candidate, Harvest, Harvester
from coelm.induction.trees.catenae import Limits, seed_blocks
from coelm.induction.trees.describing import described
from coelm.induction.trees.frames import find_frames
from coelm.induction.trees.selection import select
from coelm.induction.trees.shapes import Shape
from coelm.induction.trees.text import ParsedText
from coelm.inventory.constructions import Construction
from coelm.inventory.inventory import Inventory
from coelm.parser.taggers import tag_corpus
from coelm.patterns.syntax import read_pattern
from coelm.progress import log, progress_bar
from coelm.reading.documents import Document
from coelm.reading.tagset import PENN
from coelm.settings import InductionSettings
from coelm.settings.induction import READ_BY_TREES
from coelm.words.table import Needs, Tagged

_USUAL_PASSAGES = 5
_MOST_WORDS = 6


def induce_from_trees(
    corpora: Mapping[str, Iterable[Document]],
    surveys: Mapping[str, Survey],
    settings: InductionSettings,
    seed: int,
    work: Path,
    workers: int,
) -> Inventory:
    """Return the inventory of some domains. What the folder `work` already holds is not made again."""
    _warn_of_unread(settings)
    corpora = dict(sorted(corpora.items()))  # The order in which they were named must not change the result.
    folders = {name: work / str(number) for number, name in enumerate(corpora)}
    with ThreadPool(workers) as pool:
        pool.map(lambda name: _parse(name, corpora[name], settings.tagger, folders[name]), corpora, chunksize=1)
    text = ParsedText(map(read_tagged, folders.values()), compares_domains=settings.min_domains > 1)
    limits = limits_for(settings, len(corpora))
    harvests = _harvests(text, limits, settings.price, seed, work, workers)
    frames = [frame for frame in find_frames(text, limits) if frame.strength and frame.strength >= settings.price]
    candidates = [candidate for harvest in harvests for candidate in harvest.candidates]
    chosen = select([*candidates, *frames])[: settings.size]

    def read_domains() -> dict[str, Iterable[Tagged]]:
        return {name: progress_bar(f"{name}: matching", read_tagged(folder)) for name, folder in folders.items()}

    log.info(f"Counting {len(chosen):,} constructions, and finding examples")
    bare = [as_construction(candidate, text) for candidate in chosen]
    lemma_shares = dict(zip(text.lemmas.values, np.bincount(text.lemmas.indices) / text.size, strict=False))
    constructions = described(bare, read_domains, lemma_shares, seed) if bare else []
    shapes = {construction.pattern: candidate.shape for construction, candidate in zip(bare, chosen, strict=True)}
    stages = {
        "catenae that recur": sum(harvest.catenae for harvest in harvests),
        "with the shape of a construction": sum(harvest.shaped for harvest in harvests),
        "with enough evidence": len(candidates),
        "with the verbs' frames added": len(candidates) + len(frames),
        "chosen": len(constructions),
    }
    about = {
        "settings": {name: getattr(settings, name) for name in READ_BY_TREES},
        "seed": seed,
        "domains": _domain_figures(surveys, constructions),
        "stages": stages,
        "shapes": {
            shape.value: [number for number, each in enumerate(constructions) if shapes[each.pattern] == shape]
            for shape in Shape
        },
    }
    return Inventory(constructions, settings.tagger, about)


def limits_for(settings: InductionSettings, domain_count: int) -> Limits:
    passages = settings.min_frequency or _USUAL_PASSAGES
    return Limits(passages, min(settings.min_domains, domain_count), min(settings.max_slots, _MOST_WORDS))


def as_construction(candidate: Candidate, text: ParsedText) -> Construction:
    spelling = candidate.spelling
    lists = {name: frozenset(lemmas) for name, lemmas in spelling.classes}
    return Construction(
        read_pattern(spelling.pattern, PENN.union(text.xpos.values), lists or None), lemmas=spelling.lemmas
    )


def _warn_of_unread(settings: InductionSettings) -> None:
    usual = asdict(InductionSettings())
    unread = [name for name, value in asdict(settings).items() if value != usual[name] and name not in READ_BY_TREES]
    if unread:
        log.warning(f"In induction from trees, these settings have no effect: {', '.join(unread)}.")


def _parse(name: str, documents: Iterable[Document], tagger: str, folder: Path) -> None:
    """Store a domain's word tables in a folder, unless that is done."""

    def parsed() -> Iterator[Tagged]:
        cleaned = map(clean_document, progress_bar(f"{name}: parsing", documents, unit=" documents"))
        for batch, tagged in tag_corpus(cleaned, tagger, needs=Needs.TREES):
            if not tagged.lemmas or not tagged.relations:
                raise CorpusError(
                    f"Induction needs lemmas and dependency trees, and {batch[0].source or name} gets none from the "
                    f"tagger {tagger}. Name a --tagger that parses, or pass --no-trees."
                )
            yield tagged

    if folder.exists():
        log.info(f"{name}: already parsed")
    else:
        write_tagged(folder, parsed())


def _harvests(text: ParsedText, limits: Limits, price: float, seed: int, work: Path, workers: int) -> list[Harvest]:
    log.info(f"Learning classes of words from {text.size:,} words")
    harvester = Harvester(text, limits, price, seed)
    blocks = seed_blocks(text, limits)

    def harvest(number: int) -> Harvest:
        path = work / f"block-{number}.safetensors"
        if not path.exists():
            harvester.harvest(blocks[number]).save(path)
        return Harvest.load(path)

    with ThreadPool(workers) as pool:
        harvests = pool.imap(harvest, range(len(blocks)))
        return list(progress_bar("finding catenae", harvests, total=len(blocks), unit=" blocks"))


def _domain_figures(surveys: Mapping[str, Survey], constructions: Sequence[Construction]) -> dict[str, dict]:
    """Return each domain's number of words, and how many of the constructions occur in it."""
    return {
        name: {"words": survey.words, "size": sum(name in construction.domains for construction in constructions)}
        for name, survey in sorted(surveys.items())
    }
