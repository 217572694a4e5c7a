"""The results of `coelm train` and `coelm run`, as text and as a page."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from coelm.evaluation.bits_per_byte import overall
from coelm.inventory.inventory import Inventory
from coelm.reports.inventory import by_kind, explorer_data, inventory_summary
from coelm.reports.pages import page_template
from coelm.reports.terminal import printable, table


def training_summary(manifest: Mapping[str, Any]) -> str:
    """Return a model's plan as text, and its held-out scores unless this is a dry run."""
    parts = [_plan_summary(manifest["plan"])]
    if "scores" in manifest:
        parts.append(_scores_summary(manifest["scores"]))
    return "\n\n".join(parts)


def run_figures(inventory: Inventory, manifest: Mapping[str, Any], samples: Mapping[str, str]) -> dict[str, Any]:
    """Return what `coelm run --json` prints. `manifest` is the model's, and `samples` maps prompts to its text."""
    scores = manifest["scores"]
    return {"constructions": len(inventory), **overall(scores), "scores": scores, "samples": list(samples.values())}


def run_summary(inventory: Inventory, manifest: Mapping[str, Any], samples: Mapping[str, str], folder: Path) -> str:
    """Return what `coelm run` prints: the best constructions, the scores, the samples, and where the files are."""
    continuations = "\n".join(f"  {printable(text)}" for text in samples.values())
    places = [
        ("Report:", str(folder / "report.html")),
        ("Inventory:", str(folder / "inventory")),
        ("Model:", str(folder / "model")),
    ]
    parts = [
        inventory_summary(inventory),
        _scores_summary(manifest["scores"]),
        f"The model goes on from held-out openings:\n{continuations}",
        table(places, "<<"),
    ]
    return "\n\n".join(parts)


def run_page(inventory: Inventory, manifest: Mapping[str, Any], samples: Mapping[str, str]) -> str:
    """Return the report of `coelm run`, with charts from the training log in the model's manifest."""
    from coelm.reports.charts import line_chart  # matplotlib is slow to load, and `coelm train` needs none.

    def curve(name: str) -> list[tuple[float, float]]:
        return [(entry["step"], entry[name]) for entry in manifest["log"] if name in entry]

    losses = {"words": curve("word_loss"), "markers": curve("marker_loss")}
    curriculum = {"p_s": curve("p_s"), "p_a": curve("p_a"), "markers' share of tokens": curve("marker_rate")}
    charts = [
        line_chart(
            "Training loss, in nats a token",
            "step",
            losses,
            "How surprised the model is by the next word or marker while it trains. Lower is better.",
        ),
        line_chart(
            "Curriculum",
            "step",
            curriculum,
            "The schedule of the markers. It is set in advance, so neither way is better.",
        ),
        line_chart(
            "Bits per byte on a held-out sample",
            "step",
            {"model": curve("eval_bits_per_byte")},
            "How well the model predicts text that it never saw. Lower is better, and a rise shows memorising.",
        ),
    ]
    return page_template("run").render(
        inventory=inventory,
        best=by_kind(inventory),
        explorer=explorer_data(inventory),
        charts=charts,
        plan=manifest["plan"],
        scores=manifest["scores"],
        overall=overall(manifest["scores"]),
        samples=samples,
    )


def _plan_summary(plan: Mapping[str, Any]) -> str:
    """Return a table of the run's sizes, and one of how much it reads of each corpus."""
    pacing = "markers from step {t_w:,} (t_w), fading until step {t_s:,} (t_s)".format_map(plan)
    facts = [
        ("parameters", "{parameters:,}, of which {embedding_parameters:,} in embeddings".format_map(plan)),
        ("tokens", "{tokens:,} = {steps:,} steps x {global_batch:,} rows x {block_size:,}".format_map(plan)),
        ("curriculum", pacing if plan.get("markers", True) else "no markers"),
        ("hardware", plan["hardware"]),
        ("memory", f"roughly {max(plan['memory'] / 1e9, 0.1):.1f} GB for each process, beside torch's own"),
    ]
    corpora = [("corpus", "tokens", "sampled", "epochs")]
    for name, corpus in plan["corpora"].items():
        corpora.append((name, f"{corpus['tokens']:,}", f"{corpus['share']:.1%}", f"{corpus['epochs']:.2f}"))
    return table(facts, "<<") + "\n\n" + table(corpora, "<>>>")


def _scores_summary(scores: Mapping[str, Mapping[str, float]]) -> str:
    """Return a table of each corpus's bits per byte, with a row for all together if there are several."""
    shown = {**scores, "all": overall(scores)} if len(scores) > 1 else scores
    rows = [("corpus", "model", "unigram")]
    rows += [(name, f"{score['bits_per_byte']:.3f}", f"{score['unigram']:.3f}") for name, score in shown.items()]
    return "Bits per byte on held-out text (lower is better):\n" + table(rows, "<>>")
