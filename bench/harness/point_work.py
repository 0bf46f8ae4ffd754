"""ristretto255 in bulk: the inputs, with libsodium's results, and who is timed on them."""

from collections.abc import Iterable
from functools import cache
from random import Random

from . import libraries, machine
from .contenders import Contender, vector_backends
from .inputs import KEYS, ORDER, Inputs, column, from_sodium
from .timing import PER_CALL, Case, short_rounds

CURVE_AVX2, CURVE_NATIVE = "curve25519-dalek (AVX2)", "curve25519-dalek (native)"
DECODE, MULTIPLY, SUM, SECRET_SUM = "is_valid", "mul", "multiscalar_vartime", "multiscalar"
SUM_TERMS = 1024
_COUNTS = {DECODE: PER_CALL, MULTIPLY: PER_CALL, "mul_base": PER_CALL, SUM: SUM_TERMS, SECRET_SUM: SUM_TERMS}


def _times_base(scalar: int) -> bytes:
    return from_sodium("crypto_scalarmult_ristretto255_base", 32, (scalar % ORDER).to_bytes(32, "little"))


@cache
def _all_inputs() -> dict[str, Inputs]:
    """The columns are scalars and points. Every term of a sum has that sum as its result."""
    random = Random("ristretto255")
    scalars, logarithms = ([random.randrange(1, ORDER) for _ in range(KEYS)] for _ in range(2))
    products = [a * b for a, b in zip(scalars, logarithms, strict=True)]
    factors, points = column([each.to_bytes(32, "little") for each in scalars]), [*map(_times_base, logarithms)]
    sums = [_times_base(sum(products[at : at + SUM_TERMS])) * SUM_TERMS for at in range(0, KEYS, SUM_TERMS)]
    spoiled = column([each if index % 3 else b"\1" + each[1:] for index, each in enumerate(points)])  # s is odd
    forged = Inputs("random", KEYS, (factors, spoiled), bytes(index % 3 > 0 for index in range(KEYS)))

    def inputs(expected: Iterable[bytes], forgeries: Inputs | None = None) -> Inputs:
        return Inputs("random", KEYS, (factors, column(points)), b"".join(expected), forgeries)

    return {
        DECODE: inputs([b"\1" * KEYS], forged),
        MULTIPLY: inputs(map(_times_base, products)),
        "mul_base": inputs(map(_times_base, scalars)),
        SUM: inputs(sums),
        SECRET_SUM: inputs(sums),
    }


def _contenders(entry: str) -> list[Contender]:
    builds = [(CURVE_NATIVE, libraries.rust_native)]
    if machine.cpu_flags() >= machine.AVX2_FLAGS:
        builds.append((CURVE_AVX2, libraries.rust_avx2))
    symbol = f"ristretto255_{entry}"
    return [
        *(Contender(each, entry, libraries.edlanes, f"bench_{symbol}", backend=each) for each in vector_backends()),
        *(Contender(who, entry, library, f"dalek_{symbol}") for who, library in builds),
    ]


def cases() -> Iterable[Case]:
    for entry, count in _COUNTS.items():
        yield from (Case(contender, _all_inputs()[entry], count) for contender in _contenders(entry))


def one() -> Iterable[Case]:
    for entry in (DECODE, MULTIPLY, "mul_base"):
        yield from (short_rounds(contender, _all_inputs()[entry], 1) for contender in _contenders(entry))
