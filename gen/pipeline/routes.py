"""How many items go alone, each spread over the lanes, before a pack is quicker. The CPU model's predictions decide."""

from collections.abc import Mapping

from ..ir.program import Export
from ..x86.compile import Assembly

ALONE = "_alone"  # ends the name of a kernel's twin for one item
_STARTS = ("start_point", "start_ladder", "start_ladder_key", "start_known")
GCD = ("offer_product", "propose_inverse", "accept_inverse")


def is_for_one_item(kernel: str) -> bool:
    """The runtime does without any of these, by a pack with spare lanes."""
    return kernel.endswith(ALONE) or kernel == "verify_one"


def most_alone(kernels: Mapping[str, Export], assembly: Assembly | None) -> dict[str, tuple[int, int]]:
    """For each twin, the most items as a whole call and as the tail of one. A tail's pack would share an inversion.

    A backend in C has no twins, but one item still gains from the gcd.
    """

    def cycles(*names: str) -> int:
        assert assembly
        return sum(assembly.cycles(kernels[name].routine) or 0 for name in names)

    def limits(start: str) -> tuple[int, int]:
        if start + ALONE not in kernels:
            return 1, 0
        one = cycles(start + ALONE, *GCD)
        return max(1, cycles(start, "invert_batch") // one), cycles(start) // one

    return {start + ALONE: limits(start) for start in _STARTS if start in kernels}
