"""Finds argument structures: the frames that many verbs have, such as `VERB IOBJ OBJ`, and the verbs that prefer each.

A verb's frame is the row of its objects, complements and particles that follow it.
"""

from collections.abc import Iterator

import numpy as np

from coelm.induction.trees.candidates import Candidate
from coelm.induction.trees.catenae import Limits, spread
from coelm.induction.trees.measures import spread_over_bar
from coelm.induction.trees.shapes import Shape
from coelm.induction.trees.spelling import Spelling, commonest, verb_slot
from coelm.induction.trees.text import ParsedText
from coelm.patterns.slots import Level, Slot
from coelm.patterns.slots import spell as spell_slots

_NONE, _IOBJ, _OBJ, _ADJECTIVE, _NOMINAL, _CLAUSE, _PARTICLE, _FIRST_VERB_FORM = range(8)
"""The kinds of dependent. A verb as a complement has a kind for each fine tag, with a marker and without."""
_SLOTS = {_IOBJ: "IOBJ", _OBJ: "OBJ", _ADJECTIVE: "ADJ", _NOMINAL: "NP"}
_KIND_BITS = 16
_LEAST_SHARE_OF_VERBS = 0.001
"""A frame is a schema if this share of all verbs in the text have it, and so many different ones."""
_FEWEST_VERBS = 10
_LEAST_SHARE = 0.04
"""A verb prefers a frame if this share of its uses have it, and it has it so many times as often as verbs do."""
_LEAST_LIFT = 3


def find_frames(text: ParsedText, limits: Limits) -> Iterator[Candidate]:
    """Yield a candidate for each common frame, and for each verb with a frame that it prefers."""
    markers = text.dependents("mark")
    verbs = np.flatnonzero(text.upos.where("VERB".__eq__))
    verb_counts = np.bincount(text.lemmas.indices[verbs], minlength=len(text.lemmas.values))
    for kinds, uses in _frames(text, markers):
        frame_share = len(uses) / len(verbs)
        lemmas = text.lemmas.indices[uses[:, 0]]
        counts = np.bincount(lemmas, minlength=len(verb_counts))
        is_common = frame_share >= _LEAST_SHARE_OF_VERBS and np.count_nonzero(counts) >= _FEWEST_VERBS
        if is_common and kinds != [_NOMINAL]:  # "VERB NP" would match every object too.
            yield _candidate(text, markers, None, kinds, uses, frame_share / _LEAST_SHARE_OF_VERBS)
        if _PARTICLE in kinds or kinds == [_OBJ]:  # Particle verbs are catenae, and most verbs take an object.
            continue
        shares = counts / verb_counts.clip(1)
        strengths = np.minimum(shares / _LEAST_SHARE, shares / frame_share / _LEAST_LIFT)
        for lemma in np.flatnonzero((counts >= limits.passages) & (strengths >= 1)).tolist():
            if text.lemmas.values[lemma].isalpha():
                own_uses = uses[lemmas == lemma]
                yield _candidate(text, markers, text.lemmas.values[lemma], kinds, own_uses, strengths[lemma])


def _frames(text: ParsedText, markers: np.ndarray) -> Iterator[tuple[list[int], np.ndarray]]:
    """Yield the kinds of each frame of one or two dependents, and for each of its uses the verb and the dependents."""
    kinds = _kinds(text, markers)
    dependents = np.flatnonzero(kinds)
    heads = text.heads[dependents]
    # A passive verb has lost a dependent, so it shows no frame of its own.
    is_active_verb = text.upos.where("VERB".__eq__) & ~text.has_dependent("aux:pass", "nsubj:pass")
    dependents = dependents[(heads >= 0) & (heads < dependents) & is_active_verb[heads]]
    dependents = dependents[np.argsort(text.heads[dependents], kind="stable")]
    verbs, firsts, sizes = np.unique(text.heads[dependents], return_index=True, return_counts=True)
    for size in (1, 2):
        rows = dependents[firsts[sizes == size, None] + np.arange(size)]
        keys = (kinds[rows].astype(np.int64) << _KIND_BITS * np.arange(size)).sum(axis=1)
        uses = np.column_stack([verbs[sizes == size], rows]).astype(np.int32)
        for key, count in zip(*np.unique(keys, return_counts=True), strict=True):
            if count >= _FEWEST_VERBS:
                own = uses[keys == key]
                own_kinds = kinds[own[0, 1:]].tolist()
                # Whatever follows a clause or a verb mostly belongs to that, and was attached too high.
                if size == 1 or (own_kinds[0] in (_IOBJ, _OBJ, _PARTICLE) and own_kinds[0] != own_kinds[1]):
                    yield own_kinds, own


def _kinds(text: ParsedText, markers: np.ndarray) -> np.ndarray:
    """Return the kind of dependent that each word is."""
    kinds = np.zeros(text.size, np.int16)
    is_complement = text.related("xcomp")
    has_copula = text.has_dependent("cop")
    is_verb = is_complement & text.upos.where("VERB".__eq__) & ~text.has_dependent("aux")
    kinds[is_verb] = _FIRST_VERB_FORM + 2 * text.xpos.indices[is_verb].astype(np.int16) + (markers[is_verb] >= 0)
    is_predicate = is_complement & ~has_copula & (markers < 0) & ~text.has_dependent("case")
    kinds[is_predicate & text.upos.where("ADJ".__eq__)] = _ADJECTIVE
    kinds[is_predicate & text.upos.where(("NOUN", "PROPN").__contains__)] = _NOMINAL
    for kind, relation in ((_IOBJ, "iobj"), (_OBJ, "obj"), (_CLAUSE, "ccomp"), (_PARTICLE, "compound:prt")):
        kinds[text.related(relation)] = kind
    return kinds


def _candidate(
    text: ParsedText, markers: np.ndarray, verb: str | None, kinds: list[int], uses: np.ndarray, strength: float
) -> Candidate:
    """Return the candidate for a frame of one verb, or of any verb if that is None."""
    slots = [f"{{{verb}}}" if verb else "VERB"]
    lemmas = [verb] if verb else []
    for kind, words in zip(kinds, uses.T[1:], strict=True):
        own_markers = markers[words][markers[words] >= 0]
        if kind >= _CLAUSE and len(own_markers) >= len(words) / 2:
            marker, share = commonest(text.forms, own_markers)
            if share * len(own_markers) >= len(words) / 2:
                slots.append(spell_slots(Slot(Level.WORD, marker)))
                lemmas.append(marker)
        if kind == _PARTICLE:
            tag, _ = commonest(text.xpos, words)
            slots.append('[deprel="compound:prt"]' if tag == "_" else spell_slots(Slot(Level.XPOS, tag)))
        else:
            slots.append("CLAUSE" if kind == _CLAUSE else _SLOTS.get(kind) or verb_slot(text, words))
    (passages,), (domains,) = spread(text, uses[:, 0], np.array([0, len(uses)]))
    strength = min(strength, spread_over_bar(text, passages, domains, 15, 3))
    spelling = Spelling(" ".join(slots), tuple(lemmas))
    return Candidate(spelling, Shape.FRAME if verb else Shape.SCHEMA, float(strength), 0, int(passages), uses)
