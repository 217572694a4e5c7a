"""Counts en-named in the six corpora, for the measures of `coelm count --wide`: python -m scripts.norms [INDEX]"""

import sys

from benchmarks.common import CORPORA
from coelm import Corpus, Inventory
from coelm.studies.norms import NAMED_NORMS, Norms
from coelm.studies.work_counts import WorkCounts

inventory = Inventory.load("en-named")
Norms.of(inventory, WorkCounts(inventory, Corpus(sys.argv[1:] or CORPORA).collection, verbs=True)).save(NAMED_NORMS)
