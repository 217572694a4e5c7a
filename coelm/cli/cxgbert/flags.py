"""Arguments that several of these commands share."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from typing import TYPE_CHECKING

from coelm.cli import options
from coelm.cxgbert.settings import FittingSettings, RunSettings

if TYPE_CHECKING:
    from coelm.cxgbert.bands import Band
    from coelm.cxgbert.encoder import Encoder


def add_source(parser: ArgumentParser, bands: str) -> None:
    """For the commands that sort a corpus's sentences by construction."""
    options.add_corpus(parser)
    options.add_output(parser)
    options.add_inventory(parser)
    options.add_tagger(parser, "the inventory's")
    options.add_json(parser)
    help = f"constructions by their number of sentences, such as 50-100,10000+ (default: {bands})"
    parser.add_argument("--bands", type=options.listed, default=[], metavar="A,B", help=help)


def bands(args: Namespace) -> Sequence["Band"]:
    from coelm.cxgbert.bands import Band

    return [Band.parse(band) for band in args.bands]


def add_model(parser: ArgumentParser, fitting: FittingSettings, runs: RunSettings) -> None:
    """For the commands that train on a task."""
    parser.add_argument("--model", required=True, help="a folder or a Hub id, masked or causal")
    options.add_json(parser)
    options.add_trust(parser)
    options.add_settings(parser, "runs", runs)
    options.add_settings(parser, "fitting", fitting)


def encoder(args: Namespace, fitting: FittingSettings) -> "Encoder":
    from coelm.cxgbert.encoder import Encoder

    return Encoder(args.model, fitting.max_length, args.trust_remote_code)
