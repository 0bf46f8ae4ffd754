"""Unwind information, in the five ways that two syntaxes and three formats need.

GAS has directives for it. NASM has none, so its tables are written out as data that refers to a label `.Un` after
the n-th instruction that changes the frame. They leave the assembler in their own section.
"""

from ..assembly.items import Function, Unwind
from ..assembly.syntax import CfiUnwinding, Unwinding
from ..errors import GeneratorError
from ..ir.memory import WORD
from .entry import CALLEE_SAVED

_DWARF_NUMBERS = {"rbx": 3, "rbp": 6, "rsp": 7, "r12": 12, "r13": 13, "r14": 14, "r15": 15}
_WINDOWS_NUMBERS = {"rbx": 3, "rbp": 5, "rsi": 6, "rdi": 7, "r12": 12, "r13": 13, "r14": 14, "r15": 15}


class CfiDirectives(CfiUnwinding):
    """Offsets are relative. From absolute ones, Clang would derive wrong compact records for Mach-O."""

    def step(self, function: Function, number: int) -> list[str]:
        step = function.steps[number]
        saved = f".cfi_offset %{step.register}, -{step.amount}"
        return {
            "push": [".cfi_adjust_cfa_offset 8", saved] if step.register == "rbp" else [saved],
            "frame": [f".cfi_def_cfa_register %{step.register}"],
            "allocate": [f".cfi_adjust_cfa_offset {step.amount}"],
            "leave": [".cfi_def_cfa %rsp, 8"],
        }[step.kind]


class SehDirectives(Unwinding):
    """Windows recognises an epilogue by its instructions, so only the prologue is described."""

    def opening(self, function: Function, symbol: str) -> list[str]:
        return [f".seh_proc {symbol}", *([] if _prologue(function) else [".seh_endprologue"])]

    def step(self, function: Function, number: int) -> list[str]:
        prologue = _prologue(function)
        if number >= len(prologue):
            return []
        step = prologue[number]
        directive = {
            "push": f".seh_pushreg %{step.register}",
            "frame": f".seh_setframe %{step.register}, 0",
            "allocate": f".seh_stackalloc {step.amount}",
            "vector": f".seh_savexmm %{step.register}, {step.amount}",
        }[step.kind]
        return [directive, *([".seh_endprologue"] if number == len(prologue) - 1 else [])]

    def closing(self, function: Function, symbol: str, shared: str) -> list[str]:
        return [".seh_endproc"]


class EhFrameData(Unwinding):
    """DWARF call frame information: one CIE for the file, and an FDE for each function."""

    def preamble(self, shared: str) -> list[str]:
        return [
            "section .eh_frame progbits alloc noexec nowrite align=8",
            f"{shared}: ; addresses are relative, and a function starts with its return address on top of the stack",
            "dd 20, 0",
            'db 1, "zR", 0, 1, 0x78, 16, 1, 0x1b, 0x0c, 7, 8, 0x90, 1, 0, 0',
        ]

    def step(self, function: Function, number: int) -> list[str]:
        return [f".U{number}:"]

    def closing(self, function: Function, symbol: str, shared: str) -> list[str]:
        lines, length, previous = [], 13, symbol
        for number in range(len(function.steps)):
            code = self._instructions(function, number)
            lines += ["db 4", f"dd .U{number} - {previous}", f"db {_numbers(code)}"]  # advance, and then the step
            length, previous = length + 5 + len(code), f".U{number}"
        padding = -(length + 4) % WORD
        head = [f"dd {length + padding}, $ + 4 - {shared}", f"dd {symbol} - $, .end - {symbol}", "db 0"]
        return ["section .eh_frame", *head, *lines, *([f"times {padding} db 0"] if padding else [])]

    def _instructions(self, function: Function, number: int) -> list[int]:
        step = function.steps[number]
        set_cfa, set_register, set_offset, saved_at = 0x0C, 0x0D, 0x0E, 0x80
        match step.kind:
            case "push":
                saved = [saved_at | _DWARF_NUMBERS[step.register], step.amount // WORD]
                return [set_offset, step.amount, *saved] if step.register == "rbp" else saved
            case "frame":
                return [set_register, _DWARF_NUMBERS[step.register]]
            case "allocate":
                return [set_offset, *_leb128(_depth(function, number))]
        return [set_cfa, _DWARF_NUMBERS["rsp"], WORD]


class WindowsData(Unwinding):
    """A RUNTIME_FUNCTION and an UNWIND_INFO for each function."""

    _LONGEST_PROLOGUE = 24  # steps; more could pass the 255 bytes that the format can count

    def step(self, function: Function, number: int) -> list[str]:
        return [f".U{number}:"] if number < len(_prologue(function)) else []

    def closing(self, function: Function, symbol: str, shared: str) -> list[str]:
        prologue = _prologue(function)
        if len(prologue) > self._LONGEST_PROLOGUE:
            raise GeneratorError(f"the frame of {symbol} is too large for Windows' unwind tables")
        codes = [self._code(step) for step in prologue]
        slots = sum(len(code) + 1 for code in codes) // 2
        size = f".U{len(prologue) - 1} - {symbol}" if prologue else 0
        frame = next((_WINDOWS_NUMBERS[step.register] for step in prologue if step.kind == "frame"), 0)
        return [
            f"section .xdata${symbol} rdata align=8",
            ".unwind:",
            f"db 1, {size}, {slots}, {frame}",
            *(f"db .U{number} - {symbol}, {_numbers(code)}" for number, code in reversed(list(enumerate(codes)))),
            *(["dw 0"] if slots % 2 else []),
            f"section .pdata${symbol} rdata align=4",
            "dd " + ", ".join(f"{each} wrt ..imagebase" for each in (symbol, ".end", ".unwind")),
        ]

    def _code(self, step: Unwind) -> bytes:
        push, allocate_large, allocate_small, set_frame, save_xmm = 0, 1, 2, 3, 8
        match step.kind:
            case "push":
                return bytes([push | (_WINDOWS_NUMBERS[step.register] << 4)])
            case "frame":
                return bytes([set_frame])
            case "vector":
                number = int(step.register.removeprefix("xmm"))
                return bytes([save_xmm | (number << 4)]) + (step.amount // 16).to_bytes(2, "little")
        if step.amount <= 16 * WORD:
            return bytes([allocate_small | ((step.amount // WORD - 1) << 4)])
        return bytes([allocate_large]) + (step.amount // WORD).to_bytes(2, "little")


class CompactUnwindData(Unwinding):
    """Apple's compact records cannot describe a frame that is allocated a page at a time. But the routines leave rbp
    alone, so each is given the record of the entry's frame, and unwinding goes straight to the entry's caller."""

    _RBP_FRAME = 0x0100_0000

    def preamble(self, shared: str) -> list[str]:
        return ["section __LD,__compact_unwind data debug align=8"]

    def closing(self, function: Function, symbol: str, shared: str) -> list[str]:
        count = len(CALLEE_SAVED)  # the format numbers these from 1, and lists them from the lowest address up
        record = self._RBP_FRAME | (count << 16) | sum((count - slot) << (3 * slot) for slot in range(count))
        fields = [f"dq {symbol}", f"dd .end - {symbol}, {record:#x}", "dq 0, 0"]
        return ["section __LD,__compact_unwind", *fields]


def _prologue(function: Function) -> list[Unwind]:
    return [step for step in function.steps if step.kind != "leave" and step.amount >= 0]


def _depth(function: Function, number: int) -> int:
    """The bytes from rsp to the caller's, after a step of a function that has no frame pointer."""
    return WORD + sum(step.amount for step in function.steps[: number + 1])


def _leb128(value: int) -> list[int]:
    return [value] if value < 0x80 else [(value & 0x7F) | 0x80, *_leb128(value >> 7)]


def _numbers(code: bytes | list[int]) -> str:
    return ", ".join(f"{byte:#x}" for byte in code)
