"""Inserts markers, which CoELM calls dynamic sequence reassembly (§3.2).

A marker is a construction's token. It goes before some of that construction's constructs, chosen at random.
"""

import sys
import zlib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from coelm.data.reassembly_kernel import choose_constructs
from coelm.data.spans import COLUMNS, Spans
from coelm.errors import CorpusError, SettingsError, StorageError
from coelm.inventory.inventory import Inventory


@dataclass(frozen=True)
class Markers:
    """Draws the markers for a text. Its arrays have an entry for each construction, in the inventory's order."""

    first_id: int
    """The token id of the first construction. The others follow in order."""
    schematic: np.ndarray
    """Whether the construction is schematic, which means that it has no fixed word."""
    weights: np.ndarray
    """The construction's relative chance of the marker where several constructs begin at the same token."""

    @classmethod
    def of(cls, tokenizer: Any) -> "Markers":
        """Return the markers of a `CxgTokenizer`'s constructions."""
        if not hasattr(tokenizer, "construction_ids"):
            raise StorageError(
                "The tokenizer has no construction tokens. Pass the CxgTokenizer that annotated the text."
            )
        return cls(
            tokenizer.construction_ids.start,
            np.array(tokenizer.schematic, bool),
            np.array(tokenizer.construction_weights),
        )

    def check_plain(self, tokens: np.ndarray) -> None:
        """Refuse tokens that hold markers already, since the stored constructs then point at the wrong ones."""
        if ((tokens >= self.first_id) & (tokens < self.first_id + len(self.weights))).any():
            raise CorpusError("The text holds markers already. Pass what coelm.annotate returns, as it is.")

    def draw(
        self, spans: Spans, p_s: float, p_a: float, rng: np.random.Generator, room: int = sys.maxsize
    ) -> tuple[np.ndarray, np.ndarray]:
        """Choose constructs to mark, and return the tokens before which their markers go and the markers' ids.

        The chance of a marker is `p_s * p_a` for a schematic construction, and `p_s * (1 - p_a)` for any other.
        A construct is marked only if it then ends within the first `room` tokens of the marked text.
        """
        chances = p_s * np.where(self.schematic[spans.constructions], p_a, 1 - p_a)
        return self._choose(spans, chances, rng, room)

    def draw_evenly(
        self, spans: Spans, chance: float, rng: np.random.Generator, room: int
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return what `draw` does, if each token at which constructs begin has the same chance of one marker."""
        first_tokens = spans._replace(lengths=np.ones_like(spans.lengths))
        return self._choose(first_tokens, np.full(len(spans.starts), chance), rng, room)

    def _choose(
        self, spans: Spans, chances: np.ndarray, rng: np.random.Generator, room: int
    ) -> tuple[np.ndarray, np.ndarray]:
        weights = self.weights[spans.constructions]
        draws = rng.random(len(chances))
        chosen = choose_constructs(spans.starts, spans.lengths, weights, chances, draws, room)
        return spans.starts[chosen], self.first_id + spans.constructions[chosen]


def marked_constructions(tokenizer: Any, source: str | Inventory | None) -> np.ndarray:
    """Return for each of the tokenizer's constructions whether the inventory `source` has it. None has them all."""
    is_marked = np.full(len(tokenizer.construction_ids), source is None)
    for label in Inventory.load(source).labels if source else ():
        marker = tokenizer.construction_id(label)
        if marker is None:
            raise SettingsError(f'{source} has "{label}", and the text was not annotated with that. Leave it out.')
        is_marked[marker - tokenizer.construction_ids.start] = True
    return is_marked


def reassemble(
    batch: Mapping[str, Sequence[Any]], tokenizer: Any, p_s: float = 0.5, p_a: float = 0.5, seed: int = 0
) -> dict[str, list[list[int]]]:
    """Return `{"input_ids": ...}`, which has each annotated document's tokens with markers inserted.

    Use it as `annotated.map(coelm.reassemble, batched=True, fn_kwargs={"tokenizer": tokenizer})`, on a dataset or a
    stream from `annotate`. A construct gets a marker with probability `p_s * p_a` if its construction is schematic,
    and `p_s * (1 - p_a)` otherwise. Removing the markers gives back the plain tokens.

    A document's markers depend only on its tokens and the `seed`, however the dataset is batched or shuffled. Only
    copies of a document within one batch are told apart, and get markers of their own.
    """
    if not (0 <= p_s <= 1 and 0 <= p_a <= 1):
        raise SettingsError(f"p_s is {p_s} and p_a is {p_a}. Both are probabilities, so give numbers from 0 to 1.")
    if not set(COLUMNS) <= set(batch):
        raise CorpusError("The batch has no constructs. Map over what coelm.annotate returns.")
    markers = Markers.of(tokenizer)
    copies = Counter[int]()
    rows = []
    for ids, packed_spans, construct_ids in zip(*(batch[name] for name in COLUMNS), strict=False):
        tokens = np.asarray(ids, "<i4")
        if tokens.ndim != 1:
            raise SettingsError("reassemble takes a batch of documents. Pass batched=True to map.")
        markers.check_plain(tokens)
        spans = Spans.unpack(np.asarray(packed_spans), np.asarray(construct_ids))
        checksum = zlib.crc32(tokens.tobytes())
        rng = np.random.default_rng([seed, checksum, copies[checksum]])
        copies[checksum] += 1
        places, marker_ids = markers.draw(spans, p_s, p_a, rng)
        rows.append(np.insert(tokens, places, marker_ids).tolist())
    return {"input_ids": rows}
