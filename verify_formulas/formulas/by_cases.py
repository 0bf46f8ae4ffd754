"""Proves a formula that tests for zero, or whose inputs are related, one case at a time.

The inputs are first cut into the regions in which the group law has one expression: P1 = P2, P1 neutral, and so on.
Each test then cuts a region into the part where it holds and the part where it does not. In each part that is left, the
formula is a list of polynomials. They must give the law's point wherever they give a point at all, and the formula is
complete if they never all vanish.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import NamedTuple

from sympy import GF, QQ

from ..errors import InputError, ProofError, require
from . import kinds
from .curves import Curve, Edwards, Point, Weierstrass
from .fields import Element, Polynomial, as_ratio
from .program import FormulaProgram, TooLargeError
from .setting import Instance, Setting
from .varieties import Variety

MAX_TESTS = 6
MAX_CASES = 200
_Region = Callable[[Curve, Sequence[Point]], Sequence[Point]]
_ANY: dict[str, _Region] = {"any points": lambda _, free: free}
_OF_SUMS: dict[str, _Region] = {
    "x1 ≠ x2": lambda _, free: free,
    "P1 = P2": lambda _, free: (free[0], free[0]),
    "P1 = -P2": lambda curve, free: (free[0], curve.negate(free[0])),
    "P1 is neutral": lambda _, free: (None, free[1]),
    "P2 is neutral": lambda _, free: (free[0], None),
    "both are neutral": lambda *_: (None, None),
}
_OF_DOUBLES: dict[str, _Region] = {
    "y1 ≠ 0": lambda _, free: free,
    "P1 has order 2": lambda _, free: ((free[0][0], free[0][0].number(0)),),
    "P1 is neutral": lambda *_: (None,),
}


class Case(NamedTuple):
    name: str
    is_defined: bool  # for every input of it
    is_defined_in_odd_order: bool  # for every input of it that has no point of order 2


@dataclass(frozen=True)
class _Part:
    """Some inputs, and the formula with the tests that are settled for them replaced by their results."""

    name: str
    instance: Instance
    variety: Variety
    program: FormulaProgram


class WrongCaseError(ProofError):
    """A case in which the outputs were not shown to be right."""


def needs_cases(program: FormulaProgram, setting: Setting) -> bool:
    return bool(program.tests() or setting.relations)


def _regions(setting: Setting) -> Mapping[str, _Region]:
    kind = setting.kind
    if kind.law not in (kinds.add, kinds.double) or not issubclass(kind.curve, Edwards | Weierstrass):
        raise InputError("is_zero() and assumptions that relate the inputs go with an addition or a doubling alone")
    if issubclass(kind.curve, Edwards):
        return _ANY
    return _OF_SUMS if kind.law is kinds.add else _OF_DOUBLES


def _numerator(value: Element) -> Polynomial:
    return as_ratio(value).numerator


def _varieties(setting: Setting, instance: Instance, field: Polynomial) -> list[Variety]:
    """Where the points are on the curve, the assumptions hold, and the law's expression has a value."""
    kind, curve, number = setting.kind, instance.curve, setting.field.number
    inputs = [point for each in kind.inputs if (point := instance.points[each.point])]
    right = (each.system.coordinates(instance.points[each.point], instance.constants) for each in kind.outputs)
    values = [*instance.values.values(), *(value for each in right for value in each)]
    units = [number(1), *curve.singular_factors(), *(setting.field.variables[name] for name in setting.scales)]
    denominators = [factor for value in values for factor in as_ratio(value).denominator]
    found = [Variety(field, units=(_numerator(number(1)),)).without_zeros_of([*map(_numerator, units), *denominators])]
    sides = (each.run(instance.values, number) for each in setting.equations)
    for zero in (*(y * y - curve.y_squared(x) for x, y in inputs), *(each["left"] - each["right"] for each in sides)):
        found = [part for each in found for part in each.where_zero(_numerator(zero))]
    return found


def _split(part: _Part, setting: Setting) -> Iterator[_Part]:
    """Cuts a part by each test in turn, into parts in which every test has one result."""
    if not (tests := part.program.tests()):
        yield part
        return
    setting.field.work = 0  # each part has the whole allowance
    program, index = part.program, tests[0]
    step = program.steps[index]
    before = replace(program, steps=program.steps[:index])
    tested = _numerator(before.trace(part.instance.values, setting.field.number)[step.arguments[0]])
    zero = list(part.variety.where_zero(tested))
    other = [] if part.variety.vanishes(tested) else [part.variety.without_zeros_of([tested])]
    for result, varieties in ((1, zero), (0, other)):
        said = f", and the test on line {step.line} {'holds' if result else 'fails'}" * bool(zero and other)
        for variety in varieties:
            yield from _split(_Part(part.name + said, part.instance, variety, program.settled(index, result)), setting)


def _judge(part: _Part, setting: Setting) -> Case | None:
    """Proves the outputs right. None if they are no point for any input."""
    setting.field.work = 0
    instance, program, variety = part.instance, part.program, part.variety
    trace = program.trace(instance.values, setting.field.number)
    results = {**instance.values, **{name: trace[index] for name, index in program.results.items()}}
    (output,) = setting.kind.outputs
    point, system = instance.points[output.point], output.system
    got, right = [results[name] for name in output.names], system.coordinates(point, instance.constants)
    vanishing = []  # for each set of coordinates that must not all be zero, the factors of each
    for scaled in system.scaled_sets:
        pairs = [(each, system.partner(scaled, each)) for each in scaled[:-1]] if point else combinations(scaled, 2)
        if not all(variety.vanishes(_numerator(system.crossed(got, right, *pair))) for pair in pairs):
            raise WrongCaseError(f"the outputs could not be proved right where {part.name}")
        if all(variety.vanishes(_numerator(got[index])) for index in scaled):
            return None
        names = (output.names[index] for index in reversed(scaled))
        vanishing.append([[*map(_numerator, program.parts(name, instance.values, trace))] for name in names])
    ys = [each[1] for operand in setting.kind.inputs if (each := instance.points[operand.point])]
    in_odd_order = variety.without_zeros_of(map(_numerator, ys if isinstance(instance.curve, Weierstrass) else ()))
    is_defined = not any(map(variety.may_hold_zero_of, vanishing))
    return Case(part.name, is_defined, is_defined or not any(map(in_odd_order.may_hold_zero_of, vanishing)))


def _parts(program: FormulaProgram, setting: Setting, field: Polynomial) -> Iterator[_Part]:
    for name, region in _regions(setting).items():
        try:
            instance = setting.symbolic(region)
        except ZeroDivisionError:  # the coordinates or the assumptions rule the neutral point out
            continue
        for variety in _varieties(setting, instance, field):
            yield from _split(_Part(name, instance, variety, program), setting)


def _has_only_order_two(part: _Part, setting: Setting) -> bool:
    points = (part.instance.points[operand.point] for operand in setting.kind.inputs)
    on_weierstrass = isinstance(part.instance.curve, Weierstrass)
    return on_weierstrass and any(part.variety.vanishes(_numerator(point[1])) for point in points if point)


def prove_by_cases(program: FormulaProgram, setting: Setting, prime: int | None) -> list[Case]:
    """Modulo the prime, or else over the rationals, which leaves out finitely many primes. Raises if one is wrong."""
    if len(tests := program.tests()) > MAX_TESTS:
        raise InputError(f"line {program.steps[tests[MAX_TESTS]].line}: it is past the limit of {MAX_TESTS} tests")
    if program.divides_by(setting.generic.values):
        raise InputError("a formula that is proved by cases may divide by numbers alone")
    if any(map(setting.depends_on_points, setting.solved.values())):
        raise InputError("an assumption gives a scale in terms of a point; first fix the scales, as in Z2=1 or Z1=Z2")
    cases: dict[str, list[Case]] = {}
    gives_a_point = False
    try:
        for count, part in enumerate(_parts(program, setting, GF(prime) if prime else QQ)):
            require(count < MAX_CASES, f"it is past the limit of {MAX_CASES} cases")
            case = _judge(part, setting)
            gives_a_point |= bool(case)
            cases.setdefault(part.name, []).append(case or Case(part.name, False, _has_only_order_two(part, setting)))
    except TooLargeError as error:
        raise InputError(f"line {program.steps[-1].line}: {error}") from None
    if not cases:
        raise InputError("no inputs meet the assumptions")
    if not gives_a_point:
        raise WrongCaseError("the outputs are all zero for every input, which is no point")
    return [
        Case(name, all(each.is_defined for each in same), all(each.is_defined_in_odd_order for each in same))
        for name, same in cases.items()
    ]
