"""Ways to run coelm and to find data, for all tests."""

import io
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pytest

from coelm import Inventory
from coelm.cli.main import main
from coelm.corpus.collection import Collection
from coelm.parser.taggers import tag_batch
from coelm.reading.documents import Document
from coelm.reading.sources import Source
from coelm.storage import RESOURCES

ROOT = Path(__file__).parent.parent
COELM = [sys.executable, "-m", "coelm"]
PATTERNS = ["ADP DET NOUN", "DET ADJ NOUN", "PRON AUX VERB", "the NOUN of", "of the NOUN", "as ADJ as", "as well as"]
HOSTILE = "</script><img src=x onerror=\"document.title='run'\">"
TINY = [
    *("--hidden-size", "32", "--intermediate-size", "64", "--num-hidden-layers", "2", "--block-size", "64"),
    *("--per-device-train-batch-size", "4", "--eval-steps", "1000", "--save-steps", "1000", "--bf16", "false"),
]
TINY_BERT = [
    *("--hidden-size", "32", "--intermediate-size", "64", "--num-hidden-layers", "1", "--vocab-size", "400"),
    *("--max-length", "32", "--max-steps", "40", "--eval-steps", "20", "--save-steps", "20", "--bf16", "false"),
    *("--per-device-train-batch-size", "8", "--learning-rate", "5e-3", "--scored-rows", "200"),
]


class Result(NamedTuple):
    out: str
    err: str


def run(*words, code=0):
    """A command, in this process."""
    with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
        try:
            ended = main([str(word) for word in words])
        except SystemExit as stop:
            ended = stop.code
    assert ended == code, err.getvalue()
    return Result(out.getvalue(), err.getvalue())


def refusal(*words):
    """The one line with which a command refuses."""
    last = run(*words, code=2).err.splitlines()[-1]
    assert last.startswith("error: ")
    return last


def spawn(*words, code=0, **options):
    """A program, in a process of its own."""
    done = subprocess.run([str(word) for word in words], capture_output=True, text=True, timeout=600, **options)
    assert done.returncode == code, done.stderr[-3000:]
    return Result(done.stdout, done.stderr)


def without_coelm(script, *arguments, cwd):
    """Python that fails if it imports coelm."""
    blocked = f"import os, sys; sys.modules['coelm'] = None; os.environ['HF_MODULES_CACHE'] = os.getcwd()\n{script}"
    return spawn(sys.executable, "-c", blocked, *arguments, cwd=cwd, stdin=subprocess.DEVNULL)


def shared(name):
    path = ROOT.parent / "shared" / "data" / name
    if not path.exists():
        pytest.skip(f"{name} is not in ../shared/data")
    return path


def from_hub(name, weights=True):
    """The folder of a public model."""
    from huggingface_hub import snapshot_download

    try:
        return snapshot_download(name, allow_patterns=["config.json", "tokenizer*", *["model.safetensors"] * weights])
    except OSError as error:
        pytest.skip(f"{name} can't be fetched: {error}")


@cache
def sample(name):
    return list(Source(RESOURCES / "sample" / f"{name}.jsonl.gz"))


def conllu(*sentences):
    """Each sentence is words such as give/VERB/VB, with a head after a third slash if it has one."""
    blocks = []
    for sentence in sentences:
        words = ([*word.split("/"), "_", "_"] for word in sentence.split())
        blocks.append("".join(f"{n}\t{w[0]}\t_\t{w[1]}\t{w[2]}\t_\t{w[3]}\t_\t_\t_\n" for n, w in enumerate(words, 1)))
    return "\n".join([*blocks, ""])


def hits_in(documents, pattern, skips=True):
    """The hits of a pattern in some documents, or in one text."""
    documents = [Document("d", documents)] if isinstance(documents, str) else documents
    found = Collection([]).of(documents).hits(Inventory.from_patterns([pattern]), skips=skips)
    return [hit for hits in found for hit in hits]


def tag_texts(tagger, texts):
    return tag_batch([Document("d", text) for text in texts], str(tagger))
