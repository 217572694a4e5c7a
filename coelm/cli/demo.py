"""Run everything on the sample corpus, in under ten minutes on two cores."""

from argparse import ArgumentParser, Namespace

from coelm.cli import options
from coelm.cli import run as stages
from coelm.storage import RESOURCES


def configure(parser: ArgumentParser) -> None:
    options.add_output(parser, default="coelm-demo")
    stages.configure_stages(parser, "demo")
    parser.set_defaults(text_column="text", skip_bad=False)


def run(args: Namespace) -> None:
    args.corpora = sorted((RESOURCES / "sample").glob("*.jsonl.gz"))
    stages.run(args)
