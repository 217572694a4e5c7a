"""The arguments that several commands share."""

import os
import sys
from argparse import Action, ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from coelm.settings.induction import LANGUAGES
from coelm.settings.machine import MOST_WORKERS, usual_workers

if TYPE_CHECKING:
    from coelm.api.corpus import Corpus

_CORPUS_FORMS = (
    "A corpus is a file (text, Word, PDF, EPUB, HTML, XML, subtitles, CHAT, JSON, a table, CoNLL-U and others), a "
    "folder or zip archive of such files, a folder from coelm index, a Hub dataset, or - for standard input."
)
INVENTORY_FORMS = (
    "It is a built-in one (en-named, en-idioms, en, or en-trees, de-trees and so on), a text file with a pattern on "
    "each line, a YAML file of named constructions, a table of idioms, a folder that coelm wrote, or a Hub dataset. "
    "You can repeat the flag. (default: %(default)s)"
)
USUAL_INVENTORY = "en-named, or for another language de-trees and so on"


def listed(text: str) -> list[str]:
    """Read a flag's value as a list with commas between its items."""
    return text.split(",")


def positive(text: str) -> int:
    """Read a flag's value as a whole number above 0."""
    if not text.isdecimal() or not int(text):
        raise ArgumentTypeError(f"{text} is not a whole number above 0")
    return int(text)


def add_corpus(
    parser: ArgumentParser, purpose: str, flag: str | None = None, required: bool = True, count: int | str | None = None
) -> None:
    """Add the corpora, as arguments or after a `flag`, and the flags that say how to read them.

    `purpose` is the first sentence of their help. `count` asks for exactly so many, or with "*" allows none.
    """
    after_flag: dict[str, Any] = {"dest": "corpora", "required": required} if flag else {}
    parser.add_argument(
        flag or "corpora", nargs=count or "+", metavar="CORPUS", help=f"{purpose} {_CORPUS_FORMS}", **after_flag
    )
    reading = parser.add_argument_group("reading a corpus")
    reading.add_argument(
        "--text-column",
        default="text",
        metavar="NAME",
        help="The column of a table, or the field of a JSON object, that holds the text. (default: text)",
    )
    reading.add_argument(
        "--skip-bad", action="store_true", help="Skip and count a corpus's broken lines, instead of stopping at one."
    )
    reading.add_argument(
        "--encoding",
        type=encoding,
        metavar="NAME",
        help="The encoding of the corpus's files, such as utf-8, cp1251 or shift_jis. (default: it is detected)",
    )
    reading.add_argument(
        "--quotes",
        choices=("text", "excel"),
        help="What quotation marks are in a TSV file: part of the text, or Excel's marks around a cell, which may then "
        "hold line breaks. (default: the one that fits the file)",
    )
    reading.add_argument(
        "--word-tags",
        action="store_true",
        help="Read text files as words with their tags, written word_TAG or word/TAG, with a sentence on each line.",
    )
    reading.add_argument(
        "--metadata",
        type=Path,
        metavar="TABLE",
        help="A table with a row for each of the corpus's files. One column names the file, and the others are given "
        "beside that file's hits.",
    )


def encoding(name: str) -> str:
    """Read the value of --encoding."""
    try:
        "".encode(name)
    except LookupError:
        raise ArgumentTypeError(f"there is no encoding {name}. Try utf-8, cp1252 or cp1251") from None
    return name


def add_language(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--language",
        metavar="CODE",
        help=f"The text's language, which chooses the built-in parser: {', '.join(LANGUAGES)}. "
        "(default: that of the index or the inventory, or else it is told from the text)",
    )


def add_tagger(parser: ArgumentParser, default: str = "the inventory's own, or else the language's") -> None:
    """Add --language and --tagger. `default` describes, for the help, the tagger that is used without them."""
    add_language(parser)
    parser.add_argument(
        "--tagger",
        action="append",
        metavar="NAME",
        help="The part-of-speech tagger: builtin, a file from coelm train-tagger, or a spaCy pipeline. "
        f"If you repeat the flag, the taggers vote. (default: {default})",
    )


def add_retag(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--retag", action="store_true", help="Keep a tagged file's words, but replace its tags with the tagger's."
    )
    parser.add_argument(
        "--parse",
        action="store_true",
        help="Work out lemmas, trees and features, even if no pattern needs them. A file's own are kept, unless "
        "--retag is given too.",
    )


def corpus(args: Namespace, prints_as_it_reads: bool = False) -> "Corpus":
    """Return the corpus that the arguments describe.

    If a command prints as it reads, its output shows the progress in a terminal, and a bar would garble it.
    """
    from coelm.api.arguments import CorpusOptions
    from coelm.api.corpus import Corpus

    keywords = {name: value for name, value in vars(args).items() if name in CorpusOptions.__annotations__}
    opened = Corpus(args.corpora or (), **keywords).where(*getattr(args, "where", ()))
    show_progress = not (prints_as_it_reads and sys.stdout.isatty())
    return opened.changed(show_progress=show_progress, workers=getattr(args, "workers", opened.collection.workers))


class AnotherInventory(Action):
    """Stores the value of --inventory, or a tuple of its values if the flag is repeated."""

    def __call__(self, parser: ArgumentParser, namespace: Namespace, value: Any, flag: str | None = None) -> None:
        earlier = namespace.inventory
        if earlier is not self.default:
            value = (*earlier, value) if isinstance(earlier, tuple) else (earlier, value)
        namespace.inventory = value


def add_inventory(parser: ArgumentParser, default: str | tuple[str, ...] | None = None) -> None:
    named = " and ".join(default) if isinstance(default, tuple) else default
    forms = INVENTORY_FORMS % {"default": named or USUAL_INVENTORY}
    parser.add_argument(
        "--inventory", default=default, action=AnotherInventory, help=f"The list of constructions to look for. {forms}"
    )


def add_chosen_constructions(parser: ArgumentParser, purpose: str, default: str) -> None:
    """Add --pattern and --inventory. For the help, `purpose` begins a sentence, and `default` describes neither."""
    parser.add_argument(
        "--pattern",
        action="append",
        default=[],
        metavar="PATTERN",
        help=f'{purpose} this pattern, such as "as ADJ as", or the construction of this name in --inventory or else in '
        "en-named. You can repeat the flag.",
    )
    forms = INVENTORY_FORMS.replace("%(default)s", default)
    parser.add_argument(
        "--inventory", action=AnotherInventory, help=f"{purpose} the constructions of this list. {forms}"
    )


def add_annotated(parser: ArgumentParser) -> None:
    parser.add_argument(
        "annotated", nargs="+", type=Path, metavar="ANNOTATED", help="The training data: folders from coelm annotate."
    )


def add_output(parser: ArgumentParser, contents: str, default: str | None = None) -> None:
    """Add the output folder. `contents` says, for the help, what is written there."""
    help = f"The folder to write {contents} to." + (f" (default: {default})" if default else "")
    parser.add_argument("-o", "--output", type=Path, default=default, required=not default, metavar="DIR", help=help)
    parser.add_argument(
        "--overwrite", action="store_true", help="Delete what coelm wrote in the output folder, and start again."
    )


def add_file_output(parser: ArgumentParser, metavar: str, help: str, required: bool = True) -> None:
    parser.add_argument("-o", "--output", type=Path, required=required, metavar=metavar, help=help)
    parser.add_argument("--overwrite", action="store_true", help="Replace the output file if it exists.")


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="Print the results as JSON, instead of as text.")


def add_format(
    parser: ArgumentParser, choices: tuple[str, ...] = ("text", "csv", "jsonl"), default: str = "text"
) -> None:
    parser.add_argument(
        "--format", choices=choices, default=default, help=f"The format of the output. (default: {default})"
    )


def add_trust(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--trust-remote-code",
        action="store_true",
        help="Allow a model or tokenizer to run the Python code that comes with it. coelm's own models don't need "
        "this.",
    )


def add_seed(parser: ArgumentParser, purpose: str) -> None:
    """Add --seed. `purpose` says, for the help, what it draws."""
    parser.add_argument("--seed", type=int, default=0, metavar="N", help=f"The seed that draws {purpose}. (default: 0)")


def add_models(parser: ArgumentParser) -> None:
    parser.add_argument(
        "models",
        nargs="+",
        metavar="MODEL",
        help="The models to test: folders, or Hub ids with an optional @revision.",
    )
    add_json(parser)
    add_device(parser)
    add_trust(parser)


def add_device(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--device", metavar="NAME", help="Where the model runs, such as cpu, cuda:1 or mps. (default: a GPU, if any)"
    )


def add_workers(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--workers",
        type=positive,
        default=usual_workers(),
        metavar="N",
        help="How many parts of the text to process at once. This changes the speed and never the result. "
        f"(default: %(default)s, which is one for each core, up to {MOST_WORKERS})",
    )


def add_executor(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--executor",
        choices=("local", "slurm", "ray"),
        help="Spread the work with the datatrove library: over local processes, a Slurm "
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


def _name_and_value(text: str) -> tuple[str, int | str]:
    name, _, value = text.partition("=")
    return name, int(value) if value.isdecimal() else value


def submitted(output: Path) -> str:
    return f"The jobs are submitted. When they have ended, run this command again to go on with {output}."


def colour() -> bool:
    """Return whether to colour the output: only in a terminal, and not if NO_COLOR is set."""
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR")
