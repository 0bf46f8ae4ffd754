"""What a group is, and the sizes, digit counts and windows that follow from it."""

from dataclasses import dataclass
from typing import get_args, get_type_hints

from ..formulas.check import Laws
from ..formulas.curve import AnyCurve, Curve
from ..formulas.double_odd.curve import DoubleOdd
from ..formulas.graph import Formula
from ..ir.memory import WORD, whole_rows
from .backends import Choices
from .roles import Decoding, Ladder, Points, Quads, Quartic, Ristretto, Subgroup, formulas_in

_HALF_WIDTHS = get_args(get_type_hints(Choices)["base_window"])
_FEW_TABLES, _NARROW_WIDTH = 3, 4


@dataclass(frozen=True)
class Windows:
    """Signed digits of `width` bits, over a table for each of the bases 2^(spacing·t)·P."""

    name: str
    width: int
    spacing: int
    tables: int

    @property
    def entries(self) -> int:
        return (1 << (self.width - 1)) + 1

    @property
    def rounds(self) -> int:
        """How many digits each table serves."""
        return self.spacing // self.width

    @property
    def bits(self) -> int:
        return self.spacing * self.tables


@dataclass(frozen=True)
class PointEncoding:
    """y, little-endian, with the parity of x in one bit above it. A double-odd curve has one number, and no sign."""

    size: int  # bytes; a scalar has as many
    sign_bit: int
    reciprocal: bool = False  # that number is 1/u, and not u

    @staticmethod
    def of_rfc8032(prime: int) -> "PointEncoding":
        size = prime.bit_length() // 8 + 1
        return PointEncoding(size, sign_bit=8 * size - 1)


@dataclass(frozen=True)
class Group:
    curve: AnyCurve  # the field, the order, the cofactor and the base point
    encoding: PointEncoding
    laws: Laws
    points: Points
    decoding: Decoding
    ladder: Ladder | None = None
    quartic: Quartic | None = None
    quads: Quads | None = None  # without them, a lone item takes a pack of its own
    subgroup: Subgroup | None = None  # only combined verification and the validation of points need it
    ristretto: Ristretto | None = None
    deals: bool = True  # each digit of a secret has a table, so that those of one secret can be dealt out to the lanes
    tiny: bool = False  # for a microcontroller: its tables and code are cut down, at the price of time

    @property
    def edwards(self) -> Curve:
        assert isinstance(self.curve, Curve), "this is no Edwards curve"
        return self.curve

    @property
    def double_odd(self) -> DoubleOdd:
        assert isinstance(self.curve, DoubleOdd), "this is no double-odd curve"
        return self.curve

    @property
    def formulas(self) -> list[Formula]:
        fillers = (self.points, Points), (self.decoding, Decoding), (self.ladder, Ladder), (self.quartic, Quartic)
        optional = (self.quads, Quads), (self.subgroup, Subgroup), (self.ristretto, Ristretto)
        return [formula for filler, roles in (*fillers, *optional) if filler for formula in formulas_in(filler, roles)]

    @property
    def row_bytes(self) -> int:
        """What a point or a scalar takes in a kernel's memory."""
        return whole_rows(8 * self.encoding.size)

    @property
    def scalar_words(self) -> int:
        return self.row_bytes // WORD

    @property
    def order_bits(self) -> int:
        return self.curve.order.bit_length()

    @property
    def signed_bits(self) -> int:
        """What signed digits must span, for a scalar of `order_bits`: one more for a carry, and one for the sign."""
        return self.order_bits + 2

    @property
    def cofactor_bits(self) -> int:
        return self.curve.cofactor.bit_length() - 1

    @property
    def size(self) -> int:
        """The number of points."""
        return self.curve.cofactor * self.curve.order

    @property
    def half_bits(self) -> int:
        """Of each half of a split scalar."""
        return -(-max(self.size.bit_length(), self.signed_bits) // 2)

    def _comb(self, name: str, width: int, rounds: int) -> Windows:
        return Windows(name, width, width * rounds, -(-self.signed_bits // (width * rounds)))

    @property
    def base_comb(self) -> Windows:
        """A small build has half the tables, as it has for secrets."""
        return self._comb("base_comb", width=8, rounds=2 if self.deals else 4)

    @property
    def key_comb(self) -> Windows:
        """Fewer rounds, or a wider digit, would pass 48 KiB for an Ed25519 key."""
        return self._comb("key", width=6, rounds=3)

    @property
    def secret_comb(self) -> Windows:
        """Its digits are odd. `algorithms.curve.scan` gives the reasons for its shape."""
        if self.tiny:
            return self._comb("few_odd_multiples", width=5, rounds=-(-self.signed_bits // (5 * _FEW_TABLES)))
        if not self.deals:
            return self._comb("half_of_odd_multiples", width=5, rounds=2)
        return self._comb("odd_multiples", width=5, rounds=1)

    def dealt_comb(self, lanes: int) -> Windows:
        """For one secret scalar: a table for each digit, and as many digits for each lane."""
        width = self.secret_comb.width
        return Windows(f"dealt_multiples_{lanes}", width, width, lanes * -(-self.signed_bits // (lanes * width)))

    def base_halves(self, width: int) -> Windows:
        """B and its multiple for the upper half of a scalar."""
        width = _NARROW_WIDTH if self.tiny else width
        name = "base_halves" if width == max(_HALF_WIDTHS) else f"base_halves_{width}"
        return Windows(name, width, width * -(-self.half_bits // width), tables=2)

    @property
    def recoded_bits(self) -> int:
        """Enough for the digits of any of the windows."""
        return max(each.bits for each in (self.base_comb, self.key_comb, *map(self.base_halves, _HALF_WIDTHS)))
