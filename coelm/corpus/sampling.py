"""Seeded random samples that keep the order of what they are drawn from."""

import random
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from operator import itemgetter
from typing import Generic, TypeVar

Item = TypeVar("Item")
Kept = TypeVar("Kept")


def sample_rows(rows: Sequence[Item], size: int | None, seed: int) -> list[Item]:
    """Return `size` of the rows, or all of them if there are no more than that or `size` is None."""
    count = min(size or len(rows), len(rows))
    places = random.Random(seed).sample(range(len(rows)), count)
    return [rows[place] for place in sorted(places)]


class Reservoir(Generic[Item]):
    """Keeps a random sample of a stream whose length is not known, and holds only that in memory."""

    def __init__(self, size: int, seed: int) -> None:
        self._size = size
        self._seed = seed
        self._rng = random.Random(seed)
        self._kept: list[tuple[int, Item]] = []
        self._count = 0

    def offer(self, make: Callable[[], Item]) -> None:
        """Count the stream's next item, and make it only if it is drawn."""
        if self._count < self._size:
            self._kept.append((self._count, make()))
        elif (place := self._rng.randrange(self._count + 1)) < self._size:
            self._kept[place] = self._count, make()
        self._count += 1

    def sample(self, size: int | None = None) -> list[Item]:
        """Return the items that were drawn, or `size` of them, in the stream's order."""
        return sample_rows([item for _, item in sorted(self._kept, key=itemgetter(0))], size, self._seed)


def sample_stream(items: Iterable[Item], size: int, seed: int, keep: Callable[[Item], Kept]) -> list[Kept]:
    """Return what `keep` makes of `size` items of a stream. For one seed, it draws other items than `sample_rows`."""
    reservoir = Reservoir[Kept](size, seed)
    for item in items:
        reservoir.offer(partial(keep, item))
    return reservoir.sample()
