import json
import os
import shutil
import subprocess
import sys

import pytest

from coelm.data.shards import AnnotatedCorpus
from tests.support import COELM, TINY, refusal, run, spawn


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
    monkeypatch.setattr("coelm.data.shards.SHARD_CHARACTERS", 20_000)
    assert "of 2 shards" not in run(*command, "--workers", 2).err
    assert rows(tmp_path / "a") == rows(annotated_folder)


def test_local_processes_give_the_same_rows(command, annotated_folder, tmp_path):
    spawn(*COELM, *command, "--executor", "local", "--workers", 2)
    assert rows(tmp_path / "a") == rows(annotated_folder)


def test_ray_on_loopback_gives_the_same_rows(command, annotated_folder, tmp_path):
    """In a network of its own, since Ray would look for a cloud's services."""
    alone = ["unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
    if not shutil.which("unshare") or subprocess.run([*alone, "true"], capture_output=True).returncode:
        pytest.skip("no network namespace can be made here")
    spawn(*alone, *COELM, *command, "--executor", "ray", "--workers", 2)
    assert rows(tmp_path / "a") == rows(annotated_folder)


def test_the_slurm_script_gives_the_same_rows(command, annotated_folder, write, tmp_path, monkeypatch):
    write(
        "bin/sbatch", f'#!/bin/sh\nfor last; do :; done\ncat "$last" >> {tmp_path}/job.sh\necho Submitted batch job 7\n'
    ).chmod(0o755)
    write(
        "bin/srun", '#!/bin/sh\nwhile [ "${1#-}" != "$1" ]; do [ "$1" = -n ] && shift; shift; done\nexec "$@"\n'
    ).chmod(0o755)
    write("bin/scontrol", "#!/bin/sh\necho localhost\n").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")
    slurm = ["--executor", "slurm", "--workers", 1, "--executor-option", "partition=cpu"]
    assert "submitted" in run(*command, *slurm).out
    script = (tmp_path / "job.sh").read_text()
    assert "#SBATCH --partition=cpu" in script and "--array=0-0" in script and sys.prefix in script
    spawn(
        "bash",
        tmp_path / "a/logs/launch_script.slurm",
        env=os.environ
        | {"SLURM_ARRAY_TASK_ID": "0", "RUN_OFFSET": "0", "SLURM_JOB_ID": "7", "SLURM_NODELIST": "localhost"},
    )
    assert "Annotated" in run(*command, *slurm).out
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
    message = refusal("annotate", files / "corpus.jsonl", "--tokenizer", annotated_folder / "tokenizer", "-o", tmp_path)
    assert AnnotatedCorpus(annotated_folder).inventory.fingerprint in message and "this inventory is" in message
