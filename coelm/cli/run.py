"""Induce, annotate, train and score, from raw text. It goes on where it stopped."""

import json
from argparse import ArgumentParser, Namespace

from coelm.cli import options


def configure(parser: ArgumentParser) -> None:
    options.add_corpus(parser)
    options.add_output(parser)
    configure_stages(parser, "default")


def configure_stages(parser: ArgumentParser, recipe: str) -> None:
    options.add_json(parser)
    options.add_workers(parser)
    options.add_trust(parser)
    options.add_recipe(parser, "induction", "annotation", "model", "data", "curriculum", "training", default=recipe)


def run(args: Namespace) -> None:
    domains, recipe = options.domains(args), options.recipe(args)

    from coelm.reports import summary
    from coelm.workflows.run import run

    outcome = run(domains, args.output, recipe, args.workers, args.overwrite, args.trust_remote_code)
    scores = outcome.model["scores"]
    if args.json:
        figures = {"constructions": len(outcome.inventory), **summary.overall(scores), "scores": scores}
        print(json.dumps(figures | {"samples": list(outcome.samples.values())}))
        return
    samples = "The model goes on from held-out openings:\n" + "\n".join(
        f"  {summary.printable(text)}" for text in outcome.samples.values()
    )
    places = [
        (f"{name}:", str(args.output / file))
        for name, file in (("Report", "report.html"), ("Inventory", "inventory"), ("Model", "model"))
    ]
    print(
        summary.inventory_summary(outcome.inventory),
        summary.scores_summary(scores),
        samples,
        summary.table(places, "<<"),
        sep="\n\n",
    )
