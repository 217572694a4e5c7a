"""Weighs the evidence that a catena is a construction, and not words that each speaker combines anew.

Two things tell: its words attract each other, and it is more rigid than a free phrase. Each shape has its own bars for
the `measures`. A catena's strength is the least of its measures, each divided by its bar, so that 1 is just enough.
The bars were set by reading what they let through in English.
"""

import math

from coelm.induction.trees.catenae import Catena
from coelm.induction.trees.measures import COMMONEST_ITEMS, Measures
from coelm.induction.trees.shapes import Shape, is_content, is_marker
from coelm.induction.trees.spelling import commonest
from coelm.induction.trees.text import BEFORE_CLAUSE, ParsedText
from coelm.induction.trees.word_classes import WordClasses
from coelm.inventory.fixed_lemmas import POSSESSIVE


class Judge:
    """Gives the strength of the catenae of one text."""

    def __init__(self, text: ParsedText, classes: WordClasses) -> None:
        self._text = text
        self._classes = classes
        self.measure = Measures(text)
        self._judges = {
            Shape.VERB_IDIOM: self._verb_idiom,
            Shape.PHRASE_IDIOM: self._phrase_idiom,
            Shape.PARTICLE_VERB: self._particle_verb,
            Shape.GOVERNED: self._governed,
            Shape.SCHEMA: self._schema,
            Shape.STRING: self._string,
            Shape.PAIR: self._pair,
            Shape.COMPOUND: self._compound,
        }

    def strength(self, catena: Catena, shape: Shape) -> float:
        by_shape = self._judges[shape](catena) if shape in self._judges else 0
        return by_shape if shape == Shape.SCHEMA else max(by_shape, self._inseparable(catena))

    def _inseparable(self, catena: Catena) -> float:
        """Words that are seldom met apart are a unit, whatever the parser has made of them."""
        if catena.seed_share < 0.4 or sum(map(is_content, catena.words)) < 2 or catena.bare < 0.6:
            return 0
        return min(self.measure.bond(catena) / 0.25, self.measure.spread(catena, 40, 3))

    def _has_own_marker(self, catena: Catena) -> bool:
        """Return whether a marker at the end, if there is one, is asked for by the rest, as in "take care of"."""
        last = len(catena.words) - 1
        if not is_marker(catena.words[last]):
            return True
        return self.measure.share(catena, last) >= 0.25 and self.measure.lift(catena, last) >= 3

    def _particle_verb(self, catena: Catena) -> float:
        measure, particle = self.measure, catena.words[1].number
        can_be_particle = measure.as_particle[particle] >= 0.02
        if len(catena.words) == 3:
            return (can_be_particle and self._has_own_marker(catena)) * measure.spread(catena, 8, 2)
        if measure.share_with(catena, 1, "compound:prt") >= 0.3:
            return measure.spread(catena, 3, 2)
        if can_be_particle:
            return min(measure.lift(catena, 1) / 1.5, measure.spread(catena, 4, 2))
        if measure.after_verb[particle] < 0.7:
            return 0
        return min(measure.lift(catena, 1) / 25, measure.spread(catena, 10, 3))

    def _governed(self, catena: Catena) -> float:
        measure = self.measure
        if measure.share_with(catena, 1, "obl:agent", of_head=True) > 0.4:
            return 0
        share, lift = measure.share(catena, 1), measure.lift(catena, 1)
        # A noun or an adjective takes some markers so freely that it needs more evidence than a verb.
        pull_bar, lift_bar = {"VERB": (0.7, 2.5), "ADJ": (1.5, 4)}.get(catena.words[0].upos, (3, 9))
        return min(share * lift / pull_bar, lift / lift_bar, share / 0.01, measure.spread(catena, 10, 3))

    def _verb_idiom(self, catena: Catena) -> float:
        measure = self.measure
        verb, *others = catena.words
        has_infinitive = any(word.upos == "VERB" and is_marker(catena.words[word.parent]) for word in others)
        if has_infinitive or not self._has_own_marker(catena) or measure.rigidity(catena) < 0.65:
            return 0
        claim = measure.bond(catena, others)
        pull = math.sqrt(claim * measure.part_of(catena, verb)) / 0.018
        if others[0].upos == "VERB":  # In many languages a modal is a verb, and goes with any other.
            pull /= 4
        if any(word.upos == "NOUN" for word in others):
            # The commonest verbs are light ones, which give up little of themselves to any one noun.
            if verb.number in measure.light_verbs:
                pull = max(pull, claim / 0.022)
            pull *= 3 if measure.lacks_article(catena) else 1
            pull *= 1.5 if any(map(is_marker, others)) else 1
            pull *= 3 if len(others) > 2 and is_marker(others[-1]) and verb.share >= 0.5 else 1
        return min(pull * measure.completeness(catena), measure.spread(catena, 6, 2))

    def _phrase_idiom(self, catena: Catena) -> float:
        measure = self.measure
        if not self._has_own_marker(catena) or measure.rigidity(catena) < 0.7:
            return 0
        pull = measure.bond(catena) * catena.passages**0.25 / 0.12
        pull *= 4 if measure.lacks_article(catena) or all(word.upos != "NOUN" for word in catena.words) else 1
        pull *= 4 if sum(map(is_content, catena.words)) > 1 else 1
        set_off = measure.set_off(catena)
        pull *= 1 + 6 * set_off if set_off >= 0.3 else measure.completeness(catena) ** 2
        # A phrase that hangs on a noun is mostly that noun's topic, as in "of mathematics".
        pull *= (1 - measure.share_with(catena, 0, "nmod", of_head=True)) ** 2
        return min(pull, measure.spread(catena, 8, 3))

    def _compound(self, catena: Catena) -> float:
        return (catena.unbroken >= 0.9) * min(self.measure.bond(catena) / 0.035, self.measure.spread(catena, 15, 4))

    def _pair(self, catena: Catena) -> float:
        if len(catena.words) == 2:
            return (catena.unbroken < 0.5) * min(catena.seed_share / 0.3, self.measure.spread(catena, 20, 3))
        if catena.words[0].item.text == catena.words[2].item.text:
            return (catena.unbroken >= 0.75 and catena.bare >= 0.7) * self.measure.spread(catena, 12, 3)
        bar = 0.015 if catena.words[0].upos in ("NOUN", "VERB", "ADJ", "NUM") else 0.0007
        return (catena.unbroken >= 0.85) * min(self.measure.bond(catena) / bar, self.measure.spread(catena, 8, 3))

    def _string(self, catena: Catena) -> float:
        if catena.unbroken < 0.8 or catena.bare < 0.7:
            return 0
        ways = (self._as_fixed, self._as_formula, self._as_function_words, self._as_measure_phrase)
        return min(max(way(catena) for way in ways), self.measure.spread(catena, 12, 3))

    def _as_fixed(self, catena: Catena) -> float:
        """The parser knows some strings as fixed, such as "in order" before "to"."""
        places = list(range(1, len(catena.words)))
        if len(places) > 1 and is_marker(catena.words[-1]) and catena.words[-1].share >= 0.5:
            places.pop()
        return min(self.measure.share_with(catena, place, "fixed") for place in places) / 0.4

    def _as_formula(self, catena: Catena) -> float:
        """A formula, such as "so to speak", stands between punctuation marks. So does "she said", which is none."""
        first, second, *rest = catena.words
        is_clause = first.relation == "nsubj" and not rest
        if is_clause and commonest(self._text.forms, catena.sample()[:, 1])[0] != second.item.text:
            return 0
        set_off = self.measure.set_off(catena)
        return (catena.connected >= 0.6 and set_off >= 0.4) * set_off * self.measure.bond(catena) / 0.003

    def _as_function_words(self, catena: Catena) -> float:
        """Function words that attract each other are a unit, as in "even though" and "there is"."""
        words = catena.words
        if not all(map(self.measure.is_grammatical, words)):
            return 0
        if words[0].relation == "expl" and len(words) == 2:
            return catena.seed_share / 0.5
        if words[-1].item.use == BEFORE_CLAUSE and len(words) == 2:
            is_whole = words[0].upos in ("ADV", "SCONJ", "ADJ")
        elif words[0].upos in ("AUX", "PART"):
            is_whole = words[-1].upos == "ADV" and words[0].number >= COMMONEST_ITEMS
        else:
            is_whole = catena.connected >= 0.6 and self._has_own_marker(catena)
        if not is_whole or any(word.upos in ("PRON", "VERB") for word in words) or words[-1].upos == "AUX":
            return 0
        pulls = (self.measure.part_of(catena, word) for word in words)
        return math.prod(pulls) ** (1 / len(words)) / (0.012 if len(words) == 2 else 0.006)

    def _as_measure_phrase(self, catena: Catena) -> float:
        """A noun phrase is a unit if it has a determiner of its own ("no doubt"), or if it serves as an adverb
        ("all day") or as a quantifier ("a lot of")."""
        measure, words = self.measure, catena.words
        if len(words) == 2 and words[0].relation == "det" and words[0].number != measure.usual_determiner:
            claim = measure.part_of(catena, words[1])
            lift = claim / self._text.rates_below["NOUN"][words[0].number]
            if lift >= 6 and words[1].upos in ("NOUN", "ADJ", "PRON"):
                return min(lift / 6, claim / 0.03, measure.spread(catena, 80, 4))
        nouns = [place for place, word in enumerate(words) if word.upos == "NOUN" and word.parent < 0]
        if len(nouns) != 1 or catena.connected < 0.6 or not words[0].relation.startswith("det"):
            return 0
        if measure.rigidity(catena) < 0.75:
            return 0
        if is_marker(words[-1]):
            is_quantifier = words[0].number != measure.usual_determiner and words[-1].share >= 0.5
            return is_quantifier * measure.bond(catena) / 0.15
        is_adverb = measure.share_with(catena, nouns[0], "obl:unmarked") >= 0.3
        return is_adverb * measure.bond(catena) / 0.015

    def _schema(self, catena: Catena) -> float:
        measure, words = self.measure, catena.words
        (place,) = [place for place, word in enumerate(words) if word.item.is_open]
        spread = measure.spread(catena, 30, 3)
        if spread < 1 or catena.seed_share < 0.02:
            return 0
        fillers = catena.sample()[:, place]
        is_whole = catena.unbroken >= 0.8 and catena.bare >= 0.5 and self._has_own_marker(catena)
        if is_whole and not any(word.upos == "AUX" for word in words) and self._classes.kept_to_by(fillers):
            return min(catena.seed_share / (0.06 if words[place].upos == "NOUN" else 0.2), spread)
        is_productive = commonest(self._text.lemmas, fillers)[1] <= 0.5 and measure.types(fillers) >= 20
        return is_productive * min(self._frames_slot(catena, place), measure.spread(catena, 100, 4))

    def _frames_slot(self, catena: Catena, place: int) -> float:
        """Return the evidence that the fixed words make a grammatical frame around the open one."""
        words = catena.words
        tag = words[place].item.text
        relations = [word.relation.partition(":")[0] for word in words if not word.item.is_open]
        is_fine_tag = tag not in self._text.upos.values
        marker_places = [other for other in range(place + 1, len(words)) if is_marker(words[other])]
        if relations == ["aux"] and place == 1:  # have VBN
            return (catena.unbroken >= 0.4) * catena.seed_share / 0.04
        if len(words) == 2:  # JJR than
            return bool(is_fine_tag and marker_places) * catena.seed_share / 0.3
        if tag == "NOUN":  # such a NOUN
            return (relations == ["det", "det"] and words[0].relation == "det:predet") * catena.seed_share / 0.02
        if tag == "VERB":  # VERB PRP$ way PP
            is_possessed = len(words) == 3 and words[1].item.text == POSSESSIVE and relations[1] == "obj"
            has_path = self._text.leads_phrase.take(catena.sample()[:, -1] + 1, mode="clip").mean() >= 0.5
            return (is_possessed and has_path and catena.bare >= 0.8) * catena.seed_share / 0.06
        if len(marker_places) != 1 or words[place].parent >= 0:
            return 0
        if relations[:-1] in (["advmod"], ["expl", "cop"]) and marker_places[0] == len(words) - 1:  # too ADJ to
            return self.measure.lift(catena, marker_places[0]) / 3
        is_closed_off = len(words) == 4 and relations[0] == "advmod" and words[3].upos == "ADJ"  # as ADJ as possible
        return is_closed_off * catena.seed_share / 0.02
