"""The tables of a known key: a comb of the multiples of -A, as affine points in dense rows."""

from ...ir.memory import Array, Bytes, Ref, Struct, Type
from ...lowering import field
from ...lowering.blocks import fuse, logic
from ...lowering.calls import apply, invert
from ...lowering.kernel import Kernel, Variant, computes
from ..curve import batch, codec, points


def key_entry_type(k: Kernel) -> Bytes:
    return k.types.base_entry


def key_table_type(k: Kernel) -> Array:
    return Array(key_entry_type(k), k.group.key_comb.entries)


def _keys_type(k: Kernel) -> Type:
    """Every table of one key in each lane."""
    return Array(Array(key_table_type(k), k.group.key_comb.tables), k.types.lanes)


@computes("{entry} = {point}, in the tables of each lane's key")
def store_key_entry(k: Kernel) -> None:
    """Writes one entry for the key in each lane."""
    stride = _keys_type(k).size // k.types.lanes
    entry = k.output("entry", Bytes(stride * (k.types.lanes - 1) + key_entry_type(k).size))
    fuse(k, k.formulas.copy_niels, [k.input("point", k.types.niels)], k.types.dense_point(entry, stride))


def _fill_table(k: Kernel, table: Ref, point: Ref, multiples: Ref) -> None:
    """Writes the multiples of the point, with one inversion, and leaves the last of them in `point`."""
    key_comb = k.group.key_comb
    step, niels = k.local("step", k.types.cached), k.local("niels", k.types.niels)
    product, inverse = k.local("product", k.types.element), k.local("inverse", k.types.element)
    k.call(points.prepare, multiples[0]["point"], point)
    k.call(points.cache, step, multiples[0]["point"])
    apply(k, k.formulas.neutral, [], [point])
    k.call(Variant(field.constant, "1"), product)
    multiple = k.pointer("multiple", multiples[0])
    with k.loop(key_comb.entries):
        k.call(points.prepare, multiple["point"], point)
        batch.join_inversion(k, multiple, product)
        k.between_rounds()
        k.call(points.add_cached, point, multiple["point"], step)
        k.advance(multiple)
    k.call(invert, product, product)
    entry, written = k.pointer("entry", table[-1]), k.unit.routine(store_key_entry).parameters[0].type
    assert written
    with k.loop(key_comb.entries):
        batch.take_inverse(k, inverse, multiple, product)
        apply(k, k.formulas.normalize_niels, [multiple["point"], inverse], [niels])
        k.call(store_key_entry, entry.view(written), niels)
        k.between_rounds()
        k.advance(multiple, -1)
        k.advance(entry, -1)


@computes("{tables} = the multiples of -A, {flags} = the facts about A, for each A in {keys}")
def build_keys(k: Kernel) -> None:
    """The tables of -A, and the findings about A, for one key a lane. Off the curve, the tables mean nothing."""
    key_comb = k.group.key_comb
    tables = k.output("tables", _keys_type(k))[0]
    flags = k.output("flags", k.types.flags)
    multiple = Struct("multiple", (("point", k.types.prepared), ("earlier", k.types.element)))
    scratch = k.output("scratch", Array(multiple, key_comb.entries))
    decoded, point = k.local("decoded", k.types.decoded), k.local("point", k.types.completed)
    k.call(codec.decode, decoded, k.input("keys", k.types.encodings))
    with k.block("findings"):
        for flag in k.scheme.point_findings:
            logic(k, flags[flag], flag, **{flag: decoded[flag]})
    apply(k, k.formulas.negate, [decoded["affine"]], [decoded["affine"]])
    apply(k, k.formulas.lift, [decoded["affine"]], [point])
    table = k.pointer("table", tables[0])
    with k.loop(key_comb.tables):
        _fill_table(k, table, point, scratch)
        k.between_rounds()
        points.double_times(k, point, key_comb.spacing - key_comb.width + 1)
        k.advance(table)
