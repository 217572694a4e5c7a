"""Presents the results of `coelm ablate`, as text and as a page."""

from collections.abc import Mapping
from statistics import fmean
from typing import Any

import numpy as np

from coelm.reports.charts import Chart, line_chart
from coelm.reports.evaluation import results_rows, results_table
from coelm.reports.pages import page_template
from coelm.reports.terminal import table

Results = Mapping[str, Any]
"""What the study's `results.json` holds."""


_WHY_COLUMNS = {
    "inside": "inside constructs",
    "outside": "outside",
    "marker": "which marker",
    "marker_by_frequency": "by frequency",
    "saved": "a marker saves",
    "saved_by_identity": "its identity saves",
}
_WHY = (
    "Why, in bits. The first two are the final loss for each token. The others are for each marker, while the model "
    "had them.\nIt predicts markers if naming one costs less than by frequency, and uses them if they save bits on the "
    "words, against none and against wrong ones:"
)


def ablation_summary(results: Results) -> str:
    """Return the text for the terminal: the table of arms, the best attempt, and the scores on any further tests."""
    arms_table = table(_arm_rows(results), "<>>>><>>")
    parts = [f"{_caption(results)}\n{arms_table}", *_best_attempt_paragraphs(results)]
    if why := _why_rows(results):
        parts.append(f"{_WHY}\n{table(why, '<' + '>' * len(_WHY_COLUMNS))}")
    if tests := _test_scores(results):
        parts.append(f"The first seed's models:\n{results_table(tests)}")
    return "\n\n".join(parts)


def ablation_page(results: Results) -> str:
    """Return an HTML page with all that the summary has, the learning curves, and each arm's overrides."""
    tests = _test_scores(results)
    return page_template("ablation").render(
        setting=_caption(results),
        rows=_arm_rows(results),
        sentences=_best_attempt_paragraphs(results),
        why=_why_rows(results),
        why_caption=_WHY,
        charts=_learning_curves(results),
        tests=results_rows(tests) if tests else [],
        arms=_arms(results),
    )


def _learning_curves(results: Results) -> list[Chart]:
    """Return three charts with a line for each arm: its score by tokens, by time, and relative to the baseline's.

    The first stands for the paper's Figure 4.
    """
    baseline = results["arms"]["baseline"]["curve"]
    by_tokens = {}
    by_time = {}
    above_baseline = {}
    for name, arm in _arms(results).items():
        curve = arm["curve"]
        million_tokens = np.array(curve["tokens"]) / 1e6
        scores = np.array(curve["bits_per_byte"])
        # An arm may have been scored at other steps than the baseline.
        baseline_scores = np.interp(curve["tokens"], baseline["tokens"], baseline["bits_per_byte"])
        by_tokens[name] = list(zip(million_tokens, scores, strict=True))
        by_time[name] = list(zip(curve["seconds"], scores, strict=True))
        above_baseline[name] = list(zip(million_tokens, scores - baseline_scores, strict=True))

    time_unit = "core-seconds" if results["plan"]["hardware"].startswith("cpu") else "seconds"
    return [
        line_chart(
            "Bits per byte, by tokens",
            "million tokens",
            by_tokens,
            "How well each arm predicts unseen text after reading so much. Lower is better.",
        ),
        line_chart(
            "By time", time_unit, by_time, "The same score against the time spent. Lower and further left is better."
        ),
        line_chart(
            "Above the baseline",
            "million tokens",
            above_baseline,
            "Each arm's score minus the baseline's. Below zero, the arm is ahead.",
        ),
    ]


def _arms(results: Results) -> dict[str, Any]:
    """Return each arm's results by its name, without the entry "best", which repeats the arm that its `arm` names."""
    return {name: arm for name, arm in results["arms"].items() if "arm" not in arm}


def _test_scores(results: Results) -> dict[str, Any]:
    """Return the scores on further tests, such as BLiMP, as `scores[arm][task][measure]` for the arms that took any."""
    return {name: arm["tests"] for name, arm in _arms(results).items() if arm.get("tests")}


def _caption(results: Results) -> str:
    """Return the line above the table of arms, which says what was measured and on how large a run."""
    plan = results["plan"]
    parameters = plan["parameters"] - plan["embedding_parameters"]
    return (
        f"Bits per byte on held-out text (lower is better), with {parameters:,} "
        f"parameters outside the embeddings, {plan['tokens']:,} tokens and a rate of {results['learning_rate']:g}:"
    )


def _arm_rows(results: Results) -> list[list[str]]:
    """Return a header, and a row of cells for each arm."""
    rows = [["arm", "seeds", "score", "against baseline", "95% interval", "verdict", "budget needed", "seconds"]]
    for name, arm in _arms(results).items():
        scores = arm["bits_per_byte"]
        difference = arm["difference"]
        if difference:
            comparison = [f"{difference['mean']:+.4f}", _interval(difference), difference["verdict"]]
        else:
            comparison = ["", "", ""]
        seconds = arm["curve"]["seconds"][-1]
        rows.append(
            [name, str(len(scores)), f"{fmean(scores):.4f}", *comparison, _budget_needed(arm), f"{seconds:,.0f}"]
        )
    return rows


def _why_rows(results: Results) -> list[list[str]]:
    """Return a header and a row for each arm that was diagnosed, or no rows if none was."""
    rows = [
        [name, *(f"{arm['why'][column]:.3f}" if column in arm["why"] else "" for column in _WHY_COLUMNS)]
        for name, arm in _arms(results).items()
        if arm.get("why")
    ]
    return [["arm", *_WHY_COLUMNS.values()], *rows] if rows else []


def _budget_needed(arm: Mapping[str, Any]) -> str:
    """Return the share of the tokens with which an arm reaches the baseline's score, or "" if it was not measured."""
    share = arm["tokens_to_baseline"]
    if share is None:
        return ""
    is_baseline = not arm["difference"]
    if not is_baseline and max(arm["gaps"].values()) <= 0:
        return f"at most {share:.0%}"  # Even the shortest run reached that score, so fewer tokens might do.
    return f"{share:.0%}"


def _interval(difference: Mapping[str, Any]) -> str:
    """Return a difference's confidence interval as text, or "" if it has none."""
    if not difference["interval"]:
        return ""
    low, high = difference["interval"]
    return f"{low:+.4f} to {high:+.4f}"


def _best_attempt_paragraphs(results: Results) -> list[str]:
    """Return one paragraph that compares the best attempt with the other arms, or none if there were no attempts."""
    best = results["arms"].get("best")
    if not best:
        return []
    sentences = [f"The best attempt, chosen on other held-out text, is {best['arm']}."]
    for name, difference in best["against"].items():
        details = difference["verdict"]
        if interval := _interval(difference):
            details = f"{interval}, {details}"
        sentences.append(f"Against {name}: {difference['mean']:+.4f} ({details}).")
    return [" ".join(sentences)]
