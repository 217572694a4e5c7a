"""The work of `coelm probe`: whether models' hidden states group constructs by their construction."""

from collections.abc import Sequence
from pathlib import Path

from coelm.evaluation.clustering import draw_constructs
from coelm.evaluation.evaluator import evaluators, probe_figures
from coelm.grammar.inventory import Inventory
from coelm.reports.evaluation import Results, probe_page
from coelm.storage import check_new_file, write_text
from coelm.workflows.inputs import CorpusInput


def probe_models(
    models: Sequence[str],
    corpus: CorpusInput,
    inventory: Inventory,
    draws: int = 5,
    seed: int = 0,
    page: Path | None = None,
    overwrite: bool = False,
    trust_remote_code: bool = False,
) -> Results:
    """Return each model's clustering scores, for each kind of construction. With `page`, also plot the clusters.

    All models read the same constructs, which come from `draws` random sets of constructions.
    """
    if page:
        check_new_file(page, overwrite)
    constructs = draw_constructs(inventory, corpus.tagged(inventory), draws, seed)
    clusters = {}
    for evaluator in evaluators(models, trust_remote_code):
        clusters[evaluator.source] = evaluator.probe(constructs, seed)
    if page:
        write_text(page, probe_page(clusters))
    return {model: probe_figures(found) for model, found in clusters.items()}
