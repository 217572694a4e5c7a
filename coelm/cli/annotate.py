"""Prepare training data: tokenize corpora, and find the uses of constructions in them.

If it is stopped, the same command resumes.
"""

from argparse import ArgumentTypeError, Namespace

from coelm.cli import options, setting_flags
from coelm.cli.parser import CommandParser


def configure(parser: CommandParser) -> None:
    options.add_corpus(parser, "The text to train on.")
    options.add_output(parser, "the training data")
    forms = options.INVENTORY_FORMS % {
        "default": "en-trees or the like, unless the output or the --tokenizer has one already"
    }
    parser.add_argument(
        "--inventory", action=options.AnotherInventory, help=f"The list of constructions to look for. {forms}"
    )
    parser.add_argument(
        "--weight",
        type=_weight,
        action="append",
        default=[],
        metavar="NAME=W",
        help="Make a construction W times as likely to get the marker where several begin at one word, as in way=5. "
        "You can repeat the flag. (default: the inventory's weights, which are usually 1)",
    )
    options.add_tagger(parser)
    options.add_workers(parser)
    options.add_trust(parser)
    options.add_executor(parser)
    setting_flags.add_recipe(parser, "annotation")


def run(args: Namespace) -> None:
    manifest = options.corpus(args).annotate(
        args.output,
        args.inventory,
        recipe=setting_flags.read_recipe_flags(args),
        weights=dict(args.weight),
        workers=args.workers,
        executor=args.executor,
        executor_options=dict(args.executor_option),
        overwrite=args.overwrite,
        trust_remote_code=args.trust_remote_code,
    )
    if manifest.get("finished"):
        words = sum(domain["words"] for domain in manifest["corpora"].values())
        print(f"Annotated {words:,} words. Next: coelm train {args.output} -o MODEL")
    else:
        print(options.submitted(args.output))


def _weight(text: str) -> tuple[str, float]:
    name, _, weight = text.rpartition("=")
    try:
        return name.strip(), float(weight)
    except ValueError:
        raise ArgumentTypeError(f"{text} has no weight. Write it like way=5") from None
