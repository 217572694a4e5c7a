"""Settings from the defaults, then a recipe, then flags. Every name and value is checked."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import fields, is_dataclass
from enum import Enum
from pathlib import Path
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin

import yaml

from coelm.corpus.files import read_lines, read_whole
from coelm.errors import SettingsError, did_you_mean
from coelm.settings import Recipe
from coelm.storage import built_in_recipes, check_version

_LARGEST = 100_000
_TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def load_recipe(source: str | Path = "default", flags: Mapping[str, Any] | None = None, family: str = "") -> Recipe:
    """`source` is a built-in name or a YAML file. `flags` has a recipe's layout."""
    layers = (("", _read("default", family)), (f"{source}: ", _read(str(source), family)), ("", flags or {}))
    kinds: dict[str, Any] = {spec.name: spec.type for spec in fields(Recipe)}
    values: dict[str, Any] = {name: {} for name in kinds} | {"seed": 0}
    for place, layer in layers:
        for name, given in layer.items():
            if name not in kinds:
                raise SettingsError(f"{place}a recipe has no section {name}.{_hint(str(name), kinds)}")
            if name == "seed":
                values[name] = check_values({name: given}, {name: int}, place)[name]
            elif given is not None and not isinstance(given, Mapping):
                raise SettingsError(f"{place}{name} is a section. Write its settings under it, indented.")
            elif is_dataclass(kinds[name]):
                values[name] |= check_section(kinds[name], given or {}, place)
            else:
                values[name] |= given or {}  # checked where they are used, which needs torch
    if not 0 <= values["seed"] < 2**32:
        raise SettingsError(f"seed is {values['seed']}. It must be between 0 and {2**32 - 1}.")
    return Recipe(
        **{name: kinds[name](**value) if isinstance(value, dict) else value for name, value in values.items()}
    )


def check_section(section: Any, given: Mapping[str, Any], place: str = "") -> dict[str, Any]:
    return check_values(given, {spec.name: spec.type for spec in fields(section)}, place)


def check_values(given: Mapping[str, Any], kinds: Mapping[str, Any], place: str = "") -> dict[str, Any]:
    """The values in their fields' types. Flags, and YAML's `3e-4`, arrive as strings."""
    checked = {}
    for key, value in given.items():
        name = str(key).replace("-", "_")
        if name not in kinds:
            raise SettingsError(f"{place}there is no setting {key}.{_hint(name, kinds)}")
        try:
            checked[name] = _convert(value, kinds[name])
        except (ValueError, TypeError, KeyError, OverflowError):
            raise SettingsError(f"{place}{name} is {value!r}. It must be {_describe(kinds[name])}.") from None
    return checked


def _hint(name: str, known: Mapping[str, Any]) -> str:
    for section in fields(Recipe):
        if is_dataclass(section.type) and name in (spec.name for spec in fields(section.type)):
            return f" It belongs in the section {section.name}."
    return did_you_mean(name, known) or (f" Choose from: {', '.join(known)}." if len(known) < 30 else "")


def _convert(value: Any, kind: Any) -> Any:
    origin, options = get_origin(kind) or kind, get_args(kind)
    if origin in (Union, UnionType):
        if type(None) in options and (value is None or (value in ("null", "none") and str not in options)):
            return None
        for option in sorted(options, key=lambda option: (option is str, option is bool)):
            with suppress(ValueError, TypeError, KeyError):
                return _convert(value, option)
    elif origin is Literal:
        return options[options.index(value)]
    elif origin is bool:
        return _TRUTHS[str(value).lower()]
    elif origin in (int, float) and not isinstance(value, bool):
        if origin is float or float(value).is_integer():
            return origin(float(value))
    elif origin is list:
        items = value.split(",") if isinstance(value, str) else value if isinstance(value, list) else [value]
        return [_convert(item, options[0]) for item in items]
    elif origin is dict:
        return dict(json.loads(value) if isinstance(value, str) else value)
    elif origin is str and isinstance(value, list):
        return ",".join(value)
    elif isinstance(origin, type) and issubclass(origin, Enum):
        return origin("no" if value is False else value).value  # YAML reads a bare no as false
    elif isinstance(origin, type) and isinstance(value, origin) and origin not in (int, float):
        return value
    raise ValueError


def _describe(kind: Any) -> str:
    origin, options = get_origin(kind) or kind, get_args(kind)
    if origin in (Union, UnionType):
        return " or ".join(_describe(option) for option in options if option is not type(None))
    if origin is Literal:
        return f"one of {', '.join(options)}"
    names = {bool: "true or false", int: "a whole number", float: "a number", str: "text", list: "a list"}
    return names.get(origin, "a mapping")


def _read(source: str, family: str) -> dict[str, Any]:
    built_in = built_in_recipes(family)
    path = built_in.get(source) or Path(source)
    if not path.is_file():
        raise SettingsError(
            f"There is no recipe {source}.{did_you_mean(source, built_in)} "
            f"Name a YAML file, or one of {', '.join(built_in)}."
        )
    text = read_whole(read_lines(path), path, _LARGEST).replace("\xa0", " ")  # as copied from a web page
    try:
        depth = 0
        for event in yaml.parse(text):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > 10 or isinstance(event, yaml.AliasEvent):  # either can make a small file enormous
                mark: Any = event.start_mark
                raise yaml.MarkedYAMLError(problem="an alias, or over 10 levels", problem_mark=mark)
        recipe = yaml.safe_load(text) or {}
    except (yaml.YAMLError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        place = f"{path}, line {mark.line + 1}" if mark else path
        raise SettingsError(f"{place}: not a recipe's YAML ({getattr(error, 'problem', error)}). Mend it.") from None
    if not isinstance(recipe, dict):
        raise SettingsError(f"{path} is no recipe. Write sections such as training:, with settings under them.")
    check_version("recipe", recipe.pop("format_version", 1), path)
    return recipe
