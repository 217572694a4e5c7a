"""Score any Hugging Face models on tests of constructions, benchmarks, bits per byte or your own minimal pairs."""

import json
from argparse import BooleanOptionalAction, Namespace
from pathlib import Path

from coelm.cli import options
from coelm.cli.parser import CommandParser
from coelm.errors import SettingsError
from coelm.storage import check_new_file, write_text


def configure(parser: CommandParser) -> None:
    options.add_models(parser)
    parser.add_argument(
        "--tasks",
        type=options.listed,
        default=[],
        metavar="A,B",
        help="The tasks to score, such as construction_form, construction_meaning, piqa, blimp, aann, dais, wug or "
        "bits_per_byte. (default: all that --data-dir and --on have data for, and without those flags "
        "the paper's ten benchmarks)",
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
    parser.add_argument(
        "--chat-template",
        action="store_true",
        help="Put each question into the model's chat template, as the user's turn. (default: plain text)",
    )
    options.add_file_output(parser, "FILE", "Write each item's scores to this .jsonl or .csv file.", required=False)
    pairs = parser.add_argument_group("your own minimal pairs")
    pairs.add_argument(
        "--pairs",
        type=Path,
        metavar="FILE",
        help="Score the minimal pairs in this table or JSON Lines file. Its columns are good and bad, and if you like "
        "prefix, group and id. For several bad texts, write a list, or more columns whose names begin with bad.",
    )
    pairs.add_argument(
        "--bad", type=options.listed, default=[], metavar="A,B", help="Take the bad texts from these columns."
    )
    pairs.add_argument(
        "--score",
        choices=("sum", "mean"),
        default="sum",
        help="Compare texts by the sum of their tokens' log-probabilities, or by the mean. (default: sum)",
    )
    pairs.add_argument(
        "--start-token",
        action=BooleanOptionalAction,
        default=True,
        help="Put the token that begins a document before each text or its prefix. (default: on)",
    )


def shots(text: str) -> list[int]:
    """Read the value of --shots."""
    return sorted({abs(int(count)) for count in text.split(",")})


def run(args: Namespace) -> None:
    from coelm.reading.items import read_pairs
    from coelm.workflows.evaluating import OwnPairs, evaluate_models

    if not args.pairs and (args.bad or args.score != "sum" or not args.start_token):
        raise SettingsError("--bad, --score and --no-start-token apply to your own pairs. Pass --pairs FILE too.")
    if args.output:
        check_new_file(args.output, args.overwrite)
    own = OwnPairs(read_pairs(args.pairs, args.bad), args.score == "mean", args.start_token) if args.pairs else None
    domains = options.corpus(args).collection.domains()
    planning = (args.tasks, args.data_dir, domains, args.shots, args.limit, args.seed)
    evaluation = evaluate_models(
        args.models, *planning, args.trust_remote_code, own, args.device, args.chat_template, bool(args.output)
    )

    from coelm.reports.evaluation import as_json, item_lines, results_table

    if args.output:
        write_text(args.output, "".join(item_lines(evaluation.items, as_csv=args.output.suffix.lower() == ".csv")))
    if args.json:
        items = {"items": [item for item in evaluation.items if item["task"] == "pairs"]} if own else {}
        print(json.dumps(as_json(evaluation.results) | {"failed": evaluation.failures} | items))
    elif any(evaluation.results.values()):
        print(results_table(evaluation.results))
    evaluation.raise_failures()
