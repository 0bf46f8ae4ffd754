"""C's expressions as terms. Only types whose arithmetic is the same on every target are let in.

A word is unsigned and 64 bits wide, so it is never promoted and it wraps. An `int` is a constant, and not negative.
A 128-bit value is a sum of products of words. Nothing is known of a `double`. No expression has side effects.
"""

import re
from collections import ChainMap
from collections.abc import Collection
from enum import Enum
from functools import partial, reduce
from typing import NamedTuple

from ..machine.state import word_of
from ..machine.terms import (
    AND,
    AND_NOT,
    CHOOSE,
    ONES,
    OR,
    WORD,
    XOR,
    Address,
    Term,
    address_of,
    constant,
    low_bits,
    move_byte,
    scalar,
    symbol,
)
from .steps import Order, PrintedStep
from .tokens import MAX_INT, Tokens

_PRECEDENCE = {"|": 1, "^": 2, "&": 3, "<<": 4, ">>": 4, "+": 5, "-": 5, "*": 6, "/": 6}
_OPERATIONS = {
    "|": ("logic", OR), "^": ("logic", XOR), "&": ("logic", AND), "+": ("add", 0), "-": ("sub", 0), "*": ("mul", 64),
}  # fmt: skip
_LOADS: dict[str, Order] = {"load": "native", "load_little": "little-endian"}
_HEXADECIMAL = re.compile(r"0x([0-9a-f]{1,16})ULL")
_MAX_FACTORS = 1 << 10
_ONE = constant(1)


class VariableKind(Enum):
    BYTES = "a pointer to bytes"
    FOREIGN = "a pointer to another type"
    ARRAY = "an array"
    COUNT = "a count"


class Variable(NamedTuple):
    kind: VariableKind
    term: Term  # its register, or an array's symbol


class Wide(NamedTuple):
    """A sum of products modulo 2^128, shifted to the right. `factors` has two words for each product."""

    factors: tuple[Term, ...]
    shift: int = 0

    @property
    def word(self) -> Term | None:
        """The word that this is, if it is just one word that was widened."""
        return self.factors[0] if self.factors[1:] == (_ONE,) and not self.shift else None


class Real:
    """A floating-point value, of which nothing is known."""


Value = Term | Wide | Real | int


class Local(NamedTuple):
    value: Term | Wide
    step: PrintedStep  # its terms mean something only there


def _orders(term: Term, table: int) -> tuple[tuple[Term, ...], ...]:
    """The operands in both orders, if the term is this operation on two words."""
    fits = (term.operation, term.number, len(term.arguments)) == ("logic", table, 2)
    return (term.arguments, term.arguments[::-1]) if fits else ()


def _as_choice(term: Term) -> Term:
    """((a ^ b) & mask) ^ b as one operation, which keeps a and b whole."""
    for masked, other in _orders(term, XOR):
        for both, mask in _orders(masked, AND):
            for chosen, same in _orders(both, XOR):
                if same is other:
                    return Term("logic", (mask, chosen, other), CHOOSE)
    return term


class Expressions:
    def __init__(self, tokens: Tokens, helpers: Collection[str], tables: Collection[str]) -> None:
        self.tokens, self.helpers, self.tables = tokens, helpers, tables
        self.scope: ChainMap[str, Variable | Local | int] = ChainMap()
        self.step = PrintedStep()
        self._complements: dict[Term, Term] = {}

    def accept_helper(self, name: str) -> bool:
        return name in self.helpers and self.tokens.accept(name)

    def variable(self, *kinds: VariableKind) -> Variable:
        found = self.scope.get(self.tokens.next)
        if not isinstance(found, Variable) or found.kind not in kinds:
            raise self.tokens.unexpected(kinds[0].value)
        self.tokens.take()
        return found

    def current(self, variable: Variable) -> Term:
        return variable.term if variable.kind == VariableKind.ARRAY else self.step.state.scalar(variable.term.name)

    def count(self) -> Term:
        if self.tokens.next.isdigit():
            return constant(self.tokens.number())
        return self.current(self.variable(VariableKind.COUNT))

    def _base(self) -> Term:
        tokens, kinds = self.tokens, [VariableKind.BYTES, VariableKind.ARRAY]
        if self.accept_helper("pointer_at"):
            return word_of(self.loaded("pointer"), 0)
        if tokens.accept("("):
            tokens.accept("const")
            tokens.expect("unsigned", "char", "*", ")")
            if tokens.next in self.tables:
                return symbol(tokens.take())
            kinds.append(VariableKind.FOREIGN)
        return self.current(self.variable(*kinds))

    def _distance(self) -> int:
        tokens = self.tokens
        if isinstance(named := self.scope.get(tokens.next), int):
            tokens.take()
            return named
        number = tokens.number()
        return number * tokens.number(MAX_INT // max(number, 1)) if tokens.accept("*") else number

    def address(self, *, indexed: bool = False) -> Address:
        """A pointer plus constants, and if it is `indexed`, perhaps a loaded 32-bit offset.

        C forbids even forming a pointer outside its object. Nothing is subtracted here, so if the first and the last
        pointer are inside, so is each one on the way.
        """
        tokens, address = self.tokens, address_of(self._base())
        while tokens.accept("+"):
            if indexed and tokens.accept("(", "uint32_t", ")"):
                offset = low_bits(word_of(self.load(), 0), 32)
                return Address(scalar("add", address.base, offset), address.offset)
            address = address.moved(self._distance())
        return address

    def loaded(self, order: Order) -> Term:
        self.tokens.expect("(")
        address = self.address(indexed=True)
        self.tokens.expect(")")
        return self.step.load(address, order)

    def load(self) -> Term:
        for name, order in _LOADS.items():
            if self.accept_helper(name):
                return self.loaded(order)
        raise self.tokens.unexpected("a load")

    def as_word(self, value: Value) -> Term:
        if isinstance(value, Wide | Real):
            raise self.tokens.error("a value that is not of 64 bits is used as a word")
        return constant(value) if isinstance(value, int) else value

    def as_wide(self, value: Value) -> Wide:
        return value if isinstance(value, Wide) else Wide((self.as_word(value), _ONE))

    def value(self, least: int = 1) -> Value:
        """Parses an expression whose operators have at least this precedence."""
        left = self._operand()
        while (level := _PRECEDENCE.get(self.tokens.next, 0)) >= least:
            operator = self.tokens.take()
            left = self._binary(operator, left, self.value(level + 1))
        return left

    def _operand(self) -> Value:
        tokens, token = self.tokens, self.tokens.next
        if isinstance(local := self.scope.get(token), Local):
            tokens.take()
            tokens.require(local.step is self.step, f"{token} is used outside the straight block that sets it")
            return local.value
        if tokens.accept("("):
            return self._parenthesized()
        if found := _HEXADECIMAL.fullmatch(token):
            tokens.take()
            return constant(int(found[1], 16))
        if token in self.helpers:
            return self.load() if token in _LOADS else self._call()
        if tokens.accept("~"):
            if not isinstance(word := self._operand(), Term):
                raise tokens.error("only a word may be complemented")
            complement = Term("logic", (word, constant(ONES)), XOR)
            self._complements[complement] = word
            return complement
        if token.isdigit():
            return tokens.number()
        raise tokens.unexpected("a value")

    def _parenthesized(self) -> Value:
        if self.accept_helper("u64"):
            self.tokens.expect(")")
            value = self._operand()
            return Term("products", *value) if isinstance(value, Wide) else self.as_word(value)
        if self.accept_helper("u128"):
            self.tokens.expect(")")
            return self.as_wide(self._operand())
        value = self.value()
        self.tokens.expect(")")
        return value

    def _call(self) -> Value:
        tokens, name = self.tokens, self.tokens.take()
        tokens.expect("(")
        arguments = [self.value()]
        while tokens.accept(","):
            arguments.append(self.value())
        tokens.expect(")")
        match name, arguments:
            case "mul32", [_, _]:
                return Term("mul", tuple(map(self.as_word, arguments)), 32)
            case "mask_of", [word]:
                return Term("sar", (self.as_word(word),), 63)
            case "reversed", [word]:
                moved = (move_byte(self.as_word(word), at, WORD - 1 - at) for at in range(WORD))
                return reduce(partial(self._on_words, "|"), moved)
            case "real", [Term()]:
                self.step.floating = self.step.floating or tokens.line
                return Real()
            case "bits", [Real()]:
                return Term("unknown")
        raise tokens.error(f"this use of {name} has no model")

    def _binary(self, operator: str, left: Value, right: Value) -> Value:
        match left, operator, right:
            case Term(), "<<" | ">>", int() if right < 64:
                return Term("shl" if operator == "<<" else "shr", (left,), right)
            case (Term(), _, Term() | int()) | (int(), _, Term()) if operator in _OPERATIONS:
                return self._on_words(operator, self.as_word(left), self.as_word(right))
            case int(), "-", int() if left >= right:
                return left - right
            case Wide(shift=0), ">>", int() if right < 128:
                return left._replace(shift=right)
            case (Wide(), "+" | "*", Wide() | Term()) | (Term(), "+" | "*", Wide()):
                first, second = self.as_wide(left), self.as_wide(right)
                factors = first.factors + second.factors
                if operator == "+" and not (first.shift or second.shift) and len(factors) < _MAX_FACTORS:
                    return Wide(factors)
                if operator == "*" and first.word and second.word:
                    return Wide((first.word, second.word))
            case Real(), "+" | "-" | "*" | "/", Real():
                return Real()
        raise self.tokens.error(f"`{operator}` has no model for such operands, or C does not define it for them")

    def _on_words(self, operator: str, left: Term, right: Term) -> Term:
        """C spells some single instructions with several operators. Those become the terms that assembly gives."""
        if operator == "&" and left in self._complements:
            return Term("logic", (self._complements[left], right), AND_NOT)
        if operator == "+" and left is right:
            return Term("shl", (left,), 1)
        operation, number = _OPERATIONS[operator]
        term = Term(operation, (left, right), number)
        return _as_choice(term) if operator == "^" else term
