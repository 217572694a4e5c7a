"""Searches a corpus for a query, and gives each hit with the text around it."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from coelm.analysis.paragraph_filter import ParagraphFilter
from coelm.corpus.documents import Document, batches
from coelm.corpus.tagset import PENN
from coelm.grammar.definitions import AnyPattern
from coelm.grammar.matcher import Matcher
from coelm.grammar.patterns import Level, Pattern
from coelm.grammar.queries import Query
from coelm.parsing.pieces import in_pieces
from coelm.parsing.segmenter import count_words
from coelm.parsing.taggers import BUILTIN, check_language, english_tree_model, load_tagger, tag_batch
from coelm.progress import log

_BATCH_CHARACTERS = 500_000


class Hit(NamedTuple):
    """One line of a concordance."""

    id: str
    """The id of the document that the hit is in."""
    left: str
    """The text just before the hit."""
    text: str
    """The document's text from `start` to `end`, which is what the query matched."""
    right: str
    """The text just after the hit."""
    start: int
    end: int
    metadata: Mapping[str, Any]
    """The metadata of the hit's document."""


class _Passage(NamedTuple):
    """A paragraph or a whole document that may hold a hit, and so has to be tagged."""

    document: Document
    offset: int
    """Where the passage begins in the document's text."""
    text: str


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
    hits: int = 0
    """The number of hits in the batches that have been searched so far."""
    words: int = 0
    """The number of words in the batches that have been read so far, including those in skipped text."""
    _missing_tags: set[str] = field(default_factory=set)

    def __iter__(self) -> Iterator[Hit]:
        paragraph_filter = ParagraphFilter(self._needed_words())
        for batch in batches(in_pieces(self.documents), _BATCH_CHARACTERS, by_file=True):
            self.words += count_words(batch)
            if self.retag or not batch[0].words:
                check_language((document.text for document in batch), self.tagger, batch[0].source)
            passages = [passage for document in batch for passage in self._passages(document, paragraph_filter)]
            if passages:
                yield from self._search(passages)

    @cached_property
    def _matcher(self) -> Matcher:
        return Matcher([self.query], respells=True)

    def _needed_words(self) -> list[list[str]]:
        """Return lists of texts, such that a paragraph of raw text can have a hit only if it holds one from each."""
        # A tagger that takes contractions apart finds words that the text doesn't spell.
        if not self.filter_paragraphs or getattr(load_tagger(self.tagger), "splitter", None):
            return []
        lemmatizer = english_tree_model().lemmatizer if self.tagger == BUILTIN and self.query.needs else None
        query = Query.of(self.query) if isinstance(self.query, Pattern) else self.query
        return query.needed_words(lemmatizer.forms if lemmatizer else None)

    @property
    def per_million(self) -> float:
        """Return the number of hits for each million words read."""
        return 1e6 * self.hits / max(self.words, 1)

    def _passages(self, document: Document, paragraph_filter: ParagraphFilter) -> list[_Passage]:
        """Return the parts of a document that have to be searched. A sentence of a CoNLL-U file is never filtered."""
        if document.words:
            return [_Passage(document, 0, document.text)]
        passages = [_Passage(document, offset, text) for offset, text in paragraph_filter.paragraphs(document.text)]
        if passages and self.tagger != BUILTIN:
            # Another tagger reads beyond the paragraph, so its tags would depend on which paragraphs were picked.
            return [_Passage(document, 0, document.text)]
        return passages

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
        tagged = tag_batch(batch, self.tagger, self.retag, self.query.needs, self.reparse)
        if batch[0].words and not self.retag:
            self._check_tags({xpos for _, xpos in tagged.tagset} - {"_"}, batch[0].source)
        words = tagged.words
        matches = self._matcher.match(tagged)
        self.hits += len(matches.starts)

        spans = np.column_stack([matches.starts, matches.ends - 1])
        first_hits = matches.starts.searchsorted(words.documents).tolist()
        for number, (first_hit, end_hit) in enumerate(pairwise(first_hits)):
            if first_hit == end_hit:
                continue
            piece, offset, _ = passages[number]
            document = piece.whole or piece
            offset += piece.offset
            word_starts, word_ends = words.offsets(number, batch[number])
            spans_in_passage = spans[first_hit:end_hit] - words.documents[number]
            for first_word, last_word in spans_in_passage.tolist():
                start = offset + word_starts[first_word]
                end = offset + word_ends[last_word]
                left = document.text[max(0, start - self.context) : start]
                right = document.text[end : end + self.context]
                yield Hit(document.id, left, document.text[start:end], right, start, end, document.metadata)


SORT_KEYS = {
    "left": lambda hit: hit.left.casefold().split()[::-1],
    "match": lambda hit: hit.text.casefold().split(),
    "right": lambda hit: hit.right.casefold().split(),
}
"""The sort key for each way of ordering hits. A context is compared from the word nearest to the hit outwards."""
