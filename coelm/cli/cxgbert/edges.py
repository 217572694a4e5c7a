"""Test what a frozen model's states say about spans: edge probing (Table 3)."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from coelm.cli import options
from coelm.cli.cxgbert import flags
from coelm.cxgbert.settings import FittingSettings, RunSettings

_FITTING, _RUNS = (
    FittingSettings(learning_rate=2e-3, epochs=15, bias_correction=True, max_length=512),
    RunSettings(runs=3),
)


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("train", type=Path, metavar="FILE", help="spans and labels in JSON Lines, or CoNLL-U")
    for name, use in (("dev", "picks the epoch"), ("test", "is scored")):
        parser.add_argument(f"--{name}", type=Path, metavar="FILE", help=f"{use} (default: a tenth of the first file)")
    parser.add_argument(
        "--labels", choices=("upos", "xpos", "dependencies"), default="upos", help="of CoNLL-U (default: upos)"
    )
    parser.add_argument("--layer", type=int, default=-1, metavar="N", help="0 is the embeddings (default: the last)")
    flags.add_model(parser, _FITTING, _RUNS)


def run(args: Namespace) -> None:
    fitting, runs = options.settings(args, "fitting", _FITTING), options.settings(args, "runs", _RUNS)

    from coelm.cxgbert.edge_files import read_splits

    splits = read_splits(args.train, args.dev, args.test, args.labels)

    from coelm.cxgbert.edges import EdgeProbe
    from coelm.reports.cxgbert import task_table

    result = EdgeProbe(splits, flags.encoder(args, fitting), args.layer, fitting, runs).run()
    print(json.dumps(result) if args.json else task_table(result))
