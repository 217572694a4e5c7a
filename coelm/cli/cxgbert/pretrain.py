"""Pre-train a BERT clone on masked words and next sentences. The same command resumes."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from coelm.cli import options
from coelm.storage import read_manifest


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("documents", type=Path, metavar="DOCUMENTS", help="a folder from coelm cxgbert documents")
    options.add_output(parser)
    options.add_json(parser)
    options.add_trust(parser)
    options.add_recipe(parser, "bert", "training", default="cpu", family="cxgbert")


def run(args: Namespace) -> None:
    recipe = options.recipe(args)
    read_manifest(args.documents, "documents")

    from coelm.cxgbert.pretraining import Pretraining
    from coelm.reports.cxgbert import clone_table

    pretraining = Pretraining(args.documents, args.output, recipe, args.trust_remote_code)
    figures = pretraining.run(args.overwrite)["objectives"]
    if pretraining.args.process_index == 0:
        print(json.dumps(figures) if args.json else clone_table(figures))
