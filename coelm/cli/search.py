"""A concordance of a pattern, or the words that its open slots attract."""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from typing import TYPE_CHECKING

from coelm.cli import options
from coelm.errors import PatternError

if TYPE_CHECKING:
    from coelm.grammar.queries import Query


def configure(parser: ArgumentParser) -> None:
    help = "words and tags; * for any word; a|an; ADJ? if optional; ... for up to 10 words, or ...{1,3}"
    parser.add_argument("pattern", metavar="PATTERN", help=help)
    options.add_corpus(parser)
    options.add_tagger(parser, "builtin")
    parser.add_argument("--format", choices=("text", "csv", "jsonl"), default="text")
    parser.add_argument("--sort", choices=("left", "match", "right"), help="(default: as in the corpus)")
    parser.add_argument("--sample", type=options.positive, metavar="N", help="show N hits, drawn at random")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="of the sample (default: 0)")
    parser.add_argument("--context", type=options.positive, default=40, metavar="N", help="characters (default: 40)")
    parser.add_argument("--fillers", action="store_true", help="print the words that each open slot attracts")
    options.add_top(parser)
    options.add_json(parser)


def run(args: Namespace) -> None:
    from coelm.grammar.queries import Query
    from coelm.grammar.taggers import load_tagger
    from coelm.grammar.tagset import PENN

    query = Query.parse(args.pattern, PENN | load_tagger(options.tagger(args)).xpos)
    (_fillers if args.fillers else _concordance)(query, args)


def _concordance(query: "Query", args: Namespace) -> None:
    from coelm.grammar.concordance import ORDERS, Hit, Search, sample
    from coelm.progress import log
    from coelm.reports.concordance import as_data, concordance

    search = Search(query, options.documents(args), options.tagger(args), args.retag, args.context)
    hits: Iterable[Hit] = sample(search, args.sample, args.seed) if args.sample else search
    hits = sorted(hits, key=ORDERS[args.sort]) if args.sort else hits
    if args.json:
        lines = [hit._asdict() for hit in hits]
        print(
            json.dumps({"hits": search.hits, "words": search.words, "per_million": search.per_million, "lines": lines})
        )
        return
    text = args.format == "text"
    sys.stdout.writelines(
        concordance(hits, args.context, options.colour()) if text else as_data(hits, Hit._fields, args.format)
    )
    (print if text else log.info)(f"{search.hits:,} in {search.words:,} words: {search.per_million:,.1f} per million")


def _fillers(query: "Query", args: Namespace) -> None:
    from coelm.grammar.association import Filler, collostructions
    from coelm.reports.concordance import as_data, fillers_summary

    if not any(step.is_open for step in query.steps):
        raise PatternError(f'"{args.pattern}" has no open slot to fill. Put a tag or * in it, as in "as ADJ as".')
    slots = collostructions(query, options.tagged(args))
    if args.json:
        print(json.dumps({name: [filler._asdict() for filler in fillers] for name, fillers in slots.items()}))
    elif args.format == "text":
        print(fillers_summary(slots, args.top))
    else:
        rows = ((name, *filler) for name, fillers in slots.items() for filler in fillers)
        sys.stdout.writelines(as_data(rows, ("slot", *Filler._fields), args.format))
