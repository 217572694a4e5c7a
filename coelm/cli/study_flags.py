"""The flags that the commands of a corpus study share."""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from coelm.cli import options

if TYPE_CHECKING:
    from coelm.api.corpus import Corpus
    from coelm.studies.concordance import Concordance
    from coelm.studies.results import Result


def add_study(parser: ArgumentParser) -> None:
    """Add the flags of a command that studies one construction's hits."""
    parser.add_argument(
        "--inventory",
        action=options.AnotherInventory,
        help="Look for the construction of this inventory that has the name PATTERN, as in: way --inventory en-named.",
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
    add_table(parser, "The text to search.")


def add_table(parser: ArgumentParser, purpose: str, format: str = "text", flag: str | None = None) -> None:
    """Add the corpus, and the flags of a command that ends in a table. `purpose` is the first sentence of its help."""
    options.add_corpus(parser, purpose, flag, required=False)
    options.add_tagger(parser)
    options.add_retag(parser)
    options.add_workers(parser)
    options.add_format(parser, ("text", "csv", "jsonl", "html"), format)
    options.add_json(parser)
    help = "Save the whole table in this file, which ends in .csv, .xlsx, .parquet, .json, .jsonl or .html."
    options.add_file_output(parser, "FILE", help, required=False)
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
        "--top",
        type=options.positive,
        default=15,
        metavar="N",
        help="How many rows a list shows, as text or HTML. The other formats have them all. (default: 15)",
    )


def add_pattern(parser: ArgumentParser) -> None:
    help = 'The construction, such as "verb:VERB PRP$ way PP", or its name, such as ditransitive.'
    parser.add_argument("pattern", metavar="PATTERN", help=help)


def add_by(parser: ArgumentParser, help: str) -> None:
    parser.add_argument("--by", action="append", default=[], metavar="FIELD", help=f"{help} You can repeat the flag.")


def corpus(args: Namespace, prints_as_it_reads: bool = False) -> "Corpus":
    """Return the corpus that the arguments describe. Refuse an output that can't be written, before the work begins."""
    opened = options.corpus(args, prints_as_it_reads)
    if args.output:
        from coelm.inventory.files import inventory_files
        from coelm.reports.table_files import check_table_file
        from coelm.storage.overwriting import check_inputs_survive

        check_inputs_survive(args.output, [*opened.collection.inputs(), *inventory_files(args.inventory)])
        check_table_file(args.output, args.overwrite)
    return opened


def print_result(result: "Result", args: Namespace) -> None:
    """Print or save a table as was asked for. Beside data, the overall figures go to standard error."""
    from coelm.progress import log
    from coelm.reports.results import figure_lines, result_output
    from coelm.reports.table_files import save_table

    format = "json" if args.json else args.format
    result = result._replace(where=args.where)
    if args.output:
        save_table(result, args.output, args.top)
        log.info(f"Wrote {args.output}")
    else:
        sys.stdout.writelines(result_output(result, format, args.top))
    if (args.output or format in ("csv", "jsonl")) and (lines := figure_lines(result.figures)):
        log.info("\n".join(lines))


def print_concordance(
    table: "Concordance", figures: Callable[[], dict[str, Any]], args: Namespace, context: int
) -> None:
    """Print or save some lines, or write them to a sheet. `figures` gives the totals, once the lines have been read."""
    from coelm.errors import SettingsError
    from coelm.progress import log
    from coelm.reports.concordance import coding_sheet, concordance_data, concordance_lines, concordance_rows
    from coelm.reports.results import figure_lines
    from coelm.storage import write_text
    from coelm.studies.results import Result

    if args.format == "html" or (args.output and args.output.suffix.lower() == ".html"):
        raise SettingsError("--format html draws counts. Add --by FIELD or --frequencies SLOT.")
    if args.sheet:
        write_text(args.sheet, coding_sheet(table))
        log.info(f"Write yes or no under keep in {args.sheet}, add columns of your own, and pass it as --coded.")
        table = table._replace(lines=[])
    if args.output:
        rows = list(concordance_rows(table))
        print_result(Result.of("lines", "", rows, table.columns, figures()), args)
    elif args.json:
        rows = list(concordance_rows(table))
        print(json.dumps(figures() | {"lines": rows}, default=str))
    elif args.format == "text" or args.sheet:
        sys.stdout.writelines(concordance_lines(table, context, options.colour()))
        print("\n".join(figure_lines(figures())))
    else:
        sys.stdout.writelines(concordance_data(table, args.format))
        log.info("\n".join(figure_lines(figures())))
