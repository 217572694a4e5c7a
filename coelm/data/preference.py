"""Chooses training text by what it holds: of several passages, the one with the rarest constructions or words."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from coelm.data.packing import TokenRing, Window

_COUNTED_TOKENS = 2_000_000
"""Frequencies are counted in about this many tokens of the corpora."""


class Preference:
    """Picks one of so many `candidates`. `kind` is "constructions" or "words", and says what should be rare.

    Each construct or word adds 1 / (1 + its frequency) to a passage's worth. So each construction, or each word, is
    worth about the same over the whole corpus. Only the constructions that `is_counted` marks count.
    """

    def __init__(
        self, kind: str, candidates: int, rings: Sequence[TokenRing], tokenizer: Any, is_counted: np.ndarray
    ) -> None:
        self.candidates = candidates
        self._kind = kind
        self._is_counted = is_counted
        spellings = tokenizer.convert_ids_to_tokens(range(len(tokenizer)))
        self._continues_a_word = np.array([spelling.isalpha() and spelling[0] not in "ĠĊ" for spelling in spellings])
        """In a byte-level tokenizer, those two letters stand for a space and a line break."""
        self._token_hashes = np.random.default_rng(0).integers(2**40, size=len(tokenizer))
        self._frequencies = Counter[int]()
        all_tokens = sum(map(len, rings))
        for ring in rings:
            for window in ring.sample(_COUNTED_TOKENS * len(ring) // all_tokens):
                self._frequencies.update(self._items(window))

    def worth(self, window: Window) -> float:
        """Return how much rare matter a passage holds."""
        return sum(1 / (1 + self._frequencies[item]) for item in self._items(window))

    def _items(self, window: Window) -> list[int]:
        """Return the construction of each construct in a passage, or a hash of each word."""
        if self._kind == "constructions":
            return window.spans.of(self._is_counted).constructions.tolist()
        starts = np.flatnonzero(~self._continues_a_word[window.tokens])
        return np.add.reduceat(self._token_hashes[window.tokens], starts)[:-1].tolist()  # The last may be cut off.
