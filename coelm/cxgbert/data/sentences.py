"""A corpus as numbered sentences, and the sentences that hold each construction."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array, hstack

from coelm.errors import CorpusError
from coelm.grammar.inventory import Inventory
from coelm.parsing.taggers import TaggedCorpus


@dataclass(frozen=True)
class Sentences:
    texts: list[str]
    """Each on one line."""
    documents: np.ndarray
    """The number of each one's document."""
    articles: np.ndarray
    """The number of each one's run of documents from one work."""
    members: csr_array
    """A row for each construction, and a column for each sentence."""

    @classmethod
    def of(cls, corpus: TaggedCorpus, inventory: Inventory) -> "Sentences":
        texts, documents, works, blocks = list[str](), [], list[str](), []
        for batch, tagged in corpus:
            words, matches = tagged.words, inventory.match(batch, tagged)
            firsts, lasts = words.sentences[:-1], words.sentences[1:] - 1
            edges = zip(words.starts[firsts].tolist(), words.ends[lasts].tolist(), strict=True)
            texts += [" ".join(words.text[start:end].split()) for start, end in edges]
            documents.append(len(works) + words.documents.searchsorted(firsts, "right") - 1)
            works += [document.work for document in batch]
            places = (matches.patterns, words.sentences.searchsorted(matches.starts, "right") - 1)
            blocks.append(csr_array((np.ones(len(matches.starts), bool), places), (len(inventory), len(firsts))))
        if not texts:
            raise CorpusError("The corpus has no sentences. Name one that has text.")
        numbers, articles = np.concatenate(documents), np.cumsum([0, *(a != b for a, b in pairwise(works))])
        return cls(texts, numbers, articles[numbers], hstack(blocks, "csr"))

    def holding(self, construction: int) -> np.ndarray:
        """In the corpus's order."""
        return self.members.indices[slice(*self.members.indptr[construction : construction + 2])]

    @cached_property
    def frequencies(self) -> np.ndarray:
        """Of each construction, in sentences."""
        return np.diff(self.members.indptr)

    def without_repeats(self) -> "Sentences":
        """Only the first copy of a sentence holds constructions."""
        seen: dict[str, int] = {}
        first = np.array([seen.setdefault(text, number) == number for number, text in enumerate(self.texts)])
        members = self.members.multiply(first).tocsr()
        members.eliminate_zeros()
        return Sentences(self.texts, self.documents, self.articles, members)
