"""The constructions that set two corpora apart."""

import json
import sys
from argparse import ArgumentParser, Namespace

from coelm.cli import options


def configure(parser: ArgumentParser) -> None:
    options.add_corpus(parser, count=2)
    options.add_inventory(parser)
    options.add_tagger(parser, "the inventory's")
    parser.add_argument("--format", choices=("text", "csv", "jsonl"), default="text")
    options.add_top(parser)
    options.add_json(parser)


def run(args: Namespace) -> None:
    from coelm.corpus.readers import Corpus
    from coelm.grammar.association import Key, Usage, keyness
    from coelm.grammar.inventory import Inventory
    from coelm.reports.concordance import as_data, keyness_summary

    inventory, names = Inventory.load(args.inventory), [Corpus(source).name for source in args.corpora]
    keys = keyness(inventory, *(Usage(inventory, options.tagged(args, inventory, s), s) for s in args.corpora))
    if args.json:
        print(json.dumps([key._asdict() for key in keys]))
    elif args.format == "text":
        print(keyness_summary(keys, names if len(set(names)) == 2 else args.corpora, args.top))
    else:
        sys.stdout.writelines(as_data(keys, Key._fields, args.format))
