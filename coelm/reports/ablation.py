"""The results of `coelm ablate`, as text and as a page."""

from collections.abc import Mapping
from statistics import fmean
from typing import Any

import numpy as np

from coelm.reports.charts import line_chart
from coelm.reports.evaluation import results_rows, results_table
from coelm.reports.pages import page_template
from coelm.reports.terminal import table

Results = Mapping[str, Any]


def ablation_summary(results: Results) -> str:
    parts = [f"{_setting(results)}\n{table(_rows(results), '<>>>><>>')}", *_sentences(results)]
    if tests := _tests(results):
        parts.append(f"The first seed's models:\n{results_table(tests)}")
    return "\n\n".join(parts)


def ablation_page(results: Results) -> str:
    """The first chart stands for the paper's Figure 4."""
    curves = {name: {key: np.array(v) for key, v in arm["curve"].items()} for name, arm in _arms(results).items()}
    baseline, clock = curves["baseline"], "core-seconds" if results["plan"]["hardware"].startswith("cpu") else "seconds"
    by_tokens, by_time, gaps = {}, {}, {}
    for name, curve in curves.items():
        tokens, scores = curve["tokens"], curve["bits_per_byte"]
        by_tokens[name] = list(zip(tokens / 1e6, scores, strict=True))
        by_time[name] = list(zip(curve["seconds"], scores, strict=True))
        gap = scores - np.interp(tokens, baseline["tokens"], baseline["bits_per_byte"])
        gaps[name] = list(zip(tokens / 1e6, gap, strict=True))
    charts = [
        line_chart("Bits per byte, by tokens", "million tokens", by_tokens),
        line_chart("By time", clock, by_time),
        line_chart("Above the baseline", "million tokens", gaps),
    ]
    tests = results_rows(_tests(results)) if _tests(results) else []
    facts = {"setting": _setting(results), "rows": _rows(results), "sentences": _sentences(results), "tests": tests}
    return page_template("ablation").render(charts=charts, arms=_arms(results), **facts)


def _arms(results: Results) -> dict[str, Any]:
    return {name: arm for name, arm in results["arms"].items() if "arm" not in arm}


def _tests(results: Results) -> dict[str, Any]:
    return {name: arm["tests"] for name, arm in _arms(results).items() if arm.get("tests")}


def _setting(results: Results) -> str:
    plan = results["plan"]
    return (
        f"Bits per byte on held-out text (lower is better), with {plan['parameters'] - plan['embedding_parameters']:,} "
        f"parameters outside the embeddings, {plan['tokens']:,} tokens and a rate of {results['learning_rate']:g}:"
    )


def _interval(difference: Mapping[str, Any]) -> str:
    return "{:+.4f} to {:+.4f}".format(*difference["interval"]) if difference["interval"] else ""


def _rows(results: Results) -> list[list[str]]:
    rows = [["arm", "seeds", "score", "against baseline", "95% interval", "verdict", "budget needed", "seconds"]]
    for name, arm in _arms(results).items():
        scores, gap, share = arm["bits_per_byte"], arm["difference"], arm["tokens_to_baseline"]
        compared = [f"{gap['mean']:+.4f}", _interval(gap), gap["verdict"]] if gap else [""] * 3
        needed = "" if share is None else "at most " * bool(gap and max(arm["gaps"].values()) <= 0) + f"{share:.0%}"
        seconds = f"{arm['curve']['seconds'][-1]:,.0f}"
        rows.append([name, str(len(scores)), f"{fmean(scores):.4f}", *compared, needed, seconds])
    return rows


def _sentences(results: Results) -> list[str]:
    if not (best := results["arms"].get("best")):
        return []
    against = (
        f" Against {name}: {gap['mean']:+.4f} ({', '.join(filter(None, (_interval(gap), gap['verdict'])))})."
        for name, gap in best["against"].items()
    )
    return [f"The best attempt, chosen on other held-out text, is {best['arm']}.{''.join(against)}"]
