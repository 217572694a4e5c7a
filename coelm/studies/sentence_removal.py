"""Finds the sentences that hold an instance, and takes sentences out of a text without changing the rest."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from coelm.matching.hits import Hits
from coelm.reading.documents import Document

SENTENCE = np.dtype(
    [("document", "i4"), ("start", "i8"), ("end", "i8"), ("words", "i4"), ("instances", "i4"), ("role", "i1")]
)
"""A row of a table of sentences. `document` counts within a batch, and the offsets within that document."""
FREE, NEEDED, MATCHED = range(3)
"""A sentence's role. The filter takes out the matched ones, and a control may take out only the free ones.

A sentence is needed if its matched neighbour might run into the next without it.
"""

_PARAGRAPH_BREAK = "\n\n"
_STANDS_ALONE = re.compile(r"""["'“‘(]*[^\W\da-z].*[.!?]["'”’)]*""", re.DOTALL)

Find = Callable[[Sequence[Document]], Iterable[Hits]]
"""A function that tags some documents, and gives the hits in each batch of them."""


def survey_sentences(batch: Sequence[Document], found: Iterable[Hits], find: Find) -> tuple[np.ndarray, np.ndarray]:
    """Return the table of a batch's sentences, and the number of instances of each construction that were `found`.

    When a sentence is gone, its neighbours may read as one, and so match. They then count as matched too.
    """
    table, counts = _sentences(found)
    changed = np.flatnonzero(table["role"] == MATCHED) if not batch[0].words else np.zeros(0, int)
    paragraphs = _paragraphs_around(changed, table, batch)
    while paragraphs:
        paragraphs = _match_again(paragraphs, table, batch, find)

    for row in changed.tolist():
        document = table["document"][row]
        for neighbour, beyond in ((row - 1, row - 2), (row + 1, row + 2)):
            if 0 <= beyond < len(table) and table["document"][beyond] == document and table["role"][neighbour] == FREE:
                texts = (batch[document].text[table["start"][at] : table["end"][at]] for at in (row, beyond))
                if not all(map(_STANDS_ALONE.fullmatch, texts)):
                    table["role"][neighbour] = NEEDED
    return table, counts


def without(text: str, sentences: np.ndarray, is_removed: np.ndarray) -> tuple[str, np.ndarray]:
    """Return the text without the removed ones of its `sentences`, and the offset at which each other one now begins.

    Of the gaps around a run of removed sentences, the one with the most line breaks stays.
    """
    starts, ends = sentences["start"].tolist(), sentences["end"].tolist()
    parts = [text[: starts[0]]]
    length = starts[0]
    new_starts: list[int] = []
    gaps = []
    for number, removed in enumerate(is_removed.tolist()):
        if number and new_starts:
            gaps.append(text[ends[number - 1] : starts[number]])
        if not removed:
            gap = max(gaps, key=lambda gap: (gap.count("\n"), bool(gap)), default="")
            gaps = []
            new_starts.append(length + len(gap))
            parts += [gap, text[starts[number] : ends[number]]]
            length += len(gap) + len(parts[-1])
    return "".join(parts) + text[ends[-1] :], np.array(new_starts, int)


def _sentences(found: Iterable[Hits]) -> tuple[np.ndarray, np.ndarray]:
    tables = []
    counts = []
    for hits in found:
        words = hits.table.words
        firsts, ends = words.sentences[:-1], words.sentences[1:]
        word_starts, word_ends = hits.offsets
        table = np.zeros(len(firsts), SENTENCE)
        table["document"] = np.array(hits.numbers)[words.documents.searchsorted(firsts, "right") - 1]
        table["words"] = words.count_between(words.sentences)
        table["start"] = word_starts[firsts]
        table["end"] = word_ends[ends - 1]
        table["instances"] = np.bincount(firsts.searchsorted(hits.starts, "right") - 1, minlength=len(firsts))
        table["role"][table["instances"] > 0] = MATCHED
        tables.append(table)
        counts.append(np.bincount(hits.ids, minlength=len(hits.patterns)))
    return np.concatenate(tables), np.sum(counts, axis=0)


def _paragraphs_around(rows: np.ndarray, table: np.ndarray, batch: Sequence[Document]) -> list[range]:
    """Return the rows of each paragraph that holds the sentence in one of these rows."""
    places = table[["document", "start", "end"]].tolist() if len(rows) else []
    firsts = [
        row
        for row, ((earlier, _, gap_start), (document, gap_end, _)) in enumerate(pairwise(places), 1)
        if earlier != document or _PARAGRAPH_BREAK in batch[document].text[gap_start:gap_end]
    ]
    bounds = np.array([0, *firsts, len(table)])
    return [range(*bounds[number - 1 : number + 1]) for number in np.unique(bounds.searchsorted(rows, "right"))]


def _match_again(paragraphs: Sequence[range], table: np.ndarray, batch: Sequence[Document], find: Find) -> list[range]:
    """Search what is left of the paragraphs, mark the sentences that match now, and return their paragraphs."""
    remainders = list(_remainders(paragraphs, table, batch))
    if not remainders:
        return []
    found, _ = _sentences(find([document for document, *_ in remainders]))
    changed = {}
    for number, start, end, *_ in found[found["role"] == MATCHED].tolist():
        _, paragraph, rows, starts = remainders[number]
        ends = starts + table["end"][rows] - table["start"][rows]
        table["role"][rows[(starts < end) & (ends > start)]] = MATCHED
        changed[number] = paragraph
    return list(changed.values())


def _remainders(
    paragraphs: Sequence[range], table: np.ndarray, batch: Sequence[Document]
) -> Iterator[tuple[Document, range, np.ndarray, np.ndarray]]:
    """Yield what is left of each paragraph as a document, with the paragraph, and its sentences' rows and offsets."""
    for paragraph in paragraphs:
        sentences = table[paragraph.start : paragraph.stop].copy()
        is_removed = sentences["role"] == MATCHED
        if not is_removed.all():
            document = batch[sentences["document"][0]]
            origin = int(sentences["start"][0])
            text = document.text[origin : sentences["end"][-1]]
            sentences["start"] -= origin
            sentences["end"] -= origin
            text, starts = without(text, sentences, is_removed)
            yield replace(document, text=text), paragraph, np.array(paragraph)[~is_removed], starts
