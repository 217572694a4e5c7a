"""Turns what a user asks for, a pattern or a construction's name, into an inventory to look for."""

import re
from collections.abc import Sequence
from functools import cache

from coelm.corpus.collection import Collection
from coelm.inventory.constructions import Construction
from coelm.inventory.files import BUILT_IN
from coelm.inventory.inventory import Inventory, InventorySource
from coelm.patterns.pattern import Pattern
from coelm.patterns.slots import PHRASES
from coelm.patterns.syntax import read_pattern
from coelm.progress import log

NAMED = "en-named"
EXPLAINED = (NAMED, "en-idioms")
"""The inventories that `explain` uses by default."""

_ORDINARY_WORDS = frozenset(
    "comparative conditional existential imperative passive perfect progressive reciprocal reflexive superlative "
    "tough way lets".split()
)
"""The names in en-named that someone may well mean as words."""


def choose(
    corpus: Collection, wanted: Sequence[str], source: InventorySource | None, prefers_words: bool = False
) -> Inventory:
    """Return the constructions of the inventory `source` that have the `wanted` names, or all if none is wanted.

    Without a `source`, the names are those of en-named, and anything else is a pattern. A name that is also an
    ordinary word stands for its construction, or with `prefers_words`, for that word.
    """
    if source is not None or not wanted:
        inventory = corpus.load_inventory(source)
        return inventory.only(wanted) if wanted else inventory

    chosen: list[str | Construction] = []
    for text in map(str.strip, wanted):
        is_name = text in _built_in_names()
        if is_name and text.isalpha() and corpus.language not in ("", "en") and prefers_words:
            is_name = False  # In French, "passive" and "transitive" are ordinary words.
        elif text in _ORDINARY_WORDS and prefers_words:
            log.info(f"{text} is searched as a word. For the construction of that name, add --inventory {NAMED}.")
            is_name = False
        elif text in _ORDINARY_WORDS:
            log.info(f'{text} is taken as the name in {NAMED}. For the mere word, write <"{text}">.')
        chosen.append(text if is_name else Construction(_read_for(corpus, text)))
    has_names = any(isinstance(item, str) for item in chosen)
    return (Inventory.load(NAMED) if has_names else Inventory([])).only(chosen)


@cache
def _built_in_names() -> frozenset[str]:
    """Return the names in en-named. To load that inventory would take longer than a search of an index."""
    return frozenset(re.findall(r"\n  - name: (\S+)", BUILT_IN[NAMED].read_text(encoding="utf-8")))


def _read_for(corpus: Collection, text: str) -> Pattern:
    """Return the pattern that a text spells. In angle brackets, it may name any tag of a tagged corpus."""
    head = corpus.tagged_head()
    labels = corpus.known_labels(head)
    if head and head[0].has_tags and not corpus.tagging.retag:
        labels |= set(re.findall(r'<([^\s"<>]+)>', text)) - {"s", "/s"}
        # Some tag sets have a tag NP or PP, which then wins over the phrase.
        for tag in labels.intersection(PHRASES):
            text = re.sub(rf"(?<![\w<\"]){tag}(?![\w$*>\"])", f"<{tag}>", text)
    return read_pattern(text, labels)
