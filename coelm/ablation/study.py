"""Runs the study of `coelm ablate`: several arms over several seeds, with the same first weights, text and budget.

The budget is the number of tokens that a full run trains on. An attempt is an arm that is first trained with one
seed only. The attempt with the best validation score then gets the other seeds too.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from coelm.ablation.arm_run import ArmRun
from coelm.ablation.arms import BASELINE, BEST, STANDARD_ARMS, scale_steps, shortened, with_overrides
from coelm.ablation.comparison import BETTER, UNTESTED, paired_difference, share_needed
from coelm.corpus.collection import Collection
from coelm.errors import CorpusError, SettingsError, did_you_mean
from coelm.evaluation.bits_per_byte import overall
from coelm.evaluation.clustering import Draw, draw_constructs
from coelm.evaluation.evaluator import ModelEvaluator
from coelm.evaluation.tasks import Task
from coelm.progress import log
from coelm.reading.sources import Source
from coelm.settings import Recipe
from coelm.storage import FORMAT_VERSIONS, RESOURCES, claim, clear, write_text
from coelm.storage.migrations.recipes import with_stored_schedule
from coelm.trainer.arguments import training_values

_DEFAULT_SHARES = (0.75, 0.5, 0.25)
"""The shares of the budget that the shorter runs get, unless the recipe names others."""
_ONE_EPOCH = 1.01
"""Up to this many epochs count as one, since a run's length is rounded up to whole steps."""
_PROBE_DRAWS = 5
_PROBE_SEED = 0


class AblationStudy:
    """Trains the arms on the annotated corpora in `sources`, and compares each with the baseline.

    `only` names the arms to train besides the baseline. If it is empty, all are trained. Each run has a folder of its
    own inside `folder`, so a stopped study goes on where it was, and arms and seeds can be added later.
    """

    def __init__(
        self, sources: Sequence[Path], folder: Path, recipe: Recipe, only: Sequence[str], trust_remote_code: bool
    ) -> None:
        self.sources = sources
        self.folder = folder
        self.trust_remote_code = trust_remote_code
        self.recipe = replace(recipe, training=training_values(recipe))
        self.settings = recipe.ablation
        self.arms = _chosen_arms(recipe, only)
        """The overrides of each arm to train, by its name."""
        self.template = ArmRun(sources, folder, recipe, trust_remote_code)
        """A run of the recipe without overrides. It is never trained, but gives the corpora, the plan and the seed."""
        self.plan = self.template.plan()
        self._check_setup()
        self.learning_rate = self.template.args.learning_rate
        """The rate with which the next run trains, unless its arm overrides it."""
        self._manifests: dict[Path, dict[str, Any]] = {}
        """The manifest of each finished run, by its folder."""

    def _check_setup(self) -> None:
        """Refuse a study that can't run before anything is written, and warn if it would read some text twice."""
        self.template.halves  # noqa: B018 (This raises an error if too little text is held out.)
        if self.template.args.world_size > 1 or self.template.push:
            raise SettingsError("coelm ablate is one process, and publishes nothing. Use no launcher or --push-to-hub.")
        epochs = max(corpus["epochs"] for corpus in self.plan["corpora"].values())
        if epochs > _ONE_EPOCH:
            log.warning(f"Some text is seen {epochs:.1f} times, which favours memorising. Lower --max-tokens.")
        for name, overrides in self.arms.items():
            data = with_overrides(self.recipe, name, overrides).data
            if data.prefer != "none" and epochs * data.candidates > _ONE_EPOCH:
                log.warning(
                    f"The arm {name} chooses from the same text {epochs * data.candidates:.1f} times, so it may repeat "
                    "passages more than the baseline does. Add text, or lower --candidates."
                )

    def run(self, tasks: Sequence[Task], probe: bool, overwrite: bool = False) -> dict[str, Any]:
        """Train all runs that are not finished yet, write `results.json`, and return what it holds.

        Each arm's model of the first seed also takes the `tasks`, and the clustering probe if `probe` is set.
        Attempts are trial arms that are first trained with one seed. Only the one with the best validation score gets
        the other seeds and these tests. With `overwrite`, the folder is emptied first.
        """
        job = self.template.job()
        claim(self.folder, "ablation", {"inventory": job["inventory"], "corpora": job["corpora"]}, overwrite)
        scores_by_rate = self._tune_learning_rate()

        attempts = [name for name in self.arms if name in self.recipe.attempts]
        best = min(attempts, key=lambda name: _validation_score(self.train(name)), default=None)
        losing_attempts = [name for name in attempts if name != best]
        arms = {name: self._compare_arm(name, lost=name in losing_attempts) for name in self.arms}

        draws = self._probe_draws() if probe else {}
        for name in arms:
            if name not in losing_attempts:
                arms[name]["tests"] = self._test_model(self._run_folder(name), tasks, draws)

        if best:
            against = {}
            for name, arm in arms.items():
                if name != BASELINE and name not in attempts:
                    against[name] = paired_difference(arms[best]["bits_per_byte"], arm["bits_per_byte"])
            arms[BEST] = {"arm": best, **arms[best], "against": against}

        results = {
            "format_version": FORMAT_VERSIONS["ablation"],
            "plan": {name: self.plan[name] for name in ("parameters", "embedding_parameters", "tokens", "hardware")},
            "learning_rate": self.learning_rate,
            "learning_rates": scores_by_rate,
            "arms": arms,
        }
        write_text(self.folder / "results.json", json.dumps(results, indent=1))
        return results

    def train(self, arm: str, seed_number: int = 0, share: float = 1) -> dict[str, Any]:
        """Return the manifest of one run of an arm, which is trained first unless it is finished.

        `seed_number` counts from the recipe's seed, and `share` is the part of the budget that the run gets.
        """
        folder = self._run_folder(arm, seed_number, share)
        if folder not in self._manifests:
            seed = self._seed(seed_number)
            log.info(f"{arm}: seed {seed}, learning rate {self.learning_rate:g}, {share:.0%} of the budget")
            training = self.recipe.training | {"learning_rate": self.learning_rate, "seed": seed}
            recipe = with_overrides(replace(self.recipe, training=training), arm, self.arms[arm])
            recipe = replace(recipe, training=with_stored_schedule(recipe.training, self.folder))
            recipe = shortened(recipe, self.plan["steps"], share)
            self._manifests[folder] = ArmRun(self.sources, folder, recipe, self.trust_remote_code).run()
            clear(folder, "checkpoints")
        return self._manifests[folder]

    def _seed(self, seed_number: int) -> int:
        return self.template.args.seed + seed_number

    def _run_folder(self, arm: str, seed_number: int = 0, share: float = 1) -> Path:
        """Return the folder of the run that `train` gives for these arguments at the current learning rate."""
        steps = scale_steps(self.plan["steps"], share)
        return self.folder / "runs" / f"{arm}-rate{self.learning_rate:g}-steps{steps}-seed{self._seed(seed_number)}"

    def _tune_learning_rate(self) -> dict[str, float]:
        """Train the baseline at each of the recipe's `learning_rates`, and keep the best rate for all arms.

        Return the validation score of each rate that was tried.
        """
        scores = {}
        for rate in sorted(self.settings.learning_rates or ()):
            self.learning_rate = rate
            scores[rate] = _validation_score(self.train(BASELINE))
        if not scores:
            return {}

        best = min(scores, key=lambda rate: scores[rate])
        if len(scores) > 1 and best in (min(scores), max(scores)):
            log.warning(f"The best rate, {best:g}, is at an end of --learning-rates. Add one beyond it.")
        self.learning_rate = best
        return {f"{rate:g}": score for rate, score in scores.items()}

    def _compare_arm(self, name: str, lost: bool) -> dict[str, Any]:
        """Train an arm and the baseline with each seed, and return the arm's entry in the results.

        `lost` marks an attempt that was not the best. It gets only the first seed, and no shorter runs.
        """
        seed_numbers = range(1 if lost else self.settings.seeds)
        runs = [self.train(name, number) for number in seed_numbers]
        baseline_runs = [self.train(BASELINE, number) for number in seed_numbers]
        scores = [_test_score(run) for run in runs]
        baseline_scores = [_test_score(run) for run in baseline_runs]
        difference = paired_difference(scores, baseline_scores)

        if difference["verdict"] == UNTESTED:  # One seed gives no interval, so the sign alone decides.
            beats_baseline = difference["mean"] < 0 and not lost
        else:
            beats_baseline = difference["verdict"] == BETTER
        gaps = {1.0: difference["mean"]}
        if beats_baseline:
            gaps |= self._gaps_of_shorter_runs(name, baseline_scores[0])

        return {
            "overrides": self.arms[name],
            "parameters": runs[0]["plan"]["parameters"],
            "bits_per_byte": scores,
            "choice_bits_per_byte": [_validation_score(run) for run in runs],
            "difference": None if name == BASELINE else difference,
            "tokens_to_baseline": share_needed(gaps) if beats_baseline or name == BASELINE else None,
            "gaps": {f"{share:g}": gap for share, gap in gaps.items()},
            "curve": _learning_curve(runs),
            "why": _mean_figures([run.get("why", {}) for run in runs]),
        }

    def _gaps_of_shorter_runs(self, name: str, baseline_score: float) -> dict[float, float]:
        """Train an arm's first seed on ever smaller shares of the budget, until it falls behind `baseline_score`.

        Return each run's score minus the baseline's, by its share.
        """
        gaps = {}
        shares = _DEFAULT_SHARES if self.settings.shares is None else self.settings.shares
        for share in sorted(shares, reverse=True):
            gaps[share] = _test_score(self.train(name, share=share)) - baseline_score
            if gaps[share] > 0:
                break
        return gaps

    def _probe_draws(self) -> dict[str, list[Draw]]:
        """Return the constructs for the clustering probe from the sample corpus, or none if it has too few."""
        inventory = self.template.corpora[0].inventory
        try:
            found = Collection([Source(RESOURCES / "sample")]).hits(inventory)
            return draw_constructs(inventory, found, _PROBE_DRAWS, _PROBE_SEED)
        except CorpusError:
            log.warning("The clustering probe is left out: the sample corpus has too few of these constructions.")
            return {}

    def _test_model(self, folder: Path, tasks: Sequence[Task], draws: dict[str, list[Draw]]) -> dict[str, Any]:
        """Return the scores of the model in `folder` on the tasks and on the clustering probe, by the task's name."""
        evaluator = ModelEvaluator(str(folder), self.trust_remote_code)
        results = evaluator.evaluate(tasks)
        for kind, figures in evaluator.probe_or_recall(draws, _PROBE_SEED).items():
            results[f"probe/{kind}"] = figures
        return results


def _chosen_arms(recipe: Recipe, only: Sequence[str]) -> dict[str, Any]:
    """Return the overrides of the baseline and the arms named in `only`, or of all arms if `only` is empty."""
    arms = STANDARD_ARMS | recipe.arms | recipe.attempts
    for name in only:
        if name not in arms:
            raise SettingsError(f"There is no arm {name}.{did_you_mean(name, arms)} Choose from: {', '.join(arms)}.")
    for name, overrides in arms.items():
        with_overrides(recipe, name, overrides)  # A mistake in any arm shows now, and not after hours of training.
    if not only:
        return arms
    return {name: overrides for name, overrides in arms.items() if name == BASELINE or name in only}


def _validation_score(manifest: Mapping[str, Any]) -> float:
    """Return a run's bits per byte on the half of the held-out text that chooses among runs."""
    return manifest["choice"]


def _test_score(manifest: Mapping[str, Any]) -> float:
    """Return a run's bits per byte on the half of the held-out text that is reported, over all corpora."""
    return overall(manifest["scores"])["bits_per_byte"]


def _mean_figures(runs: Sequence[Mapping[str, float | None]]) -> dict[str, float]:
    """Return the mean of each figure that all these runs have."""
    values = {name: [run.get(name) for run in runs] for name in runs[0]}
    return {name: float(np.mean(np.array(own))) for name, own in values.items() if None not in own}


def _learning_curve(manifests: Sequence[Mapping[str, Any]]) -> dict[str, list[float]]:
    """Return the `tokens`, `seconds` and `bits_per_byte` at each step at which all these runs were scored.

    Each figure is a mean over the runs. The scores come from a small sample of the test text.
    """
    logs = [_scored_steps(manifest["log"]) for manifest in manifests]
    common_steps = sorted(set(logs[0]).intersection(*logs))
    curves = []
    for points in logs:
        curves.append([points[step] for step in common_steps])
    steps, seconds, scores = np.mean(curves, axis=0).T

    plan = manifests[0]["plan"]
    tokens_per_step = plan["tokens"] / plan["steps"]
    curve = {"tokens": steps * tokens_per_step, "seconds": seconds, "bits_per_byte": scores}
    return {name: values.round(4).tolist() for name, values in curve.items()}


def _scored_steps(entries: Sequence[Mapping[str, Any]]) -> dict[int, list[float]]:
    """Return [step, seconds, bits per byte] for each step at which a run's log has a held-out score, by the step."""
    return {
        entry["step"]: [entry["step"], entry["seconds"], entry["eval_bits_per_byte"]]
        for entry in entries
        if "eval_bits_per_byte" in entry
    }
