"""No command deletes a file of the user's: neither one that lies in its output folder, nor an input."""

import json
import shutil

import pytest

from coelm import Corpus
from coelm.cli.main import build_parser
from coelm.errors import CoelmError
from coelm.storage.own_files import foreign_files, may_write
from tests.support import ROOT, TINY, TINY_BERT, refusal, run

QUICK = [*TINY, "--max-steps", 2, "--save-steps", 1, "--final-tokens", 500]
INDUCTION = ["--estimator", "counts", "--size", 30]
FOLDERS = {
    "index": ["index", "CORPUS"],
    "induce": ["induce", "CORPUS", *INDUCTION],
    "filter": ["filter", "CORPUS", "--inventory", "PATTERNS"],
    "annotate": ["annotate", "CORPUS", "--inventory", "PATTERNS", "--vocab-size", 300],
    "train": ["train", "ANNOTATED", *QUICK],
    "run": ["run", "CORPUS", *INDUCTION, "--vocab-size", 300, *QUICK],
    "ablate": [
        "ablate",
        "ANNOTATED",
        *QUICK,
        "--seeds",
        1,
        "--arms",
        "paper",
        "--no-probe",
        "--learning-rates",
        "4e-3",
    ],
    "export": ["export", "MODEL"],
    "tasks": ["tasks"],
    "train-writer": ["train-writer", "CORPUS", "--inventory", "PATTERNS", "--base", "BASE", "--max-steps", 1],
    "inventory import": ["inventory", "import", "JSON"],
    "cxgbert documents": ["cxgbert", "documents", "CORPUS", "--inventory", "PATTERNS", "--bands", "2+"],
    "cxgbert pairs": ["cxgbert", "pairs", "CORPUS", "--inventory", "PATTERNS", "--bands", "2+"],
    "cxgbert pretrain": ["cxgbert", "pretrain", "DOCUMENTS", "--corpus", "base", *TINY_BERT, "--max-steps", 2],
}
FILES = {
    "browse": ["browse", "PATTERNS"],
    "inventory describe": ["inventory", "describe", "PATTERNS", "--on", "CORPUS"],
    **{
        name: [name, "as ADJ as", "CORPUS"]
        for name in "search collexemes collocates variants productivity misses".split()
    },
    "sketch": ["sketch", "give", "CORPUS", "--inventory", "PATTERNS"],
    "count": ["count", "CORPUS", "--inventory", "PATTERNS"],
    "compare": ["compare", "CORPUS", "--by", "id", "--inventory", "PATTERNS"],
    "train-tagger": ["train-tagger", "CORPUS"],
    "evaluate": ["evaluate", "MODEL", "--pairs", "CORPUS"],
    "profile": ["profile", "MODEL", "--on", "CORPUS", "--inventory", "PATTERNS"],
    "probe": ["probe", "MODEL", "--on", "CORPUS", "--inventory", "PATTERNS"],
}


@pytest.fixture(scope="module")
def documents(files, model_folder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("documents") / "out"
    run(
        "cxgbert",
        "documents",
        files / "corpus.jsonl",
        "--inventory",
        files / "patterns.txt",
        "--bands",
        "2+",
        "-o",
        folder,
    )
    run("export", model_folder, "-o", folder.with_name("base"))
    return folder


@pytest.fixture
def inputs(files, annotated_folder, model_folder, documents, write):
    return {
        "CORPUS": files / "corpus.jsonl",
        "PATTERNS": files / "patterns.txt",
        "ANNOTATED": annotated_folder,
        "MODEL": model_folder,
        "BASE": documents.with_name("base"),
        "JSON": write("theirs.json", '{"as--<ADJ>--as": 1}'),
        "DOCUMENTS": documents,
    }


def test_every_command_that_writes_is_listed():
    def with_output(parser, words):
        parser.format_help()
        if "--output" in parser._option_string_actions:
            yield " ".join(words)
        for action in parser._subparsers._group_actions if parser._subparsers else ():
            for name, command in action.choices.items():
                yield from with_output(command, [*words, name])

    assert set(with_output(build_parser(), [])) == {*FOLDERS, *FILES, "demo"}


@pytest.mark.parametrize("name", FOLDERS)
def test_overwriting_keeps_what_the_user_put_in_the_output(name, inputs, tmp_path):
    output = tmp_path / "out"
    command = [inputs.get(word, word) for word in (*FOLDERS[name], "-o", output)]
    run(*command)
    assert foreign_files(output) == []
    notes = [folder / "notes.txt" for folder in (output, *output.rglob("*"), output / "mine") if not folder.is_file()]
    kind = json.loads((output / "coelm.json").read_text())["format"]
    in_parts = [path for path in notes if may_write(kind, path.relative_to(output).as_posix())]
    for path in in_parts[:1]:  # A part, such as a model's inventory, is replaced whole or not at all.
        path.write_text("mine")
        assert "is in the way" in refusal(*command, "--overwrite")
        path.unlink()
    notes = [path for path in notes if path not in in_parts]
    (output / "mine").mkdir()
    for path in notes:
        path.write_text("mine")
    run(*command, "--overwrite")
    assert [path.read_text() for path in notes] == ["mine"] * len(notes)
    assert sorted(output / name for name in foreign_files(output)) == sorted(notes)


@pytest.mark.parametrize("name", [*FOLDERS, *FILES])
def test_an_output_may_not_be_an_input_or_hold_one(name, inputs, tmp_path):
    words = (FOLDERS | FILES)[name]
    for number, kind in enumerate(word for word in words if word in inputs):
        output = shutil.copytree(ROOT / "tests/stored/v3/inventory", tmp_path / str(number))
        copy = (shutil.copytree if inputs[kind].is_dir() else shutil.copy)(
            inputs[kind], output / f"my-{inputs[kind].name}"
        )
        command = [(inputs | {kind: copy}).get(word, word) for word in words]
        assert "could delete the input" in refusal(*command, "-o", output if name in FOLDERS else copy, "--overwrite")
        assert copy.exists()


def test_a_table_of_metadata_and_a_tagger_are_inputs_too(write, tmp_path):
    text, output = write("a.txt", "It was as cold as ice."), tmp_path / "index"
    run("index", text, "-o", output)
    table = write("index/m.csv", "file,year\na.txt,1900\n")
    tagger = write("index/t.safetensors", "")
    assert "m.csv" in refusal("index", text, "--metadata", table, "-o", output, "--overwrite")
    assert "t.safetensors" in refusal("index", text, "--tagger", tagger, "-o", output, "--overwrite")
    with pytest.raises(CoelmError, match=r"m\.csv"):
        Corpus(text, metadata=table).index(output, overwrite=True)


def test_a_failed_run_leaves_a_folder_whose_new_files_are_safe(write, tmp_path):
    refusal("index", write("bad.jsonl", '{"body": "x"}'), "-o", tmp_path / "out")
    notes = write("out/notes.txt", "Mine.")
    assert "did not write" in refusal("index", write("a.txt", "It was as cold as ice."), "-o", tmp_path / "out")
    assert notes.read_text() == "Mine."


def test_a_file_in_the_way_of_a_new_one_is_not_replaced(write, files, tmp_path):
    run("index", write("a.txt", "It was as cold as ice."), "-o", tmp_path / "out")
    readme = write("out/README.md", "Mine.")
    assert "README.md" in refusal("induce", files / "corpus.jsonl", "-o", tmp_path / "out", "--overwrite")
    assert readme.read_text() == "Mine."
