"""Train a model on annotated corpora. The same command resumes."""

import json
from argparse import ArgumentParser, Namespace

from coelm.cli import options
from coelm.storage import read_manifest


def configure(parser: ArgumentParser) -> None:
    options.add_annotated(parser)
    options.add_output(parser)
    parser.add_argument("--dry-run", action="store_true", help="print parameters, tokens, memory and the curriculum")
    options.add_json(parser)
    options.add_trust(parser)
    options.add_recipe(parser, "model", "data", "curriculum", "training")


def run(args: Namespace) -> None:
    recipe = options.recipe(args)
    for folder in args.annotated:
        read_manifest(folder, "annotated")

    from coelm.reports.summary import plan_summary, scores_summary
    from coelm.workflows.training import Training

    training = Training(args.annotated, args.output, recipe, args.trust_remote_code)
    if args.dry_run:
        figures = {"plan": training.plan()}
    else:
        manifest = training.run(args.overwrite)
        figures = {name: manifest[name] for name in ("plan", "scores")}
    if training.args.process_index == 0:
        summaries = {"plan": plan_summary, "scores": scores_summary}
        print(
            json.dumps(figures) if args.json else "\n\n".join(summaries[name](value) for name, value in figures.items())
        )
