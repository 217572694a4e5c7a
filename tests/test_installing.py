"""Installed outside the checkout, beside the test environment's dependencies."""

import os
import shutil
import sys

import pytest

from tests.support import ROOT, TINY, spawn

PIP = [sys.executable, "-m", "pip", "--quiet"]


def install(package, site):
    spawn(*PIP, "install", "--no-deps", "--no-compile", "--target", site, package)
    return {path.relative_to(site) for path in (site / "coelm").rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder, ignored = (
        tmp_path_factory.mktemp("wheel"),
        shutil.ignore_patterns(".*", "build", "*.egg-info", "__pycache__"),
    )
    spawn(*PIP, "wheel", "--no-deps", "--wheel-dir", folder, shutil.copytree(ROOT, folder / "source", ignore=ignored))
    return next(folder.glob("*.whl"))


def test_an_install_from_git_has_the_wheels_files(wheel, tmp_path):
    if not (ROOT / ".git").exists():
        pytest.skip("this copy is not a git repository")
    assert install(f"git+{ROOT.as_uri()}", tmp_path / "git") == install(wheel, tmp_path / "wheel")


@pytest.mark.slow
def test_an_installed_wheel_runs_the_demo(wheel, tmp_path):
    site = tmp_path / "site"
    install(wheel, site)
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
