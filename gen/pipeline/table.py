"""What the runtime is told: the generated backends, and the scheme's own facts."""

from collections.abc import Sequence

from ..._rules import ALLOWED, RULES, Allows
from ..descriptions.backends import METHODS
from ..descriptions.scheme import Scheme
from ..printers.kernel_table import KernelTable
from .target import Target

Sizes = dict[str, tuple[int, str]]  # each constant's value and meaning


def table_values(targets: Sequence[Target], scheme: Scheme | None) -> dict[str, object]:
    """For the template of the runtime's header. A field without a scheme has no runtime, and so no table."""
    if not scheme:
        return {"table": None}
    table = KernelTable([target.column for target in targets])
    return {
        "table": table,
        "sizes": _scheme_sizes(scheme) | _rule_sizes(scheme) | _kernel_sizes(table, targets[0]),
        "order": scheme.group.curve.order.to_bytes(scheme.group.encoding.size, "little"),
        "scheme": scheme,
        "methods": METHODS,
    }


def _scheme_sizes(scheme: Scheme) -> Sizes:
    row = scheme.group.row_bytes
    sizes = {
        "BYTES": (scheme.group.encoding.size, "of a point or a scalar"),
        "ROW_BYTES": (row, "that it takes in a kernel's memory, where zeros follow a scalar"),
    }
    if not scheme.hash:
        return sizes
    sizes |= {
        "DIGEST_BYTES": (2 * row, "that a digest takes there, likewise"),
        "HASH_OUTPUT_BYTES": (scheme.digest_bytes, "of the digest itself"),
        "HASH_STATE_WORDS": (scheme.hash.state_words, "of 64 bits"),
        "HASH_BLOCK_BYTES": (scheme.hash.block_bytes, "a message is padded to a multiple of this"),
        "HASH_MARKER": (scheme.hash.marker, "the first byte of the padding"),
        "HASH_LENGTH_BYTES": (scheme.hash.length_bytes, "which end it with the message's length in bits"),
    }
    return sizes | scheme.constants()


def _rule_sizes(scheme: Scheme) -> Sizes:
    if not (scheme.hash and scheme.findings):
        return {}
    cofactored = sum(1 << number for number, rule in enumerate(RULES, 1) if Allows.COFACTOR in ALLOWED[rule])
    return {
        "RULES": (len(RULES), "a kernel gives the verdicts under each in turn, as the top bit of a word a lane"),
        "COFACTORED_RULES": (cofactored, "bit n is set if rule n multiplies the equation by the cofactor"),
    }


def _kernel_sizes(table: KernelTable, first: Target) -> Sizes:
    assert first.unit.scheme
    group = first.unit.scheme.group
    return {
        "TINY": (int(first.options.tiny), "whether the runtime saves stack, at the price of time"),
        "HAS_QUADS": (int(bool(group.quads)), "whether vector backends can spread any item over their lanes"),
        "DEALS": (int(group.deals), "whether they can at least spread a multiple of the base point"),
        "MOST_LANES": (max(column.lanes for column in table.columns), "of any backend, like those below"),
        "MOST_PENDING_BYTES": (table.most_bytes("pending"), "of a pack's results, until their shared inversion"),
        "MOST_DECODED_BYTES": (table.most_bytes("decoded"), "of a pack's points"),
    }
