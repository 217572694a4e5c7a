"""Open the whole tool in a browser: explain, search, tables, coding, constructions and writing.

The address that is printed holds a secret token. Stop the app with Ctrl-C.
"""

from argparse import Namespace
from pathlib import Path

from coelm.cli import options
from coelm.cli.parser import CommandParser


def configure(parser: CommandParser) -> None:
    options.add_corpus(parser, "Corpora to offer, beside the sample and those that were added in the app.", count="*")
    options.add_language(parser)
    parser.add_argument(
        "--port",
        type=int,
        metavar="N",
        help="The port to listen on. 0 takes any free one. (default: 8765 if it is free)",
    )
    parser.add_argument(
        "--host",
        metavar="NAME",
        help="Share the app with a class, under this name or IP address of your machine. A second address is printed, "
        "with which they can search, but not upload, code, induce or write. (default: only this machine can connect)",
    )
    parser.add_argument(
        "--folder",
        type=Path,
        metavar="DIR",
        help="Where the app keeps corpora, sheets and inventories. (default: ~/.local/share/coelm)",
    )
    parser.add_argument("--no-browser", action="store_true", help="Only print the address, and open no browser.")


def run(args: Namespace) -> None:
    from coelm.api.arguments import CorpusOptions
    from coelm.app.server import serve
    from coelm.app.workspace import Workspace

    keywords = {name: value for name, value in vars(args).items() if name in CorpusOptions.__annotations__}
    given = {name: value for name, value in keywords.items() if value != args.parser.get_default(name)}
    serve(Workspace(args.folder, args.corpora, given), args.port, args.host, opens_browser=not args.no_browser)
