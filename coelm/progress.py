"""Progress, on standard error."""

import logging
import sys
from collections.abc import Iterable
from typing import Any

from tqdm import tqdm

log = logging.getLogger("coelm")


def bar(description: str, items: Iterable[Any] | None = None, **options: Any) -> tqdm:
    """A bar for work that proves slow: live in a terminal, and a line now and then in a log file."""
    if sys.stderr.isatty():
        return tqdm(items, f"  {description}", delay=1, mininterval=0.2, leave=False, **options)
    return _Lines(items, f"  {description}", delay=30, mininterval=30, maxinterval=60, leave=False, **options)


class _Lines(tqdm):
    """Whole lines, without a terminal's control characters."""

    def display(self, msg: str | None = None, pos: int | None = None) -> None:
        if msg is None:
            print(self, file=sys.stderr, flush=True)


class Messages(logging.Handler):
    """Writes above the bars."""

    def emit(self, record: logging.LogRecord) -> None:
        line = ("warning: " if record.levelno >= logging.WARNING else "") + record.getMessage()
        if sys.stderr.isatty():
            tqdm.write(line, sys.stderr)
        else:
            print(line, file=sys.stderr, flush=True)
