"""The order of the calls that share an inversion."""

from collections.abc import Callable, Sequence

from ...ir.memory import Ref
from ...lowering.kernel import Kernel
from ..curve import batch
from ..integers.gcd import propose_inverse

PACKS = "packs"  # the parameter that says how many a call takes
PAIRS = "pairs"  # of packs, which hide each other's latency
Half = Callable[[Ref], None]  # what one pack does before the inversion or after it, given the product


def share_inversion(k: Kernel, columns: Sequence[Ref], start: Half, finish: Half) -> None:
    """Starts each pack, inverts the product of their denominators, and finishes them from the last to the first."""
    product = k.local("product", k.types.element)
    k.call(batch.open_batch, product)
    with k.each(PACKS, *columns):
        start(product)
    k.call(batch.invert_batch, product)
    with k.each(PACKS, *columns, step=-1):
        finish(product)


def invert_alone(k: Kernel, right: Ref, start: Half, finish: Half) -> None:
    """The same for one item. A gcd proposes the inverse, and `right` says whether that passed its check."""
    product = k.local("product", k.types.element)
    k.call(batch.open_batch, product)
    start(product)
    if k.group.tiny:
        k.call(batch.invert_surely, right, product)
    else:
        number, inverse = k.local("number", k.types.encodings), k.local("inverse", k.types.encodings)
        k.call(batch.offer_product, number, product)
        k.call(propose_inverse, inverse, number)
        k.call(batch.accept_inverse, right, product, inverse)
    finish(product)
