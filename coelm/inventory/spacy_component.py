"""`nlp.add_pipe("coelm")` fills `doc.spans["constructions"]`. spaCy finds this module by an entry point."""

from itertools import pairwise

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, Span, Token

from coelm.inventory.inventory import Inventory
from coelm.parser.spacy_tagger import table_of_tokens
from coelm.parser.taggers import load_tagger
from coelm.words.segmenter import segment
from coelm.words.table import Words


class ConstructionFinder:
    """A spaCy component that adds a span for each construct to `doc.spans[spans_key]`, with its name or pattern.

    It uses the document's tokens, and also its sentences, tags, lemmas and trees if it has all that are needed.
    """

    def __init__(self, inventory: Inventory, spans_key: str) -> None:
        self.inventory = inventory
        self.spans_key = spans_key

    def __call__(self, doc: Doc) -> Doc:
        tokens = [token for token in doc if not token.is_space]
        words = _as_words(doc, tokens)
        needs = self.inventory.needs
        own_columns = ["POS", "LEMMA", "DEP"][: needs + 1]
        if all(map(doc.has_annotation, own_columns)):
            tagged = table_of_tokens(words, [tokens], needs, "this pipeline")
        else:
            self.inventory.check_tagger(self.inventory.tagger)
            tagged = load_tagger(self.inventory.tagger).parse(words, needs)

        matches = self.inventory.matcher.match(tagged)
        rows = zip(matches.starts.tolist(), matches.ends.tolist(), matches.ids.tolist(), strict=True)
        doc.spans[self.spans_key] = [
            Span(doc, tokens[start].i, tokens[end - 1].i + 1, self.inventory.labels[construction_id])
            for start, end, construction_id in rows
        ]
        return doc


def _as_words(doc: Doc, tokens: list[Token]) -> Words:
    """Return the given tokens of a document as words, in the document's sentences or else in our segmenter's."""
    text = doc.text
    starts = np.array([token.idx for token in tokens], np.int64)
    ends = starts + np.array([len(token) for token in tokens], np.int64)
    if doc.has_annotation("SENT_START"):
        sentence_offsets = [sentence.start_char for sentence in doc.sents]
        # A sentence of spaCy's may run across a blank line, but a construct must not.
        for previous, token in pairwise(tokens):
            if text.count("\n", previous.idx, token.idx) > 1:
                sentence_offsets.append(token.idx)
    else:
        segmented = segment([text])
        sentence_offsets = segmented.starts[segmented.sentences[:-1]].tolist()
    sentences = np.unique([0, *starts.searchsorted(sentence_offsets), len(tokens)])
    return Words.from_offsets(text, starts, ends, sentences, np.array([0]))


def make_component(nlp: Language, name: str, inventory: str, spans_key: str) -> ConstructionFinder:
    """Return the component for `nlp.add_pipe`. `inventory` is any source that `Inventory.load` takes."""
    return ConstructionFinder(Inventory.load(inventory), spans_key)


Language.factory("coelm", default_config={"inventory": "en", "spans_key": "constructions"}, func=make_component)
