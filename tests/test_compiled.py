import math
import os
import sys
import time
from functools import partial

import pytest

import coelm
from coelm.compiled import Allowance
from coelm.compiled.threads import in_order
from coelm.reading.documents import batches
from tests.support import run, sample, spawn

SCRIPT = """
from coelm.compiled import kernel

@kernel
def double(number):
    return 2 * number

print(double(21), len(double._dispatcher.stats.cache_hits))
"""


def test_a_second_process_loads_a_kernel_and_does_not_compile_it(write):
    script = write("script.py", SCRIPT)
    assert [spawn(sys.executable, script).out for _ in range(2)] == ["42 0\n", "42 1\n"]


def test_a_kernel_runs_where_no_cache_can_be_written(write):
    """A file stands where each cache folder would be made, which stops even root."""
    script = write("script.py", SCRIPT)
    obstacle = write("__pycache__", "")
    env = os.environ | dict.fromkeys(("HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"), str(obstacle))
    assert [spawn(sys.executable, script, env=env).out for _ in range(2)] == ["42 0\n", "42 0\n"]


def rows_and_hits(texts, language, inventory):
    corpus = coelm.Corpus.from_texts(texts, language=language)
    return corpus.tag(parse=True).to_csv(), corpus.match(inventory, slots=True).to_csv()


@pytest.mark.parametrize(
    ("language", "inventory", "texts"),
    [
        ("en", "en-named", [each.text[:400] for name in ("fiction", "speeches") for each in sample(name)[:2]]),
        (
            "en",
            "en-idioms",
            ["She'd spilt the beans—at http://a.b/c, e.g. on 1.5.\n\n1) Café ﬁve 😀 “No!” He's gonna."],
        ),
        ("en", "en", ["It is as good as new, and we can't see the end of it."]),
        ("de", "de-trees", ["Er gab dem Kind im Garten einen Apfel, z. B. am 3. Mai."]),
        ("fr", "fr-trees", ["L'homme qu'il a vu au marché vend-il du pain ?"]),
    ],
)
def test_the_interpreter_gives_what_the_compiled_kernels_give(language, inventory, texts, monkeypatch):
    compiled = rows_and_hits(texts, language, inventory)
    monkeypatch.setattr(Allowance, "seconds", math.inf)
    monkeypatch.setattr("coelm.compiled._Compiled._dispatcher", property(lambda self: pytest.fail(self.__name__)))
    assert rows_and_hits(texts, language, inventory) == compiled


def test_a_short_text_is_explained_without_numba():
    script = "import coelm, sys; print(coelm.explain('She elbowed her way out.')); assert 'numba' not in sys.modules"
    assert "mover: She" in spawn(sys.executable, "-c", script).out


def test_threads_keep_the_order_and_an_error_keeps_its_turn():
    def items():
        yield from range(20)
        raise ValueError

    results = []
    with pytest.raises(ValueError):
        results.extend(in_order(lambda number: time.sleep(number % 3 / 500) or number, items(), 3))
    assert results == list(range(20))


@pytest.mark.parametrize("command", [("match", "--format", "jsonl"), ("search", "the ADJ NOUN"), ("tag",), ("count",)])
def test_the_number_of_workers_changes_no_output(command, files, monkeypatch):
    monkeypatch.setattr("coelm.corpus.raw_text.batches", partial(batches, characters=9000))
    one, three = (run(*command, files / "corpus.jsonl", "--workers", workers).out for workers in (1, 3))
    assert one == three and one.count("\n") > 5
