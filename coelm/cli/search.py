"""Print a pattern's hits with their context (a concordance), or the words that fill its open slots."""

import json
import sys
from argparse import Namespace

from coelm.cli import options
from coelm.cli.parser import CommandParser


def configure(parser: CommandParser) -> None:
    parser.add_argument(
        "pattern",
        metavar="PATTERN",
        help='The words and part-of-speech tags to look for, such as "as ADJ as". * is any word, a|an is a choice, '
        "ADJ? is optional, ... is a gap of up to 10 words, and ...{1,3} a gap of 1 to 3. "
        "With --inventory, it is a construction's name.",
    )
    parser.add_argument(
        "--inventory",
        help="Look for the construction of this inventory that has the name PATTERN, as in: way --inventory en-named.",
    )
    options.add_corpus(parser, "The text to search.")
    options.add_tagger(parser, "builtin")
    options.add_retag(parser)
    options.add_format(parser)
    parser.add_argument(
        "--sort",
        choices=("left", "match", "right"),
        help="Sort the hits by the words to their left, by their own words, or by the words to their right. "
        "(default: the corpus's order)",
    )
    parser.add_argument(
        "--sample",
        type=options.positive,
        metavar="N",
        help="Show only N hits, drawn at random. All hits are still counted. (default: show all)",
    )
    options.add_seed(parser, "the hits for --sample")
    parser.add_argument(
        "--context",
        type=options.positive,
        default=40,
        metavar="N",
        help="How many characters to show on either side of a hit. (default: 40)",
    )
    parser.add_argument(
        "--fillers",
        action="store_true",
        help="Instead of the hits, list the words that fill each tag, * or choice in the pattern, with the most "
        "strongly associated first.",
    )
    parser.add_argument(
        "--top",
        type=options.positive,
        default=15,
        metavar="N",
        help="How many words --fillers shows for each slot. The other formats than text have them all. (default: 15)",
    )
    options.add_json(parser)


def run(args: Namespace) -> None:
    if args.fillers:
        _print_fillers(args)
    else:
        _print_concordance(args)


def _print_concordance(args: Namespace) -> None:
    from coelm.progress import log
    from coelm.reports.concordance import concordance_data, concordance_json, concordance_lines, hit_count
    from coelm.workflows.searching import find_concordance

    corpus = options.corpus_input(args, prints_as_it_reads=True)
    lines, search = find_concordance(
        args.pattern, corpus, args.context, args.sample, args.seed, args.sort, args.inventory
    )
    if args.json:
        print(json.dumps(concordance_json(lines, search), default=str))
    elif args.format == "text":
        sys.stdout.writelines(concordance_lines(lines, args.context, options.colour()))
        print(hit_count(search))
    else:
        sys.stdout.writelines(concordance_data(lines, args.format))
        log.info(hit_count(search))


def _print_fillers(args: Namespace) -> None:
    from coelm.reports.concordance import fillers_data, fillers_summary
    from coelm.workflows.searching import find_fillers

    slots = find_fillers(args.pattern, options.corpus_input(args, prints_as_it_reads=True), args.inventory)
    if args.json:
        print(json.dumps({name: [filler._asdict() for filler in fillers] for name, fillers in slots.items()}))
    elif args.format == "text":
        print(fillers_summary(slots, args.top))
    else:
        sys.stdout.writelines(fillers_data(slots, args.format))
