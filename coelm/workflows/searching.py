"""The work of `coelm search` and `coelm compare`: concordances, slot fillers and key constructions."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from coelm.analysis.association import ConstructionCounts, Filler, KeyConstruction, collostructions, keyness
from coelm.analysis.concordance import SORT_KEYS, Hit, Search
from coelm.corpus.documents import Document
from coelm.corpus.sampling import sample_stream
from coelm.corpus.tagset import PENN
from coelm.errors import PatternError
from coelm.grammar.inventory import Inventory
from coelm.grammar.queries import Query
from coelm.parsing.pieces import in_pieces
from coelm.parsing.taggers import load_tagger
from coelm.workflows.inputs import CorpusInput

_SENTENCES_TO_FIND_TAGS = 2000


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
) -> Concordance:
    """Return a pattern's hits, each with `context` characters on either side.

    With `sample_size`, only so many are kept, drawn by `seed`. `order` sorts them by "left", "match" or "right".
    """
    query, documents = _read_query(pattern, corpus)
    search = Search(query, documents, corpus.tagger(), corpus.retag, context)
    lines: Iterable[Hit] = search
    if sample_size:
        lines = sample_stream(lines, sample_size, seed)
    if order:
        lines = sorted(lines, key=SORT_KEYS[order])
    return Concordance(lines, search)


def find_fillers(pattern: str, corpus: CorpusInput) -> dict[str, list[Filler]]:
    """Return, for each open slot of a pattern, the words that fill it, with the most attracted first."""
    query, documents = _read_query(pattern, corpus)
    if not any(step.is_open for step in query.steps):
        raise PatternError(f'"{pattern}" has no open slot to fill. Put a tag or * in it, as in "as ADJ as".')
    return collostructions(query, corpus.tag(in_pieces(documents)))


def compare_corpora(corpora: CorpusInput, inventory: Inventory) -> list[KeyConstruction]:
    """Return the constructions, from the most typical of the first source to the most typical of the second."""
    first, second = (
        ConstructionCounts(inventory, replace(corpora, sources=[source]).tagged(inventory), str(source))
        for source in corpora.sources
    )
    return keyness(inventory, first, second)


def _read_query(pattern: str, corpus: CorpusInput) -> tuple[Query, Iterator[Document]]:
    """Return the pattern as a query, and the corpus's documents.

    Beside the Penn Treebank's tags and the tagger's, the query may name those of a corpus that is already tagged: as
    they are if its first sentences have them, and any other in angle brackets.
    """
    documents = corpus.documents()
    tags = set(PENN | load_tagger(corpus.tagger()).xpos)
    head = []
    for document in documents:
        head.append(document)
        if corpus.retag or not document.has_tags or len(head) == _SENTENCES_TO_FIND_TAGS:
            break
    if head and head[0].has_tags and not corpus.retag:
        # A single capital stays a word, such as "I" or "A".
        tags.update(word.xpos for document in head for word in document.words if len(word.xpos) > 1)
        tags.update(re.findall(r'<([^\s"<>]+)>', pattern))
    return Query.parse(pattern, frozenset(tags)), chain(head, documents)
