"""Go's assembly for arm64, as the same code with its frames on the stack.

Go's kernels keep their frames in a workspace that R26 points into, so R26 is read as the stack pointer. Go's assembler
starts and ends each function that calls others with code that keeps the return address on the real stack, which nothing
else may touch. In their place, the proofs see the return address kept in the frame, in a word that it leaves unused.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from ..errors import require
from ..machine.aarch64 import AAPCS64
from ..machine.aarch64.decoding import SIZE, decode_word
from ..machine.fields import BRANCH, PAGE_PAIR
from ..machine.instructions import STACK_POINTER, Instruction, MemoryOperand, ScalarRegister, Transfer
from ..machine.terms import WORD
from .go_assembly import GoPort, has_form, registers_of, require_jumps_within, with_stack_pointer

_FRAMES = ScalarRegister("x26", WORD)
_GOS_OWN = {STACK_POINTER, "x28", "x29", "x30"}  # x28 points to the goroutine
_FIRST_ARGUMENT = 24  # bytes above the real stack pointer


def _code(*words: int) -> list[Instruction]:
    return [decode_word(word.to_bytes(SIZE, "little")) for word in words]


(_NOP,) = _code(0xD503201F)
_PROLOGUE = _code(0xF81F0FFE, 0xF81F83FD, 0xD10023FD)  # str x30,[sp,-16]!; stur x29,[sp,-8]; sub x29,sp,8
_EPILOGUES = (
    _code(0xA97FFBFD, 0x910043FF, 0xD65F03C0),  # ldp x29,x30,[sp,-8]; add sp,sp,16; ret
    _code(0xF85F83FD, 0xF84107FE, 0xD65F03C0),  # ldur x29,[sp,-8]; ldr x30,[sp],16; ret
)
_SAVE, _RESTORE = _code(0xF90007FE, 0xF94007FE)  # str x30,[sp,8]; ldr x30,[sp,8]
_ENTER = _code(0xD10043FF, 0xA9007BFD, 0x910003FD)  # sub sp,sp,16; stp x29,x30,[sp]; mov x29,sp
_LEAVE = _code(0x910003BF, 0xA9407BFD, 0x910043FF)  # mov sp,x29; ldp x29,x30,[sp]; add sp,sp,16


def _on_the_stack(instruction: Instruction) -> Instruction:
    is_apart = _GOS_OWN.isdisjoint(registers_of(instruction)) and instruction.mnemonic not in ("paciasp", "autiasp")
    require(is_apart, "it uses Go's own stack")
    return with_stack_pointer(instruction, _FRAMES.name)


def _in_place_of(old: Sequence[Instruction], new: Sequence[Instruction]) -> list[Instruction]:
    """With as many instructions that do nothing before them as it takes."""
    padded = [*[_NOP] * (len(old) - len(new)), *new]
    return [replace(each, offset=place.offset) for place, each in zip(old, padded, strict=True)]


def _without_padding(code: Sequence[Instruction]) -> Sequence[Instruction]:
    return code[: len(code) - len([*takewhile(lambda each: each.mnemonic == "udf #", code[::-1])])]


def _inside(code: Sequence[Instruction]) -> Sequence[Instruction]:
    """What lies between Go's prologue and its epilogue."""
    bare = [replace(each, offset=0) for each in code]
    require(len(code) > 6 and bare[:3] == _PROLOGUE and bare[-3:] in _EPILOGUES, "it does not save its return address")
    return code[3:-3]


def _moves_frames(mnemonic: str, code: Sequence[Instruction]) -> list[Instruction]:
    """The first instructions, for as long as they do that."""
    return [*takewhile(lambda each: (each.mnemonic, each.operands[:2]) == (mnemonic, (_FRAMES, _FRAMES)), code)]


def _routine(padded: Sequence[Instruction]) -> list[Instruction]:
    code = _without_padding(padded)
    if not any(each.transfer is Transfer.CALL for each in code):
        body, landings = code, range(code[0].offset, code[-1].end)
        rewritten = [*map(_on_the_stack, code)]
    else:
        inside = _inside(code)
        take, give_back = _moves_frames("sub x x #", inside), _moves_frames("add x x #", inside[::-1])[::-1]
        body = inside[len(take) : len(inside) - len(give_back)]
        require(take and give_back and body, "it must take its frame first, and give it back last")
        require(all(each.transfer is not Transfer.RETURN for each in body), "it returns without giving back its frame")
        landings = range(body[0].offset, body[-1].end + 1)
        rewritten = [
            *_in_place_of([*code[:3], *take], [*map(_on_the_stack, take), _SAVE]),
            *map(_on_the_stack, body),
            *_in_place_of([*give_back, *code[-3:-1]], [_RESTORE, *map(_on_the_stack, give_back)]),
            code[-1],
        ]
    require_jumps_within(body, landings)
    return rewritten


def _entry(padded: Sequence[Instruction], arity: int) -> list[Instruction]:
    """It must load the workspace's top and each argument as Go passes them, and store its result last.

    The entry that the proofs see has its arguments in registers already, and keeps its stack pointer in x29.
    """

    def word(index: int) -> MemoryOperand:
        return MemoryOperand(STACK_POINTER, "", 1, "", _FIRST_ARGUMENT + WORD * index, 0, broadcast=False)

    code = _without_padding(padded)
    registers, inside = [_FRAMES, *(ScalarRegister(name, WORD) for name in AAPCS64.arguments[:arity])], _inside(code)
    require(len(inside) > len(registers) + 1, "it is too short for an entry")
    loads, body, result = inside[: len(registers)], inside[len(registers) : -1], inside[-1]
    are_loaded = all(has_form(loads[index], "ldr x []", each, word(index)) for index, each in enumerate(registers))
    require(are_loaded, "it does not load its arguments as Go passes them")
    is_stored = has_form(result, "str x []", ScalarRegister(AAPCS64.result, WORD), word(len(registers)))
    require(is_stored, "it does not give its result as Go takes it")
    require(all(each.transfer in (None, Transfer.CALL) for each in body), "an entry may not jump")
    return [
        *_in_place_of([*code[:3], *loads], _ENTER),
        *map(_on_the_stack, body),
        *_in_place_of([result, *code[-3:-1]], _LEAVE),
        code[-1],
    ]


ARM64 = GoPort("arm64", "NOSPLIT", {"R_CALLARM64": BRANCH, "R_ADDRARM64": PAGE_PAIR}, _routine, _entry)
