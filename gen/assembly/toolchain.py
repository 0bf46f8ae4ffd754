"""Instructions that some assemblers still in use do not know. A build with one of those leaves the backend out."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Toolchain:
    """The oldest versions that will do."""

    binutils: str
    nasm: tuple[int, int, int]
    clang: int
    gcc: int  # a preprocessor cannot see the assembler's version, so that of the GCC which came with it stands in

    def __str__(self) -> str:
        return f"Clang {self.clang}, GCC {self.gcc} with binutils {self.binutils}, or NASM {self.nasm_version}"

    @property
    def condition(self) -> str:
        """For a C preprocessor. Clang calls itself GCC 4."""
        return f"(__GNUC__ >= {self.gcc} || (defined(__clang__) && __clang_major__ >= {self.clang}))"

    @property
    def nasm_version(self) -> str:
        return "{}.{:02}.{:02}".format(*self.nasm)

    @property
    def nasm_id(self) -> str:
        return f"0x{bytes(self.nasm).hex()}00"
