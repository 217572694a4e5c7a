"""Tokenize a corpus and find its constructs, once, for training. It goes on where it stopped."""

from argparse import ArgumentParser, Namespace

from coelm.cli import options


def configure(parser: ArgumentParser) -> None:
    options.add_corpus(parser)
    options.add_output(parser)
    options.add_inventory(parser)
    options.add_tagger(parser, "the inventory's", retag=False)
    options.add_workers(parser)
    options.add_trust(parser)
    parser.add_argument("--executor", choices=("local", "slurm", "ray"), help="run the shards through datatrove")
    help = "for datatrove's executor, such as partition=cpu or time=04:00:00"
    parser.add_argument("--executor-option", action="append", default=[], metavar="NAME=VALUE", help=help)
    options.add_recipe(parser, "annotation")


def run(args: Namespace) -> None:
    from coelm.grammar.inventory import Inventory

    domains, recipe, inventory = options.domains(args), options.recipe(args), Inventory.load(args.inventory)

    from coelm.data.executors import Executor
    from coelm.workflows.annotating import annotate_into, base_tokenizer, hold_out

    pairs = (option.partition("=") for option in args.executor_option)
    executor = Executor(args.executor, args.workers, {k: int(v) if v.isdecimal() else v for k, _, v in pairs})
    executor.check()
    base, tagger = base_tokenizer(recipe, args.trust_remote_code), options.tagger(args, inventory)
    manifest = annotate_into(
        args.output, hold_out(domains, recipe), inventory, tagger, base, recipe, executor, args.overwrite
    )
    if manifest.get("finished"):
        words = sum(corpus["words"] for corpus in manifest["corpora"].values())
        print(f"Annotated {words:,} words. Next: coelm train {args.output} -o MODEL")
    else:
        print(f"The jobs are submitted. When they have ended, run this command again to finish {args.output}.")
