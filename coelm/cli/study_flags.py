"""The flags that `coelm search` and `coelm collexemes` share."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from coelm.cli import options

if TYPE_CHECKING:
    from coelm.studies.results import Result


def add_study(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--inventory",
        help="Look for the construction of this inventory that has the name PATTERN, as in: way --inventory en-named.",
    )
    options.add_corpus(parser, "The text to search.")
    options.add_tagger(parser)
    options.add_retag(parser)
    options.add_format(parser, ("text", "csv", "jsonl", "html"))
    options.add_json(parser)
    parser.add_argument(
        "--where",
        action="append",
        default=[],
        metavar="FIELD=VALUE",
        help="Search only the documents whose field has this value, or lies in a range, as in year=1900..1949. "
        "!= excludes a value. If you repeat the flag, each field must pass, with any one of its values.",
    )
    parser.add_argument(
        "--field",
        action="append",
        default=[],
        metavar="NAME=SOURCE:REGEX",
        help="Define a field as what a regular expression finds in another, as in 'author=id:^[a-z]+'. "
        "The fields year and decade need no definition if the date, the id or the file's name holds a year.",
    )
    parser.add_argument(
        "--coded",
        action="append",
        default=[],
        type=Path,
        metavar="SHEET",
        help="A sheet from coelm search --sheet that you have coded, as CSV or .xlsx. Hits with no under keep are "
        "left out, and the columns that you added serve as fields.",
    )
    parser.add_argument(
        "--top",
        type=options.positive,
        default=15,
        metavar="N",
        help="How many words a list shows, as text or HTML. The other formats have them all. (default: 15)",
    )


def print_result(result: "Result", args: Namespace) -> None:
    """Print a table in the format that was asked for. Beside data, the overall figures go to standard error."""
    from coelm.progress import log
    from coelm.reports.results import figure_lines, result_output

    format = "json" if args.json else args.format
    sys.stdout.writelines(result_output(result, format, args.top))
    if format in ("csv", "jsonl"):
        log.info("\n".join(figure_lines(result.figures)))
