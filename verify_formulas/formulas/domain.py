"""The curve that a folder's kernels are for: its parameters, their check, and the constants that follow from them."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import count
from typing import ClassVar

from sympy import isprime

from ..errors import require
from .curves import P25519, QUARTIC_SYSTEMS, SYSTEMS, Edwards, Point, Quartic, System
from .fields import Residue, as_residue

ROW_UNIT = 32  # rows are read and written in whole multiples of this many bytes


def twos_in(prime: int) -> int:
    """How often 2 divides p - 1."""
    return next(power for power in count() if ((prime - 1) >> power) & 1)


def least_non_square(prime: int) -> int:
    return next(z for z in count(2) if pow(z, (prime - 1) // 2, prime) == prime - 1)


def named_constants(d: Residue, a: int = -1, isogenous_a: int | None = None) -> dict[str, Residue]:
    """The constants of a·x² + y² = 1 + d·x²·y² that exist, by the names that formulas use. Roots are the even ones.

    The map to b·v² = u³ + A·u² + u needs b·c² = 4/(a - d). There is a b only where that has no root, and c is then 1.
    """
    twist, prime, twos = d.number(a), d.prime, twos_in(d.prime)
    montgomery = d.number(isogenous_a) if isogenous_a else 2 * (twist + d) / (twist - d)
    values = {"a": twist, "a0": twist, "a1": (1 + twist) / 2, "d": d, "k": 2 * d}
    values |= {"A": montgomery, "a24": (montgomery + 2) / 4}
    if (i := d.number(-1).root()) is not None:
        values["i"] = i
    odd_part = (prime - 1) >> twos
    for level in range(1, twos - 1):  # the corrections of Tonelli and Shanks's square root
        values[f"g{level}"] = d.number(least_non_square(prime)) ** (odd_part << (level - 1))
    if not isogenous_a:
        square = 4 / (twist - d)
        c = square.root()
        values |= {"b": square, "c": d.number(1)} if c is None else {"c": c}
    return values


@dataclass(frozen=True)
class Signatures:
    """What RFC 8032 and RFC 7748 add to a curve."""

    hash: str
    label: bytes  # of its domain
    always_has_domain: bool
    exchange: str
    base_u: int
    isogenous_a: int | None = None  # the ladder's curve, where (x, y) ↦ y²/x² leads to that


@dataclass(frozen=True, kw_only=True)
class Domain(ABC):
    """A curve over a prime field, with a base point B of prime order l."""

    SYSTEMS: ClassVar[Mapping[str, System]]
    name: str
    prime: int
    order: int  # of B
    cofactor: int  # the number of points, divided by that order

    @property
    def size(self) -> int:
        """The bytes of an encoding, which has a bit to spare for the sign."""
        return self.prime.bit_length() // 8 + 1

    @property
    def row_size(self) -> int:
        """The bytes that a kernel reads or writes for an encoding or a scalar."""
        return -(-self.size // ROW_UNIT) * ROW_UNIT

    @cached_property
    @abstractmethod
    def constants(self) -> Mapping[str, Residue]: ...

    @property
    @abstractmethod
    def law(self) -> Edwards | Quartic: ...

    @property
    @abstractmethod
    def hash(self) -> str | None: ...

    @property
    def base(self) -> Point:
        return self.constants["Bx"], self.constants["By"]

    def times(self, scalar: int, point: Point) -> Point:
        curve = self.law
        total = curve.neutral
        for bit in f"{scalar:b}":
            total = curve.add(total, total)
            if bit == "1":
                total = curve.add(total, point)
        return total

    @abstractmethod
    def is_neutral(self, point: Point) -> bool: ...

    def _require_complete(self) -> None:
        require(self.prime > 2 and isprime(self.prime), "the modulus is not prime")
        complete = self.law.is_complete() and all(self.law.singular_factors())
        require(complete, "the addition law is not complete on this curve")

    def check(self) -> None:
        """Checks the parameters, and with them the number of points.

        B has the prime order l, so l divides the number of points. By Hasse's bound that number is within 2·√p of
        p + 1. If l is above 4·√p, only one multiple of l is in that range, so it must be l times the cofactor. A user's
        curve may have a smaller l. Its cofactor is then only plausible, and no contract for such a curve depends on it.
        """
        self._require_complete()
        require(self.order > 2 and isprime(self.order), "the order of B is not an odd prime")
        base_x, _ = self.base  # the points with x = 0 have order 1 or 2
        has_order = base_x and self.is_neutral(self.times(self.order, self.base))
        require(has_order, "B does not have the order that is given")
        size = self.cofactor * self.order
        require((size - self.prime - 1) ** 2 <= 4 * self.prime, "the cofactor does not fit the number of points")


@dataclass(frozen=True, kw_only=True)
class EdwardsDomain(Domain):
    SYSTEMS = SYSTEMS
    a: int
    d: int
    base_y: int
    base_x: int | None = None  # None stands for the even root
    signatures: Signatures | None = None

    @property
    def hash(self) -> str | None:
        return self.signatures.hash if self.signatures else None

    @property
    def law(self) -> Edwards:
        return Edwards({"a": Residue(self.a, self.prime), "d": Residue(self.d, self.prime)})

    @property
    def isogenous_a(self) -> int | None:
        return self.signatures.isogenous_a if self.signatures else None

    @cached_property
    def constants(self) -> Mapping[str, Residue]:
        self._require_complete()  # the parameters may be a manifest's, and on another curve these may divide by zero
        d, y = Residue(self.d, self.prime), Residue(self.base_y, self.prime)
        square = (y * y - 1) / (d * y * y - self.a)
        x = square.root() if self.base_x is None else Residue(self.base_x, self.prime)
        require(x is not None and not (x * x - square), "the base point is not on the curve")
        assert x is not None
        return named_constants(d, self.a, self.isogenous_a) | {"Bx": x, "By": y}

    def is_neutral(self, point: Point) -> bool:
        _, y = point
        return not (y - 1)

    def check(self) -> None:
        super().check()
        if self.signatures:
            x, y = self.base
            u = y * y / (x * x) if self.isogenous_a else (1 + y) / (1 - y)
            require(u.value == self.signatures.base_u, "B does not map to the base point of the key exchange")


@dataclass(frozen=True, kw_only=True)
class QuarticDomain(Domain):
    """A double-odd curve, of which two points are one element. Its group thus has the order l."""

    SYSTEMS = QUARTIC_SYSTEMS
    cofactor: int = 2
    a: int
    b: Fraction
    base_u: int  # with the even e
    reciprocal: bool  # do255's encoding and hash, and not jq255's
    factor: int | None = None  # what (e, u) ↦ (e, i·u) multiplies an element by

    @property
    def hash(self) -> str:
        return "shake256" if self.reciprocal else "blake2s"

    @property
    def law(self) -> Quartic:
        b = Residue(self.b.numerator, self.prime) / self.b.denominator
        return Quartic({"a": Residue(self.a, self.prime), "b": b})

    @cached_property
    def constants(self) -> Mapping[str, Residue]:
        curve, u = self.law, Residue(self.base_u, self.prime)
        e, i = as_residue(curve.y_squared(u)).root(), u.number(-1).root()
        require(e is not None, "the base point is not on the curve")
        values = {"a": curve.a, "b": curve.b, "Bx": u, "By": e, "i": i}
        return {name: each for name, each in values.items() if isinstance(each, Residue)}

    def is_neutral(self, point: Point) -> bool:
        u, _ = point
        return not u

    def check(self) -> None:
        """Also checks the endomorphism on B. That is enough, since B generates the group."""
        super().check()
        require(self.constants["b"].root() is None, "the curve is not double-odd")
        if self.factor:
            x, y = self.base
            difference = self.law.add(self.times(self.factor, self.base), (-x * self.constants["i"], y))
            require(not self.a and self.is_neutral(difference), "the endomorphism does not multiply by its factor")


def _ratio(above: int, below: int, prime: int) -> int:
    return above * pow(below, -1, prime) % prime


_P448 = 2**448 - 2**224 - 1
ED25519 = EdwardsDomain(
    name="ed25519",
    prime=P25519,
    a=P25519 - 1,
    d=_ratio(-121665, 121666, P25519),
    base_y=_ratio(4, 5, P25519),
    order=2**252 + 27742317777372353535851937790883648493,
    cofactor=8,
    signatures=Signatures("sha512", b"SigEd25519 no Ed25519 collisions", False, "x25519", base_u=9),
)
ED448 = EdwardsDomain(
    name="ed448",
    prime=_P448,
    a=1,
    d=_P448 - 39081,
    base_y=int(
        "693f46716eb6bc248876203756c9c7624bea73736ca3984087789c1e"
        "05a0c2d73ad3ff1ce67c39c4fdbd132c4ed7c8ad9808795bf230fa14",
        16,
    ),
    order=2**446 - 0x8335DC163BB124B65129C96FDE933D8D723A70AADC873D6D54A7BB0D,
    cofactor=4,
    signatures=Signatures("shake256", b"SigEd448", True, "x448", base_u=5, isogenous_a=156326),
)
_JQ255E = QuarticDomain(
    name="jq255e",
    prime=2**255 - 18651,
    order=0x3FFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF9D0C930F54078C531F52C8AE74D84525,
    a=0,
    b=Fraction(-2),
    base_u=-1,
    reciprocal=False,
    factor=23076176648693837106500022901799924463072024427516564762134831823525232195341,
)
_JQ255S = QuarticDomain(
    name="jq255s",
    prime=2**255 - 3957,
    order=0x400000000000000000000000000000002ACF567A912B7F03DCF2AC65396152C7,
    a=-1,
    b=Fraction(1, 2),
    base_u=3,
    reciprocal=False,
)
_DO255 = [replace(each, name=f"do{each.name[2:]}", reciprocal=True) for each in (_JQ255E, _JQ255S)]
KNOWN: dict[str, Domain] = {each.name: each for each in (ED25519, ED448, _JQ255E, _JQ255S, *_DO255)}
