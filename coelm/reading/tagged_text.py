"""Reads vertical files (CWB, Sketch Engine) and `word_TAG` text. Each sentence becomes a document."""

import html
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import NamedTuple

from coelm.errors import CorpusError
from coelm.reading.conllu import MOST_LINES
from coelm.reading.documents import Document, GivenWord
from coelm.reading.options import Reading
from coelm.reading.tagset import UPOS

_STRUCTURE = re.compile(r"\s*<(?P<closes>/?)(?P<name>[A-Za-z_][\w.:-]*)(?P<attributes>\s[^\t]*?)?(?P<empty>/?)>\s*")
_ATTRIBUTE = re.compile(r"""([\w.:-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"']+))""")
_DECLARED_COLUMNS = re.compile(r"<!--\s*#vrt positional-attributes:(.*?)-->")
_COLUMN_ROLES = {"pos": "xpos", "tag": "xpos", "xpos": "xpos", "upos": "upos", "lemma": "lemma", "lempos": "lemma"}
_WORKS = ("text", "doc", "document", "article")
_BLOCKS = (*_WORKS, "s", "sentence", "p", "paragraph", "u", "div", "head", "chapter", "corpus")
"""No sentence crosses the edge of one of these structures. Any other, such as a name, may lie inside a sentence."""
_STOPS = (".", "?", "!")
_SAMPLE_LINES = 2000
_TAGGED_WORD = re.compile(r"[^\s:]*[^\s/][_/][^\s_/]{1,12}")


class _Word(NamedTuple):
    form: str
    upos: str = "_"
    xpos: str = "_"
    lemma: str = "_"
    is_glued: bool = False
    """Whether no space comes before the word."""


def looks_vertical(head: Sequence[str]) -> bool:
    """Return whether a file's first lines are structures such as `<s>`, and words with tabs before their tags."""
    others = [line for line in head if line.strip() and not line.lstrip().startswith("<")]
    has_structures = any(_STRUCTURE.fullmatch(line) for line in head)
    return has_structures and bool(others) and all(re.match(r"\S[^\t]{0,60}\t\S", line) for line in others)


def looks_like_word_tags(head: Sequence[str]) -> bool:
    """Return whether nearly all the words in a file's first lines have the form `word_TAG` or `word/TAG`."""
    words = [word for line in head for word in line[:1000].split()]
    return len(words) >= 3 and sum(bool(_TAGGED_WORD.fullmatch(word)) for word in words) >= 0.8 * len(words)


def read_vertical(lines: Iterator[str], reading: Reading) -> Iterator[Document]:
    """Yield the sentences of a file that has a word or a structure on each line.

    The attributes of the structures around a sentence are its metadata. Outside `<s>`, a sentence ends at a blank
    line or after a full stop, a question mark or an exclamation mark.
    """
    head = list(islice(lines, _SAMPLE_LINES))
    columns = _vertical_columns(head)
    sentences = _Sentences(reading)
    open_structures: dict[str, dict[str, str]] = {}
    is_glued = False
    for number, line in enumerate(chain(head, lines), 1):
        in_sentence = "s" in open_structures or "sentence" in open_structures
        if structure := line.lstrip().startswith("<") and _STRUCTURE.fullmatch(line):
            name = structure["name"]
            is_glued = is_glued or name == "g"
            if name not in _BLOCKS:
                continue
            yield from sentences.end()
            open_structures.pop(name, None)
            if not structure["closes"] and not structure["empty"]:
                open_structures[name] = _attributes(name, structure["attributes"] or "")
                if name in _WORKS:
                    sentences.begin_work(open_structures[name].get(f"{name}_id") or f"{reading.name}:{number}")
            sentences.metadata = {key: value for found in open_structures.values() for key, value in found.items()}
        elif not line.strip():
            if not in_sentence:
                yield from sentences.end()
        elif not line.startswith(("<!--", "<?")):
            cells = [html.unescape(cell.strip()) if ";" in cell else cell.strip() for cell in line.split("\t")]
            if not cells[0] or len(cells) <= max(columns.values(), default=0):
                reading.faults.handle_broken(f"line {number}", "a word or one of its tags is missing. Correct the line")
                continue
            given = {role: cells[index] or "_" for role, index in columns.items()}
            if "lempos" in given:
                given["lemma"] = given.pop("lempos").rsplit("-", 1)[0]
            sentences.add(_Word(cells[0], **given, is_glued=is_glued), number)
            is_glued = False
            if not in_sentence and cells[0] in _STOPS:
                yield from sentences.end()
    yield from sentences.end()


def _attributes(structure: str, written: str) -> dict[str, str]:
    """Return a structure's attributes. One that several structures may have, such as `id`, becomes `text_id`."""
    attributes = {}
    for name, *values in _ATTRIBUTE.findall(written):
        is_ambiguous = name in ("id", "n") or (structure not in _WORKS and name in ("type", "name", "title"))
        attributes[f"{structure}_{name}" if is_ambiguous else name] = html.unescape("".join(values))
    return attributes


def _vertical_columns(head: Sequence[str]) -> dict[str, int]:
    """Return the indices of the columns "upos", "xpos", and "lemma" or "lempos" that a vertical file has.

    CWB's comment may declare them. Otherwise the lemmas are the first column that often repeats the word, and the tags
    are the first that doesn't.
    """
    columns: dict[str, int] = {}
    if declared := _DECLARED_COLUMNS.search("".join(head[:5])):
        for index, name in enumerate(declared[1].split()):
            if role := _COLUMN_ROLES.get(name.rstrip("/")):
                columns.setdefault("lempos" if name == "lempos" else role, index)
        return columns

    rows = [line.rstrip("\n").split("\t") for line in head if "\t" in line and not _STRUCTURE.fullmatch(line)]
    widths = sorted(map(len, rows))
    width = widths[len(widths) // 2] if rows else 1
    rows = [row for row in rows if len(row) >= width and row[0][:1].isalpha()]
    for index in range(1, width):
        # A few tags equal their words, as in "to TO". But nearly every lemma begins as its word does.
        begins_alike = sum(row[index][:1].lower() == row[0][0].lower() for row in rows) > 0.6 * len(rows)
        has_tag_case = all(row[index].isupper() for row in rows) and not all(row[0].isupper() for row in rows)
        repeats = sum(row[index].lower() == row[0].lower() for row in rows) > len(rows) / 5
        is_lemma = repeats and begins_alike and not has_tag_case
        is_lempos = sum(row[index].lower().startswith(f"{row[0].lower()}-") for row in rows) > len(rows) / 5
        if is_lemma or is_lempos:
            if not {"lemma", "lempos"} & columns.keys():
                columns["lemma" if is_lemma else "lempos"] = index
        else:
            columns.setdefault("upos" if all(row[index] in UPOS for row in rows) else "xpos", index)
    return columns


def read_word_tags(lines: Iterator[str], reading: Reading) -> Iterator[Document]:
    """Yield the sentences of `word_TAG` or `word/TAG` text, which end with their line or after a full stop.

    If the file has one word on each line, a blank line ends a sentence instead.
    """
    head = list(islice(lines, _SAMPLE_LINES))
    sample = [word for line in head for word in line[:1000].split()]
    separator = max("_/", key=lambda mark: sum(mark in word for word in sample))
    are_universal = all(word.rpartition(separator)[2] in UPOS for word in sample if separator in word[1:-1])
    line_is_sentence = any(len(line.split(maxsplit=1)) > 1 for line in head)
    sentences = _Sentences(reading)
    for number, line in enumerate(chain(head, lines), 1):
        previous = ""
        for written in line.split():
            form, _, tag = written.rpartition(separator)
            if not form or not tag:
                if not _STRUCTURE.fullmatch(written):
                    problem = f'"{written[:40]}" is not a word with {separator} and a tag after it. Correct it'
                    reading.faults.handle_broken(f"line {number}", problem)
                continue
            if previous in _STOPS and form[0].isupper():
                yield from sentences.end()
            sentences.add(_Word(form, upos=tag) if are_universal else _Word(form, xpos=tag), number)
            previous = form
        if line_is_sentence or not line.strip() or previous in _STOPS:
            yield from sentences.end()
    yield from sentences.end()


class _Sentences:
    """Gathers a file's words, and turns them into a document whenever a sentence ends."""

    def __init__(self, reading: Reading) -> None:
        self.metadata: Mapping[str, str] = {}
        self._reading = reading
        self._words: list[_Word] = []
        self.begin_work(reading.name)

    def begin_work(self, name: str) -> None:
        """Give the sentences from here on ids such as `name#1`."""
        self._work = name
        self._count = 0

    def add(self, word: _Word, line_number: int) -> None:
        """Add a word to the present sentence."""
        self._words.append(word)
        if len(self._words) > MOST_LINES:
            raise CorpusError(
                f"{self._reading.faults.source}, line {line_number}: a sentence has over {MOST_LINES:,} words. "
                "Mark where sentences end."
            )

    def end(self) -> Iterator[Document]:
        """Yield the present sentence, if it has any words, and begin the next."""
        if not self._words:
            return
        text = ""
        words = []
        for word in self._words:
            text += word.form if word.is_glued or not text else f" {word.form}"
            words.append(
                GivenWord(word.form, word.upos, word.xpos, -1, len(text) - len(word.form), len(text), word.lemma)
            )
        self._words = []
        self._count += 1
        yield self._reading.document(f"{self._work}#{self._count}", text, self._work, self.metadata, tuple(words))
