"""List an inventory's patterns, measure its quality, or import another tool's."""

import json
import sys
from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path

from coelm.cli import options


def configure(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(metavar="ACTION", required=True)
    listing = actions.add_parser("list", help="print the patterns, one a line")
    listing.set_defaults(action=_list)
    stats = actions.add_parser("stats", help="coverage, depth, length, anchored and connected, on a corpus")
    stats.set_defaults(action=_stats)
    for action in (listing, stats):
        action.add_argument("inventory", nargs="?", default="en", help="(default: en)")
    listing.add_argument("--examples", action="store_true", help="add each one's frequency and examples, after tabs")
    options.add_corpus(stats, "--on")
    options.add_tagger(stats, "the inventory's")
    options.add_json(stats)
    importing = actions.add_parser("import", help="read the JSON of the CoELM authors' tools")
    importing.set_defaults(action=_import)
    importing.add_argument("file", type=Path)
    options.add_output(importing)


def run(args: Namespace) -> None:
    args.action(args)


def _list(args: Namespace) -> None:
    from coelm.grammar.inventory import Inventory
    from coelm.reports.summary import printable

    for c in Inventory.load(args.inventory):
        print(
            *map(printable, [c.pattern, str(c.frequency), "; ".join(c.examples)] if args.examples else [c.pattern]),
            sep="\t",
        )


def _stats(args: Namespace) -> None:
    from coelm.grammar.inventory import Inventory
    from coelm.grammar.quality import measure_quality
    from coelm.reports.summary import quality_summary

    inventory = Inventory.load(args.inventory)
    figures = asdict(measure_quality(inventory, options.tagged(args, inventory)))
    print(json.dumps(figures) if args.json else quality_summary(figures))


def _import(args: Namespace) -> None:
    from coelm.grammar.importing import import_inventory
    from coelm.reports.summary import printable

    inventory, rejected = import_inventory(args.file)
    inventory.save(args.output, args.overwrite)
    for key, reason in rejected.items():
        print(printable(f"left out {key}: {reason}"), file=sys.stderr)
    print(f"{args.output} has {len(inventory):,} constructions. {len(rejected):,} patterns can't be expressed.")
