"""The acceptance rules. The generator makes the kernels that apply them from this table."""

from collections.abc import Mapping
from enum import Flag, auto
from typing import Literal, get_args

# In the order of `edlanes_rule`, which counts from 1.
Rule = Literal["strict", "classic", "rfc8032", "rfc8032-cofactorless", "zip215", "strict-cofactored", "algorand"]
RULES: tuple[Rule, ...] = get_args(Rule)


class Allows(Flag):
    """What some rules let pass, and others do not."""

    NOTHING = 0
    NON_CANONICAL_KEY = auto()
    NON_CANONICAL_R = auto()
    SMALL_KEY = auto()
    SMALL_R = auto()
    SMALL_ORDER = SMALL_KEY | SMALL_R
    COFACTOR = auto()  # the equation need hold only once it is multiplied by that


ALLOWED: Mapping[Rule, Allows] = {
    "strict": Allows.NOTHING,
    "classic": Allows.SMALL_ORDER | Allows.NON_CANONICAL_KEY,
    "rfc8032": Allows.SMALL_ORDER | Allows.COFACTOR,
    "rfc8032-cofactorless": Allows.SMALL_ORDER,
    "zip215": Allows.SMALL_ORDER | Allows.COFACTOR | Allows.NON_CANONICAL_KEY | Allows.NON_CANONICAL_R,
    "strict-cofactored": Allows.COFACTOR,
    "algorand": Allows.SMALL_R | Allows.COFACTOR,
}


def rule_number(rule: Rule) -> int:
    if rule not in RULES:
        raise ValueError(f"unknown rule {rule!r}; give one of {', '.join(RULES)}")
    return RULES.index(rule) + 1
