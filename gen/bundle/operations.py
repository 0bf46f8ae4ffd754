"""From the operations that `--ops` picks to their sets of kernels."""

from collections.abc import Iterable

from ..algorithms.exports import EXPORT_SETS
from ..algorithms.protocols.verify import DSMS
from ..descriptions.scheme import Operation, Scheme
from ..pipeline.options import Options
from ..schemes.catalog import SCHEMES
from ..schemes.sources import FIELD

OPERATION_NAMES = tuple(dict.fromkeys(name for scheme in SCHEMES.values() for name in scheme.operations))

# With --kernels-only.
KERNEL_OPERATIONS = {
    "field": FIELD,
    "dsm": Operation("the kernels that decode points, compute s*B - h*A and encode it", ("dsm",)),
}


def sets_for(operations: Iterable[Operation], method: str | None, options: Options) -> tuple[str, ...]:
    dsm = method if method in DSMS else "separate"
    sets = {name.format(method=method, dsm=dsm) for operation in operations for name in operation.sets}
    if "verify-half" in sets:
        sets.add("verify-one")  # the same method, for a signature or two
        if "verify-pairs" in options.scheme.sets and not options.small:
            sets.add("verify-pairs")
    return tuple(name for name in EXPORT_SETS if name in sets)


def kernel_operations(scheme: Scheme) -> dict[str, Operation]:
    """Those that the scheme has the kernels for."""
    return {name: each for name, each in KERNEL_OPERATIONS.items() if set(each.sets) <= set(scheme.sets)}
