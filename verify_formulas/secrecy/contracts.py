"""The audit's own list of the kernels that may be given a secret. So may every primitive that their plans name."""

from collections.abc import Collection

from ..theorem import hashing
from ..theorem.sets import kernels_on_secrets

WIPE = "wipe_registers"
CONSTANT_TIME = {
    "field": ("mul", "sqr", "add", "sub", "carry", "invert", "from_bytes", "to_bytes"),
    "curve": kernels_on_secrets(),
}
PUBLIC_POINTERS = {hashing.KERNEL: 1}  # this argument points to pointers, which are no secret
# Verification calls these too. They get secrets only in a folder that has the kernel beside each.
_SHARED_WITH_VERIFICATION = {"open_sum": "sum_secret_terms", "add_scalars": "invert_scalars"}


def must_report_stack(kernel: str, kernels: Collection[str]) -> bool:
    """Whether the runtime wipes the stack after a curve's kernel, in a folder with these kernels."""
    return (
        kernel in CONSTANT_TIME["curve"] and WIPE in kernels and _SHARED_WITH_VERIFICATION.get(kernel, WIPE) in kernels
    )
