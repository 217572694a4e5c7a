"""Continue a prompt, or a file of prompts, with a model."""

import json
from argparse import Namespace
from pathlib import Path

from coelm.cli import options
from coelm.cli.parser import CommandParser
from coelm.errors import SettingsError


def configure(parser: CommandParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="The causal model: a folder or a Hub id.")
    prompt = parser.add_argument("prompt", metavar="PROMPT", help="The text to continue, unless you pass --prompts.")
    prompt.required = False  # With nargs="?", argparse would miss a prompt that follows a flag.
    parser.add_argument(
        "--prompts",
        type=Path,
        metavar="FILE",
        help="Continue each line of this text file, or each row of this table or JSON Lines file, and print JSON "
        "Lines. A row has a column prompt, and may name its own construction. Its other columns are kept.",
    )
    parser.add_argument(
        "--construction",
        metavar="PATTERN",
        help='Steer the model to go on with this construction, such as "as ADJ as" or a name, by putting its token '
        "after the prompt. The model must have been trained with --p-s-end above 0.",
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
    options.add_device(parser)
    options.add_trust(parser)


def run(args: Namespace) -> None:
    from coelm.reading.items import read_prompts

    if (args.prompt is None) == (args.prompts is None):
        raise SettingsError("Give either a PROMPT or --prompts FILE.")
    rows = read_prompts(args.prompts) if args.prompts else []

    from coelm.models.generation import continue_prompts, continue_text
    from coelm.models.loading import choose_device, load_model, load_tokenizer
    from coelm.reports.terminal import printable

    device = choose_device(args.device)
    model = load_model(args.model, args.trust_remote_code).to(device)
    tokenizer = load_tokenizer(args.model, args.trust_remote_code)
    choices = (args.construction, args.max_new_tokens, args.temperature, args.seed)
    if args.prompts:
        for row in continue_prompts(model, tokenizer, rows, *choices):
            print(json.dumps(row), flush=True)
    else:
        for line in continue_text(model, tokenizer, args.prompt, *choices).split("\n"):
            print(printable(line))
