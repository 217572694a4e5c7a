"""Loads a tagger by its name, and tags documents with it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from coelm.errors import CorpusError
from coelm.parser.ensemble import Ensemble
from coelm.parser.flat_tagger import FlatTagger
from coelm.parser.languages import BUILTIN, builtin_tagger, is_lacking, language_of, model_file
from coelm.parser.model_files import tree_model_checksum
from coelm.parser.protocol import Tagger
from coelm.parser.spacy_tagger import SpacyTagger
from coelm.progress import warn_once
from coelm.reading.documents import Document, batches
from coelm.storage import files_digest
from coelm.words.dictionaries import dictionary_version
from coelm.words.given import given_table
from coelm.words.segmenter import count_words
from coelm.words.table import Needs, Tagged, TaggedCorpus

if TYPE_CHECKING:  # Its kernels take time to load, and a search of an index needs none of them.
    from coelm.parser.tree_model import TreeModel


def load_tagger(name: str) -> Tagger:
    """Return the tagger with this name, loading it only once.

    The name is `builtin`, `builtin-de` or the like, a file from `coelm train-tagger`, or a spaCy pipeline.
    Several names with commas between them give an ensemble that votes.
    """
    if "," in name:
        return Ensemble([load_tagger(part.strip()) for part in name.split(",")])
    # A notebook may train a tagger again into the same file, which must then be loaded anew.
    return _load_one_tagger(name, Path(name).stat().st_mtime_ns if Path(name).exists() else 0)


@cache
def _load_one_tagger(name: str, modified: int) -> Tagger:
    if language := language_of(name):
        return builtin_parser(language)
    if name.endswith(".safetensors") or Path(name).is_file():
        from coelm.parser.tree_model import TreeModel

        return (FlatTagger if tree_model_checksum(Path(name)) is None else TreeModel).load(Path(name), name)
    return SpacyTagger(name)


@cache
def builtin_parser(language: str) -> "TreeModel":
    """Return a language's built-in model, which gives tags, lemmas, trees and features."""
    path = model_file(language)
    from coelm.parser.tree_model import TreeModel

    return TreeModel.load(path, builtin_tagger(language))


def known_labels(name: str) -> frozenset[str]:
    """Return a tagger's fine tags, and its relations in the form `-name->`, as `read_pattern` takes them."""
    tagger = load_tagger(name)
    return tagger.xpos | {f"-{relation}->" for relation in getattr(tagger, "relations", ())}


def tagger_version(name: str) -> str:
    """Return a text that changes whenever the named tagger does: a digest of its files, or its package's version."""
    if "," in name:
        return ",".join(tagger_version(part.strip()) for part in name.split(","))
    if is_lacking(name):
        return ""
    if language := language_of(name):
        return f"{tree_model_checksum(model_file(language)):08x}-{dictionary_version(language)}"
    path = Path(name)
    if path.exists():
        return files_digest(file for file in (path, *path.rglob("*")) if file.is_file())
    packages = entry_points(group="spacy_models", name=name)
    return "".join(package.dist.version for package in packages if package.dist)


def names_only_installed_taggers(name: str) -> bool:
    """Return whether a tagger's name lists only built-in taggers and installed spaCy pipeline packages.

    Any other name might lead `load_tagger` to a path or to some other Python module.
    """
    others = {part.strip() for part in name.split(",") if not language_of(part.strip())}
    return not others or others <= entry_points(group="spacy_models").names


def tag_corpus(
    documents: Iterable[Document], tagger: str, retag: bool = False, needs: Needs = Needs.TAGS, reparse: bool = False
) -> TaggedCorpus:
    """Yield (batch of documents, word table) as the documents are read. `tag_batch` explains the arguments."""
    return ((batch, tag_batch(batch, tagger, retag, needs, reparse)) for batch in batches(documents))


def tag_batch(
    batch: Sequence[Document], tagger: str, retag: bool = False, needs: Needs = Needs.TAGS, reparse: bool = False
) -> Tagged:
    """Return the word table of a batch, with as many columns as it `needs`, if they can be had.

    Sentences with given words keep those, and also their own columns. The named tagger gives the
    columns that they lack. It also replaces the tags if `retag` is set, and all else if `reparse` is set too.
    """
    if not batch[0].words:
        model = load_tagger(tagger)
        return model.parse(model.split([document.text for document in batch]), needs)
    if retag and reparse:
        return load_tagger(tagger).parse(given_table(batch, Needs.TAGS).words, needs)
    table = given_table(batch, needs)
    lacks_columns = any(column is None for column in (table.lemmas, table.heads, table.features)[:needs])
    if lacks_columns and tagger and not is_lacking(tagger):
        parsed = load_tagger(tagger).parse(table.words, needs)
        tree = parsed if table.heads is None else table
        table = replace(table, lemmas=table.lemmas or parsed.lemmas, heads=tree.heads, relations=tree.relations)
        table = replace(table, features=table.features or parsed.features)
    if retag:
        retagged = load_tagger(tagger).parse(table.words, Needs.TAGS)
        return replace(table, tags=retagged.tags, tagset=retagged.tagset)
    if len(lacking_levels(table.tagset)) == 1 and tagger and not is_lacking(tagger):
        table = _with_both_levels(table, load_tagger(tagger))
    _check_given_tags(table.tagset, batch[0].source)
    return table


def lacking_levels(pairs: Iterable[tuple[str, str]]) -> list[str]:
    """Return which of "UPOS" and "XPOS" none of some pairs of tags has."""
    columns = zip(("UPOS", "XPOS"), zip(*pairs, strict=True), strict=False)
    return [level for level, tags in columns if set(tags) == {"_"}]


def _with_both_levels(table: Tagged, tagger: Tagger) -> Tagged:
    """Return a table that has only UPOS or only XPOS with the tagger's tags of the other level."""
    guessed = tagger.parse(table.words, Needs.TAGS).pairs()
    pairs = zip(table.pairs(), guessed, strict=True)
    both = Tagged.of(table.words, [(own[0], new[1]) if own[1] == "_" else (new[0], own[1]) for own, new in pairs])
    return replace(table, tags=both.tags, tagset=both.tagset)


def count_words_for(tagger: str, batch: Sequence[Document]) -> np.ndarray:
    """Return the number of words that each document has in a tagger's word table, without tagging it."""
    if tagger == BUILTIN or is_lacking(tagger) or batch[0].words:
        return count_words(batch, language_of(tagger))
    words = load_tagger(tagger).split([document.text for document in batch])
    return words.count_between(words.documents)


def _check_given_tags(tagset: Sequence[tuple[str, str]], source: str) -> None:
    """Refuse CoNLL-U that has no tags at all, and warn if it lacks either UPOS or XPOS, which no tagger gave."""
    lacking = lacking_levels(tagset)
    if len(lacking) == 2:
        raise CorpusError(f"{source} has no tags. Pass --retag, or add them with: coelm tag --retag {source}")
    for level in lacking:
        warn_once(f"{source} has no {level} tags, so no {level} slot matches. To have them given, pass --tagger.")
