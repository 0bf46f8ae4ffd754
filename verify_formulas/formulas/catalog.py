"""What each kind of generated formula must compute, and its proof. A new kind needs an entry in one of the tables.

A formula on points is proved against a group law, and must be complete unless its kind says otherwise. A chain of
multiplications must give the right exponent. Any other formula must equal the audit's own polynomials.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from typing import NamedTuple

from ..errors import ProofError, require
from . import ristretto
from .curves import P25519, QUARTIC_SYSTEMS, SYSTEMS, Constants, Curve, Edwards, Point, Quartic
from .domain import ED25519, Domain, QuarticDomain, twos_in
from .exceptions import find_exceptions
from .fields import RationalFunctions
from .grammar import parse
from .kinds import KINDS, FormulaKind, Operand
from .prove import fitting_setting, prove_for_kernels
from .published import require_published
from .quartic_codec import polynomial_kinds
from .setting import Setting
from .shipped import Definition, Formula, Slot

# The constants that a formula may read besides the curve's own, as assumptions.
_DERIVED = {"k": "k = 2*d", "a24": "a24 = (A+2)/4", "a0": "a0 = a", "a1": "a1 = (1+a)/2"}

# Takes the curve, the masks and the free points. Gives the points that go in, then those that come out.
Rule = Callable[[Curve, Sequence[int], Sequence[Point]], Sequence[Point]]


@dataclass(frozen=True)
class _PointKind:
    """A kind of formula on points. It takes its curve and constants from `base`, which is one of the kinds in kinds.py.

    `points` names the operands' points in order. They are those of the base's law, unless a `rule` replaces that law.
    """

    base: str
    points: tuple[str, ...] = ()
    rule: Rule | None = None
    free_points: int = 1
    partial: bool = False  # it may be undefined for some inputs


def _ladder(curve: Curve, masks: Sequence[int], points: Sequence[Point]) -> Sequence[Point]:
    p, q = points
    doubled = q if any(masks) else p
    return p, q, curve.add(q, curve.negate(p)), curve.add(doubled, doubled), curve.add(p, q)


def _negate(curve: Curve, masks: Sequence[int], points: Sequence[Point]) -> Sequence[Point]:
    return points[0], curve.negate(points[0]) if all(masks) else points[0]


def _mend(curve: Curve, masks: Sequence[int], points: Sequence[Point]) -> Sequence[Point]:
    """Replaces the ladder's result Q in each of its three exceptional cases."""
    (q, p), (is_neutral, is_minus_p, has_order_two) = points, masks
    zero, one = curve.neutral
    if is_neutral:
        return q, p, curve.neutral
    if is_minus_p:
        return q, p, curve.negate(p)
    return q, p, (zero, -one) if has_order_two else q


def _select(_curve: Curve, masks: Sequence[int], points: Sequence[Point]) -> Sequence[Point]:
    p, q = points
    return p, q, p if masks[0] else q


def _swap(_curve: Curve, masks: Sequence[int], points: Sequence[Point]) -> Sequence[Point]:
    p, q = points
    return (p, q, q, p) if masks[0] else (p, q, p, q)


def _same(_curve: Curve, _masks: Sequence[int], points: Sequence[Point]) -> Sequence[Point]:
    return points[0], points[0]


_POINT_KINDS = {
    "edwards-add": _PointKind("edwards-add", ("P1", "P2", "P1 + P2")),
    "edwards-double": _PointKind("edwards-double", ("P1", "2·P1")),
    "edwards-convert": _PointKind("edwards-double", ("P1", "result"), _same),
    "edwards-normalize": _PointKind("edwards-double", ("P1", "result"), _same),
    "edwards-negate": _PointKind("edwards-double", ("P1", "result"), _negate),
    "edwards-select": _PointKind("edwards-double", ("P", "Q", "result"), _select, free_points=2),
    "edwards-neutral": _PointKind("edwards-double", ("result",), lambda curve, *_: [curve.neutral], free_points=0),
    "ladder-exceptions": _PointKind("edwards-double", ("Q", "P", "result"), _mend, free_points=2),
    "montgomery-ladder": _PointKind(
        "montgomery-ladder", ("P2", "P3", "P3 - P2", "2P", "P2 + P3"), _ladder, free_points=2, partial=True
    ),
    "montgomery-start": _PointKind("montgomery-ladder", ("P", "first", "second"), lambda _, __, p: [p[0], None, p[0]]),
    "montgomery-swap": _PointKind("montgomery-ladder", ("P", "Q", "first", "second"), _swap, free_points=2),
    "montgomery-normalize": _PointKind("montgomery-ladder", ("P1", "result"), _same),
    "montgomery-recover": _PointKind("montgomery-recover", ("P", "kP", "kP + P", "kP"), partial=True),
    "edwards-to-montgomery": _PointKind("edwards-to-montgomery", ("P1", "image"), partial=True),
    "montgomery-to-edwards": _PointKind("montgomery-to-edwards", ("P1", "image"), partial=True),
}

_QUARTIC_KINDS = {
    name.replace("edwards", "quartic"): replace(entry, base=entry.base.replace("edwards", "double-odd"))
    for name, entry in _POINT_KINDS.items()
    if name.startswith("edwards-") and name != "edwards-to-montgomery"
}
_ON_ANY_CURVE = ("field-", "power-", "decode-candidate", "decode-choose")

# In these definitions, {a} stands for the curve's a.
_SMALL = "small = x*y*(y^2 - {a}*x^2)"
_POLYNOMIAL_KINDS = {
    "field-add": Definition("element a, element b -> element r", "r = a + b"),
    "field-sub": Definition("element a, element b -> element r", "r = a - b"),
    "field-mul": Definition("element a, element b -> element r", "r = a*b"),
    "field-sqr": Definition("element a -> element r", "r = a^2"),
    "field-copy": Definition("element a -> element r", "r = a"),
    "field-butterfly": Definition(
        "element a, element b, element u, element v -> element plus, element minus",
        "plus = a*b + u*v; minus = a*b - u*v",
    ),
    "field-mixed-butterfly": Definition(
        "element a, element u, element v -> element plus, element minus",
        "plus = 2*a + u*v; minus = 2*a - u*v",
    ),
    "field-select": Definition("mask m, element a, element b -> element r", "r = select(m, a, b)"),
    "edwards-base": Definition(" -> affine x y", "x = Bx; y = By"),
    "edwards-small": Definition("affine x y -> element small", _SMALL),
    "edwards-classify": Definition("projective x y z -> element neutral, element small", f"neutral = y - z; {_SMALL}"),
    "decode-ratio": Definition("element y -> element n, element m, element w", "n = y^2 - 1; m = d*y^2 - {a}; w = n*m"),
    "decode-candidate": Definition(
        "element n, element m, element root -> element x, element plus, element minus",
        "x = n*root; plus = m*x^2 - n; minus = m*x^2 + n",
    ),
    "decode-choose": Definition("element x, mask right -> element r", "r = select(right, x, i*x)"),
    "subgroup-radicand": Definition("projective x y z -> element r", "r = z^2 - y^2"),
    "subgroup-pairing": Definition(
        "projective x y z, element t -> element r",
        "r = 2*x*(z + y)*(2*x*y + c*t*z)*(2*x*z + c*t*z - (i*c + 2)*x*t)^2",
    ),
    **ristretto.KINDS,
}


class _Exponent(NamedTuple):
    shown: str
    of_prime: Callable[[int], int]


_EXPONENTS = {
    "power-invert": _Exponent("p - 2", lambda p: p - 2),
    "power-signed-inverse": _Exponent("(p - 3)/2", lambda p: (p - 3) // 2),
    "power-root": _Exponent("(q - 1)/2, where q is the odd part of p - 1", lambda p: p >> (twos_in(p) + 1)),
}


def _twist(formula: Formula, prime: int) -> str:
    """The a that the formula is proved for: -1 or 1 if the curve has that, and otherwise any."""
    return {prime - 1: "(-1)", 1: "1"}.get(formula.constants.get("a", prime - 1), "a0")


def _operand(point: str, slot: Slot, kind: FormulaKind, *, edwards: bool) -> Operand:
    """A slot's system starts with "montgomery-" just when its point lies on the Montgomery curve."""
    name = slot.system.removeprefix("montgomery-")
    systems = QUARTIC_SYSTEMS if kind.curve is Quartic else SYSTEMS
    on_montgomery = not edwards and kind.curve is not Quartic
    fits = name in systems and systems[name].size == len(slot.names) and on_montgomery == (name != slot.system)
    require(fits, f"{slot.system} {' '.join(slot.names)} is not a point of the right curve")
    return Operand(point, systems[name], slot.names)


def _kind(formula: Formula, entry: _PointKind, masks: Sequence[int]) -> FormulaKind:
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


def _prove_points(formula: Formula, entry: _PointKind, given: Sequence[str], prime: int, *, any_a: bool = False) -> str:
    """Proves the law and completeness for each value of the masks, under the `given` assumptions about the curve.

    Completeness is shown for every curve on which the usual law is complete. `Domain.check` shows that the folder's
    curve is one of those.
    """
    assumptions = [*(_DERIVED[name] for name in formula.constant_names if name in _DERIVED), *given]
    require({"a", "b", "d", "A", "c", *_DERIVED}.isdisjoint(formula.input_names), "an input has a constant's name")
    if formula.kind.endswith("-normalize"):
        require(_systems(formula.inputs)[1:] == [("element", 1)], "it must take a point and the inverse of its Z")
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


def _systems(slots: Sequence[Slot]) -> list[tuple[str, int]]:
    return [(slot.system, len(slot.names)) for slot in slots]


def _slots(text: str) -> list[Slot]:
    return [Slot(system, tuple(names)) for system, *names in (part.split() for part in text.split(",") if part.strip())]


def _require_signature(formula: Formula, signature: str) -> tuple[list[str], list[str]]:
    """The formula's operands must have the signature's types. Returns its names for the inputs and for the outputs."""
    inputs, outputs = map(_slots, signature.split("->"))
    same = _systems(inputs) == _systems(formula.inputs) and _systems(outputs) == _systems(formula.outputs)
    require(same, f"its operands must be: {signature}")
    return [name for slot in inputs for name in slot.names], [name for slot in outputs for name in slot.names]


def _prove_polynomials(formula: Formula, signature: str, text: str) -> str:
    """Expands the formula and the definition over the integers, with the constants as variables, and compares them."""
    inputs, outputs = _require_signature(formula, signature)
    formula.program.check_limits()
    law = parse(text)
    constants = sorted({*formula.constant_names, *law.inputs()} - set(inputs))
    field = RationalFunctions([*inputs, *constants, "unused"])
    given = {name: field.variables[own] for name, own in zip(formula.input_names, inputs, strict=True)}
    symbols = {name: field.variables[name] for name in constants}
    got, wanted = formula.evaluate(symbols | given, field.number), law.run(field.variables, field.number)
    for name, own in zip(formula.output_names, outputs, strict=True):
        require(not (got[name] - wanted[own]), f"{name} is wrong: it must follow {text}")
    return text


def _prove_power(formula: Formula, shown: str, exponent: int) -> str:
    """Runs the chain on a variable, which gives its exponent exactly."""
    _require_signature(formula, "element a -> element r")
    program = formula.program
    require(list(program.inputs()) == formula.input_names, "a chain may read its input alone")
    require(all(step.operation in ("input", "*", "^") for step in program.steps), "a chain may only multiply")
    field = RationalFunctions(["a"])
    (power,) = formula.evaluate({formula.input_names[0]: field.variables["a"]}, field.number).values()
    require(power.numerator == field.variables["a"].numerator ** exponent, f"the exponent is not {shown}")
    return f"the exponent is {shown}"


def _prove_map_inverse(formula: Formula, twist: str) -> str:
    """The formula must give r = 1/((1 - y)·x) from the power `root` that decoding took.

    With x² = n/m, this proves r·(1 - y)·x = (root²·n·m)². Wherever x is not 0, n·m is a non-zero square and root is
    (n·m)^((p-5)/8), so root²·n·m is ±1 and the right side is 1.
    """
    _require_signature(formula, "affine x y, element root -> element r")
    formula.program.check_limits()
    field = RationalFunctions(["x", "y", "root", "d", "a0"])
    x, y, root, d, a = field.variables.values()
    inputs = dict(zip(formula.input_names, (x, y, root), strict=True))
    (inverse,) = formula.evaluate({"d": d, "a0": a, **inputs}, field.number).values()
    n, m = y * y - 1, d * y * y - parse(f"a = {twist}").run({"a0": a}, field.number)["a"]
    require(not (inverse * (1 - y) * x - (root * root * n * m) ** 2).reduced("x", n / m), "it is not 1/((1 - y)·x)")
    return "1/((1 - y)·x) where x is not 0"


def _check_constant(formula: Formula) -> str:
    name = formula.name.removeprefix("constant_")
    return _prove_polynomials(formula, " -> element r", f"r = {name}")


def _check_squarings(formula: Formula) -> str:
    counts = re.fullmatch(r"field_squarings_([1-9])_([1-9])", formula.name)
    if not counts:
        raise ProofError("its name must give the number of squarings and of elements, each from 1 to 9")
    power, ways = 1 << int(counts[1]), range(int(counts[2]))
    signature = " -> ".join(", ".join(f"element {letter}{way}" for way in ways) for letter in "ar")
    return _prove_polynomials(formula, signature, "; ".join(f"r{way} = a{way}^{power}" for way in ways))


def _check_halvings(formula: Formula, prime: int) -> str:
    if not (count := re.fullmatch(r"field_halvings_([0-9]{1,3})", formula.name)):
        raise ProofError("its name must give the number of halvings")
    _prove_polynomials(formula, "element a -> element r", f"r = a*{pow(2, -int(count[1]), prime)}")
    return f"r = a/2^{count[1]}"


def _prove_on_quartic(formula: Formula, domain: QuarticDomain) -> str:
    if formula.kind in _QUARTIC_KINDS:
        given = [f"a = {domain.a}", f"{domain.b.denominator}*b = {domain.b.numerator}"]
        return _prove_points(formula, _QUARTIC_KINDS[formula.kind], given, domain.prime)
    kinds = polynomial_kinds(domain)
    require(formula.kind in kinds, f"the kind {formula.kind} has no law on {domain.name}")
    return _prove_polynomials(formula, *kinds[formula.kind])


def prove_formula(formula: Formula, prime: int, domain: Domain = ED25519) -> str:
    """Proves a formula of a generated folder, or raises. Returns what the report says of it."""
    if isinstance(domain, QuarticDomain) and not formula.kind.startswith(_ON_ANY_CURVE):
        return _prove_on_quartic(formula, domain)
    twist = _twist(formula, prime)
    if entry := _POINT_KINDS.get(formula.kind):
        given = ["a = 1"] if twist == "1" and "a" in KINDS[entry.base].constants else []
        found = _prove_points(formula, entry, given, prime, any_a=twist == "a0")
        require_published(formula, prime)
        return found
    if formula.kind in _POLYNOMIAL_KINDS:
        signature, text = _POLYNOMIAL_KINDS[formula.kind]
        return _prove_polynomials(formula, signature, text.format(a=twist))
    if formula.kind in _EXPONENTS:
        shown, exponent = _EXPONENTS[formula.kind]
        return _prove_power(formula, shown, exponent(prime))
    if formula.kind == "decode-inverse":
        return _prove_map_inverse(formula, twist)
    if formula.kind == "field-constant":
        return _check_constant(formula)
    if formula.kind == "field-squarings":
        return _check_squarings(formula)
    if formula.kind == "field-halvings":
        return _check_halvings(formula, prime)
    raise ProofError(f"the audit knows no law for the kind {formula.kind}")
