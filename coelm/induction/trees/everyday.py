"""Finds the everyday phrases, such as "a number of", "in the event of", "depending on" and "to begin with".

They are made of common words, so none of their words gives much of itself to them, and they have freer twins, as in
"a large number of". `evidence.py` counts both things against a catena. Here only the uses count in which the words
stand together, in one form. Such a string needs one of a few shapes, and must occur in most domains.
"""

import numpy as np

from coelm.induction.trees.catenae import Catena
from coelm.induction.trees.measures import Measures
from coelm.induction.trees.shapes import is_marker
from coelm.induction.trees.text import ParsedText

_LONGEST = 4
_SPREAD = (40, 4)
"""The passages and the domains that a string needs."""


class Everyday:
    """Judges the catenae of one text as unbroken strings."""

    def __init__(self, text: ParsedText, measure: Measures) -> None:
        self._text = text
        self._measure = measure
        self._form_counts = np.bincount(text.forms.indices)
        self._has_determiner = np.append(text.related("det", "nmod:poss"), False)

    def string_of(self, catena: Catena) -> Catena | None:
        """Return the catena with only its unbroken uses in its commonest forms, if those are a good part of all."""
        words, uses = catena.words, catena.uses
        if len(words) > _LONGEST or catena.unbroken < 0.4 or any(word.item.is_open for word in words):
            return None
        if self._measure.spread(catena, *_SPREAD) < 1:
            return None
        uses = uses[uses[:, -1] - uses[:, 0] == len(words) - 1]
        for place in range(len(words)):
            forms = self._text.forms.indices[uses[:, place]]
            uses = uses[forms == np.bincount(forms).argmax()]
        share = len(uses) / len(catena.uses)
        if share < 0.3:
            return None
        return catena._replace(uses=uses, passages=round(catena.passages * share), unbroken=1.0, bare=1.0)

    def strength(self, string: Catena) -> float:
        spread = self._measure.spread(string, *_SPREAD)
        if spread < 1:
            return 0
        ways = (self._as_prepositional, self._as_quantifier, self._as_preposition, self._as_formula, self._as_adverb)
        return min(spread, max(way(string) for way in ways))

    def _claim(self, string: Catena, place: int) -> float:
        """Return the share of one form's occurrences that are in the string."""
        return len(string.uses) / self._form_counts[self._text.forms.indices[string.uses[0, place]]]

    def _is_whole(self, string: Catena) -> float:
        """Return the share of the uses in which the next word depends on nothing in the string, nor heads its end."""
        uses, heads = string.sample(), self._text.heads
        after = np.minimum(uses[:, -1] + 1, self._text.size - 1)
        governs_next = self._text.leads_phrase[after] & (heads[heads[after]] == uses[:, -1])
        return float((~governs_next & (heads[uses[:, -1]] != after)).mean())

    def _as_prepositional(self, string: Catena) -> float:
        """A preposition claims its noun, as in "in advance", perhaps with a second one, as in "in the event of"."""
        first, *rest = string.words
        has_second = is_marker(rest[-1])
        *between, noun = rest[:-1] if has_second and len(rest) > 1 else rest
        if first.upos != "ADP" or noun.upos not in ("NOUN", "ADJ") or any(word.upos != "DET" for word in between):
            return 0
        place = len(between) + 1
        claim, measure = self._claim(string, place), self._measure
        if measure.share_with(string, place, "nmod") > 0.6 or first.number == measure.usual_adposition:
            return 0
        if has_second:
            needs_it = rest[-1].share >= 0.5 or not between
            return needs_it * claim / (0.045 if between else 0.01)
        if self._is_whole(string) < 0.5:
            return 0
        if between:
            bar = 0.15 if between[0].number == measure.usual_determiner else 0.05
        else:
            bar = 0.035 if noun.upos == "ADJ" or measure.lacks_article(string) else 0.09
        return claim * (1 + 10 * measure.set_off(string)) / bar

    def _as_quantifier(self, string: Catena) -> float:
        """A quantifier, such as "a number of", takes the place of the determiner of the noun after it."""
        *before, noun, last = string.words
        if noun.upos != "NOUN" or not is_marker(last) or last.upos != "ADP":
            return 0
        if [word.relation for word in before] not in ([], ["det"]):
            return 0
        if before and before[0].number == self._measure.usual_determiner:
            return 0
        is_undetermined = 1 - self._has_determiner[string.sample()[:, -1] + 1].mean()
        return (is_undetermined >= 0.85) * self._claim(string, len(before)) / (0.14 if before else 0.7)

    def _as_preposition(self, string: Catena) -> float:
        """A participle or an adverb with its marker serves as a preposition, as in "depending on" and "next to"."""
        if len(string.words) != 2 or not is_marker(string.words[1]):
            return 0
        first, measure = string.words[0], self._measure
        leads = measure.share_with(string, 0, "case") + measure.share_with(string, 0, "mark")
        if first.upos in ("VERB", "ADJ") and leads >= 0.3:
            return self._claim(string, 0) / 0.05
        is_adverb = first.upos == "ADV" and not is_marker(first) and string.words[1].upos == "ADP"
        lift = self._claim(string, 0) * self._text.size / self._text.item_counts[string.words[1].number]
        return is_adverb * min(self._claim(string, 0) / 0.1, lift / 15)

    def _as_formula(self, string: Catena) -> float:
        """A formula, such as "not at all" or "and so on", often stands between punctuation marks."""
        words = string.words
        set_off = self._measure.set_off(string)
        forms = (self._text.forms[place] for place in string.uses[0])
        is_report = any(word.upos == "VERB" and word.item.text != form for word, form in zip(words, forms, strict=True))
        if is_report or set_off < 0.2 or any(word.upos in ("NUM", "PROPN") for word in words):
            return 0
        claim = max(self._claim(string, place) for place in range(len(words)))
        return min(set_off * string.passages / 20, set_off * claim / 0.003)

    def _as_adverb(self, string: Catena) -> float:
        """Two common words serve as one adverb, as in "later on", "any longer" and "these days"."""
        words, measure = string.words, self._measure
        if len(words) != 2 or is_marker(words[1]) or string.connected < 0.6:
            return 0
        claim = (self._claim(string, 0) * self._claim(string, 1)) ** 0.5
        if words[1].upos == "NOUN" and measure.share_with(string, 1, "obl:unmarked") >= 0.4:
            return (words[0].upos != "NUM" and words[0].number != measure.usual_determiner) * claim / 0.02
        is_adverb = words[1].upos == "ADV" and words[0].upos in ("ADV", "DET") and self._is_whole(string) >= 0.7
        return is_adverb * claim / 0.008
