"""Measures the tables of a study on an index of the six corpora: python -m benchmarks.tables INDEX

It gives the false findings of `compare` between random halves of each corpus, and the time of `count` beside `match`
on an index of the sample.
"""

import sys
import tempfile

import numpy as np

from benchmarks.common import DATA, command, one_thread, report
from coelm import Corpus, Inventory
from coelm.studies.keyness import Group, groups_by, keyness

SPLITS = 40


def false_findings(inventory, group):
    """Return the share of splits with any key construction, and the shares of rows that pass each uncorrected test."""
    rng = np.random.default_rng(0)
    with_key, rows = [], []
    for _ in range(SPLITS):
        halves = np.array_split(rng.permutation(len(group.words)), 2)
        groups = {str(number): Group(group.table[half], group.words[half]) for number, half in enumerate(halves)}
        own = keyness(inventory, groups).rows
        with_key.append(any(row["is_key"] for row in own))
        rows += own
    return {
        "works": len(group.words),
        "splits_with_a_key": np.mean(with_key),
        "rows_with_p_under_5%": np.mean([row["p"] < 0.05 for row in rows]),
        "rows_with_g2_over_3.84": np.mean([abs(row["keyness"]) > 3.84 for row in rows]),
    }


one_thread()
inventory = Inventory.load("en-named")
groups = groups_by(inventory, Corpus(sys.argv[1]).collection, ["file"])
results = {name: false_findings(inventory, group) for name, group in groups.items()}
with tempfile.TemporaryDirectory() as folder:
    Corpus(DATA / "sample").index(folder, workers=1)
    results["cpu_seconds"] = {
        name: command(name, folder, "--format", "csv")[0]["cpu_seconds"] for name in ("count", "match")
    }
report("tables", results, 3)
