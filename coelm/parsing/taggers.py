"""Loads a tagger by its name, and tags documents with it."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from importlib.metadata import entry_points
from itertools import islice
from pathlib import Path

from coelm.corpus.documents import Document, batches
from coelm.errors import CorpusError
from coelm.parsing.builtin_tagger import BuiltinTagger
from coelm.parsing.ensemble import Ensemble
from coelm.parsing.spacy_tagger import SpacyTagger
from coelm.parsing.words import Tagged, Tagger, Words
from coelm.progress import log
from coelm.storage import RESOURCES, files_digest

BUILTIN = "builtin"
"""The name of the English tagger that ships with the package."""
_BUILTIN_FILE = RESOURCES / "tagger-en.safetensors"
TaggedCorpus = Iterator[tuple[list[Document], Tagged]]
"""Pairs of a batch of documents and the batch's tagged words."""

_COMMON_ENGLISH = frozenset(
    "the of and to is it that you with for this have are not what be were they she his my".split()
)
"""These words make up about a fifth of English prose, and little of any other language's."""
_LEAST_ENGLISH_SHARE = 0.04
"""A text in which those common words have a smaller share than this does not look like English."""
_FEWEST_WORDS_TO_JUDGE = 30


def load_tagger(name: str) -> Tagger:
    """Return the tagger with this name, loading it only once.

    The name is `builtin`, a file from `coelm train-tagger`, or a spaCy pipeline. Several names with commas between
    them give an ensemble that votes.
    """
    if "," in name:
        return Ensemble([load_tagger(part.strip()) for part in name.split(",")])
    # A notebook may train a tagger again into the same file, which must then be loaded anew.
    return _load_one_tagger(name, Path(name).stat().st_mtime_ns if Path(name).exists() else 0)


@cache
def _load_one_tagger(name: str, modified: int) -> Tagger:
    if name == BUILTIN:
        return BuiltinTagger.load(_BUILTIN_FILE, name)
    if name.endswith(".safetensors") or Path(name).is_file():
        return BuiltinTagger.load(Path(name), name)
    return SpacyTagger(name)


def tagger_version(name: str) -> str:
    """Return a text that changes whenever the named tagger does: a digest of its files, or its package's version."""
    if "," in name:
        return ",".join(tagger_version(part.strip()) for part in name.split(","))
    path = _BUILTIN_FILE if name == BUILTIN else Path(name)
    if path.exists():
        return files_digest(file for file in (path, *path.rglob("*")) if file.is_file())
    packages = entry_points(group="spacy_models", name=name)
    return "".join(package.dist.version for package in packages if package.dist)


def names_only_installed_taggers(name: str) -> bool:
    """Return whether a tagger's name lists only the built-in tagger and installed spaCy pipeline packages.

    Any other name might lead `load_tagger` to a path or to some other Python module.
    """
    others = {part.strip() for part in name.split(",")} - {BUILTIN}
    return not others or others <= entry_points(group="spacy_models").names


def tag_corpus(documents: Iterable[Document], tagger: str | Callable[[], str], retag: bool = False) -> TaggedCorpus:
    """Yield (batch of documents, tagged words) as the documents are read. `tag_batch` explains `retag`.

    `tagger` is a tagger's name, or a function that returns one. The function is called only when a batch needs a
    tagger, which CoNLL-U that keeps its tags does not.
    """
    for batch in batches(documents):
        if batch[0].words and not retag:
            name = ""
        elif isinstance(tagger, str):
            name = tagger
        else:
            name = tagger()
        check_language((document.text for document in batch), name, batch[0].source)
        yield batch, tag_batch(batch, name, retag)


def tag_batch(batch: Sequence[Document], tagger: str, retag: bool = False) -> Tagged:
    """Return the words of a batch, with the tags that the named tagger gives them.

    A batch of sentences with given words keeps the file's words. It also keeps the file's tags, unless `retag` is set.
    """
    if not batch[0].words:
        return load_tagger(tagger).tag_texts([document.text for document in batch])
    words = Words.from_given_words([sentence.words for sentence in batch])
    if retag:
        return load_tagger(tagger).tag(words)
    tagged = Tagged.of(words, [(word.upos, word.xpos) for sentence in batch for word in sentence.words])
    _check_given_tags(tagged.tagset, batch[0].source)
    return tagged


def _check_given_tags(tagset: Sequence[tuple[str, str]], source: str) -> None:
    """Refuse CoNLL-U that has no tags at all, and warn if it lacks either UPOS or XPOS."""
    has_upos = any(upos != "_" for upos, _ in tagset)
    has_xpos = any(xpos != "_" for _, xpos in tagset)
    if not has_upos and not has_xpos:
        raise CorpusError(f"{source} has no tags. Pass --retag, or add them with: coelm tag --retag {source}")
    if not has_upos:
        _warn_of_missing_tags(source, "UPOS")
    if not has_xpos:
        _warn_of_missing_tags(source, "XPOS")


def check_language(texts: Iterable[str], tagger: str, source: str = "") -> None:
    """Warn if the tagger is the built-in one and the texts don't look like English. `source` names them in the warning.

    Only the beginnings of the first few texts are read. A short text gets the benefit of the doubt.
    """
    if tagger != BUILTIN:
        return
    sample = " ".join(text[:1000] for text in islice(texts, 10)).lower()
    # The limit on a word's length makes a script without spaces count as many words.
    words = re.findall(r"[^\W\d]{1,20}", sample)
    english_count = sum(word in _COMMON_ENGLISH for word in words)
    if len(words) >= _FEWEST_WORDS_TO_JUDGE and english_count < _LEAST_ENGLISH_SHARE * len(words):
        _warn_of_other_language(source or "The text")


@cache  # The cache makes the warning appear once for each file.
def _warn_of_other_language(source: str) -> None:
    log.warning(
        f"{source} does not look like English, the only language of the built-in tagger. Name a spaCy pipeline "
        "with --tagger, or a CoNLL-U file."
    )


@cache  # The cache makes the warning appear once for each file.
def _warn_of_missing_tags(source: str, level: str) -> None:
    log.warning(
        f"{source} has no {level} tags, so no {level} slot matches. To have the tagger give them, pass --retag."
    )
