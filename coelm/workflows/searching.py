"""The work of `coelm search` and `coelm compare`: concordances, slot fillers and key constructions."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import NamedTuple

from coelm.analysis.association import ConstructionCounts, Filler, KeyConstruction, collostructions, keyness
from coelm.analysis.concordance import SORT_KEYS, Hit, Search
from coelm.corpus.documents import Document
from coelm.corpus.sampling import sample_stream
from coelm.errors import PatternError
from coelm.grammar.definitions import AnyPattern, Definition
from coelm.grammar.inventory import Inventory
from coelm.grammar.patterns import PHRASES
from coelm.grammar.queries import Query
from coelm.grammar.query_syntax import read_pattern
from coelm.parsing.pieces import in_pieces
from coelm.workflows.inputs import CorpusInput


class Concordance(NamedTuple):
    """The lines to show, and the search that counts all hits."""

    lines: Iterable[Hit]
    """Unless they were sampled or sorted, the corpus is read as they are."""
    search: Search
    """Its counts of hits and words are complete once the lines have been read."""


def find_concordance(
    pattern: str,
    corpus: CorpusInput,
    context: int = 40,
    sample_size: int | None = None,
    seed: int = 0,
    order: str | None = None,
    inventory: str | None = None,
) -> Concordance:
    """Return a pattern's hits, each with `context` characters on either side.

    With `sample_size`, only so many are kept, drawn by `seed`. `order` sorts them by "left", "match" or "right".
    With an `inventory`, the pattern is the name of one of its constructions.
    """
    query, documents = _read_query(pattern, corpus, inventory)
    search = Search(query, documents, corpus.tagger(), corpus.retag, context, reparse=corpus.parse)
    lines: Iterable[Hit] = search
    if sample_size:
        lines = sample_stream(lines, sample_size, seed)
    if order:
        lines = sorted(lines, key=SORT_KEYS[order])
    return Concordance(lines, search)


def find_fillers(pattern: str, corpus: CorpusInput, inventory: str | None = None) -> dict[str, list[Filler]]:
    """Return, for each open slot of a pattern, the words that fill it, with the most attracted first."""
    parsed, documents = _read_query(pattern, corpus, inventory)
    query = parsed if isinstance(parsed, Definition) else Query.of(parsed)
    if all(step.is_fixed for step in query.steps):
        raise PatternError(f'"{pattern}" has no open slot to fill. Put a tag or * in it, as in "as ADJ as".')
    return collostructions(query, corpus.tag(in_pieces(documents), needs=query.needs))


def compare_corpora(corpora: CorpusInput, inventory: Inventory) -> list[KeyConstruction]:
    """Return the constructions, from the most typical of the first source to the most typical of the second."""
    first, second = (
        ConstructionCounts(inventory, replace(corpora, sources=[source]).tagged(inventory), str(source))
        for source in corpora.sources
    )
    return keyness(inventory, first, second)


def _read_query(text: str, corpus: CorpusInput, inventory: str | None) -> tuple[AnyPattern, Iterator[Document]]:
    """Return the pattern, and the corpus's documents. In angle brackets, it may name any tag of a tagged corpus."""
    if inventory:
        return corpus.load_inventory(inventory)[text].slots, corpus.documents()
    labels, documents = corpus.known_labels(corpus.documents())
    first = list(islice(documents, 1))
    if first and first[0].has_tags and not corpus.retag:
        labels |= set(re.findall(r'<([^\s"<>]+)>', text)) - {"s", "/s"}
        # Some tag sets have a tag NP or PP, which then wins over the phrase.
        for tag in labels.intersection(PHRASES):
            text = re.sub(rf"(?<![\w<\"]){tag}(?![\w$*>\"])", f"<{tag}>", text)
    return read_pattern(text, labels), chain(first, documents)
