"""Go's assembly for amd64, as the same code with its frames on the stack.

Go's kernels keep their frames in a workspace that R15 points into, and only return addresses on the real stack. The
proofs know frames that the stack pointer points to. So R15 is read as that, once nothing else tells the two apart.
"""

from collections.abc import Sequence
from dataclasses import replace

from ..errors import ProofError, require
from ..machine.fields import DISTANCE
from ..machine.instructions import STACK_POINTER, Instruction, MemoryOperand, ScalarRegister
from ..machine.terms import WORD
from ..machine.x86 import SYSTEM_V
from .go_assembly import GoPort, has_form, registers_of, require_jumps_within, with_stack_pointer

_FRAMES, _STACK, _SAVED = (ScalarRegister(name, WORD) for name in ("r15", STACK_POINTER, "rbp"))


def _on_the_stack(instruction: Instruction) -> Instruction:
    """It may not touch the real stack, or the frame pointer that Go's tracer follows."""
    is_apart = {_STACK.name, _SAVED.name}.isdisjoint(registers_of(instruction))
    require(is_apart and instruction.mnemonic not in ("push", "pop", "leave"), "it uses Go's own stack")
    return with_stack_pointer(instruction, _FRAMES.name)


def _less_a_word(instruction: Instruction, mnemonic: str) -> Instruction:
    """A call would have taken that word, and its return would give it back."""
    amount = instruction.operands[-1] if instruction.operands else None
    if not (isinstance(amount, int) and WORD <= amount < 1 << 31 and has_form(instruction, mnemonic, _FRAMES, amount)):
        raise ProofError("it must take its frame first, and give it back last")
    return replace(instruction, operands=(_STACK, amount - WORD))


def _routine(code: Sequence[Instruction]) -> list[Instruction]:
    """Between its first instruction and its last two, R15 is what rsp would be. One that has no frame needs neither."""
    if not any(each.mnemonic == "call" or _FRAMES.name in registers_of(each) for each in code):
        body, landings = code, range(code[0].offset, code[-1].end)
        rewritten = [*map(_on_the_stack, code)]
    else:
        require(len(code) > 2 and has_form(code[-1], "ret"), "it must end with a return")
        first, *body, last, end = code
        landings = range(first.end, end.offset)
        require(all(each.mnemonic != "ret" for each in body), "it returns without giving back its frame")
        rewritten = [_less_a_word(first, "sub"), *map(_on_the_stack, body), _less_a_word(last, "add"), end]
    require_jumps_within(body, landings)
    return rewritten


def _entry(code: Sequence[Instruction], arity: int) -> list[Instruction]:
    """It must load the workspace's top and each argument as Go passes them, and store its result last.

    The entry that the proofs see has its arguments in registers already, and keeps its stack pointer in rbp.
    """

    def word(index: int) -> MemoryOperand:
        return MemoryOperand(_STACK.name, "", 1, "", WORD * (1 + index), WORD, broadcast=False)

    registers = [_FRAMES, *(ScalarRegister(name, WORD) for name in SYSTEM_V.arguments[:arity])]
    require(len(code) > len(registers) + 3, "it is too short for an entry")
    (top, *loads), body, (result, clear, end) = code[: len(registers)], code[len(registers) : -3], code[-3:]
    are_loaded = all(has_form(code[index], "mov", register, word(index)) for index, register in enumerate(registers))
    require(are_loaded, "it does not load its arguments as Go passes them")
    is_stored = has_form(result, "mov", word(len(registers)), ScalarRegister("rax", WORD))
    require(
        is_stored and has_form(clear, "vzeroupper") and has_form(end, "ret"),
        "it does not give its result as Go takes it",
    )
    require(all(each.mnemonic == "call" or not each.transfer for each in body), "an entry may not jump")
    return [
        replace(top, operands=(_SAVED, _STACK)),
        *(replace(each, mnemonic="nop", operands=()) for each in loads),
        *map(_on_the_stack, body),
        replace(result, operands=(_STACK, _SAVED)),
        clear,
        end,
    ]


AMD64 = GoPort("amd64", r"NOSPLIT\|NOFRAME", {"R_CALL": DISTANCE, "R_PCREL": DISTANCE}, _routine, _entry)
