"""Builds a parser from the modules that hold the commands."""

from argparse import ArgumentParser
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import Any

from coelm.errors import CoelmError


class CommandParser(ArgumentParser):
    """A parser whose help can depend on the rest of the command line, such as on the recipe that it names."""

    prepare_help: Callable[[Sequence[str]], None] | None = None
    """Called with the command's arguments just before the help is printed."""
    flag_before_first_argument = ""
    """A flag whose value is the command's first argument, wherever on the line the two stand."""
    _words: Sequence[str] = ()

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        self._words = args or ()
        flag = self.flag_before_first_argument
        for place, word in enumerate(self._words if flag else ()):
            if word.partition("=")[0] == flag:
                rest = [*word.split("=", 1)[1:], *args[place + 1 :]]
                args = [flag, *rest[:1], *args[:place], *rest[1:]]
                break
        return super().parse_known_args(args, namespace)

    def format_help(self) -> str:
        if self.prepare_help:
            try:
                self.prepare_help(self._words)
            except CoelmError as error:
                self.exit(2, f"error: {error}\n")
        return super().format_help()


def add_commands(parser: CommandParser, package: str, names: Sequence[str], dest: str) -> None:
    """Add the commands that these modules of a package hold. The one that the user picks is stored as `dest`."""
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", dest=dest, required=True)
    for name in names:
        module = import_module(f"{package}.{name.replace('-', '_')}")
        description = module.__doc__ or ""
        summary = description.partition("\n")[0]
        command = commands.add_parser(name, help=summary, description=description, allow_abbrev=False)
        # A module that has commands of its own has no `run`.
        command.set_defaults(run=getattr(module, "run", None), parser=command)
        module.configure(command)
