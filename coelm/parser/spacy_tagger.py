"""Uses a spaCy pipeline as a tagger."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from coelm.errors import SettingsError, did_you_mean, needs_extra
from coelm.progress import warn_once
from coelm.reading.tagset import RELATIONS
from coelm.words.layout import join_texts
from coelm.words.segmenter import segment
from coelm.words.table import Column, Needs, Tagged, Words

_CHUNK_WORDS = 500
"""The pipeline reads about this many words at once, which is enough for context and few enough to bound its memory."""
_LONGEST_SENTENCE = 2 * _CHUNK_WORDS
"""A sentence with more words than this is cut into several chunks."""


class SpacyTagger:
    """A `Tagger` that runs the spaCy pipeline with the given package name or path.

    English is split into words by our segmenter, because patterns are too. Any other language is split by its pipeline.
    """

    def __init__(self, name: str) -> None:
        with needs_extra("spacy", f'The tagger "{name}" is not builtin or a file, and so'):
            import spacy  # It is imported this late because it loads torch.
        try:
            # The parser stays, because English pipelines use its tree to tell AUX from VERB and SCONJ from ADP.
            self._pipeline = spacy.load(name, exclude=["ner"])
        except OSError:
            hint = did_you_mean(name, ["builtin"]) or f" Install it with: python -m spacy download {name}"
            raise SettingsError(f'There is no tagger or spaCy pipeline "{name}".{hint}') from None
        self.name = name
        self.xpos = frozenset(self._pipeline.meta.get("labels", {}).get("tagger", ()))

    @property
    def relations(self) -> Sequence[str]:
        """The relations that the pipeline's parser gives."""
        return [_relation(label) for label in self._pipeline.meta.get("labels", {}).get("parser", ())]

    def split(self, texts: Sequence[str]) -> Words:
        if self._pipeline.lang == "en":
            return segment(texts)
        return replace(self._segment_with_pipeline(texts), has_own_splitting=True)

    def parse(self, words: Words, needs: Needs) -> Tagged:
        bounds = _chunk_bounds(words)
        opens_sentence = np.zeros(len(words), bool)
        opens_sentence[words.sentences[:-1]] = True
        opens_sentence[bounds[:-1]] = True
        has_space_after = np.append(words.ends[:-1] < words.starts[1:], False)
        chunks = (
            self._make_doc(words.forms(first, end), has_space_after[first:end], opens_sentence[first:end])
            for first, end in pairwise(bounds)
        )
        unneeded = [name for name in self._pipeline.pipe_names if "lemmatizer" in name and not needs]
        docs = self._pipeline.pipe(chunks, batch_size=16, disable=unneeded)
        return table_of_tokens(words, ([*doc] for doc in docs), needs, self.name)

    def _make_doc(self, forms: list[str], has_space_after: np.ndarray, opens_sentence: np.ndarray) -> Any:
        """Return a spaCy Doc whose words and sentences are already split. Each argument has an entry for each word."""
        from spacy.tokens import Doc

        vocab = self._pipeline.vocab
        return Doc(vocab, words=forms, spaces=has_space_after.tolist(), sent_starts=opens_sentence.tolist())

    def _segment_with_pipeline(self, texts: Sequence[str]) -> Words:
        """Return the words that the pipeline's tokenizer finds. Sentences end at punctuation or a blank line."""
        from spacy.pipeline import Sentencizer

        text, origins = join_texts(texts)
        starts: list[int] = []
        ends: list[int] = []
        sentences: list[int] = []
        for origin, document in zip(origins.tolist(), texts, strict=True):
            opens_sentence = True
            for token in Sentencizer()(self._pipeline.tokenizer(document)):
                if token.is_sent_start or token.text.count("\n") > 1:
                    opens_sentence = True
                # spaCy makes tokens of extra white space. They are no words, so the next word opens the sentence.
                if token.is_space:
                    continue
                if opens_sentence:
                    sentences.append(len(starts))
                starts.append(origin + token.idx)
                ends.append(origin + token.idx + len(token))
                opens_sentence = False
        sentences.append(len(starts))
        return Words.from_offsets(
            text, np.array(starts, np.int64), np.array(ends, np.int64), np.array(sentences), origins
        )


def table_of_tokens(words: Words, groups: Iterable[Sequence[Any]], needs: Needs, pipeline: str) -> Tagged:
    """Return the word table for spaCy's tokens, which come in a group for each Doc, with one token for each word."""
    pairs: list[tuple[str, str]] = []
    lemmas: list[str] = []
    heads: list[int] = []
    relations: list[str] = []
    features: list[str] = []
    for tokens in groups:
        places = {token.i: place for place, token in enumerate(tokens, len(pairs))}
        pairs += [(token.pos_ or "_", token.tag_ or "_") for token in tokens]
        if needs:
            lemmas += [token.lemma_ for token in tokens]
            heads += [-1 if token.head == token else places.get(token.head.i, -1) for token in tokens]
            features += [str(token.morph) or "_" for token in tokens]
            relations += [_relation(token.dep_) for token in tokens]
    table = replace(Tagged.of(words, pairs), lemmas=Column.of(lemmas) if any(lemmas) else None)
    if needs >= Needs.FEATURES and set(features) - {"_"}:
        table = replace(table, features=Column.of(features))
    if needs < Needs.TREES or not any(relations):
        return table
    if {name.partition(":")[0] for name in relations} - RELATIONS:
        warn_once(
            f"The relations of {pipeline} are not those of Universal Dependencies. Name its own in links, such as "
            "-dobj->. The phrases NP, PP, CLAUSE, SUBJ, OBJ and IOBJ need UD's."
        )
    # A link never leaves its sentence, wherever the pipeline thinks that sentences end.
    sentence_of = words.sentences.searchsorted(np.arange(len(heads)), "right")
    kept_heads = np.where(sentence_of[heads] == sentence_of, heads, -1).astype(np.int32)
    return replace(table, heads=kept_heads, relations=Column.of(relations))


def _relation(label: str) -> str:
    return "root" if label == "ROOT" else label


def _chunk_bounds(words: Words) -> list[int]:
    """Return the index of the first word of each chunk that the pipeline reads, followed by the number of words.

    A chunk stays within one document, so that a document's tags don't depend on its neighbours in the batch.
    """
    document_bounds = set(words.documents.tolist())
    bounds = [0]
    for start, end in pairwise(words.sentences.tolist()):
        bounds.extend(range(start + _LONGEST_SENTENCE, end, _LONGEST_SENTENCE))
        if end in document_bounds or end - bounds[-1] >= _CHUNK_WORDS:
            bounds.append(end)
    return bounds
