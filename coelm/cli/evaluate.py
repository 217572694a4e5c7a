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
    from coelm.evaluation.tasks import plan_tasks

    domains = options.corpus_input(args).domains()
    tasks = plan_tasks(args.tasks, args.data_dir, domains, args.shots, args.limit, args.seed)

    from coelm.evaluation.evaluator import evaluators
    from coelm.reports.evaluation import as_json, results_table

    results = {
        evaluator.source: evaluator.evaluate(tasks) for evaluator in evaluators(args.models, args.trust_remote_code)
    }
    print(json.dumps(as_json(results)) if args.json else results_table(results))
