"""How an x86-64 instruction reads and writes its operands in a State, whatever it computes from them.

Operands are numbered in Intel's order, so operand 0 is the destination.
"""

from collections.abc import Callable

from ..instructions import Instruction, MemoryOperand, Operand, ScalarRegister, UnmodelledError, VectorRegister
from ..state import State, Vector, lane_by_lane, word_of, words_of
from ..terms import WORD, ZERO, Address, Term, address_of, constant, low_bits, scalar, symbol

Words = tuple[Term, ...]


class MachineStep:
    """One instruction's access to its operands."""

    def __init__(self, state: State, instruction: Instruction) -> None:
        self.state = state
        self.operands = instruction.operands
        self.aligned = instruction.mnemonic.startswith(("vmovdqa", "vmovap", "movdqa", "movap"))

    def address(self, operand: Operand) -> Address:
        if not isinstance(operand, MemoryOperand):
            raise UnmodelledError
        base = self.state.scalar(operand.base) if operand.base else ZERO
        total = symbol(operand.symbol) if operand.symbol else base
        if operand.scaled:
            index, shift = self.state.scalar(operand.scaled), operand.scale.bit_length() - 1
            total = scalar("add", total, scalar("shl", index, number=shift) if shift else index)
        return address_of(total).moved(operand.displacement)

    def size(self, index: int) -> int:
        operand = self.operands[index]
        if not isinstance(operand, ScalarRegister | VectorRegister | MemoryOperand):
            raise UnmodelledError
        return operand.size

    def immediate(self) -> int:
        if not isinstance(self.operands[-1], int):
            raise UnmodelledError
        return self.operands[-1]

    def scalar(self, index: int) -> Term:
        operand = self.operands[index]
        if isinstance(operand, int):
            return constant(operand)
        if isinstance(operand, ScalarRegister):
            return low_bits(self.state.scalar(operand.name), 8 * operand.size)
        if isinstance(operand, VectorRegister):
            return word_of(self.state.vector(operand.number, 2), 0)
        if self.size(index) > WORD:
            raise UnmodelledError
        return self.state.load_scalar(self.address(operand), self.size(index))

    def set_scalar(self, value: Term) -> None:
        operand = self.operands[0]
        if isinstance(operand, ScalarRegister):
            self.state.set_scalar(operand.name, low_bits(value, 8 * operand.size))
        elif isinstance(operand, VectorRegister):
            self.state.set_vector(operand.number, (value, ZERO))
        else:
            self.state.store(self.address(operand), (value,), self.size(0))

    def vector(self, index: int) -> Vector:
        operand, count = self.operands[index], self.size(index) // WORD
        if isinstance(operand, VectorRegister):
            return self.state.vector(operand.number, count)
        if isinstance(operand, MemoryOperand) and operand.broadcast:
            if not count:
                raise UnmodelledError
            return self.spread(self.scalar(index))
        return self.state.load_vector(self.address(operand), count, WORD * count if self.aligned else 1)

    def spread(self, word: Term) -> Vector:
        """One word in every lane of the instruction's vectors."""
        count = max(each.size for each in self.operands if isinstance(each, VectorRegister)) // WORD
        return word if word.operation == "const" and count == self.state.lanes else (word,) * count

    def words(self, index: int) -> Words:
        return words_of(self.vector(index), self.state.lanes)

    def set_vector(self, value: Vector) -> None:
        operand = self.operands[0]
        if isinstance(operand, VectorRegister):
            self.state.set_vector(operand.number, value)
        else:
            self.state.store(self.address(operand), value, self.size(0), self.size(0) if self.aligned else 1)

    def each_lane(self, function: Callable[..., Term], *indices: int) -> None:
        """Sets the destination to a function of these operands, lane by lane."""
        self.set_vector(lane_by_lane(function, [self.vector(index) for index in indices], self.state.lanes))
