"""The compiled loops that grow catenae by a word, and that look at how their uses sit in the tree.

A use of a catena is a row of words in the order of the text, beside a row of the items that they stand for.
"""

import numpy as np

from coelm.compiled import inline, kernel_without_memory
from coelm.induction.trees.text import Arrays

WINDOW = 6
"""A word that is not linked to a catena can still join it from up to this many words away."""
# These are the columns that `grow` writes, and those that `inspect` writes.
PARENT_ROW, WORD, ITEM, IS_FAR = range(4)
IS_CONNECTED, IS_UNBROKEN, IS_BARE, IS_CLOSED = range(4)


@inline
def mixed(key: np.uint64, number: int) -> np.uint64:
    return ((key ^ (key >> np.uint64(29))) + np.uint64(number + 1)) * np.uint64(0x9E3779B97F4A7C15)


@inline
def _place(words: np.ndarray, row: int, word: int) -> int:
    """Return the column of a use that has this word, or -1."""
    for column in range(words.shape[1]):
        if words[row, column] == word:
            return column
    return -1


@inline
def _is_linked(text: Arrays, words: np.ndarray, row: int, word: int) -> bool:
    """Return whether a word is next to one of a use's words, in the tree or in the text."""
    for column in range(words.shape[1]):
        own = words[row, column]
        if abs(own - word) == 1 or text.parents[own] == word or text.parents[word] == own:
            return True
    return False


@kernel_without_memory
def grow(
    text: Arrays, words: np.ndarray, items: np.ndarray, first_open: int, reaches_far: np.ndarray, out: np.ndarray
) -> int:
    """Write a row to `out` for each way to add a word to each use, and return the number of rows, or -1 if it is full.

    A catena grows from its rarest item, so only commoner ones are added. One open item may be added as a head.
    """
    count = 0
    for row in range(len(words)):
        if count + 4 * WINDOW * (words.shape[1] + 2) > len(out):
            return -1
        rarest = -1
        has_open = False
        for column in range(words.shape[1]):
            has_open |= items[row, column] >= first_open
            rarest = max(rarest, items[row, column] if items[row, column] < first_open else -1)
        first, last = words[row, 0], words[row, -1]
        opened = -1
        for word in range(max(0, last - 2 * WINDOW), min(len(text.items), first + 2 * WINDOW + 1)):
            if text.sentences[word] != text.sentences[first] or _place(words, row, word) >= 0:
                continue
            is_linked = _is_linked(text, words, row, word)
            is_within_reach = reaches_far[row] and first - WINDOW <= word <= last + WINDOW
            if 0 <= text.items[word] <= rarest and (is_linked or is_within_reach):
                out[count, PARENT_ROW], out[count, WORD] = row, word
                out[count, ITEM], out[count, IS_FAR] = text.items[word], not is_linked
                count += 1
            for column in range(words.shape[1] if is_linked and not has_open else 0):
                own = words[row, column]
                item = text.open_items[word, int(text.is_auxiliary[own])]
                if text.parents[own] == word and item >= 0 and opened != word:
                    opened = word
                    out[count, PARENT_ROW], out[count, WORD], out[count, ITEM], out[count, IS_FAR] = row, word, item, 0
                    count += 1
    return count


@kernel_without_memory
def hash_grown(words: np.ndarray, items: np.ndarray, grown: np.ndarray, keys: np.ndarray) -> None:
    """Write two hashes for each row of `grow`: one of its catena, and one of that catena at these words."""
    for new in range(len(grown)):
        row, word = grown[new, PARENT_ROW], grown[new, WORD]
        catena = place = np.uint64(0)
        is_added = False
        for column in range(words.shape[1] + 1):
            if not is_added and (column == words.shape[1] or word < words[row, column]):
                catena, place = mixed(catena, grown[new, ITEM]), mixed(place, word)
                is_added = True
            if column < words.shape[1]:
                catena, place = mixed(catena, items[row, column]), mixed(place, words[row, column])
        keys[0, new] = catena
        keys[1, new] = catena ^ mixed(place, 0)


@kernel_without_memory
def inspect(text: Arrays, words: np.ndarray, noun: int, facts: np.ndarray, shapes: np.ndarray) -> None:
    """Write the `facts` of each use, and a hash of its tags and links. `noun` is the number of that tag.

    A use is bare if none of its nouns has a determiner or an adjective outside it, and closed if none has a phrase.
    """
    for row in range(len(words)):
        roots = 0
        shape = np.uint64(0)
        facts[row, IS_BARE] = facts[row, IS_CLOSED] = True
        for column in range(words.shape[1]):
            word = words[row, column]
            parent = _place(words, row, text.parents[word])
            roots += parent < 0
            shape = mixed(mixed(shape, parent), text.upos[word])
            child = text.first_children[word] if text.upos[word] == noun else -1
            while child >= 0:
                if text.modifies[child] and _place(words, row, child) < 0:
                    facts[row, IS_BARE if text.modifies[child] == 1 else IS_CLOSED] = False
                child = text.next_siblings[child]
        facts[row, IS_CONNECTED] = roots == 1
        facts[row, IS_UNBROKEN] = words[row, -1] - words[row, 0] == words.shape[1] - 1
        shapes[row] = shape
