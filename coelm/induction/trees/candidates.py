"""Turns the catenae that pass their bars into candidates, and keeps those on disk so that induction can resume."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors import safe_open
from safetensors.numpy import save_file

from coelm.induction.trees.catenae import Catena, Limits, find_catenae, fragments
from coelm.induction.trees.everyday import Everyday
from coelm.induction.trees.evidence import Judge
from coelm.induction.trees.shapes import Shape, shape_of
from coelm.induction.trees.spelling import ANY_WORDS, Speller, Spelling
from coelm.induction.trees.text import ParsedText
from coelm.induction.trees.word_classes import WordClass, WordClasses
from coelm.storage import atomic

_MAY_HAVE_ANY_GAP = (Shape.PAIR, Shape.OTHER)


class Candidate(NamedTuple):
    """A pattern with its evidence."""

    spelling: Spelling
    shape: Shape
    strength: float
    bond: float
    """The mean share of its content words' occurrences that are in it, or 0 for a schema or a frame."""
    passages: int
    uses: np.ndarray
    """The words of each use, but for those in its phrases and gaps, with the shape (uses, words)."""


class Harvest(NamedTuple):
    """What grew from one block of seeds."""

    catenae: int
    shaped: int
    """How many of the catenae have a shape, and are no fragment of a longer one."""
    candidates: list[Candidate]

    def save(self, path: Path) -> None:
        fields = [self.catenae, self.shaped, [candidate[:-1] for candidate in self.candidates]]
        uses = {str(number): np.ascontiguousarray(each.uses) for number, each in enumerate(self.candidates)}
        with atomic(path) as draft:
            save_file(uses | {"fields": np.frombuffer(json.dumps(fields).encode(), np.uint8)}, draft)

    @classmethod
    def load(cls, path: Path) -> "Harvest":
        with safe_open(path, "np") as file:
            catenae, shaped, rows = json.loads(file.get_tensor("fields").tobytes())
            candidates = []
            for number, ((pattern, lemmas, classes), shape, strength, bond, passages) in enumerate(rows):
                uses = file.get_tensor(str(number))
                spelling = Spelling(pattern, tuple(lemmas), tuple(WordClass(*fields) for fields in classes))
                candidates.append(Candidate(spelling, Shape(shape), strength, bond, passages, uses))
        return cls(catenae, shaped, candidates)


class Harvester:
    """Finds the candidates of one text that have at least the strength `price`."""

    def __init__(self, text: ParsedText, limits: Limits, price: float, seed: int) -> None:
        self._text = text
        self._limits = limits
        self._price = price
        classes = WordClasses(text, seed)
        self._judge = Judge(text, classes)
        self._everyday = Everyday(text, self._judge.measure)
        self.speller = Speller(text, classes)

    def harvest(self, seeds: np.ndarray) -> Harvest:
        catenae = list(find_catenae(self._text, seeds, self._limits))
        partial = fragments(catenae)
        shaped = self.shaped(catenae, partial)
        judged = [self.candidate(catena, shape) for catena, shape in shaped]
        settled = partial | {catena.key for (catena, _), candidate in zip(shaped, judged, strict=True) if candidate}
        candidates = [*judged, *(self._as_everyday(catena) for catena in catenae if catena.key not in settled)]
        return Harvest(len(catenae), len(shaped), list(filter(None, candidates)))

    def shaped(self, catenae: Sequence[Catena], partial: set[tuple[int, ...]]) -> list[tuple[Catena, Shape]]:
        """Return the catenae that have a shape and are not among the `partial` ones, each with its shape."""
        shaped = [(catena, shape) for catena in catenae if (shape := shape_of(catena))]
        # The speller gives "fact that" its determiner, and selection drops "spite of".
        return [pair for pair in shaped if pair[0].key not in partial or _is_noun_with_marker(*pair)]

    def candidate(self, catena: Catena, shape: Shape) -> Candidate | None:
        """Return the catena as a candidate, or None if its evidence is too weak."""
        strength = float(self._judge.strength(catena, shape))
        if not strength or strength < self._price:
            return None
        spelling = self.speller.spell(catena, shape)
        # If nothing in particular stands between two words, they mostly just happen to be linked.
        if ANY_WORDS in spelling.pattern and shape not in _MAY_HAVE_ANY_GAP:
            return None
        bond = 0 if shape == Shape.SCHEMA else self._judge.measure.bond(catena)
        return Candidate(spelling, shape, strength, bond, catena.passages, catena.uses.copy())

    def _as_everyday(self, catena: Catena) -> Candidate | None:
        """Return the catena's unbroken uses as a candidate, or None if they are no everyday phrase."""
        string = self._everyday.string_of(catena)
        strength = float(self._everyday.strength(string)) if string else 0
        if not string or not strength or strength < self._price:
            return None
        spelling = self.speller.spell(string, Shape.STRING)
        return Candidate(
            spelling, Shape.STRING, strength, self._judge.measure.bond(string), string.passages, string.uses
        )


def _is_noun_with_marker(catena: Catena, shape: Shape) -> bool:
    return shape == Shape.GOVERNED and catena.words[0].upos == "NOUN"
