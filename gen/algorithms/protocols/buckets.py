"""Pippenger's method for combined verification, with a digit position in each lane.

Every lane sees every point, and sorts it into buckets of its own by its own byte of the scalar, so no two lanes ever
meet. One pass deals with as many bytes as there are lanes, and the highest go first.
"""

from ...ir.memory import Array, Bytes, Ref, Rows, Struct, Type
from ...lowering.blocks import fuse
from ...lowering.calls import apply
from ...lowering.kernel import Kernel, computes
from ..curve import points
from ..integers.digits import centred_digit, scalar_from
from .combined import Coefficient, judge_lanes, raise_digits, random_digits, sum_type, weigh

WIDTH = 8
_BUCKETS = 1 << (WIDTH - 1)  # and one more for the digit 0, which is never read


def buckets_type(k: Kernel) -> Type:
    return Array(k.types.lane_entry, _BUCKETS + 1)


def _points_type(k: Kernel) -> Type:
    return Array(Bytes(k.types.niels_row), k.types.lanes)


def term_type(k: Kernel) -> Struct:
    """The raised digits of each lane's coefficient, and its point."""
    return Struct("bucket_term", (("digits", k.types.scalars), ("points", _points_type(k))))


def digits_type(k: Kernel) -> Type:
    """What `fill_buckets` may read, from a byte of a term's digits on."""
    return k.types.rows(2 * k.group.row_bytes)


@computes("{out} = {point}, as a row for each lane")
def store_points(k: Kernel) -> None:
    """Writes each lane's point as a row, ready to be added."""
    out, niels = k.output("out", _points_type(k)), k.local("niels", k.types.niels)
    apply(k, k.formulas.to_niels, [k.input("point", k.types.affine)], [niels])
    fuse(k, k.formulas.copy_niels, [niels], k.types.niels_point(out, k.types.niels_row))


def weigh_term(k: Kernel, coefficient: Coefficient) -> None:
    """The body of a routine (term, weights, sum, r, pack)."""
    term = k.output("term", term_type(k))
    point, for_r = weigh(k, coefficient)
    k.call(store_points, term["points"], point)
    with k.block("transpose") as block:
        block.store_rows(k.types.rows_of(term["digits"]), block.load_all(for_r))


@computes("{term} = {r} and the digits of z, {sum}.s += z·s, {weights} = z·h")
def bucket_items(k: Kernel) -> None:
    """The term z·R, which has 16 digits."""
    weigh_term(k, random_digits(WIDTH))


def _fill_term(k: Kernel, term: Ref, point: Ref, scalar: Ref) -> None:
    k.call(store_points, term["points"], point)
    with k.block("raise the digits") as block:
        block.store_rows(k.types.rows_of(term["digits"]), raise_digits(block, scalar, WIDTH))


@computes("{term} = {a} and the digits of {coefficient}")
def bucket_keys(k: Kernel) -> None:
    """The term in A, whose digits fill a scalar. The coefficient is below l."""
    term, point = k.output("term", term_type(k)), k.input("a", k.types.decoded)
    _fill_term(k, term, point["affine"], scalar_from(k, "scalar", k.input("coefficient", k.types.scalars)))


@computes("{term} = -B and the digits of {sum}.s")
def base_term(k: Kernel) -> None:
    """The term in B, for each lane's sum of z·s."""
    term, scalar = k.output("term", term_type(k)), k.input("sum", sum_type(k))["s"]
    base = k.local("base", k.types.affine)
    apply(k, k.formulas.base_point, [], [base])
    apply(k, k.formulas.negate, [base], [base])
    _fill_term(k, term, base, scalar)


@computes("{out} = {buckets}[{digit}]")
def load_bucket(k: Kernel) -> None:
    """out = the bucket that each lane's digit picks."""
    out, buckets = k.output("out", k.types.prepared), k.input("buckets", k.types.lane_entry)
    fuse(k, k.formulas.copy_prepared, k.types.lane_point(buckets, k.input("digit", k.types.vector)), [out])


@computes("{buckets}[{digit}] = {point}")
def store_bucket(k: Kernel) -> None:
    """Sets the bucket that each lane's digit picks."""
    bucket = k.types.lane_point(k.inout("buckets", k.types.lane_entry), k.input("digit", k.types.vector))
    fuse(k, k.formulas.copy_prepared, [k.input("point", k.types.prepared)], bucket)


def _zero_digit(k: Kernel) -> Ref:
    digit = k.local("zero", k.types.vector)
    with k.block("zero") as block:
        block.store(digit, 0)
    return digit


@computes("{buckets}[j] = the neutral point")
def clear_buckets(k: Kernel) -> None:
    """Makes every bucket neutral."""
    bucket, zero = k.pointer("bucket", k.output("buckets", buckets_type(k))[0]), _zero_digit(k)
    neutral, prepared = k.local("neutral", k.types.completed), k.local("prepared", k.types.prepared)
    apply(k, k.formulas.neutral, [], [neutral])
    k.call(points.prepare, prepared, neutral)
    with k.loop(_BUCKETS + 1):
        k.call(store_bucket, bucket, zero, prepared)
        k.advance(bucket)


@computes("{buckets}[|d|] += ±{points}[i], where d is the lane's digit in {digits}[i]")
def fill_buckets(k: Kernel) -> None:
    """Adds as many points as there are lanes. Lane j takes point i's digit from byte j of row i of `digits`."""
    buckets, lanes = k.inout("buckets", buckets_type(k))[0], k.types.lanes
    point = k.pointer("point", k.input("points", _points_type(k))[0])
    row = k.pointer("row", k.input("digits", digits_type(k)).view(Bytes(k.group.row_bytes)))
    digits = k.local("digits", Array(k.types.vector, lanes))
    left, right = k.local("left", k.types.prepared), k.local("right", k.types.niels)
    total, digit = k.local("total", k.types.completed), k.pointer("digit", digits[0])
    with k.loop(lanes):
        with k.block("each lane's digit") as block:
            block.store(digit, centred_digit(block.load_rows(Rows(row, 1), 1)[0], WIDTH, k.types.lane_entry.size))
        k.advance(row)
        k.advance(digit)
    digit = k.pointer("digit", digits[0])
    with k.loop(lanes):
        k.call(load_bucket, left, buckets, digit)
        fuse(k, k.formulas.negate_niels_if, [*k.types.niels_point(point, 0), digit], [right])
        k.call(points.add_niels, total, left, right)
        if k.unit.choices.fuse_lookups:
            fuse(k, k.formulas.prepare, [total], k.types.lane_point(buckets, digit))
        else:
            k.call(points.prepare, left, total)
            k.call(store_bucket, buckets, digit, left)
        k.advance(point)
        k.advance(digit)


@computes("{sum}.total += j·{buckets}[j], for each j")
def drain_buckets(k: Kernel) -> None:
    """Adds j times bucket j to the sum, for each j, by way of a running sum from the top."""
    total, buckets = k.inout("sum", sum_type(k))["total"], k.input("buckets", buckets_type(k))
    running, left = k.local("running", k.types.cached), k.local("left", k.types.prepared)
    step, bucket, zero = k.local("step", k.types.completed), k.pointer("bucket", buckets[-1]), _zero_digit(k)
    apply(k, k.formulas.neutral_cached, [], [running])
    with k.loop(_BUCKETS):
        k.call(load_bucket, left, bucket, zero)
        k.call(points.add_cached, step, left, running)
        k.call(points.prepare, left, step)
        k.call(points.cache, running, left)
        k.call(points.prepare, left, total)
        k.call(points.add_cached, total, left, running)
        k.advance(bucket, -1)


@computes("{small} = whether the lanes of {sum}.total, lane j times 256^j, add up to a small point")
def bucket_finish(k: Kernel) -> None:
    """small = whether the lanes' sums, lane j's times 256^j, add up to a small point. Every lane gets the answer."""
    judge_lanes(k, WIDTH)
