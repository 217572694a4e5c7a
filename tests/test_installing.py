"""Installed outside the checkout, beside the test environment's dependencies."""

import os
import shutil
import sys

import pytest

from tests.support import ROOT, TINY, spawn

PIP = [sys.executable, "-m", "pip", "--quiet"]


def wheel(folder):
    source = shutil.copytree(
        ROOT, folder / "source", ignore=shutil.ignore_patterns(".*", "build", "*.egg-info", "__pycache__")
    )
    spawn(*PIP, "wheel", "--no-deps", "--wheel-dir", folder, source)
    return next(folder.glob("*.whl"))


def repository(folder):
    if not (ROOT / ".git").exists():
        pytest.skip("this copy is not a git repository")
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("package", [wheel, repository])
def test_an_installed_copy_runs_the_demo(package, tmp_path):
    site = tmp_path / "site"
    spawn(*PIP, "install", "--no-deps", "--target", site, package(tmp_path))
    options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(site), "HF_HUB_OFFLINE": "1"}}
    assert str(site) in spawn(sys.executable, "-c", "import coelm; print(coelm.__file__)", **options).out
    quick = [
        "--estimator",
        "counts",
        "--max-slots",
        4,
        "--sweeps",
        4,
        "--vocab-size",
        300,
        "--heldout",
        0.01,
        *TINY,
        "--max-steps",
        2,
    ]
    assert "Bits per byte" in spawn(site / "bin/coelm", "demo", *quick, **options).out
    spawn(site / "bin/coelm", "browse", "en", "-o", "en.html", **options)
    assert (site / "coelm/py.typed").exists()
