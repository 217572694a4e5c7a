"""Shows hits in their text. Where they overlap, one is chosen."""

from collections.abc import Iterable, Iterator
from html import escape

from coelm.matching.hits import Hit


class MarkedText(list[Hit]):
    """A list of the hits in one text. A notebook shows it as that text, with the hits highlighted."""

    def __init__(self, hits: Iterable[Hit] = (), text: str = "") -> None:
        super().__init__(hits)
        self._text = text

    def _repr_html_(self) -> str:
        return highlight_as_html(self._text, self)


def highlight_as_html(text: str, hits: Iterable[Hit], offset: int = 0) -> str:
    """Return the text as HTML. Each hit that `split_at_hits` chooses is marked, under its label."""
    marked = (
        f"<ruby><mark>{escape(piece)}</mark><rt>{escape(label)}</rt></ruby>" if label else escape(piece)
        for piece, label in split_at_hits(text, hits, offset)
    )
    return f'<p style="white-space: pre-wrap; line-height: 2.3">{"".join(marked)}</p>'


def split_at_hits(text: str, hits: Iterable[Hit], offset: int = 0) -> Iterator[tuple[str, str]]:
    """Cut a text that begins at `offset` in its document, and yield (piece, label). Between hits the label is "".

    Of hits that overlap, only one is chosen. Those with more fixed words are chosen first, and then longer ones, so
    that an idiom wins over a run of tags. A hit with gaps has "…" for all its pieces but the last.
    """
    taken = bytearray(len(text))  # A character's byte is 1 once a chosen hit covers it.
    chosen = []
    for hit in sorted(hits, key=_preference):
        start, end = hit.start - offset, hit.end - offset
        if taken.find(1, start, end) < 0:
            taken[start:end] = b"\1" * (end - start)
            chosen.append(hit)

    position = 0
    for hit in sorted(chosen, key=lambda hit: hit.start):
        stretches = hit.stretches
        for number, (start, end) in enumerate(stretches, 1):
            yield text[position : start - offset], ""
            yield text[start - offset : end - offset], hit.label if number == len(stretches) else "…"
            position = end - offset
    yield text[position:], ""


def _preference(hit: Hit) -> tuple[int, int, int]:
    """Return a key that sorts hits with more fixed words first, then longer ones, then earlier ones."""
    first_word, end_word = hit.words
    return -hit.fixed_word_count, first_word - end_word, hit.start
