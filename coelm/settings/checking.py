"""Checks a user's values against the settings' types and ranges with pydantic, and says how to mend a wrong one."""

import json
from collections.abc import Callable, Collection, Mapping
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import BeforeValidator, ConfigDict, Field, InstanceOf, TypeAdapter, ValidationError

from coelm.errors import SettingsError, did_you_mean
from coelm.settings.sections import SECTIONS

# An enum becomes its value, since jobs are stored as JSON. transformers annotates some fields with its own classes.
_CONFIG = ConfigDict(use_enum_values=True, arbitrary_types_allowed=True)
_TYPE_NAMES = {bool: "true or false", int: "a whole number", float: "a number", str: "text", list: "a list"}


def check_section(section: Any, given: Mapping[str, Any], place: str = "") -> dict[str, Any]:
    """Return the given values of a class of settings, each converted to its type and checked against its range.

    `place` begins each error, and names the recipe or the arm that the values came from.
    """
    specs = {spec.name: spec for spec in fields(section)}
    checked = check_values(given, {name: spec.type for name, spec in specs.items()}, place)
    for name, value in checked.items():
        if isinstance(value, int | float):
            check_range(name, value, specs[name].metadata["low"], specs[name].metadata["high"], place)
    return checked


def check_values(given: Mapping[str, Any], types: Mapping[str, Any], place: str = "") -> dict[str, Any]:
    """Return the given values, each converted to the type that `types` has for its name. Refuse an unknown name."""
    checked = {}
    for key, value in given.items():
        name = str(key).replace("-", "_")
        if name not in types:
            raise SettingsError(f"{place}there is no setting {key}.{name_hint(name, types)}")
        try:
            checked[name] = TypeAdapter(_as_typed(types[name]), config=_CONFIG).validate_python(value)
        except (ValidationError, TypeError, OverflowError):
            raise SettingsError(f"{place}{name} is {value!r}. It must be {_describe(types[name])}.") from None
    return checked


def check_range(name: str, value: float, low: float, high: float | None, place: str = "") -> None:
    """Refuse a number that is not finite, or that lies below `low` or above `high`."""
    try:
        _range_adapter(low, high).validate_python(float(value))
    except ValidationError:
        allowed = f"at least {low}" if high is None else f"between {low} and {high}"
        raise SettingsError(f"{place}{name} is {value}. It must be {allowed}.") from None


def name_hint(name: str, known: Collection[str]) -> str:
    """Return a sentence that helps with an unknown name, with a space before it, or "" if nothing helps."""
    for section_name, section in SECTIONS.items():
        if any(spec.name == name for spec in fields(section)):
            return f" It belongs in the section {section_name}."
    return did_you_mean(name, known) or (f" Choose from: {', '.join(known)}." if len(known) < 30 else "")


@cache
def _range_adapter(low: float, high: float | None) -> TypeAdapter[float]:
    return TypeAdapter(Annotated[float, Field(ge=low, le=high, allow_inf_nan=False)])


def _as_typed(kind: Any) -> Any:
    """Return a pydantic type that also takes a value as it is typed in a flag or in YAML, such as 1e6 or 3,1."""
    origin = get_origin(kind) or kind
    options = get_args(kind)
    if origin in (Union, UnionType):
        return _union_as_typed(options)
    if is_dataclass(origin):
        # A mapping must not turn into a ParallelismConfig, since our batches assume plain data parallelism.
        return Annotated[kind, InstanceOf()]
    if origin is list:
        kind = list[_as_typed(options[0])]  # type: ignore[misc]
    if origin is dict:
        kind = dict  # transformers' annotations of the values are narrower than what it takes.
    if isinstance(origin, type) and issubclass(origin, Enum):
        origin = Enum
    return Annotated[kind, BeforeValidator(_READERS[origin])] if origin in _READERS else kind


def _union_as_typed(options: tuple[Any, ...]) -> Any:
    """Return a pydantic type that takes the first option that fits. Text comes last, since any flag would fit it."""
    ordered = sorted(options, key=lambda option: (option is str, option is bool))
    members = tuple(_as_typed(option) for option in ordered if option is not NoneType)
    union: Any = members[0]
    if len(members) > 1:
        union = Annotated[Union[members], Field(union_mode="left_to_right")]  # noqa: UP007
    if NoneType not in options:
        return union
    words_for_none = () if str in options else ("null", "none")
    return Annotated[union | None, BeforeValidator(lambda value: None if value in words_for_none else value)]


def _read_number(value: Any) -> float:
    """Return the value as a float. pydantic alone would refuse 1e6 as a whole number, and take true for 1."""
    if isinstance(value, bool) or not isinstance(value, int | float | str):
        raise ValueError
    return float(value)


def _read_list(value: Any) -> list[Any]:
    """Return the value as a list. Text is split at its commas, and any other lone value is a list of one."""
    if isinstance(value, str):
        return value.split(",")
    return value if isinstance(value, list) else [value]


def _read_text(value: Any) -> Any:
    """Join a list of names with commas, which is how a repeated --tagger is stored."""
    is_list_of_names = isinstance(value, list) and all(isinstance(item, str) for item in value)
    return ",".join(value) if is_list_of_names else value


_READERS: dict[Any, Callable[[Any], Any]] = {
    int: _read_number,
    float: _read_number,
    list: _read_list,
    str: _read_text,
    dict: lambda value: json.loads(value) if isinstance(value, str) else value,
    Enum: lambda value: "no" if value is False else value,  # YAML reads the strategy "no" as false.
}


def _describe(kind: Any) -> str:
    """Return a type in words, to follow "It must be"."""
    origin = get_origin(kind) or kind
    options = get_args(kind)
    if origin in (Union, UnionType):
        return " or ".join(_describe(option) for option in options if option is not NoneType)
    if origin is Literal:
        return f"one of {', '.join(map(str, options))}"
    return _TYPE_NAMES.get(origin, "a mapping")
