"""Choosing a tagger by name, and tagging documents with it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

from coelm.corpus.documents import Document, batches
from coelm.errors import CorpusError
from coelm.grammar.builtin_tagger import BuiltinTagger
from coelm.grammar.ensemble import Ensemble, Tagger
from coelm.grammar.spacy_tagger import SpacyTagger
from coelm.grammar.words import Tagged, Words
from coelm.progress import log
from coelm.storage import RESOURCES

BUILTIN = "builtin"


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


def tag_corpus(
    documents: Iterable[Document], tagger: str, retag: bool = False, check: Callable[[str], None] | None = None
) -> Iterator[tuple[list[Document], Tagged]]:
    """Batches of documents with their tags. CoNLL-U keeps its own words, and its tags unless `retag`.

    `check` is shown the tagger's name, where the tagger is needed.
    """
    for batch in batches(documents):
        if check and (retag or not batch[0].words):
            check(tagger)
        yield batch, tag_batch(batch, tagger, retag)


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


@cache  # once a file
def _report_missing(source: str, level: str) -> None:
    log.warning(f"{source} has no {level} tags, so no {level} slot matches. coelm tag --retag adds them.")
