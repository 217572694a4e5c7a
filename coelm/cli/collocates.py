"""List the words that stand near a word or a pattern, with logDice and log-likelihood."""

from argparse import Namespace

from coelm.cli import study_flags
from coelm.cli.parser import CommandParser


def configure(parser: CommandParser) -> None:
    parser.add_argument("pattern", metavar="PATTERN", help='A word, a lemma such as "{rain}", a pattern or a name.')
    study_flags.add_study(parser)
    for side in ("left", "right"):
        help = f"How many words to the {side} of a hit are counted, within its sentence. (default: 4)"
        parser.add_argument(f"--{side}", type=int, choices=range(51), default=4, metavar="N", help=help)


def run(args: Namespace) -> None:
    from coelm.studies.collocates import collocates

    (search,) = study_flags.corpus(args).searches([args.pattern], args.inventory, args.coded)
    study_flags.print_result(collocates(search, args.left, args.right), args)
