"""Test whether a model can tell that two sentences share a construction (the paper's Table 4)."""

import json
from argparse import Namespace
from pathlib import Path

from coelm.cli import options, setting_flags
from coelm.cli.cxgbert import flags
from coelm.cli.parser import CommandParser
from coelm.settings import FittingSettings, RunSettings


def configure(parser: CommandParser) -> None:
    parser.add_argument(
        "pairs",
        type=Path,
        metavar="DIR",
        help="The sentence pairs: a folder from coelm cxgbert pairs, or one with the files of CxGBERT's authors.",
    )
    parser.add_argument(
        "--bands",
        type=options.listed,
        default=[],
        metavar="A,B",
        help="Test only on these frequency bands of the folder, such as 50-100. (default: all that it has)",
    )
    parser.add_argument(
        "--columns",
        type=options.listed,
        default="full,5000,1000,500,100,frozen,none",
        metavar="A,B",
        help="How to train the model before the test, with a column of results for each way. full fine-tunes it on all "
        "training pairs, and a number on that many. frozen trains only a small network on top of it. none asks its "
        "next-sentence head, without training. (default: %(default)s)",
    )
    parser.add_argument(
        "--vectors",
        type=Path,
        metavar="FILE",
        help="Also score a biLSTM baseline that reads the word vectors in this text file, such as GloVe's.",
    )
    flags.add_model(parser, FittingSettings(), RunSettings())


def run(args: Namespace) -> None:
    from coelm.reports.cxgbert import probe_table
    from coelm.workflows.cxgbert import probe_pairs

    fitting = setting_flags.read_settings(args, "fitting", FittingSettings())
    runs = setting_flags.read_settings(args, "runs", RunSettings())
    rows = probe_pairs(
        args.pairs, args.model, args.bands, args.columns, fitting, runs, args.vectors, args.trust_remote_code
    )
    print(json.dumps({"model": args.model, "bands": rows}) if args.json else probe_table(rows))
