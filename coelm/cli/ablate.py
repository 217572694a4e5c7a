"""Compare training with and without constructions, over several seeds. The same command resumes."""

import json
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from coelm.cli import options
from coelm.errors import needs_extra
from coelm.storage import read_manifest


def configure(parser: ArgumentParser) -> None:
    options.add_annotated(parser)
    options.add_output(parser)
    help = "only these, and the baseline (default: paper, shuffled and the recipe's)"
    parser.add_argument("--arms", type=options.listed, default=[], metavar="A,B", help=help)
    parser.add_argument("--data-dir", type=Path, metavar="DIR", help="to add BLiMP and the wug test, from their files")
    parser.add_argument("--limit", type=options.positive, metavar="N", help="score N of their rows, drawn at random")
    parser.add_argument("--probe", action=BooleanOptionalAction, default=True, help="add the clustering probe")
    options.add_json(parser)
    options.add_trust(parser)
    options.add_recipe(parser, "ablation", "model", "data", "curriculum", "training", default="ablation")


def run(args: Namespace) -> None:
    from coelm.evaluation.tasks import plan_tasks

    recipe = options.recipe(args)
    if "learning_rate" in options.other_flags(args.rest) and "ablation.learning_rates" not in args:
        recipe = replace(recipe, ablation=replace(recipe.ablation, learning_rates=None))  # a flag beats the recipe
    for folder in args.annotated:
        read_manifest(folder, "annotated")
    tasks = plan_tasks(["blimp", "wug"], args.data_dir, {}, [5], args.limit, 0) if args.data_dir else []
    if tasks or args.probe:  # now, and not after hours of training
        with needs_extra("evaluate", "Without --no-probe, or with --data-dir, coelm ablate"):
            import_module("umap" if args.probe else "evaluate")

    from coelm.reports.ablation import ablation_summary
    from coelm.workflows.ablating import Ablation

    ablation = Ablation(args.annotated, args.output, recipe, args.arms, args.trust_remote_code)
    results = ablation.run(tasks, args.probe, args.overwrite)
    print(json.dumps(results) if args.json else f"{ablation_summary(results)}\n\nReport: {args.output / 'report.html'}")
