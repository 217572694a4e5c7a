import subprocess
import sys

import pytest

import coelm
from tests.support import refusal, run

HOLD = """
import sys, pathlib
from coelm.storage.locks import one_writer
with one_writer(pathlib.Path(sys.argv[1])):
    print(flush=True)
    input()
"""


def test_a_second_writer_is_refused_and_a_killed_one_leaves_no_lock(tmp_path):
    page = tmp_path / "out"
    with subprocess.Popen([sys.executable, "-c", HOLD, page], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as writer:
        writer.stdout.readline()
        assert f"being written by process {writer.pid} on" in refusal("browse", "en", "-o", page)
        assert "being written" in refusal("browse", "en", "-o", page / "inside.html")
        with pytest.raises(coelm.CoelmError, match="being written"):
            coelm.Inventory.from_patterns(["as ADJ as"]).save(page)
        writer.kill()
    coelm.Inventory.from_patterns(["as ADJ as"]).save(page)
    assert [path.name for path in tmp_path.iterdir()] == ["out"]
    run("inventory", "list", page)
