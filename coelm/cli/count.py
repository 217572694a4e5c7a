"""Count every construction in every work, for a table that goes into R or a paper."""

from argparse import Namespace

from coelm.cli import options, study_flags
from coelm.cli.parser import CommandParser


def configure(parser: CommandParser) -> None:
    study_flags.add_table(parser, "The text to count in.")
    options.add_inventory(parser)
    parser.add_argument(
        "--wide",
        action="store_true",
        help="Give a row for each work, with each construction's rate, the number of different constructions, their "
        "diversity, and how frequent they and their verbs are in a reference corpus.",
    )
    parser.add_argument(
        "--reference",
        action="append",
        metavar="CORPUS",
        help="The reference corpus for --wide. You can repeat the flag. (default: for en-named, our own six corpora)",
    )


def run(args: Namespace) -> None:
    study_flags.print_result(study_flags.corpus(args).count_table(args.inventory, args.wide, args.reference), args)
