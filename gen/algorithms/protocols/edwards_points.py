"""Edwards points in bulk: their encodings, their validity, and the u of each. Nothing branches on the data."""

from ...ir.memory import Array, Ref
from ...lowering import field
from ...lowering.blocks import logic
from ...lowering.calls import apply, invert
from ...lowering.kernel import Kernel, Variant, computes
from ..curve import codec
from ..curve.codec import WAYS, pair_type
from .torsion import in_subgroup


@computes("{pair} = the two points that {bytes} encodes, {valid} = whether each is canonical and on the curve")
def decode_edwards(k: Kernel) -> None:
    """Decodes two points a lane. Where one is not valid, it means nothing."""
    valid, pair = k.output("valid", Array(k.types.vector, WAYS)), k.output("pair", pair_type(k))
    k.call(codec.decode_pair, pair, k.input("bytes", Array(k.types.encodings, WAYS)))
    with k.block("flags"):
        for mask, point in zip(valid.parts(), pair.parts(), strict=True):
            logic(k, mask, "on_curve & canonical", on_curve=point["on_curve"], canonical=point["canonical"])


@computes("{bytes} = the encoding of {point}")
def encode_edwards(k: Kernel) -> None:
    """Writes each lane's point in its canonical encoding."""
    k.call(codec.encode, k.output("bytes", k.types.encodings), k.input("point", k.types.projective))


def _flags(point: Ref) -> dict[str, Ref]:
    return {"on_curve": point["on_curve"], "canonical": point["canonical"], "small": point["small_order"]}


@computes("{valid} = whether each of {pair} is canonical and has order l")
def validate_edwards(k: Kernel) -> None:
    """For two decoded points a lane: whether each is on the curve, canonical, not small, and of odd order."""
    valid, pair = k.output("valid", Array(k.types.vector, WAYS)), k.input("pair", pair_type(k))
    both, odd = k.local("both", Array(k.types.projective, WAYS)), k.local("odd", valid.type)
    for way in range(WAYS):
        apply(k, k.formulas.to_projective, [pair[way]["affine"]], [both[way]])
    k.call(in_subgroup, odd, both)
    with k.block("flags"):
        for way in range(WAYS):
            logic(k, valid[way], "on_curve & canonical & odd & ~small", odd=odd[way], **_flags(pair[way]))


@computes("{bytes} = the u of the point that {encodings} holds")
def montgomery_u(k: Kernel) -> None:
    """Writes u = (1 + y)/(1 - y), for the y of each lane's encoding."""
    out = k.output("bytes", k.types.encodings)
    y, one, u = (k.local(name, k.types.element) for name in ("y", "one", "u"))
    k.call(field.from_bytes, y, k.input("encodings", k.types.encodings))
    k.call(Variant(field.constant, "1"), one)
    k.call(field.sub, u, one, y)
    k.call(invert, u, u)
    k.call(field.add, y, one, y)
    k.call(field.mul, u, u, y)
    k.call(field.to_bytes, out, u)
