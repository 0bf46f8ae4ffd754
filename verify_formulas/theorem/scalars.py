"""What the primitives that compute modulo l must do.

Each result is shown to be congruent to the wanted number, and below l. So it is the least residue.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from operator import add, mul, sub

from ..formulas.domain import Domain
from ..proofs.contracts import Contract
from ..proofs.members import FLAG
from ..scalars.nodes import Node
from ..scalars.polynomials import ExactInteger, Polynomial
from .curve import any_scalar, entries_of, reduced
from .lanes import Lane, lane_contract

_HALF = 32  # bits of a word


def is_below_order(lane: Lane, words: Sequence[Node]) -> Polynomial:
    """1 or 0. A number of n bits is below l just when adding 2^n - l carries nothing out of it.

    This adds half a word at a time. A quotient is named by its dividend, so code that does the same gets the same one.
    """
    atoms, carry = lane.case.atoms, ExactInteger.constant(0)
    complement = (1 << (64 * len(words))) - lane.order
    for start in range(0, 64 * len(words), _HALF):
        half = atoms.field(lane.case.exact(words[start // 64]), start % 64, _HALF)
        carry = atoms.quotient(half + ExactInteger.constant((complement >> start) % (1 << _HALF)) + carry, _HALF)
    return -carry.polynomial + 1


def _check_range(lane: Lane) -> None:
    lane.require_exactly(lane.flag("in_range"), is_below_order(lane, lane.words("scalars")), "whether it is below l")
    wanted = lane.number("scalars") * lane.flag("in_range")
    lane.require_exactly(lane.number("scalars", after=True), wanted, "the scalar, or else 0")


def _reduce(lane: Lane) -> None:
    lane.require_congruent(lane.number("out", after=True), lane.number("digests"), "the digest")


def _one(lane: Lane) -> None:
    lane.require_exactly(lane.number("out", after=True), Polynomial.constant(1), "1")


def _copy(lane: Lane) -> None:
    lane.require_copy(lane.words("out", after=True), lane.words("a"), "a")


def _make_invertible(lane: Lane) -> None:
    (mask,) = lane.words("is_zero", after=True)
    lane.require_zero_test(mask, lane.words("scalars"), "whether it is 0")
    result = lane.number("scalars", after=True)
    lane.require_exactly(result, lane.number("scalars") + lane.flag("is_zero"), "the scalar, or 1 in place of 0")


def contracts(domain: Domain) -> dict[str, Contract]:
    any_, out = (any_scalar(domain),), {"out": (reduced(domain),)}

    def law(says: str, function: Callable[[Polynomial, Polynomial], Polynomial]) -> Contract:
        def check(lane: Lane) -> None:
            wanted = function(lane.number("a"), lane.number("b"))
            lane.require_congruent(lane.number("out", after=True), wanted, says)

        return replace(lane_contract(f"{says} modulo l", check, out, a=any_, b=any_), in_place=True)

    return {
        "check_range": lane_contract(
            "whether it is below l, and 0 in its place if not",
            _check_range,
            {"in_range": (FLAG,), "scalars": any_},
            scalars=any_,
        ),
        "reduce_digests": lane_contract("the digest modulo l", _reduce, out, digests=entries_of(domain)),
        "scalar_sum": law("a + b", add),
        "scalar_difference": law("a - b", sub),
        "scalar_product": law("a·b", mul),
        "scalar_one": lane_contract("1", _one, out),
        "scalar_copy": lane_contract("a", _copy, {"out": any_}, a=any_),
        "make_invertible": lane_contract(
            "whether it is 0, and 1 in its place if so",
            _make_invertible,
            {"is_zero": (FLAG,), "scalars": any_},
            scalars=any_,
        ),
    }
