import json
import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from coelm.data.shards import AnnotatedCorpus
from coelm.data.spans import Spans
from coelm.reading.sources import Source
from tests.support import COELM, TINY, conllu, refusal, run, spawn


@pytest.fixture
def command(files, tmp_path):
    return [
        "annotate",
        files / "corpus.jsonl",
        "--inventory",
        files / "patterns.txt",
        "--vocab-size",
        500,
        "-o",
        tmp_path / "a",
    ]


def rows(folder):
    return [AnnotatedCorpus(folder).load(split)["corpus"][:] for split in ("train", "heldout")]


def test_held_out_text_is_whole_works(annotated_folder):
    train, heldout = ({name.partition("#")[0] for name in split["id"]} for split in rows(annotated_folder))
    assert heldout and not train & heldout


def test_a_stopped_run_annotates_only_what_is_missing(command, annotated_folder, tmp_path, monkeypatch):
    annotate = AnnotatedCorpus.annotate

    def failing(corpus, shard):
        if shard.startswith("heldout"):
            raise OSError(28, "No space left on device")
        annotate(corpus, shard)

    with monkeypatch.context() as patch:
        patch.setattr(AnnotatedCorpus, "annotate", failing)
        refusal(*command, "--workers", 1)
    assert "not annotated to the end" in refusal("train", tmp_path / "a", "-o", tmp_path / "m", *TINY)
    assert "Annotating 1 of 2 shards" in run(*command, "--executor", "local", "--workers", 1).err
    assert rows(tmp_path / "a") == rows(annotated_folder)


def test_forked_workers_give_the_same_rows(command, annotated_folder, tmp_path, monkeypatch):
    monkeypatch.setattr("coelm.data.text_shards.GROUP_CHARACTERS", 20_000)
    assert "of 2 shards" not in run(*command, "--workers", 2).err
    assert rows(tmp_path / "a") == rows(annotated_folder)


@pytest.fixture
def with_copies(files, texts, write):
    """Two corpora with exact copies, near copies, copies of those, and texts that are too short to sign."""
    rng = random.Random(0)
    rows = list(texts)
    for _ in range(80):
        words = rng.choice(rows).split()
        for _ in range(rng.choice([0, 3, 8, 12])):
            words[rng.randrange(len(words))] = "other"
        rows += [" ".join(words), rng.choice(["Yes.", "No."])]
    halves = (rows[::3], rows[1::3] + rows[2::3])
    paths = [
        write(f"{name}.jsonl", "\n".join(json.dumps({"text": text}) for text in half))
        for name, half in zip(("corpus", "more"), halves, strict=True)
    ]
    return ["annotate", *paths, "--inventory", files / "patterns.txt", "--vocab-size", 300, "--deduplicate"]


@pytest.mark.parametrize(("kind", "workers"), [("exact", 1), ("near", 2)])
def test_local_workers_drop_the_same_copies_and_give_the_same_rows(kind, workers, with_copies, tmp_path, monkeypatch):
    monkeypatch.setattr("coelm.data.text_shards.GROUP_CHARACTERS", 50_000)
    run(*with_copies, kind, "-o", tmp_path / "alone", "--workers", 1)
    run(*with_copies, kind, "-o", tmp_path / "shared", "--executor", "local", "--workers", workers)
    alone, shared = (AnnotatedCorpus(tmp_path / name) for name in ("alone", "shared"))
    assert shared.manifest == alone.manifest
    assert shared.load("train")["more"][:] == alone.load("train")["more"][:]
    assert rows(shared.folder) == rows(alone.folder)
    duplicates = sum(corpus["duplicates"] for corpus in alone.manifest["corpora"].values())
    texts = [tuple(document.text.split()) for path in with_copies[1:3] for document in Source(path)]
    exact_copies = len(texts) - len(set(texts))
    assert duplicates == exact_copies if kind == "exact" else duplicates > exact_copies + 10
    assert not list(tmp_path.glob(".shared*"))


def test_conllu_is_marked_by_its_own_words_and_tags_as_match_marks_it(write, tmp_path):
    sentences = [f"Il/PRON/P vient/VERB/V de/ADP/E le/DET/D port/NOUN/N {n}/NUM/X" for n in range(200)]
    text = conllu(*sentences).replace("3\tde", "3-4\tdu" + "\t_" * 8 + "\n3\tde")
    flags = [write("corpus.conllu", text), "--inventory", write("patterns.txt", "VERB de le NOUN\nPRON VERB")]
    run("annotate", *flags, "--vocab-size", 300, "-o", tmp_path / "a")
    corpus = AnnotatedCorpus(tmp_path / "a")
    row = corpus.load("train")["corpus"].with_format("numpy")[0]
    spans = zip(*Spans.unpack(row["construct_spans"], row["construct_ids"]), strict=True)
    marked = [corpus.tokenizer.decode(row["input_ids"][start : start + length]).strip() for start, length, _ in spans]
    matched = json.loads(run("match", *flags, "--format", "jsonl").out.splitlines()[0])["constructs"]
    assert marked == [construct["text"] for construct in matched] == ["Il vient", "vient du port"]


def test_shards_grow_with_the_corpus_and_few_are_open_at_once(command, annotated_folder, tmp_path, monkeypatch):
    monkeypatch.setattr("coelm.data.text_shards.GROUP_CHARACTERS", 1000)
    monkeypatch.setattr("coelm.data.text_shards._MOST_SHARDS", 20)
    monkeypatch.setattr("coelm.data.packing._MOST_OPEN_SHARDS", 2)
    run(*command, "--workers", 1)
    assert 5 < len(list(tmp_path.glob("a/data/*"))) <= 22
    ring, whole = (AnnotatedCorpus(folder).rings("train")["corpus"] for folder in (tmp_path / "a", annotated_folder))
    np.testing.assert_equal(ring.window(5000, len(whole)), whole.window(5000, len(whole)))
    assert Path("/proc/self/maps").read_text().count(str(tmp_path / "a/data")) == 2


@pytest.mark.parametrize(
    "name", ["data/train-000-000000.arrow", "data/heldout-000-000000.arrow", "index/train-000.bin"]
)
@pytest.mark.parametrize(
    "damage", [lambda data: data[:-8], lambda data: data[:-2] + b"x" + data[-1:]], ids=["cut", "changed"]
)
def test_a_damaged_shard_is_refused_by_name(name, damage, annotated_folder, tmp_path):
    path = shutil.copytree(annotated_folder, tmp_path / "a") / name
    path.write_bytes(damage(path.read_bytes()))
    assert Path(name).stem in refusal("train", tmp_path / "a", "-o", tmp_path / "m", *TINY)


@pytest.mark.slow
def test_ray_on_loopback_gives_the_same_rows(command, annotated_folder, tmp_path):
    """In a network of its own, since Ray would look for a cloud's services."""
    alone = ["unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
    if not shutil.which("unshare") or subprocess.run([*alone, "true"], capture_output=True).returncode:
        pytest.skip("no network namespace can be made here")
    spawn(*alone, *COELM, *command, "--executor", "ray", "--workers", 2)
    assert rows(tmp_path / "a") == rows(annotated_folder)


def test_slurms_jobs_give_the_same_rows(command, annotated_folder, write, tmp_path, monkeypatch):
    """Stand-ins for Slurm's programs queue the jobs, which the test then runs."""
    programs = {
        "sbatch": f'for last; do :; done\n(echo "$@"; cat "$last") >> {tmp_path}/jobs\necho Submitted batch job 7',
        "srun": 'while [ "${1#-}" != "$1" ]; do [ "$1" = -n ] && shift; shift; done\nexec "$@"',
        "scontrol": "echo localhost",
    }
    for name, script in programs.items():
        write(f"bin/{name}", f"#!/bin/sh\n{script}\n").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")
    slurm = [*command, "--executor", "slurm", "--workers", 1, "--executor-option", "partition=cpu"]
    slurm += ["--deduplicate", "exact"]
    task = {"SLURM_ARRAY_TASK_ID": "0", "RUN_OFFSET": "0", "SLURM_JOB_ID": "7", "SLURM_NODELIST": "localhost"}

    for queued in ([".a.duplicates/logs/sign", ".a.duplicates/logs/search"], ["a/logs"]):
        assert "submitted" in run(*slurm).out
        for logs in queued:
            spawn("bash", tmp_path / logs / "launch_script.slurm", env=os.environ | task)
    jobs = (tmp_path / "jobs").read_text()
    assert "#SBATCH --partition=cpu" in jobs and "--dependency=afterok:7" in jobs and sys.prefix in jobs
    assert "Annotated" in run(*slurm).out
    assert rows(tmp_path / "a") == rows(annotated_folder)


def test_duplicates_are_counted(files, write, tmp_path):
    twice = write("twice.jsonl", "\n".join([(files / "corpus.jsonl").read_text()] * 2))
    run("annotate", twice, "--vocab-size", 300, "--deduplicate", "near", "-o", tmp_path / "a")
    assert json.loads((tmp_path / "a/coelm.json").read_text())["corpora"]["twice"]["duplicates"] == 40


def test_a_broken_line_leaves_no_output(files, write, tmp_path):
    broken = write("broken.jsonl", (files / "corpus.jsonl").read_text() + '\n{"text": ')
    assert "broken.jsonl, line 41" in refusal("annotate", broken, "-o", tmp_path / "a")
    assert not (tmp_path / "a").exists()


def test_a_tokenizer_for_another_inventory_is_refused(files, annotated_folder, tmp_path):
    flags = ["--inventory", "en", "--tokenizer", annotated_folder / "tokenizer"]
    message = refusal("annotate", files / "corpus.jsonl", *flags, "-o", tmp_path)
    assert AnnotatedCorpus(annotated_folder).inventory.fingerprint in message and "this inventory is" in message
