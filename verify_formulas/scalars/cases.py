"""Arithmetic within a contract's bounds, split into cases wherever a mask selects between whole words.

A selection such as "x - l if that does not borrow, and else x" is no polynomial in x. So the proof starts again twice,
once with the mask set and once with it clear. A mask is always one or the other, so the cases cover every input.
"""

from collections.abc import Callable, Iterator, Mapping

from ..errors import require
from ..machine.terms import AND, ONES, XOR
from .arithmetic import Arithmetic, WordValue
from .nodes import Node, zero_parts
from .polynomials import Congruences, Polynomial

MAX_DECISIONS = 4


class _UndecidedError(Exception):
    def __init__(self, mask: Node) -> None:
        self.mask = mask


def _is_argument(node: Node) -> bool:
    """Whether it is an argument's word, perhaps under a constant mask."""
    if node.is_logic(AND):
        return {each.operation for each in node.arguments} == {"given", "const"}
    return node.operation == "given"


class MaskCase(Arithmetic):
    """The values of nodes for those arguments within the contract's bounds that set or clear some masks as `decided`.

    Where a test for zero is set, every word that was or-ed into it is zero, which is used in two ways. If x >> k is
    zero, x becomes an unknown of k bits, and an argument that is zero becomes the constant. Any other word that is zero
    keeps its polynomial, and so gives an equation that `divides` may use. This is how a kernel's own check of a
    proposed split enters the proof.
    """

    def __init__(self, decided: Mapping[Node, bool]) -> None:
        super().__init__()
        self.decided = decided
        tested = [mask.arguments[0] for mask, is_set in decided.items() if is_set and mask.operation == "zero"]
        self._zeros = [part for word in tested for part in zero_parts(word)]
        narrowest_last = sorted(self._zeros, key=lambda part: -part.shift)
        self._widths = {node: shift for node, shift in narrowest_last if shift or _is_argument(node)}
        self._congruences: dict[int, Congruences] = {}  # by modulus

    def assumed(self, node: Node) -> WordValue | None:
        if node in self.decided:
            return WordValue.constant(ONES if self.decided[node] else 0)
        if node in self._widths or node.operation == "given":
            by_contract = node.number if node.operation == "given" else ONES
            by_tests = (1 << self._widths.get(node, 64)) - 1
            return WordValue(self.atoms.fresh(0, min(by_contract, by_tests)))
        return super().assumed(node)

    def undecided(self, mask: Node) -> None:
        raise _UndecidedError(mask)

    def _equations(self) -> Iterator[Polynomial]:
        """Polynomials that are zero in this case. If a ^ b is zero, then a - b is."""
        for node in (part.node for part in self._zeros if part.shift == 0):
            if node.is_logic(XOR):
                left, right = node.arguments
                yield self.exact(left).polynomial - self.exact(right).polynomial
            else:
                yield self.exact(node).polynomial

    def divides(self, modulus: int, value: Polynomial) -> bool:
        """Whether the value is shown to be a multiple of the modulus, for all arguments in this case."""
        if modulus not in self._congruences:
            self._congruences[modulus] = Congruences(self._equations(), modulus)
        return not self._congruences[modulus].reduce(value)


def in_every_case(check: Callable[[MaskCase], None]) -> None:
    """Runs a check with no mask decided. Whenever it meets an undecided mask, runs it anew for both of its values."""
    waiting: list[dict[Node, bool]] = [{}]
    while waiting:
        decided = waiting.pop()
        try:
            check(MaskCase(decided))
        except _UndecidedError as error:
            require(len(decided) < MAX_DECISIONS, "its scalars depend on too many masks")
            waiting += [decided | {error.mask: is_set} for is_set in (True, False)]
