"""Find the constructions in a corpus. Each argument is a domain."""

import json
from argparse import ArgumentParser, Namespace

from coelm.cli import options


def configure(parser: ArgumentParser) -> None:
    options.add_corpus(parser)
    options.add_output(parser)
    options.add_json(parser)
    options.add_workers(parser)
    options.add_recipe(parser, "induction")


def run(args: Namespace) -> None:
    from coelm.induction.pipeline import check_domains
    from coelm.reports.summary import inventory_summary
    from coelm.workflows.inducing import induce_into

    domains, recipe = options.domains(args), options.recipe(args)
    inventory = induce_into(
        args.output, domains, check_domains(domains, recipe.induction), recipe, args.workers, args.overwrite
    )
    if args.json:
        print(json.dumps({"constructions": len(inventory), "domains": inventory.about["domains"]}))
    else:
        print(f"{inventory_summary(inventory)}\n\nAll of them: {args.output / 'report.html'}")
