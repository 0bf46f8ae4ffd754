"""Sums of multiples, by Straus's method and by Pippenger's.

One kernel makes the terms, and another adds them to a running sum. Both take any range of packs.
"""

from collections.abc import Sequence
from typing import NamedTuple

from ...ir.memory import Ref, Type
from ...lowering.kernel import Definition, Kernel, computes
from ..protocols import arithmetic, buckets, combined, half
from .inversion import PACKS


class Terms(NamedTuple):
    """Some packs of terms, whose coefficients have so many bits."""

    first: Ref
    per: str
    bits: int


def all_bits(k: Kernel) -> int:
    return 8 * k.group.row_bytes


def straus_rounds(k: Kernel, sum_: Ref, add: Definition, ranges: Sequence[Terms]) -> None:
    """Multiplies the sum by 16 and adds a digit of each term, from the top. `ranges` has the longer terms first."""
    ends = [*(each.bits for each in ranges[1:]), 0]
    for begun, (newest, end) in enumerate(zip(ranges, ends, strict=True), 1):
        if begun > 1:
            k.call(combined.double_sum, sum_)
        with k.loop((newest.bits - end) // half.WIDTH):
            for terms in ranges[:begun]:
                term = k.pointer("term", terms.first)
                with k.each(terms.per, term):
                    k.call(add, sum_["total"], term)
            k.between_rounds()
            k.call(combined.double_sum, sum_)


def _make_room(k: Kernel, sum_: Ref) -> None:
    """For one pass's digits."""
    with k.loop(buckets.WIDTH * k.types.lanes // half.WIDTH):
        k.call(combined.double_sum, sum_)


def bucket_passes(k: Kernel, sum_: Ref, store: Ref, ranges: Sequence[Terms], extra: Ref | None = None) -> None:
    """Each pass sorts the terms into buckets by a byte in each lane, and adds those up. `extra` is one more term."""
    top = all_bits(k) // buckets.WIDTH - k.types.lanes
    for byte in range(top, -1, -k.types.lanes):
        if byte < top:
            _make_room(k, sum_)
        k.call(buckets.clear_buckets, store)
        for terms in (each for each in ranges if buckets.WIDTH * byte < each.bits):
            term = k.pointer("term", terms.first)
            with k.each(terms.per, term):
                k.call(buckets.fill_buckets, store, term["points"], term.view(buckets.digits_type(k), byte))
        if extra:
            k.call(buckets.fill_buckets, store, extra["points"], extra.view(buckets.digits_type(k), byte))
        k.call(buckets.drain_buckets, sum_, store)


def _make_terms(k: Kernel, type_: Type, make: Definition) -> None:
    terms, points = k.output("terms", type_, PACKS), k.input("points", k.types.decoded, PACKS)
    scalars = k.input("scalars", k.types.scalars, PACKS)
    with k.each(k.count(PACKS), terms, points, scalars):
        k.call(make, terms, points, scalars)


@computes("{terms} = {scalars} times {points}, for sum_secret_terms")
def make_secret_terms(k: Kernel) -> None:
    """The scalars are below l. No branch or address depends on the data."""
    _make_terms(k, arithmetic.term_type(k), arithmetic.secret_term)


@computes("{terms} = {scalars} times {points}, for Straus's method")
def make_straus_terms(k: Kernel) -> None:
    """The scalars are below l."""
    _make_terms(k, combined.term_type(k), combined.straus_keys)


@computes("{terms} = {scalars} times {points}, for Pippenger's method")
def make_bucket_terms(k: Kernel) -> None:
    """The scalars are below l."""
    _make_terms(k, buckets.term_type(k), buckets.bucket_keys)


def _open_part(k: Kernel) -> Ref:
    k.call(combined.open_sum, part := k.local("part", combined.sum_type(k)))
    return part


def _sum_by_straus(k: Kernel, type_: Type, add: Definition) -> None:
    sum_, terms = k.inout("sum", combined.sum_type(k)), k.inout("terms", type_, PACKS)
    part = _open_part(k)
    straus_rounds(k, part, add, [Terms(terms, k.count(PACKS), all_bits(k))])
    k.call(arithmetic.add_part, sum_["total"], part["total"])


@computes("{sum} += {terms}, in each lane")
def sum_secret_terms(k: Kernel) -> None:
    """Straus's method, reading whole tables. No branch or address depends on the data. It uses the terms up."""
    _sum_by_straus(k, arithmetic.term_type(k), arithmetic.secret_add)


@computes("{sum} += {terms}, in each lane")
def sum_straus_terms(k: Kernel) -> None:
    """Straus's method. It uses the terms up."""
    _sum_by_straus(k, combined.term_type(k), combined.straus_add)


@computes("{sum} += {terms}, where lane j counts 256^j times")
def sum_bucket_terms(k: Kernel) -> None:
    """Pippenger's method."""
    sum_, store = k.inout("sum", combined.sum_type(k)), k.output("buckets", buckets.buckets_type(k))
    terms = Terms(k.input("terms", buckets.term_type(k), PACKS), k.count(PACKS), all_bits(k))
    part = _open_part(k)
    bucket_passes(k, part, store, [terms])
    k.call(arithmetic.add_part, sum_["total"], part["total"])


@computes("{buckets} take in {terms}, by the bytes at {digits}")
def fill_some_buckets(k: Kernel) -> None:
    """A part of one pass, for a host that must keep its calls short. `digits` points into the first term's digits."""
    store, terms = k.inout("buckets", buckets.buckets_type(k)), k.input("terms", buckets.term_type(k), PACKS)
    digits = k.input("digits", buckets.term_type(k), PACKS)
    with k.each(k.count(PACKS), terms, digits):
        k.call(buckets.fill_buckets, store, terms["points"], digits.view(buckets.digits_type(k)))


@computes("{sum} makes room for one pass and takes in {buckets}, which are then empty")
def end_bucket_pass(k: Kernel) -> None:
    """Follows the calls of fill_some_buckets for one pass."""
    sum_, store = k.inout("sum", combined.sum_type(k)), k.inout("buckets", buckets.buckets_type(k))
    _make_room(k, sum_)
    k.call(buckets.drain_buckets, sum_, store)
    k.call(buckets.clear_buckets, store)
