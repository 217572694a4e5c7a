"""Fine-tune a model on a GLUE task, SQuAD or named entities, and score it on the development set."""

import json
from argparse import ArgumentParser, Namespace

from coelm.cli import options
from coelm.cli.cxgbert import flags
from coelm.cxgbert.settings import FittingSettings, RunSettings

_SQUAD = FittingSettings(learning_rate=5e-5, max_length=384)


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("task", help="mrpc, cola, stsb, rte, sst2, qnli, ner, or squad (at 5e-5 and length 384)")
    parser.add_argument("--train", metavar="DATA", help="a file, or owner/dataset:config:split (default: the Hub's)")
    parser.add_argument("--dev", metavar="DATA", help="(default: the Hub's, or a fifth of your --train)")
    flags.add_model(parser, FittingSettings(), RunSettings())


def run(args: Namespace) -> None:
    fitting = options.settings(args, "fitting", _SQUAD if args.task == "squad" else FittingSettings())
    runs = options.settings(args, "runs", RunSettings())

    from coelm.cxgbert.tasks import read_task

    splits = read_task(args.task, args.train, args.dev)

    from coelm.cxgbert.finetuning import finetune
    from coelm.reports.cxgbert import task_table

    result = finetune(args.task, splits, flags.encoder(args, fitting), fitting, runs)
    print(json.dumps(result) if args.json else task_table(result))
