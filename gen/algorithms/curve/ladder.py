"""Multiples of any point by the Montgomery ladder, and the way to the Montgomery curve and back."""

from collections.abc import Iterator
from contextlib import contextmanager

from ...ir.bits import shift_right
from ...ir.memory import Array, Ref, Type
from ...lowering import field
from ...lowering.blocks import fuse_quads, logic
from ...lowering.calls import apply, apply_hot
from ...lowering.kernel import Kernel, computes


@computes("{out} = the x of {h}·P and of ({h}+1)·P, where P has the x in {x}")
def ladder(k: Kernel) -> None:
    """out = the x of h·P and of (h+1)·P, for h no longer than l and P with the affine x given, which is not 0."""
    out, scalar = k.output("out", k.types.ladder), k.input("h", k.types.scalar)
    climb(k, out, scalar, k.input("x", k.types.element), k.group.order_bits)


def _swaps(k: Kernel, scalar: Ref, bits: int) -> list[tuple[Ref, int]]:
    """Words whose leading bits are the masks, first to last, and how many each has.

    The pair is swapped between steps wherever neighbouring bits differ, so the masks are the bits of h ^ h/2.
    """
    swaps = k.local("swaps", Array(k.types.vector, -(-bits // 64)))
    with k.block("swap bits") as block:
        words = block.load_all(scalar)[: len(swaps.parts())]
        changes = [word ^ half for word, half in zip(words, shift_right(words, 1), strict=True)]
        block.store_all(swaps, [*changes[:-1], changes[-1].wrapping_shl(-bits % 64)])
    return [(word, min(bits - 64 * index, 64)) for index, word in enumerate(swaps.parts())][::-1]


def climb(k: Kernel, out: Ref, scalar: Ref, x: Ref, bits: int) -> None:
    state, swaps = k.local("state", k.types.ladder), _swaps(k, scalar, bits)
    apply(k, k.ladder.ladder_start, [x], [state])
    k.phase("main loop")
    for word, steps in swaps:
        k.call(ladder_steps, state, word, x, steps)
    k.phase("compare")
    apply(k, k.ladder.ladder_swap, [state, _odd(k, scalar)], [out])


def climb_in_quads(k: Kernel, out: Ref, scalar: Ref, x: Ref, bits: int) -> None:
    """The same for one scalar and one x, which every lane holds. The pair's coordinates lie side by side."""
    state, swaps = k.local("state", k.types.element), _swaps(k, scalar, bits)
    fuse_quads(k, k.quads.quad_ladder_start, [x], [state])
    for word, steps in swaps:
        k.call(quad_ladder_steps, state, word, x, steps)
    fuse_quads(k, k.quads.quad_ladder_swap, [state, _odd(k, scalar)], [out])


@contextmanager
def _steps(k: Kernel, state_type: Type) -> Iterator[tuple[Ref, Ref, Ref]]:
    state, swaps = k.inout("state", state_type), k.inout("swaps", k.types.vector)
    x = k.input("x", k.types.element)
    with k.loop(k.count("steps")):
        yield state, x, swaps
        with k.block("next swap bit") as block:
            bits = block.load(swaps)
            block.store(swaps, bits.wrapping_add(bits))


@computes("{state} climbs {steps} steps on {x}, swapped by the top bits of {swaps}")
def ladder_steps(k: Kernel) -> None:
    """Takes a step for each of the leading bits of `swaps`."""
    with _steps(k, k.types.ladder) as inputs:
        apply_hot(k, k.ladder.ladder_step, inputs, inputs[:1])


@computes("the quad {state} climbs {steps} steps on {x}, swapped by the top bits of {swaps}")
def quad_ladder_steps(k: Kernel) -> None:
    """Takes a step for each of the leading bits of `swaps`, with the pair's coordinates in a quad."""
    step = k.quads.quad_ladder_step
    with _steps(k, k.types.element) as inputs, k.block_for_one(step.vector.name):
        fuse_quads(k, step, inputs, inputs[:1])


def _odd(k: Kernel, scalar: Ref) -> Ref:
    mask = k.local("odd", k.types.vector)
    with k.block("lowest bit") as block:
        block.store(mask, block.load(scalar[0]).wrapping_shl(63))
    return mask


@computes("{out} = {h}·{a}")
def multiply_point(k: Kernel) -> None:
    """out = h·A, exactly, for every A on the curve and every h no longer than l."""
    out, scalar = k.output("out", k.types.completed), k.input("h", k.types.scalar)
    decoded = k.input("a", k.types.decoded)
    point, inverse = decoded["affine"], k.local("inverse", k.types.element)
    image = k.local("image", k.types.point(k.ladder.MontgomeryProjective))
    base = k.local("base", k.types.point(k.ladder.MontgomeryAffine))
    k.phase("tables")
    apply(k, k.ladder.to_montgomery, [point], [image])
    apply(k, k.group.decoding.map_inverse, [point, decoded["root"]], [inverse])
    apply(k, k.ladder.normalize_montgomery, [image, inverse], [base])

    state, pair = k.local("state", k.types.ladder), k.local("pair", Array(k.types.element, 4))
    k.call(ladder, state, scalar, base["x"])
    for wide, carried in zip(state.leaves(), pair.parts(), strict=True):
        k.call(field.carry, carried, wide.view(k.types.loose))
    apply(k, k.ladder.recover_y, [base, pair], [image])
    apply(k, k.ladder.to_edwards, [image], [out])

    # The maps and the recovery fail where A has order 1 or 2 (its x is 0), and where h·A is -A or has order 1 or 2.
    tiny, x1, z1, z2 = (field.facts_of(k, each)["zero"] for each in (point["x"], pair[0], pair[1], pair[3]))
    odd, cases = _odd(k, scalar), k.local("cases", k.types.vectors("cases", "neutral", "minus_p", "order_two"))
    with k.block("exceptional cases"):
        logic(k, cases["neutral"], "tiny & ~odd | ~tiny & z1", tiny=tiny, odd=odd, z1=z1)
        logic(k, cases["minus_p"], "tiny | z2", tiny=tiny, z2=z2)
        logic(k, cases["order_two"], "x1", x1=x1)
    apply(k, k.ladder.mend, [out, point, cases], [out])
