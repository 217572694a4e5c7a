"""Measures how strongly the words of a catena attract each other, and how rigid it is."""

import math
from collections.abc import Sequence

import numpy as np

from coelm.induction.trees.catenae import Catena, Word
from coelm.induction.trees.shapes import is_content, is_marker
from coelm.induction.trees.spelling import commonest
from coelm.induction.trees.text import ParsedText

COMMONEST_ITEMS = 3
"""The copula is among so many of the commonest items."""
_LIGHT_VERBS = 8
_USUAL_DOMAINS = 6
_USUAL_WORDS = 20_000_000
"""A bar for the spread is given for a corpus of this size with so many domains, and is lowered for a smaller one."""
_COMMON_ITEMS = 1500


class Measures:
    """Measures the catenae of one text."""

    def __init__(self, text: ParsedText) -> None:
        self._text = text
        follows_verb = text.upos.where("VERB".__eq__)[text.heads] & (text.heads < np.arange(text.size, dtype=np.int32))
        self.after_verb = self._by_item(follows_verb & text.related("advmod", "compound:prt"))
        """For each item, the share of its occurrences in which it is an adverb or a particle after its verb."""
        self.as_particle = self._by_item(text.related("compound:prt"))
        """For each item, the share of its occurrences in which it is a verb's particle."""
        takes_object = self._by_item(text.has_dependent("obj")) * text.item_counts
        self.light_verbs = set(np.argsort(-takes_object)[:_LIGHT_VERBS].tolist())
        """The items of the verbs that have the most objects."""
        self.usual_determiner = int((self._by_item(text.related("det")) * text.item_counts).argmax())
        """The item of the commonest determiner."""
        self.usual_adposition = int(
            (self._by_item(text.related("case") & text.related("nmod")[text.heads]) * text.item_counts).argmax()
        )
        """The item that most often joins one noun to another, such as "of"."""
        self._with_determiner = self._by_item(text.has_dependent("det", "nmod:poss"))
        self._is_punctuation = np.append(text.related("punct"), True)

    def _by_item(self, flags: np.ndarray) -> np.ndarray:
        items, counts = self._text.arrays.items, self._text.item_counts
        return np.bincount(items[flags & (items >= 0)], minlength=len(counts)) / counts

    def part_of(self, catena: Catena, word: Word) -> float:
        """Return the share of a word's occurrences that are in the catena."""
        return len(catena.uses) / self._text.item_counts[word.number]

    def bond(self, catena: Catena, words: Sequence[Word] = ()) -> float:
        """Return the geometric mean of `part_of` over the content words, among `words` if those are given."""
        words = words or catena.words
        words = [word for word in words if is_content(word)] or words
        return math.prod(self.part_of(catena, word) for word in words) ** (1 / len(words))

    def share(self, catena: Catena, place: int) -> float:
        """Return how often one word is there when the rest of the catena is, or 0 if that was not counted."""
        words = catena.words
        is_pair = len(words) == 2 and not words[1 - place].item.is_open
        return self.part_of(catena, words[1 - place]) if is_pair else words[place].share

    def lift(self, catena: Catena, place: int) -> float:
        """Return how many times likelier a word is here than below any word with its parent's part of speech."""
        word = catena.words[place]
        return self.share(catena, place) / self._text.rates_below[catena.words[word.parent].upos][word.number]

    def spread(self, catena: Catena, passages: int, domains: int) -> float:
        """Return a measure that reaches 1 if the catena is in so many passages, and in so many domains."""
        return spread_over_bar(self._text, catena.passages, catena.domains, passages, domains)

    def share_with(self, catena: Catena, place: int, relation: str, of_head: bool = False) -> float:
        """Return the share of the uses in which one word, or its head, has a relation."""
        words = catena.sample()[:, place]
        relations = self._text.relations
        if relation not in relations.values:
            return 0
        numbers = relations.indices[self._text.heads[words] if of_head else words]
        return float((numbers == relations.values.index(relation)).mean())

    def rigidity(self, catena: Catena) -> float:
        """Return how seldom the catena's nouns are modified or change their form."""
        nouns = [place for place, word in enumerate(catena.words) if word.upos == "NOUN"]
        same_form = min((commonest(self._text.forms, catena.sample()[:, place])[1] for place in nouns), default=1)
        return min(catena.bare, catena.closed + 0.1, same_form)

    def completeness(self, catena: Catena) -> float:
        """Return how seldom the catena has another determiner, as "in the park" has in "in a park"."""
        return min((word.share or 1 for word in catena.words if word.relation in ("det", "nmod:poss")), default=1)

    def lacks_article(self, catena: Catena) -> bool:
        """Return whether a noun that often has a determiner has none here, as in "take place" and "by heart"."""
        for place, word in enumerate(catena.words):
            if word.upos == "NOUN" and self._with_determiner[word.number] >= 0.35:
                is_alone = not any(other.parent == place and not is_marker(other) for other in catena.words)
                if is_alone and commonest(self._text.forms, catena.sample()[:, place])[0] == word.item.text:
                    return True
        return False

    def set_off(self, catena: Catena) -> float:
        """Return the share of the uses that stand between punctuation marks or the edges of the sentence."""
        uses, sentences = catena.sample(), self._text.sentences
        before = uses[:, 0] - 1
        opens = self._is_punctuation[before] | (sentences[before] != sentences[uses[:, 0]])
        return float((opens & self._is_punctuation[uses[:, -1] + 1]).mean())

    def is_grammatical(self, word: Word) -> bool:
        """Return whether a word is of a closed class, or is a common adverb, or is the commonest verb."""
        if word.upos in ("VERB", "NOUN", "ADJ", "NUM"):
            return word.upos == "VERB" and word.number < COMMONEST_ITEMS
        return word.upos != "ADV" or word.number < _COMMON_ITEMS

    def types(self, words: np.ndarray) -> int:
        """Return how many different lemmas some words have."""
        return len(np.unique(self._text.lemmas.indices[words]))


def spread_over_bar(text: ParsedText, passages: int, domains: int, passage_bar: int, domain_bar: int) -> float:
    """Return the passages divided by their bar, or 0 if the domains are too few."""
    domain_count = min(text.compared_domains, _USUAL_DOMAINS)
    if domains < math.ceil(domain_bar * domain_count / _USUAL_DOMAINS):
        return 0
    return passages / (passage_bar * min(1, text.size / _USUAL_WORDS) ** 0.15)
