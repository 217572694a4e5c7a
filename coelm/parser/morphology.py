"""Gives words the morphological features of Universal Dependencies, such as case and mood, once they are parsed."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from coelm.parser.morphology_kernel import TELLING_RELATIONS, choose_bundles
from coelm.parser.network import NO_ANSWERS, Network
from coelm.words.table import Column, Tagged


@dataclass(frozen=True)
class Morphology:
    """Picks each word's features as one of the bundles that its treebank had with the same tags."""

    network: Network
    bundles: Sequence[str]
    """Each is written as in CoNLL-U, such as "Case=Dat|Number=Sing", or "_"."""

    def features(self, parsed: Tagged, traits: np.ndarray, bounds: np.ndarray) -> Column:
        """Return the features of a table that has trees. `traits` and `bounds` are as for `tree_kernel.py`."""
        network = self.network
        layers = (*network.layers, *network.listed_outputs)
        chosen = choose_bundles(traits, *syntax_of(parsed), bounds, *layers, NO_ANSWERS, network.squares, 0.0)
        return Column(chosen, self.bundles)


def syntax_of(parsed: Tagged) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Return the tags, the heads, the relations and the dependents that `choose_bundles` reads."""
    assert parsed.heads is not None and parsed.relations
    # Several tags may have one spelling, and differ in a feature that the tagger guessed without seeing the tree.
    tags = np.array([parsed.tagset.index(pair) for pair in parsed.tagset], np.int32)[parsed.tags]
    kinds = [name.partition(":")[0] for name in parsed.relations.values]
    columns = np.array([TELLING_RELATIONS.index(kind) if kind in TELLING_RELATIONS else -1 for kind in kinds])
    columns = columns[parsed.relations.indices]
    words = np.flatnonzero((columns >= 0) & (parsed.heads >= 0))
    dependents = np.full((len(tags) + 1, len(TELLING_RELATIONS)), -1, np.int32)
    dependents[parsed.heads[words], columns[words]] = words
    return tags, parsed.heads, parsed.relations.indices, dependents
