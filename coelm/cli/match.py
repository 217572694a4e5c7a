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
    options.add_workers(parser)
    options.add_format(parser, ("text", "jsonl", "csv", "conllu", "html"))
    parser.add_argument(
        "--all",
        action="store_true",
        help="List every match. Otherwise text and html show only one of several that overlap. The other formats "
        "always have them all.",
    )
    parser.add_argument(
        "--slots",
        action="store_true",
        help="In jsonl, csv and conllu, also give the words and the lemma that fill each slot of each match.",
    )


def run(args: Namespace) -> None:
    from coelm.reports.constructs import format_constructs
    from coelm.words.table import Needs

    corpus = options.corpus(args, prints_as_it_reads=True).collection
    inventory = corpus.load_inventory(args.inventory)
    found = corpus.hits(inventory, Needs.LEMMAS if args.slots else Needs.TAGS)
    sys.stdout.writelines(format_constructs(found, inventory, args.format, args.all, options.colour(), args.slots))
