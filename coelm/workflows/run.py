"""`coelm run`: induce, annotate, train, and report."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from coelm.corpus.documents import Document
from coelm.data.executors import Executor
from coelm.grammar.inventory import Inventory
from coelm.induction.pipeline import check_domains
from coelm.models.generation import continue_text
from coelm.models.loading import load_model, load_tokenizer
from coelm.progress import log
from coelm.reports.training import run_page
from coelm.settings import Recipe
from coelm.storage import claim, write_text
from coelm.trainer.arguments import choose_attention, training_arguments
from coelm.trainer.training_run import TrainingRun
from coelm.workflows.annotating import annotate_into, base_tokenizer, hold_out
from coelm.workflows.inducing import induce_into


@dataclass(frozen=True)
class RunResult:
    inventory: Inventory
    model: dict[str, Any]
    """Its manifest."""
    samples: dict[str, str]
    """Prompts, and what the model made of them."""


def run(
    domains: Mapping[str, Iterable[Document]],
    folder: Path,
    recipe: Recipe,
    workers: int,
    overwrite: bool = False,
    trust_remote_code: bool = False,
) -> RunResult:
    """Held-out works are set aside first, so the inventory and the tokenizer never see them either."""
    choose_attention(recipe.model.attention, training_arguments(recipe, folder))  # mistakes show before the long work
    base = base_tokenizer(recipe, trust_remote_code)
    corpora = hold_out(domains, recipe)
    training = {name: corpus.part("train") for name, corpus in corpora.items()}
    surveys = check_domains(training, recipe.induction)
    claim(folder, "run", {"corpora": {name: corpus.survey.digest for name, corpus in corpora.items()}}, overwrite)

    log.info("[1/4] Inducing constructions")
    inventory = induce_into(folder / "inventory", training, surveys, recipe, workers)
    log.info("[2/4] Annotating")
    annotate_into(
        folder / "annotated", corpora, inventory, recipe.induction.tagger, base, recipe, Executor(workers=workers)
    )
    log.info("[3/4] Training")
    manifest = TrainingRun([folder / "annotated"], folder / "model", recipe, trust_remote_code).run()
    log.info("[4/4] Writing the report")
    model, tokenizer = (load(str(folder / "model"), trust_remote_code) for load in (load_model, load_tokenizer))
    prompts = [
        " ".join(next(iter(corpus.part("heldout"))).text.split(maxsplit=5)[:5])[:60] for corpus in corpora.values()
    ]
    samples = {prompt: continue_text(model, tokenizer, prompt, seed=recipe.seed) for prompt in prompts[:3]}
    write_text(folder / "report.html", run_page(inventory, manifest, samples))
    return RunResult(inventory, manifest, samples)
