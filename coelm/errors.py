"""The errors that a user can cause, and help with wording them. Each message names the place and the fix."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class CoelmError(ValueError):
    """Raised for a mistake in the input, such as a broken corpus, pattern or setting.

    The message names the place and the fix. The command line prints it without a traceback, and exits with status 2.
    """


class CorpusError(CoelmError):
    """A corpus is missing, broken or too small."""


class PatternError(CoelmError):
    """A pattern can't be read. If it is known, `place` is the index of the character where it goes wrong."""

    def __init__(self, message: str, place: int | None = None) -> None:
        super().__init__(message)
        self.place = place


class SettingsError(CoelmError):
    """A recipe, flag or argument is wrong."""


class StorageError(CoelmError):
    """A stored inventory, corpus or model is missing, broken, too new, or belongs to other work."""


class TrainingError(CoelmError):
    """A training run had to stop. Its last good checkpoint is kept."""


class Stopped(BaseException):
    """Raised when a signal has asked a run to stop and the run has saved its work. `signal` is the signal's number.

    Like KeyboardInterrupt, it is not an Exception, so that no `except Exception` swallows it.
    """

    def __init__(self, signal: int, message: str) -> None:
        super().__init__(message)
        self.signal = signal


@contextmanager
def needs_extra(extra: str, purpose: str) -> Iterator[None]:
    """Turn an ImportError inside the block into an error that says how to install the optional `extra`.

    `purpose` names what needs the package, and begins the message: "Near de-duplication needs datasketch."
    """
    try:
        yield
    except ImportError as error:
        raise SettingsError(
            f'{purpose} needs {error.name}. In coelm\'s folder, install it with: pip install ".[{extra}]"'
        ) from None


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """Return " Did you mean X?" for the choice that is nearest to `word`, or an empty string if none is near."""
    nearest = get_close_matches(word, list(choices), n=2)
    if not nearest:
        return ""
    # One wrong key is the likeliest slip, so such a choice wins even if difflib ranks it second.
    best = next((choice for choice in nearest if _differ_in_one_character(choice, word)), nearest[0])
    return f" Did you mean {best}?"


def _differ_in_one_character(first: str, second: str) -> bool:
    return len(first) == len(second) and sum(a != b for a, b in zip(first, second, strict=True)) == 1


def first_line(error: BaseException) -> str:
    """Return the first line of a library's error without its full stop, so that one of our messages can quote it.

    An error without a message gives the name of its class.
    """
    lines = str(error).strip().splitlines()
    return lines[0].rstrip(".") if lines else type(error).__name__


def is_out_of_memory(error: BaseException) -> bool:
    """Return whether an error says that memory ran out. torch's errors for that are no `MemoryError`."""
    is_torchs = isinstance(error, RuntimeError) and re.search(r"out of memory|can't allocate memory", str(error))
    return isinstance(error, MemoryError) or bool(is_torchs)
