"""Parse corpora once, and store them as an index, which is then a corpus that is searched at once.

If the index exists, the files that it lacks are added. If the command is stopped, the same command resumes.
"""

import json
from argparse import Namespace

from coelm.cli import options
from coelm.cli.parser import CommandParser


def configure(parser: CommandParser) -> None:
    options.add_corpus(parser, "The text to index.")
    options.add_output(parser, "the index")
    options.add_tagger(parser, "builtin")
    options.add_retag(parser)
    options.add_workers(parser)
    options.add_json(parser)


def run(args: Namespace) -> None:
    figures = options.corpus_input(args).write_index(args.output, args.workers, args.overwrite)
    if args.json:
        print(json.dumps(figures))
    else:
        size = f"{figures['words']:,} words in {figures['documents']:,} documents"
        print(f"{args.output} has {size}, and takes {figures['bytes'] / 1e6:,.1f} MB.")
