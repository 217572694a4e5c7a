import gzip
import os
import re
import resource
import signal
import subprocess
import sys

import pytest

from coelm.cli.main import COMMANDS
from coelm.storage import RESOURCES
from tests.support import COELM, refusal, run, spawn


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(command):
    assert f"usage: coelm {command}" in run(command, "--help").out


def test_an_unknown_flag_suggests_the_right_one():
    assert "Did you mean --format" in refusal("match", "-", "--fromat", "csv")


@pytest.mark.parametrize("command", ["run", "induce"])
@pytest.mark.parametrize(
    ("text", "message"), [(None, "does not exist"), ("", "a.txt (is empty|has 0)"), ("Few words. " * 400, "too few")]
)
def test_a_missing_empty_or_small_corpus_is_refused_before_any_work(write, tmp_path, command, text, message):
    path = tmp_path / "a.txt" if text is None else write("a.txt", text)
    assert re.search(message, refusal(command, path, "-o", tmp_path / "out"))
    assert [entry.name for entry in tmp_path.iterdir()] == ["a.txt"] * (text is not None)


@pytest.mark.parametrize("command", ["run", "induce", "annotate"])
def test_a_folder_of_other_work_is_left_alone(files, write, tmp_path, command):
    notes = write("out/notes.txt", "Mine.")
    assert "did not write" in refusal(command, files / "corpus.jsonl", "-o", notes.parent, "--overwrite")
    assert list(notes.parent.iterdir()) == [notes]


def test_overwriting_never_deletes_an_input(annotated_folder, model_folder):
    for command, folder in (("train", annotated_folder), ("export", model_folder)):
        assert "could delete the input" in refusal(command, folder, "-o", folder, "--overwrite")


def test_a_missing_extra_is_named(files, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "datasketch", None)
    assert "[dedup]" in refusal("annotate", files / "corpus.jsonl", "--deduplicate", "near", "-o", tmp_path)


@pytest.mark.parametrize(
    "stop", [lambda p: p.stdout.close(), lambda p: p.send_signal(signal.SIGINT)], ids=["head", "Ctrl-C"]
)
def test_an_early_end_is_quiet(stop):
    def listen():  # a shell's background job ignores SIGINT
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COELM, "match", RESOURCES / "sample"], preexec_fn=listen, **pipes) as process:
        process.stdout.readline()
        stop(process)
        assert process.wait(60) in (0, 130) and b"Traceback" not in process.stderr.read()


def capped(*words, code=2):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))

    return spawn(*COELM, *words, code=code, preexec_fn=cap, env=os.environ | {"OPENBLAS_NUM_THREADS": "1"})


@pytest.mark.parametrize("name", ["a.txt.gz", "a.jsonl.gz", "a.csv.gz"])
def test_a_line_of_ten_gigabytes_is_refused_in_two_of_memory(write, name):
    assert "line 1 has over" in capped("match", write(name, gzip.compress(b"a " * 50_000_000) * 100)).err


def test_too_many_patterns_are_refused_in_two_gigabytes(write):
    patterns = write("p.txt.gz", gzip.compress(b"as ADJ as\n" * 10_000_000) * 100)
    assert "over 500,000 patterns" in capped("inventory", "list", patterns).err


def test_too_many_matches_at_one_word_are_refused_in_two_gigabytes(write):
    patterns = write(
        "p.txt", "\n".join(" ".join(("the", "DET")[n >> bit & 1] for bit in range(13)) for n in range(2**13))
    )
    assert "at one word" in capped("match", write("a.txt", "the " * 200_000), "--inventory", patterns).err
