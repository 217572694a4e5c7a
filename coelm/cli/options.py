"""Arguments that several commands share."""

import os
import sys
from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from collections.abc import Iterable, Iterator
from dataclasses import fields, replace
from importlib import import_module
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, get_args

from coelm.errors import SettingsError
from coelm.settings import Recipe, Section
from coelm.storage import built_in_recipes

if TYPE_CHECKING:
    from coelm.corpus.documents import Document
    from coelm.grammar.inventory import Inventory
    from coelm.grammar.taggers import TaggedCorpus

S = TypeVar("S", bound=Section)
_SECTIONS: dict[str, Any] = {spec.name: spec.type for spec in fields(Recipe)}


def add_commands(parser: ArgumentParser, package: str, names: str, dest: str) -> None:
    """Each is a module with `configure`, and with `run` unless it has commands of its own."""
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", dest=dest, required=True)
    for name in names.split():
        module = import_module(f"{package}.{name.replace('-', '_')}")
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__, allow_abbrev=False)
        command.set_defaults(run=getattr(module, "run", None), parser=command)
        module.configure(command)


def listed(text: str) -> list[str]:
    return text.split(",")


def positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise ArgumentTypeError(f"{text} is not a whole number above 0")
    return int(text)


def add_corpus(
    parser: ArgumentParser, flag: str | None = None, required: bool = True, count: int | None = None
) -> None:
    help = "text, JSON Lines, CSV, Parquet or CoNLL-U, gzipped or not; a folder; a Hub dataset; or - for standard input"
    named: dict[str, Any] = {"dest": "corpora", "required": required} if flag else {}
    parser.add_argument(flag or "corpora", nargs=count or "+", metavar="CORPUS", help=help, **named)
    parser.add_argument("--text-column", default="text", metavar="NAME", help="of a table (default: text)")
    parser.add_argument("--skip-bad", action="store_true", help="count broken lines and go on")


def add_tagger(parser: ArgumentParser, default: str, retag: bool = True) -> None:
    help = f"builtin, a tagger file or a spaCy pipeline; several vote (default: {default})"
    parser.add_argument("--tagger", action="append", metavar="NAME", help=help)
    if retag:
        parser.add_argument("--retag", action="store_true", help="keep a CoNLL-U file's words and replace its tags")


def add_inventory(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--inventory", default="en", help="en, a file of patterns, a folder or a Hub dataset (default: en)"
    )


def add_annotated(parser: ArgumentParser) -> None:
    parser.add_argument("annotated", nargs="+", type=Path, metavar="ANNOTATED", help="a folder from coelm annotate")


def add_output(parser: ArgumentParser, default: str | None = None) -> None:
    help = "where to write" + (f" (default: {default})" if default else "")
    parser.add_argument("-o", "--output", type=Path, default=default, required=not default, metavar="DIR", help=help)
    parser.add_argument("--overwrite", action="store_true", help="replace what coelm wrote there before")


def add_file_output(parser: ArgumentParser, metavar: str, required: bool = True) -> None:
    parser.add_argument("-o", "--output", type=Path, required=required, metavar=metavar, help="where to write")
    parser.add_argument("--overwrite", action="store_true", help="replace the file")


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the figures as JSON")


def add_top(parser: ArgumentParser) -> None:
    parser.add_argument("--top", type=positive, default=15, metavar="N", help="rows of a table in text (default: 15)")


def add_trust(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--trust-remote-code", action="store_true", help="run code that another's model or tokenizer brings"
    )


def add_models(parser: ArgumentParser) -> None:
    """For the commands that score."""
    parser.add_argument("models", nargs="+", metavar="MODEL", help="a folder or a Hub id")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="of what is drawn at random (default: 0)")
    add_json(parser)
    add_trust(parser)


def add_workers(parser: ArgumentParser) -> None:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    parser.add_argument(
        "--workers",
        type=positive,
        default=min(cores, 8),
        metavar="N",
        help="they don't change the result (default: the cores, up to 8)",
    )


def add_recipe(parser: ArgumentParser, *sections: str, default: str = "default", family: str = "") -> None:
    """A flag for each setting of these sections."""
    parser.set_defaults(sections=sections, family=family)
    help = f"{', '.join(built_in_recipes(family))} or a YAML file (default: {default})"
    parser.add_argument("--recipe", default=default, help=help)
    parser.add_argument("--seed", default=SUPPRESS, metavar="N", help="(default: 0)")
    for section in sections:
        if section == "training":
            parser.add_argument_group(
                section, "Any field of transformers.TrainingArguments, as in --max-steps 500 or --learning-rate 1e-3."
            )
        else:
            add_settings(parser, section, _SECTIONS[section]())


def add_settings(parser: ArgumentParser, section: str, defaults: Section) -> None:
    group = parser.add_argument_group(section)
    for spec in fields(defaults):
        choices, default = [c for c in get_args(spec.type) if isinstance(c, str)], getattr(defaults, spec.name)
        form: dict[str, Any] = {
            "metavar": "|".join(choices) or "X",
            "action": "append" if spec.name == "tagger" else "store",
        }
        group.add_argument(
            f"--{spec.name.replace('_', '-')}",
            dest=f"{section}.{spec.name}",
            default=SUPPRESS,
            help=spec.metadata["help"] + ("" if default is None else f" [{default}]"),
            **({"action": BooleanOptionalAction} if spec.type is bool else form),
        )


def settings(args: Namespace, section: str, defaults: S) -> S:
    """Those of a section that no recipe holds."""
    from coelm.recipes import check_section

    given = {key.partition(".")[2]: value for key, value in vars(args).items() if key.startswith(f"{section}.")}
    return replace(defaults, **check_section(defaults, given))


def recipe(args: Namespace) -> Recipe:
    from coelm.recipes import load_recipe

    flags: dict[str, Any] = {"seed": args.seed} if "seed" in args else {}
    for key, value in vars(args).items():
        if "." in key:
            section, name = key.split(".")
            flags.setdefault(section, {})[name] = value
    for name, value in other_flags(args.rest).items():  # --block_size is ours, though argparse knows only --block-size
        ours = (s for s in args.sections if s != "training" and name in (spec.name for spec in fields(_SECTIONS[s])))
        flags.setdefault(next(ours, "training"), {})[name] = value
    return load_recipe(args.recipe, flags, args.family)


def other_flags(words: list[str]) -> dict[str, Any]:
    flags: dict[str, Any] = {}
    last = ""
    for word in words:
        if word.startswith("--"):
            name, _, value = word[2:].partition("=")
            last = name.replace("-", "_")
            flags[last] = value or True
        elif flags.get(last) is True:
            flags[last] = word
        else:
            raise SettingsError(f"{word} belongs to no flag. Name all inputs first, and write lists with commas.")
    return flags


def domains(args: Namespace) -> dict[str, Iterable["Document"]]:
    from coelm.corpus.readers import open_domains

    return open_domains(args.corpora, args.text_column, args.skip_bad)


def tagger(args: Namespace, inventory: "Inventory | None" = None) -> str:
    name = ",".join(args.tagger or [inventory.tagger if inventory else "builtin"])
    if inventory:
        inventory.check_tagger(name)
    return name


def documents(args: Namespace, *sources: str) -> Iterator["Document"]:
    """Of these sources, or else of all corpora."""
    from coelm.corpus.readers import Corpus
    from coelm.progress import bar

    corpora = [Corpus(source, args.text_column, args.skip_bad) for source in sources or args.corpora]
    streams = args.command in ("tag", "match", "search") and sys.stdout.isatty()  # its output shows the progress
    return iter(bar("reading", chain.from_iterable(corpora), unit=" documents", disable=streams))


def tagged(args: Namespace, inventory: "Inventory | None" = None, *sources: str) -> "TaggedCorpus":
    """The documents, streamed through the tagger."""
    from coelm.grammar.taggers import tag_corpus

    return tag_corpus(documents(args, *sources), lambda: tagger(args, inventory), args.retag)


def check_overwrite(args: Namespace) -> None:
    """Replacing the output must not delete an input."""
    given = vars(args)
    inputs = [*(given.get("corpora") or ()), *given.get("annotated", ())]
    inputs += map(given.get, ("model", "model.base", "documents", "bert.base"))
    for source in filter(None, inputs if given.get("overwrite") and args.output else ()):
        if Path(source).exists() and Path(source).resolve().is_relative_to(args.output.resolve()):
            raise SettingsError(f"--overwrite would delete the input {source}. Name another output than {args.output}.")


def colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR")
