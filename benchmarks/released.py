"""Times commands beside those of release 0.2.0, in one run: python -m benchmarks.released FOLDER [PART...]

The parts are queries, commands, demo, cores and app. The last two measure wall time, so they need an idle machine.
"""

import io
import os
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import redirect_stderr, redirect_stdout
from functools import cache
from pathlib import Path
from statistics import median
from tempfile import mkdtemp

import requests

from benchmarks.common import CORPORA, cpu_seconds, mixed, one_thread, report, write_corpus
from coelm import Inventory
from coelm.cli.main import main

RELEASE = "c22844a"
ROOT = Path(__file__).parents[1]
QUERIES = [
    ["umbrella"],
    ["as ADJ as"],
    ["{take} ...{1,3} into account"],
    ["*ness"],
    ["DET ADJ NOUN"],
    ["VERB IOBJ OBJ"],
    ["way", "--inventory", "en-named"],
]
EXPLAIN = ["explain", "--text", "She elbowed her way out, and then spilled the beans."]


@cache
def trees():
    """Return the folders of the released code and of today's."""
    if not (released := FOLDER / "released").exists():
        released.mkdir(parents=True)
        subprocess.run(f"git archive {RELEASE} coelm | tar x -C '{released}'", shell=True, check=True, cwd=ROOT)
    return {"released": released, "today": ROOT}


def timed(tree, *words, **environment):
    """Return the CPU seconds and the wall seconds of a command, with its children's."""
    start = time.perf_counter()
    command = [sys.executable, "-m", "coelm", *map(str, words)]
    with (FOLDER / "out").open("w") as out:
        process = subprocess.Popen(command, cwd=trees()[tree], env=os.environ | environment, stdout=out, stderr=out)
        _, status, usage = os.wait4(process.pid, 0)
    assert not status, (FOLDER / "out").read_text()[-2000:]
    return usage.ru_utime + usage.ru_stime, time.perf_counter() - start


def compared(work, repeats=2):
    """Return the least CPU seconds of each tree, which take turns, and how many times as fast today's is."""
    rounds = [[work(tree)[0] for tree in trees()] for _ in range(repeats)]
    released, today = map(min, zip(*rounds, strict=True))
    return {"released": released, "today": today, "ratio": released / today}


def index(tree):
    if not (FOLDER / f"{tree}.index").exists():
        timed(tree, "index", *CORPORA, "-o", FOLDER / f"{tree}.index")
    return FOLDER / f"{tree}.index"


def queries():
    results = {}
    for words in QUERIES:

        def in_this_process(words=words):
            with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
                main(["search", *words, str(index("today")), "--workers", "1"])

        results[words[0]] = compared(lambda tree, words=words: timed(tree, "search", *words, index(tree)), 3)
        (results[words[0]]["without_start_up"],) = cpu_seconds(in_this_process)
    return results


def commands():
    def first_explain(tree):
        return timed(tree, *EXPLAIN, NUMBA_CACHE_DIR=mkdtemp(dir=FOLDER), XDG_CACHE_HOME=mkdtemp(dir=FOLDER))

    corpus = write_corpus(FOLDER / "corpus.jsonl", mixed(2_000_000))
    return {
        "first explain": compared(first_explain, 1),
        "later explain": compared(lambda tree: timed(tree, *EXPLAIN), 4),
        "match": compared(lambda tree: timed(tree, "match", corpus, "--inventory", "en", "--format", "jsonl")),
        "tag": compared(lambda tree: timed(tree, "tag", corpus, "--parse")),
    }


def demo():
    bits = {}

    def run(tree):
        figures = timed(tree, "demo", "-o", FOLDER / f"{tree}.demo", "--overwrite", "--workers", 1)
        bits[tree] = float(re.findall(r"\n  all +([\d.]+)", (FOLDER / "out").read_text())[-1])
        return figures

    return compared(run, 1) | {"scores": bits}


def cores():
    corpus = write_corpus(FOLDER / "corpus.jsonl", mixed(12_000_000))
    small = write_corpus(FOLDER / "small.jsonl", mixed(300_000))
    works = [
        ["search", "VERB IOBJ OBJ", corpus],
        ["match", corpus, "--format", "jsonl"],
        ["count", corpus],
        ["filter", corpus, "--pattern", "VERB IOBJ OBJ", "-o", FOLDER / "filtered", "--overwrite"],
        ["tag", corpus, "--parse"],
    ]
    results = {}
    for words in works:
        timed("today", *(small if word == corpus else word for word in words))  # This compiles the kernels.
        two, one = (timed("today", *words, "--workers", workers)[1] for workers in (2, 1))
        results[words[0]] = {"one": one, "two": two, "ratio": one / two}
    return results


def app():
    """Return the seconds until a first page of hits has come, for words that were not asked for before."""
    words = ["serve", index("today"), "--folder", FOLDER / "app", "--no-browser", "--port", "0"]
    with subprocess.Popen([sys.executable, "-m", "coelm", *words], stdout=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout.readline().strip().replace("/?", "/search?")
            session = requests.Session()
            session.trust_env = False

            def page(query, kind=""):
                answer = session.get(address, params={"q": query, "as": kind})
                answer.raise_for_status()
                return answer.elapsed.total_seconds()

            time.sleep(20)  # The app loads its kernels, and indexes the sample.
            page("dog"), page("passive", "name")
            common = ["the", "of", "government", "house", "umbrella", "zebra", "quickly", "went", "qwerty", "love"]
            plain = {word: page(word) for word in common}
            named = {name: page(name, "name") for name in Inventory.load("en-named").labels}
            with ThreadPoolExecutor(30) as pool:
                together = list(pool.map(page, common * 3))
        finally:
            server.terminate()
    return {
        "words": {"median": median(plain.values()), "slowest": max(plain.values())},
        "named": {"median": median(named.values()), "within_a_second": sum(each < 1 for each in named.values())},
        "slowest": dict(sorted(named.items(), key=lambda item: -item[1])[:12]),
        "slowest_of_thirty_at_once": max(together),
    }


if __name__ == "__main__":
    one_thread()
    FOLDER = Path(sys.argv[1]).resolve()
    FOLDER.mkdir(parents=True, exist_ok=True)
    for part in sys.argv[2:] or ["queries", "commands", "demo", "cores", "app"]:
        report(f"released-{part}", globals()[part](), 3)
