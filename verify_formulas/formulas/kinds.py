"""What each kind of formula must compute."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from .curves import (
    AFFINE,
    EXTENDED,
    PROJECTIVE,
    QUARTIC_EXTENDED,
    QUARTIC_JACOBIAN,
    SYSTEMS,
    XZ,
    Constants,
    Curve,
    Edwards,
    Montgomery,
    Point,
    Quartic,
    System,
    to_edwards,
    to_montgomery,
)


@dataclass(frozen=True)
class Operand:
    """One point that a formula takes or gives, with the names of its coordinates."""

    point: str  # which of the law's points it holds
    system: System
    names: tuple[str, ...]

    @property
    def denominators(self) -> list[str]:
        return [self.names[scaled[-1]] for scaled in self.system.scaled_sets]


TWIN = "the result + N"
Law = Callable[[Curve, Constants, Sequence[Point]], Mapping[str, Point]]


@dataclass(frozen=True)
class FormulaKind:
    """What a formula must compute: a law on a shape of curve, and the coordinates of its operands.

    `law` takes `free_points` arbitrary points of `curve`, and returns by name every point that the operands hold. For
    an addition it takes P1 and P2, and names them and P1 + P2.
    """

    curve: type[Curve]
    constants: tuple[str, ...]
    free_points: int
    law: Law
    inputs: tuple[Operand, ...]
    outputs: tuple[Operand, ...]
    landmarks: tuple[str, ...]  # the points by which exceptional inputs are described
    gives_edwards: bool
    assumptions: tuple[str, ...] = ()  # that its coordinate system makes
    implied: tuple[tuple[str, str], ...] = ()  # names that a formula may read, with their values
    multiple: int = 0  # n, if it gives n·P1
    from_database: bool = False

    @property
    def is_map(self) -> bool:
        """Whether it maps between an Edwards curve and a Montgomery curve."""
        return "c" in self.constants and not self.from_database

    def with_twin(self) -> "FormulaKind":
        """The kind of a formula on a quartic that gives the result plus N, which is the same element of the group."""
        (output,) = self.outputs

        def law(curve: Curve, constants: Constants, points: Sequence[Point]) -> dict[str, Point]:
            named = dict(self.law(curve, constants, points))
            return named | {TWIN: tuple(-each for each in named[output.point])}

        return replace(self, law=law, outputs=(replace(output, point=TWIN),))

    def all_constants(self, free: Constants) -> Constants:
        """The free constants, and those that follow from them.

        A map's constant c ties its two curves together, by b·c² = 4/(a - d) = (A + 2)/a. Unless it is given, b is 1.
        """
        if not self.is_map:
            return free
        a, square = free["a"], free["c"] * free["c"] * free.get("b", 1)
        return {**free, "d": a - 4 / square, "A": a * square - 2}

    def input_names(self) -> list[str]:
        return [name for operand in self.inputs for name in operand.names]

    def output_names(self) -> list[str]:
        return [name for operand in self.outputs for name in operand.names]

    @property
    def may_leave_t_out(self) -> bool:
        return self.gives_edwards and self.outputs[0].system.name == "extended"

    def without_t(self) -> "FormulaKind":
        """The same kind for a formula that leaves T3 out."""
        (output,) = self.outputs
        system = PROJECTIVE if output.system.scaled_sets else replace(PROJECTIVE, scaled_sets=())
        return replace(self, outputs=(Operand(output.point, system, output.names[:3]),))


def add(curve: Curve, _: Constants, points: Sequence[Point]) -> dict[str, Point]:
    p, q = points
    return {"P1": p, "P2": q, "P1 + P2": curve.add(p, q), "P1 - P2": curve.add(p, curve.negate(q))}


def double(curve: Curve, _: Constants, points: Sequence[Point]) -> dict[str, Point]:
    return {"P1": points[0], "2·P1": curve.add(points[0], points[0])}


def ladder(curve: Curve, _: Constants, points: Sequence[Point]) -> dict[str, Point]:
    p, q = points
    difference = curve.add(q, curve.negate(p))
    return {"P2": p, "P3": q, "P3 - P2": difference, "2·P2": curve.add(p, p), "P2 + P3": curve.add(p, q)}


def _recover(curve: Curve, _: Constants, points: Sequence[Point]) -> dict[str, Point]:
    p, multiple = points
    return {"P": p, "kP": multiple, "kP + P": curve.add(multiple, p)}


def _to_montgomery(_: Curve, constants: Constants, points: Sequence[Point]) -> dict[str, Point]:
    return {"P1": points[0], "image": to_montgomery(points[0], constants["c"])}


def _to_edwards(_: Curve, constants: Constants, points: Sequence[Point]) -> dict[str, Point]:
    return {"P1": points[0], "image": to_edwards(points[0], constants["c"])}


def _numbered(point: str, system: System, number: int) -> Operand:
    letters = "XZ" if system is XZ else _NAMES.get(system, "XYZT"[: system.size])
    return Operand(point, system, tuple(f"{letter}{number}" for letter in letters))


def _map(curve: type[Curve], law: Law) -> FormulaKind:
    source, image = _numbered("P1", PROJECTIVE, 1), _numbered("image", PROJECTIVE, 3)
    return FormulaKind(curve, ("a", "c"), 1, law, (source,), (image,), ("P1",), gives_edwards=curve is Montgomery)


def same(_curve: Curve, _: Constants, points: Sequence[Point]) -> dict[str, Point]:
    return {"P1": points[0]}


def _double_odd(law: Law, inputs: Mapping[str, System], result: str, system: System) -> FormulaKind:
    def operand(point: str, held: System, number: int) -> Operand:
        letters = "XWJ" if held is QUARTIC_JACOBIAN else "EUZT"
        return Operand(point, held, tuple(f"{letter}{number}" for letter in letters))

    operands = tuple(operand(*pair, number) for number, pair in enumerate(inputs.items(), 1))
    outputs = (operand(result, system, 3),)
    return FormulaKind(Quartic, ("a", "b"), len(inputs), law, operands, outputs, (*inputs, result), gives_edwards=False)


# As ref10 has them, and after it libsodium and curve25519-dalek.
_COMPLETED = System("completed", 4, lambda x, y, _: (x, y, 1, 1), ((0, 2), (1, 3)))
_CACHED = System("cached", 4, lambda x, y, k: (y + x, y - x, 1, 2 * k["d"] * x * y), ((0, 1, 3, 2),))
_PRECOMPUTED = SYSTEMS["niels"]
_NAMES = {_CACHED: ("YplusX", "YminusX", "Z", "T2d"), _PRECOMPUTED: ("yplusx", "yminusx", "xy2d")}


def _edwards(law: Law, inputs: Mapping[str, System], result: str, system: System) -> FormulaKind:
    operands = tuple(_numbered(*pair, number) for number, pair in enumerate(inputs.items(), 1))
    landmarks = tuple(dict.fromkeys((*inputs, *(("P1 - P2", "P1 + P2") if law is add else (result,)))))
    outputs = (_numbered(result, system, 3),)
    return FormulaKind(Edwards, ("a", "d"), len(inputs), law, operands, outputs, landmarks, gives_edwards=True)


_BOTH = dict.fromkeys(("P1", "P2"), QUARTIC_EXTENDED)
KINDS = {
    "edwards-add": _edwards(add, {"P1": EXTENDED, "P2": EXTENDED}, "P1 + P2", EXTENDED),
    "edwards-double": _edwards(double, {"P1": EXTENDED}, "2·P1", EXTENDED),
    **{
        f"edwards-{verb}-{name}": _edwards(add, {"P1": EXTENDED, "P2": system}, result, _COMPLETED)
        for name, system in (("cached", _CACHED), ("precomputed", _PRECOMPUTED))
        for verb, result in (("add", "P1 + P2"), ("subtract", "P1 - P2"))
    },
    "edwards-double-to-completed": _edwards(double, {"P1": PROJECTIVE}, "2·P1", _COMPLETED),
    "edwards-from-completed": _edwards(same, {"P1": _COMPLETED}, "P1", EXTENDED),
    "edwards-to-cached": _edwards(same, {"P1": EXTENDED}, "P1", _CACHED),
    "montgomery-ladder": FormulaKind(
        Montgomery,
        ("A",),
        2,
        ladder,
        (_numbered("P2", XZ, 2), _numbered("P3", XZ, 3), _numbered("P3 - P2", XZ, 1)),
        (_numbered("2·P2", XZ, 4), _numbered("P2 + P3", XZ, 5)),
        ("P3 - P2", "P2", "P3", "P2 + P3"),
        gives_edwards=False,
    ),
    "montgomery-recover": FormulaKind(
        Montgomery,
        ("A",),
        2,
        _recover,
        (Operand("P", AFFINE, ("x", "y")), _numbered("kP", XZ, 1), _numbered("kP + P", XZ, 2)),
        (_numbered("kP", PROJECTIVE, 3),),
        ("P", "kP", "kP + P"),
        gives_edwards=False,
    ),
    "edwards-to-montgomery": _map(Edwards, _to_montgomery),
    "montgomery-to-edwards": _map(Montgomery, _to_edwards),
    "double-odd-add": _double_odd(add, _BOTH, "P1 + P2", QUARTIC_EXTENDED),
    "double-odd-add-to-jacobian": _double_odd(add, _BOTH, "P1 + P2", QUARTIC_JACOBIAN),
    "double-odd-double": _double_odd(double, {"P1": QUARTIC_JACOBIAN}, "2·P1", QUARTIC_JACOBIAN),
    "double-odd-double-to-jacobian": _double_odd(double, {"P1": QUARTIC_EXTENDED}, "2·P1", QUARTIC_JACOBIAN),
    "double-odd-from-jacobian": _double_odd(same, {"P1": QUARTIC_JACOBIAN}, "P1", QUARTIC_EXTENDED),
}
