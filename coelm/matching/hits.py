"""The result of matching. `Hits` holds a batch's in columns, and a `Hit` is one of its rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise, repeat
from typing import Any, NamedTuple

import numpy as np

from coelm.matching.roles import Filling, with_roles
from coelm.matching.sentence_trees import Sentence
from coelm.patterns.pattern import ROLES, Pattern, Step
from coelm.reading.documents import Document
from coelm.words.characters import fold
from coelm.words.table import Tagged

_NO_FILLINGS = np.zeros((0, 4), np.int32)
_COLUMNS = ("starts", "ends", "ids", "heads", "filled")


class Token(NamedTuple):
    """A word as frequency lists and collexemes count it. The form and the lemma are folded."""

    form: str
    lemma: str
    """It is empty if the word table has no lemma for the word."""
    upos: str


class FilledSlot(NamedTuple):
    """The words that fill one slot of a hit. Offsets and indices count in the whole document."""

    name: str
    """The slot's name, or if it has none, the slot as the pattern has it."""
    text: str
    lemma: str | None
    """The lemma of the word, or of the phrase's head. It is None if no lemmas were worked out."""
    words: tuple[int, int]
    """The index of the first word, and the index just after the last."""
    fixed: bool
    """Whether the pattern fixes the word or its lemma."""
    start: int
    end: int
    head: int
    """The index of the word, or of the phrase's head."""
    is_named: bool
    """Whether the pattern gives the slot a name or a role."""
    column: str
    """The slot's name in a table (see `Pattern.columns`), or "" if it has none there."""
    tokens: tuple[Token, ...]
    """The word, or the phrase's head. A slot with several words of its own, such as `ADJ+`, has them all."""

    @property
    def forms(self) -> str:
        """The folded forms of the `tokens`, as one text."""
        return " ".join(token.form for token in self.tokens)

    @property
    def lemmas(self) -> str:
        """The folded lemmas of the `tokens` as one text, which is empty if they have none."""
        return " ".join(token.lemma for token in self.tokens).strip()


class Place(NamedTuple):
    """Where a hit stands in a word table. All its indices count through that table."""

    table: Tagged
    origin: int
    """What must be added to an index in the hit's document."""
    words: range
    head: int
    sentence: range
    sentence_text: str
    offsets: np.ndarray
    """Where each word of the table begins in its document."""


@dataclass(frozen=True, eq=False)
class Hits:
    """The matches in one word table, sorted by start, then by end, then by id. Words count through the table."""

    patterns: Sequence[Pattern]
    """The pattern that has each id."""
    table: Tagged
    starts: np.ndarray
    """The first word of each match."""
    ends: np.ndarray
    """The index just after each match's last word."""
    ids: np.ndarray
    heads: np.ndarray
    """The main word of each match, which means something only if its pattern reads the tree or names a head."""
    filled: np.ndarray
    """For each match, its first row of `fillings` and the row after its last. The trie's matches have no rows."""
    fillings: np.ndarray
    """Rows of a first word, an end, a head, and the index among `steps` of the step that these words fill."""
    steps: Sequence[Step] = ()
    literal: np.ndarray | None = None
    """If the literal uses of idioms are among the matches, a boolean for each match that says whether it is one."""

    documents: Sequence[Document] = ()
    """The documents, or the pieces of documents, that the table was made from. Only rows need them."""
    numbers: Sequence[int] | np.ndarray = ()
    """For each of those, its document's number in the corpus. By default they count from 0."""
    earlier_words: Sequence[int] = ()
    """For each of those, the number of tokens in the earlier pieces of its document. By default there are none."""

    @classmethod
    def of_runs(
        cls, patterns: Sequence[Pattern], table: Tagged, starts: np.ndarray, ends: np.ndarray, ids: np.ndarray
    ) -> "Hits":
        """Return matches of patterns that are rows, in which each word fills one slot."""
        return cls(patterns, table, starts, ends, ids, starts, np.zeros((len(ids), 2), np.int32), _NO_FILLINGS)

    @classmethod
    def joined(cls, parts: Sequence["Hits"]) -> "Hits":
        """Return the matches of several parts in order. All but the last must have the last one's steps, or none."""
        *earlier, last = parts
        shifts = np.cumsum([0, *(len(part.fillings) for part in earlier)])
        shifted = [replace(part, filled=part.filled + shift) for part, shift in zip(parts, shifts, strict=True)]
        columns: dict[str, Any] = {
            name: np.concatenate([getattr(part, name) for part in shifted]) for name in (*_COLUMNS, "fillings")
        }
        hits = replace(last, **columns)
        return hits.where(np.lexsort((hits.ids, (hits.starts.astype(np.int64) << 32) + hits.ends)))

    def where(self, rows: np.ndarray) -> "Hits":
        """Return the matches that a mask or some indices pick."""
        names = _COLUMNS if self.literal is None else (*_COLUMNS, "literal")
        return replace(self, **{name: getattr(self, name)[rows] for name in names})

    def __len__(self) -> int:
        return len(self.starts)

    def __iter__(self) -> Iterator["Hit"]:
        """Yield a row for each match."""
        places = self._places
        word_starts, word_ends = self.offsets
        wholes = [piece.whole or piece for piece in self.documents]
        return map(
            Hit,
            [self.patterns[id] for id in self.ids.tolist()],
            [wholes[place] for place in places.tolist()],
            word_starts[self.starts].tolist(),
            word_ends[self.ends - 1].tolist(),
            self.document_numbers.tolist(),
            self.origins[places].tolist(),
            repeat(self),
            range(len(self)),
        )

    def spans_by_document(self) -> Iterator[tuple[Document, slice, list[int], list[int]]]:
        """Yield for each of the `documents` its whole one, its rows, and where their texts begin and end.

        This is several times as fast as making a `Hit` of each row.
        """
        word_starts, word_ends = self.offsets
        starts, ends = word_starts[self.starts].tolist(), word_ends[self.ends - 1].tolist()
        bounds = pairwise(self.starts.searchsorted(self.table.words.documents).tolist())
        for piece, (first, end) in zip(self.documents, bounds, strict=False):
            yield piece.whole or piece, slice(first, end), starts[first:end], ends[first:end]

    def by_document(self) -> Iterator[list["Hit"]]:
        """Yield the rows of each of the `documents`, also of one that has none."""
        rows = list(self)
        return (rows[first:end] for first, end in pairwise(self.starts.searchsorted(self.table.words.documents)))

    @cached_property
    def _places(self) -> np.ndarray:
        """For each match, the index of its document or piece among the `documents`."""
        return self.table.words.documents.searchsorted(self.starts, "right") - 1

    @property
    def document_numbers(self) -> np.ndarray:
        """For each match, its document's number in the corpus."""
        return np.array(self.numbers, np.int64)[self._places] if len(self.numbers) else self._places

    @cached_property
    def offsets(self) -> tuple[np.ndarray, np.ndarray]:
        """Where each word of the table begins and ends in the text of its whole document."""
        return self.table.words.offsets(self.documents)

    @cached_property
    def origins(self) -> np.ndarray:
        """For each of the `documents`, the index in the table that its whole document's first word would have."""
        first_words = self.table.words.documents[:-1]
        return first_words - np.array(self.earlier_words) if len(self.earlier_words) else first_words

    def sentences_of(self, place: int) -> Iterator[tuple[int, int, int, int]]:
        """Yield each sentence of one of the `documents`: its first word and its end in the table, and its offsets."""
        word_starts, word_ends = self.offsets
        for first, end in pairwise(self.table.words.sentences_of(place).tolist()):
            yield first, end, word_starts.item(first), word_ends.item(end - 1)

    def sentence_at(self, word: int) -> Sentence:
        """Return the tree of the sentence that has a word. Hits come in order, so the latest is kept."""
        if not self._latest or word not in self._latest[0].words:
            self._latest[:] = [Sentence(self.table, self.table.words.sentence_around(word))]
        return self._latest[0]

    @cached_property
    def _latest(self) -> list[Sentence]:
        return []

    def fillings_of(self, row: int) -> list[Filling]:
        """Return what fills each step of one match."""
        first, end = self.filled[row].tolist()
        if first < end:
            return [(self.steps[step], *words) for *words, step in self.fillings[first:end].tolist()]
        pattern = self.patterns[self.ids.item(row)]
        steps: Any = pattern.sequence if pattern.is_row else ()
        return [(step, word, word + 1, word) for word, step in enumerate(steps, self.starts.item(row))]


@dataclass(eq=False, repr=False, slots=True)
class Hit:
    """One use of a construction in a document, which is also called a construct.

    It keeps its whole batch in memory, so take what you need from it if you collect hits from a large corpus.
    """

    form: Pattern
    document: Document
    """The whole document, even if it was matched in pieces."""
    start: int
    """The offset in the document of the hit's first character."""
    end: int
    """The offset just after the hit's last character."""
    number: int
    """The document's number in the corpus."""
    _origin: int
    _hits: Hits
    _row: int
    id: str = field(default="", init=False)
    """The name by which a coded sheet knows the hit. A search gives it one if that is needed."""
    _slots: tuple[FilledSlot, ...] | None = field(default=None, init=False)

    @property
    def pattern(self) -> str:
        """The construction's pattern, such as "give PRON a break"."""
        return self.form.text

    @property
    def name(self) -> str | None:
        """The construction's name, such as "let-alone", if it has one."""
        return self.form.name or None

    @property
    def label(self) -> str:
        """The construction's name, or else its pattern."""
        return self.form.label

    @property
    def text(self) -> str:
        """The document's text from `start` to `end`, such as "give me a break"."""
        return self.document.text[self.start : self.end]

    @property
    def words(self) -> tuple[int, int]:
        """The index in the document of the first word, and the index just after the last."""
        return self._hits.starts.item(self._row) - self._origin, self._hits.ends.item(self._row) - self._origin

    @property
    def head(self) -> int | None:
        """If the pattern reads the tree, the index in the document of the main word."""
        return self._hits.heads.item(self._row) - self._origin if self.form.reads_tree else None

    @property
    def is_literal(self) -> bool:
        """Whether this is a literal use of an idiom's words. Such hits are given only on request."""
        return self._hits.literal is not None and bool(self._hits.literal[self._row])

    @property
    def slots(self) -> tuple[FilledSlot, ...]:
        """What fills each slot. The steps of one name, or of one repeated slot, make one slot together."""
        if self._slots is None:
            groups: dict[object, list[Filling]] = {}
            fillings = self._hits.fillings_of(self._row)
            if self.form.roles and self.form.reads_tree:
                fillings = with_roles(self._hits.sentence_at(fillings[0][1]), self.form, fillings)
            for filling in fillings:
                groups.setdefault(filling[0].slot, []).append(filling)
            self._slots = tuple(map(self._filled_slot, groups.values()))
        return self._slots

    @property
    def columns(self) -> dict[str, FilledSlot]:
        """The slots that are open or named, by their names in a table."""
        return {slot.column: slot for slot in self.slots if slot.column}

    @property
    def roles(self) -> list[FilledSlot]:
        """The slots that play a role, in the order of the text. Without an entry to list them, all named slots do."""
        slots = (slot for slot in self.slots if (slot.name in self.form.roles if self.name else slot.is_named))
        return sorted(slots, key=lambda slot: slot.words)

    @property
    def fixed_word_count(self) -> int:
        """How many of the hit's words the pattern names."""
        if self.form.run:
            return len(self.form.fixed_words)
        return sum(self.form.fixes(step) for step, *_ in self._hits.fillings_of(self._row))

    @property
    def stretches(self) -> list[tuple[int, int]]:
        """The start and the end of each unbroken stretch of the hit's text. A gap lies between each two."""
        word_starts, word_ends = self._hits.offsets
        spans: list[list[int]] = []
        fillings = () if self.form.run else self._hits.fillings_of(self._row)
        for first, end in sorted(filling[1:3] for filling in fillings):
            if spans and first <= spans[-1][1]:
                spans[-1][1] = max(end, spans[-1][1])
            else:
                spans.append([first, end])
        return [(word_starts.item(first), word_ends.item(end - 1)) for first, end in spans] or [(self.start, self.end)]

    @property
    def place(self) -> Place:
        """Where the hit stands in its batch's word table, for those who read the words around it."""
        hits, row = self._hits, self._row
        sentence = hits.table.words.sentence_around(hits.starts.item(row))
        word_starts, word_ends = hits.offsets
        text = self.document.text[word_starts[sentence[0]] : word_ends[sentence[-1]]]
        words = range(hits.starts.item(row), hits.ends.item(row))
        return Place(hits.table, self._origin, words, hits.heads.item(row), sentence, text, word_starts)

    def _filled_slot(self, fillings: list[Filling]) -> FilledSlot:
        table, origin = self._hits.table, self._origin
        word_starts, word_ends = self._hits.offsets
        first = fillings[0][1]
        step, _, end, head = fillings[-1]
        start_offset, end_offset = word_starts.item(first), word_ends.item(end - 1)
        tokens = []
        for own_step, _, own_end, word in fillings:
            form = table.words.form(word)
            lemma = table.lemmas[word] if table.lemmas else None
            if own_end - word > 1 and any(leaf.of_compound for leaf in own_step.condition.leaves()):
                form = "".join(table.words.forms(word, own_end))
                lemma = lemma and form
            known_lemma = lemma if lemma and (lemma != "_" or form == "_") else ""
            tokens.append(Token(fold(form), fold(known_lemma), table.tagset[table.tags[word]][0]))
        return FilledSlot(
            name=step.name or step.label,
            # One word may be a part of a contraction, which the text doesn't spell.
            text=form if end - first == 1 else self.document.text[start_offset:end_offset],
            lemma=lemma,
            words=(first - origin, end - origin),
            fixed=all(self.form.fixes(filling[0]) for filling in fillings),
            start=start_offset,
            end=end_offset,
            head=head - origin,
            is_named=bool(step.name) or step.phrase in ROLES,
            column=self.form.columns.get(step.slot, ""),
            tokens=tuple(tokens),
        )

    def _identity(self) -> tuple[object, ...]:
        return self.form, self.text, self.start, self.end

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Hit) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def __repr__(self) -> str:
        name = f", name={self.name!r}" if self.name else ""
        return f"Hit(pattern={self.pattern!r}, text={self.text!r}, start={self.start}, end={self.end}{name})"
