"""Sums and multiples of any points, for both encodings. No branch or address in them depends on the data.

A multiple is Straus's method with one term. It differs from that of `combined` in its look-up alone: a term keeps its
multiples as whole vectors, and an addition reads them all.
"""

from ...formulas.graph import Formula
from ...ir.bits import shift_left
from ...ir.memory import Array, Ref, Struct
from ...lowering.blocks import fuse
from ...lowering.calls import apply, apply_hot
from ...lowering.kernel import Kernel, computes
from ..curve import points
from ..integers.digits import magnitude, scalar_from
from . import buckets, combined, half

_WIDTH = half.WIDTH
_LARGEST = 1 << (_WIDTH - 1)  # size of a digit


def _entry_type(k: Kernel) -> Struct:
    """A cached point that may still be negated."""
    return k.types.point(k.formulas.Cached)


def term_type(k: Kernel) -> Struct:
    """The multiples of a point from the first on, and the raised digits that are left, at the top of `rest`."""
    return Struct("secret_term", (("table", Array(_entry_type(k), _LARGEST)), ("rest", k.types.scalar)))


@computes("{term} = the multiples of {a} and the digits of {coefficient}")
def secret_term(k: Kernel) -> None:
    """A term whose coefficient is below l."""
    term, point = k.output("term", term_type(k)), k.input("a", k.types.decoded)["affine"]
    fill_term(k, term, point, scalar_from(k, "scalar", k.input("coefficient", k.types.scalars)))


def fill_term(k: Kernel, term: Ref, point: Ref, scalar: Ref) -> None:
    step, left = k.local("step", k.types.niels), k.local("left", k.types.prepared)
    total, entry = k.local("total", k.types.completed), k.pointer("entry", term["table"][0])
    with k.block("raise the digits") as block:
        block.store_all(term["rest"], combined.raise_digits(block, scalar, _WIDTH))
    apply(k, k.formulas.to_niels, [point], [step])
    apply(k, k.formulas.prepare_affine, [point], [left])
    with k.loop(_LARGEST):
        k.call(points.cache, entry.view(k.types.cached), left)
        k.between_rounds()
        k.call(points.add_niels, total, left, step)
        k.call(points.prepare, left, total)
        k.advance(entry)


@computes("{total} += the next digit of {term} times its point, reading every multiple")
def secret_add(k: Kernel) -> None:
    """Adds the multiple that the term's next digit picks, and moves on to the digit after it."""
    total, term = k.inout("total", k.types.completed), k.inout("term", term_type(k))
    add_next_digit(k, total, term["table"], term["rest"])


def add_next_digit(k: Kernel, total: Ref, table: Ref, rest: Ref, image: Formula | None = None) -> None:
    """With an `image`, it adds what that makes of the multiple."""
    digit, beyond = k.local("digit", k.types.vector), k.local("beyond", k.types.vector)
    chosen, right = k.local("chosen", _entry_type(k)), k.local("right", k.types.cached)
    with k.block("next digit") as block:
        words = block.load_all(rest)
        signed = (words[-1] >> (64 - _WIDTH)).wrapping_sub(_LARGEST)
        block.store(digit, signed)
        block.store(beyond, block.value(0).wrapping_sub(magnitude(signed, _LARGEST)))
        block.store_all(rest, shift_left(words, _WIDTH))
    fuse(k, k.formulas.neutral_cached, [], [chosen])
    entry = k.pointer("entry", table[0])
    with k.loop(_LARGEST):
        fuse(k, k.formulas.select_cached, [entry, chosen, beyond], [chosen])
        with k.block("negative while the digit's size reaches the entry") as block:
            block.store(beyond, block.load(beyond).wrapping_add(1))
        k.advance(entry)
    fuse(k, k.formulas.negate_cached_if, [chosen, digit], [right])
    if image:
        apply_hot(k, image, [right], [right])
    k.call(points.prepare, left := k.local("left", k.types.prepared), total)
    k.call(points.add_cached, total, left, right)


def _join(k: Kernel, *, subtract: bool) -> None:
    total, left = k.inout("total", k.types.completed), k.local("left", k.types.prepared)
    right = k.local("right", k.types.cached)
    k.call(points.prepare, left, k.input("part", k.types.completed))
    if subtract:
        apply(k, k.formulas.cache_negated, [left], [right])
    else:
        k.call(points.cache, right, left)
    k.call(points.prepare, left, total)
    k.call(points.add_cached, total, left, right)


@computes("{total} += {part}")
def add_part(k: Kernel) -> None:
    """total += part."""
    _join(k, subtract=False)


@computes("{total} -= {part}")
def subtract_part(k: Kernel) -> None:
    """total -= part."""
    _join(k, subtract=True)


@computes("{total} = {a}, as a running sum")
def lift_point(k: Kernel) -> None:
    """total = a."""
    total = k.output("total", k.types.completed)
    apply(k, k.formulas.lift, [k.input("a", k.types.decoded)["affine"]], [total])


@computes("{point} = {total}, over one denominator")
def project_total(k: Kernel) -> None:
    """point = total, ready to be encoded."""
    out = k.output("point", k.types.projective)
    apply(k, k.formulas.project, [k.input("total", k.types.completed)], [out])


def _fold(k: Kernel, shift: int) -> None:
    out = k.output("point", k.types.projective)
    apply(k, k.formulas.project, [points.add_lanes(k, k.input("total", k.types.completed), shift)], [out])


@computes("{point} = the sum of the lanes of {total}")
def fold_lanes(k: Kernel) -> None:
    """Every lane gets the sum of the lanes' points."""
    _fold(k, 0)


@computes("{point} = the sum of the lanes of {total}, lane j times 256^j")
def fold_buckets(k: Kernel) -> None:
    """Every lane gets the sum of the lanes' points, lane j's times 256^j."""
    _fold(k, buckets.WIDTH)
