"""Find the constructions in corpora, and write them as an inventory.

If it is stopped, the same command resumes.
"""

import json
from argparse import Namespace

from coelm.cli import options, setting_flags
from coelm.cli.parser import CommandParser


def configure(parser: CommandParser) -> None:
    options.add_corpus(parser, "The text to learn from. Each corpus is one domain, and needs at least 10,000 words.")
    options.add_output(parser, "the inventory")
    options.add_language(parser)
    options.add_json(parser)
    options.add_workers(parser)
    setting_flags.add_recipe(parser, "induction")


def run(args: Namespace) -> None:
    from coelm.reports.inventory import inventory_summary

    corpus = options.corpus(args)
    recipe = setting_flags.read_recipe_flags(args)
    inventory = corpus.induce(args.output, recipe=recipe, workers=args.workers, overwrite=args.overwrite)
    if args.json:
        print(json.dumps({"constructions": len(inventory), "domains": inventory.about["domains"]}))
    else:
        print(f"{inventory_summary(inventory)}\n\nAll of them: {args.output / 'report.html'}")
