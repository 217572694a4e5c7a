"""Name the constructions in each sentence, with their meanings and the words in each role."""

import sys
from argparse import Namespace
from dataclasses import replace

from coelm.cli import options
from coelm.cli.parser import CommandParser


def configure(parser: CommandParser) -> None:
    options.add_corpus(parser, "The text to explain, unless --text gives it.", count="*")
    parser.add_argument("--text", help="One or more sentences to explain, in place of a corpus.")
    options.add_inventory(parser, ("en-named", "en-idioms"))
    parser.add_argument(
        "--all",
        action="store_true",
        help="Explain the everyday constructions too, such as a plain transitive. By default the text and the page "
        "only name them, on one line. The data formats always have everything.",
    )
    options.add_tagger(parser)
    options.add_retag(parser)
    options.add_format(parser, ("text", "jsonl", "csv", "conllu", "html"))


def run(args: Namespace) -> None:
    from coelm.errors import SettingsError
    from coelm.reading.documents import Document
    from coelm.reading.sources import SourceInMemory
    from coelm.reports.conllu import as_conllu
    from coelm.reports.explanation import format_explanations
    from coelm.studies.explanation import explain
    from coelm.words.table import Needs

    if bool(args.corpora) == bool(args.text and args.text.strip()):
        raise SettingsError('Name a corpus or pass a sentence, as in: coelm explain --text "She elbowed her way out."')
    corpus = options.corpus(args, prints_as_it_reads=True).collection
    if not args.corpora:
        corpus = replace(corpus, sources=[SourceInMemory([Document("text", args.text)], "--text")])
    inventory = corpus.load_inventory(args.inventory)
    found = corpus.hits(inventory, Needs.LEMMAS)
    if args.format == "conllu":
        sys.stdout.writelines(as_conllu(found))
    else:
        sys.stdout.writelines(format_explanations(explain(inventory, found, args.all), args.format, options.colour()))
