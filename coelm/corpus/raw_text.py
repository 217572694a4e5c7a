"""Finds an inventory's constructions in documents that have to be tagged first."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from coelm.compiled import interpreted_if_small
from coelm.compiled.threads import in_order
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

_SECONDS_FOR_A_CHARACTER = 6e-4
"""About how long the interpreter takes to parse text and to match en-named and en-idioms."""


class TextSearch:
    """Tags and matches documents batch by batch, and counts them in the `tally`. `Collection.hits` has the rest."""

    def __init__(self, inventory: Inventory, tagging: Tagging, needs: Needs, tally: Tally, skips: bool) -> None:
        self._inventory = inventory
        self._tagging = tagging
        self._needs = needs
        self._tally = tally
        self._skips = skips and tally.lemmas is None
        self._has_warned = False
        self._words_so_far = 0
        """The number of tokens in the latest document's pieces."""

    def hits(self, documents: Iterable[Document], workers: int) -> Iterator[Hits]:
        """Yield the hits in order. So many `workers` tag and match the batches, which are then counted one by one."""
        for batch, sizes, hits, is_whole in in_order(self._search, batches(in_pieces(documents)), workers):
            numbers = self._tally.add(batch, sizes)
            if hits is not None:
                yield (
                    self._of_whole(hits, numbers) if is_whole else replace(hits, numbers=np.take(numbers, hits.numbers))
                )

    def _search(self, batch: Sequence[Document]) -> tuple[Sequence[Document], list[int], Hits | None, bool]:
        """Return the batch, the number of words in each document, its hits, and whether all of it was tagged."""
        characters = sum(len(document.text) for document in batch)
        with interpreted_if_small(characters * _SECONDS_FOR_A_CHARACTER):
            if self._skips and not batch[0].words and self._needed_words:
                sizes = count_words_for(self._tagging.name(self._inventory), batch)
                return batch, sizes.tolist(), self._in_likely_passages(batch), False
            table = self._tagging.table(batch, self._inventory, self._needs)
            sizes = table.words.count_between(table.words.documents)
            return batch, sizes.tolist(), self._inventory.match(batch, table), True

    def _of_whole(self, hits: Hits, numbers: list[int]) -> Hits:
        """Return the hits of a whole batch with their places in the corpus, and count its lemmas if that is wanted."""
        batch, table, words = hits.documents, hits.table, hits.table.words
        if self._tally.lemmas is not None:
            self._tally.lemmas.update(_lemma_counts(table))
        if words.are_given and not self._tagging.retag and not self._has_warned:
            self._warn_of_missing_tags(table, batch[0].source)

        earlier_words = []
        for piece, size in zip(batch, np.diff(words.documents).tolist(), strict=True):
            earlier_words.append(self._words_so_far if piece.offset else 0)
            self._words_so_far = earlier_words[-1] + size
        return replace(hits, numbers=numbers, earlier_words=earlier_words)

    def _in_likely_passages(self, batch: Sequence[Document]) -> Hits | None:
        """Return the hits in the passages of raw text that have the fixed words. Their `numbers` count in the batch."""
        tagger = self._tagging.name(self._inventory)
        passages = []
        numbers = []
        for number, piece in enumerate(batch):
            parts = list(self._filter.paragraphs(piece.text))
            # Another tagger reads beyond the paragraph, so its tags would depend on which paragraphs were picked.
            for offset, text in [(0, piece.text)] if parts and tagger != BUILTIN else parts:
                passages.append(replace(piece, text=text, whole=piece.whole or piece, offset=piece.offset + offset))
                numbers.append(number)
        if not passages:
            return None
        table = self._tagging.table(passages, self._inventory, self._needs)
        return replace(self._inventory.match(passages, table), numbers=numbers)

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
        """Warn once if a pattern names a Penn tag and a file that has another tag set lacks it."""
        own_tags = {xpos for _, xpos in table.tagset}
        others = sorted(tag for tag in own_tags - PENN if tag[0].isalpha())
        missing = (xpos_tags(self._inventory) & PENN) - own_tags if others else set()
        if missing:
            self._has_warned = True
            tag = min(missing)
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
