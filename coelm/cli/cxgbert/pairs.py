"""Write pairs of sentences that share a construction, and pairs that don't."""

import json
from argparse import ArgumentParser, Namespace

from coelm.cli import options
from coelm.cli.cxgbert import flags
from coelm.cxgbert.settings import PairSettings
from coelm.storage import check_writable


def configure(parser: ArgumentParser) -> None:
    flags.add_source(parser, "Table 4's")
    options.add_settings(parser, "pairs", PairSettings())


def run(args: Namespace) -> None:
    settings, bands = options.settings(args, "pairs", PairSettings()), flags.bands(args)
    check_writable(args.output, args.overwrite)

    from coelm.cxgbert.pairs import write_pairs
    from coelm.cxgbert.sentences import Sentences
    from coelm.grammar.inventory import Inventory
    from coelm.reports.cxgbert import pairs_table

    inventory = Inventory.load(args.inventory)
    manifest = write_pairs(
        args.output, Sentences.of(options.tagged(args, inventory), inventory), inventory, bands, settings
    )
    print(json.dumps(manifest) if args.json else pairs_table(manifest))
