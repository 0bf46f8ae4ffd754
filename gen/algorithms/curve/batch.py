"""Many packs share one inversion, by Montgomery's trick. No branch or address depends on the data.

After `open_batch`, each pack leaves its result pending and multiplies its denominator into `product`. After
`invert_batch` the packs are finished, the last one first.
"""

from ...ir.memory import Ref, Struct
from ...lowering import field
from ...lowering.blocks import logic
from ...lowering.calls import invert
from ...lowering.kernel import Kernel, Variant, computes
from . import codec, quartic_codec


def pending_type(k: Kernel) -> Struct:
    """A result is point.y/point.z, with point.x for its sign. `earlier` is the product of the z before it."""
    return Struct("pending", (("point", k.types.projective), ("earlier", k.types.element)))


def pending_parameters(k: Kernel) -> tuple[Ref, Ref]:
    return k.output("pending", pending_type(k)), k.inout("product", k.types.element)


def join_inversion(k: Kernel, pending: Ref, product: Ref) -> None:
    k.call(field.copy, pending["earlier"], product)
    k.call(field.mul, product, product, pending["point"]["z"])


def take_inverse(k: Kernel, inverse: Ref, pending: Ref, product: Ref) -> None:
    k.call(field.mul, inverse, product, pending["earlier"])
    k.call(field.mul, product, product, pending["point"]["z"])


def leave_inversion(k: Kernel) -> tuple[Ref, Ref, Ref]:
    """Declares (bytes, product, pending), and gives the bytes, the pending point and 1/z."""
    out, product = k.output("bytes", k.types.encodings), k.inout("product", k.types.element)
    pending, inverse = k.input("pending", pending_type(k)), k.local("inverse", k.types.element)
    take_inverse(k, inverse, pending, product)
    return out, pending["point"], inverse


@computes("{pending}'s y/z becomes 0/1 where z is 0, and {product} takes in its z")
def join_ratio(k: Kernel) -> None:
    """Leaves y/z pending. Where z is 0 that becomes 0/1, so that it cannot spoil the product."""
    pending, product = k.inout("pending", pending_type(k)), k.inout("product", k.types.element)
    _, y, z = pending["point"].parts()
    zero, constant = field.facts_of(k, z)["zero"], k.local("constant", k.types.element)
    for place, name in ((y, "0"), (z, "1")):
        k.call(Variant(field.constant, name), constant)
        k.call(field.select, place, zero, constant, place)
    join_inversion(k, pending, product)


@computes("{product} = 1")
def open_batch(k: Kernel) -> None:
    """product = 1."""
    k.call(Variant(field.constant, "1"), k.output("product", k.types.element))


@computes("{product} = 1/{product}")
def invert_batch(k: Kernel) -> None:
    """product = 1/product."""
    product = k.inout("product", k.types.element)
    k.call(invert, product, product)


@computes("{bytes} = the least residue of {product}")
def offer_product(k: Kernel) -> None:
    """Writes the product as bytes, for `propose_inverse`."""
    k.call(field.to_bytes, k.output("bytes", k.types.encodings), k.input("product", k.types.element))


@computes("{right} = whether {bytes} is 1/{product}, and {product} = {bytes} if so, else 0")
def accept_inverse(k: Kernel) -> None:
    """Replaces the product by the proposal if that is its inverse, and else by 0, which makes each result zeros."""
    right, product = k.output("right", k.types.vector), k.inout("product", k.types.element)
    proposal, test = k.local("proposal", k.types.element), k.local("test", k.types.element)
    k.call(field.from_bytes, proposal, k.input("bytes", k.types.encodings))
    k.call(field.mul, product, product, proposal)
    k.call(Variant(field.constant, "1"), test)
    k.call(field.sub, test, product, test)
    logic(k, right, "zero", zero=field.facts_of(k, test)["zero"])
    k.call(Variant(field.constant, "0"), test)
    k.call(field.select, product, right, proposal, test)


@computes("{product} = 1/{product}, and {right} = true")
def invert_surely(k: Kernel) -> None:
    """In place of a proposal and its check, where the code must be small."""
    right, product = k.output("right", k.types.vector), k.inout("product", k.types.element)
    k.call(invert_batch, product)
    with k.block("true") as block:
        block.store(right, ~block.value(0))


@computes("{bytes} = the encoding of {pending}, with its 1/z taken from {product}")
def finish_point(k: Kernel) -> None:
    """Encodes a pending point."""
    k.call((quartic_codec if k.group.quartic else codec).encode_with_inverse, *leave_inversion(k))
