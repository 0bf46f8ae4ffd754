"""The functions that C calls: each turns the platform's calling convention into the routines' own."""

from collections.abc import Collection, Sequence

from ..assembly.formats import COFF, MACHO, Format
from ..assembly.items import Address, Function, Item, Line, Symbol, Unwind
from ..assembly.slots import ALIGNMENT
from ..ir.captions import summary
from ..ir.memory import WORD
from ..ir.program import Export
from .frame import ARGUMENTS

CALLEE_SAVED = ("rbx", "r12", "r13", "r14", "r15")
_WINDOWS_ARGUMENTS = ("rcx", "rdx", "r8", "r9")
_WINDOWS_VECTORS = tuple(f"xmm{number}" for number in range(6, 16))
_XMM_BYTES = 16


def write_entry(
    function: Function, format_: Format, symbol: str, export: Export, clobbered: Collection[str], routine_stack: int
) -> int:
    """Fills in the function, and gives the most stack that a call of it takes, with its return address.

    For Mach-O every entry has the same frame, which lets one compact unwind record fit every routine below them.
    """
    saved = [register for register in CALLEE_SAVED if register in clobbered or format_ is MACHO]
    arguments = [each.name for each in export.routine.parameters]
    call = [
        Line("and", ("rsp", -ALIGNMENT)),
        Line("call", (Symbol(symbol),), summary(export.routine, arguments)),
        Line("vzeroupper"),
    ]
    if export.reports_stack:
        function.slots["stack_bottom"] = -routine_stack
        bottom = Address("rsp", -routine_stack, name="stack_bottom")
        call.append(Line("lea", ("rax", bottom), "the lowest address that the call has used"))
    function.items.append(Line("endbr64"))
    if format_ is COFF:
        frame = _windows(function, ["rbp", "rdi", "rsi", *saved], call, arguments)
    else:
        frame = _system_v(function.items, saved, call)
    return frame + ALIGNMENT - WORD + routine_stack


def _push(registers: Sequence[str], depth: int) -> list[Item]:
    """`depth` is the number of words on the stack already, with the return address."""
    return [
        item
        for words, register in enumerate(registers, depth + 1)
        for item in (Line("push", (register,)), Unwind("push", register, words * WORD))
    ]


def _leave(offset: int, registers: Sequence[str]) -> list[Item]:
    pops = [Line("pop", (register,)) for register in reversed(registers)]
    return [Line("lea", ("rsp", Address("rbp", offset))), *pops, Unwind("leave", "rbp"), Line("ret")]


def _system_v(items: list[Item], saved: Sequence[str], call: Sequence[Line]) -> int:
    items += [*_push(["rbp"], 1), Line("mov", ("rbp", "rsp")), Unwind("frame", "rbp"), *_push(saved, 2)]
    items += [*call, *_leave(-WORD * len(saved), ["rbp", *saved])]
    return (2 + len(saved)) * WORD


def _windows(function: Function, saved: Sequence[str], call: Sequence[Line], arguments: Sequence[str]) -> int:
    """The prologue and the epilogue have the only shapes that Windows' unwinder accepts."""
    items = function.items
    pushed = (1 + len(saved)) * WORD
    room = len(_WINDOWS_VECTORS) * _XMM_BYTES + pushed % _XMM_BYTES
    homes = {
        register: Address("rbp", index * _XMM_BYTES, name="saved_xmm", terms=f"+{index}*{_XMM_BYTES}")
        for index, register in enumerate(_WINDOWS_VECTORS)
    }
    function.slots["saved_xmm"] = 0
    items += [*_push(saved, 1), Line("sub", ("rsp", room)), Unwind("allocate", amount=room)]
    items += [Line("mov", ("rbp", "rsp")), Unwind("frame", "rbp")]
    for register, home in homes.items():
        items += [Line("vmovdqu", (home, register)), Unwind("vector", register, home.offset)]
    for index, (register, name) in enumerate(zip(ARGUMENTS, arguments, strict=False)):
        if index < len(_WINDOWS_ARGUMENTS):
            items.append(Line("mov", (register, _WINDOWS_ARGUMENTS[index]), name))
        else:
            function.slots[name] = room + pushed + index * WORD
            items.append(Line("mov", (register, Address("rbp", function.slots[name], name=name))))
    items += [*call, *(Line("vmovdqu", (register, home)) for register, home in homes.items())]
    items += _leave(room, saved)
    return pushed + room
