"""The memory of a multiplication by a secret. No branch or address depends on the data.

An entry is two rows: a scalar, and then a point. The point's row is where the result goes.
"""

from ...ir.memory import Bytes, Rows
from ...lowering.kernel import Kernel, computes
from ..integers.digits import scalar_from
from ..integers.scalars import scalar_muladd, scalar_reduce, wide_type


def entry_type(k: Kernel) -> Bytes:
    return Bytes(2 * k.group.row_bytes)


def entries_type(k: Kernel) -> Bytes:
    """One in each lane. So are digests, and the proposals for the half method."""
    return k.types.rows(entry_type(k).size)


def has_short_challenge(k: Kernel) -> bool:
    """Whether a signature starts with half a digest, in place of R."""
    return k.scheme.signature_bytes < 2 * k.group.encoding.size


@computes("every lane of {entries} = {entry}")
def spread_entry(k: Kernel) -> None:
    """Gives every lane the same two rows."""
    entries, entry = k.output("entries", entries_type(k)), k.input("entry", entry_type(k))
    with k.block("copy") as block:
        block.store_rows(k.types.rows_of(entries), block.load_rows(Rows(entry), 2 * k.group.scalar_words))


@computes("{first}, {second} = the two rows of {entries}")
def read_entries(k: Kernel) -> None:
    """Makes a column of each row."""
    columns = [k.output(name, k.types.scalars) for name in ("first", "second")]
    entries, size = k.input("entries", entries_type(k)), k.group.scalar_words
    with k.block("copy") as block:
        words = block.load_rows(k.types.rows_of(entries), 2 * size)
        block.store_rows(k.types.rows_of(columns[0]), words[:size])
        block.store_rows(k.types.rows_of(columns[1]), words[size:])


@computes("{s} = the digest in {entries} mod l, which becomes its first row")
def reduce_entries(k: Kernel) -> None:
    """Replaces the start of each digest by the digest's least residue."""
    out, entries = k.output("s", k.types.scalars), k.types.rows_of(k.inout("entries", entries_type(k)))
    wide, scalar = k.local("wide", wide_type(k)), k.local("scalar", k.types.scalar)
    with k.block("transpose") as block:
        block.store_all(wide, block.load_rows(entries, wide_type(k).count))
    k.call(scalar_reduce, scalar, wide)
    with k.block("transpose") as block:
        for rows in (k.types.rows_of(out), entries):
            block.store_rows(rows, block.load_all(scalar))


@computes("the second row of {entries} = {bytes}")
def write_results(k: Kernel) -> None:
    """Puts each lane's point beside its scalar."""
    entries, results = k.inout("entries", entries_type(k)), k.input("bytes", k.types.encodings)
    second_rows = Rows(entries.view(Bytes(k.group.row_bytes), k.group.row_bytes), entry_type(k).size)
    with k.block("copy") as block:
        block.store_rows(second_rows, block.load_rows(k.types.rows_of(results), k.group.scalar_words))


@computes("{out} = the first 128 bits of {digests}")
def shorten_digests(k: Kernel) -> None:
    """The challenge of a scheme whose signatures hold it."""
    out, digests = k.output("out", k.types.scalars), k.input("digests", entries_type(k))
    with k.block("copy") as block:
        block.store_rows(k.types.rows_of(out), block.load_rows(k.types.rows_of(digests), 2))


@computes("{signatures} = (R or {h}, {h}·a + r mod l), for the a of {keys} and the (r, R) of {nonces}")
def respond(k: Kernel) -> None:
    """Each signature, as two rows."""
    signatures, size = k.output("signatures", entries_type(k)), k.group.scalar_words
    challenge = scalar_from(k, "h", k.input("h", k.types.scalars))
    keys, nonces = (k.types.rows_of(k.input(name, entries_type(k))) for name in ("keys", "nonces"))
    key, response = k.local("a", k.types.scalar), k.local("s", k.types.scalar)
    with k.block("transpose") as block:
        block.store_all(key, block.load_rows(keys, size))
        block.store_all(response, block.load_rows(nonces, size))
    k.call(scalar_muladd, response, challenge, key, response)
    with k.block("transpose") as block:
        first = block.load_all(challenge) if has_short_challenge(k) else block.load_rows(nonces, 2 * size)[size:]
        block.store_rows(k.types.rows_of(signatures), [*first, *block.load_all(response)])
