"""The matcher's compiled loops: a trie in a double array, run on all three levels of a word at once.

A node's child by a symbol is at `base + symbol` in the array, if the entry there names the node as its
parent. Nodes are known by their own places in the array, and the root is at 0.

The array, `nodes`, has three columns. PARENT is the place of the node's parent, or -1 where there is none. BASE is the
node's base, or 0 if it has no children. PATTERN is the pattern that ends at the node, or -1.
"""

import numpy as np

from coelm.compiled import kernel

PARENT, BASE, PATTERN = range(3)


@kernel
def lay_out(
    first_edges: np.ndarray, symbols: np.ndarray, order: np.ndarray, alphabet: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return a base for each node, and a place in the array for each edge, such that no two edges share a place.

    The edges that leave node n have the symbols `symbols[first_edges[n]:first_edges[n + 1]]`, which are all below
    `alphabet`. `order` lists the nodes, from the one with the most edges to the one with the fewest.
    """
    bases = np.zeros(len(first_edges) - 1, np.int64)
    places = np.zeros(len(symbols), np.int64)
    taken = np.zeros(2 * len(symbols) + 4 * alphabet, np.bool_)
    place = 0
    edge_count = 0
    for node in order:
        first = first_edges[node]
        end = first_edges[node + 1]
        if end == first:
            break  # This node and all later ones are leaves, which keep the base 0.
        if end - first != edge_count:
            # Fewer edges may fit the gaps that were passed over, so the search starts again. It starts at `alphabet`
            # so that every base is positive.
            place = alphabet
            edge_count = end - first

        # Move the node's first edge forward until all of its edges fall on free places.
        while True:
            place += 1
            if place + alphabet >= len(taken):
                taken = np.append(taken, np.zeros_like(taken))
            base = place - symbols[first]
            edge = first
            while edge < end and not taken[base + symbols[edge]]:
                edge += 1
            if edge == end:
                break

        bases[node] = base
        for edge in range(first, end):
            places[edge] = base + symbols[edge]
            taken[places[edge]] = True
    return bases, places


@kernel
def scan(
    nodes: np.ndarray, symbols: np.ndarray, sentences: np.ndarray, most_live: int, most_matches: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return two arrays, with the end and the pattern of every match, in the order of the ends.

    `symbols` has the shape (words, 3). `sentences` holds the index of each sentence's first word, and then the number
    of words. A node is live if the words just read lead to it, and `most_live` bounds how many are live at once.

    The scan may give up once it has found more than `most_matches`. The arrays are then longer than that, and
    their contents are of no use.
    """
    ends = np.empty(len(symbols) + most_live, np.int32)
    patterns = np.empty(len(symbols) + most_live, np.int32)
    live = np.zeros((2, most_live + 2), np.uint32)
    sentence = 0
    count = 0
    while True:
        sentence, count = _scan_while_there_is_room(nodes, symbols, sentences, live, ends, patterns, sentence, count)
        if sentence == len(sentences) - 1:
            return ends[:count], patterns[:count]
        if len(ends) > most_matches + most_live + 2:
            return ends, patterns
        # The arrays were full, so the scan goes on with twice the room.
        ends = np.append(ends, ends)
        patterns = np.append(patterns, patterns)


@kernel
def _scan_while_there_is_room(
    nodes: np.ndarray,
    symbols: np.ndarray,
    sentences: np.ndarray,
    live: np.ndarray,
    ends: np.ndarray,
    patterns: np.ndarray,
    first_sentence: int,
    count: int,
) -> tuple[int, int]:
    """Write the matches from `first_sentence` on into `ends` and `patterns`, after the `count` that they hold.

    Return the first sentence that was not finished, or else the number of sentences, and the number of matches before
    that sentence. The two rows of `live` take turns to hold the live nodes before a word and after it.
    """
    # The processor can't predict whether an edge exists, so the inner loops have no branches. A result is always
    # written, and it is kept by adding 1 to its counter. If 0 is added, the next result overwrites it.
    # The indices are unsigned so that numba need not check for negative ones.
    for sentence in range(first_sentence, len(sentences) - 1):
        count_before = count
        live_count = 0
        for word in range(sentences[sentence], sentences[sentence + 1]):
            if count + live.shape[1] > len(ends):
                return sentence, count_before
            before = word & 1
            after = ~word & 1

            # Follow the word's three symbols from each live node, and from the root, since a match may begin here.
            live[before, live_count] = 0
            reached = np.uint32(0)
            for k in range(live_count + 1):
                node = live[before, k]
                for level in range(3):
                    child = np.uint32(nodes[node, BASE] + symbols[word, level])
                    live[after, reached] = child
                    reached = np.uint32(reached + (nodes[child, PARENT] == node))

            # A node that was reached gives a match if a pattern ends there, and stays live if it has children.
            live_count = 0
            for k in range(reached):
                node = live[after, k]
                pattern = nodes[node, PATTERN]
                ends[np.uint64(count)] = word + 1
                patterns[np.uint64(count)] = pattern
                count += pattern >= 0
                live[after, np.uint32(live_count)] = node
                live_count += nodes[node, BASE] != 0
    return len(sentences) - 1, count


@kernel
def sort_by_start(
    ends: np.ndarray, patterns: np.ndarray, lengths: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the starts, ends and patterns of the matches from `scan`, sorted by start, then end, then pattern.

    `lengths` holds each pattern's number of slots. `ends` and `patterns` are sorted in place. An insertion sort is
    fast here, because the matches come in the order of their ends and so none is far from its place.
    """
    starts = np.empty_like(ends)
    for i in range(len(ends)):
        end = ends[i]
        pattern = patterns[i]
        start = end - lengths[pattern]
        j = i
        # No earlier match ends later than this one, so the ends need only be compared for a tie.
        while j > 0 and (
            starts[j - 1] > start or (starts[j - 1] == start and ends[j - 1] == end and patterns[j - 1] > pattern)
        ):
            starts[j], ends[j], patterns[j] = starts[j - 1], ends[j - 1], patterns[j - 1]
            j -= 1
        starts[j], ends[j], patterns[j] = start, end, pattern
    return starts, ends, patterns
