"""Writes tagged words as CoNLL-U, and notes their constructs in the MISC column as UCxn does."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import pairwise

import numpy as np

from coelm.matching.hits import Hit, Hits
from coelm.progress import without_controls
from coelm.reading.documents import Document
from coelm.reports.text_columns import Cells, Lines
from coelm.words.characters import KINDS, MODIFIER, PARAGRAPH
from coelm.words.table import Column, Tagged

_COLUMN_COUNT = 10
_EMPTY_CELLS = "\t_" * 7 + "\t"
_SPACINGS = ("_", "SpaceAfter=No")
_ID, _LEMMA, _UPOS, _XPOS, _FEATS, _HEAD, _DEPS, _MISC = 0, 2, 3, 4, 5, 6, 8, 9
"""The indices of the columns that are read or changed here."""
_ESCAPES = str.maketrans({sign: f"%{ord(sign):02X}" for sign in "%,|=_:.#"} | {" ": "_"})
"""Turns a pattern into a name without spaces, and without the characters that separate things in the MISC column."""


def as_conllu(found: Iterable[Hits], all_slots: bool = False) -> Iterator[str]:
    """Yield the lines of CoNLL-U for some batches, with their word tables' columns and their hits.

    A sentence that came from a CoNLL-U file keeps everything else that its lines held. A slot is noted if it has
    a name or a role, or with `all_slots`.
    """
    earlier_sentences = 0  # These are in the earlier pieces of the present document.
    names = _SentenceNames()
    for hits in found:
        words = hits.table.words
        notes = _Notes(hits, all_slots)
        raw = _RawText(hits.table, notes)
        for place, document in enumerate(hits.documents):
            bounds = words.sentences_of(place).tolist()
            if not document.offset:
                earlier_sentences = 0
            if document.words:
                lines = (*document.lines, "") if document.lines else _given_lines(document, names)
                yield from _filled_in(lines, hits.table, words.documents.item(place), notes)
            else:
                yield "".join(raw.sentences(document, bounds, earlier_sentences, names))
            earlier_sentences += len(bounds) - 1


def _filled_in(lines: Iterable[str], tagged: Tagged, first_word: int, notes: "_Notes") -> Iterator[str]:
    """Yield a document's lines with the notes, and with the word table's columns from `first_word` on."""
    word = first_word
    for line in lines:
        cells = line.split("\t")
        # Comments, blank lines, multiword tokens (1-2) and empty nodes (1.1) pass through unchanged.
        if len(cells) == _COLUMN_COUNT and cells[_ID].isdecimal():
            before_sentence = word - int(cells[_ID])
            cells[_UPOS], cells[_XPOS] = tagged.tagset[tagged.tags[word]]
            if tagged.lemmas:
                cells[_LEMMA] = tagged.lemmas[word] or "_"
            if tagged.features:
                cells[_FEATS] = tagged.features[word]
            if tagged.heads is not None and tagged.relations:
                head = tagged.heads[word]
                arc = [str(head - before_sentence if head >= 0 else 0), tagged.relations[word]]
                if arc != cells[_HEAD:_DEPS]:
                    cells[_HEAD : _DEPS + 1] = [*arc, "_"]  # The enhanced graph belonged to the earlier tree.
            cells[_MISC] = notes.added_to(cells[_MISC], word, before_sentence)
            word += 1
        yield without_controls("\t".join(cells)) + "\n"


class _SentenceNames:
    """Gives sentences ids that UD's validator takes: they have no space and no slash, and none repeats."""

    def __init__(self) -> None:
        self._uses = Counter[str]()
        self._present = ""

    def begin(self, document: str) -> None:
        name = re.sub(r"[\s/]", "_", document)
        self._uses[name] += 1
        self._present = name if self._uses[name] == 1 else f"{name}~{self._uses[name]}"

    def comment(self, ending: str) -> str:
        return f"# sent_id = {self._present}{ending}"


class _Notes:
    """What goes into the MISC column of a batch's words, by their indices in the table."""

    def __init__(self, hits: Hits, all_slots: bool) -> None:
        self.constructions: dict[int, list[str]] = defaultdict(list)
        """The names of the constructs that a word heads."""
        self.elements: dict[int, list[tuple[int, str]]] = defaultdict(list)
        """For each slot that a word fills: the head of its construct, and `construction.slot`."""
        for constructs, origin in zip(hits.by_document(), hits.origins.tolist(), strict=True) if len(hits) else ():
            self._add(constructs, origin, all_slots)

    def _add(self, constructs: list[Hit], origin: int, all_slots: bool) -> None:
        """Note the constructs of a document whose first word has the index `origin`."""
        uses = [(origin + (_head_word(each) if each.head is None else each.head), each.label) for each in constructs]
        totals, so_far = Counter(uses), Counter[tuple[int, str]]()
        for construct, (head, label) in zip(constructs, uses, strict=True):
            so_far[head, label] += 1
            name = label.translate(_ESCAPES) + (f"#{so_far[head, label]}" if totals[head, label] > 1 else "")
            self.constructions[head].append(name)
            for slot in () if construct.form.run and not all_slots else construct.slots:
                if slot.is_named or all_slots:
                    self.elements[origin + slot.head].append((head, f"{name}.{slot.name.translate(_ESCAPES)}"))

    def added_to(self, misc: str, word: int, before_sentence: int) -> str:
        """Return a word's MISC cell with its notes. `before_sentence` is the index just before its sentence's first."""
        if names := self.constructions.get(word):
            misc = _with_note(misc, "Cxn=", names)
        if elements := self.elements.get(word):
            misc = _with_note(misc, "CxnElt=", [f"{head - before_sentence}:{name}" for head, name in elements])
        return misc


def _head_word(construct: Hit) -> int:
    """Return the index in the document of the word on which a construct is noted.

    The UCxn convention notes it on its highest word in the tree. We take the first word whose head is outside the
    construct. Without a tree, that is the construct's first word.
    """
    first, end = construct.words
    for index, word in enumerate(construct.document.words[first:end], first):
        if not first < word.head <= end:  # Heads count from 1.
            return index
    return first


def _with_note(misc: str, key: str, names: list[str]) -> str:
    """Return a MISC cell with the names added to the note that begins with `key`, or to a new one. No name repeats."""
    notes = [] if misc == "_" else misc.split("|")
    index = next((index for index, note in enumerate(notes) if note.startswith(key)), len(notes))
    earlier_names = notes[index].removeprefix(key).split(",") if index < len(notes) else []
    notes[index : index + 1] = [key + ",".join(dict.fromkeys(earlier_names + names))]
    return "|".join(notes)


def _given_lines(document: Document, names: _SentenceNames) -> Iterator[str]:
    """Yield lines of CoNLL-U, without tags or line breaks, for a sentence of a vertical file or of word_TAG text."""
    if document.id == f"{document.work}#1":
        yield from _opening_comments(document, document.work)
        names.begin(document.work)
    yield names.comment(document.id.removeprefix(document.work))
    yield f"# text = {document.text}"
    for number, word in enumerate(document.words, 1):
        misc = "SpaceAfter=No" if document.text[word.end : word.end + 1].strip() else "_"
        yield f"{number}\t{word.form}\t{word.lemma}\t_\t_\t_\t_\t_\t_\t{misc}"
    yield ""


def _opening_comments(document: Document, id: str) -> Iterator[str]:
    """Yield the comments that begin a document: its id, its work unless that follows, and its own metadata."""
    yield f"# newdoc id = {' '.join(id.split())}"
    if document.work != id.partition("#")[0] and id.partition("#")[0]:
        yield f"# newdoc work = {' '.join(document.work.split())}"
    for name, value in document.metadata.items():
        if value is not None and name not in ("file", "folder"):
            yield " ".join(f"# meta::{name} = {value}".split())


class _RawText:
    """Writes the sentences of a batch of raw text. The lines of all its words are made at once, column by column."""

    def __init__(self, table: Tagged, notes: _Notes) -> None:
        self._table = table
        self._words = table.words
        self._notes = notes

    def sentences(self, document: Document, bounds: list[int], earlier: int, names: _SentenceNames) -> Iterator[str]:
        """Yield the sentences that have these bounds, after so many `earlier` ones of the document."""
        for number, (start, end) in enumerate(pairwise(bounds), earlier + 1):
            lines, text = self._lines_and_text
            if number == 1:
                yield "".join(f"{without_controls(line)}\n" for line in _opening_comments(document, document.id))
                names.begin(without_controls(document.id))
            yield f"{names.comment(f'-{number}')}\n# text = {text.between(start, end).rstrip()}\n"
            yield lines.between(start, end) + "\n"

    @cached_property
    def _lines_and_text(self) -> tuple[Lines, Lines]:
        """Each word's line, after that of the contraction which it begins, and its part of its sentence's text."""
        table, words, size = self._table, self._words, len(self._words)
        befores = np.repeat(words.sentences[:-1], np.diff(words.sentences)) - 1
        numbers = np.arange(size) - befores
        touches_next = words.touches_next.copy()
        touches_next[words.sentences[1:] - 1] = False  # The last word has no next one in its sentence.

        contractions: dict[int, str] = {}
        tokens: dict[int, str] = {}
        misc_numbers = touches_next.astype(int)
        for first, last in self._contractions():
            token = _on_one_line(words.text[words.starts[first] : words.ends[first]])
            misc = _SPACINGS[misc_numbers[last]]
            contractions[first] = f"{numbers[first]}-{numbers[last]}\t{token}{_EMPTY_CELLS}{misc}\n"
            tokens |= dict.fromkeys(range(first, last), "") | {last: token}
            misc_numbers[first : last + 1] = 0
            touches_next[first:last] = True
        noted = {
            word: without_controls(self._notes.added_to(_SPACINGS[misc_numbers[word]], word, befores.item(word)))
            for word in self._notes.constructions.keys() | self._notes.elements.keys()
        }

        forms = self._forms()
        heads = "_" if table.heads is None else Cells.of_numbers(np.where(table.heads < 0, 0, table.heads - befores))
        tags = Column(table.tags, ["\t".join(pair) for pair in table.tagset])
        lines = Lines(
            size,
            Cells.of([""])[np.zeros(size, int)].replacing(contractions),
            *(Cells.of_numbers(numbers), "\t", forms, *map(_after_a_tab, (table.lemmas, tags, table.features))),
            *("\t", heads, _after_a_tab(table.relations), "\t_\t"),
            *(Cells.of(_SPACINGS)[misc_numbers].replacing(noted), "\n"),
        )
        return lines, Lines(size, forms.replacing(tokens), Cells.of([" ", ""])[touches_next.astype(int)])

    def _contractions(self) -> list[list[int]]:
        """Return the first and the last word of each contraction. Its words share their span."""
        words = self._words
        goes_on = (words.starts[1:] == words.starts[:-1]) & (words.ends[1:] == words.ends[:-1])
        return np.flatnonzero(np.diff(goes_on, prepend=False, append=False)).reshape(-1, 2).tolist()

    def _forms(self) -> Cells:
        spelt = self._words.spelt_out()
        kinds = KINDS.take(spelt.codes)
        invisible_so_far = np.append(0, ((kinds <= PARAGRAPH) | (kinds == MODIFIER)).cumsum(dtype=np.int32))
        doubtful = np.flatnonzero(invisible_so_far[spelt.ends] > invisible_so_far[spelt.starts])
        cleaned = dict(zip(doubtful.tolist(), map(_on_one_line, spelt.forms_at(doubtful)), strict=True))
        return Cells(spelt.codes, spelt.starts, spelt.ends).replacing(cleaned)


def _on_one_line(form: str) -> str:
    return without_controls(" ".join(form.split()))


def _after_a_tab(column: Column | None) -> Cells | str:
    if column is None:
        return "\t_"
    return Cells.of([f"\t{without_controls(value) or '_'}" for value in column.values])[column.indices]
