"""The functions that C calls. AAPCS64 and Apple's variant of it agree on all that these do."""

from collections.abc import Collection

from ..assembly.formats import Format
from ..assembly.items import Address, Function, Line, Symbol, Unwind
from ..assembly.slots import ALIGNMENT
from ..ir.captions import summary
from ..ir.memory import WORD
from ..ir.program import Export
from .frame import AUTHENTICATE, LANDING_PAD, RECORD, SIGN, moved, restore_record, save_record

_SAVED = {f"d{number}": RECORD + WORD * index for index, number in enumerate(range(8, 16))}  # with their offsets
_ROOM = RECORD + WORD * len(_SAVED)


def write_entry(
    function: Function, format_: Format, symbol: str, export: Export, clobbered: Collection[str], routine_stack: int
) -> int:
    """Fills in the function, and gives the most stack that a call of it takes."""
    items, names = function.items, list(_SAVED)
    pairs = list(zip(names[::2], names[1::2], strict=True))
    items += [LANDING_PAD, SIGN, Unwind("sign"), Line("sub", ("sp", "sp", _ROOM)), Unwind("allocate", amount=_ROOM)]
    items += [*save_record(), Unwind("frame", "x29")]
    for pair in pairs:
        items.append(Line("stp", (*pair, Address("sp", _SAVED[pair[0]]))))
        items += (Unwind("save", register, _SAVED[register]) for register in pair)
    items.append(Line("and", ("sp", "x29", -ALIGNMENT)))
    items.append(Line("bl", (Symbol(symbol),), summary(export.routine, [it.name for it in export.routine.parameters])))
    if export.reports_stack:
        items += moved("x0", Address("sp", -routine_stack), "the lowest address that the call has used")
    items += [Line("mov", ("sp", "x29")), Unwind("frame", "sp")]
    for pair in pairs:
        items += [Line("ldp", (*pair, Address("sp", _SAVED[pair[0]]))), *(Unwind("restore", each) for each in pair)]
    items += [*restore_record(), Line("add", ("sp", "sp", _ROOM)), Unwind("allocate", amount=-_ROOM)]
    items += [AUTHENTICATE, Unwind("sign"), Line("ret")]
    return _ROOM + ALIGNMENT - WORD + routine_stack
