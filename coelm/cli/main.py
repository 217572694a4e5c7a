"""The `coelm` command."""

import argparse
import atexit
import gc
import logging
import os
import sys
from collections.abc import Sequence

from coelm import __version__
from coelm.cli.options import add_commands, check_overwrite
from coelm.errors import CoelmError, Stopped, did_you_mean

COMMANDS = (
    "demo run induce inventory tag match search compare browse annotate train generate evaluate probe ablate cxgbert "
    "export push train-tagger"
)


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "coelm", description="Find a corpus's constructions, mark them in text, and train language models with them."
    )
    parser.add_argument("--version", action="version", version=f"coelm {__version__}")
    add_commands(parser, "coelm.cli", COMMANDS, dest="command")
    return parser


def parse(argv: Sequence[str] | None) -> argparse.Namespace:
    args, rest = build_parser().parse_known_args(argv)
    args.rest = rest
    if args.rest and "training" not in getattr(args, "sections", ()):
        hint = did_you_mean(rest[0], args.parser._option_string_actions)
        parser.exit(2, f"error: {args.parser.prog} doesn't take {rest[0]}.{hint}\n")
    return args


def main(argv: Sequence[str] | None = None) -> int:
    if argv is None:  # imports make many objects that stay, and collecting among them only takes time
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)
    args = parse(argv)
    _set_up_output()
    try:
        check_overwrite(args)
        args.run(args)
        sys.stdout.flush()
    except CoelmError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    except Stopped as stop:
        print(stop, file=sys.stderr)
        return 128 + stop.signal
    except (BrokenPipeError, KeyboardInterrupt) as stop:
        os._exit(130 if isinstance(stop, KeyboardInterrupt) else 0)  # without a last flush, or a wait for threads
    except MemoryError:
        print("error: out of memory. Split the largest documents, or lower the batch size.", file=sys.stderr)
        return 2
    except OSError as error:
        print(
            f"error: {error.filename or 'output'}: {error.strerror or error}. Mend that, and run the command again.",
            file=sys.stderr,
        )
        return 2
    return 0


def _set_up_output() -> None:
    from coelm.progress import Messages, log

    log.handlers, log.propagate = [Messages()], False
    log.setLevel(logging.INFO)
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="replace")
    for name, value in (
        ("TRANSFORMERS_VERBOSITY", "error"),
        ("HF_HUB_DISABLE_PROGRESS_BARS", "1"),
        ("HF_DATASETS_DISABLE_PROGRESS_BARS", "1"),
    ):
        os.environ.setdefault(name, value)
