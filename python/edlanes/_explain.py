"""Why a signature fails.

Verification records no reasons, and pays nothing for them. They are worked out afterwards by asking the library
again: under every rule, and for 8A and 8R.
"""

import enum
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ._api import dsm_many, verify_many
from ._columns import KEY_BYTES, SIGNATURE_BYTES, Column, items, rows
from ._items import item
from ._rules import ALLOWED, RULES, Allows, Rule, rule_number
from ._variants import Context, Prehash, read_variant

if TYPE_CHECKING:
    from typing_extensions import Buffer

PRIME = 2**255 - 19
GROUP_ORDER = 2**252 + 27742317777372353535851937790883648493
NEUTRAL = (1).to_bytes(32, "little")


class Reason(enum.Enum):
    """A check that a signature failed. `str()` of it is a phrase for people."""

    KEY_LENGTH = "the key is not 32 bytes long"
    SIGNATURE_LENGTH = "the signature is not 64 bytes long"
    S_OUT_OF_RANGE = "S is out of range"
    KEY_OFF_CURVE = "the key is off the curve"
    KEY_NON_CANONICAL = "the key is non-canonical"
    KEY_SMALL_ORDER = "the key has small order"
    R_OFF_CURVE = "R is off the curve"
    R_NON_CANONICAL = "R is non-canonical"
    R_SMALL_ORDER = "R has small order"
    EQUATION = "the equation does not hold"
    EQUATION_NEEDS_COFACTOR = "the equation holds only with the cofactor"

    def __str__(self) -> str:
        return self.value


_EXCUSES = {
    Reason.KEY_NON_CANONICAL: Allows.NON_CANONICAL_KEY,
    Reason.R_NON_CANONICAL: Allows.NON_CANONICAL_R,
    Reason.KEY_SMALL_ORDER: Allows.SMALL_KEY,
    Reason.R_SMALL_ORDER: Allows.SMALL_R,
    Reason.EQUATION_NEEDS_COFACTOR: Allows.COFACTOR,
}
_TOLERATED = {rule: {reason for reason, excuse in _EXCUSES.items() if excuse in ALLOWED[rule]} for rule in RULES}


class Explanation:
    """`reasons` are the checks that fail under the rule asked for; `accepted_by` are the rules that accept the item."""

    __slots__ = ("accepted_by", "reasons")

    def __init__(self, reasons: tuple[Reason, ...], accepted_by: tuple[Rule, ...]) -> None:
        self.reasons = reasons
        self.accepted_by = accepted_by

    def __bool__(self) -> bool:
        raise TypeError("an explanation is not a verdict; use verify(), or look at .reasons")

    def __reduce__(self) -> tuple[type["Explanation"], tuple[tuple[Reason, ...], tuple[Rule, ...]]]:
        return Explanation, (self.reasons, self.accepted_by)

    def __str__(self) -> str:
        accepted = f"accepted by {', '.join(self.accepted_by)}" if self.accepted_by else "no rule accepts it"
        return f"{', '.join(map(str, self.reasons))}; {accepted}" if self.reasons else accepted

    def __repr__(self) -> str:
        return f"<Explanation: {self}>"


class _PointFlaws(NamedTuple):
    off_curve: Reason
    non_canonical: Reason
    small_order: Reason

    def find(self, points: list[bytes]) -> list[list[Reason]]:
        count = len(points)
        multiples = dsm_many(bytes(32 * count), (8).to_bytes(32, "little") * count, points)
        return [self._of(point, multiple) for point, multiple in zip(points, multiples, strict=True)]

    def _of(self, point: bytes, times_eight: bytes | None) -> list[Reason]:
        if times_eight is None:
            return [self.off_curve]
        sign, y = divmod(int.from_bytes(point, "little"), 2**255)
        negative_zero_x = sign == 1 and y in (1, PRIME - 1)
        flaws = {self.non_canonical: y >= PRIME or negative_zero_x, self.small_order: times_eight == NEUTRAL}
        return [reason for reason, found in flaws.items() if found]


_KEY = _PointFlaws(Reason.KEY_OFF_CURVE, Reason.KEY_NON_CANONICAL, Reason.KEY_SMALL_ORDER)
_R = _PointFlaws(Reason.R_OFF_CURVE, Reason.R_NON_CANONICAL, Reason.R_SMALL_ORDER)


def _flaws(key: bytes, signature: bytes, of_points: list[Reason], accepted_by: tuple[Rule, ...]) -> list[Reason]:
    """All that some rule would object to."""
    lengths = {Reason.KEY_LENGTH: len(key) != KEY_BYTES, Reason.SIGNATURE_LENGTH: len(signature) != SIGNATURE_BYTES}
    if any(lengths.values()):
        return [reason for reason, wrong in lengths.items() if wrong]
    if int.from_bytes(signature[32:], "little") >= GROUP_ORDER:
        return [Reason.S_OUT_OF_RANGE, *of_points]
    if Reason.KEY_OFF_CURVE in of_points or Reason.R_OFF_CURVE in of_points:
        return of_points
    # What is left for zip215 to reject is the cofactored equation, and for classic R's encoding and the plain one.
    if "zip215" not in accepted_by:
        return [*of_points, Reason.EQUATION]
    if "classic" not in accepted_by and Reason.R_NON_CANONICAL not in of_points:
        return [*of_points, Reason.EQUATION_NEEDS_COFACTOR]
    return of_points


def explanations(
    keys: list[bytes], pairs: list[bytes], verdicts: Mapping[Rule, Sequence[bool]], rule: Rule
) -> list[Explanation]:
    """From each item's key and signature, and its verdict under every rule."""
    key_flaws = _KEY.find([key if len(key) == KEY_BYTES else NEUTRAL for key in keys])
    r_flaws = _R.find([pair[:32] if len(pair) == SIGNATURE_BYTES else NEUTRAL for pair in pairs])
    found = []
    for i, (key, pair) in enumerate(zip(keys, pairs, strict=True)):
        accepted_by = tuple(name for name in RULES if verdicts[name][i])
        flaws = _flaws(key, pair, key_flaws[i] + r_flaws[i], accepted_by)
        found.append(Explanation(tuple(flaw for flaw in flaws if flaw not in _TOLERATED[rule]), accepted_by))
    return found


def explain_many(
    public_keys: Column,
    messages: Column,
    signatures: Column,
    rule: Rule = "strict",
    context: Context = None,
    prehash: Prehash = False,
) -> list[Explanation]:
    """`explain` for each item. It costs about nine verifications an item, so pass it the rejected ones."""
    rule_number(rule)
    keys = items(public_keys, "public_keys", KEY_BYTES)
    message_rows = rows(messages, "messages", read_variant(context, prehash).width)
    pairs = items(signatures, "signatures", SIGNATURE_BYTES)
    verdicts = {name: verify_many(keys, message_rows, pairs, name, context, prehash) for name in RULES}
    return explanations(keys, pairs, verdicts, rule)


def explain(
    public_key: "Buffer",
    message: "Buffer",
    signature: "Buffer",
    rule: Rule = "strict",
    context: Context = None,
    prehash: Prehash = False,
) -> Explanation:
    """Why `rule` rejects the signature, and which rules accept it."""
    key, pair = item(public_key, "public_key", width=KEY_BYTES), item(signature, "signature", width=SIGNATURE_BYTES)
    text = item(message, "message", width=read_variant(context, prehash).width)
    return explain_many([key], [text], [pair], rule, context, prehash)[0]
