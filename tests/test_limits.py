"""Each stated limit works at its value and is refused beyond it, within 2 GB and two minutes of CPU time."""

import gzip
import json
import sys
from itertools import islice, product

import pytest

from coelm.reading.tagset import UPOS
from tests.reading.test_formats import zipped
from tests.support import refusal, run, spawn

MEASURED = """
import os, re, resource, sys
resource.setrlimit(resource.RLIMIT_CPU, (120, 120))
from coelm.cli.main import main
sys.stdout = open(os.devnull, "w")
code = main(sys.argv[1:])
print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1], file=sys.__stdout__)
sys.exit(code)
"""


def megabytes(*command, code=0):
    """Run a command in a process of its own, and return its peak memory and what it said."""
    result = spawn(sys.executable, "-c", MEASURED, *command, code=code)
    return int(result.out) / 1024, result.err


def filled(size):
    return ("of the old sea " * (size // 15 + 1))[:size]


def patterns(count):
    return "\n".join(map(" ".join, islice(product(sorted(UPOS), repeat=5), count)))


def sentence(lines):
    return "".join(f"{n}\tsea\t_\tNOUN\tNN\t_\t_\t_\t_\t_\n" for n in range(1, lines + 1))


def blanks(size):
    return (b" " * 999 + b"\n") * (size // 1000) + b" " * (size % 1000)


LARGE = {
    "line": (64_000_000, "a.txt", lambda size: filled(size) + "\n"),
    "sentence": (1_000_000, "a.conllu", sentence),
    "inventory": (500_000, "patterns.txt", patterns),
    "gzip": (100_000_000, "a.jsonl.gz", lambda size: gzip.compress(blanks(size), 6)),
    "zip": (100_000_000, "a.zip", lambda size: zipped({"a.jsonl": blanks(size)})),
}


@pytest.mark.parametrize("name", [pytest.param(name, marks=[pytest.mark.slow] * (name != "zip")) for name in LARGE])
def test_a_large_input_works_at_its_limit_and_is_refused_beyond_it(name, write):
    limit, file_name, make = LARGE[name]
    flags = ["--inventory", write("few.txt", "the old NOUN of the old NOUN ADJ")]
    for size, code in ((limit, 0), (limit + 1, 2)):
        path = write(file_name, make(size))
        command = (
            ["match", write("b.txt", "We left."), "--inventory", path]
            if name == "inventory"
            else ["match", path, *flags]
        )
        peak, said = megabytes(*command, code=code)
        assert peak < 2000
        assert (f"over {limit:,}" in said and file_name in said) == bool(code)


SMALL = {
    "slots": (32, "p.txt", lambda size: "NOUN " * size),
    "XML depth": (1000, "a.xml", lambda size: "<a>" * size + "x" + "</a>" * size),
    "entity": (1000, "a.xml", lambda size: f'<!DOCTYPE a [<!ENTITY e "{"x" * size}">]><a>&e;</a>'),
}


@pytest.mark.parametrize("name", SMALL)
def test_a_small_limit_is_exact(name, write):
    limit, file_name, make = SMALL[name]
    command = ["match", write("b.txt", "We left."), *["--inventory"] * (name == "slots")]
    run(*command, write(file_name, make(limit)))
    assert file_name in refusal(*command, write(file_name, make(limit + 1)))


def test_a_search_may_span_100_words(write):
    text = write("a.txt", "go " + "on " * 98 + "now")
    assert json.loads(run("search", "go ...{98} now", text, "--json").out)["hits"] == 1
    assert "100 words" in refusal("search", "go ...{99} now", text)


def test_json_may_be_nested_500_deep(write):
    def nested(depth):
        return write("a.jsonl", '{"text": "as big as", "deep": ' + "[" * depth + "]" * depth + "}")

    assert "as big as" in run("search", "as ADJ as", nested(500), "--format", "csv").out
    assert "nested too deeply" in refusal("match", nested(5000))


def test_a_recipe_may_have_100_000_characters(files, write):
    command = ["train", files / "absent", "-o", files / "never", "--recipe"]
    assert "does not exist" in refusal(*command, write("r.yaml", "seed: 1\n#".ljust(100_000, "x")))
    assert "over 100,000" in refusal(*command, write("r.yaml", "seed: 1\n#".ljust(100_001, "x")))


def test_an_inventory_may_have_100_matches_at_a_word(write):
    command = ["count", write("a.conllu", sentence(10_000)), "--inventory"]
    rows = [" ".join(slots) for length in (3, 4) for slots in product(("sea", "NOUN", "NN"), repeat=length)]
    run(*command, write("p.txt", "\n".join(rows[:100])))
    assert "over 100 matches" in refusal(*command, write("p.txt", "\n".join(rows[:101])))
