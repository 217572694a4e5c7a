"""Write pairs of sentences that share a construction, and as many pairs that don't."""

import json
from argparse import Namespace

from coelm.cli import options, setting_flags
from coelm.cli.cxgbert import flags
from coelm.cli.parser import CommandParser
from coelm.settings import PairSettings


def configure(parser: CommandParser) -> None:
    flags.add_source(parser, "the pairs", "2-50,50-100,100-1000,1000-10000,2-10000,10000+,2+")
    setting_flags.add_settings(parser, "pairs", PairSettings())


def run(args: Namespace) -> None:
    from coelm.inventory.inventory import Inventory
    from coelm.reports.cxgbert import pairs_table
    from coelm.workflows.cxgbert import make_pairs

    settings = setting_flags.read_settings(args, "pairs", PairSettings())
    inventory = Inventory.load(args.inventory)
    manifest = make_pairs(options.corpus(args).collection, inventory, args.output, args.bands, settings, args.overwrite)
    print(json.dumps(manifest) if args.json else pairs_table(manifest))
