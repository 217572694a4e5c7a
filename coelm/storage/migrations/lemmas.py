"""Mends the lemmas that the English parser of release 0.2.0 got wrong, and that stored patterns therefore name."""

from functools import cache

from coelm.storage.locations import RESOURCES

MISTAKEN_LEMMAS = RESOURCES / "mistaken-lemmas-en.tsv"
"""Each line has a text that is no English lemma, such as "stoo", and the lemma that was meant. It never changes."""


def meant_lemma(lemma: str) -> str:
    """Return the lemma that a mistaken one stands for, or "" for any other."""
    return _meant().get(lemma, "")


@cache
def _meant() -> dict[str, str]:
    cells = MISTAKEN_LEMMAS.read_text(encoding="utf-8").split()
    return dict(zip(cells[::2], cells[1::2], strict=True))
