"""Take a construction out of a corpus, to test whether a model can learn it without ever seeing it.

DIR/filtered has no sentence with an instance. DIR/control keeps every instance, and loses as many words in other
sentences of like length. DIR/removed has what was taken out. If it is stopped, the same command resumes.
"""

import json
from argparse import Namespace

from coelm.cli import options
from coelm.cli.parser import CommandParser
from coelm.errors import SettingsError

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
    options.add_json(parser)


def run(args: Namespace) -> None:
    if not args.pattern and not args.inventory:
        raise SettingsError('Say what to take out, as in --pattern "as ADJ as" or --pattern way --inventory en-named.')
    if args.keep < 0:
        raise SettingsError(f"--keep is {args.keep}. Give a number of instances, or 0.")

    from coelm.workflows.filtering import Filtering

    corpus = options.corpus_input(args)
    inventory = corpus.chosen_constructions(args.pattern, args.inventory)
    figures = Filtering(corpus, inventory, args.output, args.keep, args.seed).run(args.overwrite)
    print(json.dumps(figures) if args.json else _SUMMARY.format_map(figures))
