"""One domain, from documents to its own inventory. Each stage leaves its result in a work folder."""

import json
import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from itertools import compress
from pathlib import Path
from typing import Any

from coelm.corpus.cleaning import clean_document
from coelm.corpus.documents import Document
from coelm.corpus.splits import Part, Split, Survey
from coelm.grammar.patterns import Level
from coelm.induction import pruning
from coelm.induction.annealing import Curves
from coelm.induction.estimator import CountEstimator, Estimator
from coelm.induction.extraction import extract
from coelm.induction.learner import CandidatePool
from coelm.induction.slots import SlotText, Vocabulary
from coelm.induction.store import read_tagged, write_tagged
from coelm.parsing.taggers import tag_corpus
from coelm.parsing.words import Tagged
from coelm.progress import bar, log
from coelm.settings import InductionSettings
from coelm.storage import write_text

PARTS = {"background": 6, "candidate": 3, "learner": 1}
_MARKUPS = (1024, 256, 64, 16, 4, 1, 1 / 4)
"""The prices that are tried for an inventory of a given size."""


@dataclass(frozen=True)
class Choice:
    """A domain's inventory at one price."""

    salience: dict[str, float]
    """Of each pattern: how far above chance it is, and how frequent."""
    distinctive: list[str]
    """Those that a more general pattern can't stand in for."""
    curves: dict[str, Curves]


@dataclass(frozen=True)
class Findings:
    figures: dict[str, Any]
    xpos: list[str]
    choices: list[Choice]
    """From the dearest price to the cheapest."""


@dataclass(frozen=True)
class Domain:
    name: str
    documents: Iterable[Document]
    survey: Survey
    work: Path
    settings: InductionSettings
    seed: int

    def induce(self) -> Findings:
        path = self.work / "findings.json"
        if path.exists():
            log.info(f"{self.name}: already induced")
        else:
            write_text(path, json.dumps(asdict(self._find())))
        stored = json.loads(path.read_text())
        return Findings(stored["figures"], stored["xpos"], [Choice(**choice) for choice in stored["choices"]])

    def tagged(self) -> Iterator[Tagged]:
        return (batch for part in PARTS for batch in read_tagged(self.work / part))

    def encode(self) -> tuple[Vocabulary, list[SlotText]]:
        """Clean, split 6:3:1 and tag (Appendix D.2), and number the slots."""
        split = Split(self.documents, self.survey, list(PARTS.values()), self.seed)
        for number, part in enumerate(PARTS):
            if not (self.work / part).exists():
                documents = bar(f"{self.name}: tagging", Part(split, number), unit=" documents")
                batches = tag_corpus(map(clean_document, documents), self.settings.tagger)
                write_tagged(self.work / part, (tagged for _, tagged in batches))
        parts = [list(read_tagged(self.work / part)) for part in PARTS]
        xpos = None if self.settings.xpos == "all" else set(self.settings.xpos.split())
        most_words = round(100 * self.survey.words**0.25)
        vocabulary = Vocabulary([batch for part in parts for batch in part], 5, most_words, xpos)
        return vocabulary, [vocabulary.encode(part) for part in parts]

    @contextmanager
    def estimator(self, background: SlotText, vocabulary: Vocabulary) -> Iterator[Estimator]:
        if self.settings.estimator != "neural":
            reach = self.settings.max_slots if self.settings.estimator == "counts" else 1
            yield CountEstimator(background, vocabulary.levels, reach)
            return
        from coelm.induction.neural_estimator import NeuralEstimator, one_thread  # here, as it loads torch

        with one_thread():
            estimator, path = (
                NeuralEstimator(background, self.settings, self.seed),
                self.work / "estimator.safetensors",
            )
            if path.exists():
                estimator.load(path)
            else:
                log.info(f"{self.name}: training the association estimator on {len(background):,} words")
                estimator.train(self.name)
                estimator.save(path)
            yield estimator

    def _find(self) -> Findings:
        log.info(f"{self.name}: tagging {self.survey.words:,} words")
        vocabulary, parts = self.encode()
        (background, candidate, _), whole = parts, SlotText.join(parts)
        least = self.settings.min_frequency or max(3, round(math.sqrt(len(candidate)) / 120))
        with self.estimator(background, vocabulary) as estimator:
            log.info(f"{self.name}: extracting candidates")
            allowed = pruning.by_rule(vocabulary, whole)
            candidates = extract(candidate, estimator, vocabulary.levels, allowed, least, self.settings)
            learner = CandidatePool(candidates, whole, vocabulary, estimator, self.settings)

        log.info(f"{self.name}: {len(candidates):,} candidates, {len(learner.rows):,} after pruning; annealing")
        choices, text = [], SlotText.join(parts[1:]) if self.settings.wide_learner else parts[2]
        for markup in _MARKUPS if self.settings.size else [1]:
            chosen, curves = learner.choose(text, markup, self.seed)
            patterns = [str(vocabulary.pattern(row)) for row in learner.rows[chosen]]
            salience = dict(zip(patterns, learner.salience[chosen].tolist(), strict=True))
            choices.append(Choice(salience, list(compress(patterns, ~learner.plain[chosen])), curves))
        figures = {"words": len(whole), "min_frequency": least, **learner.funnel}
        return Findings(figures, [slot.value for slot in vocabulary.slots if slot.level == Level.XPOS], choices)
