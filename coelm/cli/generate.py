"""Continue a prompt with a model."""

from argparse import Namespace

from coelm.cli import options
from coelm.cli.parser import CommandParser


def configure(parser: CommandParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="The causal model: a folder or a Hub id.")
    parser.add_argument("prompt", metavar="PROMPT", help="The text to continue.")
    parser.add_argument(
        "--construction",
        metavar="PATTERN",
        help='Steer the model to go on with this construction, such as "as ADJ as" or a name, by putting its token '
        "after the prompt. This works best if the model was trained with --p-s-end above 0.",
    )
    parser.add_argument(
        "--max-new-tokens",
        type=options.positive,
        default=60,
        metavar="N",
        help="The most tokens to add to the prompt. (default: 60)",
    )
    parser.add_argument(
        "--temperature",
        type=float,
        default=0.8,
        metavar="T",
        help="Higher gives more varied text, and 0 always takes the likeliest token. (default: 0.8)",
    )
    options.add_seed(parser, "the new tokens")
    options.add_trust(parser)


def run(args: Namespace) -> None:
    from coelm.models.generation import continue_text
    from coelm.models.loading import load_model, load_tokenizer
    from coelm.reports.terminal import printable

    model = load_model(args.model, args.trust_remote_code)
    tokenizer = load_tokenizer(args.model, args.trust_remote_code)
    text = continue_text(
        model, tokenizer, args.prompt, args.construction, args.max_new_tokens, args.temperature, args.seed
    )
    for line in text.split("\n"):
        print(printable(line))
