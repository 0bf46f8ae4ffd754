"""Instructions for GAS and for Rust's `global_asm!`. An immediate has no #, which a preprocessor might misread."""

from typing import ClassVar

from ..assembly.emitter import ConstantPool
from ..assembly.formats import MACHO
from ..assembly.items import Address, Function, Label, Line, Operand, Symbol
from ..assembly.rust import RustSyntax
from ..assembly.syntax import CfiUnwinding, GasSyntax
from ..ir.memory import WORD
from ..ir.names import Names


class _CfiDirectives(CfiUnwinding):
    def step(self, function: Function, number: int) -> list[str]:
        step = function.steps[number]
        directive = {
            "sign": ".cfi_window_save",  # the same code as .cfi_negate_ra_state, which older assemblers lack
            "allocate": f".cfi_adjust_cfa_offset {step.amount}",
            "frame": f".cfi_def_cfa_register {step.register}",
            "save": f".cfi_rel_offset {step.register}, {step.amount}",
            "restore": f".cfi_restore {step.register}",
        }[step.kind]
        return [directive]


class Gas(GasSyntax):
    unwindings: ClassVar = {"elf": _CfiDirectives(), "macho": _CfiDirectives()}

    def preamble(self, names: Names, pool: ConstantPool) -> str:
        """Names each constant's offset in the pool."""
        lines: list[str] = []
        offset = 0
        for labels, words in pool.entries():
            lines += (f"\t.set {self.format.label_start}pool.{label}, {offset}" for label in labels)
            offset += WORD * len(words)
        return "\n".join(lines)

    def _address_of(self, register: str, symbol: str) -> str:
        page, rest = (f"{symbol}@PAGE", f"{symbol}@PAGEOFF") if self.format is MACHO else (symbol, f":lo12:{symbol}")
        return f"adrp {register},{page}\n\tadd {register},{register},{rest}"

    def instruction(self, function: Function, line: Line) -> str:
        operands = [self.operand(function, each) for each in line.operands]
        match line.mnemonic, line.operands:
            case "address", (str(register), Address(symbol)):
                return self._address_of(register, self.symbol(symbol))
            case "add", (_, Address()):
                operands[1] = operands[1].strip("[]")
        return f"{line.mnemonic} {','.join(operands)}"

    def operand(self, function: Function, operand: Operand) -> str:
        local = self.format.label_start
        match operand:
            case Address(index=register, symbolic=True, name=name):
                return f"[{register},{local}pool.{name}]"
            case Address(base, offset, name=name, terms=terms):
                return f"[{base},{local}_{name}{terms}]" if name else f"[{base},{offset}]" if offset else f"[{base}]"
            case Label():
                return self.label(function, operand)
            case Symbol(name):
                return self.symbol(name)
        return str(operand)


class Rust(RustSyntax, Gas):
    targets = (
        'all(target_arch = "aarch64", target_endian = "little", target_pointer_width = "64", target_feature = "neon", '
        'not(windows), not(target_os = "uefi"), not(miri))'
    )
    abi, macros = "C", "address_aarch64.rs.j2"

    def _address_of(self, register: str, symbol: str) -> str:
        return f"address {register},{symbol}"
