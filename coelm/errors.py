"""What a user can get wrong. Each message names the place and the fix."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class CoelmError(ValueError):
    """A mistake in the input. The command line prints it without a traceback and exits with 2."""


class CorpusError(CoelmError):
    """A corpus is missing, broken or too small."""


class PatternError(CoelmError):
    """A pattern can't be read."""


class SettingsError(CoelmError):
    """A recipe, flag or argument is wrong."""


class StorageError(CoelmError):
    """A stored inventory, corpus or model is missing, broken, too new, or belongs to other work."""


class TrainingError(CoelmError):
    """A run had to stop. Its last good checkpoint is kept."""


class Stopped(BaseException):
    """A signal ended the work, after it was saved."""

    def __init__(self, signal: int, message: str) -> None:
        super().__init__(message)
        self.signal = signal


@contextmanager
def needs_extra(extra: str, purpose: str) -> Iterator[None]:
    """Around the import of an optional package."""
    try:
        yield
    except ImportError as error:
        raise SettingsError(
            f'{purpose} needs {error.name}. In coelm\'s folder, install it with: pip install ".[{extra}]"'
        ) from None


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A sentence that suggests the nearest choice, with a space before it; empty if none is near."""
    near = get_close_matches(word, list(choices), n=2)
    slips = [c for c in near if len(c) == len(word) and sum(a != b for a, b in zip(c, word, strict=True)) == 1]
    return f" Did you mean {(slips or near)[0]}?" if near else ""


def first_line(error: BaseException) -> str:
    """The gist of a library's error, to quote in one of ours."""
    return next(iter(str(error).strip().splitlines()), type(error).__name__).rstrip(".")
