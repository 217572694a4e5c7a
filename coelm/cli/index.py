"""Parse corpora once, and store them as an index, which is then a corpus that is searched at once.

If the index exists, it is brought up to date, and keeps the corpora that you don't name again. To parse an index from
an earlier release again, name it as its own corpus. If the command is stopped, the same command resumes.
"""

import json
from argparse import Namespace

from coelm.cli import options
from coelm.cli.parser import CommandParser


def configure(parser: CommandParser) -> None:
    options.add_corpus(parser, "The text to index.")
    options.add_output(parser, "the index")
    options.add_tagger(parser, "the language's")
    options.add_retag(parser)
    options.add_workers(parser)
    options.add_executor(parser)
    options.add_json(parser)


def run(args: Namespace) -> None:
    from coelm.workflows.indexing import index_figures

    corpus = options.corpus(args)
    spreading = {"executor": args.executor, "executor_options": dict(args.executor_option)}
    if corpus.index(args.output, overwrite=args.overwrite, workers=args.workers, **spreading) is corpus:
        print(options.submitted(args.output))
        return
    figures = index_figures(args.output)
    if args.json:
        print(json.dumps(figures))
    else:
        size = f"{figures['words']:,} words in {figures['documents']:,} documents"
        print(f"{args.output} has {size}, and takes {figures['bytes'] / 1e6:,.1f} MB.")
