"""What the routines for known keys must do.

`build_keys` is proved to leave a key's tables as `KEY` describes them. The other kernels take their tables to be of
that same type, so the two proofs join.
"""

from ..proofs.contracts import Call, Contract
from ..proofs.members import NUMBER, POINT, Found, Offset, Table
from .batches import POINT_PENDING, start
from .curve import ORDERS, REDUCED, SCALAR_BYTES
from .lanes import Lane, alone, in_every_lane, in_lanes, require_equal
from .verification import FLAGS, flags_of, require_double_multiple, require_small_test

_ENTRIES, _SPACING, _TABLES = 33, 18, 15  # entry j of table t is -j·2^(18t)·A
_MULTIPLES = tuple(-entry << (_SPACING * table) for table in range(_TABLES) for entry in range(_ENTRIES))
KEY = Table("niels", len(_MULTIPLES), _MULTIPLES, by_lane=True, dense=True)


def _build_keys(call: Call) -> None:
    require_equal(call.after["flags"], flags_of(call.decoded("keys")), FLAGS)
    in_lanes(call, lambda lane: lane.require_table("tables", 0, "A"))


def _start_known(lane: Lane) -> None:
    require_double_multiple(lane, lane.call.after["pending"][: len(POINT)], lane.generator("tables"), "S·B - h·A")


def _pending_is_small(call: Call) -> None:
    require_small_test(call, call.before["pending"])


_START = start(
    "S·B - h·A, for S and h below l and the A whose tables each lane's offset leads to",
    POINT_PENDING,
    in_every_lane(_start_known),
    (ORDERS,),
    pack=(Offset(SCALAR_BYTES, KEY), "number", REDUCED, REDUCED),
    tables=(Found(KEY),),
)
CONTRACTS = {
    "build_keys": Contract(
        f"A's flags, and the tables of -j·2^({_SPACING}t)·A",
        {"tables": (KEY,), "flags": ("mask",) * 3, "scratch": ("scratch",) * 5 * _ENTRIES},
        {"keys": NUMBER},
        _build_keys,
        decodes={"A": ("keys", 0)},
    ),
    "start_known": _START,
    "start_known_alone": alone(_START),
    "pending_is_small": Contract(
        "whether the point is small", {"small": ("mask",)}, {"pending": POINT_PENDING}, _pending_is_small
    ),
}
