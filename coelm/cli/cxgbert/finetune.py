"""Fine-tune a model on a GLUE task, SQuAD or named entities, and score it on the development set."""

import json
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import asdict

from coelm.cli import setting_flags
from coelm.cli.cxgbert import flags
from coelm.cli.parser import CommandParser
from coelm.settings import FittingSettings, RunSettings

_SQUAD = FittingSettings(learning_rate=5e-5, max_length=384)


def configure(parser: CommandParser) -> None:
    parser.add_argument(
        "task",
        help="One of mrpc, cola, stsb, rte, sst2, qnli, ner and squad. squad has defaults of its own, which "
        "'finetune squad --help' shows.",
    )
    parser.add_argument(
        "--train",
        metavar="DATA",
        help="The training data: a file, or a Hub dataset as owner/dataset:config:split. Without --dev, its last fifth "
        "is held out and scored. (default: the task's own, from the Hub)",
    )
    parser.add_argument(
        "--dev",
        metavar="DATA",
        help="The data that is scored, given like --train. (default: the last fifth of --train, or else the task's "
        "own)",
    )
    fitting_flags = flags.add_model(parser, FittingSettings(), RunSettings())

    def show_squads_defaults(words: Sequence[str]) -> None:
        if "squad" in words:
            setting_flags.show_defaults(fitting_flags, FittingSettings, asdict(_SQUAD))

    parser.prepare_help = show_squads_defaults


def run(args: Namespace) -> None:
    from coelm.reports.cxgbert import task_table
    from coelm.workflows.cxgbert import finetune_task

    fitting = setting_flags.read_settings(args, "fitting", _SQUAD if args.task == "squad" else FittingSettings())
    runs = setting_flags.read_settings(args, "runs", RunSettings())
    result = finetune_task(args.task, args.train, args.dev, args.model, fitting, runs, args.trust_remote_code)
    print(json.dumps(result) if args.json else task_table(result))
