"""List the constructions that are typical of each of several corpora, or of each group in one (keyness)."""

import json
from argparse import Namespace

from coelm.cli import options, study_flags
from coelm.cli.parser import CommandParser


def configure(parser: CommandParser) -> None:
    study_flags.add_table(parser, "The corpora to compare, or with --by, the text to divide into groups.")
    options.add_inventory(parser)
    study_flags.add_by(parser, "Compare the groups of this field, such as the genres.")


def run(args: Namespace) -> None:
    from coelm.studies.keyness import side_by_side
    from coelm.studies.results import Result

    corpus = study_flags.corpus(args)
    first, *others = [corpus] if args.by else (corpus.changed(sources=[each]) for each in corpus.collection.sources)
    result = first.comparison([each.collection for each in others], args.inventory, args.by)
    is_shown = (
        args.output.suffix.lower() == ".html" if args.output else args.format in ("text", "html") and not args.json
    )
    if len(others) == 1 and not is_shown:
        result = Result.of(result.kind, result.title, side_by_side(result), ["pattern"], result.figures)
    if len(others) == 1 and args.json and not args.output:
        print(json.dumps(result.rows))
    else:
        study_flags.print_result(result, args)
