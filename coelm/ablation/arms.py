"""Builds the recipe of each arm. An arm is one way to train, written as overrides of the study's recipe."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from coelm.errors import SettingsError
from coelm.settings import Recipe
from coelm.settings.checking import check_section
from coelm.settings.recipes import overridden_training
from coelm.trainer.arguments import training_values

BASELINE = "baseline"
"""The name of the arm without markers, with which all others are compared."""
BEST = "best"
"""The name under which the results repeat the best attempt. No arm may have it."""
STANDARD_ARMS: dict[str, Any] = {
    BASELINE: {"curriculum": {"p_s_start": 0, "p_s_end": 0}},
    "paper": {},
    "shuffled": {"curriculum": {"shuffle_markers": True}},
}
"""The overrides of the arms that every study offers."""

_ARM_NAME = re.compile(r"\w[\w.-]{0,39}")
"""An arm's name must be safe to use in a folder's name."""
_SECTIONS = ("model", "data", "curriculum", "training")
"""The sections of a recipe that an arm may override."""
_SHARED = (
    "max_steps num_train_epochs per_device_train_batch_size gradient_accumulation_steps seed data_seed block_size "
    "max_tokens weights"
).split()
"""No arm may override these settings, since they decide the budget, the text's order or the first weights."""


def with_overrides(recipe: Recipe, name: str, overrides: Any) -> Recipe:
    """Return the recipe of the arm `name`, after checking its overrides, such as {"curriculum": {"t_s": 0.8}}."""
    if not _ARM_NAME.fullmatch(str(name)) or name == BEST:
        raise SettingsError(f'An arm can\'t be called "{name}". Use letters, digits and hyphens, and not "{BEST}".')
    place = f"arm {name}: "
    if not _holds_only_sections(overrides):
        raise SettingsError(
            place + "write sections of model, data, curriculum or training, as in {curriculum: {t_s: 0.8}}."
        )

    training = training_values(replace(recipe, training=overrides.get("training", {})))
    data = check_section(recipe.data, overrides.get("data", {}), place)
    for setting in _SHARED:
        if setting in training or setting in data:
            raise SettingsError(f"{place}all arms share {setting}. Set it outside the arm.")
    model = replace(recipe.model, **check_section(recipe.model, overrides.get("model", {}), place))
    curriculum = replace(recipe.curriculum, **check_section(recipe.curriculum, overrides.get("curriculum", {}), place))
    training = overridden_training(training_values(recipe), training)
    return replace(recipe, model=model, data=replace(recipe.data, **data), curriculum=curriculum, training=training)


def _holds_only_sections(overrides: Any) -> bool:
    """Return whether `overrides` maps sections that an arm may change, and nothing else, to mappings of settings."""
    if not isinstance(overrides, Mapping):
        return False
    return all(section in _SECTIONS and isinstance(settings, Mapping) for section, settings in overrides.items())


def scale_steps(steps: float, share: float) -> float:
    """Return what a number of steps becomes, at least 1, when the run is cut to `share` of its length.

    A value below 1 already means a share of the run, so it is returned as it is.
    """
    return steps if steps < 1 else max(1, round(steps * share))


def shortened(recipe: Recipe, steps: int, share: float) -> Recipe:
    """Return the recipe for a run that takes only `share` of the full run's `steps`.

    The curriculum and the warm-up shrink with it, and its learning rate decays fully within the shorter run.
    """
    curriculum = replace(
        recipe.curriculum,
        t_w=scale_steps(recipe.curriculum.t_w, share),
        t_s=scale_steps(recipe.curriculum.t_s, share),
    )
    training = recipe.training | {
        "max_steps": scale_steps(steps, share),
        "warmup_steps": scale_steps(recipe.training.get("warmup_steps", 0), share),
    }
    return replace(recipe, curriculum=curriculum, training=training)
