"""Montgomery's ladder, read back from its result: which steps led to it, and which scalar their masks spell.

The ladder's points have no y, so they cannot be added as forms. Each one remembers the formula that made it instead. If
that history is one start, a chain of ladder steps for the same point, and a last swap, then the result is k·P.
"""

from collections.abc import Sequence
from typing import NamedTuple

from ..errors import ProofError, require
from ..scalars.nodes import Node, Nodes, parity_of
from . import verdicts
from .memory import Limbs, Mask, Operand
from .points import NEUTRAL, Form, Point, lane_by_lane, top_bit_of
from .values import Values


class Application(NamedTuple):
    """One use of a formula."""

    kind: str
    inputs: Sequence[Operand]
    lanes: int  # it was proved for so many, from the first


class OutputOf(NamedTuple):
    """The origin of a point that a formula made."""

    application: Application
    slot: int  # which of its outputs


class Decoding(NamedTuple):
    """The origin of a point that was decoded from bytes."""

    root: int  # the residue of the power that decoding the point took


def _point(operand: Operand) -> Point | None:
    return operand.role.point if isinstance(operand, Limbs) and operand.role else None


def _origin(operand: Operand) -> object:
    point = _point(operand)
    return point.origin if point else None


def _source(kind: str, *operands: Operand) -> Application:
    """The one use of a formula of this kind that made the operands: operand i belongs to its ith output point."""
    origins = [_origin(each) for each in operands]
    first = origins[0]
    if (
        isinstance(first, OutputOf)
        and first.application.kind == kind
        and all(
            isinstance(each, OutputOf) and each.application is first.application and each.slot == slot
            for slot, each in enumerate(origins)
        )
    ):
        return first.application
    raise ProofError(f"the ladder's result does not come from a proved {kind}")


def _same(first: Operand, second: Operand) -> bool:
    if not (isinstance(first, Limbs) and isinstance(second, Limbs)):
        return False
    return first.value.residue == second.value.residue or (first.role is not None and first.role == second.role)


class Ladder:
    """The pair (k·P, k·P + P) that a final swap leaves. Before it, the pair is swapped where k's last bit is set."""

    def __init__(self, swap: Application) -> None:
        require(swap.kind == "montgomery-swap", "the ladder does not end with a swap")
        pair = swap.inputs[:4:2]  # the X of each of the two points
        masks, differences = [swap.inputs[4]], []
        self._lanes = swap.lanes  # for which every step was proved
        while isinstance(origin := _origin(pair[0]), OutputOf) and origin.application.kind != "montgomery-start":
            step = _source("montgomery-ladder", *pair)
            *points, difference, mask = step.inputs
            self._lanes = min(self._lanes, step.lanes)
            pair = points[::2]
            masks.append(mask)
            differences.append(difference)
        (x,) = _source("montgomery-start", *pair).inputs
        require(all(_same(x, each) for each in differences), "the ladder's steps are not all for one point")
        assert isinstance(x, Limbs)
        self.x, self.last_mask = x, masks[0]
        self._masks = [mask.words if isinstance(mask, Mask) else () for mask in reversed(masks)]
        require(all(self._masks), "the ladder's masks are not bits of a scalar")

    @staticmethod
    def ending_in(first: Operand, *others: Operand) -> "Ladder":
        return Ladder(_source("montgomery-swap", first, *others))

    def times(self, forms: Sequence[Form | None], nodes: Nodes) -> tuple[Form | None, ...]:
        """k times each lane's point.

        Each step swaps the pair if its bit of k differs from the bit before, so the XOR of the masks so far is the
        current bit. `parity` is that XOR, as a set of bits of words. It must come to a single bit or none, and Horner's
        rule then gives k. The last swap must undo the one that is still in force.
        """

        def multiply(form: Form, *words: Node) -> Form | None:
            total, parity = NEUTRAL, parity_of(nodes.constant(0), 0)
            for word in words[:-1]:
                total, parity = total * 2, parity ^ parity_of(word, 63)
                require(len(parity) < 2, "the ladder's masks are not the changes between a scalar's bits")
                for source, index in parity:
                    bit = nodes.make("sign", [nodes.make("shl", [source], 63 - index)])
                    if (term := form.times(top_bit_of(bit))) is None:
                        return None
                    total += term
            require(parity == parity_of(words[-1], 63), "the ladder's last swap is not by the scalar's lowest bit")
            return total

        proved = [form if lane < self._lanes else None for lane, form in enumerate(forms)]
        return lane_by_lane(multiply, proved, *self._masks)


def mended(application: Application, values: Values, nodes: Nodes) -> tuple[Form | None, ...]:
    """The forms of k·P, for the formula that mends the ladder's exceptional cases.

    `confirm_ladder` confirms one sequence of formulas and tests: map a decoded point to the Montgomery curve,
    run the ladder, recover y, map back, and mend. This traces the operands back, and requires exactly that sequence.
    """
    result, x, masks = application.inputs[0], application.inputs[4], application.inputs[6:]
    recovered = _source("montgomery-to-edwards", result).inputs[0]
    base, _, *pair = _source("montgomery-recover", recovered).inputs
    ladder = Ladder.ending_in(*pair[::2])
    require(_same(ladder.x, base), "the ladder is not for the point whose y is recovered")
    image, *_, inverse = _source("montgomery-normalize", base).inputs
    mapped = _source("edwards-to-montgomery", image).inputs[0]
    inverted, _, root = _source("decode-inverse", inverse).inputs
    point = _point(x)
    assert point and isinstance(x, Limbs) and isinstance(root, Limbs) and isinstance(ladder.last_mask, Mask)
    same = point is _point(mapped) is _point(inverted) and point.origin == Decoding(root.value.residue)
    require(same, "the map to the Montgomery curve is not of one decoded point")
    coordinates = [each.value for each in pair if isinstance(each, Limbs)]
    cases = verdicts.ladder_cases(values, x.value, coordinates, ladder.last_mask.truth)
    given = [each.truth for each in masks if isinstance(each, Mask)]
    require(given == cases, "the ladder's exceptional cases are not told apart rightly")
    return ladder.times(point.forms, nodes)
