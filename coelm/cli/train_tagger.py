"""Train a fast tagger on a treebank in any language, or on the tags that a slower tagger gives.

From a treebank, it also learns lemmas, trees, and how text is split into words.
"""

import json
from argparse import Namespace

from coelm.cli import options
from coelm.cli.parser import CommandParser


def configure(parser: CommandParser) -> None:
    options.add_corpus(parser, "The text to learn from. Unless it is CoNLL-U, --tagger supplies its tags.")
    options.add_file_output(parser, "FILE.safetensors", "The file to write the new tagger to.")
    options.add_tagger(parser, "the language's")
    options.add_retag(parser)
    options.add_json(parser)
    parser.add_argument(
        "--epochs",
        type=options.positive,
        default=4,
        metavar="N",
        help="How many times training goes through the text. A small treebank is read up to four times as "
        "often. (default: 4)",
    )


def run(args: Namespace) -> None:
    scores = options.corpus(args).train_tagger(args.output, epochs=args.epochs, overwrite=args.overwrite)
    if args.json:
        print(json.dumps(scores))
        return
    if scores:
        print("On held-out sentences: " + ", ".join(f"{name.upper()} {score:.1f}" for name, score in scores.items()))
    print(f"Use it with: --tagger {args.output}")
