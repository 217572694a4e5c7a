"""Prepare training data: tokenize corpora, and find the uses of constructions in them.

If it is stopped, the same command resumes.
"""

from argparse import Namespace

from coelm.cli import options, setting_flags
from coelm.cli.parser import CommandParser


def configure(parser: CommandParser) -> None:
    options.add_corpus(parser, "The text to train on.")
    options.add_output(parser, "the training data")
    options.add_inventory(parser)
    options.add_tagger(parser)
    options.add_workers(parser)
    options.add_trust(parser)
    parser.add_argument(
        "--executor",
        choices=("local", "slurm", "ray"),
        help="Spread de-duplication and annotation with the datatrove library: over local processes, a Slurm "
        "cluster or a Ray cluster. (default: work on this machine, without datatrove)",
    )
    parser.add_argument(
        "--executor-option",
        type=_name_and_value,
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="An argument for datatrove's executor, such as partition=cpu or time=04:00:00. The flag can be repeated.",
    )
    setting_flags.add_recipe(parser, "annotation")


def run(args: Namespace) -> None:

    corpus = options.corpus_input(args)
    domains = corpus.domains()
    recipe = setting_flags.read_recipe_flags(args)
    inventory = corpus.load_inventory(args.inventory)

    from coelm.data.executors import Executor
    from coelm.workflows.annotating import annotate_corpora

    executor = Executor(args.executor, args.workers, dict(args.executor_option))
    manifest = annotate_corpora(
        domains,
        args.output,
        inventory,
        corpus.tagger_name(inventory),
        recipe,
        executor,
        args.overwrite,
        args.trust_remote_code,
    )
    if manifest.get("finished"):
        words = sum(domain["words"] for domain in manifest["corpora"].values())
        print(f"Annotated {words:,} words. Next: coelm train {args.output} -o MODEL")
    else:
        print(f"The jobs are submitted. When they have ended, run this command again to go on with {args.output}.")


def _name_and_value(text: str) -> tuple[str, int | str]:
    name, _, value = text.partition("=")
    return name, int(value) if value.isdecimal() else value
