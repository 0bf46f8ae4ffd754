"""x86-64 in Rust's `global_asm!`. Every entry has System V's calling convention, on Windows too."""

from ..assembly.items import Address, Function, Line, Operand
from ..assembly.rust import RustSyntax, escaped
from .syntax import Gas


class Rust(RustSyntax, Gas):
    targets = (
        'all(target_arch = "x86_64", target_pointer_width = "64", target_feature = "sse2", not(target_env = "sgx"), '
        "not(miri))"
    )
    abi, options = "sysv64", "att_syntax"

    def instruction(self, function: Function, line: Line) -> str:
        return super().instruction(function, Line(escaped(line.mnemonic), line.operands))

    def operand(self, function: Function, operand: Operand) -> str:
        match operand:
            case Address(base, broadcast=lanes, symbolic=True, name=name) if name:
                return f"{self.symbol(base)}+.Lpool.{name}(%rip)" + (f"{{{{1to{lanes}}}}}" if lanes else "")
            case Address(symbolic=False):
                return escaped(super().operand(function, operand))
        return super().operand(function, operand)
