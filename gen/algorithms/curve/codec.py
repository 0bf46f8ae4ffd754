"""Points from and to their encodings."""

from ...formulas.curve import twos_in
from ...formulas.field import field_copy
from ...ir.memory import Array, Ref
from ...ir.program import RowBit
from ...lowering import field
from ...lowering.blocks import logic
from ...lowering.calls import apply, apply_chain, invert
from ...lowering.kernel import Kernel, Variant, computes

WAYS = 2  # points a lane, whose exponentiations hide each other's latency


@computes("{y} = the y in {bytes}, {ratio} = (n, m) with x² = n/m, {product} = n·m")
def decode_start(k: Kernel) -> None:
    """Reads y, and makes n and m, whose ratio is x², and their product."""
    y, ratio = k.output("y", k.types.element), k.output("ratio", Array(k.types.element, 2))
    product, encodings = k.output("product", k.types.element), k.input("bytes", k.types.encodings)
    k.call(field.from_bytes, y, encodings)
    apply(k, k.group.decoding.decode_ratio, [y], [ratio, product])


def pair_type(k: Kernel) -> Array:
    return Array(k.types.decoded, WAYS)


def _turn_root(k: Kernel, root: Ref, ratio: Ref) -> None:
    """Tonelli and Shanks's steps, until root²·n·m is ±1. Only a prime that is 1 mod 8 needs any."""
    twos = twos_in(k.curve.prime)
    for level in range(1, twos - 1):
        with k.scope():
            error, other = k.local("error", k.types.element), k.local("other", k.types.element)
            k.call(field.mul, other, *ratio.parts())
            k.call(field.sqr, error, root)
            k.call(field.mul, error, error, other)
            with k.loop(twos - 1 - level):
                k.call(field.sqr, error, error)
            k.call(Variant(field.constant, "1"), other)
            k.call(field.sub, error, error, other)
            k.call(Variant(field.constant, f"g{level}"), other)
            k.call(field.mul, other, root, other)
            k.call(field.select, root, field.facts_of(k, error)["zero"], root, other)


@computes("{out} gets its flags and its x, from {ratio}, {root} and the sign in {bytes}")
def decode_finish(k: Kernel) -> None:
    """Completes a point whose y is set, given the power of n·m from which its root follows."""
    out, ratio = k.inout("out", k.types.decoded), k.input("ratio", Array(k.types.element, 2))
    root, encodings = k.input("root", k.types.element), k.input("bytes", k.types.encodings)
    point, tests, flip = out["affine"], k.local("tests", Array(k.types.element, 2)), k.local("flip", k.types.vector)
    above = range(k.field.radix.prime_bits, k.group.encoding.sign_bit + 1)
    *spare, sign = (RowBit(k.types.rows_of(encodings), bit) for bit in above)
    apply(k, field_copy, [root], [out["root"]])
    if twos_in(k.curve.prime) > 2:
        _turn_root(k, root := out["root"], ratio)
    apply(k, k.group.decoding.decode_candidate, [ratio, root], [point["x"], tests])
    roots = {"plus": field.facts_of(k, tests[0])["zero"]}
    if "i" in k.curve.constants:
        roots["minus"] = field.facts_of(k, tests[1])["zero"]
        apply(k, k.group.decoding.decode_choose, [point["x"], roots["plus"]], [point["x"]])
    apply(k, k.formulas.small_affine, [point], [tests[0]])
    x, y = field.facts_of(k, point["x"]), field.facts_of_number(k, point["y"], encodings)
    small = field.facts_of(k, tests[0])
    with k.block("flags"):
        rooted, bits = " | ".join(roots), {f"bit{each.bit}": each for each in spare}
        logic(k, out["on_curve"], f"({rooted}) & ~({' | '.join(bits)})" if bits else rooted, **roots, **bits)
        logic(k, out["canonical"], "reduced & ~(zero & sign)", reduced=y["reduced"], zero=x["zero"], sign=sign)
        logic(k, out["small_order"], "small", small=small["zero"])
        logic(k, flip, "odd ^ sign", odd=x["odd"], sign=sign)
    apply(k, k.formulas.negate_affine_if, [point, flip], [point])


def _decode(k: Kernel, points: tuple[Ref, ...], encodings: tuple[Ref, ...]) -> None:
    ratios = k.local("ratios", Array(Array(k.types.element, 2), len(points))).parts()
    products, roots = (k.local(name, Array(k.types.element, len(points))) for name in ("products", "roots"))
    for point, ratio, product, encoding in zip(points, ratios, products.parts(), encodings, strict=True):
        k.call(decode_start, point["affine"]["y"], ratio, product, encoding)
    apply_chain(k, k.group.decoding.root_power(k.field.radix.prime), products, roots)
    for point, ratio, root, encoding in zip(points, ratios, roots.parts(), encodings, strict=True):
        k.call(decode_finish, point, ratio, root, encoding)


@computes("{out} = the point that {bytes} encodes")
def decode(k: Kernel) -> None:
    """Decodes a point a lane, non-canonical ones too. Where on_curve is zero, the other members mean nothing."""
    _decode(k, (k.output("out", k.types.decoded),), (k.input("bytes", k.types.encodings),))


@computes("{out} = the two points that {bytes} encodes")
def decode_pair(k: Kernel) -> None:
    """Decodes two points a lane, with their square roots side by side."""
    points = k.output("out", pair_type(k))
    encodings = k.input("bytes", Array(k.types.encodings, 2)).parts()
    if k.group.tiny:
        for point, encoding in zip(points.parts(), encodings, strict=True):
            k.call(decode, point, encoding)
    else:
        _decode(k, points.parts(), encodings)


@computes("{out} = the four points that {bytes} and {more} encode")
def decode_four(k: Kernel) -> None:
    """Decodes two pairs of points a lane, with all their square roots side by side."""
    points = k.output("out", Array(pair_type(k), 2))
    first, second = (k.input(name, Array(k.types.encodings, 2)).parts() for name in ("bytes", "more"))
    _decode(k, (*points[0].parts(), *points[1].parts()), (*first, *second))


@computes("{bytes} = the encoding of {point}")
def encode(k: Kernel) -> None:
    """Writes each lane's point in its canonical encoding."""
    out, point = k.output("bytes", k.types.encodings), k.input("point", k.types.projective)
    inverse = k.local("inverse", k.types.element)
    k.call(invert, inverse, point["z"])
    k.call(encode_with_inverse, out, point, inverse)


@computes("{bytes} = the encoding of {point}, whose 1/z is {inverse}")
def encode_with_inverse(k: Kernel) -> None:
    """Writes each lane's point in its canonical encoding, given inverse = 1/Z."""
    out, point = k.output("bytes", k.types.encodings), k.input("point", k.types.projective)
    inverse, affine = k.input("inverse", k.types.element), k.local("affine", k.types.affine)
    for name in "xy":
        k.call(field.mul, affine[name], point[name], inverse)
    field.write_canonical(k, out, affine["y"], sign=field.facts_of(k, affine["x"])["odd"])
