"""Names the built-in parsers, and tells which language a text is in."""

import re
from collections.abc import Iterable
from pathlib import Path

import pycld2

from coelm.errors import CorpusError, SettingsError
from coelm.settings.induction import LANGUAGES
from coelm.storage import RESOURCES

BUILTIN = "builtin"
"""The name of the English parser. That of another language has its code too, as in "builtin-de"."""

_LEAST_PERCENTAGE = 80
_FEWEST_BYTES = 28
_FEWEST_BYTES_TO_REFUSE = 200
"""A few names or a quotation can make a short English text look like Latin or Danish."""
_TOO_LIKE = {"sco": "en", "gl": "pt"}
"""Old or regional spellings are often taken for these neighbours."""


def builtin_tagger(language: str) -> str:
    """Return the name of a language's built-in parser. `model_file` refuses it if we have none."""
    return BUILTIN if language in ("", "en") else f"{BUILTIN}-{language}"


def language_of(tagger: str) -> str:
    """Return the language of a built-in parser, or "" for any other tagger."""
    found = re.fullmatch(rf"{BUILTIN}(?:-([A-Za-z-]+))?", tagger)
    return (found[1] or "en") if found else ""


def is_lacking(tagger: str) -> bool:
    """Return whether a name stands for the built-in parser of a language that has none."""
    return language_of(tagger) not in ("", *LANGUAGES)


def model_file(language: str) -> Path:
    """Return the file of a language's built-in parser."""
    if language not in LANGUAGES:
        raise CorpusError(
            f"The text is in {language_name(language)}, and coelm has no tagger for that. Search for plain words, name "
            "a file that is tagged already, or pass --tagger with a spaCy pipeline or a file from coelm train-tagger. "
            f"If the language is one of {', '.join(LANGUAGES)}, pass --language."
        )
    return RESOURCES / f"parser-{language}.safetensors"


def language_name(language: str) -> str:
    """Return a language's name in English, given its code."""
    return next((name.title() for name, code in pycld2.LANGUAGES if code == language), language)


def check_language(language: str) -> None:
    """Refuse a language that was asked for, unless it is built in."""
    if language not in LANGUAGES:
        raise SettingsError(
            f"There is no parser for {language}. Choose one of {', '.join(LANGUAGES)}, or pass --tagger."
        )


def detect_language(texts: Iterable[str]) -> str:
    """Return the code of the language that some texts are in, or "" if they are too short or too mixed to tell."""
    sample = re.sub(r"[^\w'’]+", " ", " ".join(texts))
    is_reliable, size, ((_, code, percentage, _), *_) = pycld2.detect(sample, isPlainText=True)
    language = _TOO_LIKE.get(code, code)
    fewest_bytes = _FEWEST_BYTES if language in LANGUAGES else _FEWEST_BYTES_TO_REFUSE
    return language if is_reliable and percentage >= _LEAST_PERCENTAGE and size >= fewest_bytes else ""
