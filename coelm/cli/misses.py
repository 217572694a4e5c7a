"""Show what a pattern nearly finds, and estimate its recall from a coded sample of that.

A near miss is a sentence that the pattern would find if one of its conditions were dropped.
"""

from argparse import Namespace
from pathlib import Path

from coelm.cli import options, study_flags
from coelm.cli.parser import CommandParser

_CONTEXT = 60


def configure(parser: CommandParser) -> None:
    study_flags.add_pattern(parser)
    study_flags.add_study(parser)
    help = "Write the sample to a new CSV file. Say yes under keep to each real use, and pass the file as --coded."
    parser.add_argument("--sheet", type=Path, metavar="FILE", help=help)
    help = "How many near misses to draw. Each condition gets an equal share. (default: 100)"
    parser.add_argument("--sample", type=options.positive, default=100, metavar="N", help=help)
    options.add_seed(parser, "the sample")


def run(args: Namespace) -> None:
    from coelm.studies.coding import check_new_sheet
    from coelm.studies.near_misses import NearMisses

    if args.sheet:
        check_new_sheet(args.sheet)
    (search,) = study_flags.corpus(args).searches([args.pattern], args.inventory, args.coded)
    misses = NearMisses(search)
    if args.coded:
        study_flags.print_result(misses.estimate(args.seed), args)
    else:
        table = misses.sample(args.sample, args.seed, _CONTEXT)
        study_flags.print_concordance(table, lambda: {"near_misses": dict(+misses.sizes)}, args, _CONTEXT)
