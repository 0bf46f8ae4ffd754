"""A routine's frame, control flow and general registers on x86-64.

Routines take their arguments in rdi, rsi, rdx, rcx, r8 and r9, and preserve only rsp and rbp.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import ClassVar

from ..assembly.items import Address, Operand, Unwind
from ..assembly.places import BlockPlaces
from ..assembly.routine import PAGE, CompiledBlock, RoutineWriter
from ..assembly.slots import StackRules
from ..ir.block import QUAD
from ..ir.memory import FRAME, WORD, Ref
from ..ir.paths import name_of, path_of
from ..machine.instructions import POOL, SPILL, Memory, Placed
from .isa import ENCODINGS

ARGUMENTS = ("rdi", "rsi", "rdx", "rcx", "r8", "r9")
SCRATCH = (*ARGUMENTS, "rax", "r10", "r11", "rbx", "r12", "r13", "r14", "r15")


def low_half(register: str) -> str:
    return register + "d" if register[1].isdigit() else "e" + register[1:]


class Writer(RoutineWriter):
    stack = StackRules("rsp", pushed_bytes=WORD, record_bytes=0)
    arguments, temporary, call = ARGUMENTS, "rax", "call"
    jumps: ClassVar = {"always": "jmp", "zero": "jz", "not zero": "jnz"}

    def take_frame(self) -> None:
        for done in range(0, self.frame.size, PAGE):
            amount = min(PAGE, self.frame.size - done)
            self.line("sub", "rsp", amount)
            self.function.items.append(Unwind("allocate", amount=amount))
            if self.frame.size > PAGE // 2:
                self.line("mov", Address("rsp"), "eax", note="touch each page in turn")

    def give_back_frame(self) -> None:
        if self.frame.size:
            self.line("add", "rsp", self.frame.size)
            self.function.items.append(Unwind("allocate", amount=-self.frame.size))

    def set(self, register: str, value: Ref | int, role: str = "") -> None:
        if isinstance(value, int):
            self.line("mov", low_half(register), value, note=role)
        elif value.base == FRAME:
            self.line("lea", register, self.frame.local(path_of(value)), note=role)
        elif value.base in self.routine.tables:
            terms = f"{value.offset:+}" if value.offset else ""
            table = Address(self.names.table(value.base), value.offset, symbolic=True, terms=terms)
            self.line("lea", register, table, note=name_of(value))
        elif value.offset:
            self.line("mov", register, self.frame.slot(value.base))
            self.line("add", register, value.offset, note=f"{role}, in " * bool(role) + name_of(value))
        else:
            self.line("mov", register, self.frame.slot(value.base), note=role)

    def load(self, register: str, variable: str) -> None:
        self.line("mov", register, self.frame.slot(variable))

    def store(self, variable: str, value: str | int, note: str = "") -> None:
        self.line("mov", self.frame.slot(variable), value, note=note)

    def advance(self, pointer: str, distance: int, note: str) -> None:
        self.line("add", self.frame.slot(pointer), distance, note=note)

    def count_down(self, counter: str) -> None:
        self.line("sub", self.frame.slot(counter), 1)

    def test(self, vector: Ref) -> None:
        self.set("rax", vector)
        register = self.vector(0)
        self.line(self.spell("load"), register, Address("rax"))
        if self.vectors.masks:
            self.line("vptestmq", "k1", register, register)
            self.line("kortestw", "k1", "k1")
        else:
            self.line("vptest", register, register)

    def vector(self, number: int, size: int = 0) -> str:
        return {16: "xmm", 32: "ymm", 64: "zmm"}[size or self.vectors.bits // 8] + str(number)

    def spell(self, name: str) -> str:
        return ENCODINGS[self.vectors.encoding].spellings.get(name, name)

    def block(self, block: CompiledBlock) -> None:
        registers = dict(self.given) if self.frame.in_registers else {}
        spare = (register for register in SCRATCH if register not in registers.values())
        places = BlockPlaces(block.source, self.vectors.bits // 8)
        lanes = QUAD if block.source.first_quad else self.vectors.lanes

        def address(memory: Memory) -> Address:
            broadcast = lanes if memory.broadcast else 0
            if memory.base == POOL:
                pool = self.names.local("pool")
                return Address(pool, memory.offset, broadcast=broadcast, symbolic=True, name=memory.label)
            if memory.base == SPILL:
                return self.frame.spill(memory.offset)
            index = registers[memory.index] if memory.index else None
            if memory.base != FRAME:
                return Address(registers[memory.base], memory.offset, index, broadcast=broadcast)
            local = self.frame.local(places.path(memory))
            return replace(local, index=index, broadcast=broadcast) if index or broadcast else local

        for memory in block.addresses():
            if memory.base in self.frame.slots and memory.base not in registers:
                registers[memory.base] = next(spare)
                self.load(registers[memory.base], memory.base)
        for name, source in block.lane_scalars.items():
            registers[name] = register = next(spare)
            target = register if source.size == WORD else low_half(register)
            self.line("mov", target, address(source), note=places.lane_scalar(source))
        self.used_registers.update(registers.values())
        for each in self.with_step_names(block):
            self.instruction(each, lanes, address, places.remark(each))

    def instruction(self, each: Placed, lanes: int, address: Callable[[Memory], Address], remark: str) -> None:
        """It works on so many lanes. A result is stored whole, with the zeros that a narrow instruction leaves."""
        name, memory = each.opcode.name, each.memory
        size = memory.size if memory and name in {"load", "store"} else 0
        is_result = memory and name == "store" and memory.base != SPILL
        size = size or WORD * (self.vectors.lanes if is_result else lanes)
        operands: list[Operand] = [
            self.vector(source, size) if isinstance(source, int) else address(source)
            for source in each.sources[each.opcode.tied :]
        ]
        if name == "vinserti128" and isinstance(half := each.sources[-1], int) and not memory:
            operands[-1] = self.vector(half, self.vectors.bits // 16)
        if each.result is not None:
            operands = [self.vector(each.result, size), *operands] * (3 if name == "zero" else 1)
        if memory and memory.broadcast:
            name, memory = "vpbroadcastq", replace(memory, broadcast=False)
        if memory:
            operands.insert(0 if each.result is None else len(operands), address(memory))
        self.line(self.spell(name), *operands, *([] if each.immediate is None else [each.immediate]), note=remark)
