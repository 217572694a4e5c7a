"""The built-in tagger against spaCy's en_core_web_sm, on the treebank's own words."""

import numpy as np

from benchmarks.common import AUTHORS, TREEBANK, report
from coelm import Inventory
from coelm.parser.taggers import tag_batch
from coelm.reading.sources import Source

sentences = list(Source(TREEBANK))
inventory = Inventory.load(AUTHORS)
tagged = {
    name: tag_batch(sentences, name, retag=name != "treebank") for name in ("treebank", "builtin", "en_core_web_sm")
}
found = {name: inventory.matcher.match(tags) for name, tags in tagged.items()}
constructs = {name: set(zip(hits.starts, hits.ends, hits.ids, strict=True)) for name, hits in found.items()}


def agreement(first, second):
    """Return the F1 between the constructs that two sets of tags give."""
    return 2 * len(constructs[first] & constructs[second]) / (len(constructs[first]) + len(constructs[second]))


results = {"constructs_shared_with_spacy": agreement("builtin", "en_core_web_sm")}
for name in ("builtin", "en_core_web_sm"):
    upos, xpos = (np.array(tagged[name].pairs()) == np.array(tagged["treebank"].pairs())).mean(axis=0)
    results[name] = {"upos": upos, "xpos": xpos, "constructs_shared_with_the_treebank": agreement(name, "treebank")}
report("tagging", results)
