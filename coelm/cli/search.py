"""Print a pattern's hits with their context (a concordance), count them by group, or list what fills a slot."""

import json
import sys
from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from coelm.cli import options, study_flags
from coelm.cli.parser import CommandParser
from coelm.errors import SettingsError

if TYPE_CHECKING:
    from coelm.studies.association import Filler
    from coelm.workflows.studies import Study


def configure(parser: CommandParser) -> None:
    parser.add_argument(
        "pattern",
        metavar="PATTERN",
        help='The words and part-of-speech tags to look for, such as "as ADJ as". * is any word, a|an is a choice, '
        "ADJ? is optional, ... is a gap of up to 10 words, and ...{1,3} a gap of 1 to 3. "
        "With --inventory, it is a construction's name.",
    )
    study_flags.add_study(parser)
    parser.add_argument(
        "--sort",
        metavar="ORDER",
        help="Sort the hits by the words to their left, by the match, or by the words to their right. A slot's name "
        "sorts by that slot, and SLOT:left and SLOT:right by the words beside it. (default: the corpus's order)",
    )
    parser.add_argument(
        "--sample",
        type=options.positive,
        metavar="N",
        help="Show only N hits, drawn at random. All hits are still counted. (default: show all)",
    )
    options.add_seed(parser, "the hits for --sample, and the resamples for --by")
    parser.add_argument(
        "--context",
        type=options.positive,
        default=40,
        metavar="N",
        help="How many characters to show on either side of a hit. (default: 40)",
    )
    parser.add_argument("--slots", action="store_true", help="Add each slot's words and lemma to the data formats.")
    instead = parser.add_mutually_exclusive_group()
    instead.add_argument(
        "--by",
        action="append",
        metavar="FIELD",
        help="Count the hits in each group, such as each genre or decade, and give its rate with an interval. "
        "A slot or a column of a coded sheet is a field too. You can repeat the flag.",
    )
    instead.add_argument(
        "--frequencies", metavar="SLOT", help="List the forms that fill a slot, with their frequency and dispersion."
    )
    instead.add_argument(
        "--fillers",
        action="store_true",
        help="List the words that fill each tag, * or choice in the pattern, with the most strongly associated first.",
    )
    instead.add_argument(
        "--sheet",
        type=Path,
        metavar="FILE",
        help="Write the hits to a new CSV file, to be checked by hand for --coded.",
    )
    parser.add_argument("--lemmas", action="store_true", help="With --frequencies, count lemmas instead of forms.")


def run(args: Namespace) -> None:
    from coelm.workflows import searching

    is_count = args.by or args.frequencies
    if args.format == "html" and not is_count:
        raise SettingsError("--format html draws counts. Add --by FIELD or --frequencies SLOT.")
    if is_count and (args.sample or args.sort):
        raise SettingsError("--sample and --sort are for a concordance, and a count takes all hits. Leave them out.")
    if args.lemmas and not args.frequencies:
        raise SettingsError("--lemmas is for a frequency list. Add --frequencies SLOT.")
    study = study_flags.read_study(args, args.context)
    if args.by:
        study_flags.print_result(searching.count_by(args.pattern, study, args.by, args.seed), args)
    elif args.frequencies:
        study_flags.print_result(searching.count_fillers(args.pattern, study, args.frequencies, args.lemmas), args)
    elif args.fillers:
        _print_fillers(searching.find_fillers(args.pattern, study), args)
    else:
        _print_concordance(study, args)


def _print_concordance(study: "Study", args: Namespace) -> None:
    from coelm.progress import log
    from coelm.reports.concordance import coding_sheet, concordance_data, concordance_lines, hit_fields
    from coelm.reports.results import figure_lines
    from coelm.storage import write_text
    from coelm.workflows.searching import concordance, totals
    from coelm.workflows.studies import Finding

    if args.sheet and (args.sheet.exists() or args.sheet.suffix.lower() != ".csv"):
        raise SettingsError(f"--sheet {args.sheet} must name a new file that ends in .csv. No coding is overwritten.")
    finding = Finding(study, args.pattern)
    slots = finding.slots.names if args.slots else []
    lines = concordance(finding, args.sample, args.seed, args.sort, bool(slots))
    if args.sheet:
        write_text(args.sheet, coding_sheet(lines))
        log.info(f"Write yes or no under keep in {args.sheet}, add columns of your own, and pass it as --coded.")
        lines = []
    if args.json:
        rows = [hit_fields(hit, slots or None) for hit in lines]
        print(json.dumps(totals(finding) | {"lines": rows}, default=str))
    elif args.format == "text" or args.sheet:
        sys.stdout.writelines(concordance_lines(lines, args.context, options.colour()))
        print("\n".join(figure_lines(totals(finding))))
    else:
        sys.stdout.writelines(concordance_data(lines, args.format, slots))
        log.info("\n".join(figure_lines(totals(finding))))


def _print_fillers(slots: "dict[str, list[Filler]]", args: Namespace) -> None:
    from coelm.reports.concordance import fillers_data, fillers_summary

    if args.json:
        print(json.dumps({name: [filler._asdict() for filler in fillers] for name, fillers in slots.items()}))
    elif args.format == "text":
        print(fillers_summary(slots, args.top))
    else:
        sys.stdout.writelines(fillers_data(slots, args.format))
