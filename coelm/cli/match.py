"""Mark the uses of an inventory's constructions in a corpus."""

import sys
from argparse import Namespace

from coelm.cli import options
from coelm.cli.parser import CommandParser


def configure(parser: CommandParser) -> None:
    options.add_corpus(parser, "The text to mark.")
    options.add_inventory(parser)
    options.add_tagger(parser)
    options.add_retag(parser)
    options.add_format(parser, ("text", "jsonl", "csv", "conllu", "html"))
    parser.add_argument(
        "--all",
        action="store_true",
        help="List every match. Otherwise text and html show only one of several that overlap. The other formats "
        "always have them all.",
    )


def run(args: Namespace) -> None:
    from coelm.grammar.inventory import Inventory
    from coelm.reports.constructs import format_constructs

    inventory = Inventory.load(args.inventory)
    corpus = options.corpus_input(args, prints_as_it_reads=True).tagged_in_pieces(inventory)
    sys.stdout.writelines(format_constructs(corpus, inventory, args.format, args.all, options.colour()))
