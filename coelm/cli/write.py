"""Write new sentences that have a construction, such as the way-construction or an idiom.

The matcher has checked every sentence that is printed. The first use downloads a model of 270 MB.
"""

import json
from argparse import ArgumentTypeError, Namespace

from coelm.cli import options
from coelm.cli.parser import CommandParser


def configure(parser: CommandParser) -> None:
    parser.add_argument("name", metavar="NAME", help="A name in en-named or en-idioms, or in the model's inventory.")
    parser.add_argument("-n", type=options.positive, default=10, help="The number of sentences. (default: 10)")
    parser.add_argument(
        "--slot",
        type=slot,
        action="append",
        default=[],
        metavar="NAME=WORDS",
        help="Ask for certain words in a slot, as in verb=elbow. You can repeat the flag.",
    )
    parser.add_argument("--model", help="A model with markers: a folder or a Hub id. (default: the built-in writer)")
    parser.add_argument(
        "--inventory",
        help="Take the name from this inventory, such as your own table of idioms. (default: the model's)",
    )
    parser.add_argument(
        "--tries",
        type=options.positive,
        metavar="N",
        help="Give up after N samples. (default: 20 for each sentence, and at least 100)",
    )
    parser.add_argument(
        "--temperature", type=float, default=0.8, metavar="T", help="Higher gives more varied sentences. (default: 0.8)"
    )
    options.add_seed(parser, "the sentences")
    options.add_json(parser)
    options.add_device(parser)
    options.add_trust(parser)


def slot(text: str) -> tuple[str, str]:
    """Read the value of --slot."""
    name, sign, words = text.partition("=")
    if not sign:
        raise ArgumentTypeError(f"{text} has no =. Write it like verb=elbow")
    return name.strip(), words


def run(args: Namespace) -> None:
    from coelm.models.writing import Writer

    writer = Writer(args.model, args.device, args.trust_remote_code)
    written = writer.write(args.name, args.n, dict(args.slot), args.inventory, args.tries, args.temperature, args.seed)
    for line in [json.dumps(written._asdict())] if args.json else written.sentences:
        print(line)
