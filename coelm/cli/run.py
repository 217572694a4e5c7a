"""Go from raw text to an inventory, a trained model and a report.

It does the work of coelm induce, annotate and train. If it is stopped, the same command resumes.
"""

import json
from argparse import Namespace

from coelm.cli import options, setting_flags
from coelm.cli.parser import CommandParser


def configure(parser: CommandParser) -> None:
    options.add_corpus(parser, "The text to learn from. Each corpus is one domain, and needs over 10,000 words.")
    options.add_output(parser, "the inventory, the model and the report")
    options.add_language(parser)
    configure_stages(parser, "default")


def configure_stages(parser: CommandParser, recipe: str) -> None:
    """Add the flags that this command shares with `coelm demo`, whose default recipe differs."""
    options.add_json(parser)
    options.add_workers(parser)
    options.add_trust(parser)
    setting_flags.add_recipe(
        parser, "induction", "annotation", "model", "data", "curriculum", "training", default=recipe
    )


def run(args: Namespace) -> None:
    result = options.corpus(args).run(
        args.output,
        recipe=setting_flags.read_recipe_flags(args),
        workers=args.workers,
        overwrite=args.overwrite,
        trust_remote_code=args.trust_remote_code,
    )

    from coelm.reports.training import run_figures, run_summary

    if args.json:
        print(json.dumps(run_figures(result.inventory, result.model, result.samples)))
    else:
        print(run_summary(result.inventory, result.model, result.samples, args.output))
