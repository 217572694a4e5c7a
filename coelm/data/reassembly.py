"""Inserts markers, which CoELM calls dynamic sequence reassembly (§3.2).

A marker is a construction's token. It goes before some of that construction's constructs, chosen at random.
"""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from coelm.data.reassembly_kernel import choose_constructs
from coelm.data.spans import COLUMNS, Spans
from coelm.errors import StorageError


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

    def draw(
        self, spans: Spans, p_s: float, p_a: float, rng: np.random.Generator, room: int = sys.maxsize
    ) -> tuple[np.ndarray, np.ndarray]:
        """Choose constructs to mark, and return the tokens before which their markers go and the markers' ids.

        The chance of a marker is `p_s * p_a` for a schematic construction, and `p_s * (1 - p_a)` for any other.
        A construct is marked only if it then ends within the first `room` tokens of the marked text.
        """
        chances = p_s * np.where(self.schematic[spans.constructions], p_a, 1 - p_a)
        weights = self.weights[spans.constructions]
        draws = rng.random(len(chances))
        chosen = choose_constructs(spans.starts, spans.lengths, weights, chances, draws, room)
        return spans.starts[chosen], self.first_id + spans.constructions[chosen]


def reassemble(
    batch: Mapping[str, Sequence[Any]],
    indices: Sequence[int],
    *,
    markers: Markers,
    p_s: float,
    p_a: float,
    seed: int = 0,
) -> dict[str, list[np.ndarray]]:
    """Return the column `reassembled_ids`, which has each annotated document's tokens with markers inserted.

    Use it as `annotated.map(reassemble, batched=True, with_indices=True, fn_kwargs=...)`. A document's random draws
    depend only on its index and the seed. `input_ids` is left as it is, because the stored constructs refer to it.
    """
    rows = []
    columns = [batch[name] for name in COLUMNS]
    for index, tokens, packed_spans, construct_ids in zip(indices, *columns, strict=True):
        spans = Spans.unpack(np.asarray(packed_spans), np.asarray(construct_ids))
        places, marker_ids = markers.draw(spans, p_s, p_a, np.random.default_rng([seed, index]))
        rows.append(np.insert(np.asarray(tokens, np.int32), places, marker_ids))
    return {"reassembled_ids": rows}
