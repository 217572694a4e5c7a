"""Describes what fills the slots of a match, in terms of its document."""

from collections.abc import Sequence

from coelm.inventory.constructions import FilledSlot
from coelm.matching.query_matching import Filling
from coelm.patterns.pattern import ROLES
from coelm.words.table import Tagged


def filled_slots(
    fillings: Sequence[Filling], tagged: Tagged, text: str, first_word: int, starts: Sequence[int], ends: Sequence[int]
) -> tuple[FilledSlot, ...]:
    """Return a match's slots. The steps of one name, or of one repeated slot, make one slot together.

    The document has this `text`, begins at the batch's `first_word`, and has its words at these `starts` and `ends`.
    """
    groups: dict[object, list[Filling]] = {}
    for filling in fillings:
        groups.setdefault(filling.step.slot, []).append(filling)
    slots = []
    for group in groups.values():
        step, _, end, head = group[-1]
        words = (group[0].start - first_word, end - first_word)
        start_offset, end_offset = starts[words[0]], ends[words[1] - 1]
        own_text = text[start_offset:end_offset]
        if words[1] - words[0] == 1:  # The word may be a part of a contraction, which the text doesn't spell.
            (own_text,) = tagged.words.forms(head, head + 1)
        slots.append(
            FilledSlot(
                name=step.name or step.label,
                text=own_text,
                lemma=tagged.lemmas[head] if tagged.lemmas else None,
                words=words,
                fixed=all(filling.step.is_fixed for filling in group),
                start=start_offset,
                end=end_offset,
                head=head - first_word,
                is_named=bool(step.name) or step.phrase in ROLES,
            )
        )
    return tuple(slots)
