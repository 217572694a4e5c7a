"""Defines what a tagger must offer."""

from collections.abc import Sequence
from typing import Protocol

from coelm.words.table import Needs, Tagged, Words


class Tagger(Protocol):
    """Makes word tables. `taggers.load_tagger` returns one."""

    @property
    def xpos(self) -> frozenset[str]:
        """The XPOS tags that the tagger can give."""

    def split(self, texts: Sequence[str]) -> Words:
        """Return the words and sentences of texts, each of which is one document."""

    def parse(self, words: Words, needs: Needs) -> Tagged:
        """Return the words with their tags, and with what else is needed. The tags are the same whatever that is.

        A column that the tagger can't give is left as None.
        """
