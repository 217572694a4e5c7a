"""The cleaning of CoELM, Appendix D.2. It serves induction; a model's training text is never altered."""

import re
from dataclasses import replace

import ftfy

from coelm.corpus.documents import Document

_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})+")
_PHONE = re.compile(
    r"""(?=[\d(+])(?<![\w.+-])(?:
        \+\d{1,3}(?:[ .-]?\(?\d{1,4}\)?){1,2}(?:[ .-]?\d{2,4}){2,4}   # +44 20 7946 0958
      | (?:1[ .-])?(?:\(\d{3}\)[ ]?|\d{3}[.-])\d{3}[ .-]\d{4}         # (202) 555-0143
      | 0\d{2,4}[ ]\d{3,4}[ ]\d{3,4}                                  # 020 7946 0958
    )(?![\w-])""",
    re.VERBOSE,
)
_PARAGRAPH = re.compile(r"\n\s*\n|\u2029")
_SUSPECT = re.compile(r"[^\n -%'-~]")  # ftfy is slow, and leaves printable ASCII without & as it is


def clean(text: str) -> str:
    """Mend broken Unicode, normalise white space, and turn addresses and phone numbers into tags."""
    paragraphs = (_clean_paragraph(paragraph) for paragraph in _PARAGRAPH.split(text))
    return "\n\n".join(filter(None, paragraphs))


def clean_document(document: Document) -> Document:
    """A document that brings its own words stays as it is, since they point into its text."""
    return document if document.words else replace(document, text=clean(document.text))


def _clean_paragraph(text: str) -> str:
    if _SUSPECT.search(text):
        text = ftfy.fix_text(text)
    text = " ".join(text.split())
    if "@" in text:
        text = _EMAIL.sub("<EMAIL>", text)
    return _PHONE.sub("<PHONE>", text)
