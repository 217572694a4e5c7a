"""Chooses the reader for a file, by its suffix or else by its first lines."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice

from coelm.progress import warn_once
from coelm.reading import tables, tagged_text
from coelm.reading.conllu import read_conllu
from coelm.reading.delimited import csv_rows
from coelm.reading.documents import Document
from coelm.reading.faults import FaultHandler
from coelm.reading.options import Reading, ReadingOptions
from coelm.reading.prose import read_markdown, read_plain_text
from coelm.reading.word_files import read_word_file
from coelm.reading.xml_documents import read_xml
from coelm.reading.xml_events import xml_events
from coelm.storage.inputs import DAMAGE, InputFile, format_suffix
from coelm.storage.text import read_pieces, whole_lines

_JSON = {".jsonl", ".ndjson", ".json"}
TABLE_SUFFIXES = {*_JSON, ".csv", ".tsv", ".parquet"}
_CONLLU = {".conllu", ".conllup", ".cupt"}
_VERTICAL = {".vrt", ".vert", ".vertical"}
_XML = {".xml", ".tei"}
_MARKDOWN = {".md", ".markdown"}
STRUCTURED_SUFFIXES = {*TABLE_SUFFIXES, *_CONLLU, *_VERTICAL, *_XML}
CORPUS_SUFFIXES = {*STRUCTURED_SUFFIXES, *_MARKDOWN, ".txt", ".text", ".docx", ".zip"}

_HEAD_LINES = 50
_JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"[^"]*"\s*:')
"""Matches the start of a JSON object, or of an array of objects, up to the first colon."""
_CONLLU_FIRST_WORD = re.compile(r"1(-\d+)?(\t[^\t]+){9}")
"""Matches the line of a sentence's first word in CoNLL-U."""
_XML_START = re.compile(r"\s*<(\?xml\s|TEI\b|teiCorpus\b)")
_DECLARED_CODE_PAGE = re.compile(
    rb"""<\?xml[^>]*encoding=["'](?!utf|iso-8859-1["']|us-ascii|windows-1252)([\w-]+)""", re.IGNORECASE
)
"""Matches the encoding that an XML file declares, unless it is one that is often declared wrongly."""


def table_rows(file: InputFile, text_column: str | None, faults: FaultHandler, quotes: str | None) -> tables.Rows:
    """Return the rows of a JSON, Parquet, CSV or TSV file."""
    suffix = format_suffix(file.path)
    if suffix in _JSON:
        return tables.json_rows(file, text_column or "file", faults)
    if suffix == ".parquet":
        return tables.parquet_rows(file)
    return csv_rows(file, text_column, faults, quotes)


def read_file(file: InputFile, reading: Reading, options: ReadingOptions) -> Iterator[Document]:
    """Return an iterator over the documents of a file."""
    suffix = format_suffix(file.path)
    if suffix in TABLE_SUFFIXES:
        rows = table_rows(file, options.text_column, reading.faults, options.quotes)
        return tables.documents_in(rows, options.text_column, reading)
    if suffix == ".docx":
        return read_word_file(file, reading)
    if suffix in _XML and not file.encoding:
        file = replace(file, encoding=_declared_code_page(file))

    remaining = read_pieces(file, reading.faults.handle_broken)
    head = list(islice(remaining, 1))
    if head and head[0].endswith("\n"):  # A file on one long line is not read ahead.
        head += islice(remaining, _HEAD_LINES)
    pieces = chain(head, remaining)
    lines = whole_lines(pieces, file)
    opening = "".join(line[:200] for line in head[:5])
    first_after_comments = next((line for line in head if line.strip() and not line.startswith("#")), "")

    if suffix in _CONLLU or "global.columns" in opening[:30] or _CONLLU_FIRST_WORD.fullmatch(first_after_comments):
        return read_conllu(lines, reading)
    if suffix in _VERTICAL or tagged_text.looks_vertical(head):
        return tagged_text.read_vertical(lines, reading)
    if suffix in _XML or (suffix not in (".txt", ".text") and _XML_START.match(opening)):
        return read_xml(xml_events(pieces, str(file)), reading)
    if _JSON_START.match(opening):
        rows = tables.json_rows(file, options.text_column, reading.faults, pieces)
        return tables.documents_in(rows, options.text_column, reading)
    if suffix in _MARKDOWN:
        return read_markdown(lines, reading)
    if options.word_tags:
        return tagged_text.read_word_tags(lines, reading)
    if tagged_text.looks_like_word_tags(head):
        warn_once(
            f"{file} looks like word_TAG or word/TAG, but is read as plain text. To use its tags, pass --word-tags."
        )
    elif _XML_START.match(opening):
        warn_once(f"{file} looks like XML, but is read as plain text. To leave its markup out, name it .xml.")
    return read_plain_text(lines, reading)


def _declared_code_page(file: InputFile) -> str | None:
    """Return the code page that an XML file declares, or None if it declares none that Python knows."""
    try:
        with file.open() as stream:
            declared = _DECLARED_CODE_PAGE.match(stream.peek())
        return codecs.lookup(declared[1].decode()).name if declared else None
    except (LookupError, OSError, *DAMAGE):  # Reading the file will report any damage.
        return None
