"""Write the two built-in tests as a dataset, with tasks that plain lm_eval runs.

Then run: lm_eval --model hf --model_args pretrained=MODEL,dtype=float32 --include_path DIR --tasks construction_form
"""

from argparse import Namespace

from coelm.cli import options
from coelm.cli.parser import CommandParser


def configure(parser: CommandParser) -> None:
    options.add_output(parser, "the items, their card and the tasks")


def run(args: Namespace) -> None:
    from coelm.evaluation.task_files import write_tasks

    for test, size in write_tasks(args.output, args.overwrite).items():
        print(f"{test}: {size:,} items")
