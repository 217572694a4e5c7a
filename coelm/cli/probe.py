"""Test whether models' states group constructs by their construction, beside untrained models'."""

import json
from argparse import ArgumentParser, Namespace

from coelm.cli import options
from coelm.storage import RESOURCES, atomic, check_new_file


def configure(parser: ArgumentParser) -> None:
    options.add_models(parser)
    options.add_corpus(parser, "--on", required=False)
    options.add_inventory(parser)
    options.add_tagger(parser, "the inventory's")
    options.add_file_output(parser, "PLOT.html", required=False)
    parser.add_argument(
        "--draws", type=options.positive, default=5, metavar="N", help="of five constructions (default: 5)"
    )
    parser.set_defaults(corpora=[RESOURCES / "sample"])


def run(args: Namespace) -> None:
    if args.output:
        check_new_file(args.output, args.overwrite)

    from coelm.evaluation.clustering import draw_constructs
    from coelm.grammar.inventory import Inventory
    from coelm.reports.evaluation import as_json, probe_page, results_table
    from coelm.workflows.evaluating import probe_figures, subjects

    inventory = Inventory.load(args.inventory)
    draws = draw_constructs(inventory, options.tagged(args, inventory), args.draws, args.seed)
    found = {each.source: each.probe(draws, args.seed) for each in subjects(args.models, args.trust_remote_code)}
    results = {name: probe_figures(own) for name, own in found.items()}
    if args.output:
        with atomic(args.output) as draft:
            draft.write_text(probe_page(found), encoding="utf-8")
    print(json.dumps(as_json(results)) if args.json else results_table(results))
