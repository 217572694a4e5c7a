"""Describes the entries of en-trees for `inventory describe` and `browse`: python -m scripts.portraits INDEX

INDEX holds the six corpora.
"""

import gzip
import json
import sys

from coelm import Corpus, Inventory
from coelm.studies.portraits import STORED, portraits

if __name__ == "__main__":
    inventory = Inventory.load("en-trees")
    stored = {"fingerprint": inventory.fingerprint, "rows": portraits(inventory, Corpus(sys.argv[1]).collection).rows}
    STORED.write_bytes(gzip.compress(json.dumps(stored, ensure_ascii=False).encode(), mtime=0))
