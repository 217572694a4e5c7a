"""`coelm ablate`: several arms over several seeds, from the same weights, on the same text and budget."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from coelm.ablation.arm_run import ArmRun
from coelm.ablation.arms import BASELINE, BEST, STANDARD_ARMS, scaled, shortened, with_overrides
from coelm.ablation.comparison import BETTER, UNTESTED, paired_difference, share_needed
from coelm.corpus.readers import Corpus
from coelm.errors import CorpusError, SettingsError, did_you_mean
from coelm.evaluation.bits_per_byte import overall
from coelm.evaluation.clustering import Draw, draw_constructs
from coelm.evaluation.evaluator import ModelEvaluator
from coelm.evaluation.tasks import Task
from coelm.parsing.taggers import tag_corpus
from coelm.progress import log
from coelm.settings import Recipe
from coelm.storage import FORMAT_VERSIONS, RESOURCES, claim, remove, write_text
from coelm.trainer.arguments import training_values

_SHARES = (0.75, 0.5, 0.25)


class AblationStudy:
    """Each run has a folder of its own, so a stopped comparison goes on, and arms and seeds can be added later."""

    def __init__(
        self, sources: Sequence[Path], folder: Path, recipe: Recipe, only: Sequence[str], trust_remote_code: bool
    ) -> None:
        self.sources, self.folder, self.trust_remote_code = sources, folder, trust_remote_code
        self.recipe, self.settings = replace(recipe, training=training_values(recipe)), recipe.ablation
        known = STANDARD_ARMS | recipe.arms | recipe.attempts
        if unknown := [name for name in only if name not in known]:
            raise SettingsError(
                f"There is no arm {unknown[0]}.{did_you_mean(unknown[0], known)} Choose from: {', '.join(known)}."
            )
        for name, overrides in known.items():
            with_overrides(recipe, name, overrides)
        self.arms = {name: own for name, own in known.items() if not only or name in (BASELINE, *only)}
        self.first = ArmRun(sources, folder, recipe, trust_remote_code)
        self.plan = self.first.plan()
        self.first.halves  # noqa: B018 (too little held-out text is refused before anything is written)
        if self.first.args.world_size > 1 or self.first.push:
            raise SettingsError("coelm ablate is one process, and publishes nothing. Use no launcher or --push-to-hub.")
        if (epochs := max(corpus["epochs"] for corpus in self.plan["corpora"].values())) > 1.01:
            log.warning(f"Some text is seen {epochs:.1f} times, which favours memorising. Lower --max-tokens.")
        self.rate, self._runs = self.first.args.learning_rate, dict[Path, dict[str, Any]]()

    def run(self, tasks: Sequence[Task], probe: bool, overwrite: bool = False) -> dict[str, Any]:
        job = self.first.job()
        claim(self.folder, "ablation", {name: job[name] for name in ("inventory", "corpora")}, overwrite)
        rates = self._tune()
        attempts = {name: self.train(name)["choice"] for name in self.arms if name in self.recipe.attempts}
        best = min(attempts, key=attempts.__getitem__, default=None)
        arms = {name: self._arm(name, 1 if name in attempts and name != best else None) for name in self.arms}
        draws = self._draws() if probe else {}
        for name in (name for name in arms if name == best or name not in attempts):
            arms[name]["tests"] = self._tests(self._place(name), tasks, draws)
        if best:
            others = (name for name in arms if name not in (BASELINE, *attempts))
            against = {n: paired_difference(arms[best]["bits_per_byte"], arms[n]["bits_per_byte"]) for n in others}
            arms[BEST] = {"arm": best, **arms[best], "against": against}
        results = {
            "format_version": FORMAT_VERSIONS["ablation"],
            "plan": {name: self.plan[name] for name in ("parameters", "embedding_parameters", "tokens", "hardware")},
            "learning_rate": self.rate,
            "learning_rates": rates,
            "arms": arms,
        }
        write_text(self.folder / "results.json", json.dumps(results, indent=1))
        return results

    def train(self, arm: str, number: int = 0, share: float = 1) -> dict[str, Any]:
        """The manifest of the arm's run with the seed of that number."""
        folder, seed = self._place(arm, number, share), self.first.args.seed + number
        if folder not in self._runs:
            log.info(f"{arm}: seed {seed}, learning rate {self.rate:g}, {share:.0%} of the budget")
            common = replace(self.recipe, training=self.recipe.training | {"learning_rate": self.rate, "seed": seed})
            recipe = shortened(with_overrides(common, arm, self.arms[arm]), self.plan["steps"], share)
            self._runs[folder] = ArmRun(self.sources, folder, recipe, self.trust_remote_code).run()
            remove(folder / "checkpoints")
        return self._runs[folder]

    def _place(self, arm: str, number: int = 0, share: float = 1) -> Path:
        steps, seed = scaled(self.plan["steps"], share), self.first.args.seed + number
        return self.folder / "runs" / f"{arm}-rate{self.rate:g}-steps{steps}-seed{seed}"

    def _tune(self) -> dict[str, float]:
        """The baseline chooses the rate for all."""
        scores = {}
        for rate in sorted(self.settings.learning_rates or ()):
            self.rate = rate
            scores[rate] = self.train(BASELINE)["choice"]
        self.rate = min(scores, key=scores.__getitem__, default=self.rate)
        if len(scores) > 1 and self.rate in (min(scores), max(scores)):
            log.warning(f"The best rate, {self.rate:g}, is at an end of --learning-rates. Add one beyond it.")
        return {f"{rate:g}": score for rate, score in scores.items()}

    def _arm(self, name: str, seeds: int | None) -> dict[str, Any]:
        runs, baseline = ([self.train(arm, n) for n in range(seeds or self.settings.seeds)] for arm in (name, BASELINE))
        scores, target = list(map(_score, runs)), list(map(_score, baseline))
        difference = paired_difference(scores, target)
        gaps = {1.0: difference["mean"]}
        ahead = difference["verdict"] == BETTER or (difference["verdict"] == UNTESTED and gaps[1] < 0 and not seeds)
        for share in sorted(self.settings.shares or _SHARES, reverse=True):
            if ahead and max(gaps.values()) <= 0:
                gaps[share] = _score(self.train(name, 0, share)) - target[0]
        return {
            "overrides": self.arms[name],
            "parameters": runs[0]["plan"]["parameters"],
            "bits_per_byte": scores,
            "choice_bits_per_byte": [run["choice"] for run in runs],
            "difference": None if name == BASELINE else difference,
            "tokens_to_baseline": share_needed(gaps) if ahead or name == BASELINE else None,
            "gaps": {f"{share:g}": gap for share, gap in gaps.items()},
            "curve": _curve(runs),
        }

    def _draws(self) -> dict[str, list[Draw]]:
        inventory = self.first.corpora[0].inventory
        try:
            return draw_constructs(inventory, tag_corpus(Corpus(RESOURCES / "sample"), inventory.tagger), 5, 0)
        except CorpusError:
            log.warning("The clustering probe is left out: the sample corpus has too few of these constructions.")
            return {}

    def _tests(self, folder: Path, tasks: Sequence[Task], draws: dict[str, list[Draw]]) -> dict[str, Any]:
        subject = ModelEvaluator(str(folder), self.trust_remote_code)
        return subject.evaluate(tasks) | {
            f"probe/{kind}": own for kind, own in subject.probe_or_recall(draws, 0).items()
        }


def _score(run: dict[str, Any]) -> float:
    return overall(run["scores"])["bits_per_byte"]


def _curve(runs: Sequence[dict[str, Any]]) -> dict[str, list[float]]:
    """Means over the seeds, on a small sample of the text that is reported."""
    names, plan = ("step", "seconds", "eval_bits_per_byte"), runs[0]["plan"]
    logs = [{e["step"]: [e[name] for name in names] for e in run["log"] if names[-1] in e} for run in runs]
    points = np.mean([[own[step] for step in sorted(set(logs[0]).intersection(*logs))] for own in logs], axis=0)
    points[:, 0] *= plan["tokens"] / plan["steps"]
    return dict(zip(("tokens", "seconds", "bits_per_byte"), points.T.round(4).tolist(), strict=True))
