"""Test whether a model can tell that two sentences share a construction (Table 4)."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from coelm.cli import options
from coelm.cli.cxgbert import flags
from coelm.cxgbert.settings import FittingSettings, RunSettings
from coelm.errors import SettingsError

COLUMNS = "full,5000,1000,500,100,frozen,none"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("pairs", type=Path, metavar="DIR", help="from coelm cxgbert pairs, or the authors' files")
    parser.add_argument("--bands", type=options.listed, default=[], metavar="A,B", help="(default: all in DIR)")
    help = f"a number is inoculation with so many examples, and none is no training (default: {COLUMNS})"
    parser.add_argument("--columns", type=options.listed, default=COLUMNS, metavar="A,B", help=help)
    parser.add_argument("--vectors", type=Path, metavar="FILE", help="word vectors, such as GloVe's, for the biLSTM")
    flags.add_model(parser, FittingSettings(), RunSettings())


def run(args: Namespace) -> None:
    fitting, runs = options.settings(args, "fitting", FittingSettings()), options.settings(args, "runs", RunSettings())
    named = ("full", "frozen", "none", *["bilstm"] * bool(args.vectors))
    for column in args.columns:
        if column not in named and not (column.isdecimal() and int(column)):
            raise SettingsError(
                f"There is no column {column}. Name full, frozen, none, a number of examples, or bilstm with --vectors."
            )

    from coelm.cxgbert.pair_files import read_bands

    bands = read_bands(args.pairs, args.bands)

    from coelm.cxgbert.probing import PairProbe
    from coelm.progress import log
    from coelm.reports.cxgbert import probe_table

    encoder, rows = flags.encoder(args, fitting), {}
    columns = list(dict.fromkeys([*args.columns, *["bilstm"] * bool(args.vectors)]))
    for band, splits in bands.items():
        log.info(f"Band {band}")
        rows[band] = PairProbe(splits, encoder, fitting, runs, args.vectors).row(columns)
    print(json.dumps({"model": args.model, "bands": rows}) if args.json else probe_table(rows))
