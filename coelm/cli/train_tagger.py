"""Learn a fast tagger from a spaCy pipeline's output, or from CoNLL-U."""

from argparse import ArgumentParser, Namespace

from coelm.cli import options
from coelm.errors import StorageError
from coelm.storage import check_writable


def configure(parser: ArgumentParser) -> None:
    options.add_corpus(parser)
    options.add_output(parser, metavar="FILE.safetensors")
    options.add_tagger(parser, "builtin")
    parser.add_argument("--epochs", type=options.positive, default=4, metavar="N", help="(default: 4)")


def run(args: Namespace) -> None:
    from coelm.grammar.tagger_training import train_tagger

    if args.output.is_dir() or (args.output.exists() and not args.overwrite):
        raise StorageError(f"{args.output} exists. Name a new file, or pass --overwrite.")
    check_writable(args.output.with_name(f".{args.output.name}.new"))
    corpus = [tagged for _, tagged in options.tagged(args)]
    train_tagger(corpus, args.epochs).save(args.output, teacher=",".join(args.tagger or ["the corpus's own tags"]))
    print(f"Use it with: --tagger {args.output}")
