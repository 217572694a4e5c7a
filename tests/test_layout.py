import ast
import sys

import coelm
from tests.support import ROOT, spawn

STANDALONE = ["configuration_coelm", "modeling_coelm", "tokenization_cxg"]
LAYERS = [
    *STANDALONE,
    *"errors progress settings storage hub_cards corpus recipes grammar induction data evaluation trainer".split(),
    *"cxgbert reports workflows cli __main__ __init__".split(),
]


def test_a_layer_imports_only_from_those_above_it():
    for path in (ROOT / "coelm").rglob("*.py"):
        layer = path.relative_to(ROOT / "coelm").parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_text())):
            names = (
                [node.module]
                if isinstance(node, ast.ImportFrom)
                else [a.name for a in node.names]
                if isinstance(node, ast.Import)
                else []
            )
            for package, _, module in (name.partition(".") for name in names):
                if package == "coelm":
                    assert layer not in STANDALONE, path
                    assert not module or LAYERS.index(module.split(".")[0]) <= LAYERS.index(layer), (path, module)


def test_every_public_name_exists():
    assert all(getattr(coelm, name).__name__ == name for name in coelm.__all__)


def test_commands_that_need_no_model_import_no_torch(files, tmp_path):
    corpus = str(files / "corpus.jsonl")
    commands = [
        ["match", corpus],
        ["search", "as ADJ as", corpus],
        ["induce", corpus, "--estimator", "counts", "-o", "inventory"],
        ["browse", "inventory", "-o", "page.html"],
    ]
    script = (
        f"import sys; from coelm.cli.main import main; sys.exit(any(map(main, {commands})) or 'torch' in sys.modules)"
    )
    spawn(sys.executable, "-c", script, cwd=tmp_path)


def test_the_resources_stay_under_12_megabytes():
    assert sum(path.stat().st_size for path in (ROOT / "coelm/resources").rglob("*")) < 12e6
