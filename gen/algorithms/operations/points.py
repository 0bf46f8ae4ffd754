"""Points in bulk: decoding, arithmetic and encoding. No branch or address depends on the data."""

from ...ir.memory import Array, Ref
from ...lowering.kernel import Definition, Kernel, computes
from ..curve import ristretto
from ..curve.codec import WAYS, pair_type
from ..protocols import arithmetic, combined, edwards_points, half, secret
from ..protocols.entries import entries_type, read_entries
from .inversion import PACKS, PAIRS
from .sums import all_bits


def _masks(k: Kernel) -> Ref:
    return k.output("good", Array(k.types.vector, WAYS), PAIRS)


def _decode(k: Kernel, decoder: Definition) -> None:
    good, points = _masks(k), k.output("points", pair_type(k), PAIRS)
    encodings = k.input("bytes", Array(k.types.encodings, WAYS), PAIRS)
    with k.each(k.count(PAIRS), good, points, encodings):
        k.call(decoder, good, points, encodings)


def _encode(k: Kernel, encoder: Definition) -> None:
    encodings, points = k.output("bytes", k.types.encodings, PACKS), k.input("points", k.types.projective, PACKS)
    with k.each(k.count(PACKS), encodings, points):
        k.call(encoder, encodings, points)


@computes("{points} = what {bytes} encodes, {good} = whether that is canonical and on the curve")
def read_edwards(k: Kernel) -> None:
    """Decodes two packs at a time."""
    _decode(k, edwards_points.decode_edwards)


@computes("{points} = what {bytes} encodes, {good} = whether that is an element")
def read_ristretto(k: Kernel) -> None:
    """Decodes two packs at a time."""
    _decode(k, ristretto.decode_ristretto)


@computes("{bytes} = the encodings of {points}")
def write_edwards(k: Kernel) -> None:
    """As RFC 8032 has them."""
    _encode(k, edwards_points.encode_edwards)


@computes("{bytes} = the encodings of {points}")
def write_ristretto(k: Kernel) -> None:
    """As RFC 9496 has them."""
    _encode(k, ristretto.encode_ristretto)


@computes("{good} = whether each of {points} is canonical and has order l")
def validate_points(k: Kernel) -> None:
    """For what read_edwards has decoded."""
    good, points = _masks(k), k.input("points", pair_type(k), PAIRS)
    with k.each(k.count(PAIRS), good, points):
        k.call(edwards_points.validate_edwards, good, points)


@computes("{out} = the u of each point that {bytes} encodes")
def convert_keys(k: Kernel) -> None:
    """From Ed25519's keys to those of X25519."""
    out, encodings = k.output("out", k.types.encodings, PACKS), k.input("bytes", k.types.encodings, PACKS)
    with k.each(k.count(PACKS), out, encodings):
        k.call(edwards_points.montgomery_u, out, encodings)


def _results(k: Kernel) -> Ref:
    return k.output("out", k.types.projective, PACKS)


def _join(k: Kernel, join: Definition) -> None:
    out, totals = _results(k), k.local("totals", Array(k.types.completed, WAYS))
    operands = [k.input(name, k.types.decoded, PACKS) for name in "ab"]
    with k.each(k.count(PACKS), out, *operands):
        for total, operand in zip(totals.parts(), operands, strict=True):
            k.call(arithmetic.lift_point, total, operand)
        k.call(join, *totals.parts())
        k.call(arithmetic.project_total, out, totals[0])


@computes("{out} = {a} + {b}")
def add_points(k: Kernel) -> None:
    """out = a + b."""
    _join(k, arithmetic.add_part)


@computes("{out} = {a} - {b}")
def subtract_points(k: Kernel) -> None:
    """out = a - b."""
    _join(k, arithmetic.subtract_part)


@computes("{out} = the sum of what the two halves of {strings} are mapped to")
def derive_elements(k: Kernel) -> None:
    """RFC 9496's way from 64 uniform bytes to an element."""
    out, strings = _results(k), k.input("strings", entries_type(k), PACKS)
    halves, totals = (
        k.local("halves", Array(k.types.encodings, WAYS)),
        k.local("totals", Array(k.types.completed, WAYS)),
    )
    with k.each(k.count(PACKS), out, strings):
        k.call(read_entries, *halves.parts(), strings)
        k.call(ristretto.map_ristretto, totals, halves)
        k.call(arithmetic.add_part, *totals.parts())
        k.call(arithmetic.project_total, out, totals[0])


@computes("{out} = {scalars} times {points}")
def multiply_points(k: Kernel) -> None:
    """Straus's method with one term, whose scalar is below l."""
    out, points = _results(k), k.input("points", k.types.decoded, PACKS)
    scalars = k.input("scalars", k.types.scalars, PACKS)
    term, sum_ = k.local("term", arithmetic.term_type(k)), k.local("sum", combined.sum_type(k))
    with k.each(k.count(PACKS), out, points, scalars):
        k.call(arithmetic.secret_term, term, points, scalars)
        k.call(combined.open_sum, sum_)
        with k.loop(all_bits(k) // half.WIDTH):
            k.call(arithmetic.secret_add, sum_["total"], term)
            k.between_rounds()
            k.call(combined.double_sum, sum_)
        k.call(arithmetic.project_total, out, sum_["total"])


@computes("{out} = {scalars} times B")
def base_points(k: Kernel) -> None:
    """For scalars below l."""
    out, scalars = _results(k), k.input("scalars", k.types.scalars, PACKS)
    with k.each(k.count(PACKS), out, scalars):
        k.call(secret.comb_point, out, scalars)


@computes("the first lane of {out} = the first of {scalars} times B")
def base_points_alone(k: Kernel) -> None:
    """For one scalar below l, which every lane holds."""
    out, scalar = k.output("out", k.types.projective), k.input("scalars", k.types.scalars)
    k.call(secret.comb_point_alone if k.deals else secret.comb_point, out, scalar)
