"""List the constructions that are typical of one corpus against another (keyness)."""

import json
import sys
from argparse import Namespace

from coelm.cli import options
from coelm.cli.parser import CommandParser


def configure(parser: CommandParser) -> None:
    options.add_corpus(parser, "The two corpora to compare.", count=2)
    options.add_inventory(parser)
    options.add_tagger(parser)
    options.add_retag(parser)
    options.add_format(parser)
    parser.add_argument(
        "--top",
        type=options.positive,
        default=15,
        metavar="N",
        help="How many constructions to show for each corpus. The other formats than text have them all. (default: 15)",
    )
    options.add_json(parser)


def run(args: Namespace) -> None:
    from coelm.reports.concordance import keyness_summary
    from coelm.reports.data_formats import as_data
    from coelm.studies.keyness import KeyConstruction

    both = options.corpus(args)
    first, second = (both.changed(sources=[source]) for source in both.collection.sources)
    keys = list(map(KeyConstruction._make, first.compare(second, args.inventory).itertuples(index=False)))
    names = [source.name for source in both.collection.sources]
    if args.json:
        print(json.dumps([key._asdict() for key in keys]))
    elif args.format == "text":
        print(keyness_summary(keys, names if names[0] != names[1] else args.corpora, args.top))
    else:
        sys.stdout.writelines(as_data(keys, KeyConstruction._fields, args.format))
