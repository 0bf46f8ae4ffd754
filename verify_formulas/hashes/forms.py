"""Normal forms for words that are made of sums, rotations and Boolean functions. Equal forms are equal words.

A word is either a sum of atoms modulo 2^64, or a Boolean function of rotated atoms. An atom is an unknown word. Where
one kind of form is an operand of the other, it is replaced by an atom, and equal forms get the same atom. So the forms
of a hash function stay small, however many rounds it has.

Replacing a word by an atom only forgets something about it. Two equal words may therefore have different forms, which
fails a proof, but two different words never have the same form.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_
from typing import NamedTuple

from ..errors import ProofError, require
from ..machine.terms import ONES
from ..proofs.logic import MAX_PRODUCTS, cofactors
from ..scalars.nodes import Node

_ONE = 0  # the atom that is the number 1


class Rotated(NamedTuple):
    """An atom, rotated to the right."""

    atom: int
    turn: int


Product = frozenset[Rotated]  # their bitwise and
_EMPTY: Product = frozenset()  # the product of no words, which is all ones


@dataclass(frozen=True)
class Sum:
    """A linear combination of atoms, modulo 2^64."""

    terms: frozenset[tuple[int, int]]  # each atom with its coefficient, which is not zero


@dataclass(frozen=True)
class Bitwise:
    """The algebraic normal forms of all 64 bits at once: an exclusive or of products, each under a constant mask."""

    terms: frozenset[tuple[Product, int]]  # each product with its mask, which is not zero

    @staticmethod
    def of(terms: Iterable[tuple[Product, int]]) -> Bitwise:
        masks: dict[Product, int] = {}
        for product, mask in terms:
            masks[product] = masks.get(product, 0) ^ mask
        return Bitwise(frozenset((product, mask) for product, mask in masks.items() if mask))

    @staticmethod
    def atom(atom: int) -> Bitwise:
        return Bitwise.of([(frozenset([Rotated(atom, 0)]), ONES)])

    @staticmethod
    def constant(value: int) -> Bitwise:
        return Bitwise.of([(_EMPTY, value)])

    def __xor__(self, other: Bitwise) -> Bitwise:
        return Bitwise.of([*self.terms, *other.terms])

    def __and__(self, other: Bitwise) -> Bitwise:
        require(len(self.terms) * len(other.terms) <= MAX_PRODUCTS, "a Boolean function is too large to compare")
        return Bitwise.of((left | right, mask & theirs) for left, mask in self.terms for right, theirs in other.terms)

    def __invert__(self) -> Bitwise:
        return self ^ Bitwise.constant(ONES)

    def rotated(self, count: int) -> Bitwise:
        """To the right."""
        count %= 64
        terms = []
        for product, mask in self.terms:
            turned = frozenset(Rotated(atom, (turn + count) % 64) for atom, turn in product)
            terms.append((turned, ((mask >> count) | (mask << (64 - count))) & ONES))
        return Bitwise.of(terms)

    def __rshift__(self, count: int) -> Bitwise:
        return self.rotated(count) & Bitwise.constant(ONES >> count)

    def __lshift__(self, count: int) -> Bitwise:
        return self.rotated(-count) & Bitwise.constant((ONES << count) & ONES)

    def support(self) -> int:
        """The bits that may be set."""
        return reduce(or_, (mask for _, mask in self.terms), 0)


NormalForm = Sum | Bitwise


def _logic(table: int, operands: Sequence[Bitwise]) -> Bitwise:
    """The function with this truth table, by expansion on its first operand: f = f₀ ^ (x & (f₀ ^ f₁))."""
    if not operands:
        return Bitwise.constant(ONES if table else 0)
    if_clear, if_set = (_logic(each, operands[1:]) for each in cofactors(table, len(operands)))
    return if_clear ^ (operands[0] & (if_clear ^ if_set))


class Forms:
    """Makes normal forms. Two forms may be compared only if the same object made them, since it numbers their atoms."""

    def __init__(self, *, names_stored: bool = False) -> None:
        self._names_stored = names_stored  # a word that passes through memory becomes an atom
        self._atoms: dict[Hashable, int] = {}
        # For a word that has become an atom, the same word in the other kind of form. It holds both directions, so a
        # word that is converted and converted back has its first form again.
        self._other: dict[NormalForm, NormalForm] = {}
        self._nodes: dict[Node, NormalForm] = {}

    def _atom(self, meaning: Hashable) -> int:
        """The number of the atom that stands for a leaf or a form."""
        return self._atoms.setdefault(meaning, _ONE + 1 + len(self._atoms))

    def bits(self, word: NormalForm) -> Bitwise:
        """The same word, as an operand for Boolean functions and rotations."""
        if isinstance(word, Bitwise):
            return word
        if not isinstance(found := self._other.get(word), Bitwise):
            if all(atom == _ONE for atom, _ in word.terms):
                return Bitwise.constant(dict(word.terms).get(_ONE, 0))
            found = Bitwise.atom(self._atom(word))
            self._other |= {word: found, found: word}
        return found

    def named(self, word: NormalForm) -> Bitwise:
        """An atom that stands for the word. Equal forms get the same one, and an atom is its own name."""
        bits = self.bits(word)
        if len(bits.terms) == 1:
            ((product, mask),) = bits.terms
            if mask == ONES and [each.turn for each in product] == [0]:
                return bits
        return Bitwise.atom(self._atom(("named", bits)))

    def _sum(self, word: NormalForm) -> Sum:
        """The same word, as an operand for additions."""
        if isinstance(word, Sum):
            return word
        if not isinstance(found := self._other.get(word), Sum):
            if all(product == _EMPTY for product, _ in word.terms):
                return Sum(frozenset((_ONE, mask) for _, mask in word.terms))
            found = Sum(frozenset([(self._atom(word), 1)]))
            self._other |= {word: found, found: word}
        return found

    def add(self, *words: NormalForm, minus: Sequence[NormalForm] = ()) -> Sum:
        total: dict[int, int] = {}
        for sign, summands in ((1, words), (-1, minus)):
            for word in summands:
                for atom, times in self._sum(word).terms:
                    total[atom] = (total.get(atom, 0) + sign * times) & ONES
        return Sum(frozenset((atom, times) for atom, times in total.items() if times))

    def _operate(self, node: Node, operands: list[NormalForm]) -> NormalForm:
        match node.operation, operands:
            case "const", []:
                return Bitwise.constant(node.number)
            case _, []:  # an argument, or an unknown word
                return Sum(frozenset([(self._atom(node), 1)]))
            case "add", [Bitwise() as left, Bitwise() as right] if not left.support() & right.support():
                return left ^ right  # no bit is set in both, so nothing is carried
            case "add", _:
                return self.add(*operands)
            case "sub", [first, second]:
                return self.add(first, minus=[second])
            case "shl", [word]:
                return self.bits(word) << node.number
            case "shr", [word]:
                return self.bits(word) >> node.number
            case "logic", _:
                return _logic(node.number, [self.bits(each) for each in operands])
        raise ProofError(f"its result depends on `{node.operation}`, which is no sum, shift or Boolean function")

    def of(self, root: Node) -> Sum:
        """The normal form of a word that a kernel computes."""
        known, stack = self._nodes, [root]
        while stack:
            node = stack[-1]
            if node in known:
                stack.pop()
            elif missing := [each for each in node.arguments if each not in known]:
                stack += missing
            else:
                word = self._operate(node, [known[each] for each in node.arguments])
                is_named = self._names_stored and node.stored and node.arguments
                known[node] = self.named(word) if is_named else word
        return self._sum(known[root])
