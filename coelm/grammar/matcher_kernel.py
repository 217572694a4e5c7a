"""The matcher's compiled loops: a trie in a double array, run on all three levels of a word at once.

A node's child by a symbol is at `base + symbol` in the array, if the entry there names the node as its
parent. Nodes are known by their own places in the array, and the root is at 0.
"""

import numpy as np

from coelm.compiled import kernel

PARENT, BASE, PATTERN = range(3)


@kernel
def lay_out(firsts: np.ndarray, symbols: np.ndarray, order: np.ndarray, alphabet: int) -> tuple[np.ndarray, np.ndarray]:
    """A base for each node, and a place for each edge, such that no two edges share one.

    The edges of node n are `symbols[firsts[n]:firsts[n + 1]]`. Nodes with the most go first, in `order`.
    """
    bases, places = np.zeros(len(firsts) - 1, np.int64), np.zeros(len(symbols), np.int64)
    taken = np.zeros(2 * len(symbols) + 4 * alphabet, np.bool_)
    place = edges = 0
    for node in order:
        first, last = firsts[node], firsts[node + 1]
        if last == first:
            break
        if last - first != edges:  # fewer edges may fit the gaps that were passed over
            place, edges = alphabet, last - first
        while True:
            place += 1
            if place + alphabet >= len(taken):
                taken = np.append(taken, np.zeros_like(taken))
            base, edge = place - symbols[first], first
            while edge < last and not taken[base + symbols[edge]]:
                edge += 1
            if edge == last:
                break
        bases[node] = base
        for edge in range(first, last):
            places[edge] = base + symbols[edge]
            taken[places[edge]] = True
    return bases, places


@kernel
def scan(
    nodes: np.ndarray, symbols: np.ndarray, sentences: np.ndarray, widest: int, most: int
) -> tuple[np.ndarray, np.ndarray]:
    """The end and the pattern of every match, by end. `widest` bounds the nodes that are live at once.

    It gives up when it has found more than `most`, and what it returns is then longer than that.
    """
    ends, patterns = np.empty(len(symbols) + widest, np.int32), np.empty(len(symbols) + widest, np.int32)
    live = np.zeros((2, widest + 2), np.uint32)
    sentence = count = 0
    while True:
        sentence, count = _scan_while_there_is_room(nodes, symbols, sentences, live, ends, patterns, sentence, count)
        if sentence == len(sentences) - 1:
            return ends[:count], patterns[:count]
        if len(ends) > most + widest + 2:
            return ends, patterns
        ends, patterns = np.append(ends, ends), np.append(patterns, patterns)


@kernel
def _scan_while_there_is_room(
    nodes: np.ndarray,
    symbols: np.ndarray,
    sentences: np.ndarray,
    live: np.ndarray,
    ends: np.ndarray,
    patterns: np.ndarray,
    first: int,
    count: int,
) -> tuple[int, int]:
    # Whether an edge exists can't be predicted, so results are always written, and kept by counting them.
    for sentence in range(first, len(sentences) - 1):
        before, alive = count, 0
        for at in range(sentences[sentence], sentences[sentence + 1]):
            if count + live.shape[1] > len(ends):
                return sentence, before
            now, then = at & 1, ~at & 1
            live[now, alive] = 0
            reached = np.uint32(0)
            for k in range(alive + 1):
                node = live[now, k]
                for level in range(3):
                    child = np.uint32(nodes[node, BASE] + symbols[at, level])
                    live[then, reached] = child
                    reached = np.uint32(reached + (nodes[child, PARENT] == node))
            alive = 0
            for k in range(reached):
                node = live[then, k]
                ends[np.uint64(count)], patterns[np.uint64(count)] = at + 1, nodes[node, PATTERN]
                count += nodes[node, PATTERN] >= 0
                live[then, np.uint32(alive)] = node
                alive += nodes[node, BASE] != 0
    return len(sentences) - 1, count


@kernel
def by_start(ends: np.ndarray, patterns: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Starts, ends and patterns, in the order of start, end and pattern. No match is far from its place."""
    starts = np.empty_like(ends)
    for i in range(len(ends)):
        end, pattern = ends[i], patterns[i]
        start, j = end - lengths[pattern], i
        while j > 0 and (
            starts[j - 1] > start or (starts[j - 1] == start and ends[j - 1] == end and patterns[j - 1] > pattern)
        ):
            starts[j], ends[j], patterns[j] = starts[j - 1], ends[j - 1], patterns[j - 1]
            j -= 1
        starts[j], ends[j], patterns[j] = start, end, pattern
    return starts, ends, patterns
