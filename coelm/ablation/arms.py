"""The arms of a comparison, and one run of an arm."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from coelm.errors import SettingsError
from coelm.settings import Recipe
from coelm.settings.checking import check_section
from coelm.trainer.arguments import training_values

BASELINE, BEST = "baseline", "best"
STANDARD_ARMS: dict[str, Any] = {
    BASELINE: {"curriculum": {"p_s_start": 0, "p_s_end": 0}},
    "paper": {},
    "shuffled": {"curriculum": {"shuffle_markers": True}},
}
_SHARED = "max_steps num_train_epochs per_device_train_batch_size gradient_accumulation_steps seed data_seed".split()
"""They set the budget, the text's order or the first weights."""


def with_overrides(recipe: Recipe, name: str, overrides: Any) -> Recipe:
    if not re.fullmatch(r"\w[\w.-]{0,39}", str(name)) or name == BEST:
        raise SettingsError(f'An arm can\'t be called "{name}". Use letters, digits and hyphens, and not "{BEST}".')
    place = f"arm {name}: "
    if not isinstance(overrides, Mapping) or not all(
        section in ("model", "curriculum", "training") and isinstance(given, Mapping)
        for section, given in overrides.items()
    ):
        raise SettingsError(place + "write sections of model, curriculum or training, as in {curriculum: {t_s: 0.8}}.")
    training = training_values(replace(recipe, training=overrides.get("training", {})))
    if shared := [setting for setting in _SHARED if setting in training]:
        raise SettingsError(f"{place}all arms share {shared[0]}. Set it outside the arm.")
    model = replace(recipe.model, **check_section(recipe.model, overrides.get("model", {}), place))
    curriculum = replace(recipe.curriculum, **check_section(recipe.curriculum, overrides.get("curriculum", {}), place))
    return replace(recipe, model=model, curriculum=curriculum, training=training_values(recipe) | training)


def scaled(steps: float, share: float) -> float:
    """A value below 1 is a share of the run already."""
    return steps if steps < 1 else max(1, round(steps * share))


def shortened(recipe: Recipe, steps: int, share: float) -> Recipe:
    """For a share of so many steps. Whatever is set in steps shrinks too, so the run has its own full decay."""
    whole, warmup = recipe.curriculum, recipe.training.get("warmup_steps", 0)
    pacing = replace(whole, t_w=scaled(whole.t_w, share), t_s=scaled(whole.t_s, share))
    lengths = {"max_steps": scaled(steps, share), "warmup_steps": scaled(warmup, share)}
    return replace(recipe, curriculum=pacing, training=recipe.training | lengths)
