"""From items to their verdicts under every rule, and the double-scalar multiplications that stand alone."""

from ...ir.memory import Array, Ref, Struct
from ...lowering.kernel import Definition, Kernel, Variant, computes
from ..curve import batch, codec
from ..integers.ranges import check_range
from ..integers.split import split, split_both
from ..protocols import double_odd, known, single, verify
from ..protocols.entries import entry_type, spread_entry
from ..protocols.items import item_type, items_type, pack_type, read_item, read_item_in_halves, read_items
from ..protocols.key_tables import key_entry_type
from ..protocols.rules import apply_rules, gather_findings, match_commitments, require_also, verdicts_type
from .inversion import PACKS, PAIRS, Half, invert_alone, share_inversion


def read(k: Kernel, reader: Definition, items: Ref, in_range: Ref | None = None) -> tuple[Ref, Ref]:
    """Gives the pack, and whether each s is in range."""
    pack, in_range = k.local("pack", pack_type(k)), in_range or k.local("in_range", k.types.vector)
    k.call(reader, pack, in_range, items)
    return pack, in_range


def _columns(k: Kernel) -> tuple[Ref, Ref]:
    return k.output("verdicts", verdicts_type(k), PACKS), k.input("items", items_type(k), PACKS)


def _judge_packs(k: Kernel, verdicts: Ref, items: Ref, verifier: Definition, *others: Ref) -> None:
    """The verifier takes the pack, and then its share of each of the other columns."""
    findings = k.local("findings", k.types.findings)
    with k.each(k.count(PACKS), verdicts, items, *others):
        pack, in_range = read(k, read_items, items)
        k.call(verifier, findings, pack, *others)
        k.call(apply_rules, verdicts, findings, in_range)


@computes("{splits} = a proposal for each of {items}")
def propose_splits(k: Kernel) -> None:
    """For the half method. It computes in doubles, which must round to nearest and trap nothing."""
    splits, items = k.output("splits", k.types.splits, PACKS), k.input("items", items_type(k), PACKS)
    with k.each(k.count(PACKS), splits, items):
        pack, _ = read(k, read_items, items)
        k.call(split, splits, pack["scalars"][1])


@computes("{verdicts} = what each rule says of {items}")
def verdicts(k: Kernel, method: str) -> None:
    """Verifies through a double-scalar multiplication."""
    _judge_packs(k, *_columns(k), Variant(verify.verify, method))


@computes("{verdicts} = what each rule says of {items}")
def verdicts_half(k: Kernel) -> None:
    """Verifies with half-size scalars. `splits` may hold anything."""
    _judge_packs(k, *_columns(k), verify.verify_half, k.input("splits", k.types.splits, PACKS))


@computes("{splits} = a proposal for each of {items}")
def propose_splits_in_pairs(k: Kernel) -> None:
    """As propose_splits, for two packs at a time."""
    splits = k.output("splits", Array(k.types.splits, 2), PAIRS)
    items = k.input("items", Array(items_type(k), 2), PAIRS)
    with k.each(k.count(PAIRS), splits, items):
        hashes = [read(k, read_items, each)[0]["scalars"][1] for each in items.parts()]
        if k.unit.choices.pair_packs:
            k.call(split_both, splits, *hashes)
        else:
            for out, h in zip(splits.parts(), hashes, strict=True):
                k.call(split, out, h)


@computes("{verdicts} = what each rule says of {items}")
def verdicts_half_in_pairs(k: Kernel) -> None:
    """As verdicts_half, for two packs at a time."""
    out = k.output("verdicts", Array(verdicts_type(k), 2), PAIRS)
    items = k.input("items", Array(items_type(k), 2), PAIRS)
    splits, findings = k.input("splits", Array(k.types.splits, 2), PAIRS), k.local("findings", k.types.findings)
    with k.each(k.count(PAIRS), out, items, splits):
        packs, in_range = zip(*(read(k, read_items, each) for each in items.parts()), strict=True)
        if k.unit.choices.pair_packs:
            k.phase("decode")
            points = k.local("points", Array(Array(k.types.decoded, 2), 2))
            k.call(codec.decode_four, points, *(pack["points"] for pack in packs))
        for way, pack in enumerate(packs):
            if k.unit.choices.pair_packs:
                k.call(verify.verify_decoded, findings, pack, splits[way], *points[way].parts())
            else:
                k.call(verify.verify_half, findings, pack, splits[way])
            k.call(apply_rules, out[way], findings, in_range[way])


@computes("{verdicts} = what each rule says of {items}")
def verdicts_decoded(k: Kernel) -> None:
    """As verdicts_half, for items whose keys and commitments are decoded already."""
    columns, splits = _columns(k), k.input("splits", k.types.splits, PACKS)
    points = [k.input(name, k.types.decoded, PACKS) for name in ("keys", "commitments")]
    _judge_packs(k, *columns, verify.verify_decoded, splits, *points)


@computes("the first lane of {verdicts} = what each rule says of {item}")
def verdicts_half_alone(k: Kernel) -> None:
    """Verifies one signature, which is spread over all the lanes. `split` may hold anything."""
    out, item = k.output("verdicts", verdicts_type(k)), k.input("item", item_type(k))
    findings, splits = k.local("findings", k.types.findings), k.local("splits", k.types.splits)
    pack, in_range = read(k, read_item_in_halves, item)
    k.call(spread_entry, splits, k.input("split", entry_type(k)))
    k.call(single.verify_one, findings, pack, splits)
    k.call(gather_findings, findings)
    k.call(apply_rules, out, findings, in_range)


def _waiting_type(k: Kernel) -> Struct:
    return Struct("waiting", (("pending", batch.pending_type(k)), ("in_range", k.types.vector)))


def _matching(k: Kernel, out: Ref, items: Ref, waiting: Ref) -> Half:
    def finish(product: Ref) -> None:
        encodings, small = k.local("bytes", k.types.encodings), k.local("small", k.types.vector)
        k.call(batch.finish_point, encodings, product, waiting["pending"])
        k.call(known.pending_is_small, small, waiting["pending"])
        k.call(match_commitments, findings := k.local("findings", k.types.findings), encodings, small, items)
        k.call(apply_rules, out, findings, waiting["in_range"])

    return finish


@computes("{verdicts} = what each rule says of {items}, if R must be the encoding of s·B - h·A")
def verdicts_known(k: Kernel) -> None:
    """Verifies with known keys. A rule with the cofactor may still accept an item that this rejects."""
    (out, items), waiting = _columns(k), k.output("waiting", _waiting_type(k), PACKS)
    tables = k.input("tables", key_entry_type(k))
    k.count(PACKS)

    def start(product: Ref) -> None:
        pack, _ = read(k, read_items, items, waiting["in_range"])
        k.call(known.start_known, waiting["pending"], product, pack, tables)

    share_inversion(k, [out, items, waiting], start, _matching(k, out, items, waiting))


@computes("the first lane of {verdicts} = what each rule says of the first of {items}, as for verdicts_known")
def verdicts_known_alone(k: Kernel) -> None:
    """Verifies the first item of a pack, spread over all the lanes. Unless `right` is set, that means nothing."""
    out, right = k.output("verdicts", verdicts_type(k)), k.output("right", k.types.vector)
    items, tables = k.input("items", items_type(k)), k.input("tables", key_entry_type(k))
    waiting = k.local("waiting", _waiting_type(k))

    def start(product: Ref) -> None:
        pack, _ = read(k, read_item, items.view(item_type(k)), waiting["in_range"])
        k.call(known.start_known_alone if k.has_quads else known.start_known, waiting["pending"], product, pack, tables)

    invert_alone(k, right, start, _matching(k, out, items, waiting))


@computes("{points} = the encoding of s·B - h·A for {items}, {good} = whether A is a key and s is in range")
def recommit(k: Kernel) -> None:
    """Computes what each signature's R must be, in a double-odd group."""
    points, good = k.output("points", k.types.encodings, PACKS), k.output("good", k.types.vector, PACKS)
    pending, items = k.output("pending", batch.pending_type(k), PACKS), k.input("items", items_type(k), PACKS)
    k.count(PACKS)

    def start(product: Ref) -> None:
        pack, in_range = read(k, read_items, items)
        k.call(double_odd.start_commitment, pending, product, good, pack)
        k.call(require_also, good, in_range)

    def finish(product: Ref) -> None:
        k.call(batch.finish_point, points, product, pending)

    share_inversion(k, [points, good, pending, items], start, finish)


@computes("each A in {points} becomes {s}·B - {h}·A, {good} = whether those are in range and on the curve")
def differences(k: Kernel, method: str) -> None:
    """Where an item is not good, its result means nothing."""
    points, good = k.inout("points", k.types.encodings, PACKS), k.output("good", k.types.vector, PACKS)
    pending = k.output("pending", batch.pending_type(k), PACKS)
    scalars = [k.inout(name, k.types.scalars, PACKS) for name in "sh"]
    k.count(PACKS)

    def start(product: Ref) -> None:
        ranges = k.local("in_range", k.types.vectors("ranges", "s", "h")).parts()
        for in_range, scalar in zip(ranges, scalars, strict=True):
            k.call(check_range, in_range, scalar)
        k.call(Variant(verify.start_difference, method), pending, product, good, *scalars, points)
        for in_range in ranges:
            k.call(require_also, good, in_range)

    def finish(product: Ref) -> None:
        k.call(batch.finish_point, points, product, pending)

    share_inversion(k, [points, good, pending, *scalars], start, finish)
