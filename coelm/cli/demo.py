"""Do all of coelm run on the built-in sample corpus, in about ten minutes on two cores."""

import os
from argparse import Namespace

from coelm.cli import options
from coelm.cli import run as run_command
from coelm.cli.parser import CommandParser
from coelm.storage import RESOURCES


def configure(parser: CommandParser) -> None:
    options.add_output(parser, "the inventory, the model and the report", default="coelm-demo")
    run_command.configure_stages(parser, "demo")


def run(args: Namespace) -> None:
    os.environ.setdefault("CUDA_VISIBLE_DEVICES", "0")  # The demo is one process, which trains on one GPU.
    args.corpora = sorted((RESOURCES / "sample").glob("*.jsonl.gz"))

    run_command.run(args)
