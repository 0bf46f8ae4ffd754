"""Words along a whole routine, as expressions over its arguments. Loops are unrolled, and equal words are one node.

A node that is `own` means something else in each lane: the same expression, over that lane's arguments. What is shown
of such a node holds in every lane, so the lanes cost no more than one.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..machine.terms import AND, AND_NOT, CHOOSE, CONCRETE, ONES, OR, XOR

TOP = 1 << 63
LOW_HALF = (1 << 32) - 1
SMALL = 1 << 12  # a word with at most so many values is worth enumerating
# Once the first of three operands is fixed, these truth tables just copy the operand with this index.
_COPIED_OPERAND = {0b1100: 1, 0b1010: 2}


class Node:
    """One operation on words, or a leaf. Nodes are compared by identity.

    The operations are those of machine/terms.py, and two that give a mask of all ones or all zeros: `sign` tells
    whether the top bit is set, and `zero` whether no bit is. The leaves are:

    - `const`, the word `number`;
    - `given`, an argument that the contract takes to be at most `number`;
    - `choice`, an argument that is one of `values`;
    - `offset`, an argument that says where a table of `number` bytes starts, and is at most 2^32 - `number`.
    """

    __slots__ = ("arguments", "number", "operation", "own", "stored", "values")

    def __init__(self, operation: str, arguments: tuple[Node, ...], number: int, *, own: bool) -> None:
        self.operation, self.arguments, self.number, self.own = operation, arguments, number, own
        self.values: tuple[int, ...] = ()
        self.stored = False  # it has been through memory, which makes it a good place to cut a long expression

    def is_logic(self, table: int) -> bool:
        return self.operation == "logic" and self.number == table and len(self.arguments) == 2

    def equals(self, value: int) -> bool:
        return self.operation == "const" and self.number == value


class Datum(NamedTuple):
    """A word: a node, and if that is `own`, the lane whose arguments it is to be read with."""

    node: Node
    home: int | None = None

    def in_lane(self, lane: int) -> Node | None:
        """The node, unless it speaks of another lane's arguments."""
        return self.node if self.home in (None, lane) else None


def unknown(*, own: bool = False) -> Node:
    """A word that may be anything, and is related to no other."""
    return Node("given", (), ONES, own=own)


def _both_orders(node: Node, table: int) -> Iterator[tuple[Node, ...]]:
    """If the node is this symmetric function of two words, its operands both ways round."""
    if node.is_logic(table):
        yield from (node.arguments, node.arguments[::-1])


class Nodes:
    """Makes the nodes of one walk, so that the same operation on the same operands is always the same object."""

    def __init__(self) -> None:
        self._made: dict[tuple[str, tuple[Node, ...], int], Node] = {}

    def constant(self, value: int) -> Node:
        return self.make("const", (), value)

    def make(self, operation: str, arguments: Sequence[Node], number: int = 0) -> Node:
        key = operation, tuple(arguments), number
        if (node := self._made.get(key)) is None:
            node = Node(*key, own=any(each.own for each in arguments))
            if arguments:
                node = self._simpler(node) or node
            self._made[key] = node
        return node

    def _simpler(self, node: Node) -> Node | None:
        """One spelling for what different backends write in different ways. Each rule is an identity on all words."""
        operation, arguments, first = node.operation, node.arguments, node.arguments[0]
        if operation in CONCRETE and all(each.operation == "const" for each in arguments):
            return self.constant(CONCRETE[operation](node.number, *(each.number for each in arguments)))
        # An arithmetic shift by 63 and the signed test 0 > x both spread the top bit over the word.
        if (operation == "sar" and node.number >= 63) or (operation == "greater" and first.equals(0)):
            return self.make("sign", arguments[-1:])
        if operation == "equal" and arguments[1].equals(0):
            return self.make("zero", (first,))
        # ~x & (x - 1) has its top bit set only for x = 0.
        if operation == "sign" and first.is_logic(AND_NOT):
            word, less = first.arguments
            if less.operation == "sub" and less.arguments[0] is word and less.arguments[1].equals(1):
                return self.make("zero", (word,))
        if operation == "add" and first is arguments[1]:
            return self.make("shl", (first,), 1)
        # A constant mask picks one half of a truth table, as when it selects between two words.
        if operation == "logic" and len(arguments) == 3 and (first.equals(0) or first.equals(ONES)):
            half = (node.number >> 4) if first.equals(ONES) else (node.number & 0b1111)
            if half in _COPIED_OPERAND:
                return arguments[_COPIED_OPERAND[half]]
        # ((a ^ b) & mask) ^ b has the bits of a under the mask, and those of b elsewhere.
        for masked, other in _both_orders(node, XOR):
            for difference, mask in _both_orders(masked, AND):
                for chosen, same in _both_orders(difference, XOR):
                    if same is other:
                        return self.make("logic", (mask, chosen, other), CHOOSE)
        # (a ^ b) & mask is (a & mask) ^ (b & mask). With a small mask, those two have few enough values to enumerate.
        for difference, mask in _both_orders(node, AND):
            if difference.is_logic(XOR) and mask.operation == "const" and mask.number < SMALL:
                return self.make("logic", [self.make("logic", (each, mask), AND) for each in difference.arguments], XOR)
        return None


class Shifted(NamedTuple):
    """The word node >> shift."""

    node: Node
    shift: int


def zero_parts(root: Node) -> set[Shifted]:
    """Words that are zero wherever `root` is. For example, if a | (b >> 8) is zero, then so are a and b >> 8."""
    found, stack = set(), [Shifted(root, 0)]
    while stack:
        part = stack.pop()
        if part not in found:
            found.add(part)
            node, shift = part
            if node.is_logic(OR):
                stack += [Shifted(each, shift) for each in node.arguments]
            elif node.operation == "shr" and shift + node.number < 64:
                stack.append(Shifted(node.arguments[0], shift + node.number))
    return found


Parity = frozenset[tuple[Node, int]]  # the exclusive or of some bits, each given by its word and its index


def parity_of(node: Node, index: int) -> Parity:
    """One bit of a word, as the exclusive or of bits of other words. Arguments are taken to be within their bounds.

    Bits with equal parities are equal. This shows that a ladder swaps by the exclusive or of two bits of its scalar.
    """
    while node.operation in ("shl", "shr") and 0 <= index < 64:
        index += node.number if node.operation == "shr" else -node.number
        node = node.arguments[0]
    if not 0 <= index < 64:  # the bit was shifted in
        return frozenset()
    is_past_bound = node.operation == "given" and (node.number >> index) == 0
    is_clear_constant = node.operation == "const" and ((node.number >> index) & 1) == 0
    if is_past_bound or is_clear_constant:
        return frozenset()
    if node.is_logic(XOR) or node.is_logic(OR):
        left, right = (parity_of(each, index) for each in node.arguments)
        if node.number == XOR or not (left and right):  # an or with a clear bit is an exclusive or too
            return left ^ right
    return frozenset([(node, index)])
