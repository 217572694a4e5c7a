"""Score any Hugging Face causal models on the paper's tasks, BLiMP, the wug test and bits per byte."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from coelm.cli import options


def configure(parser: ArgumentParser) -> None:
    options.add_models(parser)
    parser.add_argument("--tasks", type=options.listed, default=[], metavar="A,B", help="(default: all that have data)")
    parser.add_argument(
        "--data-dir", type=Path, metavar="DIR", help="of files such as piqa.jsonl (default: the Hub's data)"
    )
    options.add_corpus(parser, "--on", required=False)
    parser.add_argument("--shots", type=shots, default=[0], metavar="N,N", help="such as 0,5 (default: 0)")
    parser.add_argument(
        "--limit", type=options.positive, metavar="N", help="score N rows of each task, drawn at random"
    )


def shots(text: str) -> list[int]:
    return sorted({abs(int(count)) for count in text.split(",")})


def run(args: Namespace) -> None:
    from coelm.evaluation.tasks import plan_tasks

    domains = options.domains(args) if args.corpora else {}
    tasks = plan_tasks(args.tasks, args.data_dir, domains, args.shots, args.limit, args.seed)

    from coelm.reports.evaluation import as_json, results_table
    from coelm.workflows.evaluating import subjects

    results = {subject.source: subject.evaluate(tasks) for subject in subjects(args.models, args.trust_remote_code)}
    print(json.dumps(as_json(results)) if args.json else results_table(results))
