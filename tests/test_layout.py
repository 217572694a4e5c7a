"""The order of imports, and what the commands may load."""

import ast
import sys

import coelm
from tests.support import ROOT, run, spawn

PACKAGE = ROOT / "coelm"
COPIED_INTO_CHECKPOINTS = ["configuration_coelm", "modeling_coelm", "tokenization_cxg"]
WITHOUT_TORCH = [
    *"errors progress compiled storage settings hub_cards reading words parser".split(),
    *"patterns matching inventory corpus studies".split(),
]
LAYERS = [
    *COPIED_INTO_CHECKPOINTS,
    *WITHOUT_TORCH,
    *"induction data models evaluation trainer ablation".split(),
    *"cxgbert cxgbert.data cxgbert.pretraining cxgbert.probes reports workflows api app cli __main__ __init__".split(),
]


def layer_of(module):
    """Return the layer of a module such as "reading.sources": the longest name in LAYERS that it begins with."""
    return max((layer for layer in LAYERS if f"{module}.".startswith(f"{layer}.")), key=len)


def imports_of(path):
    """Yield every module that a file imports, also inside its functions."""
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ("." * node.level + f"{node.module}.{alias.name}" for alias in node.names)


def test_a_layer_imports_only_from_those_above_it():
    for path in PACKAGE.rglob("*.py"):
        layer = layer_of(".".join(path.relative_to(PACKAGE).with_suffix("").parts))
        for name in imports_of(path):
            if layer in COPIED_INTO_CHECKPOINTS:
                assert not name.startswith("coelm"), (path, name)
            elif name.startswith("coelm.") and name != "coelm.__version__":
                assert LAYERS.index(layer_of(name.removeprefix("coelm."))) <= LAYERS.index(layer), (path, name)
            else:
                assert not name.startswith("."), (path, name)
            if layer in WITHOUT_TORCH:
                assert name.split(".")[0] not in ("torch", "transformers"), (path, name)


def test_only_the_tests_import_from_the_tests():
    for folder in ("coelm", "benchmarks", "examples"):
        for path in (ROOT / folder).rglob("*.py"):
            assert not [name for name in imports_of(path) if name.startswith("tests")], path


def test_every_public_name_exists():
    assert all(getattr(coelm, name).__name__ == name for name in coelm.__all__)


def loaded_by(commands, folder):
    """Run the commands in one new process, and return the packages that it has imported by the end."""
    script = f"""
import sys
from coelm.cli.main import main
for command in {commands}:
    try:
        assert not main(command), command
    except SystemExit as stop:
        assert not stop.code, command
print("\\n", *sys.modules)
"""
    return set(spawn(sys.executable, "-c", script, cwd=folder).out.splitlines()[-1].split())


def test_commands_that_need_no_model_import_no_torch(files, tmp_path):
    corpus = str(files / "corpus.jsonl")
    commands = [
        ["tag", corpus],
        ["match", corpus],
        ["search", "as ADJ as", corpus],
        ["compare", corpus, corpus],
        ["induce", corpus, "--estimator", "counts", "-o", "inventory"],
        ["inventory", "list", "inventory"],
        ["inventory", "stats", "inventory", "--on", corpus],
        ["browse", "inventory", "-o", "page.html"],
        ["cxgbert", "documents", corpus, "--inventory", "inventory", "--bands", "2+", "-o", "documents"],
        ["cxgbert", "pairs", corpus, "--inventory", "inventory", "--bands", "2+", "-o", "pairs"],
    ]
    loaded = loaded_by(commands, tmp_path)
    assert "numba" in loaded
    assert "torch" not in loaded


def test_help_loads_no_large_library(tmp_path):
    loaded = loaded_by([["--help"], ["run", "--help"], ["cxgbert", "pretrain", "--help"]], tmp_path)
    assert "coelm.cli.run" in loaded
    assert not loaded & {"torch", "numpy", "numba", "pydantic", "matplotlib", "pyarrow"}


def test_the_resources_stay_under_70_megabytes():
    assert sum(path.stat().st_size for path in (PACKAGE / "resources").rglob("*")) < 70e6


def test_a_search_of_an_index_for_plain_words_loads_no_large_library(files, tmp_path):
    run("index", files / "corpus.jsonl", "-o", tmp_path / "index")
    loaded = loaded_by([["search", "people", "index"], ["search", "as ADJ as", "index", "--slots"]], tmp_path)
    assert not loaded & {"numba", "pandas", "scipy", "pyarrow", "yaml"}
