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
    from coelm.api.corpus import Corpus
    from coelm.studies.examples import Example
    from coelm.studies.search import Search


def configure(parser: CommandParser) -> None:
    parser.add_argument(
        "pattern",
        metavar="PATTERN",
        help='The words and part-of-speech tags to look for, such as "as ADJ as". * is any word, a|an is a choice, '
        "ADJ? is optional, ... is a gap of up to 10 words, and ...{1,3} a gap of 1 to 3. "
        "It may also be a construction's name, such as ditransitive.",
    )
    study_flags.add_study(parser)
    parser.add_argument(
        "--like",
        action="store_true",
        help='Give a sentence in place of PATTERN, as in --like "She sneezed the foam off the coffee." The pattern '
        "that is made of it is shown, and the closest hits come first. Words in [square brackets] stay fixed.",
    )
    parser.flag_before_first_argument = "--like"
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
    parser.add_argument(
        "--literal",
        action="store_true",
        help="For an idiom, keep its literal uses too. The data formats and --by then have the field reading.",
    )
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
        help="List the words that fill each tag, * or choice in the pattern, as coelm collexemes does for one slot.",
    )
    instead.add_argument(
        "--sheet",
        type=Path,
        metavar="FILE",
        help="Write the hits to a new CSV file, to be checked by hand for --coded.",
    )
    parser.add_argument("--lemmas", action="store_true", help="With --frequencies, count lemmas instead of forms.")


def run(args: Namespace) -> None:
    from coelm.studies.counts import count_by, frequency_list

    is_count = args.by or args.frequencies
    if args.fillers and (args.output or args.format == "html"):
        raise SettingsError("--fillers only prints a short list. For a file or a page, use coelm collexemes.")
    if is_count and (args.sample or args.sort):
        raise SettingsError("--sample and --sort are for a concordance, and a count takes all hits. Leave them out.")
    if args.lemmas and not args.frequencies:
        raise SettingsError("--lemmas is for a frequency list. Add --frequencies SLOT.")
    corpus = study_flags.corpus(args, prints_as_it_reads=not (is_count or args.fillers))
    example = _example(args.pattern, corpus) if args.like else None
    (search,) = corpus.searches(
        [example.pattern if example else args.pattern], args.inventory, args.coded, args.literal
    )
    if args.by:
        study_flags.print_result(count_by(search, args.by, args.seed), args)
    elif args.frequencies:
        study_flags.print_result(frequency_list(search, args.frequencies, args.lemmas), args)
    elif args.fillers:
        _print_fillers(search, args)
    else:
        _print_concordance(search, example, args)


def _example(sentence: str, corpus: "Corpus") -> "Example":
    from coelm.progress import log
    from coelm.studies.examples import Example

    example = Example(sentence, corpus.collection)
    log.info(f"Searching for: {example.pattern}")
    return example


def _print_concordance(search: "Search", example: "Example | None", args: Namespace) -> None:
    from coelm.studies.coding import check_new_sheet
    from coelm.studies.concordance import concordance

    if args.sheet:
        check_new_sheet(args.sheet)
    slots = args.slots or bool(args.output)
    is_text = args.format == "text" and not (args.json or args.output)
    likeness = example.likeness if example else None
    table = concordance(
        search, args.context, args.sample, args.seed, args.sort, slots, slots or bool(args.sheet), likeness, not is_text
    )
    made = {"pattern": example.pattern} if example else {}
    study_flags.print_concordance(table, lambda: made | search.totals(), args, args.context)


def _print_fillers(search: "Search", args: Namespace) -> None:
    from coelm.reports.concordance import fillers_data, fillers_summary
    from coelm.studies.collexemes import fillers_of_each_slot

    slots = fillers_of_each_slot(search)
    search.precision()  # This lists the coded rows that found no hit.
    if args.json:
        print(json.dumps(slots))
    elif args.format == "text":
        print(fillers_summary(slots, args.top))
    else:
        sys.stdout.writelines(fillers_data(slots, args.format))
