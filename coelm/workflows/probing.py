"""The work of `coelm probe`: whether models' hidden states group constructs by their construction."""

from collections.abc import Sequence
from pathlib import Path

from coelm.corpus.collection import Collection
from coelm.evaluation.clustering import construct_texts, draw_from_texts
from coelm.evaluation.evaluator import evaluators, probe_figures
from coelm.evaluation.triplets import draw_triplets
from coelm.inventory.inventory import Inventory
from coelm.progress import log
from coelm.reports.evaluation import Results, probe_page
from coelm.storage import check_new_file, write_text


def probe_models(
    models: Sequence[str],
    corpus: Collection,
    inventory: Inventory,
    draws: int = 5,
    seed: int = 0,
    page: Path | None = None,
    overwrite: bool = False,
    trust_remote_code: bool = False,
    device: str | None = None,
) -> Results:
    """Return each model's clustering scores, for each kind of construction, and under "matched" those on triplets.

    All models read the same constructs, which come from `draws` random sets of constructions. With `page`, the
    clusters are plotted too.
    """
    if page:
        check_new_file(page, overwrite)
    texts = construct_texts(corpus.hits(inventory))
    constructs = draw_from_texts(inventory, texts, draws, seed)
    triplets = draw_triplets(texts, seed)
    if not triplets:
        log.warning("The matched probe is left out: too few constructs have a foil. Name a larger corpus with --on.")
    clusters = {}
    results = {}
    for evaluator in evaluators(models, trust_remote_code, device):
        clusters[evaluator.source] = evaluator.probe(constructs, seed)
        results[evaluator.source] = probe_figures(clusters[evaluator.source])
        if triplets:
            results[evaluator.source]["matched"] = evaluator.probe_with_triplets(triplets, seed)
    if page:
        write_text(page, probe_page(clusters))
    return results
