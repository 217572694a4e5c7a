"""Do all of coelm run on the built-in sample corpus, in about five minutes on two cores."""

import os
from argparse import Namespace

from coelm.cli import options
from coelm.cli import run as run_command
from coelm.cli.parser import CommandParser
from coelm.storage import RESOURCES
from coelm.storage.migrations.recipes import began_before_0_3


def configure(parser: CommandParser) -> None:
    options.add_output(parser, "the inventory, the model and the report", default="coelm-demo")
    run_command.configure_stages(parser, "quick")


def run(args: Namespace) -> None:
    os.environ.setdefault("CUDA_VISIBLE_DEVICES", "0")  # The demo is one process, which trains on one GPU.
    args.corpora = sorted((RESOURCES / "sample").glob("*.jsonl.gz"))
    if args.recipe == "quick" and not args.overwrite and began_before_0_3(args.output):
        args.recipe = "demo"
    run_command.run(args)
