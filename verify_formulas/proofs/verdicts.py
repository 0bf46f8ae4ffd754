"""How a verdict follows from field elements: decoding, the final tests, and the ladder's exceptional cases.

Each is written once. On symbols it is what the machine code must equal. `confirmation` runs it on numbers.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from ..formulas.domain import twos_in
from . import logic
from .logic import Boolean


class Facts(Protocol):
    """The tests that a definition may make. `Values` answers them for symbols, and `confirmation` for numbers."""

    prime: int

    def zero(self, value: Any) -> Boolean: ...
    def odd(self, value: Any) -> Boolean: ...
    def mask(self, truth: Boolean) -> Any: ...


class Decoded(NamedTuple):
    x: Any
    y: Any
    root: Any
    on_curve: Boolean
    canonical: Boolean
    small_order: Boolean


def select(facts: Facts, truth: Boolean, chosen: Any, otherwise: Any) -> Any:
    return otherwise + facts.mask(truth) * (chosen - otherwise)


def is_small(facts: Facts, x: Any, y: Any, a: Any = -1) -> Boolean:
    """Whether 8P is neutral. The coordinates may be projective.

    x·y is zero for the points of order 1, 2 and 4, and y² = a·x² for those of order 8.
    """
    return facts.zero(x * y * (y * y - a * x * x))


def is_neutral(facts: Facts, y: Any, z: Any) -> Boolean:
    return facts.zero(y - z)


def _turned(facts: Facts, constants: Mapping[str, Any], root: Any, square: Any) -> Any:
    """Tonelli and Shanks's steps, until root²·square is ±1 where it can be."""
    twos = twos_in(facts.prime)
    for level in range(1, twos - 1):
        root = root + 0  # as a symbol, it is no longer seen as a power
        error = (root**2 * square) ** (1 << (twos - 1 - level))
        turned = root * constants[f"g{level}"]
        root = select(facts, facts.zero(error - 1), root, turned)
    return root


def decode(facts: Facts, constants: Mapping[str, Any], y: Any, *, reduced: Boolean, sign: Boolean) -> Decoded:
    """Recovers x from y and a sign, where x² = n/m by the curve's equation.

    One exponentiation gives a candidate for 1/√(n·m), and x is n times that. The point is on the curve if m·x² is n, or
    if it is -n and the field has i = √-1 to mend it. `reduced` says whether y was encoded below p.
    """
    n, m = y * y - 1, constants["d"] * y * y - constants["a"]
    root = _turned(facts, constants, (n * m) ** (facts.prime >> (twos_in(facts.prime) + 1)), n * m)
    x = n * root
    roots = [facts.zero(m * x * x - n)]
    if "i" in constants:
        roots.append(facts.zero(m * x * x + n))
        x *= select(facts, roots[0], 1, constants["i"])
    canonical = logic.evaluate("reduced & ~(zero & sign)", {"reduced": reduced, "zero": facts.zero(x), "sign": sign})
    signed = x * (1 - 2 * facts.mask(facts.odd(x) ^ sign))
    return Decoded(signed, y, root, logic.disjunction(roots), canonical, is_small(facts, x, y, constants["a"]))


def ladder_cases(facts: Facts, x: Any, pair: Sequence[Any], odd: Boolean) -> list[Boolean]:
    """The three cases in which y cannot be recovered: h·A is neutral, or else -A, or else of order 2.

    They are told from A's x, the ladder's two points, and whether h is odd. `tiny` means that A has order 1 or 2.
    """
    names = dict(zip(("tiny", "x1", "z1", "x2", "z2"), map(facts.zero, (x, *pair)), strict=True))
    return [logic.evaluate(each, names | {"odd": odd}) for each in ("tiny & ~odd | ~tiny & z1", "tiny | z2", "x1")]
