"""Numbers the sentences of a corpus, and records which of them hold each construction."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array, hstack

from coelm.errors import CorpusError
from coelm.matching.hits import Hits


@dataclass(frozen=True)
class Sentences:
    """All the sentences of a corpus. A sentence's id is its index, in the corpus's order."""

    texts: list[str]
    """The text of each sentence, with every run of white space turned into one space."""
    documents: np.ndarray
    """The number of each sentence's document."""
    articles: np.ndarray
    """The number of each sentence's article. An article is a run of neighbouring documents from one work."""
    occurrences: csr_array
    """A boolean matrix of shape (constructions, sentences), which is true where the sentence holds the construction."""

    @classmethod
    def of(cls, found: Iterable[Hits]) -> "Sentences":
        """Return the sentences of all the batches in which an inventory was matched."""
        texts: list[str] = []
        document_works: list[str] = []
        documents_by_batch = []
        occurrences_by_batch = []
        for matches in found:
            words = matches.table.words
            first_words = words.sentences[:-1]
            last_words = words.sentences[1:] - 1
            spans = zip(words.starts[first_words].tolist(), words.ends[last_words].tolist(), strict=True)
            texts += [" ".join(words.text[start:end].split()) for start, end in spans]

            documents_in_batch = words.documents.searchsorted(first_words, "right") - 1
            documents_by_batch.append(np.array(matches.numbers)[documents_in_batch])
            document_works += [piece.work for piece in matches.documents if not piece.offset]

            match_sentences = words.sentences.searchsorted(matches.starts, "right") - 1
            entries = np.ones(len(matches.starts), bool)
            shape = (len(matches.patterns), len(first_words))
            occurrences_by_batch.append(csr_array((entries, (matches.ids, match_sentences)), shape))
        if not texts:
            raise CorpusError("The corpus has no sentences. Name one that has text.")

        documents = np.concatenate(documents_by_batch)
        starts_an_article = [work != previous for previous, work in pairwise(document_works)]
        document_articles = np.cumsum([0, *starts_an_article])
        return cls(texts, documents, document_articles[documents], hstack(occurrences_by_batch, "csr"))

    def holding(self, construction: int) -> np.ndarray:
        """Return the ids of the sentences that hold the construction, in the corpus's order."""
        start, end = self.occurrences.indptr[construction : construction + 2]
        return self.occurrences.indices[start:end]

    @cached_property
    def frequencies(self) -> np.ndarray:
        """For each construction, the number of sentences that hold it."""
        return np.diff(self.occurrences.indptr)

    def without_repeats(self) -> "Sentences":
        """Return the same sentences under the same ids, but with constructions only in the first copy of each text."""
        first_ids: dict[str, int] = {}
        is_first_copy = np.array([first_ids.setdefault(text, id_) == id_ for id_, text in enumerate(self.texts)])
        occurrences = self.occurrences.multiply(is_first_copy).tocsr()
        occurrences.eliminate_zeros()
        return Sentences(self.texts, self.documents, self.articles, occurrences)
