"""Group a corpus's sentences into one document for each construction, to pre-train a BERT on.

It also writes two controls with the same sentences: one in their articles' order, and one in a random order.
"""

import json
from argparse import Namespace

from coelm.cli import options, setting_flags
from coelm.cli.cxgbert import flags
from coelm.cli.parser import CommandParser
from coelm.settings import DocumentSettings


def configure(parser: CommandParser) -> None:
    flags.add_source(parser, "the documents", "2-10000,10000+")
    setting_flags.add_settings(parser, "documents", DocumentSettings())


def run(args: Namespace) -> None:
    from coelm.inventory.inventory import Inventory
    from coelm.reports.cxgbert import documents_table
    from coelm.workflows.cxgbert import make_documents

    settings = setting_flags.read_settings(args, "documents", DocumentSettings())
    inventory = Inventory.load(args.inventory)
    manifest = make_documents(
        options.corpus(args).collection, inventory, args.output, args.bands, settings, args.overwrite
    )
    print(json.dumps(manifest) if args.json else documents_table(manifest))
