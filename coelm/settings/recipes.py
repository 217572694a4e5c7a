"""Builds a run's settings from the default recipe, then the user's recipe, then the flags."""

from collections.abc import Mapping
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from coelm.errors import SettingsError
from coelm.progress import log
from coelm.settings.checking import check_range, check_section, check_values, name_hint
from coelm.settings.induction import READ_BY_TREES
from coelm.settings.recipe_files import read_recipe
from coelm.settings.sections import SECTIONS, Recipe, built_in_recipes
from coelm.storage.migrations import recipes as migrations
from coelm.storage.migrations.recipes import FIRST_RELEASE

_LAST_SEED = 2**32 - 1
_RATE_FOR_A_BASE = 5e-5
"""The built-in recipes' rates are for new models, and would damage a trained one."""
_LIMITS = (("training", "max_steps"), ("training", "num_train_epochs"), ("data", "max_tokens"), ("data", "max_words"))


def recipe_for(output: Path | None, source: str | Path, flags: Mapping[str, Any], family: str = "") -> Recipe:
    """Return what `load_recipe` does, but with the defaults under which the work in the folder `output` began."""
    if output is None or family:
        return load_recipe(source, flags, family)
    family = FIRST_RELEASE if migrations.began_under_first_recipes(output) else ""
    recipe = load_recipe(source, flags, family)
    if recipe.induction.trees and migrations.began_without_trees(output):
        as_begun = load_recipe(source, flags, family, trees=False)
        if not as_begun.induction.trees:
            log.info(f"{output} was begun without trees, and stays so. To use trees, pass --overwrite.")
            recipe = as_begun
    as_in_0_2 = load_recipe(source, flags, family, recipe.induction.trees, user_wins=False)
    if migrations.began_with(output, as_in_0_2.training, as_in_0_2.data.max_tokens):
        recipe = as_in_0_2
    return replace(recipe, training=migrations.with_stored_schedule(recipe.training, output))


def load_recipe(
    source: str | Path = "default",
    flags: Mapping[str, Any] | None = None,
    family: str = "",
    trees: bool = True,
    user_wins: bool = True,
) -> Recipe:
    """Return the checked settings of a recipe, which is a built-in name or a YAML file.

    `flags` override the recipe, and are laid out as it is: {"model": {"hidden_size": 64}}.
    `family` picks the set of built-in recipes, as in `built_in_recipes`. `trees` is the way to induce unless a
    setting chooses one. Unless `user_wins`, a built-in recipe's limits and rate hold as they did up to 0.2.0.
    """
    is_newer = family == FIRST_RELEASE and str(source) not in built_in_recipes(family)
    layers = [
        ("", read_recipe("default", family)),
        (f"{source}: ", read_recipe(str(source), "" if is_newer else family)),
        ("", flags or {}),
    ]
    values: dict[str, Any] = {spec.name: {} for spec in fields(Recipe)} | {"seed": 0, "induction": {"trees": trees}}
    for place, layer in layers:
        for name, given in layer.items():
            if name not in values:
                raise SettingsError(f"{place}a recipe has no section {name}.{name_hint(str(name), values)}")
            if name == "seed":
                values |= check_values({"seed": given}, {"seed": int}, place)
            elif given is not None and not isinstance(given, Mapping):
                raise SettingsError(f"{place}{name} is a section. Write its settings under it, indented.")
            elif name == "induction":
                values[name] |= _with_method(check_section(SECTIONS[name], given or {}, place))
            elif name == "training":
                values[name] = overridden_training(values[name], given or {})
            elif name in SECTIONS:
                values[name] |= check_section(SECTIONS[name], given or {}, place)
            else:
                values[name] |= given or {}
    if not family and values["model"].get("base"):
        return load_recipe(source, flags, FIRST_RELEASE, trees, user_wins)  # Muon is for new models.
    if user_wins and family in ("", FIRST_RELEASE):
        is_built_in = str(source) in built_in_recipes()
        own_layers = [layer for _, layer in layers[2 if is_built_in else 1 :]]
        _keep_only_last_limits(own_layers, values)
        if values["model"].get("base") and not any(_gives(layer, "training", "learning_rate") for layer in own_layers):
            values["training"]["learning_rate"] = _RATE_FOR_A_BASE
            if not any(_gives(layer, "ablation", "learning_rates") for layer in own_layers):
                values["ablation"]["learning_rates"] = None
    check_range("seed", values["seed"], 0, _LAST_SEED)
    if _fixes_the_rate(flags or {}):
        values["ablation"]["learning_rates"] = None
    sections = {name: section(**values[name]) for name, section in SECTIONS.items()}
    return Recipe(**values | sections)


def _gives(layer: Mapping[str, Any], section: str, name: str) -> bool:
    return any(str(key).replace("-", "_") == name for key in layer.get(section) or ())


def _keep_only_last_limits(layers: list[Any], values: dict[str, Any]) -> None:
    """If a user's layer says how long to train, drop the limits from elsewhere, which would silently win."""
    by_layer = ([limit for limit in _LIMITS if _gives(layer, *limit)] for layer in reversed(layers))
    given = next(filter(None, by_layer), None) or []
    for section, name in _LIMITS if given and _LIMITS[0] not in given else ():
        if (section, name) not in given:
            values[section].pop(name, None)


def _with_method(induction: dict[str, Any]) -> dict[str, Any]:
    """Return one layer's induction settings. Any that only the paper's method reads selects that method."""
    return induction if induction.keys() <= set(READ_BY_TREES) else {"trees": False} | induction


def overridden_training(training: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """Return a `training` section with some changes. Another type of schedule doesn't inherit the old one's options."""
    kept = dict(training)
    if changes.get("lr_scheduler_type") not in (None, kept.get("lr_scheduler_type")):
        kept.pop("lr_scheduler_kwargs", None)
    return kept | dict(changes)


def _fixes_the_rate(flags: Mapping[str, Any]) -> bool:
    """Return whether the flags give one learning rate, which must beat the rates that the recipe would try."""
    return "learning_rate" in (flags.get("training") or {}) and "learning_rates" not in (flags.get("ablation") or {})
