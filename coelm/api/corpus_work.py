"""The methods of `Corpus` that write a folder, or need a model. Each imports its own work, which may load torch."""

from __future__ import annotations

import tempfile
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from coelm.api.arguments import (
    as_frame,
    as_list,
)
from coelm.corpus.choosing import EXPLAINED, choose
from coelm.corpus.collection import Collection
from coelm.errors import SettingsError
from coelm.inventory.files import inventory_files
from coelm.inventory.inventory import Inventory, InventorySource
from coelm.parser.languages import BUILTIN
from coelm.settings import Recipe
from coelm.storage import check_new_file, writing
from coelm.storage.migrations.recipes import began_as_english

if TYPE_CHECKING:
    import pandas as pd

    from coelm.workflows.run import RunResult


class CorpusWork:
    """The base of `Corpus`, which sets the `collection`."""

    collection: Collection

    def browse(self, page: str | Path, inventory: InventorySource | None = None, *, overwrite: bool = False) -> None:
        """Write an inventory as a web page, with counts, sentences and slot fillers from this corpus."""
        from coelm.workflows.browsing import write_constructicon

        with self._writing(page, inventory):
            write_constructicon(inventory, self.collection, Path(page), overwrite)

    def filter(
        self,
        pattern: str | Sequence[str],
        folder: str | Path,
        *,
        inventory: InventorySource | None = None,
        keep: int = 0,
        seed: int = 0,
        overwrite: bool = False,
        executor: str | None = None,
        executor_options: Mapping[str, Any] | None = None,
    ) -> dict[str, Any]:
        """Write the corpus without some constructions, and a control, as `coelm filter` does. Return the figures.

        `keep` leaves so many instances in. With no patterns, all of the `inventory` is taken out. While an `executor`'s
        Slurm jobs are still at work, there are no figures.
        """
        from coelm.workflows.filtering import Filtering

        if not pattern and inventory is None:
            raise SettingsError('Say what to take out, as in --pattern "as ADJ as" or --pattern passive.')
        if keep < 0:
            raise SettingsError(f"--keep is {keep}. Give a number of instances, or 0.")
        chosen = choose(self.collection, as_list(pattern), inventory)
        with self._writing(folder, inventory):
            pool = checked_executor(executor, self.collection.workers, executor_options)
            return Filtering(self.collection, chosen, Path(folder), keep, seed).run(overwrite, pool)

    def induce(
        self,
        folder: str | Path | None = None,
        *,
        recipe: str | Path | Recipe = "default",
        seed: int | None = None,
        workers: int = 1,
        overwrite: bool = False,
        **settings: Any,
    ) -> Inventory:
        """Find the corpus's constructions, and return them as an inventory. Each of its sources is a domain.

        With a `folder`, the inventory and its report are written there, and a stopped induction resumes.
        `coelm.induce` explains the other arguments.
        """
        from coelm.workflows.inducing import induce_into

        with tempfile.TemporaryDirectory(prefix="coelm-") as temporary:
            output = Path(folder or Path(temporary, "inventory"))
            recipe = self._recipe(output, recipe, overwrite, seed, induction=settings)
            with self._writing(output):
                return induce_into(output, self.collection.domains(), recipe, workers, overwrite)

    def annotate(
        self,
        folder: str | Path,
        inventory: InventorySource | None = None,
        *,
        recipe: str | Path | Recipe = "default",
        seed: int | None = None,
        workers: int = 1,
        weights: Mapping[str, float] | None = None,
        executor: str | None = None,
        executor_options: Mapping[str, Any] | None = None,
        overwrite: bool = False,
        trust_remote_code: bool = False,
        **settings: Any,
    ) -> dict[str, Any]:
        """Write the corpus as training data for `coelm train`, and return the folder's manifest.

        The `inventory` is en-trees, unless the folder or the tokenizer has one. `settings` override the recipe's
        `annotation` section, as in `vocab_size=8000`. `weights` are as for `Inventory.with_weights`. The other
        arguments are as the flags of `coelm annotate`.
        """
        domains = self.collection.domains()
        recipe = self._recipe(Path(folder), recipe, overwrite, seed, annotation=settings)
        named = None if inventory is None else self.collection.load_inventory(inventory)

        from coelm.data.executors import Executor  # These load torch, which takes seconds, so the checks come first.
        from coelm.workflows.annotating import annotate_corpora, stored_inventory

        used = stored_inventory(Path(folder), recipe, overwrite) if named is None else named
        if used is None:
            used = Inventory.load(self.collection.usual_inventory("en-trees"))
        used = used.with_weights(weights) if weights else used
        tagger = self._tagger_into(Path(folder), overwrite, used)
        pool = Executor(executor, workers, dict(executor_options or {}))
        with self._writing(folder, inventory):
            return annotate_corpora(domains, Path(folder), used, tagger, recipe, pool, overwrite, trust_remote_code)

    def run(
        self,
        folder: str | Path,
        *,
        recipe: str | Path | Recipe = "default",
        seed: int | None = None,
        workers: int = 1,
        overwrite: bool = False,
        trust_remote_code: bool = False,
        **sections: Mapping[str, Any],
    ) -> RunResult:
        """Induce an inventory, train a model with it and write a report, as `coelm run` does.

        `sections` override the recipe's, as in `training={"max_steps": 100}`. The result has the `inventory`, the
        manifest of the `model`, and some `samples` of its writing.
        """
        domains = self.collection.domains()
        recipe = self._recipe(Path(folder), recipe, overwrite, seed, **sections)

        from coelm.workflows.run import run

        with self._writing(folder):
            return run(domains, Path(folder), recipe, workers, overwrite, trust_remote_code)

    def train_tagger(self, file: str | Path, *, epochs: int = 4, overwrite: bool = False) -> dict[str, float]:
        """Train a tagger and save it. From a treebank it learns trees too, and returns held-out scores."""
        from coelm.workflows.training_taggers import train_tagger_into

        with self._writing(file):
            check_new_file(Path(file), overwrite)
            return train_tagger_into(Path(file), self.collection, epochs)

    def train_writer(
        self,
        folder: str | Path,
        inventory: InventorySource = EXPLAINED,
        *,
        recipe: str | Path | Recipe = "default",
        overwrite: bool = False,
        trust_remote_code: bool = False,
        **sections: Mapping[str, Any],
    ) -> dict[str, Any]:
        """Adapt a model for `coelm.write`, as `coelm train-writer` does, and return its figures.

        `sections` override the recipe's, as in `writer={"base": "HuggingFaceTB/SmolLM2-360M"}`.
        """
        from coelm.settings.recipes import load_recipe

        recipe = recipe if isinstance(recipe, Recipe) else load_recipe(recipe, sections, "writer")
        corpora = list(self.collection.domains().values())
        used = self.collection.load_inventory(inventory)
        from coelm.trainer.writer_run import WriterRun

        with self._writing(folder, inventory):
            return WriterRun(corpora, used, Path(folder), recipe, trust_remote_code).run(overwrite)["writer"]

    def profile(
        self,
        model: Any,
        inventory: InventorySource | None = None,
        *,
        pattern: str | Sequence[str] = (),
        tokenizer: Any = None,
        slots: bool = False,
        checkpoints: bool = False,
        contrasts: int | None = None,
        seed: int = 0,
        device: str | None = None,
        trust_remote_code: bool = False,
    ) -> pd.DataFrame:
        """Return what a causal model knows of each construction. `coelm.profile` explains the arguments and columns."""
        from coelm.workflows import profiling

        chosen = choose(self.collection, as_list(pattern), inventory)
        given = list(model) if isinstance(model, list | tuple) else [model]
        if checkpoints:
            given = profiling.with_checkpoints(list(map(str, given)))
        with profiling.opened_models(given, trust_remote_code, device, tokenizer) as models:
            found = profiling.profile_models(models, self.collection, chosen, contrasts, seed)
        frame = as_frame(found.slots if slots else found.rows, (), found.about | {"means": found.means})
        return frame.astype({name: float for name in frame if name != "note" and frame[name].isna().all()})

    def _writing(self, output: str | Path, inventory: InventorySource | None = None) -> AbstractContextManager[None]:
        """Return a block that holds an output, which may hold nothing that is read."""
        return writing(Path(output), [*self.collection.inputs(), *inventory_files(inventory)])

    def _recipe(
        self,
        output: Path,
        recipe: str | Path | Recipe,
        overwrite: bool,
        seed: int | None,
        **sections: Mapping[str, Any],
    ) -> Recipe:
        """Return the settings for some work. A command has made them from its flags already."""
        from coelm.settings.recipes import recipe_for

        if not isinstance(recipe, Recipe):
            flags: dict[str, Any] = sections | ({} if seed is None else {"seed": seed})
            recipe = recipe_for(None if overwrite else output, recipe, flags)
        if recipe.induction.tagger != BUILTIN:
            return recipe
        return replace(recipe, induction=replace(recipe.induction, tagger=self._tagger_into(output, overwrite)))

    def _tagger_into(self, output: Path, overwrite: bool, inventory: Inventory | None = None) -> str:
        """Return the tagger for some work. What was begun as English stays so, whatever its text looks like."""
        if not (self.collection.tagging.tagger or overwrite) and began_as_english(output):
            return BUILTIN
        return self.collection.tagging_for(inventory).name(inventory)


def checked_executor(name: str | None, workers: int, options: Mapping[str, Any] | None) -> Any:
    """Return a datatrove executor that can run here, or None if none is named."""
    if name is None:
        return None
    from coelm.data.executors import Executor

    executor = Executor(name, workers, dict(options or {}))
    executor.check()
    return executor
