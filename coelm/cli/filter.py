"""Take a construction out of a corpus, to test whether a model can learn it without ever seeing it.

DIR/filtered has no sentence with an instance. DIR/control keeps every instance, and loses as many words in other
sentences of like length. DIR/removed has what was taken out. If it is stopped, the same command resumes.
"""

import json
from argparse import Namespace

from coelm.cli import options
from coelm.cli.parser import CommandParser

_SUMMARY = """\
Found {instances:,} instances in {words:,} words.
  filtered  lost {removed[sentences]:,} sentences with {removed[words]:,} words, and keeps {kept_instances:,} instances
  control   lost {removed_from_control[sentences]:,} sentences with {removed_from_control[words]:,} words, and keeps all
  removed   has the sentences that filtered lost"""


def configure(parser: CommandParser) -> None:
    options.add_corpus(parser, "The text to filter.")
    options.add_chosen_constructions(parser, "Take out", "none")
    options.add_output(parser, "the three corpora")
    parser.add_argument(
        "--keep",
        type=int,
        default=0,
        metavar="N",
        help="Leave N instances in the filtered corpus, drawn at random, as a dose. (default: 0)",
    )
    options.add_seed(parser, "the control's sentences and the dose")
    options.add_tagger(parser)
    options.add_retag(parser)
    options.add_workers(parser)
    options.add_executor(parser)
    options.add_json(parser)


def run(args: Namespace) -> None:
    figures = options.corpus(args).filter(
        args.pattern,
        args.output,
        inventory=args.inventory,
        keep=args.keep,
        seed=args.seed,
        overwrite=args.overwrite,
        executor=args.executor,
        executor_options=dict(args.executor_option),
    )
    print(
        json.dumps(figures)
        if args.json
        else _SUMMARY.format_map(figures)
        if figures
        else options.submitted(args.output)
    )
