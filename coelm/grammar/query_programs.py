"""Unrolls a query's sequence into a program, whose instructions only ever jump forwards."""

from typing import NamedTuple

from coelm.errors import PatternError
from coelm.grammar.queries import Choice, Gap, Node, Step

_LONGEST_PROGRAM = 2000


class Instruction(NamedTuple):
    """Takes the words of a `step`, or one word of a gap, or else goes on at each of the `targets` in turn."""

    step: Step | None = None
    targets: tuple[int, ...] = ()


def unroll(sequence: tuple[Node, ...], start: int = 0) -> list[Instruction]:
    """Return the instructions for a sequence, of which the first has the index `start`."""
    program: list[Instruction] = []
    for node in sequence:
        here = start + len(program)
        if here > _LONGEST_PROGRAM:
            raise PatternError("A pattern has too many choices inside repetitions. Write it as several patterns.")
        if isinstance(node, Step):
            program.append(Instruction(node))
        elif isinstance(node, Choice):
            size = 1 + sum(len(unroll(option)) + 1 for option in node.options)
            targets = []
            bodies: list[Instruction] = []
            for option in node.options:
                targets.append(here + 1 + len(bodies))
                bodies += [*unroll(option, targets[-1]), Instruction(targets=(here + size,))]
            program += [Instruction(targets=tuple(targets)), *bodies]
        else:
            size = 1 if isinstance(node, Gap) else len(unroll(node.body))
            end = here + node.least * size + (node.most - node.least) * (size + 1)
            for count in range(node.most):
                if count >= node.least:
                    onwards = start + len(program) + 1
                    program.append(Instruction(targets=(end, onwards) if isinstance(node, Gap) else (onwards, end)))
                program += [Instruction()] if isinstance(node, Gap) else unroll(node.body, start + len(program))
    return program
