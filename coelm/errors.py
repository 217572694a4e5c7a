"""What a user can get wrong. Each message names the place and the fix."""

from collections.abc import Iterable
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


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A sentence that suggests the nearest choice, with a space before it; empty if none is near."""
    near = get_close_matches(word, list(choices), n=1)
    return f" Did you mean {near[0]}?" if near else ""


def first_line(error: BaseException) -> str:
    """The gist of a library's error, to quote in one of ours."""
    return next(iter(str(error).strip().splitlines()), type(error).__name__).rstrip(".")
