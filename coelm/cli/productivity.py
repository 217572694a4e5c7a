"""Count the different words that a slot takes in each group, at equal numbers of hits."""

from argparse import Namespace

from coelm.cli import options, study_flags
from coelm.cli.parser import CommandParser


def configure(parser: CommandParser) -> None:
    study_flags.add_pattern(parser)
    study_flags.add_study(parser)
    study_flags.add_by(parser, "Compare the groups of this field, such as the decades.")
    parser.add_argument(
        "--slot",
        metavar="NAME",
        help="The slot whose lemmas are counted. (default: the only open or named slot, or the main word)",
    )
    parser.add_argument(
        "--size",
        type=options.positive,
        metavar="N",
        help="The number of hits at which groups are compared. (default: half of the smallest group that has 30)",
    )
    options.add_seed(parser, "the samples")


def run(args: Namespace) -> None:
    from coelm.studies.productivity import productivity

    (search,) = study_flags.corpus(args).searches([args.pattern], args.inventory, args.coded)
    study_flags.print_result(productivity(search, args.slot or search.main_slot(), args.by, args.size, args.seed), args)
