"""Test whether a model's hidden states group phrases by the construction that they are uses of.

The paper's probe clusters the phrases, which shared words can do too. The matched probe gives those words no
say. Beside each score stands that of an untrained model of the same shape.
"""

import json
from argparse import Namespace

from coelm.cli import options
from coelm.cli.parser import CommandParser
from coelm.storage import RESOURCES


def configure(parser: CommandParser) -> None:
    options.add_models(parser)
    options.add_corpus(
        parser, "Take the phrases from these corpora, and not from the built-in sample.", "--on", required=False
    )
    options.add_inventory(parser, "en")
    options.add_tagger(parser)
    options.add_retag(parser)
    options.add_file_output(parser, "PLOT.html", "Also write a page that plots the clusters.", required=False)
    parser.add_argument(
        "--draws",
        type=options.positive,
        default=5,
        metavar="N",
        help="Repeat the test with N random sets of five constructions of each kind (schematic and "
        "semi-idiomatic), and report each kind's mean. (default: 5)",
    )
    options.add_seed(parser, "the constructions, their phrases and the untrained model's weights")
    parser.set_defaults(corpora=[RESOURCES / "sample"])


def run(args: Namespace) -> None:
    from coelm.inventory.inventory import Inventory
    from coelm.reports.evaluation import as_json, results_table
    from coelm.workflows.probing import probe_models

    results = probe_models(
        args.models,
        options.corpus(args).collection,
        Inventory.load(args.inventory),
        draws=args.draws,
        seed=args.seed,
        page=args.output,
        overwrite=args.overwrite,
        trust_remote_code=args.trust_remote_code,
        device=args.device,
    )
    print(json.dumps(as_json(results)) if args.json else results_table(results))
