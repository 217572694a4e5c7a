"""Reads a recipe's YAML file. Its values are checked afterwards, in `recipes`."""

from pathlib import Path
from typing import Any

import yaml

from coelm.errors import SettingsError, did_you_mean
from coelm.settings.sections import built_in_recipes
from coelm.storage import check_version
from coelm.storage.text import read_lines, read_whole
from coelm.storage.yaml_files import check_limits, place_and_problem

_MOST_CHARACTERS = 100_000


def read_recipe(source: str, family: str) -> dict[str, Any]:
    """Return the sections of one recipe as its file has them. `source` is a built-in name or a path."""
    built_in = built_in_recipes(family)
    path = built_in.get(source) or Path(source)
    if not path.is_file():
        raise SettingsError(
            f"There is no recipe {source}.{did_you_mean(source, built_in)} "
            f"Name a YAML file, or one of {', '.join(built_in)}."
        )
    text = read_whole(read_lines(path), path, _MOST_CHARACTERS)
    text = text.replace("\xa0", " ")  # A recipe that was copied from a web page has no-break spaces.
    try:
        check_limits(text)
        recipe = yaml.safe_load(text) or {}
    except (yaml.YAMLError, ValueError) as error:
        place, problem = place_and_problem(error, path)
        raise SettingsError(f"{place}: this is not a recipe's YAML ({problem}). Correct it.") from None
    if not isinstance(recipe, dict):
        raise SettingsError(f"{path} is not a recipe. Write sections such as training:, with settings under them.")
    check_version("recipe", recipe.pop("format_version", 1), path)
    return recipe
