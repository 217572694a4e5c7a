"""Construction documents, pairs and a tiny clone, from the sample corpus."""

import pytest

from tests.support import TINY_BERT, run


@pytest.fixture(autouse=True)
def _own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


@pytest.fixture(scope="session")
def source(files):
    return [files / "corpus.jsonl", "--inventory", files / "patterns.txt"]


@pytest.fixture(scope="session")
def documents_folder(files, source):
    run("cxgbert", "documents", *source, "-o", files / "documents", "--bands", "2+,100-300", "--heldout", 0.1)
    return files / "documents"


@pytest.fixture(scope="session")
def clone(files, documents_folder):
    run("cxgbert", "pretrain", documents_folder, "-o", files / "clone", *TINY_BERT)
    return files / "clone"
