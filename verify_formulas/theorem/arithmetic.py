"""What the primitives for points in bulk must do, in both encodings.

A constant-time sum keeps a running total, and a term for each point A. A term is the table A, 2·A, …, 8·A, followed by
the digits of A's coefficient that are still to be used. Each digit is from -8 to 7, and is stored with 8 added.
"""

from collections.abc import Hashable

from ..formulas.domain import ED25519
from ..machine.terms import ONES
from ..proofs import logic
from ..proofs.contracts import Call, Contract
from ..proofs.members import DECODED, NUMBER, POINT, Members, Scalar
from ..proofs.ristretto import Ristretto
from ..proofs.subgroup import has_odd_order
from ..scalars.polynomials import Polynomial
from . import verification
from .combined import BUCKET_BITS, COEFFICIENT, TOTAL, halves
from .curve import ENCODINGS, ORDERS, PAIRING, SCALAR_BITS, SCALAR_BYTES
from .field import require_bytes
from .lanes import Lane, Wanted, in_every_lane, require_equal, sum_of_lanes
from .verification import PAIR, require_decoded

_DIGIT = 4  # the bits of a digit in a constant-time sum
_LARGEST = 1 << (_DIGIT - 1)  # the last multiple in a table, and what is added to each digit
_COORDINATES = 4
_ENTRY: Members = tuple(f"cached {index}" for index in range(_COORDINATES))
SECRET_TERM: Members = (*(_ENTRY * _LARGEST), Scalar(SCALAR_BYTES, in_vectors=True))
_REST = len(SECRET_TERM) - 1  # the member of a term that holds its digits, with the next one at the top
_MASKS: Members = ("mask",) * 2
RISTRETTO = (
    "that RFC 9496's encodings stand one to one for the doubles of points, modulo those of order 4, and that its map "
    "gives such a double; tiny curves confirm it"
)


def _require_output(lane: Lane, name: str, wanted: Wanted, says: str, first: int = 0) -> None:
    """An output must hold the wanted point, from the member `first` on."""
    lane.require_point(lane.form(lane.call.after[name][first : first + _COORDINATES]), wanted, says)


def _secret_term(lane: Lane) -> None:
    """Add 0x88…8 to the coefficient. Each hexadecimal digit of the sum is then a signed digit plus 8."""
    raised = lane.number("coefficient") + halves(_DIGIT, SCALAR_BITS)
    lane.require_exactly(lane.number("term", _REST, after=True), raised, "the digits of the coefficient")
    for entry in range(_LARGEST):
        says = f"the right multiple in entry {entry}"
        _require_output(lane, "term", {lane.generator("a"): entry + 1}, says, _COORDINATES * entry)


def _secret_add(lane: Lane) -> None:
    """A digit d adds entry |d| of the table with the sign of d, or nothing if it is 0. The digits then move up by one.

    The entries are any eight points here. The table comes back unchanged, so they stay what `secret_term` made them.
    """
    shifted_out = lane.number("term", _REST) * (1 << _DIGIT) - lane.number("term", _REST, after=True)
    nodes = lane.call.context.nodes
    top = nodes.make("shr", [lane.words("term", _REST)[-1]], 64 - _DIGIT)
    digit = nodes.make("sub", [top, nodes.constant(_LARGEST)])
    lane.require(not (shifted_out - lane.case.exact(top).polynomial * (1 << SCALAR_BITS)), "the next digits are wrong")
    wanted: dict[Hashable, Polynomial | int] = {lane.generator("total"): 1}
    for size in range(1, _LARGEST + 1):
        entry = lane.generator("term", _COORDINATES * (size - 1))
        wanted[entry] = lane.weighted(digit, {size: 1, (-size) & ONES: -1})
        _require_output(lane, "term", {entry: 1}, "its table back", _COORDINATES * (size - 1))
    _require_output(lane, "total", wanted, "the total plus the digit's multiple")


def _join(says: str, sign: int) -> Contract:
    def check(lane: Lane) -> None:
        _require_output(lane, "total", {lane.generator("total"): 1, lane.generator("part"): sign}, says)

    return Contract(says, {"total": TOTAL}, {"total": TOTAL, "part": TOTAL}, in_every_lane(check))


def _lift(lane: Lane) -> None:
    _require_output(lane, "total", {lane.generator("a"): 1}, "the same point")


def _project(lane: Lane) -> None:
    _require_output(lane, "point", {lane.generator("total"): 1}, "the same point")


def _fold(says: str, shift: int) -> Contract:
    """Every lane must end with the sum of all the lanes' totals, in which lane j's has the weight 2^(shift·j)."""

    def check(lane: Lane) -> None:
        _require_output(lane, "point", sum_of_lanes(lane.call, "total", shift), says)

    return Contract(f"{says}, in every lane", {"point": POINT}, {"total": TOTAL}, in_every_lane(check), joint=True)


def _decode_edwards(call: Call) -> None:
    pair = [call.decoded("bytes", way) for way in range(2)]
    require_decoded(call.after["pair"], [*pair[0], *pair[1]])
    wanted = [logic.conjunction([each.on_curve, each.canonical]) for each in pair]
    require_equal(call.after["valid"], wanted, "valid valid")


def _validate_edwards(call: Call) -> None:
    """A point of odd order has the order l or 1, and the neutral point counts as small."""
    pair = call.before["pair"]
    wanted = []
    for x, y, _, on_curve, canonical, small in (pair[: len(DECODED)], pair[len(DECODED) :]):
        odd = has_odd_order(call.values, call.constants, (x.value, y.value, call.values.number(1)), call.root_power)
        wanted.append(logic.conjunction([on_curve.truth, canonical.truth, logic.negation(small.truth), odd]))
    require_equal(call.after["valid"], wanted, "valid valid")


def _montgomery_u(call: Call) -> None:
    y = call.values.atom(call.number("encodings"))
    require_bytes(call, (1 + y) * ((1 - y) ** (call.layout.prime - 2)).plain())


def _ristretto(call: Call) -> Ristretto:
    return Ristretto(call.values, call.constants, call.root_power)


def _decode_ristretto(call: Call) -> None:
    wanted, valid = [], []
    for way in range(2):
        s = call.values.atom(call.number("bytes", way))
        element = _ristretto(call).decode(s, canonical=call.is_canonical("bytes", way))
        wanted += [*element, element.valid, call.values.zero(s)]
        valid.append(element.valid)
    require_decoded(call.after["pair"], wanted)
    require_equal(call.after["valid"], valid, "valid valid")


def _encode_ristretto(call: Call) -> None:
    require_bytes(call, _ristretto(call).encode(*(each.value for each in call.before["point"])))


def _map_ristretto(call: Call) -> None:
    points = (_ristretto(call).map(call.values.atom(call.number("bytes", way))) for way in range(2))
    require_equal(call.after["points"], [each for point in points for each in point], "E F G H E F G H")


CONTRACTS = {
    "secret_term": Contract(
        "A to 8·A, and the digits of its coefficient",
        {"term": SECRET_TERM},
        {"a": DECODED, "coefficient": (COEFFICIENT,)},
        in_every_lane(_secret_term),
    ),
    "secret_add": Contract(
        "adds the entry that the next digit picks, with its sign, and moves on to the digit after it",
        {"total": TOTAL, "term": SECRET_TERM},
        {"total": TOTAL, "term": SECRET_TERM},
        in_every_lane(_secret_add),
    ),
    "add_part": _join("the total plus the part", 1),
    "subtract_part": _join("the total less the part", -1),
    "lift_point": Contract("the same point", {"total": TOTAL}, {"a": DECODED}, in_every_lane(_lift)),
    "project_total": Contract("the same point", {"point": POINT}, {"total": TOTAL}, in_every_lane(_project)),
    "fold_lanes": _fold("the sum of the lanes' points", 0),
    "fold_buckets": _fold("Σ 256^j·(lane j's point)", BUCKET_BITS),
    "decode_edwards": Contract(
        "both points, and whether each is on the curve and canonical",
        {"valid": _MASKS, "pair": PAIR},
        {"bytes": ENCODINGS},
        _decode_edwards,
        decodes={"P": ("bytes", 0), "Q": ("bytes", 1)},
    ),
    "encode_edwards": verification.contracts(ED25519)["encode"],
    "validate_edwards": Contract(
        "whether each point is on the curve, canonical, and of order l",
        {"valid": _MASKS},
        {"pair": PAIR},
        _validate_edwards,
        lemmas=(ORDERS, PAIRING),
    ),
    "montgomery_u": Contract("(1 + y)/(1 - y)", {"bytes": NUMBER}, {"encodings": NUMBER}, _montgomery_u),
    "decode_ristretto": Contract(
        "a point for each of two elements of ristretto255, and whether each is valid",
        {"valid": _MASKS, "pair": ("element", "element", *DECODED[2:]) * 2},
        {"bytes": ENCODINGS},
        _decode_ristretto,
        lemmas=(RISTRETTO,),
    ),
    "encode_ristretto": Contract(
        "ristretto255's encoding", {"bytes": NUMBER}, {"point": POINT}, _encode_ristretto, lemmas=(RISTRETTO,)
    ),
    "map_ristretto": Contract(
        "ristretto255's MAP of two numbers",
        {"points": TOTAL * 2},
        {"bytes": ENCODINGS},
        _map_ristretto,
        lemmas=(RISTRETTO,),
    ),
}
