"""The audit's own list of the exports that may be given a secret."""

from collections.abc import Collection

from ..formulas.domain import KNOWN
from ..theorem import arithmetic, hashing
from ..theorem.required import secret_contracts

WIPE = "wipe_registers"
CONSTANT_TIME = {
    "field": ("mul", "sqr", "add", "sub", "carry", "invert", "from_bytes", "to_bytes"),
    "curve": (
        *dict.fromkeys(name for domain in KNOWN.values() for name in secret_contracts(domain)),
        *arithmetic.CONSTANT_TIME,
        "open_sum",
        "double_sum",
    ),
}
PUBLIC_POINTERS = {hashing.KERNEL: 1}  # this argument points to pointers, which are no secret
# Verification calls these too. They get secrets only in a folder that has the kernel beside each.
_SHARED_WITH_VERIFICATION = {"open_sum": "secret_add", "double_sum": "secret_add", "finish_point": "start_point"}


def must_report_stack(kernel: str, kernels: Collection[str]) -> bool:
    """Whether the runtime wipes the stack after a curve's kernel, in a folder with these kernels."""
    return (
        kernel in CONSTANT_TIME["curve"] and WIPE in kernels and _SHARED_WITH_VERIFICATION.get(kernel, WIPE) in kernels
    )
