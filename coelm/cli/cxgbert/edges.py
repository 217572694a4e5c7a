"""Test how well tags or relations can be read from a frozen model's hidden states (edge probing)."""

import json
from argparse import Namespace
from pathlib import Path

from coelm.cli import setting_flags
from coelm.cli.cxgbert import flags
from coelm.cli.parser import CommandParser
from coelm.settings import FittingSettings, RunSettings

_FITTING = FittingSettings(learning_rate=2e-3, epochs=15, bias_correction=True, max_length=512)
_RUNS = RunSettings(runs=3)


def configure(parser: CommandParser) -> None:
    parser.add_argument(
        "train",
        type=Path,
        metavar="FILE",
        help="The training data: labelled spans in JSON Lines, or a CoNLL-U treebank.",
    )
    parser.add_argument(
        "--dev",
        type=Path,
        metavar="FILE",
        help="The data on which the best epoch is chosen. (default: a tenth of the training data)",
    )
    parser.add_argument(
        "--test", type=Path, metavar="FILE", help="The data that is scored. (default: a tenth of the training data)"
    )
    parser.add_argument(
        "--labels",
        choices=("upos", "xpos", "dependencies"),
        default="upos",
        help="What to predict if the data is CoNLL-U: universal tags, fine-grained tags, or the relation between a "
        "word and its head. (default: upos)",
    )
    parser.add_argument(
        "--layer",
        type=int,
        default=-1,
        metavar="N",
        help="The layer whose hidden states are read. 0 is the embeddings. (default: the last)",
    )
    flags.add_model(parser, _FITTING, _RUNS)


def run(args: Namespace) -> None:
    from coelm.reports.cxgbert import task_table
    from coelm.workflows.cxgbert import probe_edges

    fitting = setting_flags.read_settings(args, "fitting", _FITTING)
    runs = setting_flags.read_settings(args, "runs", _RUNS)
    result = probe_edges(
        args.train, args.dev, args.test, args.labels, args.model, args.layer, fitting, runs, args.trust_remote_code
    )
    print(json.dumps(result) if args.json else task_table(result))
