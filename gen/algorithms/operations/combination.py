"""Combined verification: the test of Σ z·(h·A + R - s·B), and what each item must still meet by itself."""

from ...ir.memory import Array, Type
from ...lowering.kernel import Definition, Kernel, computes
from ..curve import codec
from ..curve.codec import WAYS, pair_type
from ..protocols import buckets, combined, search, torsion
from ..protocols.arithmetic import add_part, project_total
from ..protocols.items import check_responses, items_type, read_items
from ..protocols.rules import apply_rules, assume_equation, verdicts_type
from ..protocols.verify import is_small
from .inversion import PACKS, PAIRS
from .sums import Terms, all_bits, bucket_passes, straus_rounds
from .verdicts import read

_KEY_PACKS, _FOURS = "key_packs", "fours"


@computes("{points} = the points that {bytes} encodes")
def decode_pairs(k: Kernel) -> None:
    """Decodes two packs at a time, non-canonical encodings too."""
    points, encodings = k.output("points", pair_type(k), PAIRS), k.input("bytes", Array(k.types.encodings, WAYS), PAIRS)
    with k.each(k.count(PAIRS), points, encodings):
        k.call(codec.decode_pair, points, encodings)


@computes("{points} = the points that {bytes} encodes")
def decode_fours(k: Kernel) -> None:
    """As decode_pairs, for four packs at a time."""
    points = k.output("points", Array(pair_type(k), 2), _FOURS)
    encodings = k.input("bytes", Array(Array(k.types.encodings, WAYS), 2), _FOURS)
    with k.each(k.count(_FOURS), points, encodings):
        if k.unit.choices.pair_packs:
            k.call(codec.decode_four, points, *encodings.parts())
        else:
            for out, pair in zip(points.parts(), encodings.parts(), strict=True):
                k.call(codec.decode_pair, out, pair)


@computes("{verdicts} = what each rule would say of {items}, if their equations held")
def admit_items(k: Kernel) -> None:
    """Of the decoded keys and commitments, it reads only the flags."""
    verdicts, items = k.output("verdicts", verdicts_type(k), PACKS), k.input("items", items_type(k), PACKS)
    points = [k.input(name, k.types.decoded, PACKS) for name in ("keys", "commitments")]
    findings, in_range = k.local("findings", k.types.findings), k.local("in_range", k.types.vector)
    with k.each(k.count(PACKS), verdicts, items, *points):
        k.call(check_responses, in_range, items)
        k.call(assume_equation, findings, *(each["on_curve"].view(k.types.flags) for each in points))
        k.call(apply_rules, verdicts, findings, in_range)


def _weigh(k: Kernel, type_: Type, make: Definition) -> None:
    terms, weights = k.output("terms", type_, PACKS), k.inout("weights", k.types.scalars, PACKS)
    sum_, commitments = k.inout("sum", combined.sum_type(k)), k.input("commitments", k.types.decoded, PACKS)
    items = k.input("items", items_type(k), PACKS)
    with k.each(k.count(PACKS), terms, weights, commitments, items):
        pack, _ = read(k, read_items, items)
        k.call(make, terms, weights, sum_, commitments, pack)


@computes("{terms} = z·R, {weights} = z·h, and {sum}.s takes in z·s, for {items}")
def weigh_for_straus(k: Kernel) -> None:
    """Each weight holds the random bytes of a z beforehand."""
    _weigh(k, combined.term_type(k), combined.straus_items)


@computes("{terms} = z·R, {weights} = z·h, and {sum}.s takes in z·s, for {items}")
def weigh_for_buckets(k: Kernel) -> None:
    """Each weight holds the random bytes of a z beforehand."""
    _weigh(k, buckets.term_type(k), buckets.bucket_items)


@computes("{terms} = i·z·R, {weights} = i·z·h, and {sum}.s takes in i·z·s, for {items}")
def weigh_by_place(k: Kernel) -> None:
    """Each weight holds the random bytes of a z beforehand, and then the item's place i, which is below 2048."""
    _weigh(k, buckets.term_type(k), search.placed_items)


@computes("{sum}.total = {key_terms} + {terms} - {sum}.s·B, in each lane")
def combine_by_straus(k: Kernel) -> None:
    """The sum's point must still be neutral. It uses the terms up."""
    sum_ = k.inout("sum", combined.sum_type(k))
    keys, items = (
        k.inout("key_terms", combined.term_type(k), _KEY_PACKS),
        k.inout("terms", combined.term_type(k), PACKS),
    )
    ranges = [Terms(keys, k.count(_KEY_PACKS), all_bits(k)), Terms(items, k.count(PACKS), combined.Z_BITS)]
    straus_rounds(k, sum_, combined.straus_add, ranges)
    k.call(combined.subtract_base, sum_)


def _combine_in_buckets(k: Kernel, bits: int) -> None:
    """`bits` are those of the coefficients in `terms`."""
    sum_, store = k.inout("sum", combined.sum_type(k)), k.output("buckets", buckets.buckets_type(k))
    keys, items = k.input("key_terms", buckets.term_type(k), _KEY_PACKS), k.input("terms", buckets.term_type(k), PACKS)
    ranges = [Terms(keys, k.count(_KEY_PACKS), all_bits(k)), Terms(items, k.count(PACKS), bits)]
    k.call(buckets.base_term, base := k.local("base", buckets.term_type(k)), sum_)
    bucket_passes(k, sum_, store, ranges, base)


@computes("{sum}.total = {key_terms} + {terms} - {sum}.s·B, where lane j counts 256^j times")
def combine_by_buckets(k: Kernel) -> None:
    """The sum's point must still be neutral."""
    _combine_in_buckets(k, combined.Z_BITS)


@computes("{sum}.total = {key_terms} + {terms} - {sum}.s·B, where lane j counts 256^j times")
def combine_by_place(k: Kernel) -> None:
    """As combine_by_buckets, for the longer terms of weigh_by_place."""
    _combine_in_buckets(k, search.placed_bits(k))


@computes("{found} = whether {second} - i·{first} is small, for each place i")
def find_place(k: Kernel) -> None:
    """Both sums come from buckets. The places count up from 0, through the lanes and then the packs."""
    found = k.output("found", k.types.vector, PACKS)
    sums = [k.input(name, k.types.completed) for name in ("first", "second")]
    state, point = k.local("search", search.search_type(k)), k.local("point", k.types.projective)
    k.call(search.open_search, state, *sums)
    with k.each(k.count(PACKS), found):
        k.call(project_total, point, state["rest"])
        k.call(is_small, found, point)
        k.call(add_part, state["rest"], state["stride"])


@computes("{odd} = whether R + c·A has odd order, for {items} and a c that is h modulo the cofactor")
def test_torsion(k: Kernel) -> None:
    """Where the equation holds with the cofactor, this tells whether it holds without."""
    odd, items = (
        k.output("odd", Array(k.types.vector, WAYS), PAIRS),
        k.input("items", Array(items_type(k), WAYS), PAIRS),
    )
    keys, commitments = (k.input(name, pair_type(k), PAIRS) for name in ("keys", "commitments"))
    points = k.local("points", Array(k.types.projective, WAYS))
    with k.each(k.count(PAIRS), odd, items, keys, commitments):
        for way in range(WAYS):
            with k.scope():
                pack, _ = read(k, read_items, items[way])
                k.call(torsion.torsion_point, points[way], keys[way], commitments[way], pack)
        k.call(torsion.in_subgroup, odd, points)
