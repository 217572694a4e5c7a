"""Finds the places in a shard where a pattern can match, starting from its rarest slot."""

import re
from collections.abc import Iterator
from functools import partial
from operator import itemgetter

import numpy as np

from coelm.corpus.index.tables import part_of
from coelm.matching.respelling import may_be_split_otherwise
from coelm.patterns.conditions import Condition, Has
from coelm.patterns.pattern import ROLES, Pattern, Step, steps_in
from coelm.storage.mapped_arrays import MappedArrays
from coelm.storage.migrations.indexes import flat_tags
from coelm.words.characters import word_key
from coelm.words.table import ranges

_FEW_SENTENCES = 0.01
"""If a needed word is in no more than this share of the sentences, matching those is quicker than reading relations."""


def plain_starts(shard: MappedArrays, pattern: Pattern) -> np.ndarray | None:
    """Return the first word of each match of a row of words, in order. For any other pattern, return None."""
    if not pattern.is_row or _has_other_spellings(shard, pattern) or (pattern.needs and not shard.about["has_lemmas"]):
        return None
    tags = flat_tags(shard) if not pattern.needs else None
    tags = shard["type_tags"] if tags is None else tags
    masks = [_types_that_pass(shard, step.condition, tags) for step in steps_in(pattern.sequence)]
    rarest, *others = sorted(range(len(masks)), key=lambda place: _count(shard, masks[place]))
    starts = _places(shard, masks[rarest]) - rarest
    starts = starts[(starts >= 0) & (starts <= len(shard["types"]) - len(masks))]
    for place in others:
        starts = starts[masks[place].take(shard["types"].take(starts + place))]
    starts.sort()
    sentence_ends = shard["sentences"][part_of(shard["sentences"], starts) + 1]
    return starts[starts + len(masks) <= sentence_ends]


def likely_sentences(shard: MappedArrays, pattern: Pattern) -> np.ndarray:
    """Return the numbers of some sentences, in order, among which are all that have a match."""
    bounds = shard["sentences"]
    is_likely = np.zeros(len(bounds) - 1, bool)
    if (starts := plain_starts(shard, pattern)) is not None:
        is_likely[part_of(bounds, starts)] = True
        return np.flatnonzero(is_likely)
    is_doubtful = _has_other_spellings(shard, pattern) or (pattern.needs and not shard.about["has_lemmas"])
    for variant in pattern.variants:
        has_needs = np.ones(len(is_likely), bool)
        masks = [] if is_doubtful else [_types_that_meet(shard, leaves) for leaves in variant.needed_leaves]
        needs = [(_count(shard, mask), partial(_places, shard, mask)) for mask in masks]
        if shard.about["has_trees"] and all(count > _FEW_SENTENCES * len(bounds) for count, _ in needs):
            flags = (_has_relation(shard, relations) for relations in _needed_relations(variant))
            needs += [(int(np.count_nonzero(each)), partial(np.flatnonzero, each)) for each in flags]
        for count, places in sorted(needs, key=itemgetter(0)):
            # To list a common word's places takes longer than to match the few sentences that are left.
            if count < 20 * np.count_nonzero(has_needs):
                has_need = np.zeros(len(is_likely), bool)
                has_need[part_of(bounds, places())] = True
                has_needs &= has_need
        is_likely |= has_needs
    return np.flatnonzero(is_likely)


def _has_relation(shard: MappedArrays, relations: list[Has]) -> np.ndarray:
    """Return a boolean for each word, which says whether it has one of some relations."""
    has_one = np.zeros(len(shard["relations"]), bool)
    for number, name in enumerate(shard.about["relations"]):
        if any(leaf.accepts(name) for leaf in relations):
            has_one |= shard["relations"] == number
    return has_one


def _needed_relations(variant: Pattern) -> Iterator[list[Has]]:
    """Yield lists of relations, such that a sentence can match only if it has one from each list."""
    for node in variant.sequence:
        if isinstance(node, Step) and node.phrase in ROLES:
            yield [Has("deprel", relation) for relation in ROLES[node.phrase]]
    for link in variant.links:
        if not link.sign and isinstance(link.relation, Has):
            yield [link.relation]


def _has_other_spellings(shard: MappedArrays, pattern: Pattern) -> bool:
    """Return whether the matcher might also look for other words than the pattern's (see `respelling.py`)."""
    if shard.about["has_own_splitting"]:
        return may_be_split_otherwise(pattern.slots, shard.about["contractions"])
    return any(slot.value[1:] == "." for slot in pattern.slots)


def _types_that_pass(shard: MappedArrays, condition: Condition, tags: np.ndarray) -> np.ndarray:
    """Return a boolean for each type, which says whether its words meet a condition. `tags` has each type's."""
    if not isinstance(condition, Has):
        passed = sum((_types_that_pass(shard, part, tags) for part in condition.parts), np.zeros(len(tags), int))
        return passed == len(condition.parts) if condition.how == "all" else (passed > 0) ^ (condition.how == "none")
    if condition.column in ("upos", "xpos"):
        return np.array([condition.accepts(pair[condition.column == "xpos"]) for pair in shard.about["tagset"]])[tags]
    if not condition.is_regex:
        return _types_that_meet(shard, [condition])
    name = "forms" if condition.column == "word" else "lemmas"
    passes = np.zeros(len(shard[f"{name}.bounds"]) - 1, bool)
    likely = _with_letters_of(shard, name, condition.value)
    passes[likely] = [condition.accepts_again(text) for text in shard.texts(name, likely)]
    return passes if name == "forms" else passes.take(shard["type_lemmas"])


def _with_letters_of(shard: MappedArrays, name: str, expression: str) -> np.ndarray:
    """Return the indices of some items of a list, among which are all that a wildcard such as `*ness` matches."""
    bounds = shard[f"{name}.bounds"]
    if not re.fullmatch(r"(\.[*+]?|[a-z])*[a-z](\.[*+]?|[a-z])*", expression):
        return np.arange(len(bounds) - 1)
    letters = max(re.findall("[a-z]+", expression), key=len).encode()
    text = shard[name].tobytes().lower()
    starts = [found.start() for found in re.finditer(b"%b(?=%b)" % (letters[:1], letters[1:]), text)]
    # Beyond ASCII, other characters may fold to those letters, as a ligature does.
    places = np.append(np.array(starts, np.int64), np.flatnonzero(shard[name] > 127))
    return np.flatnonzero(np.bincount(part_of(bounds, places)))


def _types_that_meet(shard: MappedArrays, leaves: list[Has]) -> np.ndarray:
    """Return a boolean for each type, which says whether it meets one of some conditions on words or lemmas."""

    def keys(column: str) -> np.ndarray:
        words = (word for leaf in leaves for word in leaf.members or [leaf.value] * (leaf.column == column))
        return np.array([word_key(word) for word in words], np.uint64)

    meets = np.isin(shard["type_keys"], keys("word"))
    if len(lemmas := keys("lemma")):
        meets |= np.isin(shard["lemma_keys"], lemmas).take(shard["type_lemmas"])
    return meets


def _count(shard: MappedArrays, mask: np.ndarray) -> int:
    types, firsts = np.flatnonzero(mask), shard["first_postings"]
    return int((firsts[types + 1] - firsts[types]).sum(dtype=np.int64))


def _places(shard: MappedArrays, mask: np.ndarray) -> np.ndarray:
    types, firsts = np.flatnonzero(mask), shard["first_postings"]
    return shard["postings"].take(ranges(firsts[types], firsts[types + 1])).astype(np.int64)
