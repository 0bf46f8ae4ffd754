"""What the kernels for keys, signing and key exchange must do."""

from collections.abc import Sequence

from ..errors import require
from ..formulas.domain import Domain, EdwardsDomain
from ..proofs.contracts import Call, Contract
from ..proofs.ladder import Ladder
from ..proofs.members import Scalar
from ..proofs.memory import Limbs
from ..proofs.points import BASE, Form
from ..proofs.values import Value
from . import batches
from .batches import POINT_PENDING, RATIO_PENDING, start
from .curve import ISOGENY, LADDER, any_scalar, orders, reduced
from .lanes import Lane, alone, in_lanes, require_equal


def _require_base_multiple(call: Call, point: Sequence[Limbs]) -> None:
    in_lanes(call, lambda lane: lane.require_point(lane.form(point), {BASE: lane.number("s")}, "s·B"))


def _start_point(call: Call) -> None:
    _require_base_multiple(call, call.after["pending"][:3])


def require_ratio(call: Call, y: Value, z: Value) -> None:
    """Where z is 0, the ratio is left as 0/1."""
    zero = call.values.mask(call.values.zero(z))
    require_equal(call.after["pending"][1:3], [y - zero * y, z + zero * (1 - z)], "numerator denominator")


def _last(call: Call, kind: str) -> list[Limbs]:
    call.given_to(kind)
    return call.produced[kind]


def last_projective(call: Call, kind: str) -> list[Limbs]:
    point = _last(call, kind)
    require(all(each.role and each.role.system == "projective" for each in point), "it ends with no projective point")
    return point


def _start_key(call: Call) -> None:
    point = last_projective(call, "edwards-convert")
    _require_base_multiple(call, point)
    x, y, z = (each.value for each in point)
    require_ratio(call, *((y * y, x * x) if call.layout.edwards.isogenous_a else (z + y, z - y)))


def _start_ladder(call: Call) -> None:
    x, z, *_ = _last(call, "montgomery-swap")
    ladder = Ladder.ending_in(x)
    require_equal([ladder.x], [call.values.atom(call.number("u"))], "u")
    require_ratio(call, x.value, z.value)
    forms = ladder.times([Form.of("P")] * call.layout.lanes, call.context.nodes)

    def check(lane: Lane) -> None:
        lane.require_point(forms[lane.index] or Form.of(None), {"P": lane.number("s")}, "s·P")

    in_lanes(call, check)


def start_point(domain: Domain) -> Contract:
    return start("s·B, for s below l", POINT_PENDING, _start_point, (orders(domain),), s=(reduced(domain),))


WIPE = Contract("changes no memory; its claim of constant time shows that it clears the registers", {}, {})


def contracts(domain: EdwardsDomain) -> dict[str, Contract]:
    any_, bits, lemmas = (any_scalar(domain),), domain.prime.bit_length(), (orders(domain),)
    key_lemmas, clamped = (*lemmas, ISOGENY) if domain.isogenous_a else lemmas, (Scalar(domain.row_size, 1 << bits),)
    starts = {
        "start_point": start_point(domain),
        "start_ladder_key": start("the u of s·B", RATIO_PENDING, _start_key, key_lemmas, s=any_),
        "start_ladder": start(
            f"the u of s·P, for s below 2^{bits}", RATIO_PENDING, _start_ladder, (LADDER,), s=clamped, u=any_
        ),
    }
    return {
        **batches.contracts(domain),
        **starts,
        **{f"{name}_alone": alone(contract) for name, contract in starts.items()},
        "wipe_registers": WIPE,
    }
