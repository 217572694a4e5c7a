"""Train a language model on annotated corpora.

If it is stopped, the same command resumes.
"""

import json
from argparse import Namespace

from coelm.cli import options, setting_flags
from coelm.cli.parser import CommandParser
from coelm.storage import read_manifest


def configure(parser: CommandParser) -> None:
    options.add_annotated(parser)
    options.add_output(parser, "the model and its checkpoints")
    parser.add_argument(
        "--dry-run",
        action="store_true",
        help="Train nothing. Print the number of parameters and tokens, the memory needed, and when markers appear.",
    )
    parser.add_argument(
        "--early-stopping-patience",
        type=options.positive,
        metavar="N",
        help="Stop after N held-out scores in a row that are not the best so far, and keep the best model. The model "
        "is scored every --eval-steps. (default: train to the end)",
    )
    options.add_json(parser)
    options.add_trust(parser)
    setting_flags.add_recipe(parser, "model", "data", "curriculum", "training")


def run(args: Namespace) -> None:
    recipe = setting_flags.read_recipe_flags(args)
    for folder in args.annotated:
        read_manifest(folder, "annotated")  # A wrong folder shows at once, before torch has loaded.

    from coelm.reports.training import training_summary
    from coelm.trainer.training_run import TrainingRun

    training = TrainingRun(args.annotated, args.output, recipe, args.trust_remote_code, args.early_stopping_patience)
    if args.dry_run:
        figures = {"plan": training.plan()}
    else:
        manifest = training.run(args.overwrite)
        figures = {"plan": manifest["plan"], "scores": manifest["scores"]}
    if training.args.process_index == 0:
        print(json.dumps(figures) if args.json else training_summary(figures))
