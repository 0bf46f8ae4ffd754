"""Sets of inputs that are given by polynomials: those at which some are zero, and some others are not.

Every answer here is one-sided. True means shown, because a multiple of the polynomial lies in the equations' ideal.
False only means not shown. So the basis need not be complete, and the work on it can be cut short.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from sympy.polys.groebnertools import spoly
from sympy.polys.orderings import grevlex

from .fields import Polynomial

_MOST_PAIRS = 60  # of Buchberger's, for each new equation
_MOST_TERMS = 3000  # of a polynomial that is multiplied further
_MOST_BASIS_TERMS = 300
_MOST_FACTORED_TERMS = 150
_MOST_POWER = 3  # of the polynomials that are not zero, by which one is multiplied


def factors_of(polynomial: Polynomial) -> list[Polynomial]:
    """The distinct irreducible factors over the integers, without constants. A large polynomial is kept whole."""
    if len(polynomial) > _MOST_FACTORED_TERMS:
        return [polynomial]
    return [factor for factor, _ in polynomial.factor_list()[1]]


def _completed(basis: Sequence[Polynomial]) -> tuple[Polynomial, ...]:
    """Nearer to a Gröbner basis. The pairs whose leading terms have the least lcm go first."""
    found, done = list(basis), set()
    ring = found[0].ring

    def degree(pair: tuple[int, int]) -> int:
        return sum(ring.monomial_lcm(*(found[index].LM for index in pair)))

    for _ in range(_MOST_PAIRS):
        pairs = [each for each in combinations(range(len(found)), 2) if each not in done]
        pairs = [each for each in pairs if degree(each) < sum(sum(found[index].LM) for index in each)]
        if not pairs or found[-1].is_ground:
            break
        done.add(pair := min(pairs, key=degree))
        rest = spoly(found[pair[0]], found[pair[1]], ring).rem(found)
        if 0 < len(rest) <= _MOST_BASIS_TERMS:
            found.append(rest.monic())
    return tuple(sorted(found, key=lambda each: (sum(each.LM), len(each))))


@dataclass(frozen=True)
class Variety:
    """Its methods take polynomials over the integers. It works over `field`, which is ℚ or that of a prime."""

    field: Polynomial  # SymPy's domain
    basis: tuple[Polynomial, ...] = ()
    units: tuple[Polynomial, ...] = ()

    def _own(self, polynomial: Polynomial) -> Polynomial:
        return polynomial.set_ring(polynomial.ring.clone(domain=self.field, order=grevlex))

    def _rest(self, polynomial: Polynomial) -> Polynomial:
        return polynomial.rem(list(self.basis)) if self.basis else polynomial

    def without_zeros_of(self, polynomials: Iterable[Polynomial]) -> Variety:
        factors = (factor for each in polynomials for factor in (factors_of(each) if self._own(each) else [each]))
        return replace(self, units=tuple(dict.fromkeys([*self.units, *factors])))

    def where_zero(self, polynomial: Polynomial) -> Iterator[Variety]:
        """The subsets on which the polynomial is zero: one for each factor, less those that are shown to be empty."""
        if not self._rest(self._own(polynomial)):
            yield self
            return
        for factor in factors_of(polynomial):
            rest = self._rest(self._own(factor))
            part = replace(self, basis=_completed([*self.basis, rest.monic()])) if rest else self
            if factor not in self.units and not part.is_empty():
                yield part

    def is_empty(self) -> bool:
        return self.vanishes(self.units[0].ring.one)

    def vanishes(self, polynomial: Polynomial) -> bool:
        rest = self._rest(self._own(polynomial))
        units = sorted((self._rest(self._own(each)) for each in self.units), key=len)
        for unit in units * _MOST_POWER:
            if rest and len(rest) * len(unit) <= _MOST_TERMS:
                rest = self._rest(rest * unit)
        return not rest

    def may_hold_zero_of(self, products: Sequence[Sequence[Polynomial]]) -> bool:
        """Whether all of these may vanish at one of its points. Each is given by its factors."""
        if not products:
            return True
        first, *others = products
        return any(part.may_hold_zero_of(others) for factor in first for part in self.where_zero(factor))
