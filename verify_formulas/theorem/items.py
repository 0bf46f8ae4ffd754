"""What the primitives must do that take an item to a pack, and its findings to its verdicts.

An item is five rows: the key, the commitment R, the response S, and the two of the challenge's digest.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from ..formulas.domain import Domain
from ..machine.terms import ONES, WORD
from ..proofs import logic
from ..proofs.contracts import Call, Contract
from ..proofs.members import FLAG, Members, One, Scalar
from ..scalars.nodes import Node
from .curve import any_scalar, reduced
from .lanes import Lane, lane_contract, require_equal
from .scalars import is_below_order
from .verification import A, H, R, S

_ITEM_ROWS = 5
_FINDING_NAMES = "a_on_curve a_canonical a_small r_on_curve r_canonical r_small neutral small"
FINDINGS: Members = (FLAG,) * len(_FINDING_NAMES.split())
POINT_FLAGS: Members = (FLAG,) * 3
_OF_R = slice(3, 6)

# The audit's own statement of the rules, in the order of their numbers. Each also needs `_ALWAYS`.
_ALWAYS = "in_range & a_on_curve & r_on_curve"
RULES = {
    "strict": "a_canonical & r_canonical & ~a_small & ~r_small & neutral",
    "classic": "r_canonical & neutral",
    "rfc8032": "a_canonical & r_canonical & small",
    "rfc8032-cofactorless": "a_canonical & r_canonical & neutral",
    "zip215": "small",
    "strict-cofactored": "a_canonical & r_canonical & ~a_small & ~r_small & small",
    "algorand": "a_canonical & r_canonical & ~a_small & small",
}
VERDICTS: Members = ("mask",) * len(RULES)


def is_cofactored(rule: str) -> bool:
    return "small" in RULES[rule].split(" & ")


def items_of(domain: Domain) -> Members:
    return (Scalar(_ITEM_ROWS * domain.row_size),)


def one_item(domain: Domain) -> Members:
    return (One(_ITEM_ROWS * domain.row_size),)


def pack_of(domain: Domain) -> Members:
    return any_scalar(domain), any_scalar(domain), any_scalar(domain), reduced(domain)


class _Rows(NamedTuple):
    """Which of an item's words each part has."""

    key: slice
    commitment: slice
    response: slice
    digest: slice

    @staticmethod
    def of(lane: Lane) -> "_Rows":
        size = lane.call.layout.domain.row_size // WORD
        return _Rows(slice(size), slice(size, 2 * size), slice(2 * size, 3 * size), slice(3 * size, None))


def _check_responses(lane: Lane) -> None:
    wanted = is_below_order(lane, lane.words("items")[_Rows.of(lane).response])
    lane.require_exactly(lane.flag("in_range"), wanted, "whether S is below l")


def _read_items(lane: Lane, *, in_halves: bool = False) -> None:
    """S times its flag is S or 0, and so below l."""
    item, rows = lane.words("items"), _Rows.of(lane)
    is_upper = in_halves and lane.index >= lane.call.layout.lanes // 2
    lane.require_copy(lane.words("pack", A, after=True), item[rows.commitment if is_upper else rows.key], "A")
    lane.require_copy(lane.words("pack", R, after=True), item[rows.commitment], "R")
    _check_responses(lane)
    response = lane.number("items", words=rows.response) * lane.flag("in_range")
    lane.require_exactly(lane.number("pack", S, after=True), response, "S, or else 0")
    lane.require_congruent(lane.number("pack", H, after=True), lane.number("items", words=rows.digest), "the digest")


def _apply_rules(call: Call) -> None:
    flags = {name: call.flag("findings", index) for index, name in enumerate(_FINDING_NAMES.split())}
    flags["in_range"] = call.flag("in_range")
    wanted = [logic.evaluate(f"{_ALWAYS} & {conditions}", flags) for conditions in RULES.values()]
    require_equal(call.after["verdicts"], wanted, " ".join(RULES))


def _flags(lane: Lane, name: str, *, after: bool = False) -> list[Node]:
    members = range(len(lane.call.arguments.parameters[name]))
    return [word for member in members for word in lane.words(name, member, after=after)]


def _gather_findings(lane: Lane) -> None:
    wanted, last = _flags(lane, "findings"), lane.call.layout.lanes - 1
    wanted[_OF_R] = [word for member in range(len(wanted))[_OF_R] for word in lane.call.words("findings", member, last)]
    lane.require_copy(_flags(lane, "findings", after=True), wanted, "the findings, with the last lane's about R")


def _assume_equation(lane: Lane) -> None:
    true = lane.call.context.nodes.constant(ONES)
    wanted = [*_flags(lane, "a"), *_flags(lane, "r"), true, true]
    lane.require_copy(_flags(lane, "findings", after=True), wanted, "the flags, and two true findings")


def _match_commitments(lane: Lane) -> None:
    """A point's canonical encoding is on the curve and canonical. If R is that of S·B - h·A, the equation holds."""
    item, rows, found = lane.words("items"), _Rows.of(lane), _flags(lane, "findings", after=True)
    _, *key_flags = item[rows.key]
    matches, differences = found[-1], map(frozenset, zip(lane.words("bytes"), item[rows.commitment], strict=True))
    lane.require_zero_test(matches, list(differences), "whether R has these bytes")
    wanted: Sequence[Node] = [*key_flags, matches, matches, *lane.words("small"), matches, matches]
    lane.require_copy(found, wanted, "the findings that follow")


def _require_also(call: Call) -> None:
    require_equal(call.after["good"], [logic.conjunction([call.flag("good"), call.flag("other")])], "good")


def contracts(domain: Domain) -> dict[str, Contract]:
    items, flag, findings = items_of(domain), (FLAG,), {"findings": FINDINGS}
    outputs = {"pack": pack_of(domain), "in_range": flag}
    says = "A, R, S or else 0, the digest modulo l, and whether S is below l"

    def of_one(where: str, *, in_halves: bool) -> Contract:
        check = partial(_read_items, in_halves=in_halves)
        return replace(lane_contract(f"{says}, {where}", check, outputs, items=one_item(domain)), joint=True)

    gathering = lane_contract("R's flags from the last lane", _gather_findings, findings, findings=FINDINGS)
    return {
        "read_items": lane_contract(says, _read_items, outputs, items=items),
        "read_item": of_one("in every lane", in_halves=False),
        "read_item_in_halves": of_one("in every lane, with R for A in the upper ones", in_halves=True),
        "check_responses": lane_contract("whether S is below l", _check_responses, {"in_range": flag}, items=items),
        "apply_rules": Contract(
            "each rule's verdict on the findings", {"verdicts": VERDICTS}, {**findings, "in_range": flag}, _apply_rules
        ),
        "gather_findings": replace(gathering, joint=True),
        "assume_equation": lane_contract(
            "the findings, if the equation holds", _assume_equation, findings, a=POINT_FLAGS, r=POINT_FLAGS
        ),
        "match_commitments": lane_contract(
            "the findings that follow if R has these bytes, and else ones that no rule accepts",
            _match_commitments,
            findings,
            bytes=(any_scalar(domain),),
            small=flag,
            items=items,
        ),
        "require_also": Contract("whether both are true", {"good": flag}, {"good": flag, "other": flag}, _require_also),
    }
