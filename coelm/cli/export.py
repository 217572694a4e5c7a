"""Write a model as a plain Llama, or as its base architecture, without construction tokens or code of its own."""

from argparse import Namespace

from coelm.cli import options
from coelm.cli.parser import CommandParser


def configure(parser: CommandParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="The model that coelm trained: a folder or a Hub id.")
    options.add_output(parser, "the plain model")
    parser.add_argument("--gguf", action="store_true", help="Also write model.gguf, the file that llama.cpp loads.")
    options.add_trust(parser)


def run(args: Namespace) -> None:
    from coelm.models.exporting import export

    architecture = export(args.model, args.output, args.trust_remote_code, args.overwrite, args.gguf)
    print(f"{args.output} holds a plain {architecture}.")
