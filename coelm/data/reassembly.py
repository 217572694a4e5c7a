"""Dynamic sequence reassembly (CoELM, §3.2): a construction's token goes before some of its constructs."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from coelm.data.reassembly_kernel import choose
from coelm.data.spans import COLUMNS, Spans
from coelm.errors import StorageError


@dataclass(frozen=True)
class Markers:
    """What reassembly needs to know of each construction."""

    first_id: int
    schematic: np.ndarray
    weights: np.ndarray

    @classmethod
    def of(cls, tokenizer: Any) -> "Markers":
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
        """The tokens that get a marker before them, and the markers' ids."""
        chances = p_s * np.where(self.schematic[spans.constructions], p_a, 1 - p_a)
        weights = self.weights[spans.constructions]
        chosen = choose(spans.starts, spans.lengths, weights, chances, rng.random(len(chances)), room)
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
    """Annotated documents with markers in them. Each follows from its index and the seed alone.

    For `annotated.map(reassemble, batched=True, with_indices=True, fn_kwargs=...)`. The stored constructs
    describe the plain tokens, so the result has a column of its own, `reassembled_ids`.
    """
    rows = []
    for index, tokens, *stored in zip(indices, *(batch[name] for name in COLUMNS), strict=True):
        spans = Spans.unpack(*map(np.asarray, stored))
        places, ids = markers.draw(spans, p_s, p_a, np.random.default_rng([seed, index]))
        rows.append(np.insert(np.asarray(tokens, np.int32), places, ids))
    return {"reassembled_ids": rows}
