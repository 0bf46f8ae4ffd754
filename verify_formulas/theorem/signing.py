"""What the primitives for keys, signing and key exchange must do."""

from collections.abc import Sequence

from ..errors import require
from ..formulas.domain import Domain, EdwardsDomain
from ..proofs.contracts import Call, Contract
from ..proofs.ladder import Ladder
from ..proofs.members import POINT, Scalar
from ..proofs.memory import Limbs
from ..proofs.points import BASE, Form
from ..proofs.values import Value
from .batches import POINT_PENDING, RATIO_PENDING, start
from .curve import ISOGENY, LADDER, any_scalar, orders, reduced
from .lanes import Lane, alone, in_lanes, require_equal


def _require_base_multiple(call: Call, point: Sequence[Limbs]) -> None:
    in_lanes(call, lambda lane: lane.require_point(lane.form(point), {BASE: lane.number("s")}, "s·B"))


def _start_point(call: Call) -> None:
    _require_base_multiple(call, call.after["pending"][: len(POINT)])


def _comb_point(call: Call) -> None:
    _require_base_multiple(call, call.after["point"])


def require_ratio(call: Call, y: Value, z: Value) -> None:
    """The ratio y/z must be left pending. Where z is 0 it is left as 0/1, so that it cannot zero the shared product."""
    zero = call.values.mask(call.values.zero(z))
    _, numerator, denominator, _ = call.after["pending"]
    require_equal([numerator, denominator], [y - zero * y, z + zero * (1 - z)], "numerator denominator")


def _last(call: Call, kind: str) -> list[Limbs]:
    """The outputs of the last formula of this kind that the routine applied."""
    call.given_to(kind)  # raises if there was none
    return call.produced[kind]


def last_projective(call: Call, kind: str) -> list[Limbs]:
    point = _last(call, kind)
    require(all(each.role and each.role.system == "projective" for each in point), "it ends with no projective point")
    return point


def _start_key(call: Call) -> None:
    """The key is the u of s·B on the Montgomery curve: y²/x² by Ed448's isogeny, and otherwise (1 + y)/(1 - y)."""
    point = last_projective(call, "edwards-convert")
    _require_base_multiple(call, point)
    x, y, z = (each.value for each in point)
    if call.layout.edwards.isogenous_a:
        require_ratio(call, y * y, x * x)
    else:
        require_ratio(call, z + y, z - y)


def _start_ladder(call: Call) -> None:
    """The result must come from a ladder on the given u, whose swaps follow the bits of s."""
    x, z, *_ = _last(call, "montgomery-swap")
    ladder = Ladder.ending_in(x)
    require_equal([ladder.x], [call.values.atom(call.number("u"))], "u")
    require_ratio(call, x.value, z.value)
    forms = ladder.times([Form.of("P")] * call.layout.lanes, call.context.nodes)

    def check(lane: Lane) -> None:
        unknown = Form.of(None)  # equals no wanted point
        lane.require_point(forms[lane.index] or unknown, {"P": lane.number("s")}, "s·P")

    in_lanes(call, check)


def start_point(domain: Domain) -> Contract:
    return start("s·B, for s below l", POINT_PENDING, _start_point, (orders(domain),), s=(reduced(domain),))


WIPE = Contract("changes no memory; its claim of constant time shows that it clears the registers", {}, {})


def contracts(domain: EdwardsDomain) -> dict[str, Contract]:
    bits = domain.prime.bit_length()
    any_, clamped = (any_scalar(domain),), (Scalar(domain.row_size, 1 << bits),)
    key_lemmas = (orders(domain), ISOGENY) if domain.isogenous_a else (orders(domain),)
    starts = {
        "comb_point": Contract(
            "s·B, for s below l", {"point": POINT}, {"s": (reduced(domain),)}, _comb_point, lemmas=(orders(domain),)
        ),
        "start_point": start_point(domain),
        "start_ladder_key": start("the u of s·B", RATIO_PENDING, _start_key, key_lemmas, s=any_),
        "start_ladder": start(
            f"the u of s·P, for s below 2^{bits}", RATIO_PENDING, _start_ladder, (LADDER,), s=clamped, u=any_
        ),
    }
    return {
        **starts,
        **{f"{name}_alone": alone(contract) for name, contract in starts.items()},
        "wipe_registers": WIPE,
    }
