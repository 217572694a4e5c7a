"""Choosing a tagger by name, and tagging documents with it."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from importlib.metadata import entry_points
from itertools import islice
from pathlib import Path

from coelm.corpus.documents import Document, batches
from coelm.errors import CorpusError
from coelm.parsing.builtin_tagger import BuiltinTagger
from coelm.parsing.ensemble import Ensemble, Tagger
from coelm.parsing.spacy_tagger import SpacyTagger
from coelm.parsing.words import Tagged, Words
from coelm.progress import log
from coelm.storage import RESOURCES

BUILTIN = "builtin"
TaggedCorpus = Iterator[tuple[list[Document], Tagged]]
"""Batches of documents, with their tags."""

_ENGLISH = frozenset("the of and to is it that you with for this have are not what be were they she his my".split())
"""About a fifth of the words in English prose, and few in any other language's."""


@cache
def load_tagger(name: str) -> Tagger:
    """`builtin`, a file from `coelm train-tagger`, a spaCy pipeline, or several of them between commas."""
    if "," in name:
        return Ensemble([load_tagger(part.strip()) for part in name.split(",")])
    if name == BUILTIN:
        return BuiltinTagger.load(RESOURCES / "tagger-en.safetensors", name)
    if name.endswith(".safetensors") or Path(name).is_file():
        return BuiltinTagger.load(Path(name), name)
    return SpacyTagger(name)


def is_installed(name: str) -> bool:
    """Whether it names only the built-in tagger and spaCy's pipeline packages, and so no path or other module."""
    others = {part.strip() for part in name.split(",")} - {BUILTIN}
    return not others or others <= entry_points(group="spacy_models").names


def tag_corpus(documents: Iterable[Document], tagger: str | Callable[[], str], retag: bool = False) -> TaggedCorpus:
    """CoNLL-U keeps its own words, and its tags unless `retag`. A function is asked for a tagger only on need."""
    for batch in batches(documents):
        name = "" if batch[0].words and not retag else tagger if isinstance(tagger, str) else tagger()
        check_language((document.text for document in batch), name, batch[0].source)
        yield batch, tag_batch(batch, name, retag)


def tag_batch(batch: Sequence[Document], tagger: str, retag: bool = False) -> Tagged:
    if not batch[0].words:
        return load_tagger(tagger).tag_texts([document.text for document in batch])
    words = Words.given([sentence.words for sentence in batch])
    if retag:
        return load_tagger(tagger).tag(words)
    tagged = Tagged.of(words, [(word.upos, word.xpos) for sentence in batch for word in sentence.words])
    if all(pair == ("_", "_") for pair in tagged.tagset):
        raise CorpusError(f"{batch[0].source} has no tags. Add them with: coelm tag --retag {batch[0].source}")
    for level, tags in zip(("UPOS", "XPOS"), zip(*tagged.tagset, strict=True), strict=True):
        if set(tags) == {"_"}:
            _report_missing(batch[0].source, level)
    return tagged


def check_language(texts: Iterable[str], tagger: str, source: str = "") -> None:
    """Warn if the English tagger is given another language. A short text gets the benefit of the doubt."""
    if tagger == BUILTIN:
        words = re.findall(r"[^\W\d]{1,20}", " ".join(text[:1000] for text in islice(texts, 10)).lower())
        if len(words) >= 30 and sum(word in _ENGLISH for word in words) < 0.04 * len(words):
            _report_foreign(source or "The text")


@cache  # once a file
def _report_foreign(source: str) -> None:
    log.warning(
        f"{source} does not look like English, the only language of the built-in tagger. Name a spaCy pipeline "
        "with --tagger, or a CoNLL-U file."
    )


@cache  # once a file
def _report_missing(source: str, level: str) -> None:
    log.warning(f"{source} has no {level} tags, so no {level} slot matches. coelm tag --retag adds them.")
