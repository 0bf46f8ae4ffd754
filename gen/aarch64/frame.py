"""A routine's frame, control flow and general registers on AArch64.

Routines take their arguments in x0 to x5, and use no general register above x17. One that calls others signs its
return address, and keeps it with the frame pointer at the bottom of its frame. That also touches the frame's last page.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import ClassVar

from ..assembly.items import Address, Item, Line, Operand, Unwind
from ..assembly.places import BlockPlaces
from ..assembly.routine import PAGE, CompiledBlock, RoutineWriter
from ..assembly.slots import ALIGNMENT, StackRules
from ..ir.memory import FRAME, WORD, Ref
from ..ir.paths import name_of, path_of
from ..machine.instructions import LOAD, POOL, SPILL, STORE, ZERO, Memory, Placed
from .isa import FORMS, PREFETCH

ARGUMENTS = tuple(f"x{number}" for number in range(6))
RECORD = 2 * WORD  # the frame pointer and the return address
# As hints, these assemble everywhere, and do nothing on a CPU that lacks them.
SIGN = Line("hint", (25,), "paciasp")
AUTHENTICATE = Line("hint", (29,), "autiasp")
LANDING_PAD = Line("hint", (34,), "bti c")
_SCRATCH = tuple(f"x{number}" for number in range(16))
_FAR, _OTHER = "x16", "x17"  # for an address that no offset reaches, and for a second temporary
_IMMEDIATES = 1 << 12  # an addition's immediate has 12 bits, which it may shift left by 12
_MOVABLE = 1 << 16  # a move's immediate has 16 bits
_STEP = PAGE - ALIGNMENT  # between two touches: less than a page, since an entry aligns the stack and does not touch it


def moved(register: str, start: Address, note: str = "") -> Iterator[Line]:
    """Sets a register to an address."""
    sign, distance = ("add", start.offset) if start.offset >= 0 else ("sub", -start.offset)
    upper, lower = distance - distance % _IMMEDIATES, distance % _IMMEDIATES
    assert upper < _IMMEDIATES**2
    if upper:
        yield Line(sign, (register, start.base, upper), "" if lower else note)
        start = replace(start, base=register, terms=f"{start.terms}-{upper}")
    if lower and start.name:
        yield Line("add", (register, replace(start, offset=lower)), note)
    elif lower:
        yield Line(sign, (register, start.base, lower), note)
    elif start.base != register:
        yield Line("mov", (register, start.base), note or start.name)


def save_record() -> list[Item]:
    """Stores the frame pointer and the return address at the stack pointer, and points x29 at them."""
    saves = Unwind("save", "x29", 0), Unwind("save", "x30", WORD)
    return [Line("stp", ("x29", "x30", Address("sp"))), *saves, Line("mov", ("x29", "sp"))]


def restore_record() -> list[Item]:
    return [Line("ldp", ("x29", "x30", Address("sp"))), Unwind("restore", "x29"), Unwind("restore", "x30")]


def _is_near(offset: int, size: int) -> bool:
    """Whether a load or a store can encode it: in 9 bits with a sign, or in 12 bits as a multiple of its size."""
    return -256 <= offset < 256 or (offset % size == 0 and 0 <= offset < size * _IMMEDIATES)


class Writer(RoutineWriter):
    stack = StackRules("sp", pushed_bytes=0, record_bytes=RECORD)
    arguments, temporary, call = ARGUMENTS, "x9", "bl"
    jumps: ClassVar = {"always": "b", "zero": "b.eq", "not zero": "b.ne"}

    def take_frame(self) -> None:
        items, size, calls = self.function.items, self.frame.size, bool(self.routine.callees())
        items += [SIGN, Unwind("sign")] * calls
        for done in range(0, size, _STEP):
            amount = min(_STEP, size - done)
            items += [Line("sub", ("sp", "sp", amount)), Unwind("allocate", amount=amount)]
            if size > PAGE // 2 and not (calls and done + amount == size):
                self.line("str", "xzr", Address("sp"), note="touch each page in turn")
        items += save_record() * calls

    def give_back_frame(self) -> None:
        items, calls = self.function.items, bool(self.routine.callees())
        items += restore_record() * calls
        for line in moved("sp", Address("sp", self.frame.size)):
            amount = line.operands[-1]
            assert isinstance(amount, int)
            items += [line, Unwind("allocate", amount=-amount)]
        items += [AUTHENTICATE, Unwind("sign")] * calls

    def _access(self, mnemonic: str, register: str, address: Address, size: int, note: str = "") -> None:
        if not _is_near(address.offset, size):
            plain = Address(address.index or address.base, address.offset) if address.symbolic else address
            self.function.items += moved(_FAR, plain)
            address = Address(_FAR)
        self.line(mnemonic, register, address, note=note)

    def _find(self, register: str, symbol: str, note: str = "") -> None:
        """Each syntax spells this as the two instructions that add a page and an offset to the program counter."""
        self.line("address", register, Address(symbol, symbolic=True), note=note)

    def set(self, register: str, value: Ref | int, role: str = "") -> None:
        items = self.function.items
        if isinstance(value, int):
            self.line("mov", register, value % _MOVABLE, note=role)
            items += moved(register, Address(register, value - value % _MOVABLE))
        elif value.base == FRAME:
            items += moved(register, self.frame.local(path_of(value)), role)
        elif value.base in self.routine.tables:
            self._find(register, self.names.table(value.base), name_of(value))
            items += moved(register, Address(register, value.offset))
        else:
            self._access("ldr", register, self.frame.slot(value.base), WORD, "" if value.offset else role)
            items += moved(register, Address(register, value.offset), f"{role}, in " * bool(role) + name_of(value))

    def load(self, register: str, variable: str) -> None:
        self._access("ldr", register, self.frame.slot(variable), WORD)

    def store(self, variable: str, value: str | int, note: str = "") -> None:
        if isinstance(value, int):
            self.set(self.temporary, value)
        self._access("str", value if isinstance(value, str) else self.temporary, self.frame.slot(variable), WORD, note)

    def advance(self, pointer: str, distance: int, note: str) -> None:
        self.load(self.temporary, pointer)
        self.function.items += moved(self.temporary, Address(self.temporary, distance), note)
        self.store(pointer, self.temporary)

    def count_down(self, counter: str) -> None:
        self.load(self.temporary, counter)
        self.line("subs", self.temporary, self.temporary, 1)
        self.store(counter, self.temporary)

    def test(self, vector: Ref) -> None:
        both = self.temporary
        self.set(both, vector)
        self.line("ldr", _OTHER, Address(both, WORD))
        self.line("ldr", both, Address(both))
        self.line("orr", both, both, _OTHER)
        self.line("cmp", both, 0)

    def block(self, block: CompiledBlock) -> None:
        registers = dict(self.given) if self.frame.in_registers else {}
        spare = (register for register in _SCRATCH if register not in registers.values())
        places, pool = BlockPlaces(block.source, self.vectors.bits // 8), self.names.local("pool")
        sums: dict[tuple[str, str], str] = {}  # the register for each base plus a lane's offset

        def address(memory: Memory) -> Address:
            if memory.base == POOL:
                return Address(pool, memory.offset, registers[POOL], symbolic=True, name=memory.label)
            if memory.base == SPILL:
                return self.frame.spill(memory.offset)
            is_local = memory.base == FRAME
            found = (
                self.frame.local(places.path(memory)) if is_local else Address(registers[memory.base], memory.offset)
            )
            return replace(found, base=sums[memory.base, memory.index]) if memory.index else found

        for base in dict.fromkeys(memory.base for memory in block.addresses() if memory.base not in registers):
            if base == POOL:
                self._find(registers.setdefault(base, next(spare)), pool)
            elif base in self.frame.slots:
                self.load(registers.setdefault(base, next(spare)), base)
        for name, source in block.lane_scalars.items():
            registers[name] = next(spare)
            register = registers[name] if source.size == WORD else "w" + registers[name][1:]
            self._access("ldr", register, address(source), source.size, places.lane_scalar(source))
        for base, index in dict.fromkeys((memory.base, memory.index) for memory in block.addresses() if memory.index):
            sums[base, index] = next(spare)
            self.line("add", sums[base, index], "sp" if base == FRAME else registers[base], registers[index])
        for each in self.with_step_names(block):
            self._instruction(each, address, places.remark(each))

    def _instruction(self, each: Placed, address: Callable[[Memory], Address], remark: str) -> None:
        if memory := each.memory:
            size = memory.size or self.vectors.bits // 8
            register = f"{'d' if size == WORD else 'q'}{each.sources[0] if each.sources else each.result}"
            mnemonic = {LOAD: "ldr", STORE: "str", PREFETCH: "prfm"}[each.opcode]
            self._access(mnemonic, "pldl2keep" if each.opcode is PREFETCH else register, address(memory), size, remark)
            return
        form, numbers = FORMS[each.opcode], (each.result, *each.sources[each.opcode.tied :])
        operands: list[Operand] = [f"v{n}.{it}" for n, it in zip(numbers, form.arrangements.split(), strict=True)]
        if (immediate := 0 if each.opcode is ZERO else each.immediate) is not None:
            operands.append(immediate)
        self.line(form.mnemonic, *operands, note=remark)
