"""Mark the constructs in a corpus."""

import sys
from argparse import ArgumentParser, Namespace

from coelm.cli import options


def configure(parser: ArgumentParser) -> None:
    options.add_corpus(parser)
    options.add_inventory(parser)
    options.add_tagger(parser, "the inventory's")
    parser.add_argument("--format", choices=("text", "jsonl", "csv", "conllu", "html"), default="text")
    parser.add_argument("--all", action="store_true", help="in text and html, list overlapping constructs too")


def run(args: Namespace) -> None:
    from coelm.grammar.inventory import Inventory
    from coelm.reports import constructs as formats
    from coelm.reports.conllu import as_conllu

    inventory = Inventory.load(args.inventory)
    corpus = options.tagged(args, inventory)
    found = (pair for batch, tagged in corpus for pair in zip(batch, inventory.constructs(batch, tagged), strict=True))
    if args.format == "conllu":
        lines = (line for part in corpus for line in as_conllu(*part, inventory.constructs(*part)))
        sys.stdout.writelines(lines)
    elif args.format == "html":
        sys.stdout.writelines(formats.as_html(found, args.all))
    elif args.format == "text":
        sys.stdout.writelines(formats.as_list(found) if args.all else formats.as_marked_text(found, options.colour()))
    else:
        sys.stdout.writelines(formats.as_csv(found) if args.format == "csv" else formats.as_jsonl(found))
