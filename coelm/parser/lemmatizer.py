"""Finds lemmas by a dictionary of a treebank's words, and by rules for the endings of other words."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile
from operator import eq

from coelm.words.characters import fold

_LONGEST_ENDING = 5
_RULES_FOR_AN_ENDING = 3

Rule = tuple[bool, str, str]
"""Whether the word is put in lower case, the ending that is then removed, and the ending that is added."""


@dataclass(frozen=True)
class Lemmatizer:
    """Both mappings have keys that begin with the number of a tag and a space."""

    exceptions: dict[str, str]
    """The lemma of each known word that the commonest rule for its ending would get wrong."""
    rules: dict[str, list[Rule]]
    """The commonest rules for each ending. A key has "^" before the ending if it is for capitalised words."""
    lemmas: frozenset[str]
    """The treebank's lemmas, which decide among rules. Each is there alone, and after its UPOS tag and a space."""

    @classmethod
    def train(
        cls, examples: Iterable[tuple[str, int, str]], upos: Sequence[str], is_word: Callable[[str], bool]
    ) -> "Lemmatizer":
        """Return a lemmatizer that has learnt from (form, tag, lemma). `upos` has each tag's part of speech."""
        readings: dict[tuple[str, int], Counter[str]] = defaultdict(Counter)
        for form, tag, lemma in examples:
            readings[form, tag][lemma] += 1
        known = {word: counts.most_common(1)[0][0] for word, counts in readings.items()}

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
        lemmas = frozenset(known.values()) | {f"{upos[tag]} {lemma}" for (_, tag), lemma in known.items()}
        regular = cls({}, {key: found for key, found in rules.items() if found}, lemmas)
        exceptions: dict[str, str] = {}
        for (form, tag), lemma in sorted(known.items(), key=lambda item: not item[0][0].islower()):
            if cls(exceptions, regular.rules, regular.lemmas).lemma(form, tag, upos[tag], is_word) != lemma:
                exceptions[f"{tag} {form}"] = lemma
        return cls(exceptions, regular.rules, regular.lemmas)

    def lemma(self, form: str, tag: int, upos: str, is_word: Callable[[str], bool]) -> str:
        """Return the lemma of a word with this tag. `is_word` says whether a text is a known word."""
        if exception := self.exceptions.get(f"{tag} {form}") or self.exceptions.get(f"{tag} {fold(form)}"):
            return exception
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
        return next((word for test in (self.lemmas.__contains__, is_word) for word in changed if test(word)), first)

    def _candidates(self, form: str, tag: int) -> Iterator[str]:
        """Yield what each rule for the word's endings makes of it, from the longest ending on."""
        lowered = form.lower()
        for key in _ending_keys(form, tag, 0):
            for lowers, removed, added in self.rules.get(key, ()):
                if lowered.endswith(removed) and len(form) > len(removed):
                    word = lowered if lowers else form
                    yield word[: len(word) - len(removed)] + added

    def forms(self, lemma: str) -> set[str]:
        """Return folded texts such that each word that can get this folded lemma holds one of them."""
        forms = {fold(key.partition(" ")[2]) for key, found in self.exceptions.items() if fold(found) == lemma}
        forms.add(lemma)
        for _, removed, added in {tuple(rule) for rules in self.rules.values() for rule in rules}:
            if lemma.endswith(fold(str(added))):
                forms.add(lemma.removesuffix(fold(str(added))) + fold(str(removed)))
        return {form for form in forms if not any(other in form for other in forms - {form})}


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
