"""Tells an idiom's literal uses, as in "she kicked the bucket over", from its figurative ones.

It is a logistic regression over hashed features of a hit's form and context, each taken alone, with the idiom's kind,
and with the idiom. It starts from the entry's own estimate of its literal share. `scripts/literal_uses.py` trains it.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np
from safetensors.numpy import load_file

from coelm.inventory.constructions import Construction
from coelm.matching.hits import Hits
from coelm.storage import RESOURCES
from coelm.words.characters import word_key
from coelm.words.table import Words

WEIGHTS = RESOURCES / "literal-uses-en.safetensors"
BITS = 18
_WINDOW = 10
"""So many words on each side of the main word count as context."""
_WINDOW_VALUE = 0.4
"""The value of the feature of a word in the window. The other features have 1."""
_CONTENT = ("NOUN", "VERB", "ADJ")
_PARTICLES = ("over", "off", "up", "down", "away", "aside", "apart", "open")
_ODD = np.uint64(0x9E3779B97F4A7C15)


_remembered_key = cache(word_key)


class LiteralUses:
    """Judges the hits of those constructions that give their share of literal uses."""

    def __init__(self, constructions: Sequence[Construction]) -> None:
        shares = np.array([each.description.literal for each in constructions], float)
        self.is_judged = ~np.isnan(shares)
        """For each id, whether its hits may be literal."""
        shares = shares.clip(0.01, 0.95)
        self._log_odds = np.log(shares / (1 - shares))
        self._constructions = constructions
        self._is_no_name = self.is_judged & np.array([each.description.title.islower() for each in constructions])
        self._is_idiom = self.is_judged & np.array([each.description.kind == "idiom" for each in constructions])

    def among(self, hits: Hits) -> np.ndarray:
        """Return a boolean for each hit, which says whether it is a literal use."""
        is_literal = self.is_judged[hits.ids]
        if is_literal.any():
            weights = _weights()
            log_odds, buckets, values = self.features(hits.where(is_literal))
            scores = (weights["features"][buckets] * values).sum(axis=1) + weights["estimate"] * log_odds
            is_literal[is_literal.copy()] = scores + weights["bias"] > 0
            is_name = hits.table.upos.where("PROPN".__eq__)[hits.heads]
            is_literal |= is_name & self._is_no_name[hits.ids]  # "Die Hard" is a film.
            is_literal |= _has_another_particle(hits) & self._is_idiom[hits.ids]
        return is_literal

    def features(self, hits: Hits) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return for each hit the log odds of its entry's estimate, and a row each of hashed features and values."""
        table = hits.table
        assert table.lemmas and table.relations and table.heads is not None
        sentences = table.words.sentences
        number = sentences.searchsorted(hits.heads, "right")
        first, end = sentences[number - 1][:, None], sentences[number][:, None]

        def read(keys: np.ndarray, words: np.ndarray) -> np.ndarray:
            return keys.take(words, mode="clip") * ((words >= first) & (words < end))

        is_subject = table.relations.where(lambda relation: relation.startswith("nsubj"))
        subjects = np.full(len(table.words) + 1, -1)
        subjects[table.heads[is_subject]] = np.flatnonzero(is_subject)
        governors = table.heads[hits.heads]
        after = hits.ends
        neighbours = (hits.starts - 2, hits.starts - 1, after - 1, after, after + 1, hits.heads, hits.heads + 1)
        words = np.column_stack([*neighbours, governors, subjects[hits.heads], subjects[governors]])
        columns = (table.lemmas.keys, table.xpos.keys, table.relations.keys)
        lengths = np.minimum(after - hits.starts, 8).astype(np.uint64)[:, None]
        capitals = _begins_with_capital(table.words, after - 1)[:, None] & (after[:, None] - 1 > first)  # a title
        near = np.hstack([*(read(keys, words) for keys in columns), lengths, capitals, np.zeros_like(lengths)])
        near += np.arange(near.shape[1], dtype=np.uint64) * _ODD

        window = hits.heads[:, None] + np.arange(-_WINDOW, _WINDOW + 1)
        context = read(table.lemmas.keys * table.upos.where(_CONTENT.__contains__), window)
        context_values = _WINDOW_VALUE * (context != 0)
        entries = [self._constructions[id] for id in hits.ids.tolist()]
        names, kinds = _keys([each.label for each in entries]), _keys([each.description.kind for each in entries])
        keys = np.hstack([near ^ names, near ^ kinds, context ^ names, context ^ kinds])
        values = np.hstack([np.ones((len(hits), 2 * near.shape[1])), context_values, context_values])
        return self._log_odds[hits.ids], (keys * _ODD >> np.uint64(64 - BITS)).astype(np.int32), values


def _has_another_particle(hits: Hits) -> np.ndarray:
    """Return for each hit whether its verb has a particle just after it, as in "she kicked the bucket over"."""
    table = hits.table
    assert table.lemmas and table.relations and table.heads is not None
    is_particle = table.lemmas.where(_PARTICLES.__contains__)
    is_particle &= table.relations.where(("compound:prt", "advmod").__contains__)
    follows_verb = (hits.starts == hits.heads) & (table.heads.take(hits.ends, mode="clip") == hits.heads)
    return follows_verb & (hits.ends < len(is_particle)) & is_particle.take(hits.ends, mode="clip")


def _begins_with_capital(words: Words, indices: np.ndarray) -> np.ndarray:
    return np.array([words.form(word).istitle() for word in indices.tolist()], bool)


def _keys(texts: Sequence[str]) -> np.ndarray:
    return np.array(list(map(_remembered_key, texts)), np.uint64)[:, None] * _ODD


@cache
def _weights() -> dict[str, np.ndarray]:
    return load_file(WEIGHTS)
