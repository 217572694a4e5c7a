"""Lays out a hit's sentence as a row of words with an arc for each dependency, for the template `tree`."""

from itertools import accumulate
from typing import Any

from coelm.matching.hits import Hit

_LETTER, _GAP, _LEVEL = 9, 26, 22
"""The width of a letter, the space between two words, and the height of each level of arcs, in pixels."""


def tree_drawing(hit: Hit) -> dict[str, Any]:
    """Return the `words` and the `arcs` with their places, and the drawing's `width` and the `base` line's height."""
    place = hit.place
    table, sentence = place.table, place.sentence
    forms = table.words.forms(sentence.start, sentence.stop)
    widths = [_LETTER * max(len(form), 5) + _GAP for form in forms]
    middles = [end - width // 2 for end, width in zip(accumulate(widths), widths, strict=True)]
    words = [
        {"x": x, "form": form, "upos": table.tagset[table.tags[word]][0], "is_in_hit": word in place.words}
        for word, x, form in zip(sentence, middles, forms, strict=True)
    ]
    links = [] if table.heads is None else [(word, table.heads.item(word)) for word in sentence]
    # An arc lies one level above the highest of the shorter ones under it.
    heights = dict.fromkeys(sentence, 0)
    arcs = []
    for word, head in sorted((link for link in links if link[1] in sentence), key=lambda link: abs(link[0] - link[1])):
        under = range(min(word, head), max(word, head))
        height = max(heights[gap] for gap in under) + _LEVEL
        heights |= dict.fromkeys(under, height)
        relation = table.relations[word] if table.relations else ""
        ends = {"head": middles[head - sentence.start], "dependent": middles[word - sentence.start]}
        arcs.append(ends | {"height": height, "relation": relation})
    return {"words": words, "arcs": arcs, "width": sum(widths), "base": max(heights.values()) + _LEVEL}
