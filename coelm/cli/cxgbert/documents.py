"""Write a document for each construction, and the two control corpora, as a Hub dataset."""

import json
from argparse import ArgumentParser, Namespace

from coelm.cli import options
from coelm.cli.cxgbert import flags
from coelm.cxgbert.settings import DocumentSettings
from coelm.storage import check_writable


def configure(parser: ArgumentParser) -> None:
    flags.add_source(parser, "2-10000,10000+")
    options.add_settings(parser, "documents", DocumentSettings())


def run(args: Namespace) -> None:
    settings, bands = options.settings(args, "documents", DocumentSettings()), flags.bands(args)
    check_writable(args.output, args.overwrite)

    from coelm.corpus.splits import Chained
    from coelm.cxgbert.document_files import write_documents
    from coelm.grammar.inventory import Inventory
    from coelm.grammar.taggers import tag_corpus
    from coelm.reports.cxgbert import documents_table

    inventory = Inventory.load(args.inventory)
    manifest = write_documents(
        args.output,
        Chained(list(options.domains(args).values())),
        lambda documents: tag_corpus(documents, lambda: options.tagger(args, inventory), args.retag),
        inventory,
        bands,
        settings,
    )
    print(json.dumps(manifest) if args.json else documents_table(manifest))
