"""Installed outside the checkout, beside the test environment's dependencies."""

import os
import shutil
import sys
import zipfile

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


def test_the_wheel_has_every_file_of_the_package(wheel):
    files = (path for path in (ROOT / "coelm").rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    assert {path.relative_to(ROOT).as_posix() for path in files} <= set(zipfile.ZipFile(wheel).namelist())


def lend_compiled_kernels(site):
    """To compile them again would take minutes. numba takes its cache if the source file has the same time."""
    for cached in (ROOT / "coelm").rglob("*.nb[ic]"):
        copy = site / cached.relative_to(ROOT)
        source = cached.parents[1] / f"{cached.name.partition('.')[0]}.py"
        if source.exists():
            copy.parent.mkdir(exist_ok=True)
            shutil.copy(cached, copy)
            shutil.copystat(source, copy.parents[1] / source.name)


def test_an_installed_wheel_runs_the_main_commands(wheel, files, tmp_path):
    site = tmp_path / "site"
    install(wheel, site)
    lend_compiled_kernels(site)
    options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(site), "HF_HUB_OFFLINE": "1"}}
    assert str(site) in spawn(sys.executable, "-c", "import coelm; print(coelm.__file__)", **options).out

    def coelm(*words):
        return spawn(site / "bin/coelm", *words, **options)

    corpus = files / "corpus.jsonl"
    quick = [*TINY, "--max-steps", 2, "--final-tokens", 2000]
    assert (
        "Bits per byte" in coelm("run", corpus, "-o", "run", "--estimator", "counts", "--vocab-size", 300, *quick).out
    )
    assert "mover: She" in coelm("explain", "--text", "She elbowed her way out.").out
    coelm("index", corpus, "-o", "index")
    assert coelm("search", "ditransitive", "index").out == coelm("search", "ditransitive", corpus).out
    coelm("browse", "-o", "named.html")
    based = coelm("train", "run/annotated", "--base", "run/model", "-o", "based", *quick)
    assert "Bits per byte" in based.out
