"""The work of `coelm ablate`: check the inputs, run the ablation study, and write its report."""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

from coelm.errors import needs_extra
from coelm.evaluation.tasks import plan_tasks
from coelm.settings import Recipe
from coelm.storage import read_manifest, write_text


def ablate(
    annotated: Sequence[Path],
    folder: Path,
    recipe: Recipe,
    arms: Sequence[str] = (),
    data_dir: Path | None = None,
    limit: int | None = None,
    probe: bool = True,
    overwrite: bool = False,
    trust_remote_code: bool = False,
) -> dict[str, Any]:
    """Train the baseline and these arms, or all arms if none is named. Return what `results.json` holds.

    Each arm's first model also takes the clustering probe if `probe` is set. With `data_dir` it takes BLiMP and
    the wug test too, on at most `limit` rows of each.
    """
    for source in annotated:
        read_manifest(source, "annotated")
    tasks = plan_tasks(["blimp", "wug"], data_dir, {}, [5], limit, 0) if data_dir else []
    if tasks or probe:
        # A missing package must show now, and not after hours of training.
        with needs_extra("evaluate", "Without --no-probe, or with --data-dir, coelm ablate"):
            import_module("umap" if probe else "evaluate")

    # These load torch, which takes seconds, so the quick checks come first.
    from coelm.ablation.study import AblationStudy
    from coelm.reports.ablation import ablation_page

    results = AblationStudy(annotated, folder, recipe, arms, trust_remote_code).run(tasks, probe, overwrite)
    write_text(folder / "report.html", ablation_page(results))
    return results
