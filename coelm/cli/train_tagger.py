"""Train a fast part-of-speech tagger on a CoNLL-U file's tags, or on those that a slower tagger gives."""

from argparse import Namespace

from coelm.cli import options
from coelm.cli.parser import CommandParser
from coelm.storage import check_new_file


def configure(parser: CommandParser) -> None:
    options.add_corpus(parser, "The text to learn from. Unless it is CoNLL-U, --tagger supplies its tags.")
    options.add_file_output(parser, "FILE.safetensors", "The file to write the new tagger to.")
    options.add_tagger(parser, "builtin")
    options.add_retag(parser)
    parser.add_argument(
        "--epochs",
        type=options.positive,
        default=4,
        metavar="N",
        help="How many times training goes through the text. (default: 4)",
    )


def run(args: Namespace) -> None:
    from coelm.parsing.tagger_training import train_tagger

    check_new_file(args.output, args.overwrite)
    corpus = [tagged for _, tagged in options.corpus_input(args).tagged()]
    teacher = ",".join(args.tagger or ["the corpus's own tags"])
    train_tagger(corpus, args.epochs).save(args.output, teacher)
    print(f"Use it with: --tagger {args.output}")
