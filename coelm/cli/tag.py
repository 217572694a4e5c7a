"""Print a corpus's words and their parts of speech, and with --parse their lemmas and trees, as CoNLL-U."""

import sys
from argparse import Namespace

from coelm.cli import options
from coelm.cli.parser import CommandParser


def configure(parser: CommandParser) -> None:
    options.add_corpus(parser, "The text to tag.")
    options.add_tagger(parser, "the language's")
    options.add_retag(parser)
    options.add_workers(parser)


def run(args: Namespace) -> None:
    from coelm.inventory.inventory import Inventory
    from coelm.reports.conllu import as_conllu

    corpus = options.corpus(args, prints_as_it_reads=True)
    sys.stdout.writelines(as_conllu(corpus.collection.hits(Inventory([]))))
