"""List or describe an inventory's patterns, measure how well it describes a corpus, or import another tool's."""

import json
import sys
from argparse import Namespace
from pathlib import Path

from coelm.cli import options, study_flags
from coelm.cli.parser import CommandParser
from coelm.errors import SettingsError


def configure(parser: CommandParser) -> None:
    actions = parser.add_subparsers(metavar="ACTION", required=True)
    inventory_help = f"The list of constructions. {options.INVENTORY_FORMS}"

    listing = actions.add_parser("list", help="Print the names or the patterns, one on each line.")
    listing.set_defaults(action=_list)
    listing.add_argument("inventory", nargs="?", default="en", help=inventory_help)
    listing.add_argument(
        "--examples", action="store_true", help="Also print each construction's frequency and examples, after tabs."
    )
    listing.add_argument(
        "--yaml", action="store_true", help="Print the whole inventory as YAML, to edit and pass as --inventory."
    )

    stats = actions.add_parser(
        "stats",
        help="Measure how much of a corpus the constructions cover, how they agree with its Cxn= labels, and how many "
        "are in a list of expressions.",
    )
    stats.set_defaults(action=_stats)
    stats.add_argument("inventory", nargs="?", default="en", help=inventory_help)
    options.add_corpus(stats, "The text to measure on.", "--on", required=False)
    stats.add_argument(
        "--dictionary",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="A list with an expression on each line, such as: give up. Count those whose lemmas are the fixed words "
        "of some construction. You can repeat the flag.",
    )
    options.add_tagger(stats)
    options.add_retag(stats)
    options.add_json(stats)

    describing = actions.add_parser(
        "describe",
        help="Give each induced entry's commonest forms, how freely it varies, and the entry of en-idioms or en-named "
        "that it equals or is a case of.",
    )
    describing.set_defaults(action=_describe)
    describing.add_argument("inventory", nargs="?", default="en-trees", help=inventory_help)
    study_flags.add_table(describing, "The text to find the uses in. en-trees needs none.", flag="--on")
    describing.add_argument("--new", action="store_true", help="List only the entries that match no known one.")

    importing = actions.add_parser("import", help="Convert an inventory from the JSON of the CoELM authors' tools.")
    importing.set_defaults(action=_import)
    importing.add_argument("file", type=Path, help="The JSON file, whose keys are patterns.")
    options.add_output(importing, "the inventory")


def run(args: Namespace) -> None:
    args.action(args)


def _list(args: Namespace) -> None:
    from coelm.inventory.inventory import Inventory
    from coelm.reports.inventory import inventory_lines, inventory_yaml

    if args.yaml:
        sys.stdout.write(inventory_yaml(args.inventory))
    else:
        sys.stdout.writelines(inventory_lines(Inventory.load(args.inventory), args.examples))


def _stats(args: Namespace) -> None:
    from coelm.reports.inventory import quality_summary

    if not args.corpora and not args.dictionary:
        raise SettingsError("There is nothing to measure on. Pass --on CORPUS, --dictionary FILE, or both.")
    figures = options.corpus(args).stats(args.inventory, dictionary=args.dictionary)
    print(json.dumps(figures) if args.json else quality_summary(figures))


def _describe(args: Namespace) -> None:
    study_flags.print_result(study_flags.corpus(args).portraits(args.inventory, args.new), args)


def _import(args: Namespace) -> None:
    from coelm.inventory.importing import import_inventory
    from coelm.reports.terminal import printable

    inventory, rejected = import_inventory(args.file)
    inventory.save(args.output, args.overwrite)
    for key, reason in rejected.items():
        print(printable(f"left out {key}: {reason}"), file=sys.stderr)
    print(f"{args.output} has {len(inventory):,} constructions. {len(rejected):,} patterns can't be expressed.")
