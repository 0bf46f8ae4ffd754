"""Where a proved formula is undefined.

A formula that is right on a dense set of inputs is right wherever it gives a point at all. So it fails exactly where it
divides by zero, or where a whole scaled set of its output coordinates vanishes. This module factors the divisors and
the denominators, and drops each factor that cannot vanish. A formula with no factor left is complete.

Factors that are mere integers are ignored. Such a factor matters only modulo a prime that divides it, where the formula
is undefined for every input. One right result modulo that prime rules this out.
"""

import random
from dataclasses import dataclass
from itertools import permutations, product
from math import prod

from sympy import Symbol, resultant

from ..errors import ProofError
from .census import Census, take_census
from .curves import P25519, Edwards, Quartic, Weierstrass
from .fields import Element, Polynomial, Ratio, RationalFunctions, as_ratio
from .program import FormulaProgram, TooLargeError
from .setting import Setting

MAX_FACTORED_TERMS = 150
MAX_FACTORED_DEGREE = 24
MAX_RESULTANT_TERMS = 12
SEEMED_COMPLETE = "the formula seemed complete, but is undefined for an input on a tiny curve"
_ORDER_TWO = "P1 - P2 has order 2"


@dataclass(frozen=True)
class Exceptions:
    conditions: list[str]  # an input is undefined only if one of these is zero
    census: Census
    provided: str = ""  # the curves on which the conditions are the only ones, and exact

    def summary(self) -> str:
        if not self.conditions:
            return f"complete {self.provided}".strip()
        exactly = "exactly" if self.provided else "only"
        return f"undefined {exactly} where " + " or ".join(f"{condition} = 0" for condition in self.conditions)

    def extent(self) -> str:
        census = self.census
        if not census.curves:
            return "no tiny curve meets the assumptions"
        start = f"all {census.inputs} inputs on {census.curves} tiny curves"
        if census.undefined:
            return f"of {start}, {census.undefined} are undefined and the rest right"
        return f"right for {start}"

    def confirmation(self) -> str:
        cases = self.census.cases + ([f"{self.census.unnamed} others"] if self.census.unnamed else [])
        return self.extent() + (f". Undefined: {'; '.join(cases)}" if cases else "")


def find_exceptions(program: FormulaProgram, setting: Setting, *, any_field: bool, prime: int = P25519) -> Exceptions:
    """The conditions under which a proved formula is undefined, by the first method that fits its kind.

    A law is called complete only if some curve that meets the assumptions, modulo the prime, makes it so. If the
    factors are too large to find, the conditions are the whole denominators and divisors.
    """
    kind, provided = setting.kind, ""
    on_edwards = issubclass(kind.curve, Edwards)
    odd_order = False
    try:
        setting.field.work = 0
        if (on_edwards and kind.gives_edwards) or kind.curve is Quartic:
            complete = _has_complete_curve(setting, prime)
            conditions = _affine_conditions(program, setting, complete=complete)
            provided = kind.curve.COMPLETE if complete else ""
        elif _has_least_denominator(program, setting):
            conditions = []
        elif odd_order := _is_bosma_lenstra(program, setting):
            complete = _has_complete_curve(setting, prime)
            conditions, provided = ([], kind.curve.COMPLETE) if complete else (["the y of P1 - P2"], "")
        else:
            conditions = _conditions(program, setting)
    except (TooLargeError, ZeroDivisionError):
        conditions = [name for operand in kind.outputs for name in operand.denominators]
        conditions += [f"the divisor on line {step.line}" for step in program.steps if step.operation == "/"]
    census = take_census(program, setting, complete=bool(provided) or kind.is_map) if any_field else Census()
    # A law for curves of odd order may fail on a tiny curve of even order, in this one way.
    excused = odd_order and census.cases == [_ORDER_TWO] and not census.unnamed
    if census.undefined and not conditions and not excused:
        raise ProofError(SEEMED_COMPLETE)
    return Exceptions(conditions, census, provided)


def _has_complete_curve(setting: Setting, prime: int) -> bool:
    return setting.choose_curve(prime, random.Random(prime), complete=True) is not None


def _denominator_is(program: FormulaProgram, setting: Setting, *candidates: Element) -> bool:
    """Whether there is no division, and the last coordinate is a number times scales times one of these."""
    (output,), instance, field = setting.kind.outputs, setting.generic, setting.field
    if program.divides_by(instance.values) or not all(setting.is_constant(value) for value in setting.solved.values()):
        return False
    results = program.run(instance.values, field.number)
    last = setting.reduce(results[output.denominators[0]])
    scales = (field.variables[name] ** max(field.coefficients(last.numerator, name)) for name in setting.scales)
    unit = prod(scales, start=field.number(1))
    return any(_proportional(last, setting.reduce(each * unit)) for each in candidates)


def _has_least_denominator(program: FormulaProgram, setting: Setting) -> bool:
    """Whether a formula for n·P on a Weierstrass curve is complete, because it has the least possible denominator.

    The division polynomials give coordinates of n·P that never all vanish on an affine point. Their denominator is a
    power of the nth division polynomial. A right formula with that denominator must have the same other coordinates
    too. That leaves the point at infinity, on which the formula is run.
    """
    kind, instance = setting.kind, setting.generic
    curve, operand = instance.curve, kind.inputs[0]
    if not (kind.multiple and isinstance(curve, Weierstrass)):
        return False
    p = x, y = instance.points["P1"]
    x_of_double, _ = curve.add(p, p)
    division_polynomials = {-1: x.number(1), 2: y, 3: (x_of_double - x) * y * y}  # each up to a constant factor
    division = division_polynomials[kind.multiple] ** operand.system.poles
    if not _denominator_is(program, setting, division, division * curve.b):
        return False
    if setting.scales[0] in setting.solved:  # as with Z1 = 1, which rules infinity out
        return True
    neutral = dict(zip(operand.names, operand.system.coordinates(None, instance.constants), strict=True))
    results = program.run({**instance.values, **neutral}, setting.field.number)
    return any(_proportional(setting.reduce(results[name]), setting.field.number(1)) for name in kind.output_names())


def _is_bosma_lenstra(program: FormulaProgram, setting: Setting) -> bool:
    """Whether it is the addition law that is complete on curves of odd order, which Renes, Costello and Batina use.

    Bosma and Lenstra showed that a law of degree 2 in each point fails just where P1 - P2 is on one line. For the line
    y = 0, the law's Z is (x1 - x2)³ times the y of P1 - P2. The points on that line have order 2.
    """
    kind, points = setting.kind, setting.generic.points
    if "P1 - P2" not in points or kind.outputs[0].system.name != "projective":
        return False
    (x1, _), (x2, _), (_, y_of_difference) = points["P1"], points["P2"], points["P1 - P2"]
    if not _denominator_is(program, setting, (x1 - x2) ** 3 * y_of_difference):
        return False
    free = RationalFunctions(list(setting.generic.values))
    results = program.run(free.variables, free.number)
    for operand, scale in zip(kind.inputs, setting.scales, strict=True):
        if scale in setting.solved:
            continue
        places = [free.names.index(name) for name in operand.names]
        terms = (term for name in kind.output_names() for term in results[name].numerator)
        if any(sum(term[place] for place in places) != 2 for term in terms):
            return False
    return True


def _divisors(program: FormulaProgram, trace: list[Ratio]) -> list[Ratio]:
    return [trace[index] for index in program.factors(program.divisors())]


def _factors(values: list[Ratio]) -> list[Polynomial]:
    """The distinct irreducible factors of the numerators. One that is too large to factor is kept whole."""
    found = []
    for polynomial in (value.numerator for value in values):
        small = len(polynomial) <= MAX_FACTORED_TERMS and max(map(sum, polynomial), default=0) <= MAX_FACTORED_DEGREE
        found += [factor for factor, _ in polynomial.factor_list()[1]] if small else [polynomial]
    return list(dict.fromkeys(found))


def _show(polynomial: Polynomial) -> str:
    if len(polynomial) > MAX_FACTORED_TERMS:
        return f"a factor of the denominator with {len(polynomial)} terms"
    return str(polynomial).replace("**", "^")


def _units_if_complete(setting: Setting, points: list[tuple[Ratio, Ratio]]) -> list[Element]:
    """Values that are never zero on a complete curve.

    Bernstein and Lange showed that 1 ± d·x1·x2·y1·y2 is never zero when a is a square and d is not. On a quartic,
    1 - d·(x1·x2)² is never zero when d is no square.
    """
    instance, pairs = setting.generic, list(product(points, repeat=2))
    curve = instance.curve
    if isinstance(curve, Quartic):
        return [1 - curve.d * (x1 * x2) ** 2 for (x1, _), (x2, _) in pairs]
    assert isinstance(curve, Edwards)
    if setting.kind.multiple == 3:
        pairs.append((points[0], instance.points["2·P1"]))
    units = [1 + sign * curve.d * x1 * y1 * x2 * y2 for (x1, y1), (x2, y2) in pairs for sign in (1, -1)]
    for x, y in points:
        norm = curve.a * x * x + y * y
        units += [norm, 2 * curve.c * curve.c - norm]  # on the curve, c²·(1 ± d·x²·y²)
        units.append(1 - curve.d * (curve.c * x) ** 2)
    return units


def _affine_conditions(program: FormulaProgram, setting: Setting, *, complete: bool) -> list[str]:
    """The factors of the denominators, in affine coordinates, less those that cannot vanish."""
    instance, variables = setting.generic, setting.field.variables
    trace = program.trace(instance.values, setting.field.number)
    lasts = (name for operand in setting.kind.outputs for name in operand.denominators)
    denominators = [part for name in lasts for part in program.parts(name, instance.values, trace)]
    units = [*instance.curve.singular_factors(), *(variables[name] for name in setting.scales)]
    points = [(variables[x], variables[y]) for x, y in setting.coordinates]
    if any(operand.system.name == "inverted" for operand in setting.kind.inputs):
        units += (coordinate for point in points for coordinate in point)
    if complete:
        units += _units_if_complete(setting, points)
    numerators = [as_ratio(form).numerator for unit in units for form in (unit, setting.reduce(unit))]

    x_name, y_name = ("u", "e") if setting.kind.curve is Quartic else ("x", "y")

    def divides_a_unit(factor: Polynomial) -> bool:
        return any(not each.rem(factor) for each in numerators if each)

    def never_zero(factor: Polynomial) -> bool:
        """Either as it stands, or factor by factor once it is reduced by the curve's equation."""
        if divides_a_unit(factor):
            return True
        return all(map(divides_a_unit, _factors([setting.reduce(Ratio(setting.field, factor))])))

    return [
        _show(factor).replace("x_", x_name).replace("y_", y_name).replace("scale_", "")
        for factor in _factors([*denominators, *_divisors(program, trace)])
        if not never_zero(factor)
    ]


def _proportional(left: Ratio, right: Ratio) -> bool:
    """Whether neither is zero, and one is a rational number times the other."""
    denominator = left.denominator | right.denominator
    first, second = left.over(denominator), right.over(denominator)
    return bool(first and second and first * second.LC == second * first.LC)


def _conditions(program: FormulaProgram, setting: Setting) -> list[str]:
    """The factors of the denominators, in the formula's own inputs."""
    free = RationalFunctions(list(setting.generic.values))
    values = dict(free.variables)
    for name, value in setting.generic.values.items():  # such as a mask, or a Z that is assumed to be 1
        values[name] = next((free.number(bit) for bit in (0, 1) if not value - bit), values[name])
    trace = program.trace(values, free.number)
    results = {**values, **{name: trace[index] for name, index in program.results.items()}}
    factors = _factors(_divisors(program, trace))
    for operand in setting.kind.outputs:
        for *others, last in operand.system.scaled_sets:
            partner = results[operand.names[others[0]]].numerator
            factors += [
                factor
                for factor in _factors(program.parts(operand.names[last], values, trace))
                if setting.kind.gives_edwards or not _never_both_zero(factor, partner, free, setting)
            ]
    return [_show(factor) for factor in dict.fromkeys(factors) if not _is_unit(factor, free, setting)]


def _is_unit(polynomial: Polynomial, free: RationalFunctions, setting: Setting) -> bool:
    """Whether it is a number, or a constant that is zero only on singular curves."""
    instance = setting.generic
    value = setting.reduce(Ratio(free, polynomial).at(instance.values))
    units = [setting.field.number(1), *map(setting.reduce, instance.curve.singular_factors())]
    return any(_proportional(value, unit) for unit in units)


def _never_both_zero(first: Polynomial, second: Polynomial, free: RationalFunctions, setting: Setting) -> bool:
    """Whether resultants show that two polynomials in one input's X and Z vanish together only at X = Z = 0."""
    used = (free.used_by(first) | free.used_by(second)) & set(setting.kind.input_names())
    pairs = [
        each.names
        for each in setting.kind.inputs
        if each.system.size == 2 and each.system.scaled_sets and used == set(each.names)
    ]
    if not pairs or max(len(first), len(second)) > MAX_RESULTANT_TERMS:
        return False
    for gone, kept in permutations(pairs[0]):
        rest = free.ring(resultant(first.as_expr(), second.as_expr(), Symbol(gone)))
        factors = [factor for factor in _factors([Ratio(free, rest)]) if factor != free.variables[kept].numerator]
        if not rest or not all(_is_unit(factor, free, setting) for factor in factors):
            return False
    return True
