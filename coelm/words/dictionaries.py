"""Looks up the lemmas of a language's known forms. No rule for endings can tell that "fed" is a form of "feed"."""

import gzip
import unicodedata
import zlib
from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from importlib.metadata import version

from coelm.storage import RESOURCES

ENGLISH_FORMS = RESOURCES / "forms-en.tsv.gz"
"""Each line has a form, a tab, and the form's readings. `scripts/forms_en.py` makes this file."""

_KEEPS_ITS_FORM = {"JJ": ("VBN", "VBG"), "NN": ("VBG",), "RB": ("VBN", "VBG")}
"""A participle that serves as an adjective or a noun, as in "a broken cup", is its own lemma."""


def english_lemma(form: str, xpos: str) -> str:
    """Return the lemma of a folded English form that has this Penn tag, or "" if the dictionary lacks the form.

    The tag may be wrong. A form that never has it still gets one of its own lemmas.
    """
    readings = [reading.split(" ") for reading in _english_forms().get(form, "").split("|") if reading]
    lemmas = dict(reversed(readings))
    same_class = [lemma for tag, lemma in readings if tag[0] == xpos[0]]
    if xpos == "VBP":
        xpos = "VB"
    if xpos in lemmas or same_class or not readings:
        return lemmas.get(xpos) or next(iter(same_class), "")
    is_own_lemma = form in lemmas.values() or any(tag in lemmas for tag in _KEEPS_ITS_FORM.get(xpos, ()))
    return form if is_own_lemma else readings[0][1]


def english_tags(form: str) -> set[str]:
    """Return the Penn tags that a folded English form can have."""
    return {reading.partition(" ")[0] for reading in _english_forms().get(form, "").split("|")}


def is_only_plural(form: str) -> bool:
    """Return whether a folded English form is an irregular plural and nothing else, so that it is hardly a name."""
    tag, _, lemma = _english_forms().get(form, "").partition(" ")
    return tag == "NNS" and not form.endswith("s") and lemma != form and lemma.isalnum()


@cache
def english_forms_by_lemma() -> dict[str, list[str]]:
    """Return the forms that the English dictionary has for each lemma."""
    forms = defaultdict(list)
    for form, readings in _english_forms().items():
        for reading in readings.split("|"):
            forms[reading.partition(" ")[2]].append(form)
    return dict(forms)


@cache
def _english_forms() -> dict[str, str]:
    cells = gzip.decompress(ENGLISH_FORMS.read_bytes()).decode().replace("\n", "\t").split("\t")
    return dict(zip(cells[::2], cells[1::2], strict=False))


@cache
def lemmas_by_form(language: str) -> Mapping[str, str]:
    """Return simplemma's dictionary of a language. It has one lemma for each form, and no parts of speech."""
    from simplemma.strategies import DefaultDictionaryFactory

    return DefaultDictionaryFactory().get_dictionary(language)


def has_dictionary(language: str) -> bool:
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    return language in SUPPORTED_LANGUAGES


@cache
def dictionary_version(language: str) -> str:
    """Return a text that changes whenever a language's dictionary does."""
    return f"{zlib.crc32(ENGLISH_FORMS.read_bytes()):08x}" if language == "en" else version("simplemma")


def without_acute(word: str) -> str:
    """Return a word without its acute accents, which old spellings and attached pronouns add."""
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", word).replace("\u0301", ""))
