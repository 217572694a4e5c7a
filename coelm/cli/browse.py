"""Write an inventory as one web page, with each construction's examples, slot fillers and relatives."""

from argparse import Namespace

from coelm.cli import options
from coelm.cli.parser import CommandParser


def configure(parser: CommandParser) -> None:
    parser.add_argument(
        "inventory",
        nargs="?",
        metavar="INVENTORY",
        help=f"The list of constructions to show. {options.INVENTORY_FORMS % {'default': options.USUAL_INVENTORY}}",
    )
    options.add_file_output(parser, "FILE.html", "The page to write.")
    purpose = "Take the counts and examples from these corpora, and not from the inventory itself."
    options.add_corpus(parser, purpose, "--on", required=False)
    options.add_tagger(parser)
    options.add_retag(parser)


def run(args: Namespace) -> None:
    options.corpus(args).browse(args.output, args.inventory, overwrite=args.overwrite)
    print(f"Open {args.output} in a browser.")
