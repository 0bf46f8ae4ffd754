"""Proves a generated formula on points against its group law, and that it is complete. `catalog` gives each law."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import product

from ..errors import require
from .curves import P25519, QUARTIC_SYSTEMS, SYSTEMS, Constants, Curve, Edwards, Point, Quartic
from .exceptions import find_exceptions
from .kinds import KINDS, FormulaKind, Operand
from .prove import fitting_setting, prove_for_kernels
from .setting import Setting
from .shipped import Formula, Slot
from .stages import ELEMENT

# The constants that a formula may read besides the curve's own, as assumptions.
_DERIVED = {"k": "k = 2*d", "a24": "a24 = (A+2)/4", "a0": "a0 = a", "a1": "a1 = (1+a)/2"}

# Takes the curve, the masks and the free points. Gives the points that go in, then those that come out.
Rule = Callable[[Curve, Sequence[int], Sequence[Point]], Sequence[Point]]


@dataclass(frozen=True)
class PointKind:
    """A kind of formula on points. It takes its curve and constants from `base`, which is one of the kinds in kinds.py.

    `points` names the operands' points in order. They are those of the base's law, unless a `rule` replaces that law.
    """

    base: str
    points: tuple[str, ...] = ()
    rule: Rule | None = None
    free_points: int = 1
    partial: bool = False  # it may be undefined for some inputs


def _operand(point: str, slot: Slot, kind: FormulaKind, *, edwards: bool) -> Operand:
    """A slot's system starts with "montgomery-" just when its point lies on the Montgomery curve."""
    name = slot.system.removeprefix("montgomery-")
    systems = QUARTIC_SYSTEMS if kind.curve is Quartic else SYSTEMS
    on_montgomery = not edwards and kind.curve is not Quartic
    fits = name in systems and systems[name].size == len(slot.names) and on_montgomery == (name != slot.system)
    require(fits, f"{slot.system} {' '.join(slot.names)} is not a point of the right curve")
    return Operand(point, systems[name], slot.names)


def _kind(formula: Formula, entry: PointKind, masks: Sequence[int]) -> FormulaKind:
    """The kind that the formula must meet where its masks have these values, with the operands of its header."""
    kind, inputs = KINDS[entry.base], [slot for slot in formula.inputs if slot.is_point]
    require(len(inputs) + len(formula.outputs) == len(entry.points), "it has the wrong number of points")
    sources, results = entry.points[: len(inputs)], entry.points[len(inputs) :]
    has_b = "b" in formula.constants and (kind.is_map or kind.curve not in (Edwards, Quartic))
    kind = replace(
        kind,
        constants=(*kind.constants, "b") if has_b else kind.constants,
        inputs=tuple(
            _operand(*pair, kind, edwards=kind.curve is Edwards) for pair in zip(sources, inputs, strict=True)
        ),
        outputs=tuple(
            _operand(*pair, kind, edwards=kind.gives_edwards) for pair in zip(results, formula.outputs, strict=True)
        ),
    )
    if (rule := entry.rule) is None:
        return kind

    def law(curve: Curve, _: Constants, points: Sequence[Point]) -> dict[str, Point]:
        return dict(zip(entry.points, rule(curve, masks, points), strict=True))

    return replace(kind, law=law, free_points=entry.free_points, landmarks=sources)


def prove_on_points(
    formula: Formula, entry: PointKind, given: Sequence[str], prime: int, *, any_a: bool = False
) -> str:
    """Proves the law and completeness for each value of the masks, under the `given` assumptions about the curve.

    Completeness is shown for every curve on which the usual law is complete. `Domain.check` shows that the folder's
    curve is one of those.
    """
    assumptions = [*(_DERIVED[name] for name in formula.constant_names if name in _DERIVED), *given]
    require({"a", "b", "d", "A", "c", *_DERIVED}.isdisjoint(formula.input_names), "an input has a constant's name")
    if formula.kind.endswith("-normalize"):
        after_point = [slot.shape for slot in formula.inputs[1:]]
        require(after_point == [(ELEMENT, 1)], "it must take a point and the inverse of its Z")
        assumptions.append(f"{formula.input_names[-1]}*{formula.input_names[2]} = 1")
    summaries: dict[str, None] = {}
    counted = 0
    for masks in product((0, 1), repeat=len(formula.masks)):
        cases = [f"{name} = {bit}" for name, bit in zip(formula.masks, masks, strict=True)]
        make = partial(Setting, assumptions=assumptions + cases, symbolic_a=any_a)
        setting = fitting_setting(formula.program, _kind(formula, entry, masks), make)
        prove_for_kernels(formula.program, setting, prime)
        # The assumptions fix a quartic, which is complete only in its own field. An Edwards curve's d stays free.
        field = prime if setting.kind.curve is Quartic else P25519
        exceptions = find_exceptions(formula.program, setting, any_field=True, prime=field)
        require(entry.partial or not exceptions.conditions, f"it must be complete, but is {exceptions.summary()}")
        require(exceptions.census.curves, "it could not be run on a tiny curve")
        named = f" ({'; '.join(exceptions.census.cases)})" if exceptions.census.cases else ""
        summaries[exceptions.summary() + named if exceptions.conditions else "complete"] = None
        counted += exceptions.census.inputs
    return f"{'; '.join(summaries)}; {counted} inputs on tiny curves"
