"""Adapt a model to write an inventory's constructions on request, for coelm write --model.

It learns from the short sentences of the corpora, and from the entries' examples. If it is stopped, the same command
resumes.
"""

import json
from argparse import Namespace

from coelm.cli import options, setting_flags
from coelm.cli.parser import CommandParser


def configure(parser: CommandParser) -> None:
    options.add_corpus(parser, "The corpora, which take turns to give each construction a sentence.")
    options.add_output(parser, "the model and its checkpoints")
    options.add_inventory(parser, ("en-named", "en-idioms"))
    options.add_tagger(parser)
    options.add_json(parser)
    options.add_trust(parser)
    setting_flags.add_recipe(parser, "writer", "training", family="writer")


def run(args: Namespace) -> None:
    recipe = setting_flags.read_recipe_flags(args)
    figures = options.corpus(args).train_writer(
        args.output, args.inventory, recipe=recipe, overwrite=args.overwrite, trust_remote_code=args.trust_remote_code
    )
    summary = "Trained on {sentences:,} sentences. The held-out loss is {sentence_loss:.2f} nats for each token."
    print(json.dumps(figures) if args.json else summary.format(**figures))
