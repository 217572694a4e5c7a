"""`nlp.add_pipe("coelm")` fills `doc.spans["constructions"]`. spaCy finds this module by an entry point."""

from itertools import pairwise

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, Span

from coelm.grammar.inventory import Inventory
from coelm.parsing.segmenter import segment
from coelm.parsing.taggers import load_tagger
from coelm.parsing.words import Tagged, Words


class ConstructionFinder:
    """Uses the document's tokens, and its tags and sentences if it has them. A span's label is its pattern."""

    def __init__(self, inventory: Inventory, spans_key: str) -> None:
        self.inventory, self.spans_key = inventory, spans_key

    def __call__(self, doc: Doc) -> Doc:
        text, tokens = doc.text, [token for token in doc if not token.is_space]
        starts = np.array([token.idx for token in tokens], np.int64)
        ends = starts + np.array([len(token) for token in tokens], np.int64)
        if doc.has_annotation("SENT_START"):
            openings = [sentence.start_char for sentence in doc.sents]
            openings += [b.idx for a, b in pairwise(tokens) if text.count("\n", a.idx, b.idx) > 1]
        else:
            ours = segment([text])
            openings = ours.starts[ours.sentences[:-1]].tolist()
        sentences = np.unique([0, *starts.searchsorted(openings), len(tokens)])
        words = Words.at(text, starts, ends, sentences, np.array([0]))
        if doc.has_annotation("POS"):
            tagged = Tagged.of(words, [(token.pos_, token.tag_) for token in tokens])
        else:
            tagged = load_tagger(self.inventory.tagger).tag(words)
        found = zip(*(column.tolist() for column in self.inventory.matcher.match(tagged)), strict=True)
        doc.spans[self.spans_key] = [
            Span(doc, tokens[start].i, tokens[end - 1].i + 1, self.inventory.patterns[p]) for start, end, p in found
        ]
        return doc


def make_component(nlp: Language, name: str, inventory: str, spans_key: str) -> ConstructionFinder:
    return ConstructionFinder(Inventory.load(inventory), spans_key)


Language.factory("coelm", default_config={"inventory": "en", "spans_key": "constructions"}, func=make_component)
