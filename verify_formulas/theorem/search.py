"""What the primitives must do that search a failed combination for its one invalid item."""

from ..proofs.contracts import Call, Contract
from ..proofs.members import POINT
from .combined import BUCKET_BITS, BUCKET_TERM, TOTAL, Z_BITS, coefficient_of, require_bucket_term, weighing
from .lanes import Lane, Wanted, in_every_lane, sum_of_lanes
from .verification import require_small_test

_PLACE_BITS = 11


def placed_bits(lanes: int) -> int:
    """A pass reads a byte for each lane, so the digits of i·z must fill whole passes."""
    one_pass = BUCKET_BITS * lanes
    return -(-(Z_BITS + _PLACE_BITS) // one_pass) * one_pass


def _placed_items(lane: Lane) -> None:
    """The place i follows the random bits, and the coefficient is i·z."""
    place = lane.case.atoms.field(lane.case.exact(lane.words("weights")[Z_BITS // 64]), 0, _PLACE_BITS)
    coefficient = place.polynomial * coefficient_of(lane, BUCKET_BITS)
    require_bucket_term(lane, coefficient, placed_bits(lane.call.layout.lanes))


def _open_search(lane: Lane) -> None:
    first, second = (sum_of_lanes(lane.call, name, BUCKET_BITS) for name in ("first", "second"))
    rest, stride = lane.call.after["search"][: len(TOTAL)], lane.call.after["search"][len(TOTAL) :]

    def first_times(times: int) -> Wanted:
        return {generator: weight * times for generator, weight in first.items()}

    lane.require_point(lane.form(rest), {**second, **first_times(-lane.index)}, "the second sum less j times the first")
    lane.require_point(lane.form(stride), first_times(-lane.call.layout.lanes), "the stride")


def _is_small(call: Call) -> None:
    require_small_test(call, call.before["point"])


CONTRACTS = {
    "placed_items": weighing("with i·z for z: R", _placed_items, BUCKET_TERM),
    "open_search": Contract(
        "in lane j, the second sum less j times the first; and the first times minus the number of lanes",
        {"search": TOTAL * 2},
        {"first": TOTAL, "second": TOTAL},
        in_every_lane(_open_search),
        joint=True,
    ),
    "is_small": Contract("whether the point is small", {"small": ("mask",)}, {"point": POINT}, _is_small),
}
