"""Induces the inventory of one domain, which is one corpus.

The slow stages leave their results in a work folder, so that an induction which was stopped can resume.
"""

import json
import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from itertools import compress
from pathlib import Path
from typing import Any

from coelm.corpus.splits import Part, Split, Survey
from coelm.induction.cleaning import clean_document
from coelm.induction.sequences import pruning
from coelm.induction.sequences.annealing import Curves
from coelm.induction.sequences.estimator import CountEstimator, Estimator
from coelm.induction.sequences.extraction import extract
from coelm.induction.sequences.learner import CandidatePool
from coelm.induction.sequences.slots import SlotText, Vocabulary
from coelm.induction.store import read_tagged, write_tagged
from coelm.parser.taggers import tag_corpus
from coelm.patterns.slots import Level
from coelm.progress import log, progress_bar
from coelm.reading.documents import Document
from coelm.settings import InductionSettings
from coelm.storage import write_text
from coelm.words.table import Tagged

PARTS = {"background": 6, "candidate": 3, "learner": 1}
"""The parts of a domain, with their sizes in tenths (CoELM, Appendix D.2). The estimator learns from the first,
candidates are extracted from the second, and annealing chooses among them on the third."""
_PRICE_FACTORS = (1024, 256, 64, 16, 4, 1, 1 / 4)
"""The multiples of the price that are tried when the settings ask for an inventory of a given size."""
_MIN_WORD_COUNT = 5
"""A word must occur this often in the domain to be a slot."""


@dataclass(frozen=True)
class Choice:
    """A domain's inventory at one price."""

    salience: dict[str, float]
    """Maps each chosen pattern to a score that rises with its frequency, and with how far above chance that is."""
    distinctive: list[str]
    """The chosen patterns that a more general one can't stand in for, and which so need no novelty. They are the
    phrases and the frames, or all the patterns if layers are turned off."""
    curves: dict[str, Curves]
    """The annealing curves of each layer."""


@dataclass(frozen=True)
class Findings:
    """The result of inducing one domain. It is stored as JSON, under the names of these fields and of `Choice`'s."""

    figures: dict[str, Any]
    """The number of words, the least frequency of a candidate, and the number of candidates after each pruning."""
    xpos: list[str]
    """The XPOS tags that the patterns may have. They are needed to parse the patterns."""
    choices: list[Choice]
    """The inventory at each price that was tried, from the highest price to the lowest."""


@dataclass(frozen=True)
class Domain:
    """One corpus, with all that is needed to induce its inventory."""

    name: str
    documents: Iterable[Document]
    """The corpus, which is read several times."""
    survey: Survey
    work: Path
    """The folder for the tagged text, the trained estimator and the findings."""
    settings: InductionSettings
    seed: int

    def induce(self) -> Findings:
        """Return the domain's findings. They are computed only if the work folder does not hold them yet."""
        path = self.work / "findings.json"
        if path.exists():
            log.info(f"{self.name}: already induced")
        else:
            write_text(path, json.dumps(asdict(self._run_stages())))
        stored = json.loads(path.read_text(encoding="utf-8"))
        choices = [Choice(**choice) for choice in stored["choices"]]
        return Findings(stored["figures"], stored["xpos"], choices)

    def tagged(self) -> Iterator[Tagged]:
        """Yield the tagged batches of all three parts, which `encode` must have stored."""
        for part in PARTS:
            yield from read_tagged(self.work / part)

    def encode(self) -> tuple[Vocabulary, list[SlotText]]:
        """Return the domain's vocabulary, and each of its three `PARTS` as numbered slots."""
        self._tag_missing_parts()
        parts = [list(read_tagged(self.work / part)) for part in PARTS]
        batches = [batch for part in parts for batch in part]
        xpos = None if self.settings.xpos == "all" else set(self.settings.xpos.split())
        max_words = round(100 * self.survey.size**0.25)
        vocabulary = Vocabulary(batches, _MIN_WORD_COUNT, max_words, xpos)
        return vocabulary, [vocabulary.encode(part) for part in parts]

    @contextmanager
    def estimator(self, background: SlotText, vocabulary: Vocabulary) -> Iterator[Estimator]:
        """Provide the estimator that the settings name, for the length of a `with` block.

        A neural estimator is trained, or loaded if the work folder has it. torch then runs on one thread in the block.
        """
        if self.settings.estimator != "neural":
            context_length = self.settings.max_slots if self.settings.estimator == "counts" else 1
            yield CountEstimator(background, vocabulary.levels, context_length)
            return
        # The other estimators need not wait for torch to load.
        from coelm.induction.sequences.neural_estimator import NeuralEstimator, one_thread

        with one_thread():
            estimator = NeuralEstimator(background, self.settings, self.seed)
            path = self.work / "estimator.safetensors"
            if path.exists():
                estimator.load(path)
            else:
                log.info(f"{self.name}: training the association estimator on {len(background):,} words")
                estimator.train(self.name)
                estimator.save(path)
            yield estimator

    def _tag_missing_parts(self) -> None:
        """Split the corpus, and clean, tag and store each part that is not yet in the work folder (Appendix D.2)."""
        split = Split(self.documents, self.survey, list(PARTS.values()), self.seed)
        for number, part in enumerate(PARTS):
            if not (self.work / part).exists():
                documents = progress_bar(f"{self.name}: tagging", Part(split, number), unit=" documents")
                batches = tag_corpus(map(clean_document, documents), self.settings.tagger)
                write_tagged(self.work / part, (tagged for _, tagged in batches))

    def _run_stages(self) -> Findings:
        """Tag the text, extract and prune the candidates, and choose among them at each price."""
        settings = self.settings
        log.info(f"{self.name}: tagging {self.survey.words:,} words")
        vocabulary, parts = self.encode()
        background, candidate_text, learner_text = parts
        whole_text = SlotText.join(parts)

        min_frequency = settings.min_frequency or max(3, round(math.sqrt(len(candidate_text)) / 120))
        with self.estimator(background, vocabulary) as estimator:
            log.info(f"{self.name}: extracting candidates")
            allowed = pruning.by_rule(vocabulary, whole_text)
            candidates = extract(candidate_text, estimator, vocabulary.levels, allowed, min_frequency, settings)
            pool = CandidatePool(candidates, whole_text, vocabulary, estimator, settings)

        log.info(f"{self.name}: {len(candidates):,} candidates, {len(pool.rows):,} after pruning; annealing")
        if settings.wide_learner:
            learner_text = SlotText.join([candidate_text, learner_text])
        price_factors = _PRICE_FACTORS if settings.size else [1]
        choices = [self._choose(pool, learner_text, vocabulary, factor) for factor in price_factors]

        figures = {"words": self.survey.words, "min_frequency": min_frequency, **pool.sizes_by_stage}
        xpos = [slot.value for slot in vocabulary.slots if slot.level == Level.XPOS]
        return Findings(figures, xpos, choices)

    def _choose(self, pool: CandidatePool, text: SlotText, vocabulary: Vocabulary, price_factor: float) -> Choice:
        """Return the inventory that annealing chooses from the pool at this multiple of the price."""
        chosen, curves = pool.choose(text, price_factor, self.seed)
        patterns = [str(vocabulary.pattern(row)) for row in pool.rows[chosen]]
        salience = dict(zip(patterns, pool.salience[chosen].tolist(), strict=True))
        distinctive = list(compress(patterns, ~pool.is_plain[chosen]))
        return Choice(salience, distinctive, curves)
