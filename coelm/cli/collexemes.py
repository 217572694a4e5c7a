"""Find the words that a construction attracts, that prefer one of several constructions, or that go together.

These are the simple, distinctive and covarying collexeme analyses of Stefanowitsch and Gries. They count lemmas.
"""

from argparse import Namespace

from coelm.cli import study_flags
from coelm.cli.parser import CommandParser


def configure(parser: CommandParser) -> None:
    study_flags.add_pattern(parser)
    study_flags.add_study(parser)
    parser.add_argument(
        "--slot",
        action="append",
        default=[],
        metavar="NAME",
        help="The slot whose words are counted. Name two for a covarying analysis. "
        "(default: the only open or named slot, or a named construction's main word)",
    )
    parser.add_argument(
        "--against",
        action="append",
        default=[],
        metavar="PATTERN",
        help="Another construction with the same slot, for a distinctive analysis. You can repeat the flag.",
    )
    parser.add_argument(
        "--total",
        default="auto",
        metavar="WHAT",
        help="What a simple analysis compares the slot with: words for all words, parts of speech such as VERB, or a "
        "number. auto takes the parts of speech that 95%% of the slot's words have. (default: auto)",
    )


def run(args: Namespace) -> None:
    from coelm.studies.collexemes import find_collexemes

    searches = study_flags.corpus(args).searches([args.pattern, *args.against], args.inventory, args.coded)
    study_flags.print_result(find_collexemes(searches, args.slot, args.total), args)
