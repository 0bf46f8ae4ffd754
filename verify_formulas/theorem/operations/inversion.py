"""The plans that share one inversion. The temporary `product` holds the product of the denominators.

Before pack i starts, the product is that of the denominators before it, and the pack keeps this as `earlier`. Before
pack i finishes, the product is the inverse of those up to and including its own. The contracts in batches.py take each
of these from one pack to the next. No denominator is zero, so every pack gets the inverse of its own.
"""

from collections.abc import Sequence

from ...proofs.plans import PACKS, Do, Each, Plan, do


def sharing_an_inversion(start: Sequence[Do], finish: Sequence[Do]) -> Plan:
    return [
        do("open_batch", "product"),
        Each(PACKS, start),
        do("invert_batch", "product"),
        Each(PACKS, finish, backwards=True),
    ]


def inverting_alone(starts: Sequence[Sequence[Do]], finish: Sequence[Do], first: Sequence[Do] = ()) -> list[Plan]:
    """For one item, which any of `starts` may start. The parameter `right` tells whether the inverse is right."""
    proposed = [
        do("offer_product", "number", "product"),
        do("propose_inverse", "inverse", "number"),
        do("accept_inverse", "right", "product", "inverse"),
    ]
    inversions = (proposed, [do("invert_surely", "right", "product")])
    return [[*first, do("open_batch", "product"), *start, *it, *finish] for start in starts for it in inversions]
