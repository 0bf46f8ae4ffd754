"""The last pass for Go and for Rust: assembly, a fallback in the language, and the tables that describe both."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..assembly.formats import ELF
from ..assembly.instruction_set import InstructionSet
from ..assembly.rust import escaped
from ..ir.program import Export
from ..printers.go import GoPrinter
from ..printers.kernel_table import Few
from ..printers.rust import RustPrinter
from ..printers.templates import render
from .files import contract_reference, files_for_audit, printed_routines, routine_banner, tables_of
from .options import Options
from .target import Target

_METHOD = re.compile(r"_(separate|naf|jsf)$")  # a bundle has at most one of these, so the runtime need not name it


class Entry(NamedTuple):
    """What the runtime is told of one backend, with each field's name in the words of C."""

    target: Target
    sizes: dict[str, int]
    most_alone: dict[str, Few]
    kernels: dict[str, Export]

    @property
    def features(self) -> Sequence[str]:
        return self.target.assembly.features() if self.target.assembly else []


class _RustFunction(NamedTuple):
    banner: list[str]
    symbol: str
    is_entry: bool
    body: str


def _entry(target: Target) -> Entry:
    column = target.column
    sizes = {"lanes": column.lanes} | {f"{name}_bytes": size for name, size in column.buffers.items() if size}
    if target.options.language == "go" and target.assembly:
        sizes["stack_bytes"] = max(map(target.stack, target.exports))
    most_alone = {f"few_{name.removesuffix('_alone')}": most for name, most in column.most_alone.items()}
    return Entry(target, sizes, most_alone, {_METHOD.sub("", name): each for name, each in column.kernels.items()})


def _by_instruction_set(entries: Sequence[Entry]) -> dict[InstructionSet, list[Entry]]:
    groups: dict[InstructionSet, list[Entry]] = {}
    for entry in entries:
        if entry.target.assembly:
            groups.setdefault(entry.target.assembly.instruction_set, []).append(entry)
    return groups


def _camel_case(name: str) -> str:
    return re.sub(r"_(\w)", lambda found: found[1].upper(), name)


def _go_fields(entry: Entry) -> dict[str, object]:
    features = " | ".join(f"has{name.upper()}" for name in entry.features)
    fields: dict[str, object] = {"name": f'"{entry.target.backend.name}"', "features": features or 0, **entry.sizes}
    fields |= {name: f"few{{{whole}, {tail}}}" for name, (whole, tail) in entry.most_alone.items()}
    fields |= {name: entry.target.names.export(export) for name, export in entry.kernels.items()}
    return {_camel_case(name): value for name, value in fields.items()}


def _go_functions(target: Target) -> Iterator[tuple[list[str], str]]:
    assembly = target.assembly
    assert assembly
    syntax = assembly.instruction_set.go(target.names)
    for export in target.exports:
        text = syntax.entry(export, assembly.stack(export.routine), target.backend.registers)
        yield contract_reference(export), text
    for routine, writer in assembly.writers.items():
        yield routine_banner(target, assembly, routine), syntax.routine(writer)


def _go_files(entries: Sequence[Entry], common: dict[str, object]) -> Iterator[tuple[str, str]]:
    printed = [each for each in entries if not each.target.assembly]
    values = {**common, "fields": _go_fields, "type_of": GoPrinter.type_of, "has_both": len(printed) > 1}
    for entry in printed:
        routines = printed_routines(GoPrinter, entry.target)
        yield f"{entry.target.backend.name}.go", render("go/fallback.go", **values, entry=entry, routines=routines)
    for described, assembled in _by_instruction_set(entries).items():
        architecture = described.go.architecture
        for target in (each.target for each in assembled):
            text = render("go/kernels.s", **common, target=target, functions=_go_functions(target))
            yield f"{target.backend.name}_{architecture}.s", text
        yield f"backends_{architecture}.go", render("go/backends.go", **values, entries=assembled)
    yield "tables.go", render("go/tables.go", **common)


def _rust_operands(target: Target) -> list[str]:
    """The names that its assembly takes from Rust."""
    return [*map(target.names.export, target.exports), *target.table_symbols, target.names.local("pool")]


def _rust_functions(target: Target) -> Iterator[_RustFunction]:
    assembly = target.assembly
    assert assembly
    syntax = assembly.instruction_set.rust(_rust_operands(target))
    banners = [(contract_reference(each), assembly.entries[each, ELF].function) for each in target.exports]
    banners += [(routine_banner(target, assembly, it), writer.function) for it, writer in assembly.writers.items()]
    for banner, function in banners:
        yield _RustFunction(
            banner=[*map(escaped, banner)],
            symbol=syntax.symbol(function.symbol),
            is_entry=function.linkage != "local",
            body=syntax.body(function, target.names),
        )


def _rust_files(entries: Sequence[Entry], common: dict[str, object]) -> Iterator[tuple[str, str]]:
    values = {**common, "type_of": RustPrinter.type_of}
    for entry in (each for each in entries if not each.target.assembly):
        routines = printed_routines(RustPrinter, entry.target)
        yield f"{entry.target.backend.name}.rs", render("rust/fallback.rs", **values, entry=entry, routines=routines)
    for target in (each.target for each in entries if each.target.assembly):
        text = render("rust/kernels.s", **common, target=target, functions=_rust_functions(target))
        yield f"{target.backend.name}.s", text
    yield (
        "backends.rs",
        render("rust/backends.rs", **values, groups=_by_instruction_set(entries), operands=_rust_operands),
    )
    yield "tables.rs", render("rust/tables.rs", **common)


def package_files(targets: Sequence[Target], options: Options, opening: Sequence[str]) -> dict[str, str]:
    """`opening` gives the lines of the comment that starts each source file."""
    common = {"prefix": options.prefix, "stamp": opening, "tables": tables_of(targets, options), "options": options}
    files = {"go": _go_files, "rust": _rust_files}[options.language]([*map(_entry, targets)], dict(common))
    return files_for_audit(targets, options) | {f"{options.prefix}_{name}": text for name, text in files}
