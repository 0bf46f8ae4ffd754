"""What an assembled object tells the linker. Any of it can change a whole program without being called."""

import re
from collections.abc import Collection

from ..errors import ProofError, require
from .architectures import ARCHITECTURES
from .formats import Contents, Section, Symbol

_STACK_NOTE, _PROPERTY_NOTE = ".note.GNU-stack", ".note.gnu.property"
_FOR_TOOLS = re.compile(r"(\.(symtab|strtab|shstrtab|comment|llvm_addrsig)|\.(rela|debug_).*)?")


def _check_symbol(symbol: Symbol, tables: Collection[str]) -> None:
    """`link` refuses weak symbols and exported data, and each export of code needs a contract."""
    if symbol.undefined:
        require(symbol.name in tables, f"it asks the linker for {symbol.name}, which is no table")
    elif symbol.exported and not symbol.section:
        raise ProofError(f"it exports {symbol.name}, which is not code")


def _check_visibility(symbol: Symbol, internal: Collection[str]) -> None:
    if symbol.name in internal:
        require(symbol.hidden, f"{symbol.name} is not hidden, so another library could take its place")
    else:
        require(not symbol.hidden, f"{symbol.name} is hidden, so a shared library would lack it")


def _only(sections: Collection[Section], name: str, without_it: str) -> Section:
    found = [section for section in sections if section.name == name]
    require(len(found) == 1, f"it needs one section {name}, or else {without_it}")
    return found[0]


def _check_notes(contents: Contents, exports: Collection[Symbol]) -> None:
    """A linker gives a program a protection only if every object asks for it."""
    hardening = ARCHITECTURES[contents.architecture].hardening
    stack = _only(contents.unloaded, _STACK_NOTE, "a program's stack is executable")
    require(not stack.executable, f"its {_STACK_NOTE} makes a program's stack executable")
    properties = _only(contents.sections, _PROPERTY_NOTE, "a program loses its protection of jumps and returns")
    right = (
        properties.is_note and properties.alignment == 8 and re.fullmatch(hardening.note, properties.data, re.DOTALL)
    )
    require(right, f"its {_PROPERTY_NOTE} does not say just that it works with {hardening.words}")
    for symbol in exports:
        is_marked = symbol.section and symbol.section.data.startswith(hardening.landing_pad, symbol.offset)
        require(
            is_marked,
            f"{symbol.name} does not start with {hardening.landing_pad_name}, so a call through a pointer may fault",
        )
    for section in contents.sections:
        is_note = section.is_note or section.name.startswith(".note")
        require(section is properties or not is_note, f"it may not have a note {section.name}")
    for section in contents.unloaded:
        require(section is stack or _FOR_TOOLS.fullmatch(section.name), f"it may not have a section {section.name}")


def check_linkage(contents: Contents, object_format: str, tables: Collection[str], internal: Collection[str]) -> None:
    """`internal` has the exports that are for the runtime alone. COFF has no visibility, and only ELF has notes."""
    exports = [symbol for symbol in contents.symbols if symbol.exported and symbol.section]
    for symbol in contents.symbols:
        _check_symbol(symbol, tables)
    for symbol in exports if object_format != "coff" else ():
        _check_visibility(symbol, internal)
    if object_format == "elf":
        _check_notes(contents, exports)
