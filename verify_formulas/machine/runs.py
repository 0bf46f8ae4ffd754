"""An object's code, cut into straight runs and lifted."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from ..errors import ProofError, require
from .decode import Instruction, ScalarRegister, Target, decode, disassemble
from .objects import Object
from .semantics import UnmodelledError, execute
from .state import State
from .terms import signed, symbol

_JUMPS = ("jmp", "call", "je", "jne", "ja", "jae", "jb", "jbe", "jg", "jge", "jl", "jle", "js", "jns")
TRANSFERS = frozenset({*_JUMPS, "ret"})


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
    def tests_for_zero(self) -> bool:
        return self.transfer is not None and self.transfer.mnemonic in ("je", "jne")

    @property
    def where_zero(self) -> int:
        """Where control goes after such a test, if the result is zero."""
        return self.target if self.transfer and self.transfer.mnemonic == "je" else self.end

    @property
    def where_not_zero(self) -> int:
        return self.end if self.transfer and self.transfer.mnemonic == "je" else self.target


def _may_lower_the_stack(instruction: Instruction) -> bool:
    return instruction.mnemonic in ("push", "leave") or instruction.operands[:1] == (ScalarRegister("rsp", 8),)


def _only_lowers_the_stack(instruction: Instruction) -> bool:
    """Whether an instruction that moves the stack pointer is sure not to raise it."""
    if instruction.mnemonic == "sub":
        amount = instruction.operands[1]
        return isinstance(amount, int) and signed(amount) >= 0
    return instruction.mnemonic in ("push", "and")


class Code:
    def __init__(self, binary: Object, lanes: int) -> None:
        self.binary = binary
        self.lanes = lanes
        self.instructions = decode(binary)
        self.constants = {symbol(name): data for name, data in binary.constants.items()}

    def argument_registers(self, start: int) -> Sequence[str]:
        """Those in which the routine that starts here gets its arguments from another routine."""
        return "rdi", "rsi", "rdx", "rcx", "r8", "r9"

    def unmodelled(self, instruction: Instruction) -> ProofError:
        return ProofError(f"`{disassemble(self.binary, instruction)}` at {instruction.offset:#x} has no model")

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
            if instruction.mnemonic in TRANSFERS:
                is_direct = all(isinstance(each, Target) and each.offset >= 0 for each in instruction.operands)
                if not (instruction.plain and is_direct):
                    raise self.unmodelled(instruction)
                return Run(start, instruction.end, state, instruction)
            if has_given_up_stack and _may_lower_the_stack(instruction):
                return Run(start, at, state, None)
            moves = len(state.stack_moves)
            try:
                execute(state, instruction)
            except UnmodelledError:
                raise self.unmodelled(instruction) from None
            if len(state.stack_moves) > moves and not _only_lowers_the_stack(instruction):
                has_given_up_stack = True
            at = instruction.end
        require(at == limit, f"a label at {limit:#x} is inside an instruction")
        return Run(start, at, state, None)
