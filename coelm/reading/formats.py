"""Chooses the reader for a file, by its suffix or else by its first lines."""

import codecs
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice

from coelm.progress import warn_once
from coelm.reading import tables, tagged_text
from coelm.reading.conllu import read_conllu
from coelm.reading.delimited import csv_rows
from coelm.reading.documents import Document
from coelm.reading.epub import read_epub
from coelm.reading.faults import FaultHandler
from coelm.reading.html_pages import Page
from coelm.reading.options import Reading, ReadingOptions
from coelm.reading.pdf import read_pdf
from coelm.reading.prose import read_markdown, read_plain_text
from coelm.reading.subtitles import read_subtitles
from coelm.reading.transcripts import read_chat
from coelm.reading.word_files import read_word_file
from coelm.reading.workbooks import top_cells, workbook_rows
from coelm.reading.xml_documents import read_xml
from coelm.reading.xml_events import xml_events
from coelm.storage.inputs import DAMAGE, InputFile, format_suffix
from coelm.storage.text import read_pieces, whole_lines

_JSON = {".jsonl", ".ndjson", ".json"}
TABLE_SUFFIXES = {*_JSON, ".csv", ".tsv", ".parquet", ".xlsx"}
_CONLLU = {".conllu", ".conllup", ".cupt"}
_VERTICAL = {".vrt", ".vert", ".vertical"}
_XML = {".xml", ".tei"}
_MARKDOWN = {".md", ".markdown"}
STRUCTURED_SUFFIXES = {*TABLE_SUFFIXES, *_CONLLU, *_VERTICAL, *_XML}
_HTML = {".html", ".htm", ".xhtml"}
_SUBTITLES = {".srt", ".vtt"}
_PACKED = {".docx": read_word_file, ".epub": read_epub, ".pdf": read_pdf}
CORPUS_SUFFIXES = {*STRUCTURED_SUFFIXES, *_MARKDOWN, *_HTML, *_SUBTITLES, *_PACKED, ".cha", ".txt", ".text", ".zip"}

_HEAD_LINES = 50
_OUR_TABLE = re.compile(
    rb"""(?x) (\xef\xbb\xbf)? (
      id .left .text .right .start .end \b | id .pattern .text .start .end \b | hit .keep .notes \b
    | \{ "id": .{0,500}? "(left|constructs)": | \{ \s* "hits": \s \d+, \s* "words":
    )"""
)
"""Matches how a concordance, a coded sheet and the output of `coelm match` begin."""
_JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"[^"]*"\s*:')
"""Matches the start of a JSON object, or of an array of objects, up to the first colon."""
_CONLLU_FIRST_WORD = re.compile(r"1(-\d+)?(\t[^\t]+){9}")
"""Matches the line of a sentence's first word in CoNLL-U."""
_HTML_START = re.compile(r"\s*(<\?xml[^>]*>\s*)?(<!doctype html|<html\b)", re.IGNORECASE)
_SUBTITLES_START = re.compile(r"\s*(WEBVTT\s|\d+\s*\n\d+:\d\d:\d\d[,.]\d+ --> )")
_XML_START = re.compile(r"\s*<(\?xml\s|TEI\b|teiCorpus\b)")
_DECLARED_CODE_PAGE = re.compile(
    rb"""<(?:\?xml[^>]*encoding|meta[^>]*charset)=["']?(?!utf|iso-8859-1\b|us-ascii|windows-1252)(\w[\w-]+)""",
    re.IGNORECASE,
)
"""Matches the encoding that an XML file declares, unless it is one that is often declared wrongly."""


def table_rows(file: InputFile, text_column: str | None, faults: FaultHandler, quotes: str | None) -> tables.Rows:
    """Return the rows of a JSON, Parquet, Excel, CSV or TSV file."""
    suffix = format_suffix(file.path)
    if suffix in _JSON:
        return tables.json_rows(file, text_column or "file", faults)
    if suffix == ".parquet":
        return tables.parquet_rows(file)
    if suffix == ".xlsx":
        return workbook_rows(file, text_column)
    return csv_rows(file, text_column, faults, quotes)


def read_file(file: InputFile, reading: Reading, options: ReadingOptions) -> Iterator[Document]:
    """Return an iterator over the documents of a file."""
    suffix = format_suffix(file.path)
    if suffix in TABLE_SUFFIXES:
        rows = table_rows(file, options.text_column, reading.faults, options.quotes)
        return tables.documents_in(rows, options.text_column, reading)
    if suffix in _PACKED:
        return _PACKED[suffix](file, reading)
    if suffix in {*_XML, *_HTML} and not file.encoding:
        file = replace(file, encoding=_declared_code_page(file))

    remaining = read_pieces(file, reading.faults.handle_broken)
    head = list(islice(remaining, 1))
    if head and head[0].endswith("\n"):  # A file on one long line is not read ahead.
        head += islice(remaining, _HEAD_LINES)
    pieces = chain(head, remaining)
    lines = whole_lines(pieces, file)
    opening = "".join(line[:200] for line in head[:5])
    first_after_comments = next((line for line in head if line.strip() and not line.startswith("#")), "")

    if suffix in _HTML or _HTML_START.match(opening):
        return _read_html(pieces, reading)
    if suffix in _SUBTITLES or _SUBTITLES_START.match(opening):
        return read_subtitles(lines, reading)
    if suffix == ".cha" or opening.startswith(("@UTF8\n", "@Begin\n")):
        return read_chat(lines, reading)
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


def is_by_product(file: InputFile, text_column: str) -> bool:
    """Return whether a file in a folder is about the corpus: a page or a table of ours, or a workbook without texts."""
    suffix = format_suffix(file.path)
    if suffix in _HTML:
        return b'<meta name="generator" content="coelm">' in _first_bytes(file)[:200]
    if suffix == ".xlsx":
        names = top_cells(file)
        is_concordance = all(tables.find_column(names, column) for column in ("left", "right", "start", "end"))
        return is_concordance or not tables.find_column(names, text_column)
    return suffix in (".csv", ".tsv", ".json", ".jsonl") and bool(_OUR_TABLE.match(_first_bytes(file)))


def _read_html(pieces: Iterable[str], reading: Reading) -> Iterator[Document]:
    page = Page()
    lines = page.paragraphs(pieces)
    first = list(islice(lines, 1))
    return read_plain_text(chain(first, lines), reading, page.metadata)


def _first_bytes(file: InputFile) -> bytes:
    """Return the start of a file, or nothing if it is damaged, which reading it will report."""
    try:
        with file.open() as stream:
            return stream.peek()
    except (OSError, *DAMAGE):
        return b""


def _declared_code_page(file: InputFile) -> str | None:
    """Return the code page that XML or HTML declares, or None if it declares none that Python knows."""
    try:
        declared = _DECLARED_CODE_PAGE.search(_first_bytes(file)[:2000])
        return codecs.lookup(declared[1].decode()).name if declared else None
    except LookupError:
        return None
