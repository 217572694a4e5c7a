"""The arguments that several `coelm cxgbert` commands share."""

from argparse import Action, ArgumentParser

from coelm.cli import options, setting_flags
from coelm.settings import FittingSettings, RunSettings


def add_source(parser: ArgumentParser, contents: str, default_bands: str) -> None:
    """Add the arguments of a command that sorts a corpus's sentences by construction, and writes `contents`."""
    options.add_corpus(parser, "The text to take sentences from.")
    options.add_output(parser, contents)
    options.add_inventory(parser, "en")
    options.add_tagger(parser)
    options.add_retag(parser)
    options.add_json(parser)
    parser.add_argument(
        "--bands",
        type=options.listed,
        default=[],
        metavar="A,B",
        help="Make a data set for each of these frequency bands. 50-100 holds the constructions that occur in 50 to 99 "
        f"sentences, and 10000+ has no upper end. (default: {default_bands})",
    )


def add_model(parser: ArgumentParser, fitting: FittingSettings, runs: RunSettings) -> dict[str, Action]:
    """Add the arguments of a command that trains on a task, with these defaults. Return the flags of `fitting`."""
    parser.add_argument("--model", required=True, help="The masked or causal model to test: a folder or a Hub id.")
    options.add_json(parser)
    options.add_trust(parser)
    setting_flags.add_settings(parser, "runs", runs)
    return setting_flags.add_settings(parser, "fitting", fitting)
