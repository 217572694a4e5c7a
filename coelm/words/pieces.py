"""Cuts long documents between sentences, so that tagging takes the same memory however long a document is."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from coelm.reading.documents import Document
from coelm.words.segmenter import segment

_PIECE_CHARACTERS = 250_000
LONGEST_SENTENCE = 2_000_000
"""A sentence of more characters than this is cut at a space, as if it were several."""


def in_pieces(documents: Iterable[Document]) -> Iterator[Document]:
    """Yield the documents, and a long one as pieces that have its id and know their `whole` and their `offset`."""
    for document in documents:
        if document.words or len(document.text) <= 2 * _PIECE_CHARACTERS:
            yield document
            continue
        start = 0
        while start < len(document.text):
            end = _end_of_piece(document.text, start)
            yield replace(document, text=document.text[start:end], whole=document, offset=start)
            start = end


def _end_of_piece(text: str, start: int) -> int:
    """Return where the piece that begins at `start` ends: before a paragraph if possible, or else a sentence."""
    if len(text) - start <= _PIECE_CHARACTERS:
        return len(text)
    paragraph_end = text.rfind("\n\n", start + _PIECE_CHARACTERS // 2, start + _PIECE_CHARACTERS)
    if paragraph_end >= 0:
        return paragraph_end + 2
    for size in (_PIECE_CHARACTERS, LONGEST_SENTENCE):
        words = segment([text[start : start + size]])
        # The last sentence is cut off, so where it begins is in doubt too, unless there is no other choice.
        first_words = words.sentences[1:-1][-2:]
        if len(first_words):
            return start + int(words.starts[first_words[0]])
        if start + size >= len(text):
            return len(text)
    last_space = text.rfind(" ", start + 1, start + LONGEST_SENTENCE)
    return last_space if last_space >= 0 else start + LONGEST_SENTENCE
