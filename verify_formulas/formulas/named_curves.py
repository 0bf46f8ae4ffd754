"""`--curve`: a prime and constants, by a well-known name or spelt out."""

from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

from sympy import isprime

from ..errors import InputError
from .curves import Curve, Edwards, Montgomery, Quartic, ScaledMontgomery, ShortWeierstrass, UntwistedEdwards
from .fields import Residue
from .grammar import parse
from .kinds import FormulaKind

MAX_PRIME_BITS = 1024
_P448 = "p = 2^448 - 2^224 - 1"
_P384_B = "0xb3312fa7e23ee7e4988e056be3f82d19181d9c6efe8141120314088f5013875ac656398d8a2ed19d2a85c8edd3ec2aef"
_P521_B = (
    "0x51953eb9618e1c9a1f929a21a0b68540eea2da725b99b315f3b8b489918ef109"
    "e156193951ec7e937b1652c0bd3bb1bf073573df883d2c34f1ef451fd46b503f00"
)
CURVES: dict[str, Mapping[type[Curve], str]] = {
    "P-256": {
        ShortWeierstrass: "p = 2^256 - 2^224 + 2^192 + 2^96 - 1, a = -3, "
        "b = 0x5ac635d8aa3a93e7b3ebbd55769886bc651d06b0cc53b0f63bce3c3e27d2604b"
    },
    "P-384": {ShortWeierstrass: f"p = 2^384 - 2^128 - 2^96 + 2^32 - 1, a = -3, b = {_P384_B}"},
    "P-521": {ShortWeierstrass: f"p = 2^521 - 1, a = -3, b = {_P521_B}"},
    "secp256k1": {ShortWeierstrass: "p = 2^256 - 2^32 - 977, a = 0, b = 7"},
    "Curve25519": {Montgomery: "p = 2^255 - 19, A = 486662", ScaledMontgomery: "p = 2^255 - 19, a = 486662, b = 1"},
    "Curve448": {Montgomery: f"{_P448}, A = 156326", ScaledMontgomery: f"{_P448}, a = 156326, b = 1"},
    "Ed25519": {Edwards: "p = 2^255 - 19, a = -1, d = -121665/121666"},
    "Ed448": {Edwards: f"{_P448}, a = 1, d = -39081", UntwistedEdwards: f"{_P448}, c = 1, d = -39081"},
    **{name: {Quartic: "p = 2^255 - 18651, a = 0, b = -2"} for name in ("jq255e", "do255e")},
    **{name: {Quartic: "p = 2^255 - 3957, a = -1, b = 1/2"} for name in ("jq255s", "do255s")},
}


class Pinned(NamedTuple):
    """One curve over one prime field, to which a proof is confined."""

    prime: int
    constants: Mapping[str, Fraction]  # each of the least size, so that -3 stays -3 and 1/2 stays 1/2
    name: str

    def assumptions(self) -> list[str]:
        return [f"{name} = {value}" for name, value in self.constants.items()]


def _plain(name: str) -> str:
    return name.strip().lower().replace("-", "")


def _spelt_out(text: str, kind: FormulaKind) -> str:
    if "=" in text:
        return text
    forms = next((forms for name, forms in CURVES.items() if _plain(name) == _plain(text)), None)
    if forms is None:
        raise InputError(f"there is no such name; give one of {', '.join(CURVES)}, or a list such as p=2^127-1,a=-3")
    if kind.curve not in forms or kind.is_map:
        raise InputError(f"it is not given as {kind.curve.EQUATION} with the constants {' '.join(kind.constants)}")
    return forms[kind.curve]


def least_residue(value: int, prime: int) -> Fraction:
    """The residue as the integer nearest to zero, or as ±1/2 if it is that."""
    whole, twice = ((each + prime // 2) % prime - prime // 2 for each in (value, 2 * value))
    return Fraction(twice, 2) if abs(twice) == 1 else Fraction(whole)


def _pin(text: str, kind: FormulaKind) -> Pinned:
    program = parse(_spelt_out(text, kind))
    program.check_limits()
    if unknown := [*program.inputs(), *(name for name in program.results if name not in ("p", *kind.constants))]:
        raise InputError(f"{unknown[0]} is unknown; set the prime p, and any of {' '.join(kind.constants)}")
    if "p" not in program.results:
        raise InputError("it lacks the prime, as in p=2^127-1")
    prime = program.run({}, Fraction)["p"]
    if prime.denominator != 1 or not 3 < prime < 2**MAX_PRIME_BITS or not isprime(int(prime)):
        raise InputError(f"p must be a prime above 3, of at most {MAX_PRIME_BITS} bits")
    values = program.run({}, lambda number: Residue(number, int(prime)))
    constants = {name: least_residue(each.value, each.prime) for name, each in values.items() if name != "p"}
    return Pinned(int(prime), constants, text.strip())


def pin(text: str, kind: FormulaKind) -> Pinned:
    try:
        return _pin(text, kind)
    except ZeroDivisionError:
        raise InputError(f"--curve {text[:80]}: it divides by zero") from None
    except InputError as error:
        raise InputError(f"--curve {text[:80]}: {str(error).removeprefix('line 1: ')}") from None
