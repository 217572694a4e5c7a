"""Cleans text before constructions are induced from it (CoELM, Appendix D.2). Training text is never cleaned."""

import re
from dataclasses import replace

import ftfy

from coelm.reading.documents import Document

_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})+")
_PHONE = re.compile(
    r"""(?=[\d(+])(?<![\w.+-])(?:
        \+\d{1,3}(?:[ .-]?\(?\d{1,4}\)?){1,2}(?:[ .-]?\d{2,4}){2,4}   # +44 20 7946 0958
      | (?:1[ .-])?(?:\(\d{3}\)[ ]?|\d{3}[.-])\d{3}[ .-]\d{4}         # (202) 555-0143
      | 0\d{2,4}[ ]\d{3,4}[ ]\d{3,4}                                  # 020 7946 0958
    )(?![\w-])""",
    re.VERBOSE,
)
_PARAGRAPH_BREAK = re.compile(r"\n\s*\n|\u2029")
_MAY_NEED_REPAIR = re.compile(r"[^\n -%'-~]")
"""Matches "&" and anything but printable ASCII or a line feed. ftfy is slow, and leaves all other text as it is."""


def clean(text: str) -> str:
    """Return the text with broken Unicode repaired, and with <EMAIL> and <PHONE> for addresses and phone numbers.

    White space becomes one space within a paragraph, and one blank line between paragraphs.
    """
    paragraphs = (_clean_paragraph(paragraph) for paragraph in _PARAGRAPH_BREAK.split(text))
    return "\n\n".join(paragraph for paragraph in paragraphs if paragraph)


def clean_document(document: Document) -> Document:
    """Return the document with its text cleaned. A CoNLL-U sentence is left alone, since its words point into it."""
    return document if document.words else replace(document, text=clean(document.text))


def _clean_paragraph(text: str) -> str:
    if _MAY_NEED_REPAIR.search(text):
        text = ftfy.fix_text(text)
    text = " ".join(text.split())
    if "@" in text:
        text = _EMAIL.sub("<EMAIL>", text)
    return _PHONE.sub("<PHONE>", text)
