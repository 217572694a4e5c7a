"""Turns each setting into a flag, and the flags that were given back into settings."""

from argparse import SUPPRESS, Action, ArgumentParser, BooleanOptionalAction, Namespace
from collections.abc import Mapping, Sequence
from dataclasses import Field, asdict, fields, replace
from typing import Any, get_args

from coelm.cli.parser import CommandParser
from coelm.errors import SettingsError
from coelm.settings import SECTIONS, Recipe, built_in_recipes

_TRAINING_HELP = (
    "Every field of transformers.TrainingArguments is a flag, as in --max-steps 500 or --learning-rate 1e-3. "
    "--optim also takes muon."
)
_SEED_HELP = "The seed of every random choice. The same seed gives the same result."


def add_settings(parser: ArgumentParser, section: str, defaults: Any) -> dict[str, Action]:
    """Add a flag for each field of `defaults`, a section of settings. Return the flags by their settings' names.

    A flag that is given is stored as "section.name". One that is not given is left out of the namespace.
    """
    group = parser.add_argument_group(section, defaults.__doc__)
    flags = {}
    for spec in fields(defaults):
        if spec.type is bool:
            form: dict[str, Any] = {"action": BooleanOptionalAction}
        else:
            choices = [choice for choice in get_args(spec.type) if isinstance(choice, str)]
            action = "append" if spec.name == "tagger" else "store"
            form = {"action": action, "metavar": spec.metadata["metavar"] or "|".join(choices)}
        flags[spec.name] = group.add_argument(
            _flag(spec.name),
            dest=f"{section}.{spec.name}",
            default=SUPPRESS,
            help=_help(spec, getattr(defaults, spec.name)),
            **form,
        )
    return flags


def show_defaults(flags: Mapping[str, Action], section: Any, values: Mapping[str, Any]) -> None:
    """Make the help of a section's flags show these values as the defaults."""
    for spec in fields(section):
        if spec.name in values:
            flags[spec.name].help = _help(spec, values[spec.name])


def add_recipe(parser: CommandParser, *sections: str, default: str = "default", family: str = "") -> None:
    """Add --recipe, --seed, and a flag for each setting of these sections of a recipe."""
    parser.set_defaults(sections=sections, family=family)
    parser.add_argument(
        "--recipe",
        default=default,
        help=f"A set of settings: a YAML file, or one of {', '.join(built_in_recipes(family))}. Flags override it. "
        f"Give it together with --help to see its values below. (default: {default})",
    )
    seed = parser.add_argument("--seed", default=SUPPRESS, metavar="N", help=_SEED_HELP)
    flags = {name: add_settings(parser, name, SECTIONS[name]()) for name in sections if name != "training"}
    training = parser.add_argument_group("training", _TRAINING_HELP) if "training" in sections else None

    def show_the_recipes_values(words: Sequence[str]) -> None:
        from coelm.settings.recipe_files import read_recipe

        layers = [read_recipe(source, family) for source in ("default", _named_recipe(words) or default)]
        seed.help = f"{_SEED_HELP} (default: {layers[1].get('seed', layers[0].get('seed', 0))})"
        for name, section_flags in flags.items():
            show_defaults(section_flags, SECTIONS[name], _merged_section(layers, name))
        if training:
            values = _merged_section(layers, "training")
            listing = ", ".join(f"{name}={value}" for name, value in values.items())
            training.description = f"{_TRAINING_HELP} The recipe sets {listing}."

    parser.prepare_help = show_the_recipes_values


def read_settings(args: Namespace, section: str, defaults: Any) -> Any:
    """Return `defaults` with the values of the flags that `add_settings` added for this section."""
    from coelm.settings.checking import check_section

    return replace(defaults, **check_section(defaults, _given_flags(args).get(section, {})))


def read_recipe_flags(args: Namespace) -> Recipe:
    """Return the recipe that --recipe names, with the flags that override it."""
    from coelm.settings.recipes import recipe_for

    flags = _given_flags(args)
    if "seed" in args:
        flags["seed"] = args.seed
    # What argparse did not know is for TrainingArguments, or is one of ours with underscores, such as --block_size.
    ours = [section for section in args.sections if section != "training"]
    for name, value in _unknown_flags(args.rest).items():
        section = next((section for section in ours if name in asdict(SECTIONS[section]())), "training")
        flags.setdefault(section, {})[name] = value
    return recipe_for(None if args.overwrite else args.output, args.recipe, flags, args.family)


def _given_flags(args: Namespace) -> dict[str, Any]:
    """Return the settings that were given as flags, by section and name."""
    flags: dict[str, Any] = {}
    for key, value in vars(args).items():
        if "." in key:
            section, name = key.split(".")
            flags.setdefault(section, {})[name] = value
    return flags


def _unknown_flags(words: Sequence[str]) -> dict[str, Any]:
    """Return the value of each flag among the words that argparse left over. A flag without a value is True."""
    flags: dict[str, Any] = {}
    name = ""
    for word in words:
        if word.startswith("--"):
            name, _, value = word[2:].partition("=")
            name = name.replace("-", "_")
            flags[name] = value or True
        elif flags.get(name) is True:
            flags[name] = word
        else:
            raise SettingsError(f"{word} belongs to no flag. Name all inputs first, and write lists with commas.")
    return flags


def _named_recipe(words: Sequence[str]) -> str | None:
    """Return the value of --recipe. argparse itself stops at --help, before it has read the flags that follow."""
    finder = ArgumentParser(add_help=False, allow_abbrev=False)
    finder.add_argument("--recipe", nargs="?")
    return finder.parse_known_args(words)[0].recipe


def _merged_section(layers: Sequence[Mapping[str, Any]], name: str) -> dict[str, Any]:
    """Return a section's values from several recipes, where a later one wins.

    They are not checked, because loading pydantic would make --help slow.
    """
    sections = (layer[name] for layer in layers if isinstance(layer.get(name), Mapping))
    return {str(key).replace("-", "_"): value for section in sections for key, value in section.items()}


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _help(spec: Field, default: Any) -> str:
    """Return a setting's help text, followed by its default and the paper's value."""
    if default is None:
        shown = spec.metadata["unset"]
    elif isinstance(default, bool):
        shown = "on" if default else "off"
    elif isinstance(default, list):
        shown = ",".join(map(str, default))
    else:
        shown = str(default)
    paper = "" if spec.metadata["paper"] is None else f"; paper: {spec.metadata['paper']}"
    return f"{spec.metadata['help']} (default: {shown}{paper})".replace("%", "%%")
