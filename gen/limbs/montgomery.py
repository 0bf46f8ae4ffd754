"""Montgomery's multiplication, for a prime whose shape gives nothing small to fold by.

An element x is held as x·R mod p, where R = 2^shift is the weight just past the top limb. A product of two such has
R² in it, so it is divided by R, a limb at a time: add the multiple m·p that clears the lowest column, and drop that.

    m = column·(-1/p) mod 2^width        carry = (column + m·p0) / 2^width

Where p ends in a whole limb of ones, as P-256's does, m is the column's own low bits. The digits of p + 1 then take the
place of those of p, and most of them are zero. A digit that is zero costs nothing, for any prime.

The top limb has room above the prime's bits, so a product needs no final subtraction. A sum that outgrows that room
is brought back by a fold: the bits from 2^j up are replaced by their multiple of 2^j mod p.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from ..errors import BoundError
from ..formulas.graph import Formula
from ..ir.bits import carry_of, remainder
from ..ir.block import Block, Value
from .arithmetic import Field, constant_limbs, within
from .multiply import Limbs, Multiplier, Pairs
from .radix import Bounds, Radix

_MOST_HEADROOM = 4  # bits by which the fold may lie above the prime. It then takes one round
_SUMMANDS = 16  # carried elements whose sum the carry routine accepts
_FOLD_ROUNDS = 12


@dataclass(frozen=True)
class MontgomeryRadix(Radix):
    """Its limbs have one whole width."""

    @property
    def width(self) -> int:
        return int(self.bits)

    @property
    def shift(self) -> int:
        return self.count * self.width

    @cached_property
    def top_width(self) -> int:
        """The bits of the top limb that a fold leaves."""
        spare = self.shift - self.prime_bits
        return self.widths[-1] + min(max(spare - _MOST_HEADROOM, 0), _MOST_HEADROOM)

    @cached_property
    def tight(self) -> Bounds:
        return *[(1 << self.width) - 1] * (self.count - 1), (2 << self.top_width) - 1

    @cached_property
    def loose(self) -> Bounds:
        return tuple(_SUMMANDS * bound for bound in self.tight)

    @cached_property
    def below_twice_the_prime(self) -> Bounds:
        return *self.tight[:-1], ((2 * self.prime) >> self.positions[-1]) - 1

    def all_digits(self, value: int) -> Bounds:
        """The top one takes all that is left."""
        return *self.digits(value)[:-1], value >> self.positions[-1]


class MontgomeryField(Field):
    radix: MontgomeryRadix

    def __init__(self, multiplier: Multiplier, constants: Mapping[str, int]) -> None:
        super().__init__(multiplier, constants)
        prime, unit = self.radix.prime, 1 << self.radix.width
        self._inverse = pow(-prime, -1, unit)
        self._addend = prime + 1 if self._inverse == 1 else prime

    def _number(self, block: Block, name: str, value: int) -> Limbs:
        return constant_limbs(block, name, self.radix.all_digits(value))

    def from_number(self, limbs: Limbs) -> Limbs:
        r_squared = pow(2, 2 * self.radix.shift, self.radix.prime)
        return self.carry(self.multiply(limbs, self._number(limbs[0].block, "r_squared", r_squared)))

    def _twice_square(self, a: Limbs) -> None:
        return None

    def _floors(self, formula: Formula, inputs: Mapping[str, Limbs]) -> dict[str, Bounds]:
        return {}

    def multiply(self, a: Limbs, b: Limbs, floor: Bounds = ()) -> Limbs:
        """a·b/R. Each column is finished before the next, so that few are alive at once."""
        block, count, width = a[0].block, self.radix.count, self.radix.width
        prime = self._number(block, "prime" if self._addend & 1 else "prime_plus_one", self._addend)
        multiples: list[Value] = []
        limbs, carry = [], block.value(0)
        for index in range(2 * count):
            name = f"{block.target}.col{index}"
            own, below = (_pairs(tuple(multiples), prime, each) for each in (index, index - 1))
            total = self.multiplier.column(self._product_column(a, b, index), own, below).add_wide(carry).named(name)
            if index < count:
                multiples.append(self._multiple(total).named(f"{block.target}.m{index}"))
                total = self.multiplier.column(total, [(multiples[-1], prime[0])], []).named(name)
            is_cut = index < count or total.wide
            carry = carry_of(total, width) if is_cut else block.value(0)
            if index >= count:
                limbs.append(remainder(total, width) if is_cut else total)
        if carry.high:
            raise BoundError("a product may outgrow its top limb")
        return tuple(limbs)

    def _product_column(self, a: Limbs, b: Limbs, index: int) -> Value:
        """A square's cross products are made once, and their sum is doubled."""
        zero, column = a[0].block.value(0), self.multiplier.column
        own, below = (_pairs(a, b, each) for each in (index, index - 1))
        if a is not b:
            return column(zero, own, below)
        cross = column(zero, own[: len(own) // 2], below[: len(below) // 2])
        return column(cross.add_wide(cross), _middle(own), _middle(below))

    def _multiple(self, column: Value) -> Value:
        if self._inverse == 1:
            return column.low_bits(self.radix.width)
        return self.multiplier.low_product(column, column.block.means("minus_inverse_of_prime", self._inverse))

    def carry(self, limbs: Limbs) -> Limbs:
        """A fold looks at the top limb alone, so a limb below that has much to pass up is carried first."""
        radix = self.radix
        with limbs[0].block.eagerly():
            for _ in range(_FOLD_ROUNDS):
                rippled = self._rippled(limbs)
                if within(rippled, radix.tight):
                    return rippled
                is_pending = rippled[-1].high - limbs[-1].high > radix.tight[-1] >> _MOST_HEADROOM
                limbs = self._folded(rippled if is_pending else limbs)
        raise BoundError(f"carries do not settle with limbs of {radix.bits} bits")

    def _rippled(self, limbs: Limbs) -> Limbs:
        result = list(limbs)
        for index, above in enumerate(limbs[1:]):
            result[index + 1] = (above + carry_of(result[index], self.radix.width)).named(above.name)
            result[index] = remainder(result[index], self.radix.width)
        return tuple(result)

    def _folded(self, limbs: Limbs) -> Limbs:
        radix, block = self.radix, limbs[0].block
        excess = (carry_of(limbs[-1], radix.top_width),)
        worth = self._number(block, "fold", pow(2, radix.positions[-1] + radix.top_width, radix.prime))
        starts = *limbs[:-1], remainder(limbs[-1], radix.top_width), block.value(0)
        *result, beyond = (
            self.multiplier.column(start, _pairs(excess, worth, index), _pairs(excess, worth, index - 1))
            for index, start in enumerate(starts)
        )
        if beyond.high or any(limb.wide for limb in result):
            raise BoundError("a fold may outgrow the limbs")
        return tuple(new.named(old.name) for new, old in zip(result, limbs, strict=True))


def _pairs(a: Limbs, b: Limbs, column: int) -> Pairs:
    return [(x, b[column - index]) for index, x in enumerate(a) if 0 <= column - index < len(b)]


def _middle(pairs: Pairs) -> Pairs:
    """The square of one limb, if the column has one."""
    return pairs[len(pairs) // 2 : (len(pairs) + 1) // 2]
