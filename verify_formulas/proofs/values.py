"""Field elements along a whole routine, each known by its value at one random point.

A value is a polynomial of low degree in atoms. An atom is a variable with a random residue, and stands for an input, a
mask, a huge power, or anything else. By the Schwartz-Zippel lemma, two different polynomials have the same residue with
probability at most degree/p. Treating something as an atom only forgets relations, so it cannot prove a false identity.
"""

from __future__ import annotations

import random
from collections.abc import Hashable
from secrets import randbits

from ..formulas.fields import Element
from .logic import FALSE, Boolean, negation, variable

MAX_DEGREE = 1 << 16
_HUGE_EXPONENT = 16


class Value(Element):
    """A polynomial in atoms, as its residue and a bound on its degree.

    It is also exactly `base` to the power `exponent`. A power such as x^(p - 2) has too high a degree for a test at a
    random point, so exponents are added up as integers, and a huge power is an atom that is named by its base and
    exponent.
    """

    __slots__ = ("base", "degree", "exponent", "residue", "world")

    def __init__(self, world: Values, residue: int, degree: int) -> None:
        self.world = world
        self.residue = residue % world.prime
        if degree > MAX_DEGREE:
            # It becomes an atom. Up to twice the limit, the residue still identifies the polynomial, and can name it.
            name = ("large", self.residue) if degree <= 2 * MAX_DEGREE else object()
            self.residue = world.atom(name).residue
        self.degree = degree if degree <= MAX_DEGREE else 1
        self.base, self.exponent = self, 1

    def number(self, value: int) -> Value:
        return self.world.number(value)

    def plain(self) -> Value:
        """The same value, no longer seen as a power."""
        return Value(self.world, self.residue, self.degree)

    def __add__(self, other: Value | int) -> Value:
        other = self.number(other) if isinstance(other, int) else other
        return Value(self.world, self.residue + other.residue, max(self.degree, other.degree))

    def __mul__(self, other: Value | int) -> Value:
        other = self.number(other) if isinstance(other, int) else other
        if self.base.residue == other.base.residue:
            return self.base ** (self.exponent + other.exponent)
        return Value(self.world, self.residue * other.residue, self.degree + other.degree)

    def __pow__(self, exponent: int) -> Value:
        world, base = self.world, self.base
        exponent *= self.exponent
        if exponent >= _HUGE_EXPONENT or base.degree * exponent > MAX_DEGREE:
            power = world.atom(("power", base.residue, exponent))
        else:
            power = Value(world, pow(base.residue, exponent, world.prime), base.degree * exponent)
        power.base, power.exponent = base, exponent
        return power


class Values:
    def __init__(self, prime: int) -> None:
        self.prime = prime
        self._random = random.Random(randbits(256))
        self._atoms: dict[Hashable, int] = {}
        self.nonzero = {1}  # the residues of values that are never zero: denominators of points, and their products
        self.shared: set[int] = set()  # the residues of arguments that are the same in every lane
        self._ones: set[int] = set()  # the residues of x·x^(p-2) for such values

    def random_residue(self) -> int:
        return self._random.randrange(self.prime)

    def number(self, value: int) -> Value:
        return Value(self, value, 0)

    def fresh(self) -> Value:
        return Value(self, self.random_residue(), 1)

    def atom(self, name: Hashable) -> Value:
        if name not in self._atoms:
            self._atoms[name] = self.random_residue()
        return Value(self, self._atoms[name], 1)

    def mask(self, truth: Boolean) -> Value:
        """The field element that is 1 where `truth` holds, and 0 elsewhere.

        A function and its negation share one atom m, as m and 1 - m. The negated one is the one with the constant term.
        """
        if frozenset() in truth:
            return 1 - self.mask(negation(truth))
        return self.number(0) if truth == FALSE else self.atom(truth)

    def note_inversion(self, value: Value, power: Value) -> None:
        """Records that `power` is value^(p - 2), which by Fermat is the inverse of any nonzero value."""
        if value.residue in self.nonzero:
            self._ones.add(value.residue * power.residue % self.prime)

    def are_inverses(self, first: Value, second: Value) -> bool:
        return first.residue * second.residue % self.prime in self._ones

    def zero(self, value: Value) -> Boolean:
        """Whether the value is zero, as a Boolean variable that equal values share."""
        return variable(("zero", value.residue))

    def odd(self, value: Value) -> Boolean:
        return variable(("odd", value.residue))
