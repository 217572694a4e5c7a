"""A spaCy pipeline as a source of words and tags."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from coelm.errors import SettingsError, did_you_mean, needs_extra
from coelm.parsing.segmenter import join, segment
from coelm.parsing.words import Tagged, Words

_CHUNK = 500
"""Words that the pipeline reads at once: enough for context, and few enough to bound its memory."""


class SpacyTagger:
    """English is split by our segmenter, as patterns are. Another language is split by its pipeline."""

    def __init__(self, name: str) -> None:
        with needs_extra("spacy", f'The tagger "{name}" is not builtin or a file, and so'):
            import spacy  # here, because it loads torch
        try:
            # The parser stays: English pipelines tell AUX from VERB and SCONJ from ADP by its tree.
            self._pipeline = spacy.load(name, exclude=["ner", "lemmatizer"])
        except OSError:
            raise SettingsError(
                f'There is no tagger or spaCy pipeline "{name}".'
                + (did_you_mean(name, ["builtin"]) or f" Install it with: python -m spacy download {name}")
            ) from None
        self.name = name
        self.xpos = frozenset(self._pipeline.meta.get("labels", {}).get("tagger", ()))

    def tag_texts(self, texts: Sequence[str]) -> Tagged:
        return self.tag(segment(texts) if self._pipeline.lang == "en" else self._split(texts))

    def tag(self, words: Words) -> Tagged:
        # Chunks stay within a document, so that its tags don't depend on its neighbours in a batch.
        cuts, documents = [0], set(words.documents.tolist())
        for start, end in pairwise(words.sentences.tolist()):
            cuts += range(start + 2 * _CHUNK, end, 2 * _CHUNK)
            if end in documents or end - cuts[-1] >= _CHUNK:
                cuts.append(end)
        opens = np.zeros(len(words), bool)
        opens[words.sentences[:-1]] = opens[cuts[:-1]] = True
        spaces = np.append(words.ends[:-1] < words.starts[1:], False)
        chunks = (self._doc(words.forms(a, b), spaces[a:b], opens[a:b]) for a, b in pairwise(cuts))
        tokens = (token for doc in self._pipeline.pipe(chunks, batch_size=16) for token in doc)
        return Tagged.of(words, [(token.pos_ or "_", token.tag_ or "_") for token in tokens])

    def _doc(self, forms: list[str], spaces: np.ndarray, opens: np.ndarray) -> Any:
        from spacy.tokens import Doc

        return Doc(self._pipeline.vocab, words=forms, spaces=spaces.tolist(), sent_starts=opens.tolist())

    def _split(self, texts: Sequence[str]) -> Words:
        from spacy.pipeline import Sentencizer

        text, origins = join(texts)
        starts, ends, sentences = list[int](), list[int](), list[int]()
        for origin, document in zip(origins.tolist(), texts, strict=True):
            opens = True
            for token in Sentencizer()(self._pipeline.tokenizer(document)):
                opens = opens or bool(token.is_sent_start) or token.text.count("\n") > 1
                if token.is_space:
                    continue
                if opens:
                    sentences.append(len(starts))
                starts.append(origin + token.idx)
                ends.append(origin + token.idx + len(token))
                opens = False
        sentences.append(len(starts))
        return Words.at(text, np.array(starts, np.int64), np.array(ends, np.int64), np.array(sentences), origins)
