"""Reads the text of a PDF file, without its page numbers and running heads."""

import io
import logging
import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from statistics import median

from coelm.errors import CorpusError, first_line
from coelm.progress import warn_once
from coelm.reading.documents import Document
from coelm.reading.options import Reading
from coelm.reading.prose import read_plain_text
from coelm.storage.inputs import InputFile
from coelm.storage.text import LONGEST_LINE

_FEWEST_REPEATS = 3
_SHORT_LINE = 0.6


def read_pdf(file: InputFile, reading: Reading) -> Iterator[Document]:
    """Yield the file's pages as one text, in which a sentence goes on from one page to the next."""
    from pypdf import PdfReader

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    with file.open() as stream:
        data = stream.read()
    pages: list[list[str]] = []
    size = 0
    try:
        pdf = PdfReader(io.BytesIO(data))
        about = {"title": pdf.metadata.title, "author": pdf.metadata.author} if pdf.metadata else {}
        for page in pdf.pages:
            text = page.extract_text().encode(errors="replace").decode()
            pages.append([line.strip() for line in text.strip().splitlines()])
            if (size := size + len(text)) > LONGEST_LINE:
                raise ValueError(f"it has over {LONGEST_LINE:,} characters")
    except Exception as error:  # A damaged file can make pypdf raise nearly anything.
        place = f", page {len(pages) + 1}," if pages else ""
        raise CorpusError(f"{file}{place} can't be read as a PDF ({first_line(error)}). Save it as text.") from None
    if not any(pages):
        reading.faults.handle_broken("every page", "there is no text, as in a scan. Have it recognised (OCR) first")
    elif blank := [str(number) for number, page in enumerate(pages, 1) if not page]:
        warn_once(f"{file} has no text on these pages, which may be scans: {', '.join(blank[:10])}.")
    metadata = {name: str(value) for name, value in about.items() if value}
    return read_plain_text(_in_paragraphs(list(_body_lines(pages))), reading, metadata)


def _body_lines(pages: list[list[str]]) -> Iterator[str]:
    """Yield the pages' lines, but for a first or last one that is a number, or that recurs with other numbers."""
    edges = Counter(shape for page in pages for shape in set(map(_shape, page[:1] + page[-1:])))
    for page in pages:
        for number, line in enumerate(page):
            is_at_edge = number in (0, len(page) - 1) and len(page) > 1
            recurs = edges[_shape(line)] >= max(_FEWEST_REPEATS, len(pages) / 3) and not line.endswith((".", "?", "!"))
            if not is_at_edge or not (recurs or re.fullmatch(r"\W*\d+\W*", line)):
                yield line


def _shape(line: str) -> str:
    return re.sub(r"\d+", "0", line)


def _in_paragraphs(lines: list[str]) -> Iterator[str]:
    """Yield the lines with a blank one after each heading or paragraph, which is a short line before a capital."""
    width = median(map(len, lines)) if lines else 0
    for line, following in pairwise([*lines, ""]):
        yield f"{line}\n"
        if len(line) < _SHORT_LINE * width and following[:1].isupper() and not line.endswith((",", "-")):
            yield "\n"
