"""The multiplications for keys, signing and X25519. No branch or address in them depends on the data."""

from collections.abc import Callable

from ...ir.memory import Ref
from ...lowering import field
from ...lowering.kernel import Definition, Kernel, computes
from ..curve import ladder
from ..curve.batch import join_inversion, join_ratio, leave_inversion, pending_parameters
from ..curve.dealt import dealt_comb
from ..curve.scan import secret_comb
from ..integers.digits import scalar_from
from ..integers.scalars import scalar_reduce, wide_type


def _comb_point(k: Kernel, comb: Definition) -> None:
    point = k.output("point", k.types.projective)
    k.call(comb, point, scalar_from(k, "s", k.input("s", k.types.scalars)))


@computes("{point} = {s}·B")
def comb_point(k: Kernel) -> None:
    """For s below l."""
    _comb_point(k, secret_comb)


@computes("{point} = {s}·B in the first lane")
def comb_point_alone(k: Kernel) -> None:
    """For one s below l, which every lane holds."""
    _comb_point(k, dealt_comb)


def _start_point(k: Kernel, comb: Definition) -> None:
    pending, product = pending_parameters(k)
    k.call(comb, pending["point"], scalar_from(k, "s", k.input("s", k.types.scalars)))
    join_inversion(k, pending, product)


@computes("{pending} = {s}·B, and {product} takes in its z")
def start_point(k: Kernel) -> None:
    """Leaves s·B pending, for s below l."""
    _start_point(k, secret_comb)


@computes("{pending} = {s}·B in the first lane, and {product} takes in its z")
def start_point_alone(k: Kernel) -> None:
    """Leaves s·B pending in the first lane, for one s below l, which every lane holds."""
    _start_point(k, dealt_comb)


def _start_ladder(k: Kernel, climb: Callable[[Kernel, Ref, Ref, Ref, int], None]) -> None:
    pending, product = pending_parameters(k)
    scalar, state = scalar_from(k, "s", k.input("s", k.types.scalars)), k.local("state", k.types.ladder)
    x, y, z = pending["point"].parts()
    k.call(field.from_bytes, x, k.input("u", k.types.encodings))
    climb(k, state, scalar, x, k.field.radix.prime_bits)
    for wide, carried in zip(state[0].parts(), (y, z), strict=True):
        k.call(field.carry, carried, wide.view(k.types.loose))
    k.call(join_ratio, pending, product)


@computes("{pending} = the u of {s}·P as y/z, where P has {u}, and {product} takes in its z")
def start_ladder(k: Kernel) -> None:
    """Leaves the u of s·P pending, for s no longer than p and any u of P, on the curve or its twist."""
    _start_ladder(k, ladder.climb)


@computes("{pending} = the u of {s}·P as y/z in the first lane, where P has {u}, and {product} takes in its z")
def start_ladder_alone(k: Kernel) -> None:
    """Leaves the u of s·P pending in the first lane, for one s no longer than p and one u, which every lane holds."""
    _start_ladder(k, ladder.climb_in_quads)


def _start_ladder_key(k: Kernel, comb: Definition) -> None:
    """u is (1+y)/(1-y), or on an isogenous curve y²/x², from the comb."""
    pending, product = pending_parameters(k)
    scalar, wide = scalar_from(k, "s", k.input("s", k.types.scalars)), k.local("wide", wide_type(k))
    with k.block("widen") as block:
        block.store_all(wide, [*block.load_all(scalar), *[0] * k.types.scalar.count])
    k.call(scalar_reduce, scalar, wide)
    k.call(comb, pending["point"], scalar)
    spare, y, z = pending["point"].parts()
    if k.group.edwards.isogenous_a:
        k.call(field.sqr, y, y)
        k.call(field.sqr, z, spare)
    else:
        k.call(field.copy, spare, y)
        k.call(field.add, y, z, spare)
        k.call(field.sub, z, z, spare)
    k.call(join_ratio, pending, product)


@computes("{pending} = the u of {s}·B as y/z, and {product} takes in its z")
def start_ladder_key(k: Kernel) -> None:
    """Leaves the u of s·B pending, for any s."""
    _start_ladder_key(k, secret_comb)


@computes("{pending} = the u of {s}·B as y/z in the first lane, and {product} takes in its z")
def start_ladder_key_alone(k: Kernel) -> None:
    """Leaves the u of s·B pending in the first lane, for any one s, which every lane holds."""
    _start_ladder_key(k, dealt_comb)


@computes("{bytes} = {pending}'s y/z, with 1/z taken from {product}")
def finish_ratio(k: Kernel) -> None:
    """Writes a pending u."""
    out, point, inverse = leave_inversion(k)
    k.call(field.mul, inverse, inverse, point[1])
    k.call(field.to_bytes, out, inverse)


@computes("every vector register = 0")
def wipe_registers(k: Kernel) -> None:
    """Sets every vector register to zero."""
    k.routine.wipes = True
    with k.block("wipe"):
        pass
