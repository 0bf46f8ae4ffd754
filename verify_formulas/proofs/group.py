"""What each proved formula does to the points that its operands stand for.

formulas/ has proved that a formula of the kind "edwards-add" adds any two points of the curve, and likewise for the
other kinds. So if its inputs are the coordinates of the points P and Q, its outputs are those of P + Q, and the
coordinates themselves need not be looked at. This module checks that the inputs are such coordinates, and does the
addition on forms.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from ..errors import ProofError
from ..formulas.shipped import Formula, Slot
from ..scalars.nodes import Datum, Node, Nodes
from .claims import QUAD, Claim, Layout
from .ladder import Application, Decoding, OutputOf, mended
from .memory import Limbs, Mask, Operand
from .points import BASE, NEUTRAL, Form, Point, lane_by_lane, sign_of, top_bit_of
from .values import Value, Values

Forms = Sequence[Form | None]


def _selected(first: Form, second: Form, mask: Node) -> Form | None:
    """`first` where the mask's top bit b is set, and otherwise `second`. That is second + b·(first - second)."""
    gain = (first - second).times(top_bit_of(mask))
    return gain and second + gain


class Group:
    def __init__(self, layout: Layout, values: Values, nodes: Nodes) -> None:
        self.layout, self.lanes, self.values, self.nodes = layout, layout.lanes, values, nodes
        self.decodings: dict[tuple[int, ...], Point] = {}  # the points that the contract's bytes encode, by x and y

    def name_decoding(self, decoded: Sequence[Any], forms: Forms) -> None:
        """Records that these coordinates are the point with these forms.

        `decoded` starts with the two coordinates. For an Edwards point, the next value is the power that gave its
        square root.
        """
        x, y, root, *_ = decoded
        self.decodings[x.residue, y.residue] = Point(forms, Decoding(root.residue) if isinstance(root, Value) else None)

    def _operand(self, slot: Slot, inputs: Mapping[str, Operand]) -> Point:
        """The point in an input slot. The inputs must be its coordinates, in order and in the right system."""
        roles = [each.role for name in slot.names if isinstance(each := inputs[name], Limbs)]
        if roles[0] is None or roles != [(roles[0].point, slot.system, index) for index in range(len(roles))]:
            raise ProofError(f"its inputs {' '.join(slot.names)} are not one point in {slot.system} coordinates")
        return roles[0].point

    def is_decoding(self, formula: Formula, inputs: Mapping[str, Operand]) -> bool:
        """Whether a formula is used within decoding, on coordinates that are not yet known to be a point.

        Decoding computes x from y, and then tests the pair for small order and negates it with the formulas for points.
        """
        if formula.kind == "quartic-decode":
            return True
        loose = not any(isinstance(each, Limbs) and each.role for each in inputs.values())
        return loose and formula.kind in ("edwards-small", "edwards-negate") and formula.inputs[0].system == "affine"

    def results(
        self, formula: Formula, inputs: Mapping[str, Operand], outputs: Mapping[str, Value], claim: Claim
    ) -> list[Point | None]:
        """The point in each output slot. Bare field elements become a point only by being a decoding of bytes."""
        if self.is_decoding(formula, inputs):
            point = self.decodings.get(tuple(outputs[name].residue for name in formula.output_names))
            if formula.outputs[0].is_point and point is None:
                raise ProofError("its inputs are not a point, and its result is not the decoding of any argument")
            return [point if slot == 0 else None for slot in range(len(formula.outputs))]
        points = [self._operand(slot, inputs) for slot in formula.inputs if slot.is_point and len(slot.names) > 1]
        if not any(slot.is_point for slot in formula.outputs) and formula.kind != "decode-inverse":
            return [None] * len(formula.outputs)
        lanes = QUAD if claim.first_quad else self.lanes
        application = Application(formula.kind, [inputs[name] for name in formula.input_names], lanes)
        forms = self._forms(application, [each.forms for each in points], claim.width) or [None] * self.lanes
        # Only the ladder's formulas are traced back later, so no other point needs to remember where it came from.
        is_traced = not formula.kind.startswith(("edwards-", "quartic-")) or formula.kind == "edwards-to-montgomery"
        origins = (OutputOf(application, slot) if is_traced else None for slot in range(len(formula.outputs)))
        return [Point(forms, origin) for origin in origins]

    def _forms(self, application: Application, points: Sequence[Forms], width: int) -> Forms | None:
        """Each lane's result as a form, or None if it is not known.

        A formula is proved only on a curve of the shape that its kind names, so the shapes can share their rules.
        """
        match application.kind:
            case "edwards-neutral" | "quartic-neutral":
                return [NEUTRAL] * self.lanes
            case "edwards-base":
                return [Form.of(BASE)] * self.lanes
            case "edwards-convert" | "quartic-convert":
                return points[0]
            case "edwards-add" | "quartic-add":
                return lane_by_lane(Form.__add__, *points)
            case "edwards-double" | "quartic-double":
                return lane_by_lane(lambda form: form * 2, *points)
            case "edwards-negate" | "quartic-negate":
                return self._negated(points[0], [each for each in application.inputs if isinstance(each, Mask)], width)
            case "edwards-select" | "quartic-select":
                mask = application.inputs[-1]
                words = mask.words if isinstance(mask, Mask) and width == 1 else ()
                return lane_by_lane(_selected, *points, words) if words else None
            case "edwards-normalize" | "quartic-normalize":
                z, inverse = application.inputs[2], application.inputs[-1]
                assert isinstance(z, Limbs) and isinstance(inverse, Limbs)
                return points[0] if self.values.are_inverses(z.value, inverse.value) else None
            case "quartic-endomorphism" if factor := self.layout.quartic.factor:
                return lane_by_lane(lambda form: form * factor, *points)
            case "ladder-exceptions":
                return mended(application, self.values, self.nodes)
        return None

    def _negated(self, forms: Forms, masks: Sequence[Mask], width: int) -> Forms | None:
        if not masks:
            return lane_by_lane(lambda form: form * -1, forms)
        if len(masks) > 1 or not masks[0].words:
            return None
        words = [masks[0].words[lane - lane % width] for lane in range(self.lanes)]
        return lane_by_lane(lambda form, word: form.times(sign_of(word)), forms, words)

    def either(self, points: Sequence[Point], zeros: Sequence[frozenset[Datum]]) -> Point:
        """What is known of a point where two paths meet. `zeros` has the words that are zero on each path.

        Suppose that a kernel skips the addition of d·Q when the digit d is zero. One path then holds P, and the other
        P + d·Q. On the first path d is zero, so P + d·Q is right for both. Where neither form serves both paths, the
        point is unknown.
        """
        known = [
            [frozenset(node for node, home in each if home in (None, lane)) for lane in range(self.lanes)]
            for each in zeros
        ]

        def agree(
            first: Form, second: Form, first_zeros: frozenset[Node], second_zeros: frozenset[Node]
        ) -> Form | None:
            difference = NEUTRAL if first is second else first - second
            if difference.vanishes(first_zeros):
                return second
            return first if difference.vanishes(second_zeros) else None

        return Point(lane_by_lane(agree, *(each.forms for each in points), *known))

    def in_lane(self, point: Point, lane: int) -> Point:
        """The point that each quad has in one of its lanes, as a point of all four."""
        return point.seen_from(tuple(each - each % QUAD + lane for each in range(self.lanes)))

    def in_first_lanes(self, point: Point) -> Point:
        return point.seen_from(tuple(None if each % QUAD else each for each in range(self.lanes)))
