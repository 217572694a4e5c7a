"""Write an inventory as one page to explore: examples, slot fillers and relatives."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from coelm.cli import options
from coelm.storage import atomic, check_new_file


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("inventory", nargs="?", default="en", metavar="INVENTORY", help="(default: en)")
    options.add_file_output(parser, "FILE.html")
    options.add_corpus(parser, "--on", required=False)
    options.add_tagger(parser, "the inventory's")


def run(args: Namespace) -> None:
    from coelm.grammar.constructicon import bare_examples, describe
    from coelm.grammar.inventory import Inventory
    from coelm.grammar.taggers import tag_batch
    from coelm.reports.pages import constructicon_page

    check_new_file(args.output, args.overwrite)
    inventory = Inventory.load(args.inventory)
    if args.corpora:
        entries = describe(inventory, options.tagged(args, inventory), from_examples=False)
    else:
        examples = bare_examples(inventory)
        entries = describe(inventory, iter([(examples, tag_batch(examples, options.tagger(args, inventory)))]), True)
    counted_in = ", ".join(Path(source).name for source in args.corpora or ())
    with atomic(args.output) as draft:
        draft.write_text(
            constructicon_page(inventory, entries, Path(args.inventory).name, counted_in), encoding="utf-8"
        )
    print(f"Open {args.output} in a browser.")
