"""Make the table for an alternation study: a row for each hit, with what may predict its variant."""

from argparse import Namespace

from coelm.cli import study_flags
from coelm.cli.parser import CommandParser


def configure(parser: CommandParser) -> None:
    study_flags.add_pattern(parser)
    study_flags.add_study(parser)
    parser.add_argument(
        "--against",
        action="append",
        default=[],
        metavar="PATTERN",
        help="Another variant, whose slots have the same names. You can repeat the flag.",
    )


def run(args: Namespace) -> None:
    from coelm.studies.variants import variant_table

    searches = study_flags.corpus(args).searches([args.pattern, *args.against], args.inventory, args.coded)
    study_flags.print_result(variant_table(searches), args)
