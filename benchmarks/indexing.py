"""Measures the index: python -m benchmarks.indexing {build,scale} FOLDER

`build` indexes the six corpora into FOLDER. `scale` indexes them ten times over.
"""

import json
import sys
from pathlib import Path

from benchmarks.common import CORPORA, command, one_thread, report


def build(folder, corpora=CORPORA, name="index-build"):
    cost, printed = command("index", *corpora, "-o", folder, "--overwrite", "--json")
    figures = json.loads(printed)
    report(name, figures | cost | {"bytes_a_word": (figures["bytes"] - figures["bytes_of_text"]) / figures["words"]})


def scale(folder):
    copies = folder.with_name(f"{folder.name}-copies")
    copies.mkdir(exist_ok=True)
    paths = [copies / f"{number}-{path.name}" for number in range(10) for path in CORPORA]
    for link, path in zip(paths, CORPORA * 10, strict=True):
        link.unlink(missing_ok=True)
        link.write_bytes(path.read_bytes())
    build(folder, paths, "index-scale")


if __name__ == "__main__":
    one_thread()
    {work.__name__: work for work in (build, scale)}[sys.argv[1]](Path(sys.argv[2]))
