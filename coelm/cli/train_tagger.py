"""Learn a fast tagger from a spaCy pipeline's output, or from CoNLL-U."""

from argparse import ArgumentParser, Namespace

from coelm.cli import options
from coelm.storage import check_new_file


def configure(parser: ArgumentParser) -> None:
    options.add_corpus(parser)
    options.add_file_output(parser, metavar="FILE.safetensors")
    options.add_tagger(parser, "builtin")
    parser.add_argument("--epochs", type=options.positive, default=4, metavar="N", help="(default: 4)")


def run(args: Namespace) -> None:
    from coelm.grammar.tagger_training import train_tagger

    check_new_file(args.output, args.overwrite)
    corpus = [tagged for _, tagged in options.tagged(args)]
    train_tagger(corpus, args.epochs).save(args.output, teacher=",".join(args.tagger or ["the corpus's own tags"]))
    print(f"Use it with: --tagger {args.output}")
