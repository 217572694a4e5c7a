"""Builds a run's settings from the default recipe, then the user's recipe, then the flags."""

from collections.abc import Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any

from coelm.errors import SettingsError
from coelm.settings.checking import check_range, check_section, check_values, name_hint
from coelm.settings.recipe_files import read_recipe
from coelm.settings.sections import SECTIONS, Recipe, built_in_recipes

FIRST_RELEASE = "0.1.0"
"""The family of the recipes as release 0.1.0 had them, with AdamW. They never change."""
_LAST_SEED = 2**32 - 1


def load_recipe(source: str | Path = "default", flags: Mapping[str, Any] | None = None, family: str = "") -> Recipe:
    """Return the checked settings of a recipe, which is a built-in name or a YAML file.

    `flags` override the recipe, and are laid out as it is: {"model": {"hidden_size": 64}}.
    `family` picks the set of built-in recipes, as in `built_in_recipes`.
    """
    is_newer = family == FIRST_RELEASE and str(source) not in built_in_recipes(family)
    layers = [
        ("", read_recipe("default", family)),
        (f"{source}: ", read_recipe(str(source), "" if is_newer else family)),
        ("", flags or {}),
    ]
    values: dict[str, Any] = {spec.name: {} for spec in fields(Recipe)} | {"seed": 0}
    for place, layer in layers:
        for name, given in layer.items():
            if name not in values:
                raise SettingsError(f"{place}a recipe has no section {name}.{name_hint(str(name), values)}")
            if name == "seed":
                values |= check_values({"seed": given}, {"seed": int}, place)
            elif given is not None and not isinstance(given, Mapping):
                raise SettingsError(f"{place}{name} is a section. Write its settings under it, indented.")
            elif name in SECTIONS:
                values[name] |= check_section(SECTIONS[name], given or {}, place)
            else:
                values[name] |= given or {}
    if not family and values["model"].get("base"):
        return load_recipe(source, flags, FIRST_RELEASE)  # Muon and its rates are for new models.
    if not family:
        values["training"] = with_whole_schedule(values["training"])
    check_range("seed", values["seed"], 0, _LAST_SEED)
    if _fixes_the_rate(flags or {}):
        values["ablation"]["learning_rates"] = None
    sections = {name: section(**values[name]) for name, section in SECTIONS.items()}
    return Recipe(**values | sections)


def with_whole_schedule(training: dict[str, Any]) -> dict[str, Any]:
    """Complete a cosine schedule of which only the type or the floor is given, as release 0.1.0's defaults did."""
    schedule = str(training.get("lr_scheduler_type"))
    if schedule.endswith("with_min_lr"):
        return {"lr_scheduler_kwargs": {"min_lr_rate": 0.1}} | training
    if schedule == "linear" and "min_lr" in str(training.get("lr_scheduler_kwargs")):
        return training | {"lr_scheduler_type": "cosine_with_min_lr"}
    return training


def _fixes_the_rate(flags: Mapping[str, Any]) -> bool:
    """Return whether the flags give one learning rate, which must beat the rates that the recipe would try."""
    return "learning_rate" in (flags.get("training") or {}) and "learning_rates" not in (flags.get("ablation") or {})
