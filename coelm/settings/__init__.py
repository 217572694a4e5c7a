"""Every setting, with its default, its range and its help text.

The sections are plain frozen dataclasses, so that `coelm --help` can list them without loading a library.
`checking` checks a user's values with pydantic, and `recipes` reads them from YAML.
"""

from coelm.settings.cxgbert import BertSettings, DocumentSettings, FittingSettings, PairSettings, RunSettings
from coelm.settings.induction import InductionSettings
from coelm.settings.sections import SECTIONS, Recipe, built_in_recipes
from coelm.settings.training import (
    AblationSettings,
    AnnotationSettings,
    CurriculumSettings,
    DataSettings,
    ModelSettings,
)

__all__ = [
    "SECTIONS",
    "AblationSettings",
    "AnnotationSettings",
    "BertSettings",
    "CurriculumSettings",
    "DataSettings",
    "DocumentSettings",
    "FittingSettings",
    "InductionSettings",
    "ModelSettings",
    "PairSettings",
    "Recipe",
    "RunSettings",
    "built_in_recipes",
]
