"""What the kernels of a double-odd group must do. An encoding that is no key stands for the neutral element."""

from dataclasses import replace
from functools import partial

from ..formulas.domain import QuarticDomain
from ..proofs.contracts import Call, Contract
from ..proofs.members import NUMBER, POINT, Members
from ..proofs.quartic import Codec, Key
from ..proofs.values import Value
from ..scalars.polynomials import Polynomial
from . import batches, signing
from .batches import POINT_PENDING, RATIO_PENDING, start
from .curve import ENCODINGS, any_scalar, entries_of, orders, reduced
from .field import require_bytes
from .lanes import Lane, alone, in_every_lane, in_lanes, require_equal
from .verification import A, require_double_multiple

_LOW, _HIGH = slice(2), slice(2, 4)  # the words of the two halves of a scalar
_SCALAR, _POINT = slice(4), slice(4, None)  # those of an entry's two rows
_HALF_BITS = 128
_ENCODED = "that the valid encodings stand one to one for the elements but the neutral one; tiny curves confirm it"
_HOMOMORPHISM = "that (e, u) ↦ (e, i·u) is a homomorphism where a is 0"


def _codec(call: Call) -> Codec:
    return Codec(call.values, call.constants, call.layout.quartic.reciprocal)


def _key(call: Call, name: str, member: int, *, signed: bool = True) -> Key:
    """The element that a member's bytes encode, by the audit's own definition."""
    value = call.values.atom(call.number(name, member))
    return _codec(call).decode(value, canonical=call.is_canonical(name, member), signed=signed)


def _encode(call: Call, e: Value, u: Value) -> None:
    require_bytes(call, _codec(call).encode(e, u))


def _lemmas(domain: QuarticDomain) -> tuple[str, ...]:
    return (orders(domain), _ENCODED, _HOMOMORPHISM) if domain.factor else (orders(domain), _ENCODED)


def _commitment(call: Call) -> None:
    require_equal(call.after["valid"], [_key(call, "pack", A).valid], "valid")
    in_lanes(call, lambda lane: require_double_multiple(lane, call.after["pending"][: len(POINT)], "A"))


def _joined(lane: Lane, name: str, *, after: bool = False) -> Polynomial:
    """The scalar that a row stands for. With the endomorphism, it holds two halves and stands for low + μ·high."""
    if not (factor := lane.call.layout.quartic.factor):
        return lane.number(name, after=after)
    return lane.number(name, after=after, words=_LOW) + lane.number(name, after=after, words=_HIGH) * factor


def _exchange(call: Call) -> None:
    """jq255 leaves the point s·A pending. do255 leaves the ratio Z²/U² of its coordinates, which is 1/u²."""
    point = call.after["pending"][: len(POINT)]
    if call.layout.quartic.reciprocal:
        point = signing.last_projective(call, "quartic-convert")
        _, u, z = point
        signing.require_ratio(call, z.value * z.value, u.value * u.value)
    in_lanes(call, lambda lane: lane.require_point(lane.form(point), {"A": _joined(lane, "s")}, "s·A"))


def _halve(lane: Lane) -> None:
    excess = lane.number("excess", after=True) * (1 << _HALF_BITS)
    lane.require_congruent(_joined(lane, "entries", after=True) + excess, lane.number("entries", words=_SCALAR), "s")
    lane.require_copy(lane.words("entries", after=True)[_POINT], lane.words("entries")[_POINT], "the key back")


def secret_contracts(domain: QuarticDomain) -> dict[str, Contract]:
    any_ = (any_scalar(domain),)
    says, pending = ("the 1/u² of ±s·A", RATIO_PENDING) if domain.reciprocal else ("s·A", POINT_PENDING)
    says += ", where s is low + μ·high" if domain.factor else ", for s below l"
    scalar = any_ if domain.factor else (reduced(domain),)
    exchange = start(says, pending, _exchange, _lemmas(domain), s=scalar, peers=NUMBER)
    halves = Contract(
        "low, high and excess with low + 2^128·excess + μ·high ≡ s",
        {"excess": any_, "entries": entries_of(domain)},
        {"entries": entries_of(domain)},
        in_every_lane(_halve),
    )
    return {
        **batches.contracts(domain, _encode, POINT_PENDING),
        "start_point": signing.start_point(domain),
        "start_point_alone": alone(signing.start_point(domain)),
        "start_ecdh": replace(
            exchange, decodes={"A": ("peers", 0)}, decoder=partial(_key, signed=not domain.reciprocal)
        ),
        **({"halve_keys": halves} if domain.factor else {}),
        "wipe_registers": signing.WIPE,
    }


def public_contracts(domain: QuarticDomain) -> dict[str, Contract]:
    pack: Members = (*ENCODINGS, reduced(domain), reduced(domain))
    says = "s·B - h·A, for s and h below l, and tells whether A is a key"
    contract = start(says, POINT_PENDING, _commitment, _lemmas(domain), pack=pack)
    outputs = {**contract.outputs, "valid": ("mask",)}
    return {"start_commitment": replace(contract, outputs=outputs, decodes={"A": ("pack", A)}, decoder=_key)}
