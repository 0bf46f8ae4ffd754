"""How many items go alone, each spread over the lanes, before a pack is quicker. The CPU model's predictions decide."""

from collections.abc import Mapping

from ..assembly.compile import Assembly
from ..ir.program import Export
from ..printers.kernel_table import Few

ALONE = "_alone"  # ends the name of a kernel's version for one item
_SHARING_AN_INVERSION = ("base_multiples", "ladder_multiples", "ladder_keys", "shared_points", "verdicts_known")


def most_alone(kernels: Mapping[str, Export], assembly: Assembly | None) -> dict[str, Few]:
    """By the name of each kernel for one item. A tail's pack is cheaper than a first one, since it shares an inversion.

    `assembly` is None for a backend in C. One item still gains from the gcd there.
    """

    def cycles(name: str, packs: int) -> int:
        assert assembly
        routine = kernels[name].routine
        return assembly.cycles(routine, [packs] * len(routine.parameters)) or 0

    def limits(name: str) -> Few:
        if not assembly:
            return Few(whole=1, tail=0)
        one, first_pack = cycles(name + ALONE, 1), cycles(name, 1)
        next_pack = cycles(name, 2) - first_pack
        return Few(whole=max(1, first_pack // one), tail=next_pack // one)

    return {name + ALONE: limits(name) for name in _SHARING_AN_INVERSION if name in kernels}
