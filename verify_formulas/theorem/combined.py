"""What the primitives of combined verification must do. docs/theorem.md shows how Σ z·(h·A + R - S·B) follows.

Each lane keeps a sum: a point, and a scalar that gathers the multiples of B. The other points are multiplied by signed
digits, in Straus's method or in the bucket method. A digit of w bits is stored *raised*, with 2^(w-1) added so that it
is not negative. The raised digits of a number n are then just the digits of n + `halves`.
"""

from collections.abc import Callable, Hashable

from ..machine.terms import WORD
from ..proofs.contracts import Call, Contract
from ..proofs.members import DECODED, POINT, Digit, Members, Scalar, Table
from ..proofs.points import BASE, NEUTRAL
from ..proofs.subgroup import has_odd_order
from ..scalars.polynomials import Polynomial
from .curve import ANY_SCALAR, COFACTOR, ENCODINGS, ORDER, ORDERS, PAIRING, SCALAR_BITS, SCALAR_BYTES
from .lanes import ZERO, Lane, Wanted, in_every_lane, in_lanes, lane_contract, require_equal, sum_of_lanes
from .verification import PAIR, H, S, require_decoded, require_small_test

Z_BITS = 128
_STRAUS, BUCKET_BITS = 4, 8  # the bits of a digit
_STRAUS_HALF, _BUCKET_HALF = 1 << (_STRAUS - 1), 1 << (BUCKET_BITS - 1)  # the largest size of a digit
_COORDINATES = 4
TOTAL: Members = tuple(f"completed {index}" for index in range(_COORDINATES))
SUM: Members = (*TOTAL, Scalar(SCALAR_BYTES, 1 << ORDER.bit_length(), in_vectors=True))
_SUM_SCALAR = _COORDINATES  # the member that follows the point
_PACK: Members = (ANY_SCALAR,) * 4
COEFFICIENT = Scalar(SCALAR_BYTES, 1 << ORDER.bit_length())
_MULTIPLES = Table("cached", _STRAUS_HALF + 1, tuple(range(_STRAUS_HALF + 1)))
# A term of Straus's method: a point's multiples, its next digit, and the raised digits after that, from the top down.
STRAUS_TERM: Members = (_MULTIPLES, Digit(_MULTIPLES), Scalar(SCALAR_BYTES, in_vectors=True))
_TABLE, _NEXT_DIGIT, _LATER_DIGITS = range(3)
_ROW = Table("niels", 1, (1,))
BUCKET_TERM: Members = (ANY_SCALAR, _ROW)  # the raised digits, and the point
_DIGITS, _POINT = range(2)
BUCKETS: Members = (Table("prepared", _BUCKET_HALF + 1),)


def halves(width: int, bits: int) -> int:
    """The number with half the radix in every digit, such as 0x88…8 for digits of 4 bits."""
    return sum(1 << top for top in range(width - 1, bits, width))


def _require_total(lane: Lane, wanted: Wanted, says: str) -> None:
    lane.require_point(lane.form(lane.call.after["sum"][:_COORDINATES]), wanted, says)


def _require_more(lane: Lane, added: Wanted, says: str) -> None:
    """The sum's point must have grown by these multiples, and its scalar must be unchanged."""
    _require_total(lane, {lane.generator("sum"): 1, **added}, says)
    lane.require_kept("sum", _SUM_SCALAR)


def _decode_pair(call: Call) -> None:
    wanted = call.decoded("bytes", 0) + call.decoded("bytes", 1)
    require_decoded(call.after["pair"], wanted)


def _decode_four(call: Call) -> None:
    wanted = [part for name in ("bytes", "more") for way in range(2) for part in call.decoded(name, way)]
    require_decoded(call.after["points"], wanted)


def _open_sum(lane: Lane) -> None:
    _require_total(lane, {}, "the neutral point")
    lane.require(not lane.number("sum", _SUM_SCALAR, after=True), "the sum's scalar is not zero")


def _double_sum(lane: Lane) -> None:
    _require_total(lane, {lane.generator("sum"): 1 << _STRAUS}, f"{1 << _STRAUS} times the sum")
    lane.require_kept("sum", _SUM_SCALAR)


def coefficient_of(lane: Lane, width: int) -> Polynomial:
    """The z that a weight's random bits spell.

    They are read as digits of `width` bits, each in two's complement. A digit's top bit thus counts as -2^(width-1)
    and not as 2^(width-1), so z is the plain number less twice the value of each such bit.
    """
    words, case = lane.words("weights"), lane.case
    z = lane.number("weights", words=slice(Z_BITS // 64))
    for top in range(width - 1, Z_BITS, width):
        top_bit = case.atoms.field(case.exact(words[top // 64]), top % 64, 1)
        z -= top_bit.polynomial * (2 << top)
    return z


def _weigh(lane: Lane, z: Polynomial) -> None:
    """Requires that z·S joins the sum's scalar and that z·h is left as the weight."""
    before, after = lane.number("sum", _SUM_SCALAR), lane.number("sum", _SUM_SCALAR, after=True)
    lane.require_congruent(after, before + z * lane.number("pack", S), "the sum plus z·S")
    _require_total(lane, {lane.generator("sum"): 1}, "the sum's point back")
    lane.require_congruent(lane.number("weights", after=True), z * lane.number("pack", H), "z·h")
    top_word = lane.case.exact(lane.words("weights", after=True)[-1])
    lane.require(top_word.high < (1 << (ORDER.bit_length() % 64)), "z·h may be past the bound of a coefficient")


def _queue(lane: Lane) -> Polynomial:
    """All the raised digits that a term is left with, as one number. The next digit stands above bit 256."""
    raised = lane.digit("term", _NEXT_DIGIT, after=True) + _STRAUS_HALF
    return raised * (1 << SCALAR_BITS) + lane.number("term", _LATER_DIGITS, after=True)


def _straus_items(lane: Lane) -> None:
    _weigh(lane, z := coefficient_of(lane, _STRAUS))
    raised = z + halves(_STRAUS, Z_BITS)
    lane.require_exactly(_queue(lane), raised * (1 << (_STRAUS + SCALAR_BITS - Z_BITS)), "the digits of z")
    lane.require_table("term", _TABLE, lane.generator("r"))


def _straus_keys(lane: Lane) -> None:
    raised = lane.number("coefficient") + halves(_STRAUS, SCALAR_BITS)
    lane.require_exactly(_queue(lane), raised * (1 << _STRAUS), "the digits of the coefficient")
    lane.require_table("term", _TABLE, lane.generator("a"))


def _straus_add(lane: Lane) -> None:
    digit = lane.digit("term", _NEXT_DIGIT)
    wanted: Wanted = {lane.generator("total"): 1, lane.generator("term"): digit}
    lane.require_point(lane.form(lane.call.after["total"]), wanted, "the total plus the digit's multiple")
    lane.require(not (_queue(lane) - lane.number("term", _LATER_DIGITS) * (1 << _STRAUS)), "the next digits are wrong")
    lane.require_table("term", _TABLE, lane.generator("term"))


def _subtract_base(lane: Lane) -> None:
    _require_more(lane, {BASE: -lane.number("sum", _SUM_SCALAR)}, "the sum's point less its scalar times B")


def _finish(says: str, shift: int) -> Contract:
    """The kernel must test the sum of all the lanes' points, in which lane j's has the weight 2^(shift·j)."""

    def check(call: Call) -> None:
        point = call.given_to("edwards-classify")
        require_small_test(call, point)
        in_lanes(call, lambda lane: lane.require_point(lane.form(point), sum_of_lanes(call, "sum", shift), says))

    return Contract(f"whether {says} is small", {"small": ("mask",)}, {"sum": SUM}, check, joint=True, lemmas=(ORDERS,))


def require_bucket_term(lane: Lane, z: Polynomial, bits: int) -> None:
    """The item must be weighed by z, and its term must have so many bits of digits."""
    _weigh(lane, z)
    wanted = z + halves(BUCKET_BITS, bits)
    lane.require_exactly(lane.number("term", _DIGITS, after=True), wanted, "the digits of z")
    lane.require_table("term", _POINT, lane.generator("r"))


def _bucket_items(lane: Lane) -> None:
    require_bucket_term(lane, coefficient_of(lane, BUCKET_BITS), Z_BITS)


def _bucket_keys(lane: Lane) -> None:
    wanted = lane.number("coefficient") + halves(BUCKET_BITS, SCALAR_BITS)
    lane.require_exactly(lane.number("term", _DIGITS, after=True), wanted, "the digits of the coefficient")
    lane.require_table("term", _POINT, lane.generator("a"))


def _base_term(lane: Lane) -> None:
    lane.require_point(lane.entries("term", _POINT)[0], {BASE: -1}, "-B")
    wanted = lane.number("sum", _SUM_SCALAR) + halves(BUCKET_BITS, SCALAR_BITS)
    lane.require_congruent(lane.number("term", _DIGITS, after=True), wanted, "the digits of the sum's scalar")


def _clear_buckets(lane: Lane) -> None:
    for form in lane.entries("buckets"):
        lane.require_point(form, {}, "the neutral point in every bucket")


def _weighted_buckets(lane: Lane) -> dict[Hashable, Polynomial | int]:
    """Σ j·(bucket j), over the buckets that the lane is given."""
    return {lane.generator("buckets", 0, entry): entry for entry in range(_BUCKET_HALF + 1)}


def _fill_buckets(lane: Lane) -> None:
    """Every lane takes all the pack's points, and lane j takes byte j of each point's run of digits.

    The contract does not say which bucket a point goes to. Draining uses the buckets only through Σ j·(bucket j), so it
    is enough that this sum grows by each point times its digit.
    """
    call, wanted = lane.call, _weighted_buckets(lane)
    words = [word for each in range(call.layout.lanes) for word in call.words("digits", 0, each)]
    for point in range(call.layout.lanes):
        word, byte = divmod(SCALAR_BYTES * point + lane.index, WORD)
        raised = lane.case.atoms.field(lane.case.exact(words[word]), 8 * byte, BUCKET_BITS)
        wanted[call.arguments.generator("points", 0, point)] = raised.polynomial - _BUCKET_HALF
    total = sum((form * entry for entry, form in enumerate(lane.entries("buckets"))), NEUTRAL)
    lane.require_point(total, wanted, "each point times its digit more in Σ j·bucket j")


def _drain_buckets(lane: Lane) -> None:
    _require_more(lane, _weighted_buckets(lane), "the sum plus Σ j·bucket j")


def _torsion_point(lane: Lane) -> None:
    """The result may be R + c·A for any c ≡ h modulo 8, since all of them have the same part of small order."""
    form = lane.form(lane.call.after["point"])
    a, r = lane.generator("a"), lane.generator("r")
    factor = lane.expand(form).get(a, ZERO)
    lane.require_point(form, {a: factor, r: 1}, "R plus a multiple of A")
    lane.require(lane.case.divides(COFACTOR, factor - lane.number("pack", H)), "A's factor does not follow from h")


def _in_subgroup(call: Call) -> None:
    values = tuple(each.value for each in call.before["points"])
    points = values[: len(POINT)], values[len(POINT) :]
    wanted = [has_odd_order(call.values, call.constants, each, call.root_power) for each in points]
    require_equal(call.after["odd"], wanted, "odd odd")


def weighing(says: str, check: Callable[[Lane], None], term: Members) -> Contract:
    updated = {"weights": (ANY_SCALAR,), "sum": SUM}
    says += ", the digits of z, z·h mod l, and z·S more in the sum's scalar"
    return lane_contract(says, check, {"term": term, **updated}, **updated, r=DECODED, pack=_PACK)


CONTRACTS = {
    "decode_pair": Contract(
        "both points and their flags",
        {"pair": PAIR},
        {"bytes": ENCODINGS},
        _decode_pair,
        decodes={"P": ("bytes", 0), "Q": ("bytes", 1)},
    ),
    "decode_four": Contract(
        "all four points and their flags",
        {"points": PAIR * 2},
        {"bytes": ENCODINGS, "more": ENCODINGS},
        _decode_four,
        decodes={"P": ("bytes", 0), "Q": ("bytes", 1), "P'": ("more", 0), "Q'": ("more", 1)},
    ),
    "open_sum": lane_contract("the empty sum", _open_sum, {"sum": SUM}),
    "double_sum": lane_contract("16 times the sum's point", _double_sum, {"sum": SUM}, sum=SUM),
    "straus_items": weighing("the multiples of R", _straus_items, STRAUS_TERM),
    "straus_keys": lane_contract(
        "the multiples of A, and the digits of its coefficient",
        _straus_keys,
        {"term": STRAUS_TERM},
        a=DECODED,
        coefficient=(COEFFICIENT,),
    ),
    "straus_add": lane_contract(
        "adds the digit's multiple, and moves on to the next digit",
        _straus_add,
        {"total": TOTAL, "term": STRAUS_TERM},
        total=TOTAL,
        term=STRAUS_TERM,
    ),
    "subtract_base": Contract(
        "takes the sum's scalar times B from its point",
        {"sum": SUM},
        {"sum": SUM},
        in_every_lane(_subtract_base),
        lemmas=(ORDERS,),
    ),
    "straus_finish": _finish("the sum of the lanes' points", 0),
    "bucket_items": weighing("R", _bucket_items, BUCKET_TERM),
    "bucket_keys": lane_contract(
        "A, and the digits of its coefficient",
        _bucket_keys,
        {"term": BUCKET_TERM},
        a=DECODED,
        coefficient=(COEFFICIENT,),
    ),
    "base_term": lane_contract("-B, and the digits of the sum's scalar", _base_term, {"term": BUCKET_TERM}, sum=SUM),
    "clear_buckets": lane_contract("every bucket neutral", _clear_buckets, {"buckets": BUCKETS}),
    "fill_buckets": Contract(
        "Σ j·bucket j grows, in each lane, by each point times that lane's digit of it",
        {"buckets": BUCKETS},
        {"buckets": BUCKETS, "points": (_ROW,), "digits": (2 * SCALAR_BYTES,)},
        in_every_lane(_fill_buckets),
        joint=True,
    ),
    "drain_buckets": lane_contract(
        "adds Σ j·bucket j to the sum", _drain_buckets, {"sum": SUM}, sum=SUM, buckets=BUCKETS
    ),
    "bucket_finish": _finish("Σ 256^j·(lane j's point)", BUCKET_BITS),
    "torsion_point": lane_contract(
        "R + c·A, where c is h modulo 8", _torsion_point, {"point": POINT}, a=DECODED, r=DECODED, pack=_PACK
    ),
    "in_subgroup": Contract(
        "whether each of two points has odd order",
        {"odd": ("mask",) * 2},
        {"points": POINT * 2},
        _in_subgroup,
        lemmas=(ORDERS, PAIRING),
    ),
}
