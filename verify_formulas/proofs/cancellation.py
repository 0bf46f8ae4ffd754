"""Words for Karatsuba's multiplication, whose products of signed differences cancel against other products.

Intervals cannot see that a·b + c·d + (a - c)·(d - b) is a·d + c·b, and so never negative. So where the bits of such a
sum are needed, it is multiplied out, exactly, and bounded again from the terms that are left.
"""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from itertools import product
from math import prod

from ..machine.terms import Term
from .integers import Integer
from .words import Pieces, Word, Words

Monomial = tuple[Integer, ...]  # one integer, or the two factors of a product
Expansion = Mapping[Monomial, int]  # the coefficient of each


def _monomial(*factors: Integer) -> Monomial:
    return tuple(sorted(factors, key=id))


def _bounds(monomial: Monomial, coefficient: int) -> tuple[int, int]:
    corners = [coefficient * prod(corner) for corner in product(*((each.low, each.high) for each in monomial))]
    return min(corners), max(corners)


class CancellingWords(Words):
    def __init__(self, prime: int) -> None:
        super().__init__(prime)
        self._sums: dict[Integer, tuple[tuple[Integer, int], ...]] = {}  # the terms of each, with their coefficients
        self._multiplied_out: dict[Integer, Expansion] = {}
        self._differences: dict[Integer, tuple[Integer, Integer]] = {}
        self._cancelling: set[Integer] = set()  # the signed products, and the sums that hold any
        self._expansion = cache(self._expand)

    def _being(self, result: Integer, *terms: tuple[Integer, int]) -> Integer:
        self._sums[result] = terms
        if any(term in self._cancelling for term, _ in terms):
            self._cancelling.add(result)
        return result

    def add(self, a: Integer, b: Integer) -> Integer:
        return self._being(super().add(a, b), (a, 1), (b, 1))

    def scale(self, a: Integer, factor: int) -> Integer:
        return self._being(super().scale(a, factor), (a, factor))

    def multiply(self, a: Integer, b: Integer) -> Integer:
        result = super().multiply(a, b)
        self._multiplied_out[result] = {_monomial(a, b): 1}
        return result

    def sum(self, a: Word, b: Word, *, subtract: bool = False) -> Word:
        """A constant from 2^63 up is read as a negative one, so a difference with that is not recorded."""
        result = super().sum(a, b, subtract=subtract)
        if subtract and self.loose(b).high < (1 << 63) and result.integer in self._sums:
            self._differences[result.integer] = self.loose(a), self.loose(b)
        return result

    def operate(self, term: Term, operands: list[Word]) -> Word:
        if term.operation == "signed_mul":
            return self._signed_product(term.number, *map(self.loose, operands))
        return super().operate(term, operands)

    def _signed_product(self, bits: int, a: Integer, b: Integer) -> Word:
        """The multiplier reads so many low bits of each word, in two's complement."""
        half = 1 << (bits - 1)
        if not all(-half <= each.low and each.high < half for each in (a, b)):
            self.hazards.append(f"a signed factor may exceed {bits} bits")
            return self.unknown()
        result = super().multiply(a, b)
        result.low, result.high = _bounds((a, b), 1)
        expansion: dict[Monomial, int] = defaultdict(int)
        for (x, x_sign), (y, y_sign) in product(self._signed_parts(a), self._signed_parts(b)):
            expansion[_monomial(x, y)] += x_sign * y_sign
        self._multiplied_out[result] = expansion
        self._cancelling.add(result)
        return Word(result)

    def _signed_parts(self, factor: Integer) -> list[tuple[Integer, int]]:
        if factor not in self._differences:
            return [(factor, 1)]
        first, second = self._differences[factor]
        return [(first, 1), (second, -1)]

    def _expand(self, integer: Integer) -> Expansion:
        """A product's factors stay whole, even where they are sums, since each has an interval of its own."""
        if integer not in self._sums:
            return self._multiplied_out.get(integer, {(integer,): 1})
        total: dict[Monomial, int] = defaultdict(int)
        for term, factor in self._sums[integer]:
            for monomial, coefficient in self._expansion(term).items():
                total[monomial] += factor * coefficient
        return total

    def pieces(self, word: Word) -> Pieces:
        if word.pieces is None and (integer := word.integer) in self._cancelling:
            lows, highs = zip(*(_bounds(*each) for each in self._expansion(integer).items()), strict=True)
            integer.low, integer.high = max(integer.low, sum(lows)), min(integer.high, sum(highs))
        return super().pieces(word)
