"""Finds lemmas by a treebank's own words, then by the language's dictionary, and then by rules for endings."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile
from operator import eq

from coelm.words.characters import fold
from coelm.words.dictionaries import (
    english_forms_by_lemma,
    english_lemma,
    is_only_plural,
    lemmas_by_form,
    without_acute,
)

_LONGEST_ENDING = 5
_RULES_FOR_AN_ENDING = 3
_INFLECTED = ("NOUN", "VERB", "AUX", "ADJ", "ADV")
_RARE_ENDING = 0.005

Rule = tuple[bool, str, str]
"""Whether the word is put in lower case, the ending that is then removed, and the ending that is added."""


@dataclass(frozen=True)
class Lemmatizer:
    """Both mappings have keys that begin with the number of a tag and a space."""

    exceptions: dict[str, str]
    """The lemma of each of the treebank's words that the dictionary and the rules would get wrong."""
    rules: dict[str, list[Rule]]
    """The commonest rules for each ending. A key has "^" before the ending if it is for capitalised words."""
    lemmas: frozenset[str]
    """The treebank's lemmas, which decide among rules. Each is there alone, and after its UPOS tag and a space."""
    tagset: Sequence[tuple[str, str]]
    is_word: Callable[[str], bool]
    """It says whether the tagger knows a text as a word."""
    language: str = ""
    """The language whose dictionary is used, if any."""

    def trained_on(self, examples: Iterable[tuple[str, int, str]]) -> "Lemmatizer":
        """Return a lemmatizer for the same tags and language, which has learnt from (form, tag, lemma)."""
        readings: dict[tuple[str, int], Counter[str]] = defaultdict(Counter)
        for form, tag, lemma in examples:
            readings[form, self._first_alike[tag]][lemma] += 1
        known = {word: counts.most_common(1)[0][0] for word, counts in readings.items()}
        lemmas = frozenset(known.values()) | {f"{self.tagset[tag][0]} {lemma}" for (_, tag), lemma in known.items()}
        trained = replace(self, exceptions={}, rules=_rules_of(known), lemmas=lemmas)
        for (form, tag), lemma in sorted(known.items(), key=lambda item: not item[0][0].islower()):
            if trained.lemma(form, tag) != lemma:
                trained.exceptions[f"{tag} {form}"] = lemma
        return trained

    def lemma(self, form: str, tag: int) -> str:
        """Return the lemma of a word with this tag."""
        tag = self._first_alike[tag]
        if exception := self.exceptions.get(f"{tag} {form}") or self.exceptions.get(f"{tag} {fold(form)}"):
            return exception
        upos, xpos = self.tagset[tag]
        listed = ""
        if self.language == "en" and upos == "PROPN" and (form.islower() or is_only_plural(fold(form))):
            listed = english_lemma(fold(form), "NNS")
            listed = listed if form.islower() else listed.capitalize()
        elif self.language and upos in _INFLECTED:
            listed = english_lemma(fold(form), xpos) if self.language == "en" else self._listed(form, tag)
        return listed or self._by_rules(form, tag)

    @cached_property
    def _first_alike(self) -> list[int]:
        """For each tag, the first with its spelling. The others differ in a feature that the tagger only guesses."""
        return [self.tagset.index(pair) for pair in self.tagset]

    def _listed(self, form: str, tag: int) -> str:
        """Return a lemma that the dictionary has and that suits the tag, or "" if there is none.

        The dictionary has one lemma for a form such as "estado", which is a noun or a verb. So the rules have a say.
        """
        dictionary = lemmas_by_form(self.language)
        upos = self.tagset[tag][0]
        spellings = [form, form.lower()] if upos == "NOUN" and self._capitalises_nouns else [form.lower()]
        spellings.append(without_acute(spellings[0]))
        listed = next((dictionary[word] for word in spellings if word in dictionary), "")
        guesses = [word for word in self._candidates(form, tag) if word in dictionary]
        if upos in ("VERB", "AUX"):
            verbs = (word for word in [listed, *guesses] if self._may_be_verb(word) and dictionary.get(word) == word)
            return next(verbs, listed.lower())
        is_plausible = listed and not self._may_be_verb(listed) and listed[0].isupper() == spellings[0][0].isupper()
        if guesses and (not is_plausible or upos == "ADV" or self._is_preferred(guesses[0], listed, upos)):
            return guesses[0]
        return listed if is_plausible else spellings[0] if listed else ""

    def _is_preferred(self, guess: str, listed: str, upos: str) -> bool:
        """Return whether the treebank has the rules' lemma and not the dictionary's, as with "filha" and "filho"."""
        return f"{upos} {guess}" in self.lemmas and (upos == "NOUN" or f"{upos} {listed}" not in self.lemmas)

    def _may_be_verb(self, lemma: str) -> bool:
        return f"VERB {lemma}" in self.lemmas or (lemma.islower() and lemma[-2:] in self._verb_endings)

    @cached_property
    def _verb_endings(self) -> set[str]:
        endings = Counter(entry[-2:] for entry in self.lemmas if entry.startswith("VERB "))
        return {ending for ending, count in endings.items() if count > _RARE_ENDING * endings.total()}

    @cached_property
    def _capitalises_nouns(self) -> bool:
        capitals = [entry[len("NOUN ")].isupper() for entry in self.lemmas if entry.startswith("NOUN ")]
        return 2 * sum(capitals) > len(capitals)

    def _by_rules(self, form: str, tag: int) -> str:
        upos = self.tagset[tag][0]
        candidates = self._candidates(form, tag)
        first = next(candidates, form)
        if f"{upos} {first}" in self.lemmas or first.lower() == form.lower():
            return first
        # The word is inflected. Of "elbowe" and "elbow", the one that is known wins.
        changed = [word for word in dict.fromkeys([first, *candidates]) if word.lower() != form.lower()]
        if of_this_kind := next((word for word in changed if f"{upos} {word}" in self.lemmas), ""):
            return of_this_kind
        if len(changed) == 1:
            return first
        tests = (self.lemmas.__contains__, self.is_word)
        return next((word for test in tests for word in changed if test(word)), first)

    def _candidates(self, form: str, tag: int) -> Iterator[str]:
        """Yield what each rule for the word's endings makes of it, from the longest ending on."""
        lowered = form.lower()
        for key in _ending_keys(form, tag, 0):
            for lowers, removed, added in self.rules.get(key, ()):
                if lowered.endswith(removed) and len(form) > len(removed):
                    word = lowered if lowers else form
                    yield word[: len(word) - len(removed)] + added

    def english_forms(self, lemma: str) -> set[str]:
        """Return folded texts such that each English word that can get this folded lemma holds one of them."""
        forms = {fold(key.partition(" ")[2]) for key, found in self.exceptions.items() if fold(found) == lemma}
        forms |= {lemma, *english_forms_by_lemma().get(lemma, ())}
        for _, removed, added in {tuple(rule) for rules in self.rules.values() for rule in rules}:
            if lemma.endswith(fold(str(added))):
                forms.add(lemma.removesuffix(fold(str(added))) + fold(str(removed)))
        return {form for form in forms if not any(other in form for other in forms - {form})}


def _rules_of(known: dict[tuple[str, int], str]) -> dict[str, list[Rule]]:
    """Return the commonest rules for each ending, given the lemma of each form and tag."""
    # The rule that makes "stop" of "stopped" only ever follows a "p", and must not make "wi" of "wiped".
    letters_before: dict[Rule, set[str]] = defaultdict(set)
    for (form, _), lemma in known.items():
        rule = _rule(form, lemma)
        letters_before[rule].add(form[: len(form) - len(rule[1])][-1:].lower())

    counts: dict[str, Counter[Rule]] = defaultdict(Counter)
    for (form, tag), lemma in known.items():
        rule = _rule(form, lemma)
        _, removed, _ = rule
        if len(removed) < len(form):
            for key in _ending_keys(form, tag, len(removed) + (len(letters_before[rule]) == 1)):
                counts[key][rule] += 1
    # A rule that only one word follows is no rule.
    rules = {
        key: [rule for rule, count in found.most_common(_RULES_FOR_AN_ENDING) if count > 1]
        for key, found in counts.items()
    }
    return {key: found for key, found in rules.items() if found}


def _rule(form: str, lemma: str) -> Rule:
    """Return the rule that turns a form into its lemma."""
    lowers = lemma == lemma.lower()
    word = form.lower() if lowers else form
    shared = sum(1 for _ in takewhile(bool, map(eq, word, lemma)))
    return lowers, word[shared:].lower(), lemma[shared:]


def _ending_keys(form: str, tag: int, shortest: int) -> Iterator[str]:
    """Yield the keys of a word's endings, from the longest down to so many characters."""
    prefix = f"{tag} ^" if form[0].isupper() else f"{tag} "
    lowered = form.lower()
    for start in range(max(1, len(lowered) - _LONGEST_ENDING), len(lowered) - shortest + 1):
        yield prefix + lowered[start:]
