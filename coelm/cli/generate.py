"""Continue a prompt with a model."""

from argparse import ArgumentParser, Namespace

from coelm.cli import options


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a folder or a Hub id")
    parser.add_argument("prompt", metavar="PROMPT")
    parser.add_argument("--construction", metavar="PATTERN", help="put this construction's marker after the prompt")
    parser.add_argument("--max-new-tokens", type=options.positive, default=60, metavar="N", help="(default: 60)")
    parser.add_argument(
        "--temperature", type=float, default=0.8, metavar="T", help="0 takes the likeliest token (default: 0.8)"
    )
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="(default: 0)")
    options.add_trust(parser)


def run(args: Namespace) -> None:
    from coelm.evaluation.generation import continue_text
    from coelm.evaluation.loading import load_model, load_tokenizer
    from coelm.reports.summary import printable

    model, tokenizer = (load(args.model, args.trust_remote_code) for load in (load_model, load_tokenizer))
    text = continue_text(
        model, tokenizer, args.prompt, args.construction, args.max_new_tokens, args.temperature, args.seed
    )
    print(*map(printable, text.split("\n")), sep="\n")
