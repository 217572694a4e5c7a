"""Seeded random samples that keep the order of what they are drawn from."""

import random
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

Item = TypeVar("Item")
Kept = TypeVar("Kept")


def sample_rows(rows: Sequence[Item], size: int | None, seed: int) -> list[Item]:
    """Return `size` of the rows, or all of them if there are no more than that or `size` is None."""
    count = min(size or len(rows), len(rows))
    places = random.Random(seed).sample(range(len(rows)), count)
    return [rows[place] for place in sorted(places)]


def sample_stream(items: Iterable[Item], size: int, seed: int, keep: Callable[[Item], Kept]) -> list[Kept]:
    """Return what `keep` makes of `size` items of a stream whose length is not known, holding only that in memory.

    This is reservoir sampling. For one seed it draws other items than `sample_rows` does.
    """
    rng = random.Random(seed)
    kept: list[tuple[int, Kept]] = []
    for number, item in enumerate(items):
        if number < size:
            kept.append((number, keep(item)))
        elif (place := rng.randrange(number + 1)) < size:
            kept[place] = number, keep(item)
    kept.sort(key=lambda numbered: numbered[0])
    return [item for _, item in kept]
