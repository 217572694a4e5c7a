"""Teaches a model that parses to give morphological features too."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from coelm.parser.morphology import Morphology, syntax_of
from coelm.parser.morphology_kernel import choose_bundles
from coelm.parser.network import Network
from coelm.parser.tree_kernel import RANK
from coelm.parser.tree_model import TreeModel, sentence_bounds
from coelm.progress import progress_bar
from coelm.reading.documents import Document
from coelm.words.given import given_table
from coelm.words.table import Needs

_ROWS, _WIDTH = 14_000, 64
_MOST_BUNDLES = 500
_PASSES = 6
_RATE = 0.08


def train_morphology(model: TreeModel, sentences: Sequence[Document], rng: np.random.Generator) -> Morphology | None:
    """Return a network that has learnt the sentences' features from the model's own trees, if they have any."""
    gold = given_table(sentences, Needs.TAGS)
    given = [word.feats for sentence in sentences for word in sentence.words]
    counts = Counter(given)
    bundles = list(dict.fromkeys(["_", *(bundle for bundle, count in counts.most_common(_MOST_BUNDLES) if count > 1)]))
    if len(bundles) == 1:
        return None
    numbers = {bundle: number for number, bundle in enumerate(bundles)}
    nearest = {bundle: numbers.get(bundle) or _most_like(bundle, bundles) for bundle in counts}
    right = np.array([nearest[bundle] for bundle in given], np.int32)

    parsed = model.parse(gold.words, Needs.TREES)
    syntax = syntax_of(parsed)
    tags = syntax[0]
    # A word whose tag the model gets wrong would teach that tag another one's features.
    is_right = np.array([own == given for own, given in zip(parsed.pairs(), gold.pairs(), strict=True)])
    network = Network.untrained(_ROWS, _WIDTH, len(bundles), rng).limited_to(tags[is_right], right[is_right])
    is_seen = np.zeros_like(network.allowed)
    is_seen[tags[is_right], right[is_right]] = True
    network = replace(network, allowed=network.allowed & is_seen)

    traits = model.vocabulary.traits(gold.words)
    uses = np.bincount(traits[:, RANK])[traits[:, RANK]]
    for number in progress_bar("features", range(_PASSES), unit=" passes"):
        disguised = traits.copy()
        disguised[rng.random(len(traits)) < 1 / (1 + uses), RANK] = 0
        bounds = rng.permutation(sentence_bounds(gold.words))
        rate = _RATE * (1 - number / _PASSES)
        choose_bundles(
            disguised, *syntax, bounds, *network.layers, *network.listed_outputs, right, network.squares, rate
        )
    return Morphology(network.quantised(), bundles)


def _most_like(bundle: str, bundles: Sequence[str]) -> int:
    """Return the index of the bundle that differs from a rare one in the fewest features."""
    items = set(bundle.split("|"))
    return min(range(len(bundles)), key=lambda number: len(items ^ set(bundles[number].split("|"))))
