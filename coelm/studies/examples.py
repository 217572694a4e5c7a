"""Searches by example: it makes a pattern of a sentence's main clause, and ranks the hits by their likeness to it."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from coelm.corpus.collection import Collection
from coelm.errors import PatternError
from coelm.inventory.inventory import Inventory
from coelm.matching.hits import Hit
from coelm.matching.phrases import indirect_objects
from coelm.patterns.slots import Level, Slot, spell
from coelm.reading.documents import Document
from coelm.words.characters import fold
from coelm.words.table import Needs, Tagged

_COMPLEMENTS = ("obj", "iobj", "obl", "xcomp", "ccomp", "compound:prt", "cop", "expl")
_BEFORE_VERB = ("cop", "expl", "obj", "iobj", "obl:arg")
_NOMINALS = ("NOUN", "PROPN", "PRON", "NUM")
_FUNCTION_WORDS = ("ADP", "PART", "SCONJ", "CCONJ", "DET", "AUX")

_Word = tuple[str, str]
"""A word's folded lemma and its UPOS tag."""


class Example:
    """A parsed sentence. Its `pattern` has the main verb and its complements, and the words in square brackets."""

    def __init__(self, sentence: str, corpus: Collection) -> None:
        fixed = [range(found.start(1), found.end(1)) for found in re.finditer(r"\[([^][]*)\]", sentence)]
        text = re.sub(r"[][]", " ", sentence)
        found = list(corpus.of([Document("example", text)]).hits(Inventory([]), Needs.TREES))
        self._table = table = found[0].table
        if table.heads is None or not table.relations or not table.words.is_word.any():
            raise PatternError(f'"{sentence}" can\'t be parsed. Give a sentence, and a --tagger that gives trees.')
        self._heads = table.heads[: table.words.sentences[1]].tolist()
        self._relations = [table.relations[word] for word in range(len(self._heads))]
        starts = table.words.starts.tolist()
        self._fixed = {word for word in range(len(self._heads)) if any(starts[word] in span for span in fixed)}
        self._raise_paths()

        parts = sorted(self._parts(self._heads.index(-1)))
        slots = []
        for (_, earlier_end, _), (first, _, slot) in zip([parts[0], *parts], parts, strict=False):
            slots += [f"...{{0,{first - earlier_end + 2}}}", slot] if first > earlier_end else [slot]
        self.pattern = " ".join(slots)
        self._words = _words_of(table, range(parts[0][0], parts[-1][1]))

    def likeness(self, hit: Hit) -> float:
        """Return a score from 0 to 1: the mean overlap of the two texts' lemmas, tags, and frames of function words."""
        place = hit.place
        words = _words_of(place.table, place.words)
        views = ([_views(word) for word in each] for each in (self._words, words))
        ours, theirs = (list(zip(*view, strict=True)) for view in views)
        return sum(SequenceMatcher(None, a, b, autojunk=False).ratio() for a, b in zip(ours, theirs, strict=True)) / 3

    def _raise_paths(self) -> None:
        """Give the verb a prepositional phrase at its object's end. In an unusual sentence, parsers often miss that."""
        for word, head in enumerate(self._heads):
            markers = [each for each in self._children(word) if self._relations[each] == "case"]
            is_path = self._relations[word] == "nmod" and head >= 0 and self._relations[head] == "obj" and markers
            if is_path and self._lemma(markers[0]) not in ("of", "de", "von"):
                self._heads[word], self._relations[word] = self._heads[head], "obl"

    def _parts(self, word: int) -> Iterator[tuple[int, int, str]]:
        """Yield the first word, the end and the slot of a word, and of what must be said of its dependents."""
        is_root = self._heads[word] < 0
        yield word, word + 1, ("verb:" if is_root and self._upos(word) == "VERB" else "") + self._slot(word)
        for child in self._children(word):
            inside, relation = self._subtree(child), self._relations[child]
            is_complement = (
                relation.startswith(_COMPLEMENTS) and (child > word or relation in _BEFORE_VERB)
                if is_root
                else relation.startswith(("case", "mark", "nmod:poss"))
            )
            phrase = self._phrase(child)
            if self._fixed & inside or (is_complement and not phrase):
                yield from self._parts(child)
            elif is_complement:
                yield min(inside), max(inside) + 1, phrase

    def _phrase(self, word: int) -> str:
        """Return the kind of phrase that a complement is, or "" if it is better said word by word."""
        relation = self._relations[word]
        if indirect_objects(self._table)[word] or relation == "obj":
            return "OBJ" if relation == "obj" else "IOBJ"
        if relation.startswith("obl") and self._upos(word) in _NOMINALS:
            return "PP" if any(self._relations[child] == "case" for child in self._children(word)) else "NP"
        return (
            "CLAUSE" if relation == "ccomp" else "NP" if relation == "xcomp" and self._upos(word) in _NOMINALS else ""
        )

    def _slot(self, word: int) -> str:
        upos, xpos = self._table.tagset[self._table.tags[word]]
        if word in self._fixed or self._relations[word] in ("cop", "expl", "mark"):
            is_inflected = upos in ("VERB", "AUX", "NOUN") and self._lemma(word).isalpha()
            return (
                f"{{{self._lemma(word)}}}"
                if is_inflected
                else spell(Slot(Level.WORD, fold(self._table.words.form(word))))
            )
        return "PRP$" if xpos == "PRP$" else "ADP|ADV" if self._relations[word] == "compound:prt" else upos

    def _children(self, word: int) -> list[int]:
        return [child for child, head in enumerate(self._heads) if head == word]

    def _subtree(self, word: int) -> set[int]:
        return {word}.union(*(self._subtree(child) for child in self._children(word)))

    def _upos(self, word: int) -> str:
        return self._table.tagset[self._table.tags[word]][0]

    def _lemma(self, word: int) -> str:
        return _words_of(self._table, [word])[0][0]


def _words_of(table: Tagged, words: Sequence[int]) -> list[_Word]:
    lemmas = table.lemmas or table.words.folded_forms
    return [(fold(lemmas[word]), table.tagset[table.tags[word]][0]) for word in words]


def _views(word: _Word) -> tuple[str, str, str]:
    lemma, upos = word
    return lemma, upos, lemma if upos in _FUNCTION_WORDS else upos
