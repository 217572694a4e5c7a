"""Takes apart the tokens that stand for several words, such as "zum", "du" and "dámelo", as a treebank does."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise

from coelm.reading.documents import Document
from coelm.words.characters import fold
from coelm.words.dictionaries import lemmas_by_form, without_acute

_FEWEST_DOUBTFUL_USES = 8


@dataclass(frozen=True)
class Contractions:
    words: dict[str, list[str]]
    """The words of each token that stands for several, such as "du". A key such as "-se" is the end of a token."""
    weights: dict[str, dict[str, float]] = field(default_factory=dict)
    """For a token that is sometimes one word, such as "des": how much each of its `_clues` speaks for several."""
    pronouns: Sequence[str] = ()
    """The words that may be written onto the end of a verb, as in the Spanish "dámelo"."""
    clitics: Sequence[str] = ()
    """The tokens that begin with the hyphen that joins them to a verb, as in the French "viens-tu"."""
    language: str = ""
    """The language whose dictionary is used, if any."""

    @classmethod
    def learnt_from(cls, sentences: Sequence[Document], language: str) -> "Contractions":
        readings = _readings(sentences)
        words = {}
        for token, counts in readings.items():
            several = Counter({reading: count for reading, count in counts.items() if reading})
            is_rare_abbreviation = token.endswith(".") and several.total() < _FEWEST_DOUBTFUL_USES
            if several.total() >= min(counts[()], _FEWEST_DOUBTFUL_USES) and several and not is_rare_abbreviation:
                words[token] = list(several.most_common(1)[0][0])
        doubtful = {token for token in words if readings[token][()] >= _FEWEST_DOUBTFUL_USES and token[0] != "-"}
        if not language:
            return cls(words, cls(words)._weights(sentences, doubtful))
        forms = Counter(fold(word.form) for sentence in sentences for word in sentence.words if word.upos == "PRON")
        clitics = sorted(form for form in forms if re.fullmatch(r"(-\w+)+", form))
        if clitics:  # A treebank of news has few of those that dialogue has.
            clitics = sorted({*clitics, *(f"-{form}" for form in forms if form.isalpha() and len(form) <= 4)})
        contractions = cls(words, {}, _attached_pronouns(sentences), clitics, language)
        return replace(contractions, weights=contractions._weights(sentences, doubtful))

    def words_of(self, tokens: list[str], sentences: list[int]) -> list[list[str]]:
        """Return each token's words, or none if it is one itself. `sentences` has each sentence's first token."""
        known = {token: self._words_of(token) for token in set(tokens)}
        found = [known[token] for token in tokens]
        for first, end in pairwise(sentences) if self.weights else ():
            for place in range(first, end):
                if found[place] and (weights := self.weights.get(fold(tokens[place]))):
                    clues = self._clues(
                        tokens[place - 1] if place > first else "", tokens[place + 1] if place + 1 < end else ""
                    )
                    found[place] = found[place] if sum(weights.get(clue, 0) for clue in clues) > 0 else []
        return found

    def hyphens_before_clitics(self, text: str) -> list[int]:
        """Return where clitics begin in a text. A word of the dictionary, such as "rendez-vous", has none."""
        if not self.clitics:
            return []
        clitic = "|".join(sorted(self.clitics, key=len, reverse=True))
        hyphens: list[int] = []
        for found in re.finditer(rf"\b[^\W\d]+((?:{clitic})+)\b(?!-)", text):
            if found[0].lower() not in self._dictionary:
                hyphens += (found.start(1) + each.start() for each in re.finditer(rf"(?:{clitic})\b", found[1]))
        return hyphens

    @property
    def _dictionary(self) -> Mapping[str, str]:
        return lemmas_by_form(self.language) if self.language else {}

    def _words_of(self, token: str) -> list[str]:
        if token[0] != "-" and (words := self.words.get(fold(token))):
            return [words[0].capitalize(), *words[1:]] if token[0].isupper() else words
        stem, hyphen, ending = token.rpartition("-")
        if stem and (words := self.words.get(fold(hyphen + ending))):
            return [stem, *words]
        return self._verb_with_pronouns(token) if fold(token).endswith(tuple(self.pronouns)) else []

    def _verb_with_pronouns(self, token: str) -> list[str]:
        """Return a verb and the one or two pronouns on its end, or nothing if the token is another word."""
        dictionary, folded = self._dictionary, fold(token)
        endings = [[last] for last in self.pronouns if folded.endswith(last)]
        endings += [[first, last] for (last,) in endings for first in self.pronouns if folded.endswith(first + last)]
        for pronouns in reversed(endings):
            stem = token[: -len("".join(pronouns))]
            for verb in (stem, without_acute(stem)):
                lemma = dictionary.get(fold(verb), "")
                # An infinitive, a gerund or an accent shows that a pronoun follows. A plural shows a noun.
                is_shown = fold(verb) == lemma or verb.endswith("ndo") or without_acute(stem) != stem
                is_other_word = folded in dictionary and (dictionary[folded] != lemma or not is_shown)
                is_noun = f"{folded}s" in dictionary and dictionary[f"{folded}s"] != lemma
                if self._is_verb(lemma) and not (is_other_word or is_noun) and (is_shown or token.islower()):
                    return [verb, *pronouns]
        return []

    def _is_verb(self, lemma: str) -> bool:
        return lemma.endswith("r") and lemma in (
            self._dictionary.get(f"{lemma[:-1]}mos"),
            self._dictionary.get(f"{lemma}ía"),
        )

    def _clues(self, before: str, after: str) -> list[str]:
        """Return what may tell how a token is read, given its neighbours. A lemma's ending hints at a word's class."""
        clues = ["always", f"before {fold(before)}", f"before ~{before[-2:]}", f"after ~{after[-1:]}"]
        for side, token in (("before", fold(before)), ("after", fold(after))):
            lemma = self._dictionary.get(token, token)
            clues.append(
                f"{side} = {lemma[-2:] if len(lemma) >= len(token) - 1 and not token.startswith(lemma) else ''}"
            )
        return clues

    def _weights(self, sentences: Sequence[Document], doubtful: set[str]) -> dict[str, dict[str, float]]:
        """Return the weights of a logistic regression for each of some tokens."""
        examples = []
        for sentence in sentences:
            tokens = [(sentence.text[start:end], len(words) > 1) for start, end, words in tokens_of(sentence)]
            texts = ["", *(text for text, _ in tokens), ""]
            for place, (text, has_several) in enumerate(tokens):
                if fold(text) in doubtful:
                    examples.append((fold(text), self._clues(texts[place], texts[place + 2]), has_several))
        weights: dict[str, dict[str, float]] = {token: defaultdict(float) for token in sorted(doubtful)}
        for rate in (0.3, 0.2, 0.1, 0.05):
            for token, clues, has_several in examples:
                error = has_several - 1 / (1 + math.exp(-sum(weights[token][clue] for clue in clues)))
                for clue in clues:
                    weights[token][clue] += rate * error
        return {token: {clue: round(weight, 2) for clue, weight in own.items()} for token, own in weights.items()}


def tokens_of(sentence: Document) -> Iterator[tuple[int, int, list[str]]]:
    """Yield (start, end, words) for each token of a sentence. The words of a contraction share their offsets."""
    for (start, end), words in groupby(sentence.words, lambda word: (word.start, word.end)):
        yield start, end, [word.form for word in words]


def _readings(sentences: Sequence[Document]) -> dict[str, Counter[tuple[str, ...]]]:
    """Return how often each token, and each ending after a hyphen, stands for some words, or for none but itself."""
    readings: dict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
    for sentence in sentences:
        for start, end, words in tokens_of(sentence):
            token = fold(sentence.text[start:end])
            folded = tuple(map(fold, words))
            readings[token][folded if len(words) > 1 else ()] += 1
            stem, hyphen, ending = token.rpartition("-")
            if stem:
                readings[hyphen + ending][folded[1:]] += 1
    return readings


def _attached_pronouns(sentences: Sequence[Document]) -> list[str]:
    """Return the pronouns that the treebank has on the end of a verb, with no hyphen between."""
    found = set()
    for sentence in sentences:
        for (start, end), group in groupby(sentence.words, lambda word: (word.start, word.end)):
            first, *others = group
            if first.upos == "VERB" and sentence.text[start:end].isalpha():
                found |= {fold(word.form) for word in others if word.upos == "PRON"}
    return sorted(found)
