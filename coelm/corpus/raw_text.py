"""Finds an inventory's constructions in documents that have to be tagged first."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from coelm.corpus.paragraph_filter import ParagraphFilter
from coelm.corpus.tagging import Tagging
from coelm.corpus.tally import LemmaCounts, Tally
from coelm.inventory.files import xpos_tags
from coelm.inventory.inventory import Inventory
from coelm.matching.hits import Hits
from coelm.parser.languages import BUILTIN, is_lacking, language_of
from coelm.parser.taggers import builtin_parser, count_words_for, load_tagger
from coelm.patterns.pattern import one_list_of_each
from coelm.progress import log
from coelm.reading.documents import Document, batches
from coelm.reading.tagset import PENN
from coelm.words.characters import fold
from coelm.words.pieces import in_pieces
from coelm.words.table import Needs, Tagged


class TextSearch:
    """Tags and matches documents batch by batch, and counts them in the `tally`. `Collection.hits` has the rest."""

    def __init__(self, inventory: Inventory, tagging: Tagging, needs: Needs, tally: Tally, skips: bool) -> None:
        self._inventory = inventory
        self._tagging = tagging
        self._needs = needs
        self._tally = tally
        self._skips = skips and tally.lemmas is None
        self._missing_tags: set[str] = set()
        self._words_so_far = 0
        """The number of tokens in the latest document's pieces."""

    def hits(self, documents: Iterable[Document]) -> Iterator[Hits]:
        for batch in batches(in_pieces(documents)):
            if self._skips and not batch[0].words and self._needed_words:
                yield from self._in_likely_passages(batch)
            else:
                yield self._in_all(batch)

    def _in_all(self, batch: Sequence[Document]) -> Hits:
        table = self._tagging.table(batch, self._inventory, self._needs)
        words = table.words
        numbers = self._tally.add(batch, words.count_between(words.documents).tolist())
        if self._tally.lemmas is not None:
            self._tally.lemmas.update(_lemma_counts(table))
        if words.are_given and not self._tagging.retag and len(self._inventory) == 1:
            self._warn_of_missing_tags(table, batch[0].source)

        earlier_words = []
        for piece, size in zip(batch, np.diff(words.documents).tolist(), strict=True):
            earlier_words.append(self._words_so_far if piece.offset else 0)
            self._words_so_far = earlier_words[-1] + size
        return replace(self._inventory.match(batch, table), numbers=numbers, earlier_words=earlier_words)

    def _in_likely_passages(self, batch: Sequence[Document]) -> Iterator[Hits]:
        """Yield the hits of a batch of raw text, of which only the passages with the fixed words are tagged."""
        tagger = self._tagging.name(self._inventory)
        passages = []
        numbers = []
        for piece, number in zip(batch, self._tally.add(batch, count_words_for(tagger, batch).tolist()), strict=True):
            parts = list(self._filter.paragraphs(piece.text))
            # Another tagger reads beyond the paragraph, so its tags would depend on which paragraphs were picked.
            for offset, text in [(0, piece.text)] if parts and tagger != BUILTIN else parts:
                passages.append(replace(piece, text=text, whole=piece.whole or piece, offset=piece.offset + offset))
                numbers.append(number)
        if passages:
            table = self._tagging.table(passages, self._inventory, self._needs)
            yield replace(self._inventory.match(passages, table), numbers=numbers)

    @cached_property
    def _needed_words(self) -> list[list[str]]:
        """Lists of texts, such that a paragraph of raw text can have a hit only if it holds one from each."""
        tagger = self._tagging.name(self._inventory)
        if is_lacking(tagger) and not self._inventory.reads_only_forms:
            return []
        # A tagger that takes contractions apart finds words that the text doesn't spell.
        if not is_lacking(tagger) and getattr(load_tagger(tagger), "splitter", None):
            return []
        forms = builtin_parser("en").english_forms if tagger == BUILTIN else None
        return ParagraphFilter.useful(one_list_of_each([each.form.needed_words(forms) for each in self._inventory]))

    @cached_property
    def _filter(self) -> ParagraphFilter:
        return ParagraphFilter(self._needed_words, language_of(self._tagging.name(self._inventory)))

    def _warn_of_missing_tags(self, table: Tagged, source: str) -> None:
        """Warn, once for each tag, if the pattern names a Penn tag and a file that has another tag set lacks it."""
        own_tags = {xpos for _, xpos in table.tagset}
        others = sorted(tag for tag in own_tags - PENN if tag[0].isalpha())
        for tag in sorted((xpos_tags(self._inventory) & PENN) - own_tags - self._missing_tags) if others else ():
            self._missing_tags.add(tag)
            log.warning(f"{source} has no tag {tag}, but tags such as <{others[0]}>. Name those, or pass --retag.")


def _lemma_counts(table: Tagged) -> LemmaCounts:
    lemmas = table.lemmas or table.words.folded_forms
    shape = (len(lemmas.values), len(table.tagset), 2)
    cells = np.ravel_multi_index((lemmas.indices, table.tags, table.words.is_word), shape)
    cells, sizes = np.unique(cells, return_counts=True)
    counts: LemmaCounts = Counter()
    for lemma, tag, is_word, size in np.column_stack([*np.unravel_index(cells, shape), sizes]).tolist():
        counts[fold(lemmas.values[lemma]), table.tagset[tag][0], bool(is_word)] += size
    return counts
