"""Makes looser patterns of a pattern, each of which lacks one of its conditions."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from coelm.patterns.conditions import ANY_WORD
from coelm.patterns.pattern import Choice, Gap, Link, Node, Pattern, Repeat, Step, steps_in

_INSERTED = Gap(1, 3)
_LONGEST_PHRASE = 6


def loosened(pattern: Pattern) -> list[tuple[str, Pattern]]:
    """Return pairs of what was dropped and a pattern without it. Those that let in the least come first."""
    found = [
        (rank, dropped, replace(looser, text=f"{variant.text} ({dropped}, {number})", run=()))
        for variant in pattern.variants
        for number, (rank, dropped, looser) in enumerate(_loosened(variant))
    ]
    if pattern.unless or pattern.group:
        found += [(0, "its exceptions", variant) for variant in pattern.variants]
    return [(dropped, looser) for _, dropped, looser in sorted(found, key=lambda each: each[0])]


def _loosened(pattern: Pattern) -> Iterator[tuple[int, str, Pattern]]:
    row, links = pattern.sequence, pattern.links
    for place, (before, after) in enumerate(pairwise(row), 1):
        if isinstance(before, Step) and isinstance(after, Step):
            dropped = f"no words between {_name(before)} and {_name(after)}"
            yield 1, dropped, replace(pattern, sequence=(*row[:place], _INSERTED, *row[place:]))
    for place, link in enumerate(links):
        others = links[:place] + links[place + 1 :]
        if link.sign in ("!", "<<"):
            yield 2, f"the condition on {_name(link.head)} and {_name(link.dependent)}", replace(pattern, links=others)
        elif not link.sign and link.relation != ANY_WORD:
            any_relation = (*links[:place], replace(link, relation=ANY_WORD), *links[place + 1 :])
            yield 2, f"the relation of {_name(link.dependent)}", replace(pattern, links=any_relation)
    optional = {link.dependent for link in links if link.sign}
    for step in pattern.steps if len(pattern.steps) > 1 else ():
        if step not in optional and (step.condition != ANY_WORD or step.phrase or step.same_as):
            yield 3 + step.is_lexical, f"{step.label}", _with_any_word(pattern, step)


def _with_any_word(pattern: Pattern, step: Step) -> Pattern:
    """Return the pattern with any word in place of a step, or in its row, with any few words in place of a phrase."""
    free = replace(step, condition=ANY_WORD, phrase="", same_as="")
    is_inside = step.phrase and step in steps_in(pattern.sequence[:-1])

    def changed(nodes: tuple[Node, ...]) -> Iterator[Node]:
        for node in nodes:
            if isinstance(node, Repeat):
                yield replace(node, body=tuple(changed(node.body)))
            elif isinstance(node, Choice):
                yield Choice(tuple(tuple(changed(option)) for option in node.options))
            elif node == step:
                yield free
                if is_inside:
                    yield Gap(0, _LONGEST_PHRASE)
            else:
                yield node

    def relinked(link: Link) -> Link:
        return replace(
            link,
            head=free if link.head == step else link.head,
            dependent=free if link.dependent == step else link.dependent,
        )

    return replace(pattern, sequence=tuple(changed(pattern.sequence)), links=tuple(map(relinked, pattern.links)))


def _name(step: Step) -> str:
    return step.name or step.label
