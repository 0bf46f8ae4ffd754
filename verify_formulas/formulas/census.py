"""Runs a proved formula on every input of a few tiny curves, and names the cases in which it is undefined."""

import random
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, islice, product
from typing import NamedTuple

from sympy import primerange

from ..errors import ProofError
from .curves import Point, Weierstrass
from .fields import Residue, as_residue
from .program import FormulaProgram
from .prove import WrongFormulaError, find_fault
from .setting import Instance, Setting

TINY_CURVES = 4
TINY_PRIMES = range(13, 90)
_CANDIDATES = 12  # curves for each prime, of which the one with the most kinds of special point is taken
_PHRASES = {
    "P1 - P2 is neutral": "P1 = P2",
    "P1 + P2 is neutral": "P1 = -P2",
    "P3 - P2 is neutral": "P2 = P3",
    "P2 + P3 is neutral": "P2 = -P3",
    "3·P1 is neutral": "P1 has order 1 or 3",
}


@dataclass
class Census:
    """What happened on every input of the tiny curves. A case is a phrase such as "P1 - P2 has order 2"."""

    curves: int = 0
    inputs: int = 0
    undefined: int = 0
    undefined_in_odd_order: int = 0  # of those, the ones in which neither P1 nor P2 has order 2
    cases: list[str] = field(default_factory=list)  # named cases in which every input is undefined
    partly: list[str] = field(default_factory=list)  # cases that hold the other undefined inputs, and right ones too
    unnamed: int = 0  # the undefined inputs that are in none of `cases`

    def words(self) -> list[str]:
        rest = [f"some inputs where {case}" for case in self.partly]
        if self.unnamed and not rest:
            rest = ["others"]
        return [_PHRASES.get(case, case) for case in self.cases] + rest


class _TinyCurve(NamedTuple):
    constants: dict[str, Residue]
    points: list[Point]


def _points(setting: Setting, chosen: dict[str, Residue], prime: int) -> list[Point]:
    points = [point for x in range(prime) for point in setting.points_above(chosen, Residue(x, prime))]
    return [*points, None] if issubclass(setting.kind.curve, Weierstrass) else points


def _variety(setting: Setting, chosen: dict[str, Residue], points: list[Point]) -> int:
    """How many different sorts of special point the curve has, among its points and their doubles and triples."""
    curve = setting.kind.curve(chosen)
    seen = set()
    for point in points:
        with suppress(ZeroDivisionError):
            twice = curve.add(point, point)
            multiples = point, twice, curve.add(twice, point)
            seen.add(tuple(tuple(curve.describe(each)) for each in multiples))
    return len(seen)


def tiny_curves(setting: Setting, *, complete: bool) -> Iterator[list[Instance]]:
    """Every input that the assumptions allow, curve by curve."""
    kind = setting.kind
    picky = kind.from_database
    for prime in primerange(TINY_PRIMES.start, TINY_PRIMES.stop):
        rng = random.Random(prime)
        found = (setting.choose_curve(prime, rng, complete=complete) for _ in range(_CANDIDATES if picky else 1))
        if curves := [_TinyCurve(chosen, _points(setting, chosen, prime)) for chosen in found if chosen]:
            if picky:  # the most varied curve comes first, and among those the smallest
                curves.sort(key=lambda each: (-_variety(setting, *each), len(each.points)))
            chosen, points = curves[0]
            placed = (setting.place(chosen, free, rng) for free in product(points, repeat=kind.free_points))
            yield [instance for instance in placed if instance]


def refute_on_tiny_curves(program: FormulaProgram, setting: Setting, *, complete: bool) -> None:
    """Raises a counterexample, if one of a few curves has one."""
    for instance in chain.from_iterable(islice(tiny_curves(setting, complete=complete), 2 * TINY_CURVES)):
        if (fault := find_fault(program, setting.kind, instance)) and not fault.undefined:
            prime = as_residue(next(iter(instance.constants.values()))).prime
            raise WrongFormulaError(fault, instance, setting.kind, prime)


def _cases(setting: Setting, instance: Instance) -> list[str]:
    """The named cases that this input is in."""
    kind, points = setting.kind, instance.points
    cases = [f"{name} {what}" for name in kind.landmarks for what in instance.curve.describe(points[name])]
    if kind.from_database and (p := points.get("P1")) and (q := points.get("P2")):
        (_, y1), (_, y2) = p, q
        if not (y1 + y2):
            cases.append("y1 = -y2")
    return cases


def _cover(undefined: list[set[str]], choices: list[str]) -> list[str]:
    """Drops each case whose undefined inputs all lie in another case that is kept. Earlier choices are preferred."""
    kept = list(choices)
    for case in reversed(choices):
        if all(len(cases.intersection(kept)) > 1 for cases in undefined if case in cases):
            kept.remove(case)
    return kept


def take_census(program: FormulaProgram, setting: Setting, *, complete: bool) -> Census:
    """Runs the formula on every input of a few tiny curves, and raises if it ever gives a wrong point.

    This proves nothing about other curves. It cross-checks the algebra, and names the exceptional cases. `complete`
    keeps to Edwards curves and quartics that have no point at infinity.
    """
    census, kind = Census(), setting.kind
    undefined: list[set[str]] = []
    harmless: set[str] = set()
    for instances in tiny_curves(setting, complete=complete and not issubclass(kind.curve, Weierstrass)):
        faults = [find_fault(program, kind, instance) for instance in instances]
        if all(fault and fault.undefined for fault in faults):
            continue  # the characteristic divides one of the formula's numbers
        for instance, fault in zip(instances, faults, strict=True):
            if fault and not fault.undefined:
                raise ProofError(f"on a tiny curve, {fault.detail}")
            if fault:
                undefined.append(set(_cases(setting, instance)))
            else:
                harmless.update(_cases(setting, instance))
        census.curves += 1
        census.inputs += len(instances)
        if census.curves == TINY_CURVES:
            break
    census.undefined = len(undefined)
    census.undefined_in_odd_order = sum(cases.isdisjoint({"P1 has order 2", "P2 has order 2"}) for cases in undefined)
    census.cases = sorted(set().union(*undefined) - harmless)
    rest = [cases for cases in undefined if cases <= harmless]
    census.unnamed = len(rest)
    if kind.from_database:

        def rank(case: str) -> int:
            about = (at for at, name in enumerate(kind.landmarks) if case.startswith((f"{name} is", f"{name} has")))
            return next(about, len(kind.landmarks))

        census.cases = _cover(undefined, sorted(census.cases, key=rank))
        if all(rest):
            census.partly = _cover(rest, sorted(sorted(set().union(*rest)), key=rank))
    return census
