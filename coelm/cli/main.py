"""The `coelm` command: it reads the arguments, runs a command, and turns a mistake into one line and an exit code."""

import atexit
import gc
import logging
import os
import sys
from argparse import Namespace
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from coelm import __version__
from coelm.cli.parser import CommandParser, add_commands
from coelm.errors import CoelmError, Stopped, did_you_mean, is_out_of_memory
from coelm.progress import without_controls
from coelm.storage import writing

COMMANDS = (
    "demo serve explain search collexemes collocates sketch count compare variants productivity misses index tag match "
    "induce inventory browse write run annotate train generate evaluate tasks profile probe filter ablate cxgbert "
    "export push train-tagger train-writer"
).split()
_FILE_ARGUMENTS = (
    "annotated model models pairs prompts documents file metadata data_dir model.base bert.base writer.base "
    "annotation.tokenizer tagger induction.tagger coded reference"
).split()
_MISTAKE = 2
_INTERRUPTED = 130
_BUSY_PERCENT_OF_A_CORE = 60


def build_parser(commands: Sequence[str] = COMMANDS) -> CommandParser:
    """Return the parser for some commands."""
    description = (
        "Find the constructions in a corpus (patterns such as 'as ADJ as'), mark their uses in text, and train "
        "language models with them."
    )
    parser = CommandParser("coelm", description=description)
    parser.add_argument("--version", action="version", version=f"coelm {__version__}")
    add_commands(parser, "coelm.cli", commands, dest="command")
    return parser


def parse(argv: Sequence[str] | None) -> Namespace:
    """Return the parsed arguments. A command that trains gets its flags for TrainingArguments as `rest`."""
    named = [word for word in (sys.argv[1:] if argv is None else argv)[:1] if word in COMMANDS]
    args, rest = build_parser(named or COMMANDS).parse_known_args(argv)
    args.rest = rest
    if rest and "training" not in getattr(args, "sections", ()):
        hint = did_you_mean(rest[0], args.parser._option_string_actions)
        args.parser.exit(_MISTAKE, f"error: {args.parser.prog} doesn't take {rest[0]}.{hint}\n")
    return args


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command in `argv`, or on this process's command line, and return its exit code."""
    if argv is None:
        # Imports make many objects that live to the end, and looking for garbage among them only takes time.
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)
        # After each step on arrays, a worker thread waits this long for one that runs Python. The default is 5 ms.
        sys.setswitchinterval(0.0002)
    args = parse(argv)
    _set_up_output()
    if "torch" not in sys.modules and "training" in getattr(args, "sections", ()):
        _let_threads_sleep_if_busy()
    try:
        with _hold_output(args):
            args.run(args)
        sys.stdout.flush()
    except CoelmError as error:
        return _report(str(error))
    except Stopped as stop:
        print(stop, file=sys.stderr)
        return 128 + stop.signal
    except BrokenPipeError:
        os._exit(0)  # The reader, such as `head`, has gone. An ordinary exit would try to flush the output again.
    except KeyboardInterrupt:
        os._exit(_INTERRUPTED)  # An ordinary exit would wait for the worker threads.
    except (MemoryError, RuntimeError) as error:
        if not is_out_of_memory(error):
            raise
        fix = "Pass --device cpu, or name a smaller model" if "device" in args else "Split the largest documents"
        return _report(f"out of memory. {fix}{', or lower the batch size' * hasattr(args, 'sections')}.")
    except OSError as error:
        place = error.filename or getattr(args, "output", None) or "output"
        return _report(f"{place}: {error.strerror or error}. Fix that, and run the command again.")
    return 0


def _let_threads_sleep_if_busy() -> None:
    """If other programs are busy, have torch's threads sleep while they wait for each other. torch must not be loaded.

    By default they spin, which is faster on an idle machine, and wastes their turn on a busy one.
    """
    import psutil

    if sum(psutil.cpu_percent(interval=0.2, percpu=True)) > _BUSY_PERCENT_OF_A_CORE:
        os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")


def _hold_output(args: Namespace) -> AbstractContextManager[None]:
    """Return a block in which no other command can write this one's output, which must hold no input."""
    output = getattr(args, "output", None)
    is_helper = os.environ.get("RANK", "0") != "0"  # Of the processes that torchrun launches, the first holds it.
    if output is None or is_helper or getattr(args, "dry_run", False):
        return nullcontext()
    return writing(Path(output), _inputs(args))


def _inputs(args: Namespace) -> list[str | Path]:
    """Return the files and folders that the command reads. `Corpus` sees to its own sources and its inventory."""
    values = [getattr(args, name, None) or [] for name in _FILE_ARGUMENTS]
    inputs = [path for value in values for path in (value if isinstance(value, list) else [value])]
    inputs += filter(os.path.isfile, [getattr(args, "recipe", "")])
    if args.command in ("probe", "profile", "cxgbert"):
        from coelm.inventory.files import inventory_files

        inputs += [*(getattr(args, "corpora", None) or ()), *inventory_files(getattr(args, "inventory", None))]
    return inputs


def _report(mistake: str) -> int:
    """Print a user's mistake without a traceback, and return the exit code for it."""
    print(f"error: {without_controls(mistake)}", file=sys.stderr)
    return _MISTAKE


def _set_up_output() -> None:
    """Send our log to standard error, write UTF-8, and silence the libraries' own logs and bars."""
    from coelm.progress import LogHandler, log

    log.handlers = [LogHandler()]
    log.propagate = False
    log.setLevel(logging.INFO)
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="replace")
    os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
    os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    os.environ.setdefault("HF_DATASETS_DISABLE_PROGRESS_BARS", "1")
