"""An object's code, cut into straight runs and lifted."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from ..errors import ProofError, require
from .architectures import ARCHITECTURES
from .instructions import Instruction, Target, Transfer, UnmodelledError
from .objects import Object
from .state import State
from .terms import symbol


@dataclass(frozen=True, eq=False)
class Run:
    """Straight-line code, and the jump, call or return that follows it, if one does."""

    start: int
    end: int
    state: State
    transfer: Instruction | None

    @cached_property
    def target(self) -> int:
        assert self.transfer
        operand = self.transfer.operands[0]
        assert isinstance(operand, Target)
        return operand.offset

    @property
    def kind(self) -> Transfer | None:
        return self.transfer.transfer if self.transfer else None

    @property
    def tests_for_zero(self) -> bool:
        return self.kind in (Transfer.IF_ZERO, Transfer.IF_NOT_ZERO)

    @property
    def where_zero(self) -> int:
        """Where control goes after such a test, if the result is zero."""
        return self.target if self.kind is Transfer.IF_ZERO else self.end

    @property
    def where_not_zero(self) -> int:
        return self.end if self.kind is Transfer.IF_ZERO else self.target


def decode(binary: Object, part: range | None = None) -> dict[int, Instruction]:
    """Every instruction, or those in a part of the code, by its offset."""
    parts = [part] if part else binary.sections or [range(len(binary.text))]
    return {at: it for each in parts for at, it in ARCHITECTURES[binary.architecture].decode(binary, each).items()}


class Code:
    def __init__(self, binary: Object, lanes: int) -> None:
        self.binary, self.lanes, self.architecture = binary, lanes, ARCHITECTURES[binary.architecture]
        self.routine_convention = self.architecture.routines
        self.instructions = decode(binary)
        self.constants = {symbol(name): data for name, data in binary.constants.items()}

    def argument_registers(self, start: int) -> Sequence[str]:
        """Those in which the routine that starts here gets its arguments from another routine."""
        return self.routine_convention.arguments

    def disassemble(self, instruction: Instruction) -> str:
        return self.architecture.disassemble(self.binary, instruction)

    def unmodelled(self, instruction: Instruction) -> ProofError:
        return ProofError(f"`{self.disassemble(instruction)}` at {instruction.offset:#x} has no model")

    def lift(self, start: int, limit: int) -> Run:
        """From `start` to `limit`, or through the first transfer of control if that comes sooner.

        A run also ends where it would take back stack that it has given up, since a signal may have written there.
        """
        state, at = State(self.lanes, self.constants), start
        has_given_up_stack = False
        while at < limit:
            instruction = self.instructions.get(at)
            if instruction is None:
                raise ProofError(f"control reaches {at:#x}, where no instruction starts")
            if instruction.transfer:
                is_direct = all(isinstance(each, Target) and each.offset >= 0 for each in instruction.operands)
                if not (instruction.plain and is_direct):
                    raise self.unmodelled(instruction)
                return Run(start, instruction.end, state, instruction)
            if has_given_up_stack and self.architecture.may_lower_the_stack(instruction):
                return Run(start, at, state, None)
            moves = len(state.stack_moves)
            try:
                self.architecture.execute(state, instruction)
            except UnmodelledError:
                raise self.unmodelled(instruction) from None
            if len(state.stack_moves) > moves and not self.architecture.only_lowers_the_stack(instruction):
                has_given_up_stack = True
            at = instruction.end
        require(at == limit, f"a label at {limit:#x} is inside an instruction")
        return Run(start, at, state, None)
