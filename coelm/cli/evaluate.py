"""Score any Hugging Face causal models on the paper's benchmarks, BLiMP, the wug test and bits per byte."""

import json
from argparse import Namespace
from pathlib import Path

from coelm.cli import options
from coelm.cli.parser import CommandParser


def configure(parser: CommandParser) -> None:
    options.add_models(parser)
    parser.add_argument(
        "--tasks",
        type=options.listed,
        default=[],
        metavar="A,B",
        help="The tasks to score, such as piqa, blimp, aann, wug or bits_per_byte. (default: all that --data-dir and "
        "--on have data for, and without those flags the paper's ten benchmarks)",
    )
    parser.add_argument(
        "--data-dir",
        type=Path,
        metavar="DIR",
        help="Read each task from a file in this folder, such as piqa.jsonl. (default: download it from the Hub)",
    )
    options.add_corpus(
        parser, "Measure bits per byte on these corpora, which the model should not have seen.", "--on", required=False
    )
    parser.add_argument(
        "--shots",
        type=shots,
        default=[0],
        metavar="N,N",
        help="How many solved examples to put before each question. With 0,5 each task is scored both ways. (default: "
        "0)",
    )
    parser.add_argument(
        "--limit",
        type=options.positive,
        metavar="N",
        help="Score only N rows of each task, drawn at random. (default: all)",
    )
    options.add_seed(parser, "the rows for --limit")


def shots(text: str) -> list[int]:
    """Read the value of --shots."""
    return sorted({abs(int(count)) for count in text.split(",")})


def run(args: Namespace) -> None:
    from coelm.workflows.evaluating import evaluate_models

    domains = options.corpus_input(args).domains()
    planning = (args.tasks, args.data_dir, domains, args.shots, args.limit, args.seed)
    evaluation = evaluate_models(args.models, *planning, args.trust_remote_code)

    from coelm.reports.evaluation import as_json, results_table

    if args.json:
        print(json.dumps(as_json(evaluation.results) | {"failed": evaluation.failures}))
    elif any(evaluation.results.values()):
        print(results_table(evaluation.results))
    evaluation.raise_failures()
