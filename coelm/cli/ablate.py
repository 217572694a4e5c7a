"""Compare training with and without constructions, over several seeds.

Each way to train is an arm. The arm baseline has no construction markers, paper has them, and in shuffled they name the
wrong constructions. If it is stopped, the same command resumes.
"""

import json
from argparse import BooleanOptionalAction, Namespace
from pathlib import Path

from coelm.cli import options, setting_flags
from coelm.cli.parser import CommandParser


def configure(parser: CommandParser) -> None:
    options.add_annotated(parser)
    options.add_output(parser, "the models and the report")
    parser.add_argument(
        "--arms",
        type=options.listed,
        default=[],
        metavar="A,B",
        help="Train only these arms, besides the baseline. A recipe's attempts are trial arms: each gets one seed, "
        "and only the best gets the others. (default: paper, shuffled and all that the recipe adds)",
    )
    parser.add_argument(
        "--data-dir",
        type=Path,
        metavar="DIR",
        help="Also score each arm on BLiMP and the wug test, from blimp.jsonl and wug_past_tense.jsonl in this folder.",
    )
    parser.add_argument(
        "--limit",
        type=options.positive,
        metavar="N",
        help="Score only N rows of each test in --data-dir, drawn at random. (default: all)",
    )
    parser.add_argument(
        "--probe",
        action=BooleanOptionalAction,
        default=True,
        help="Also test whether each arm's hidden states cluster by construction, as coelm probe does. (default: on)",
    )
    options.add_json(parser)
    options.add_trust(parser)
    setting_flags.add_recipe(parser, "ablation", "model", "data", "curriculum", "training", default="ablation")


def run(args: Namespace) -> None:
    from coelm.workflows.comparing_arms import ablate

    results = ablate(
        args.annotated,
        args.output,
        setting_flags.read_recipe_flags(args),
        arms=args.arms,
        data_dir=args.data_dir,
        limit=args.limit,
        probe=args.probe,
        overwrite=args.overwrite,
        trust_remote_code=args.trust_remote_code,
    )

    from coelm.reports.ablation import ablation_summary

    print(json.dumps(results) if args.json else f"{ablation_summary(results)}\n\nReport: {args.output / 'report.html'}")
