"""Describes the commands and the public Python names as plain data, so that a release can be compared with today."""

import argparse
import inspect

import coelm


def describe_commands(parser, name="coelm"):
    """Return every command's arguments, keyed by its full name, such as "coelm inventory list"."""
    commands = {name: {}}
    place = 0
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for word, subparser in action.choices.items():
                commands |= describe_commands(subparser, f"{name} {word}")
        elif action.option_strings:
            commands[name] |= dict.fromkeys(action.option_strings, _describe_argument(parser, action))
        else:
            place += 1
            commands[name][f"argument {place}"] = _describe_argument(parser, action)
    return commands


def _describe_argument(parser, action):
    # The number of workers follows the machine, and the probe's corpus lies wherever coelm is installed.
    varies = action.dest == "workers" or (action.dest == "corpora" and parser.get_default("corpora"))
    return {
        "values": action.nargs,
        "repeats": isinstance(action, argparse._AppendAction),
        "required": action.required,
        "choices": sorted(action.choices or ()),
        "default": "varies" if varies else str(action.default),
    }


def describe_names():
    """Return the parameters of each public function, class and method, and the value of each plain attribute."""
    names = {}
    for name in coelm.__all__:
        value = getattr(coelm, name)
        names[name] = _describe_member(value)
        for base in getattr(value, "__mro__", ()):
            if base.__module__.startswith("coelm"):
                members = [member for member in vars(base) if not member.startswith("_")]
                names |= {f"{name}.{member}": _describe_member(getattr(value, member)) for member in members}
    return names


def _describe_member(value):
    if isinstance(value, int | float | str | None):
        return repr(value)
    # The configuration's parameters are Llama's, and follow transformers. Our own show as its attributes.
    if not callable(value) or value in (coelm.CoelmError, coelm.CoelmConfig):
        return "exists"
    parameters = inspect.signature(value).parameters.values()
    return [[parameter.name, parameter.kind.name, _describe_default(parameter)] for parameter in parameters]


def _describe_default(parameter):
    return None if parameter.default is parameter.empty else repr(parameter.default)
