"""What the benchmarks share. Run one from the repository's root with: python -m benchmarks.NAME"""

import csv
import json
import os
import re
import subprocess
import sys
import time
from itertools import cycle
from pathlib import Path
from threading import Thread

from coelm.reading.sources import Source

DATA = Path(os.environ.get("COELM_DATA", Path(__file__).parents[2] / "shared" / "data"))
CORPORA = sorted((DATA / "corpora").glob("*.jsonl.gz"))
TREEBANK = DATA / "treebank" / "en_ewt-ud-dev.conllu.gz"
RESULTS = Path(__file__).parent / "results"
LABELS = Path(__file__).parent / "labels"
AUTHORS = DATA / "inventories" / "cxglearner-en-1.0.txt"


def one_thread():
    """Limit the libraries to one thread. Call this before torch or tokenizers is imported."""
    os.environ |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "TOKENIZERS_PARALLELISM": "false"}


def documents(path, words):
    """Yield a corpus's first documents, until they hold this many words. A corpus that is too short is repeated."""
    for document in cycle(Source(path)):
        if words <= 0:
            return
        words -= document.size
        yield document


def mixed(words):
    """Return documents with this many words, in equal shares from the six domains."""
    return [document for path in CORPORA for document in documents(path, words // len(CORPORA))]


def labels_of(name):
    """Return the rows of a table in labels/ whose first line names its columns."""
    with (LABELS / f"{name}.tsv").open() as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def write_corpus(path, rows):
    with path.open("w") as file:
        file.writelines(json.dumps({"id": f"{n}#0", "text": row.text}) + "\n" for n, row in enumerate(rows))
    return path


def cpu_seconds(*works, repeats=3):
    """Return the least CPU time of each function. They take turns, so that a busy spell slows them all alike."""
    best = [float("inf")] * len(works)
    for _ in range(repeats):
        for number, work in enumerate(works):
            start = time.process_time()
            work()
            best[number] = min(best[number], time.process_time() - start)
    return best


def command(*words, module="coelm"):
    """Run a command in a new process. Return its seconds, CPU seconds and peak megabytes, and the end of its output."""
    start = time.perf_counter()
    with subprocess.Popen([sys.executable, "-m", module, *map(str, words)], stdout=subprocess.PIPE) as process:
        out = b""
        peak = _PeakMemory(process.pid)
        while chunk := process.stdout.read(1 << 16):
            out = out[-(1 << 16) :] + chunk
        _, status, usage = os.wait4(process.pid, 0)
    assert not status, words
    figures = {"seconds": time.perf_counter() - start, "cpu_seconds": usage.ru_utime + usage.ru_stime}
    return figures | {"megabytes": peak.megabytes}, out.decode(errors="replace")


class _PeakMemory:
    """Watches a process's peak memory in /proc. A child's ru_maxrss would not do, since it starts at its parent's."""

    def __init__(self, pid):
        self.megabytes = 0
        Thread(target=self._watch, args=(Path(f"/proc/{pid}/status"),), daemon=True).start()

    def _watch(self, status):
        try:
            while found := re.search(r"VmHWM:\s*(\d+)", status.read_text()):
                self.megabytes = int(found[1]) // 1024
                time.sleep(0.05)
        except OSError:
            pass


def report(name, results, digits=4):
    """Print the results and write them to results/NAME.json, rounded to this many significant digits."""
    text = json.dumps(json.loads(json.dumps(results), parse_float=lambda x: float(f"{float(x):.{digits}g}")), indent=1)
    (RESULTS / f"{name}.json").write_text(text + "\n")
    print(text)
