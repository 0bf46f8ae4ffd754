"""The object formats that assembly can be written for. Each brings its platform's calling convention."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Format:
    name: str
    platforms: str
    nasm_name: str
    file_tag: str  # stands between the backend's name and the suffix
    symbol_start: str  # what a C compiler puts before each name
    label_start: str  # marks a label that GAS keeps out of the object


ELF = Format("elf", "Linux and the BSDs", "elf64", "", "", ".L")
MACHO = Format("macho", "macOS", "macho64", "_macho", "_", "L")
COFF = Format("coff", "Windows", "win64", "_coff", "", ".L")
FORMATS = {each.name: each for each in (ELF, MACHO, COFF)}
