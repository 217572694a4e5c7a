"""Write a model as its plain architecture, without construction tokens or remote code."""

from argparse import ArgumentParser, Namespace

from coelm.cli import options
from coelm.storage import check_writable


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a folder or a Hub id")
    options.add_output(parser)
    options.add_trust(parser)


def run(args: Namespace) -> None:
    check_writable(args.output, args.overwrite)

    from coelm.workflows.exporting import export

    print(f"{args.output} holds a plain {export(args.model, args.output, args.trust_remote_code)}.")
