"""Writes tagged words as CoNLL-U, and notes their constructs in the MISC column as UCxn does."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise

from coelm.matching.hits import Hit, Hits
from coelm.progress import without_controls
from coelm.reading.documents import Document
from coelm.words.table import Tagged, Words

_COLUMN_COUNT = 10
_EMPTY_CELLS = "\t_" * 7 + "\t"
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
        for place, (document, own) in enumerate(zip(hits.documents, hits.by_document(), strict=True)):
            bounds = words.sentences_of(place).tolist()
            if not document.offset:
                earlier_sentences = 0
            if document.lines:
                lines: Iterable[str] = (*document.lines, "")
            elif document.words:
                lines = _given_lines(document, names)
            else:
                lines = _untagged_lines(document, words, bounds, earlier_sentences, names)
            earlier_sentences += len(bounds) - 1
            notes = _Notes(own, hits.origins.item(place), all_slots)
            yield from _filled_in(lines, hits.table, words.documents.item(place), notes)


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
            if names := notes.constructions.get(word):
                cells[_MISC] = _with_note(cells[_MISC], "Cxn=", names)
            if elements := notes.elements.get(word):
                cells[_MISC] = _with_note(
                    cells[_MISC],
                    "CxnElt=",
                    [f"{head - before_sentence}:{name}" for head, name in elements],
                )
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
    """What goes into the MISC column of a document's words, by their indices in the table. `origin` is its first's."""

    def __init__(self, constructs: list[Hit], origin: int, all_slots: bool) -> None:
        self.constructions: dict[int, list[str]] = defaultdict(list)
        """The names of the constructs that a word heads."""
        self.elements: dict[int, list[tuple[int, str]]] = defaultdict(list)
        """For each slot that a word fills: the head of its construct, and `construction.slot`."""
        uses = [(origin + (_head_word(each) if each.head is None else each.head), each.label) for each in constructs]
        totals, so_far = Counter(uses), Counter[tuple[int, str]]()
        for construct, (head, label) in zip(constructs, uses, strict=True):
            so_far[head, label] += 1
            name = label.translate(_ESCAPES) + (f"#{so_far[head, label]}" if totals[head, label] > 1 else "")
            self.constructions[head].append(name)
            for slot in () if construct.form.run and not all_slots else construct.slots:
                if slot.is_named or all_slots:
                    self.elements[origin + slot.head].append((head, f"{name}.{slot.name.translate(_ESCAPES)}"))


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


def _untagged_lines(
    document: Document, words: Words, bounds: list[int], earlier_sentences: int, names: _SentenceNames
) -> Iterator[str]:
    """Yield lines of CoNLL-U, without tags or line breaks, for raw text whose sentences have these bounds."""
    for number, (start, end) in enumerate(pairwise(bounds), earlier_sentences + 1):
        if number == 1:
            yield from _opening_comments(document, document.id)
            names.begin(document.id)
        yield names.comment(f"-{number}")
        touches_next = words.touches_next[start:end].tolist()
        touches_next[-1] = False  # The last word has no next one in its sentence.
        forms = words.forms(start, end)
        spans = list(zip(words.starts[start:end].tolist(), words.ends[start:end].tolist(), strict=True))
        # The words of a contraction share their span.
        text, lines = "", []
        for (token_start, token_end), group in groupby(range(len(spans)), spans.__getitem__):
            places = list(group)
            token = " ".join((words.text[token_start:token_end] if len(places) > 1 else forms[places[0]]).split())
            text += token if touches_next[places[-1]] else f"{token} "
            misc = "SpaceAfter=No" if touches_next[places[-1]] else "_"
            if len(places) > 1:
                lines.append(f"{places[0] + 1}-{places[-1] + 1}\t{token}{_EMPTY_CELLS}{misc}")
                lines += (f"{place + 1}\t{forms[place]}{_EMPTY_CELLS}_" for place in places)
            else:
                lines.append(f"{places[0] + 1}\t{token}{_EMPTY_CELLS}{misc}")
        yield from (f"# text = {text.rstrip()}", *lines, "")
