"""Does the work of `coelm run`: it induces an inventory, annotates the text, trains a model, and writes a report."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from coelm.data.executors import Executor
from coelm.induction.pipeline import check_domains
from coelm.inventory.inventory import Inventory
from coelm.models.generation import continue_text
from coelm.models.loading import load_model, load_tokenizer
from coelm.progress import log
from coelm.reading.documents import Document
from coelm.reports.training import run_page
from coelm.settings import Recipe
from coelm.storage import MANIFEST, claim, read_manifest, write_text
from coelm.storage.migrations.jobs import READERS, was_read_otherwise
from coelm.trainer.arguments import choose_attention, refuse_data_parallel, training_arguments
from coelm.trainer.training_run import TrainingRun
from coelm.workflows.annotating import SplitCorpus, annotate_into, base_tokenizer, hold_out
from coelm.workflows.inducing import induce_into

_SAMPLE_COUNT = 3
_PROMPT_WORDS = 5
_PROMPT_CHARACTERS = 60


@dataclass(frozen=True)
class RunResult:
    """Holds what a finished run has made."""

    inventory: Inventory
    model: dict[str, Any]
    """The trained model's manifest."""
    samples: dict[str, str]
    """For each of a few prompts, the prompt together with the model's continuation."""


def run(
    domains: Mapping[str, Iterable[Document]],
    folder: Path,
    recipe: Recipe,
    workers: int,
    overwrite: bool = False,
    trust_remote_code: bool = False,
) -> RunResult:
    """Run every stage into `folder`, and return the results. Stages that an earlier call finished are not repeated.

    The held-out text is set aside first, so that the inventory and the tokenizer never see it either.
    """
    # These calls report mistakes in the training settings before the long work.
    arguments = training_arguments(recipe, folder)
    choose_attention(recipe.model.attention, arguments)
    refuse_data_parallel(arguments, program=None)
    base = base_tokenizer(recipe, trust_remote_code)
    corpora = hold_out(domains, recipe)
    training = {name: corpus.part("train") for name, corpus in corpora.items()}
    surveys = check_domains(training, recipe.induction)
    digests = {name: corpus.survey.digest for name, corpus in corpora.items()}
    if _claim(folder, {"corpora": digests, "readers": READERS}, overwrite):
        log.info("[1/4] Inducing constructions")
        inventory = induce_into(folder / "inventory", training, recipe, workers, surveys=surveys)
        log.info("[2/4] Annotating")
        executor = Executor(workers=workers)
        annotate_into(folder / "annotated", corpora, inventory, recipe.induction.tagger, base, recipe, executor)
    else:
        inventory = Inventory.load(folder / "inventory")
    log.info("[3/4] Training")
    manifest = TrainingRun([folder / "annotated"], folder / "model", recipe, trust_remote_code).run()
    log.info("[4/4] Writing the report")
    model = load_model(str(folder / "model"), trust_remote_code)
    tokenizer = load_tokenizer(str(folder / "model"), trust_remote_code)
    prompts = [_heldout_prompt(corpus) for corpus in corpora.values()]
    samples = {prompt: continue_text(model, tokenizer, prompt, seed=recipe.seed) for prompt in prompts[:_SAMPLE_COUNT]}
    write_text(folder / "report.html", run_page(inventory, manifest, samples))
    return RunResult(inventory, manifest, samples)


def _claim(folder: Path, job: dict[str, Any], overwrite: bool) -> bool:
    """Take the folder, and return whether its first two stages follow from the text as it is read today."""
    earlier = read_manifest(folder, "run").get("job", {}) if (folder / MANIFEST).is_file() and not overwrite else {}
    if earlier and was_read_otherwise(earlier, job):
        if (folder / "model" / MANIFEST).is_file():
            log.warning(f"The text now reads otherwise. {folder} goes on with it as it was annotated.")
            return False
        log.warning("The stages that were finished before the stop are done again, since the text now reads otherwise.")
        overwrite = True
    claim(folder, "run", job, overwrite)
    return True


def _heldout_prompt(corpus: SplitCorpus) -> str:
    """Return the first few words of the corpus's first held-out document."""
    document = next(iter(corpus.part("heldout")))
    words = document.text.split(maxsplit=_PROMPT_WORDS)[:_PROMPT_WORDS]
    return " ".join(words)[:_PROMPT_CHARACTERS]
