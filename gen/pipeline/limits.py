"""The limits that edlanes.h promises. A CPU model's choices can make kernels that would break them."""

from ..errors import LimitError
from ..ir.program import Export
from .target import Target

_KIB = 1024
# The most stack that the runtime's own frames take above a kernel. The tests measure that these hold.
FRAMES = 12 * _KIB
KNOWN_QUEUES = 13 * _KIB  # they stay while a key set hands items on to ordinary verification
KNOWN_FRAMES = 63 * _KIB
DSM_FRAMES = 28 * _KIB
COMMITMENT_FRAMES = 44 * _KIB
SECRET_FRAMES = 69 * _KIB
SECRET_SCRATCH = 48 * _KIB  # the part of those that does not grow
DESK_FRAMES = 24 * _KIB  # for points in bulk, where the kernel's own frame holds the table
KEY_BUILDING = 508 * _KIB  # of the heap, for one pack of keys and its scratch. The promise is half a MiB


def frames_above(target: Target, export: Export) -> int:
    growth, kernel = target.options.scheme.growth, export.name
    if kernel == "multiply_points":
        return DESK_FRAMES
    if export.reports_stack:
        return SECRET_SCRATCH + (SECRET_FRAMES - SECRET_SCRATCH) * growth
    if kernel.startswith("differences"):
        return DSM_FRAMES * growth
    if kernel == "recommit":
        return COMMITMENT_FRAMES
    if kernel.startswith("verdicts_known"):
        return KNOWN_FRAMES
    return FRAMES * growth + KNOWN_QUEUES * ("known" in target.options.groups)


def check_limits(target: Target) -> None:
    if target.timer:  # every routine is an export then, and no runtime calls them
        return
    column = target.column
    where = f"with radix {target.unit.choices.radix} for {column.name} on CPU {target.cpu}"
    remedy = "give a radix with fewer limbs, as the shipped models do"
    for name, export in column.kernels.items():
        stack = target.stack(export) + frames_above(target, export)
        if stack > (limit := target.options.scheme.stack_limit):
            raise LimitError(
                f"{where}, a call that runs {name} could take {stack:,} bytes of stack, "
                f"and the limit is {limit:,}; {remedy}"
            )
    if (size := column.buffers["key_tables"] + column.buffers["key_scratch"]) > KEY_BUILDING:
        raise LimitError(
            f"{where}, building a key set would take {size:,} more bytes, and the limit is {KEY_BUILDING:,}; {remedy}"
        )
