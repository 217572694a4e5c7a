"""How well sentence ends are found: python -m benchmarks.sentences english_golden_rules.py

That file is in the folder `benchmarks` of pySBD's wheel.
"""

import runpy
import sys
from itertools import pairwise

from benchmarks.common import TREEBANK, report
from coelm.reading.sources import Source
from coelm.words.segmenter import segment


def spans(text):
    words = segment([text])
    return [(int(words.starts[first]), int(words.ends[end - 1])) for first, end in pairwise(words.sentences)]


rules = runpy.run_path(sys.argv[1])["GOLDEN_EN_RULES"]
passed = sum([text[a:b] for a, b in spans(text)] == list(map(str.strip, expected)) for text, expected in rules)

text = ""
gold = set()
for sentence in Source(TREEBANK):
    text += "\n\n" if any(line.startswith(("# newpar", "# newdoc")) for line in sentence.lines) else " "
    gold.add((len(text), len(text) + len(sentence.text)))
    text += sentence.text
found = set(spans(text))
report("sentences", {"golden_rules": passed, "f1": 2 * len(found & gold) / (len(found) + len(gold))})
