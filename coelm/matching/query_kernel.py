"""The compiled search for queries. It runs their programs on each sentence, and backtracks where a way fails.

`query_programs.py` writes the programs, and `query_tables.py` lays out the words. A program only ever jumps forwards,
so neither the stack of untried ways nor the list of filled slots can be longer than the program is.
"""

from typing import NamedTuple

import numpy as np

from coelm.compiled import inline, kernel, kernel_without_memory

MOST_TRIES = 2_000_000
"""A query that tries more ways than this from one word is refused, so that none takes exponential time."""
_MOST_TRIES_FOR_EACH_WORD = 20_000
"""So is one that goes beyond that number in a sentence by more than this for each of its words."""
_TRIES_BEFORE_REMEMBERING = 32
_MEMORY_BITS = 18
_BLOCK = 32
"""Rules are passed over in blocks of this many, since a sentence has the words of few among thousands."""
_LAST_BIT = 62
"""A set of a sentence's words is a number with a bit for each. This bit stands for all the later words too."""

# These are the columns of `Programs.tests`, and the kinds of test. The first four kinds are columns of `Batch.words`.
KIND, OPERAND, IF_TRUE, IF_FALSE = range(4)
FORM, LEMMA, TAG, RELATION, LISTED, FLAG = range(6)
PASS, FAIL = -1, -2
# These are the columns of `Programs.code`, and its operations.
OPERATION, FIRST, SECOND, ARC_TEST = range(4)
WORD, PHRASE, SKIP, FORK, JUMP, AT_START, AT_END, RUN_ON, LINK, OPTIONAL_LINK, NO_LINK, BEFORE, ACCEPT = range(13)
# These are the columns of `Programs.steps`.
TEST, PHRASE_KIND, SLOT, SAME_AS, IS_IN_ROW, MATTERS, MUST_DEPEND, IS_CONTEXT, IS_ROLE, WIDENS = range(10)
# The column MATTERS says what a later check can see of a step's word, if anything.
ITS_PLACE, ITS_LEMMA = 1, 2
# These are the columns of `Programs.rules`, and the words of which a rule's owner may have only one match each.
ENTRY_POINT, OWNER, HEAD_SLOT, READS_TREE, ONE_FOR_EACH, GROUP, VETOES, KEEPS_GAPS = range(8)
EACH_START, EACH_END, EACH_HEAD, EACH_TREE = range(4)
# These are the columns of `Batch.tree`.
GOVERNOR, FIRST_DEPENDENT, NEXT_SIBLING, STANDS_FOR, IS_COPULA, WIDE_START, WIDE_END = range(7)
# Phrases, fillings and matches share their first three columns.
START, END, HEAD = range(3)
STEP = 3
RULE, FIRST_FILLING, END_FILLING = range(3, 6)

_NONE = -1
_FRESH = -2
"""An instruction's cursor has this value until the search comes back to it for another way."""


class NeedTables(NamedTuple):
    """A need is a set of words, or a test of labels. A rule is tried only in a sentence that meets all its needs.

    Need 0 is always met. The tests of labels follow in their order, and then the sets of words.
    """

    of_rules: np.ndarray
    """For each rule, a row of needs that is filled up with 0."""
    of_first_words: np.ndarray
    """For each rule, the needs that the very first word of a match must meet."""
    entry_bounds: np.ndarray
    """The part of `met` for the form with the number n begins at entry 2n, and that for the lemma at 2n + 1."""
    met: np.ndarray
    need_bounds: np.ndarray
    """Where each need's part of `woken` begins."""
    woken: np.ndarray
    """The rules, in the order of their rarest needs."""


class Programs(NamedTuple):
    """The compiled form of many queries. A rule is one query, with what is to become of its matches."""

    rules: np.ndarray
    code: np.ndarray
    steps: np.ndarray
    tests: np.ndarray
    lists: np.ndarray
    """For each word list and each word of the vocabulary, whether the list has the word."""
    needs: NeedTables
    longest: int
    """The number of instructions in the longest program."""


class Batch(NamedTuple):
    """A word table as the programs read it."""

    sentences: np.ndarray
    words: np.ndarray
    """For each word, the numbers of its form and its lemma in the vocabulary, and its rows of `labels`."""
    labels: np.ndarray
    """For each pair of tags or relation, and for each test of labels, whether it passes."""
    flags: np.ndarray
    """For each regular expression or feature, and each word, whether it matches."""
    lemma_keys: np.ndarray
    """The hash of each word's lemma, or 0 if it has none."""
    tree: np.ndarray
    phrases: np.ndarray
    first_phrases: np.ndarray
    """For each kind and each word, the first row of `phrases` that does not begin before the word."""
    headed_phrases: np.ndarray
    """For each kind and each word, the row of the longest phrase that has the word as its head, or -1."""


class Room(NamedTuple):
    """The arrays that a search writes to."""

    matches: np.ndarray
    fillings: np.ndarray
    stack: np.ndarray
    """The ways that are still untried, each as an instruction, a word, a number of filled slots and a cursor."""
    filled: np.ndarray
    """The fillings of the way that is being tried."""
    bounds: np.ndarray
    tried: np.ndarray
    places: np.ndarray
    """For each need, the set of the present sentence's words that meet it."""
    met: np.ndarray
    """The needs for words that the present sentence meets, after need 0."""
    possible: np.ndarray
    """For each block of rules, a bit for each one whose needs the present sentence meets."""
    last_owners: np.ndarray
    """For each word, the latest owner to have a match there."""
    is_claimed: np.ndarray
    """For each group and each word, whether the word heads one of the group's matches."""

    @classmethod
    def of(cls, programs: Programs, size: int, capacity: int) -> "Room":
        """Return room for `capacity` matches in a batch of `size` words."""
        return cls(
            np.empty((capacity, 6), np.int32),
            np.empty((4 * capacity + programs.longest, 4), np.int32),
            np.empty((programs.longest + 1, 4), np.int32),
            np.empty((programs.longest + 1, 4), np.int32),
            np.empty((programs.longest + 1, 2), np.int32),
            np.zeros(1 << _MEMORY_BITS, np.uint64),
            np.zeros(len(programs.needs.need_bounds), np.int64),
            np.zeros(len(programs.needs.need_bounds), np.int32),
            np.zeros(len(programs.rules) // _BLOCK + 1, np.int64),
            np.full(size, _NONE, np.int32),
            np.zeros((programs.rules[:, GROUP].max() + 1, size), bool),
        )


@kernel_without_memory
def find_all(programs: Programs, batch: Batch, room: Room) -> tuple[int, int]:
    """Return the number of matches, or -1 if the room was too small, and a rule that tried too many ways, or -1."""
    rules, code, steps = programs.rules, programs.code, programs.steps
    matches, fillings, _, filled, bounds, _, places, met, possible, last_owners, is_claimed = room
    match_count = filling_count = 0
    attempt = 0

    for sentence in range(len(batch.sentences) - 1):
        first, end = batch.sentences[sentence], batch.sentences[sentence + 1]
        met_count = _meet_needs(programs.needs, batch, first, end, places, met)
        _wake_rules(programs.needs, places, met, met_count, possible)
        rule = _NONE
        while True:
            rule = _next_possible(possible, rule + 1)
            if rule >= len(rules):
                break
            entry_point = rules[rule, ENTRY_POINT]
            first_test = steps[code[entry_point, FIRST], TEST] if code[entry_point, OPERATION] == WORD else PASS
            attempt += 1
            tries_left = MOST_TRIES + _MOST_TRIES_FOR_EACH_WORD * (end - first)
            last_start = first if code[entry_point, OPERATION] == AT_START else end - 1
            starts = _meeting_all(places, programs.needs.of_first_words, rule)
            start = first - 1
            depth = 0
            while depth or start < last_start:
                if not depth:
                    start += 1
                    later_starts = starts >> min(start - first, _LAST_BIT)
                    if not later_starts:
                        break
                    if not later_starts & 1 or not _passes(programs, batch, first_test, start):
                        continue
                count, stop, depth, tries = _next_way(
                    programs, batch, entry_point, start, first, end, room, attempt, depth
                )
                tries_left -= tries
                if tries > MOST_TRIES or tries_left < 0:
                    return 0, rule
                if count == _NONE:
                    continue
                attempt += 1  # The ways that led to this match are no dead ends for the next.
                if rules[rule, ONE_FOR_EACH] != EACH_TREE:
                    depth = 0

                head = _head(programs, batch, rule, filled, count, start)
                key = head if rules[rule, ONE_FOR_EACH] == EACH_HEAD else stop - 1
                if rules[rule, ONE_FOR_EACH] in (EACH_END, EACH_HEAD):
                    if last_owners[key] == rules[rule, OWNER]:
                        continue
                    last_owners[key] = rules[rule, OWNER]
                group = rules[rule, GROUP]
                if rules[rule, VETOES] or (group != _NONE and is_claimed[group, head]):
                    continue
                if group != _NONE:
                    is_claimed[group, head] = True

                if match_count == len(matches) or filling_count + count > len(fillings):
                    return _NONE, _NONE
                _widen(programs, batch, filled, count, bounds)
                match = matches[match_count]
                match[START] = start if rules[rule, KEEPS_GAPS] else end
                match[END] = stop if rules[rule, KEEPS_GAPS] else first
                match[HEAD] = head
                match[RULE] = rule
                match[FIRST_FILLING] = filling_count
                for row in range(count):
                    if not steps[filled[row, STEP], IS_CONTEXT]:
                        match[START] = min(match[START], filled[row, START])
                        match[END] = max(match[END], filled[row, END])
                        for column in range(4):
                            fillings[filling_count, column] = filled[row, column]
                        filling_count += 1
                match[END_FILLING] = filling_count
                if match[START] < match[END]:
                    match_count += 1
        for row in range(met_count):
            places[met[row]] = 0
    return match_count, _NONE


@inline
def _meet_needs(needs: NeedTables, batch: Batch, first: int, end: int, places: np.ndarray, met: np.ndarray) -> int:
    """Note which of a sentence's words meet each need. Return how many entries `met` then has."""
    places[0] = -1
    for test in range(batch.labels.shape[1]):
        places[1 + test] = 0
    count = 1
    for word in range(first, end):
        bit = 1 << min(word - first, _LAST_BIT)
        tag, relation = batch.words[word, TAG], batch.words[word, RELATION]
        for test in range(batch.labels.shape[1]):
            places[1 + test] |= bit if batch.labels[tag, test] | batch.labels[relation, test] else 0
        for column in (FORM, LEMMA):
            entry = 2 * batch.words[word, column] + column
            for row in range(needs.entry_bounds[entry], needs.entry_bounds[entry + 1]):
                need = needs.met[row]
                if not places[need]:
                    met[count] = need
                    count += 1
                places[need] |= bit
    return count


@inline
def _wake_rules(needs: NeedTables, places: np.ndarray, met: np.ndarray, count: int, possible: np.ndarray) -> None:
    """Set the bits of just those rules whose needs are all met."""
    for block in range(len(possible)):
        possible[block] = 0
    for number in range(count):
        for row in range(needs.need_bounds[met[number]], needs.need_bounds[met[number] + 1]):
            rule = needs.woken[row]
            column = 0
            while column < needs.of_rules.shape[1] and places[needs.of_rules[rule, column]]:
                column += 1
            if column == needs.of_rules.shape[1]:
                possible[rule // _BLOCK] |= 1 << np.int64(rule % _BLOCK)


@inline
def _meeting_all(places: np.ndarray, needs: np.ndarray, rule: int) -> int:
    """Return the set of the words that meet every need in a rule's row."""
    words = -1
    for column in range(needs.shape[1]):
        words &= places[needs[rule, column]]
    return words


@inline
def _next_possible(possible: np.ndarray, rule: int) -> int:
    """Return the first rule from this one on whose needs are met, or a number after the last rule."""
    while rule < _BLOCK * len(possible):
        later_rules = possible[rule // _BLOCK] >> rule % _BLOCK
        if later_rules & 1:
            break
        rule = rule + 1 if later_rules else (rule // _BLOCK + 1) * _BLOCK
    return rule


@inline
def _passes(programs: Programs, batch: Batch, test: int, word: int) -> bool:
    """Return whether a word meets the condition that begins with this test."""
    while test >= 0:
        kind, operand = programs.tests[test, KIND], programs.tests[test, OPERAND]
        if kind <= LEMMA:
            holds = batch.words[word, kind] == operand
        elif kind <= RELATION:
            holds = batch.labels[batch.words[word, kind], operand]
        elif kind == LISTED:
            holds = programs.lists[operand, batch.words[word, FORM]] | programs.lists[operand, batch.words[word, LEMMA]]
        else:
            holds = batch.flags[operand, word]
        test = programs.tests[test, IF_TRUE if holds else IF_FALSE]
    return test == PASS


@inline
def _next_way(
    programs: Programs,
    batch: Batch,
    at: int,
    word: int,
    first: int,
    end: int,
    room: Room,
    attempt: int,
    depth: int,
) -> tuple[int, int, int, int]:
    """Run a program from the instruction `at` and from a word, in the sentence that runs from `first` to `end`.

    Return how many rows of `filled` the preferred match has, or -1 if there is none, and where its row of slots ends.
    Then come the depth of the stack and the number of ways that were tried. Given that `depth`, the search goes on to
    the next words that the links can take, with the row of slots as it is.
    """
    code, steps = programs.code, programs.steps
    stack, filled, tried = room.stack, room.filled, room.tried
    count = tries = 0
    cursor = _FRESH
    keeps_row = must_go_back = depth > 0
    while True:
        operation, step = code[at, OPERATION], code[at, FIRST]
        goes_on = not must_go_back
        must_go_back = False
        following = at + 1
        if goes_on and operation in (FORK, PHRASE, LINK, OPTIONAL_LINK):
            tries += 1
            if tries > MOST_TRIES:
                return _NONE, word, 0, tries
            if tries > _TRIES_BEFORE_REMEMBERING and cursor == _FRESH:
                goes_on = _is_new_state(programs, batch, tried, attempt, at, word, filled, count)

        if not goes_on:
            pass
        elif operation == WORD:
            goes_on = word < end and _can_fill(programs, batch, step, word, filled, count)
            if goes_on:
                _set(filled, count, word, word + 1, word, step)
                count += 1
                word += 1
        elif operation == SKIP:
            goes_on = word < end
            word += 1
        elif operation == FORK:
            _set(stack, depth, code[at, SECOND], word, count, _FRESH)
            depth += 1
            following = code[at, FIRST]
        elif operation == JUMP:
            following = code[at, FIRST]
        elif operation == PHRASE:
            kind = steps[step, PHRASE_KIND]
            row = batch.first_phrases[kind, word] if cursor == _FRESH else cursor
            goes_on = word < end and row < batch.first_phrases[kind, word + 1]
            if goes_on:
                _set(stack, depth, at, word, count, row + 1)
                depth += 1
                _set(filled, count, word, batch.phrases[row, END], batch.phrases[row, HEAD], step)
                count += 1
                word = batch.phrases[row, END]
                goes_on = _passes(programs, batch, steps[step, TEST], batch.phrases[row, HEAD])
        elif operation == AT_START:
            goes_on = word == first
        elif operation == AT_END:
            goes_on = word == end
        elif operation == RUN_ON:
            while word < end and _passes(programs, batch, code[at, FIRST], word):
                word += 1
            if count:
                filled[count - 1, END] = word
        elif operation == BEFORE:
            left = _word_in(programs, steps[step, SLOT], filled, count)
            right = _word_in(programs, steps[code[at, SECOND], SLOT], filled, count)
            goes_on = left < right or right == _NONE
        elif operation == ACCEPT:
            if _phrases_depend(programs, batch, filled, count):
                return count, word, depth, tries
            goes_on = False
        else:
            new_step, new_word, next_cursor = _next_arc(programs, batch, at, cursor, filled, count)
            if operation == NO_LINK:
                goes_on = new_word == _NONE
            elif new_word == _NONE:
                goes_on = operation == OPTIONAL_LINK and cursor == _FRESH
            elif new_step != _NONE:
                _set(stack, depth, at, word, count, next_cursor)
                depth += 1
                _set(filled, count, new_word, new_word + 1, new_word, new_step)
                if steps[new_step, PHRASE_KIND] != _NONE:
                    row = batch.headed_phrases[steps[new_step, PHRASE_KIND], new_word]
                    _set(filled, count, batch.phrases[row, START], batch.phrases[row, END], new_word, new_step)
                count += 1

        if goes_on:
            at = following
            cursor = _FRESH
        elif depth and (not keeps_row or _is_link(code, stack, depth - 1)):
            depth -= 1
            at, word, count, cursor = stack[depth, 0], stack[depth, 1], stack[depth, 2], stack[depth, 3]
        else:
            return _NONE, word, 0, tries


@inline
def _is_link(code: np.ndarray, stack: np.ndarray, level: int) -> bool:
    """Return whether an untried way is another word for a link. A fork's way may lead to a link too, but is fresh."""
    return code[stack[level, 0], OPERATION] in (LINK, OPTIONAL_LINK) and stack[level, 3] != _FRESH


@inline
def _set(rows: np.ndarray, row: int, first: int, second: int, third: int, fourth: int) -> None:
    rows[row, 0] = first
    rows[row, 1] = second
    rows[row, 2] = third
    rows[row, 3] = fourth


@inline
def _is_new_state(
    programs: Programs,
    batch: Batch,
    tried: np.ndarray,
    attempt: int,
    at: int,
    word: int,
    filled: np.ndarray,
    count: int,
) -> bool:
    """Remember a state of the search, and return whether it is new. One that was seen before led to no match.

    A state is known by a hash of all that a later check can see. The memory may forget one, which only costs time.
    """
    key = _mixed(_mixed(_mixed(np.uint64(1), attempt), at), word)
    for row in range(count):
        matters, word = programs.steps[filled[row, STEP], MATTERS], filled[row, HEAD]
        if matters:
            key = _mixed(
                _mixed(key, filled[row, STEP]), batch.lemma_keys[word] if matters == ITS_LEMMA else np.uint64(word)
            )
    entry = key >> np.uint64(64 - _MEMORY_BITS)
    is_new = tried[entry] != key
    tried[entry] = key
    return is_new


@inline
def _mixed(key: np.uint64, number: int | np.uint64) -> np.uint64:
    return ((key ^ (key >> np.uint64(29))) + np.uint64(number)) * np.uint64(0x9E3779B97F4A7C15)


@inline
def _word_in(programs: Programs, slot: int, filled: np.ndarray, count: int) -> int:
    """Return the word that fills a slot, or -1. Of several, it is the last."""
    for row in range(count - 1, -1, -1):
        if programs.steps[filled[row, STEP], SLOT] == slot:
            return filled[row, HEAD]
    return _NONE


@inline
def _can_fill(programs: Programs, batch: Batch, step: int, word: int, filled: np.ndarray, count: int) -> bool:
    """Return whether a word can be a step's word, or the head of its phrase."""
    if programs.steps[step, PHRASE_KIND] != _NONE:
        return batch.headed_phrases[programs.steps[step, PHRASE_KIND], word] != _NONE
    if programs.steps[step, SAME_AS] != _NONE:
        earlier = _word_in(programs, programs.steps[step, SAME_AS], filled, count)
        return earlier != _NONE and batch.lemma_keys[word] != 0 and batch.lemma_keys[earlier] == batch.lemma_keys[word]
    return _passes(programs, batch, programs.steps[step, TEST], word)


@inline
def _next_arc(
    programs: Programs, batch: Batch, at: int, cursor: int, filled: np.ndarray, count: int
) -> tuple[int, int, int]:
    """Find the next arc that fits a link, from the candidate word `cursor` on.

    Return the step at its new end (-1 if neither is new), the word there (-1 if no arc fits), and the next cursor.
    """
    code, steps, tree = programs.code, programs.steps, batch.tree
    head = _word_in(programs, steps[code[at, FIRST], SLOT], filled, count)
    dependent = _word_in(programs, steps[code[at, SECOND], SLOT], filled, count)
    if head != _NONE and dependent != _NONE:
        fits = tree[dependent, GOVERNOR] == head and _passes(programs, batch, code[at, ARC_TEST], dependent)
        return _NONE, dependent if fits else _NONE, _NONE

    goes_down = head != _NONE
    step = code[at, SECOND if goes_down else FIRST]
    word = cursor
    if steps[step, IS_IN_ROW] or (head == _NONE and dependent == _NONE):  # An optional slot took no word.
        word = _NONE
    elif cursor == _FRESH:
        word = tree[head, FIRST_DEPENDENT] if goes_down else tree[dependent, GOVERNOR]
    while word != _NONE:
        following = tree[word, NEXT_SIBLING] if goes_down else _NONE
        if _passes(programs, batch, code[at, ARC_TEST], word if goes_down else dependent):
            is_taken = False
            for row in range(count if code[at, OPERATION] != NO_LINK else 0):
                is_taken |= filled[row, HEAD] == word
            if not is_taken and _can_fill(programs, batch, step, word, filled, count):
                return step, word, following
        word = following
    return step, _NONE, _NONE


@inline
def _phrases_depend(programs: Programs, batch: Batch, filled: np.ndarray, count: int) -> bool:
    """Return whether each phrase such as OBJ depends on another slot's word, or on the word that this one helps."""
    for row in range(count):
        if programs.steps[filled[row, STEP], MUST_DEPEND]:
            governor = batch.tree[filled[row, HEAD], GOVERNOR]
            depends = False
            for other in range(count):
                depends |= governor == filled[other, HEAD] or governor == batch.tree[filled[other, HEAD], STANDS_FOR]
            if not depends:
                return False
    return True


@inline
def _head(programs: Programs, batch: Batch, rule: int, filled: np.ndarray, count: int, start: int) -> int:
    """Return a match's main word: that of the named slot, or else its highest in the tree, or that word's copula."""
    named = _word_in(programs, programs.rules[rule, HEAD_SLOT], filled, count)
    if named != _NONE or not programs.rules[rule, READS_TREE]:
        return start if named == _NONE else named
    highest = start
    least_depth = 1 << 30
    for row in range(count):
        if programs.steps[filled[row, STEP], IS_CONTEXT]:
            continue
        word = filled[row, HEAD]
        depth = 0
        while batch.tree[word, GOVERNOR] != _NONE and depth < 50:  # The limit keeps the time linear in a deep tree.
            word = batch.tree[word, GOVERNOR]
            depth += 1
        for other in range(count if depth == 50 else 0):
            depth += batch.tree[filled[row, HEAD], GOVERNOR] == filled[other, HEAD]
        if depth < least_depth:
            highest = filled[row, HEAD]
            least_depth = depth
    for row in range(count):
        if batch.tree[filled[row, HEAD], GOVERNOR] == highest and batch.tree[filled[row, HEAD], IS_COPULA]:
            return filled[row, HEAD]
    return highest


@inline
def _widen(programs: Programs, batch: Batch, filled: np.ndarray, count: int, bounds: np.ndarray) -> None:
    """Give each linked role its word's whole phrase, up to the nearest other role on either side."""
    for row in range(count):
        widens = programs.steps[filled[row, STEP], WIDENS]
        bounds[row, START] = batch.tree[filled[row, HEAD], WIDE_START] if widens else filled[row, START]
        bounds[row, END] = batch.tree[filled[row, HEAD], WIDE_END] if widens else filled[row, END]
    for row in range(count):
        if not programs.steps[filled[row, STEP], WIDENS]:
            continue
        word, start, end = filled[row, HEAD], bounds[row, START], bounds[row, END]
        for other in range(count):
            other_word = filled[other, HEAD]
            if other != row and programs.steps[filled[other, STEP], IS_ROLE]:
                holds_word = bounds[other, START] <= word < bounds[other, END]
                if other_word < word:
                    start = max(start, other_word + 1 if holds_word else bounds[other, END])
                else:
                    end = min(end, other_word if holds_word else bounds[other, START])
        filled[row, START] = start
        filled[row, END] = end


@kernel
def link_dependents(tree: np.ndarray) -> None:
    """Fill in each word's first dependent and next sibling, both of which are -1 to begin with."""
    for word in range(len(tree) - 1, -1, -1):
        governor = tree[word, GOVERNOR]
        if governor != _NONE:
            tree[word, NEXT_SIBLING] = tree[governor, FIRST_DEPENDENT]
            tree[governor, FIRST_DEPENDENT] = word
