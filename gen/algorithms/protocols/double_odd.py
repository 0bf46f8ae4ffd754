"""Verification and key exchange in a double-odd group. Each leaves its point pending, to share an inversion.

On a curve with the endomorphism, a long scalar is cut into halves, which share half as many doublings.
"""

from collections.abc import Sequence

from ...ir.bits import shift_left
from ...ir.memory import Array, Ref
from ...lowering import field
from ...lowering.calls import apply
from ...lowering.kernel import Kernel, computes
from ..curve import points
from ..curve.base_tables import base_table, half_windows
from ..curve.batch import join_inversion, join_ratio, pending_parameters
from ..curve.quartic_codec import decode_key, decode_unsigned_key
from ..integers.digits import base_digits, digits_type, scalar_from
from ..integers.endomorphism import HALF_BITS, HALF_WORDS, halve_scalar
from . import arithmetic, half
from .combined import raise_digits
from .entries import entries_type, has_short_challenge
from .items import pack_type


def _halves_of(k: Kernel, h: Ref) -> Sequence[Ref]:
    """A signature that holds h itself holds one of half the length, and that needs no halving."""
    if not k.group.double_odd.endomorphism or has_short_challenge(k):
        return [h]
    k.call(halve_scalar, halves := k.local("halves", Array(k.types.scalar, 2)), h)
    return halves.parts()


@computes("{out} = s·B + h·P, for (s, h) = {scalars} and the {table} of P")
def commitment_sum(k: Kernel) -> None:
    """out = s·B + h·P, given the multiples of P."""
    out, table = k.output("out", k.types.projective), k.input("table", points.table_type(k))
    s, h = k.input("scalars", Array(k.types.scalars, 2)).parts()
    terms = []
    k.phase("split")
    for scalar, add in zip(_halves_of(k, scalar_from(k, "h", h)), (None, points.add_lane_image), strict=False):
        k.call(half.recode_windows, digits := k.local("digits", digits_type(k, half.WIDTH)), scalar)
        terms.append(half.Term(table[0], digits, add))
    windows, total = half_windows(k), k.local("total", k.types.completed)
    own_digits = base_digits(k, windows, scalar_from(k, "s", s))
    bases = zip(base_table(k, windows).parts(), own_digits.parts(), strict=True)
    operations = half.Operations(points.double, points.add_lane_entry, points.add_base_entry)
    k.phase("main loop")
    apply(k, k.formulas.neutral, [], [total])
    half.sum_windows(k, total, operations, terms, [half.Term(entries[0], each) for entries, each in bases])
    apply(k, k.formulas.project, [total], [out])


@computes("{pending} = s·B - h·A from {pack}, {valid} = whether A is a key, and {product} takes in its z")
def start_commitment(k: Kernel) -> None:
    """Leaves s·B - h·A pending, for s and h below l. The time follows the longest h. The pack's R is not used."""
    (pending, product), valid = pending_parameters(k), k.output("valid", k.types.vector)
    pack, key = k.input("pack", pack_type(k)), k.local("key", k.types.affine)
    k.phase("decode")
    k.call(decode_key, key, valid, pack["points"][0])
    apply(k, k.formulas.negate, [key], [key])
    k.phase("tables")
    k.call(points.build_multiples, table := k.local("table", points.table_type(k)), key)
    k.call(commitment_sum, pending["point"], table, pack["scalars"])
    join_inversion(k, pending, product)


@computes("{term} = the multiples of {point} and the digits of {scalar}")
def key_term(k: Kernel) -> None:
    """A term whose scalar is below l."""
    term = k.output("term", arithmetic.term_type(k))
    arithmetic.fill_term(k, term, k.input("point", k.types.affine), k.input("scalar", k.types.scalar))


@computes("{total} += μ times the multiple in {term} that the next digit of {rest} picks")
def secret_add_image(k: Kernel) -> None:
    """As secret_add, with digits of its own, and through the endomorphism."""
    total, rest = k.inout("total", k.types.completed), k.inout("rest", k.types.scalar)
    arithmetic.add_next_digit(k, total, k.input("term", arithmetic.term_type(k))["table"], rest, k.quartic.endomorphism)


def _take_upper_half(k: Kernel, scalar: Ref) -> Ref:
    """Gives its raised digits, and leaves the lower half. Digits are read from the top, where one takes the carry."""
    rest = k.local("rest", k.types.scalar)
    with k.block("each half, a digit below the top") as block:
        words, zero = block.load_all(scalar), block.value(0)
        for place, own in ((scalar, words[:HALF_WORDS]), (rest, words[HALF_WORDS:])):
            block.store_all(place, shift_left([zero, *own, zero], 64 - half.WIDTH))
    with k.block("raise the digits") as block:
        block.store_all(rest, raise_digits(block, rest, half.WIDTH))
    return rest


@computes("{pending} = {s} times the key that {peers} encodes, and {product} takes in its z")
def start_ecdh(k: Kernel) -> None:
    """Leaves s·A pending, or for do255 its 1/u². Where there is no such key, that is neutral, or 0. Constant time.

    s is below l. With the endomorphism, it is the two halves that halve_keys gives.
    """
    (pending, product), reciprocal = pending_parameters(k), k.group.encoding.reciprocal
    scalar, key = scalar_from(k, "s", k.input("s", k.types.scalars)), k.local("key", k.types.affine)
    peers, total = k.input("peers", k.types.encodings), k.local("total", k.types.completed)
    k.call(decode_unsigned_key if reciprocal else decode_key, key, k.local("valid", k.types.vector), peers)
    upper = _take_upper_half(k, scalar) if k.group.double_odd.endomorphism else None
    k.call(key_term, term := k.local("term", arithmetic.term_type(k)), key, scalar)
    apply(k, k.formulas.neutral, [], [total])
    with k.loop((HALF_BITS + half.WIDTH if upper else 8 * k.group.row_bytes) // half.WIDTH):
        k.call(arithmetic.secret_add, total, term)
        if upper:
            k.call(secret_add_image, total, upper, term)
        k.between_rounds()
        points.double_times(k, total, half.WIDTH)
    apply(k, k.formulas.project, [total], [pending["point"]])
    if reciprocal:
        spare, u, z = pending["point"].parts()
        k.call(field.sqr, spare, u)
        k.call(field.sqr, u, z)
        k.call(field.copy, z, spare)
        k.call(join_ratio, pending, product)
    else:
        join_inversion(k, pending, product)


@computes("the scalar in {entries} becomes the low words of its halves, {excess} = the words above the first half's")
def halve_keys(k: Kernel) -> None:
    """Two 128-bit numbers a lane. They are the scalar's halves where `excess` is zero, which it should always be."""
    excess, entries = k.output("excess", k.types.scalars), k.types.rows_of(k.inout("entries", entries_type(k)))
    scalar, halves = k.local("s", k.types.scalar), k.local("halves", Array(k.types.scalar, 2))
    with k.block("transpose") as block:
        block.store_all(scalar, block.load_rows(entries, k.group.scalar_words))
    k.call(halve_scalar, halves, scalar)
    with k.block("transpose") as block:
        low, high = map(block.load_all, halves.parts())
        block.store_rows(entries, [*low[:HALF_WORDS], *high[:HALF_WORDS]])
        block.store_rows(k.types.rows_of(excess), low[HALF_WORDS:])
