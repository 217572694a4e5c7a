"""Print a corpus's words and parts of speech as CoNLL-U."""

import sys
from argparse import ArgumentParser, Namespace

from coelm.cli import options


def configure(parser: ArgumentParser) -> None:
    options.add_corpus(parser)
    options.add_tagger(parser, "builtin")


def run(args: Namespace) -> None:
    from coelm.reports.conllu import as_conllu

    for batch, tagged in options.tagged(args):
        sys.stdout.writelines(as_conllu(batch, tagged))
