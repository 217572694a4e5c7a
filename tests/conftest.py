"""Small real things that many tests share: text from the sample corpus, a tokenizer, a corpus and a model."""

import json
import logging
import os
import shutil

import pytest
from hypothesis import HealthCheck, settings
from playwright.sync_api import sync_playwright

from coelm.compiled import Allowance
from tests.support import PATTERNS, TINY, run, sample

os.environ |= {"OMP_NUM_THREADS": "1", "TOKENIZERS_PARALLELISM": "false", "HF_HUB_DISABLE_TELEMETRY": "1"}
Allowance.seconds = 0  # Whatever the order of the tests, they run the compiled kernels unless they ask otherwise.

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
settings.register_profile("fuzz", settings.get_profile("seeded"), derandomize=False, max_examples=20_000)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _plain_logging():
    """A command sets up the log for a terminal, where caplog would miss it."""
    log = logging.getLogger("coelm")
    log.handlers, log.propagate = [], True


@pytest.fixture
def write(tmp_path):
    def write(name, contents):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
        return path

    return write


@pytest.fixture(scope="session")
def texts():
    return [document.text[:3000] for document in sample("speeches")[:40]]


@pytest.fixture(scope="session")
def inventory():
    from coelm import Inventory

    return Inventory.from_patterns(PATTERNS)


@pytest.fixture(scope="session")
def tokenizer(texts, inventory):
    from coelm import CxgTokenizer

    return CxgTokenizer.train(texts, inventory, vocab_size=500)


@pytest.fixture(scope="session")
def annotated(texts, tokenizer, inventory):
    from datasets import Dataset

    from coelm import annotate

    return annotate(Dataset.from_dict({"text": texts}), tokenizer, inventory)


@pytest.fixture(scope="session")
def files(tmp_path_factory, texts):
    """A folder with corpus.jsonl and patterns.txt."""
    folder = tmp_path_factory.mktemp("files")
    rows = (json.dumps({"id": f"work{n // 2}#{n % 2}", "text": text}) for n, text in enumerate(texts))
    (folder / "corpus.jsonl").write_text("\n".join(rows))
    (folder / "patterns.txt").write_text("\n".join(PATTERNS))
    return folder


@pytest.fixture(scope="session")
def annotated_folder(files):
    folder = files / "annotated"
    run("annotate", files / "corpus.jsonl", "--inventory", files / "patterns.txt", "--vocab-size", 500, "-o", folder)
    return folder


@pytest.fixture(scope="session")
def steered_folder(files, annotated_folder):
    """A model that saw markers to the end."""
    run("train", annotated_folder, "-o", files / "steered", *TINY, "--max-steps", 40, "--p-s-end", 0.5)
    return files / "steered"


@pytest.fixture(scope="session")
def model_folder(files, annotated_folder):
    run("train", annotated_folder, "-o", files / "model", *TINY, "--max-steps", 40, "--logging-steps", 2)
    return files / "model"


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        stop = pytest.fail if os.environ.get("COELM_NEEDS_BROWSER") else pytest.skip
        stop("chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])


def pytest_collection_modifyitems(items):
    """The long tests of whole workflows go first, so that neither worker is left alone with one at the end."""
    items.sort(key=lambda item: not item.nodeid.startswith("tests/workflows"))
