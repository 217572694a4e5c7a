"""Searches a corpus for a query, and gives each hit with the text around it."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from coelm.corpus.paragraph_filter import ParagraphFilter
from coelm.matching.matcher import Matcher
from coelm.parser.taggers import BUILTIN, check_language, english_tree_model, load_tagger, tag_batch
from coelm.patterns.definitions import AnyPattern
from coelm.patterns.pattern import Query
from coelm.patterns.slots import Level, Pattern
from coelm.progress import log
from coelm.reading.documents import Document, batches
from coelm.reading.tagset import PENN
from coelm.studies.hits import CountedDocument, Hit, SlotReader, Tally
from coelm.words.characters import fold
from coelm.words.pieces import in_pieces
from coelm.words.segmenter import count_words
from coelm.words.table import Needs, Tagged

_BATCH_CHARACTERS = 500_000


class _Passage(NamedTuple):
    """A paragraph or a whole document that may hold a hit, and so has to be tagged."""

    document: Document
    offset: int
    """Where the passage begins in the document's text."""
    text: str
    number: int
    """The number of the document in the tally."""


@dataclass
class Search:
    """Yields a query's hits in the order of the corpus. Iterate over it only once, since it counts as it goes."""

    query: AnyPattern
    documents: Iterable[Document]
    tagger: str = BUILTIN
    retag: bool = False
    """Whether the tagger replaces the tags that a CoNLL-U file gives."""
    context: int = 50
    """How many characters to give on each side of a hit."""
    filter_paragraphs: bool = True
    """Whether to skip text that lacks the query's fixed words. That saves tagging it, and changes no hit."""
    reparse: bool = False
    """Whether, with `retag`, the tagger replaces a file's lemmas and trees too."""
    tally: Tally = field(default_factory=Tally)
    """The hits and the words of the batches that have been searched so far, including the words of skipped text."""
    slots: SlotReader | None = None
    """If this is given, each hit has its slots, with their lemmas."""
    _missing_tags: set[str] = field(default_factory=set)

    def __iter__(self) -> Iterator[Hit]:
        paragraph_filter = ParagraphFilter(self._needed_words())
        counted = self.tally.documents
        for batch in batches(in_pieces(self.documents), _BATCH_CHARACTERS, by_file=True):
            if self.retag or not batch[0].words:
                check_language((document.text for document in batch), self.tagger, batch[0].source)
            self.tally.words += count_words(batch)
            passages = []
            for piece in batch:
                if counted is not None and not piece.offset:
                    whole = piece.whole or piece
                    work = whole.work if whole.words else None
                    counted.append(CountedDocument(whole.id, whole.metadata, count_words([whole]), work))
                number = len(counted) - 1 if counted else 0
                passages += [_Passage(piece, *part, number) for part in self._parts(piece, paragraph_filter)]
            if passages:
                yield from self._search(passages)

    @cached_property
    def _matcher(self) -> Matcher:
        return Matcher([self.query], respells=True)

    def _needed_words(self) -> list[list[str]]:
        """Return lists of texts, such that a paragraph of raw text can have a hit only if it holds one from each."""
        if not self.filter_paragraphs or self.tally.lemmas is not None:
            return []
        # A tagger that takes contractions apart finds words that the text doesn't spell.
        if getattr(load_tagger(self.tagger), "splitter", None):
            return []
        lemmatizer = english_tree_model().lemmatizer if self.tagger == BUILTIN and self.query.needs else None
        query = Query.of(self.query) if isinstance(self.query, Pattern) else self.query
        return query.needed_words(lemmatizer.forms if lemmatizer else None)

    def _parts(self, document: Document, paragraph_filter: ParagraphFilter) -> list[tuple[int, str]]:
        """Return the offset and the text of each part of a document that has to be searched."""
        if document.words:
            return [(0, document.text)]
        parts = list(paragraph_filter.paragraphs(document.text))
        # Another tagger reads beyond the paragraph, so its tags would depend on which paragraphs were picked.
        return [(0, document.text)] if parts and self.tagger != BUILTIN else parts

    def _check_tags(self, own_tags: set[str], source: str) -> None:
        """Warn, once for each tag, if the query names a Penn tag and a file that has another tag set lacks it."""
        wanted = {slot.value for slot in self.query if slot.level == Level.XPOS} & PENN
        others = sorted(tag for tag in own_tags - PENN if tag[0].isalpha())
        for tag in sorted(wanted - own_tags - self._missing_tags) if others else ():
            self._missing_tags.add(tag)
            log.warning(f"{source} has no tag {tag}, but tags such as <{others[0]}>. Name those, or pass --retag.")

    def _search(self, passages: list[_Passage]) -> Iterator[Hit]:
        """Tag the passages as one batch, and yield their hits with offsets and context from the whole documents."""
        batch = [replace(passage.document, text=passage.text) for passage in passages]
        needs = max(self.query.needs, Needs.LEMMAS if self.slots else Needs.TAGS)
        tagged = tag_batch(batch, self.tagger, self.retag, needs, self.reparse)
        if batch[0].words and not self.retag:
            self._check_tags({xpos for _, xpos in tagged.tagset} - {"_"}, batch[0].source)
        if self.tally.lemmas is not None:
            self.tally.lemmas += _lemma_counts(tagged)
        words = tagged.words
        slotted = self._matcher.match_with_slots(tagged)
        matches = slotted.matches
        self.tally.hits += len(matches.starts)

        spans = np.column_stack([matches.starts, matches.ends - 1]).tolist()
        first_hits = matches.starts.searchsorted(words.documents).tolist()
        starts, ends = np.zeros((2, len(words)), np.int64)
        for number, (first_hit, end_hit) in enumerate(pairwise(first_hits)):
            if first_hit == end_hit:
                continue
            piece, offset, _, document_number = passages[number]
            document = piece.whole or piece
            own_words = slice(*words.documents[number : number + 2])
            starts[own_words], ends[own_words] = np.add(words.offsets(number, batch[number]), offset + piece.offset)
            for index in range(first_hit, end_hit):
                first_word, last_word = spans[index]
                start, end = starts.item(first_word), ends.item(last_word)
                left = document.text[max(0, start - self.context) : start]
                right = document.text[end : end + self.context]
                text = document.text
                slots = self.slots.read(slotted.fillings(index), tagged, text, starts, ends) if self.slots else {}
                yield Hit(
                    document.id, left, text[start:end], right, start, end, document.metadata, slots, document_number
                )


def _lemma_counts(tagged: Tagged) -> Counter[tuple[str, str]]:
    counts = Counter[tuple[str, str]]()
    if tagged.lemmas:
        pairs = tagged.lemmas.indices.astype(np.int64) * len(tagged.tagset) + tagged.tags
        for pair, count in np.column_stack(np.unique(pairs, return_counts=True)).tolist():
            lemma, tag = divmod(pair, len(tagged.tagset))
            counts[fold(tagged.lemmas.values[lemma]), tagged.tagset[tag][0]] += count
    return counts


def sort_key(order: str) -> Callable[[Hit], list[str]]:
    """Return the key for an order: "left", "match", "right", or a slot's name, alone or with ":left" or ":right".

    A context is compared from the nearest word outwards. A hit that lacks the slot comes first.
    """
    name, side = split_order(order)

    def words(hit: Hit) -> list[str]:
        if name and name not in hit.slots:
            return []
        place = hit.slots[name] if name else hit
        line = hit.left + hit.text + hit.right
        start, end = (max(0, offset - hit.start + len(hit.left)) for offset in (place.start, place.end))
        if side == "left":
            return line[:start].casefold().split()[::-1]
        return (line[end:] if side == "right" else place.text).casefold().split()

    return words


def split_order(order: str) -> tuple[str, str]:
    """Return the slot that an order names, or "" for the whole hit, and the side."""
    name, _, side = order.rpartition(":")
    return (name, side) if side in ("left", "match", "right") else (order, "match")
