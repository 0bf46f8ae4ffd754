"""Formulas with the four coordinates of one point in the four lanes of a quad.

Such a formula is written on whole quads, with `permute` and `blend`, and compiled that way. Following each lane
through it gives an ordinary formula, and that is what SymPy checks and the audit reads.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from .graph import Formula, Term, TracedStep, formula, point_operand, steps_of

Quad = Sequence[Term]
# A coordinate system, and for each coordinate the name of its quad and its lane there.
Arrangement = tuple[Any, Sequence[tuple[str, int]]]


class QuadLane(NamedTuple):
    """Where one coordinate lies: the name of its quad, and its lane there."""

    quad: str
    lane: int


@dataclass(frozen=True)
class QuadFormula:
    vector: Formula
    scalar: Formula
    lanes: Mapping[str, QuadLane]  # for each of the scalar formula's names


def _follow(step: TracedStep, args: Sequence[Quad]) -> Quad:
    if step.op == "permute":
        return [args[0][lane] for lane in step.numbers]
    if step.op == "blend":
        return [args[lane in step.numbers][lane] for lane in range(4)]
    return args[0] if step.op == "copy" else [Term(op=step.op, args=each) for each in zip(*args, strict=True)]


def quad_formula(
    kind: str, inputs: Sequence[Arrangement], *outputs: Arrangement, name: str = "", numbers: str = ""
) -> Callable[[Callable[..., Any]], QuadFormula]:
    """A mask must be the same in all four lanes. A lane that no arrangement names must not reach an output.

    The points are numbered as by `formula`.
    """

    def trace(function: Callable[..., Any]) -> QuadFormula:
        vector = formula(kind, name=name)(function)
        points = [*inputs, *outputs]
        digits = numbers or [*map(str, range(1, len(inputs) + 1)), "3"]
        operands = [point_operand(system, number) for (system, _), number in zip(points, digits, strict=True)]
        lanes = {
            coordinate: QuadLane(*place)
            for operand, (_, places) in zip(operands, points, strict=True)
            for coordinate, place in zip(operand.names, places, strict=True)
        }
        masks = [operand for operand in vector.inputs if operand.system == "mask"]
        lanes |= {mask: QuadLane(mask, 0) for mask in vector.masks}
        names = {place: coordinate for coordinate, place in lanes.items()}
        quads: dict[str, Quad] = {
            quad: [Term(names.get(QuadLane(quad, lane), "unused")) for lane in range(4)] for quad in vector.input_names
        }
        quads |= {same: [Term(same)] * 4 for same in (*vector.constants, *vector.masks)}
        for step in vector.steps:
            quads[step.target] = _follow(step, [quads[arg] for arg in step.args])
        given = (*operands[: len(inputs)], *masks)
        results = tuple(operands[len(inputs) :])
        wanted = [name for operand in results for name in operand.names]
        steps = steps_of(wanted, [quads[quad][lane] for quad, lane in map(lanes.__getitem__, wanted)])
        return QuadFormula(vector, Formula(vector.name, kind, vector.doc, given, results, steps), lanes)

    return trace
