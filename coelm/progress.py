"""Shows progress bars and log messages on standard error."""

import logging
import re
import sys
from collections.abc import Iterable
from functools import cache
from typing import Any

from tqdm import tqdm

log = logging.getLogger("coelm")
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def without_controls(text: str) -> str:
    """Return a text without the control characters by which a corpus could drive the terminal."""
    return text if text.isprintable() else _CONTROLS.sub("\ufffd", text)


@cache
def warn_once(message: str) -> None:
    """Warn, unless this process has given the same warning before, as it might on each reading of a file."""
    log.warning(message)


def progress_bar(description: str, items: Iterable[Any] | None = None, **options: Any) -> tqdm:
    """Return a progress bar that appears only if the work proves slow. `options` are passed on to tqdm.

    In a terminal, the bar is redrawn in place. In a log file, it prints a line at most every 30 seconds.
    """
    if sys.stderr.isatty():
        return tqdm(items, without_controls(f"  {description}"), delay=1, mininterval=0.2, leave=False, **options)
    return _LogFileBar(
        items, without_controls(f"  {description}"), delay=30, mininterval=30, maxinterval=60, leave=False, **options
    )


class _LogFileBar(tqdm):
    """A progress bar that prints whole lines, without a terminal's control characters."""

    def display(self, msg: str | None = None, pos: int | None = None) -> None:
        # tqdm passes an empty message to erase the bar, and a log file has nothing to erase.
        if msg is None:
            print(self, file=sys.stderr, flush=True)


class LogHandler(logging.Handler):
    """Writes log messages to standard error. In a terminal, they appear above any progress bars."""

    def emit(self, record: logging.LogRecord) -> None:
        line = without_controls(record.getMessage())
        if record.levelno >= logging.WARNING:
            line = f"warning: {line}"
        if sys.stderr.isatty():
            tqdm.write(line, sys.stderr)
        else:
            print(line, file=sys.stderr, flush=True)
