"""The sections of a recipe, and the recipes that ship with the package."""

from dataclasses import dataclass, field, fields, is_dataclass
from pathlib import Path
from typing import Any

from coelm.settings.cxgbert import BertSettings
from coelm.settings.induction import InductionSettings
from coelm.settings.training import (
    AblationSettings,
    AnnotationSettings,
    CurriculumSettings,
    DataSettings,
    ModelSettings,
    WriterSettings,
)
from coelm.storage import RESOURCES


@dataclass(frozen=True)
class Recipe:
    """All the settings of a run. Each command reads the sections that concern it."""

    seed: int = 0
    induction: InductionSettings = field(default_factory=InductionSettings)
    annotation: AnnotationSettings = field(default_factory=AnnotationSettings)
    model: ModelSettings = field(default_factory=ModelSettings)
    data: DataSettings = field(default_factory=DataSettings)
    curriculum: CurriculumSettings = field(default_factory=CurriculumSettings)
    bert: BertSettings = field(default_factory=BertSettings)
    writer: WriterSettings = field(default_factory=WriterSettings)
    training: dict[str, Any] = field(default_factory=dict)
    """Fields of transformers' `TrainingArguments`. They are checked in `trainer.arguments`, as that needs torch."""
    ablation: AblationSettings = field(default_factory=AblationSettings)
    arms: dict[str, Any] = field(default_factory=dict)
    """More ways to train in `coelm ablate`: for each name, the settings that it overrides. Each gets every seed."""
    attempts: dict[str, Any] = field(default_factory=dict)
    """Like `arms`, but each gets one seed, and only the best of them gets the rest."""


SECTIONS: dict[str, Any] = {spec.name: spec.type for spec in fields(Recipe) if is_dataclass(spec.type)}
"""The class of each section that has one, by the section's name."""


def built_in_recipes(family: str = "") -> dict[str, Path]:
    """Return the shipped recipes' files by their names.

    `family` is empty for CoELM's recipes, "0.1.0" for that release's, "cxgbert" for those of the BERT clones,
    and "writer" for those of models that write on request. Each has its own `default`.
    """
    return {path.stem: path for path in sorted((RESOURCES / "recipes" / family).glob("*.yaml"))}
