"""The primes that the limb layer supports: reading them, and naming them."""

import re
from hashlib import sha256

from sympy import isprime, prevprime

from ..errors import GeneratorError
from ..limbs.radix import is_golden

SIZES = range(127, 522)
EXCESS_BITS = 15  # up to which the c of 2^k - c stands in the prime's name
_P256 = 2**256 - 2**224 + 2**192 + 2**96 - 1
_P384 = 2**384 - 2**128 - 2**96 + 2**32 - 1
_BN, _BLS = 4965661367192848881, -0xD201000000010000  # the parameters of the two pairing curves
_BN_ORDER, _BLS_ORDER = 36 * _BN**4 + 36 * _BN**3 + 18 * _BN**2 + 6 * _BN + 1, _BLS**4 - _BLS**2 + 1
NAMED = {
    "p256": _P256,
    "p256-scalar": _P256 + 1 - 0x4319055358E8617B0C46353D039CDAAF,
    "p384": _P384,
    "p384-scalar": _P384 + 1 - 0x389CB27E0BC8D21FA7E5F24CB74F58851313E696333AD68D,
    "secp256k1": 2**256 - 2**32 - 977,
    "secp256k1-scalar": 2**256 - 0x14551231950B75FC4402DA1732FC9BEBF,
    "bn254": _BN_ORDER + 6 * _BN**2,
    "bn254-scalar": _BN_ORDER,
    "bls12-381": (_BLS - 1) ** 2 * _BLS_ORDER // 3 + _BLS,
    "bls12-381-scalar": _BLS_ORDER,
    "ed25519-scalar": 2**252 + 27742317777372353535851937790883648493,
}
_NAMES = {prime: name for name, prime in NAMED.items()}
_TERM = r"(?:2\^[0-9]{1,4}|0x[0-9a-f]{1,999}|[0-9]{1,999})"


def _plain(text: str) -> str:
    return "".join(text.lower().replace("**", "^").replace("−", "-").replace("–", "-").split())


def _bare(name: str) -> str:
    return re.sub("[-_]", "", name)


def read_sum(text: str) -> int | None:
    """A sum of numbers and powers of two, such as 2^255-19. None for any other text."""
    if not re.fullmatch(rf"[-+]?{_TERM}(?:[-+]{_TERM})*", plain := _plain(text)):
        return None
    return sum(_term(term) * (-1 if sign == "-" else 1) for sign, term in re.findall(rf"([-+]?)({_TERM})", plain))


def parse_prime(text: str) -> int:
    """Reads it, and checks it."""
    if named := {_bare(name): prime for name, prime in NAMED.items()}.get(_bare(_plain(text))):
        return named
    if (number := read_sum(text)) is None:
        forms = f"write it like 2^255-19, as a decimal or 0x number, or as one of {', '.join(NAMED)}"
        raise GeneratorError(f"cannot read the prime {text!r}; {forms}")
    check_prime(number, _plain(text))
    return number


def _term(text: str) -> int:
    return 1 << int(text[2:]) if text.startswith("2^") else int(text, 16 if text.startswith("0x") else 10)


def _excess(number: int) -> int:
    return (1 << number.bit_length()) - number


def check_prime(number: int, text: str) -> None:
    if number % 2 == 0:
        raise GeneratorError(f"prime {text} is even; give an odd prime such as 2^255-19")
    if number < 0 or number.bit_length() not in SIZES:
        size = "is negative" if number < 0 else f"has {number.bit_length()} bits"
        raise GeneratorError(f"prime {text} {size}; give one of {SIZES[0]} to {SIZES[-1]} bits")
    if not isprime(number):
        largest = spell_prime(prevprime(1 << number.bit_length()))
        raise GeneratorError(f"{text} is composite; give a prime, such as {largest}")


def spell_prime(prime: int) -> str:
    bits = prime.bit_length()
    if is_golden(prime):
        return f"2^{bits}-2^{bits // 2}-1"
    return _NAMES.get(prime, hex(prime)) if _excess(prime) >> EXCESS_BITS else f"2^{bits}-{_excess(prime)}"


def field_name(prime: int) -> str:
    """As it stands in symbols.

    That is p25519 for 2^255-19, p448 for 2^448-2^224-1, and bn254scalar for bn254-scalar. Any other prime goes by its
    length and the start of the SHA-256 of its decimal digits, as in p200x1f2e3d4c.
    """
    bits = prime.bit_length()
    if prime in _NAMES:
        return _bare(_NAMES[prime])
    if is_golden(prime):
        return f"p{bits}"
    digest = sha256(str(prime).encode()).hexdigest()[:8]
    return f"p{bits}x{digest}" if _excess(prime) >> EXCESS_BITS else f"p{bits}{_excess(prime)}"
