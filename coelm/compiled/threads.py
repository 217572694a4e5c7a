"""Spreads work over the machine's cores. Threads are enough, since our kernels release the interpreter's lock."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def in_order(work: Callable[[Item], Result], items: Iterable[Item], workers: int) -> Iterator[Result]:
    """Yield what `map` does, while so many `workers` are at the next items.

    The first item is done alone, so that what `work` loads is loaded once, and a short text needs no thread.
    """
    items = iter(items)
    yield from map(work, islice(items, 1) if workers > 1 else items)
    running: deque[Future[Result]] = deque()
    pool = ThreadPoolExecutor(workers)
    try:
        while True:
            try:
                item = next(items)
            except StopIteration:
                break
            except Exception as error:  # An item that can't be read fails in its turn, after the results before it.
                running.append(Future())
                running[-1].set_exception(error)
                break
            running.append(pool.submit(work, item))
            if len(running) > 2 * workers:  # The workers go on while a slow item is waited for.
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
