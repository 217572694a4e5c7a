"""Pre-train a BERT on construction documents, or on one of their controls.

It learns to predict masked words and next sentences. If it is stopped, the same command resumes.
"""

import json
from argparse import Namespace
from pathlib import Path

from coelm.cli import options, setting_flags
from coelm.cli.parser import CommandParser
from coelm.storage import read_manifest


def configure(parser: CommandParser) -> None:
    parser.add_argument(
        "documents", type=Path, metavar="DOCUMENTS", help="The training data: a folder from coelm cxgbert documents."
    )
    options.add_output(parser, "the model and its checkpoints")
    options.add_json(parser)
    options.add_trust(parser)
    setting_flags.add_recipe(parser, "bert", "training", default="cpu", family="cxgbert")


def run(args: Namespace) -> None:
    recipe = setting_flags.read_recipe_flags(args)
    read_manifest(args.documents, "documents")  # A wrong folder shows at once, before torch has loaded.

    from coelm.cxgbert.pretraining.run import PretrainingRun
    from coelm.reports.cxgbert import pretraining_table

    pretraining = PretrainingRun(args.documents, args.output, recipe, args.trust_remote_code)
    figures = pretraining.run(args.overwrite)["objectives"]
    if pretraining.args.process_index == 0:
        print(json.dumps(figures) if args.json else pretraining_table(figures))
