"""Print every construct in a corpus."""

import sys
from argparse import ArgumentParser, Namespace

from coelm.cli import options


def configure(parser: ArgumentParser) -> None:
    options.add_corpus(parser)
    options.add_inventory(parser)
    options.add_tagger(parser, "the inventory's")
    parser.add_argument("--format", choices=("text", "jsonl", "csv", "conllu", "html"), default="text")


def run(args: Namespace) -> None:
    from coelm.grammar.inventory import Inventory
    from coelm.reports.conllu import as_conllu
    from coelm.reports.constructs import FORMATS

    inventory = Inventory.load(args.inventory)
    corpus = options.tagged(args, inventory)
    if args.format == "conllu":
        for batch, tagged in corpus:
            sys.stdout.writelines(as_conllu(batch, tagged, inventory.constructs(batch, tagged)))
    else:
        found = (
            pair for batch, tagged in corpus for pair in zip(batch, inventory.constructs(batch, tagged), strict=True)
        )
        sys.stdout.writelines(FORMATS[args.format](found))
