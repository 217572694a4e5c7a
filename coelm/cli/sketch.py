"""List the constructions that a word prefers, slot by slot."""

from argparse import Namespace

from coelm.cli import options, study_flags
from coelm.cli.parser import CommandParser


def configure(parser: CommandParser) -> None:
    parser.add_argument("word", metavar="WORD", help="The word's dictionary form, such as give.")
    study_flags.add_table(parser, "The text to search.")
    options.add_inventory(parser)


def run(args: Namespace) -> None:
    from coelm.studies.collocates import sketch

    corpus = study_flags.corpus(args).collection
    study_flags.print_result(sketch(args.word, corpus.load_inventory(args.inventory), corpus), args)
