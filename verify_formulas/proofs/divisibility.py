"""Words for Montgomery's multiplication, which drops the low bits of a column because they are zero.

To see that, each integer is also kept as a linear form modulo 2^width, exactly. Where a form vanishes, the division by
2^width is exact, and the quotient is no free variable. It is the integer times 2^-width.
"""

from collections.abc import Hashable, Mapping

from .integers import LIMIT, Integer
from .words import Words

Form = Mapping[Hashable, int]  # the factor of each unknown, with None for the constant term. No factor is zero


class DividingWords(Words):
    def __init__(self, prime: int, width: int) -> None:
        super().__init__(prime)
        self._width = width
        self._forms: dict[Integer, Form] = {}

    def _form(self, a: Integer) -> Form:
        """An integer that is no sum of others is an unknown. If it is narrow, its residue names it."""
        if a.low == a.high:
            return {None: a.low}
        return self._forms.get(a, {a.residue if max(-a.low, a.high) < LIMIT else a: 1})

    def _being(self, result: Integer, *terms: tuple[Integer, int]) -> Integer:
        """Records that the result is the sum of these integers, each times its factor."""
        form: dict[Hashable, int] = {}
        for integer, factor in terms:
            for unknown, each in self._form(integer).items():
                form[unknown] = (form.get(unknown, 0) + each * factor) % (1 << self._width)
        self._forms[result] = {unknown: each for unknown, each in form.items() if each}
        return result

    def add(self, a: Integer, b: Integer) -> Integer:
        return self._being(super().add(a, b), (a, 1), (b, 1))

    def scale(self, a: Integer, factor: int) -> Integer:
        return self._being(super().scale(a, factor), (a, factor))

    def multiply(self, a: Integer, b: Integer) -> Integer:
        for factor, other in ((a, b), (b, a)):
            if factor.low == factor.high:
                return self.scale(other, factor.low)
        return super().multiply(a, b)

    def quotient(self, a: Integer, shift: int) -> Integer:
        if shift != self._width or self._form(a):
            return super().quotient(a, shift)
        return Integer(a.low >> shift, a.high >> shift, a.residue * pow(2, -shift, self.prime) % self.prime, a.degree)

    def field(self, a: Integer, start: int, width: int) -> Integer:
        if (bits := super().field(a, start, width)) is a:
            return a
        return self._being(bits, (self.quotient(a, start), 1), (self.quotient(a, start + width), -(1 << width)))
