"""Progress, on standard error."""

import logging
import sys
from collections.abc import Iterable
from typing import Any

from tqdm import tqdm

log = logging.getLogger("coelm")


def bar(description: str, items: Iterable[Any] | None = None, **options: Any) -> tqdm:
    """A bar for work that proves slow: live in a terminal, and a line now and then in a log file."""
    live = sys.stderr.isatty()
    pause = 0.2 if live else 30
    return tqdm(items, f"  {description}", delay=max(pause, 1), mininterval=pause, leave=False, **options)


class Messages(logging.Handler):
    """Writes above the bars."""

    def emit(self, record: logging.LogRecord) -> None:
        prefix = "warning: " if record.levelno >= logging.WARNING else ""
        tqdm.write(prefix + record.getMessage(), sys.stderr)
