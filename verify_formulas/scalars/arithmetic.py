"""Gives each node its value: as an integer, as runs of bits, or as a function of a few small integers.

Every step is exact, or else gives an atom about which only a range is known. So the choice of a form for a word decides
only how much can be shown, and never whether what is shown is true. The limits below are such choices.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

from ..machine.terms import ONES, OR, signed
from .bits import Bits, bitwise, trailing_zeros
from .functions import Column, Function, SmallVariable, apply, as_integer, column
from .nodes import SMALL, Node
from .polynomials import Atoms, ExactInteger

_WINDOW = 256  # a stored word that spans no more than this becomes a variable of its own
# An integer past either of these limits becomes an unknown word.
_MAX_TERMS = 1 << 14
_MAX_MAGNITUDE = 1 << 130


class Displacement(NamedTuple):
    """A word that leads to a table's entry: a function with few values, plus the table's `offset` leaf, if any.

    Adding the leaf carries nothing out of the low half, so the high half, with a digit's sign, is the function's.
    """

    function: Function
    offset: Node | None


@dataclass(slots=True)
class WordValue:
    """What is known of one word. It starts with one of the first three forms, and gains others as they are needed."""

    congruent: ExactInteger | None = None  # congruent to the word modulo 2^64, since sums are left to wrap
    bits: Bits | None = None
    function: Function | None = None
    displacement: Displacement | None = None  # only for a word that depends on an `offset` leaf

    @staticmethod
    def constant(value: int) -> WordValue:
        return WordValue(function=Function.constant(value))

    @staticmethod
    def of_bits(bits: Bits) -> WordValue:
        return WordValue(bits=bits) if bits.runs else WordValue.constant(bits.ones)


class Arithmetic:
    """The values of nodes for all arguments, even those past the bounds that a contract takes for granted.

    Memory safety is proved with this class. Results are proved with its subclass `MaskCase`, which uses the bounds.
    """

    def __init__(self) -> None:
        self.atoms = Atoms()
        self._words: dict[Node, WordValue] = {}
        self._variables: dict[Hashable, SmallVariable] = {}
        self._serials = count()

    def exact(self, node: Node) -> ExactInteger:
        """The word as an unsigned number."""
        return self._low_bits(self._value(node), 64)

    def function(self, node: Node) -> Function | None:
        """The table of the word's values, if it has few enough."""
        return self._function(self._value(node))

    def digit(self, node: Node) -> Displacement | None:
        """What the word of a look-up can be, if it has few enough values apart from an `offset` leaf."""
        word = self._value(node)
        if word.displacement:
            return word.displacement
        function = self._function(word)
        return Displacement(function, None) if function else None

    def assumed(self, node: Node) -> WordValue | None:
        """The value of a leaf, or of any other node that is not to be worked out from its operands."""
        if node.operation == "const":
            return WordValue.constant(node.number)
        if node.operation == "choice":
            settings = column(node.values)
            variable = self._variable(self.atoms.fresh(settings.low, settings.high), settings)
            return WordValue(function=Function((variable,), settings))
        if node.operation == "offset":
            return self._unknown(Displacement(Function.constant(0), node))
        return None if node.arguments else self._unknown()

    def undecided(self, mask: Node) -> None:
        """Called where knowing a mask would keep a word from becoming unknown. `MaskCase` splits the proof there."""

    def _value(self, root: Node) -> WordValue:
        """Evaluates operands first, on a stack of its own, as an unrolled loop is deeper than Python can recurse."""
        known, stack = self._words, [root]
        while stack:
            node = stack[-1]
            if node in known:
                stack.pop()
            elif word := self.assumed(node):
                known[node] = word
            elif missing := [each for each in node.arguments if each not in known]:
                stack += missing
            else:
                word = self._operate(node, [known[each] for each in node.arguments])
                # What is left of a scalar after a shift must keep its runs of bits, however short it has become.
                is_rest_of_scalar = word.bits and (node.operation == "shr" or node.is_logic(OR))
                known[node] = self._as_window(word) if node.stored and not is_rest_of_scalar else word
        return known[root]

    def _unknown(self, displacement: Displacement | None = None) -> WordValue:
        return WordValue(self.atoms.fresh(0, ONES), displacement=displacement)

    def _variable(self, integer: ExactInteger, settings: Column, mask: Node | None = None) -> SmallVariable:
        """The one variable for this polynomial. Each caller's `settings` has all its values, so the first's serve."""
        if (key := integer.polynomial.key) not in self._variables:
            self._variables[key] = SmallVariable(next(self._serials), integer, settings, mask)
        return self._variables[key]

    def _enumerated(self, integer: ExactInteger, settings: Column | None = None) -> Function:
        """The integer modulo 2^64, as a function of itself. Its settings are its whole interval, if none are given."""
        if integer.low == integer.high:
            return Function.constant(integer.low & ONES)
        variable = self._variable(integer, settings or column(tuple(range(integer.low, integer.high + 1))))
        return Function((variable,), column(tuple(value & ONES for value in variable.settings.values)))

    def _as_window(self, word: WordValue) -> WordValue:
        """Makes a word with a narrow range, such as a recoder's window, a variable of its own.

        Each window depends on the carry from the one before, so its table would otherwise grow with every digit. The
        variable keeps the word's polynomial, so the digits still add up to the scalar.
        """
        if word.function is None:
            integer = self._congruent(word)
            return WordValue(function=self._enumerated(integer)) if integer.high - integer.low <= _WINDOW else word
        settings = word.function.results.distinct
        has_slope = settings.low + 1 in settings.values[:2]  # without one, `as_integer` would not use the polynomial
        if settings.high - settings.low > _WINDOW or not has_slope:
            return word
        return WordValue(function=self._enumerated(self._congruent(word), settings))

    def _function(self, word: WordValue) -> Function | None:
        if word.function:
            return word.function
        integer = self._congruent(word)
        return self._enumerated(integer) if integer.high - integer.low < SMALL else None

    def _congruent(self, word: WordValue) -> ExactInteger:
        if word.congruent is None:
            function = word.function
            word.congruent = as_integer(function, self.atoms) if function else self._bits(word).integer(self.atoms)
        return word.congruent

    def _bits(self, word: WordValue) -> Bits:
        if word.bits is None and word.function and word.function.variables:
            # Low bits that are clear under every setting stay outside the run, so that an or can fill them exactly.
            zeros = min(trailing_zeros(value) for value in word.function.results.distinct.values if value)
            shifted = apply("shr", zeros, [word.function])
            assert shifted
            word.bits = Bits.of(as_integer(shifted, self.atoms), zeros)
        elif word.bits is None:
            word.bits = Bits.of(self._congruent(word))
        return word.bits

    def _low_bits(self, word: WordValue, width: int) -> ExactInteger:
        """The word modulo 2^width. A congruent integer that lies in that range is this number itself."""
        integer = self._congruent(word)
        if integer.low >= 0 and integer.high < (1 << width):
            return integer
        return self._bits(word).cut(0, width).integer(self.atoms)

    def _from_integer(self, integer: ExactInteger) -> WordValue:
        if len(integer.polynomial.terms) > _MAX_TERMS or max(-integer.low, integer.high) > _MAX_MAGNITUDE:
            return self._unknown()
        is_signed_digit = integer.low < 0 and integer.high - integer.low < SMALL
        if integer.low == integer.high or is_signed_digit:
            return WordValue(function=self._enumerated(integer))
        return WordValue(integer)

    def _by_enumeration(self, node: Node, operands: Sequence[WordValue]) -> Function | None:
        """The operation's table of values, if it can be made and is the more useful form.

        Sums, shifts and bit fields of polynomials are better left as polynomials, which telescope. So is a product of
        two unknowns, which a contract compares with a product of polynomials.
        """
        varying = [each for each in operands if not each.function or each.function.variables]
        untabulated = [each for each in varying if not each.function]
        if node.operation in ("add", "sub", "shl", "shr") and untabulated:
            return None
        if node.operation == "mul" and len(varying) >= 2:
            return None
        if node.operation in ("logic", "sign") and varying and len(untabulated) == len(varying):
            return None
        functions = [function for each in operands if (function := self._function(each))]
        return apply(node.operation, node.number, functions) if len(functions) == len(operands) else None

    def _operate(self, node: Node, operands: list[WordValue]) -> WordValue:
        operation, number = node.operation, node.number
        if function := self._by_enumeration(node, operands):
            return WordValue(function=function)
        if operation == "add" and (word := self._displaced(*operands) or self._displaced(*reversed(operands))):
            return word
        if operation in ("add", "sub"):
            left, right = (self._summand(each) for each in operands)
            return self._from_integer(left + (right if operation == "add" else right * -1))
        if operation == "mul":
            left, right = (self._low_bits(each, number) for each in operands)
            if len(left.polynomial.terms) * len(right.polynomial.terms) <= _MAX_TERMS:
                return self._from_integer(left * right)
        if operation in ("shl", "shr"):
            start, to = (number, 0) if operation == "shr" else (0, number)
            return WordValue.of_bits(self._bits(operands[0]).cut(start, 64 - number, to))
        if operation == "logic":
            for variables, results in (each.function for each in operands if each.function):
                if len(variables) == 1 and variables[0].mask and results.distinct.values == (0, ONES):
                    self.undecided(variables[0].mask)
            return WordValue.of_bits(bitwise(number, [self._bits(each) for each in operands], self.atoms))
        if operation == "sign":
            top_bit = self._bits(operands[0]).cut(63, 1).integer(self.atoms)
            return self._mask(top_bit, node)
        if operation == "zero":
            return self._mask(self.atoms.fresh(0, 1), node)
        return self._unknown()

    def _summand(self, word: WordValue) -> ExactInteger:
        """A constant is read as signed, so that adding 2^64 - 1 subtracts 1 and does not wrap."""
        integer = self._congruent(word)
        return ExactInteger.constant(signed(integer.low & ONES)) if integer.low == integer.high else integer

    def _displaced(self, base: WordValue, addend: WordValue) -> WordValue | None:
        """The sum as a displacement, if `base` is one and every low half of the sum stays inside its table.

        The table ends within 2^32 bytes, so adding its offset to such a low half carries nothing.
        """
        if not (base.displacement and addend.function):
            return None
        function, offset = base.displacement
        total = apply("add", 0, [function, addend.function])
        if not (total and offset) or max(total.results.low_halves) >= offset.number:
            return None
        return self._unknown(Displacement(total, offset))

    def _mask(self, bit: ExactInteger, node: Node) -> WordValue:
        """The word of `node`, which is all ones where `bit` is 1, and zero where it is 0."""
        if bit.low == bit.high:
            return WordValue.constant(ONES * bit.low)
        variable = self._variable(bit, column((0, 1)), node)
        masks = column(tuple(ONES * each for each in variable.settings.values))
        return WordValue(function=Function.of((variable,), masks))
