"""Shows progress bars and log messages on standard error."""

import logging
import os
import re
import sys
import time
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

log = logging.getLogger("coelm")
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def without_controls(text: str) -> str:
    """Return a text without the control characters by which a corpus could drive the terminal."""
    return text if text.isprintable() else _CONTROLS.sub("\ufffd", text)


@cache
def warn_once(message: str) -> None:
    """Warn, unless this process has given the same warning before, as it might on each reading of a file."""
    log.warning(message)


def progress_bar(description: str, items: Iterable[Any] | None = None, **options: Any) -> Any:
    """Return a progress bar that appears only if the work proves slow. `options` are passed on to tqdm.

    In a terminal, the bar is redrawn in place. In a log file, it prints a line every 30 seconds, or every
    COELM_PROGRESS_SECONDS.
    """
    from tqdm import tqdm

    class LogFileBar(tqdm):
        """A progress bar that prints whole lines, without a terminal's control characters."""

        def display(self, msg: str | None = None, pos: int | None = None) -> None:
            # tqdm passes an empty message to erase the bar, and a log file has nothing to erase.
            if msg is None:
                print(self, file=sys.stderr, flush=True)

    title = without_controls(f"  {description}")
    if sys.stderr.isatty():
        return tqdm(items, title, delay=1, mininterval=0.2, leave=False, **options)
    seconds = float(os.environ.get("COELM_PROGRESS_SECONDS", 30))
    return LogFileBar(items, title, delay=seconds, mininterval=seconds, maxinterval=2 * seconds, leave=False, **options)


def with_late_progress(description: str, items: Iterable[Any], unit: str) -> Iterator[Any]:
    """Yield the items, with a bar once they have taken a second. tqdm is slower to load than an index is to search."""
    items, began = iter(items), time.monotonic()
    for count, item in enumerate(items, 1):
        yield item
        if time.monotonic() > began + 1:
            yield from progress_bar(description, items, unit=unit, initial=count)


class LogHandler(logging.Handler):
    """Writes log messages to standard error. In a terminal, they appear above any progress bars."""

    def emit(self, record: logging.LogRecord) -> None:
        line = without_controls(record.getMessage())
        if record.levelno >= logging.WARNING:
            line = f"warning: {line}"
        if sys.stderr.isatty():
            from tqdm import tqdm

            tqdm.write(line, sys.stderr)
        else:
            print(line, file=sys.stderr, flush=True)
