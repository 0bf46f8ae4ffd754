"""Expressions over 64-bit words. They know no instruction set.

Leaves: `const`; `entry`, a register on entry; `symbol`, an address; `load`, a word of memory on entry; `unknown`.
A term that stands for every lane of a vector may also hold `column`: the word at an address plus 8 times the lane.
`lane` picks one lane of such a term. `signed` and `authenticated` are a return address with a signature for a stack
pointer put on, and taken off.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from operator import and_, mul, or_, xor
from typing import Generic, NamedTuple, TypeVar

ONES = (1 << 64) - 1
WORD = 8
# Truth tables, indexed by the operands' bits with the first operand highest.
AND, OR, XOR, AND_NOT, CHOOSE = 0b1000, 0b1110, 0b0110, 0b0010, 0xCA
_COMMON: dict[int, Callable[[int, int], int]] = {AND: and_, OR: or_, XOR: xor}

T = TypeVar("T")


class Term:
    """An operation of `CONCRETE` on other terms, or a leaf. Terms are compared by identity."""

    __slots__ = ("arguments", "name", "number", "operation")

    def __init__(self, operation: str, arguments: tuple[Term, ...] = (), number: int = 0, name: str = "") -> None:
        self.operation = operation
        self.arguments = arguments
        self.number = number  # a constant, a shift count, a truth table, a lane or a displacement
        self.name = name


@cache
def shared(operation: str, arguments: tuple[Term, ...], number: int, name: str) -> Term:
    """A term that is the same object whenever it is written the same way, as addresses must be."""
    return Term(operation, arguments, number, name)


def constant(value: int) -> Term:
    return shared("const", (), value & ONES, "")


def entry(register: str) -> Term:
    return shared("entry", (), 0, register)


def symbol(name: str) -> Term:
    return shared("symbol", (), 0, name)


ZERO = constant(0)


def signed(value: int) -> int:
    """A word, read in two's complement."""
    return value - ((value >> 63) << 64)


class Address(NamedTuple):
    """A base and a constant displacement. Two addresses are known to be related only if they have the same base."""

    base: Term
    offset: int

    def moved(self, distance: int) -> Address:
        return Address(self.base, self.offset + distance)

    def load(self) -> Term:
        return shared("load", (self.base,), self.offset, "")

    def column(self) -> Term:
        return shared("column", (self.base,), self.offset, "")

    def term(self) -> Term:
        if self.base is ZERO:
            return constant(self.offset)
        return shared("add", (self.base, constant(self.offset)), 0, "") if self.offset else self.base


def address_of(term: Term) -> Address:
    if term.operation == "const":
        return Address(ZERO, signed(term.number))
    if term.operation == "add" and term.arguments[1].operation == "const":
        return Address(term.arguments[0], signed(term.arguments[1].number))
    return Address(term, 0)


def scalar(operation: str, *arguments: Term, number: int = 0) -> Term:
    """An operation on scalars, in a normal form in which equal addresses are equal terms."""
    if all(argument.operation == "const" for argument in arguments):
        return constant(CONCRETE[operation](number, *(argument.number for argument in arguments)))
    if operation == "sub" and arguments[1].operation == "const":
        return scalar("add", arguments[0], constant(-arguments[1].number))
    if operation != "add":
        return shared(operation, arguments, number, "")
    left, right = map(address_of, arguments)
    bases = sorted((base for base in (left.base, right.base) if base is not ZERO), key=id)
    base = shared("add", tuple(bases), 0, "") if len(bases) == 2 else bases[0]
    return Address(base, signed((left.offset + right.offset) & ONES)).term()


def low_bits(term: Term, count: int) -> Term:
    mask = constant((1 << count) - 1)
    if count == 64 or (term.operation, term.number, term.arguments[1:]) == ("logic", AND, (mask,)):
        return term
    return scalar("logic", term, mask, number=AND)


def sum_of(a: Term, b: Term) -> Term:
    """a + a is taken as a shift, which keeps what is known of a's bits."""
    return Term("shl", (a,), 1) if a is b else Term("add", (a, b))


def logic_of(table: int, *words: Term) -> Term:
    return Term("logic", words, table)


def move_byte(word: Term, source: int, target: int) -> Term:
    """One byte of a word, in another place among zeros."""
    alone = Term("shr", (Term("shl", (word,), 56 - 8 * source),), 56)
    return Term("shl", (alone,), 8 * target)


def _logic(table: int, *words: int) -> int:
    """Applies a truth table to each bit, as the OR of one conjunction for each row of the table that is true."""
    if len(words) == 2 and table in _COMMON:
        return _COMMON[table](*words) & ONES
    result = 0
    for row in range(1 << len(words)):
        if (table >> row) & 1:
            match = ONES
            for place, word in enumerate(reversed(words)):
                match &= word if (row >> place) & 1 else ~word
            result |= match
    return result


def _low(word: int, bits: int) -> int:
    return word & ((1 << bits) - 1)


def _signed_low(word: int, bits: int) -> int:
    """The low bits, read in two's complement."""
    return _low(word, bits - 1) - (word & (1 << (bits - 1)))


# What each operation means, given the term's number and its operands.
CONCRETE: dict[str, Callable[..., int]] = {
    "add": lambda _, a, b: (a + b) & ONES,
    "sub": lambda _, a, b: (a - b) & ONES,
    "mul": lambda bits, a, b: (_low(a, bits) * _low(b, bits)) & ONES,
    "signed_mul": lambda bits, a, b: (_signed_low(a, bits) * _signed_low(b, bits)) & ONES,
    "mul52": lambda start, a, b: _low((_low(a, 52) * _low(b, 52)) >> start, 52),
    "products": lambda start, *words: (_low(sum(map(mul, words[::2], words[1::2])), 128) >> start) & ONES,
    "shl": lambda count, a: (a << count) & ONES,
    "shr": lambda count, a: a >> count,
    "sar": lambda count, a: (signed(a) >> count) & ONES,
    "logic": _logic,
    "greater": lambda _, a, b: ONES * (signed(a) > signed(b)),
    "equal": lambda _, a, b: ONES * (a == b),
    "byte_signs": lambda _, a: ((a >> 7) & 0x0101010101010101) * 0xFF,
    "pick": lambda _, index, *words: words[index % len(words)],
}
_LEAVES = frozenset({"const", "entry", "symbol", "load", "unknown"})


class Evaluator(Generic[T]):
    """Gives terms their values in some domain, each once."""

    def __init__(self, leaf: Callable[[Term], T], operate: Callable[[Term, list[T]], T]) -> None:
        self._leaf = leaf
        self._operate = operate
        self._known: dict[int | None, dict[Term, T]] = {None: {}}

    def __call__(self, root: Term, lane: int | None = None) -> T:
        known = self._known.setdefault(lane, {})
        stack = [root]
        while stack:
            term = stack[-1]
            if term in known:
                stack.pop()
            elif term.operation in _LEAVES:
                known[term] = self._leaf(term) if lane is None else self(term)
            elif term.operation == "column":
                assert lane is not None
                known[term] = self(Address(term.arguments[0], term.number + WORD * lane).load())
            elif term.operation == "lane":
                known[term] = self(term.arguments[0], term.number)
            elif missing := [argument for argument in term.arguments if argument not in known]:
                stack += missing
            else:
                known[term] = self._operate(term, [known[argument] for argument in term.arguments])
        return known[root]
