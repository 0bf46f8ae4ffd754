"""The tables of constants, and what a runtime in Go or Rust is told of each backend.

Every line must be the one that the audit itself would write, but for the values that are the generator's to choose.
"""

import re
import struct
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from ..backends import ASSEMBLED
from ..errors import require
from ..headers.constants import BUFFERS, buffer_size
from ..headers.described import Described
from ..headers.table import COUNT, features_pattern
from ..machine.formats import ARM_64, X86_64
from ..manifest import Manifest, read_stacks
from ..proofs.contracts import Contract
from ..secrecy.contracts import must_report_stack
from .lines import Lines

_WORDS = r"(?:0x[0-9a-f]{1,16}, ?)+"
_COUNTED = ("base_multiples", "ladder_multiples", "ladder_keys", "verdicts_known")  # the table says how many go alone
_GO_ASSEMBLY = "//go:build gc && !purego"
_ADDRESS_MACRO = r"""
#[cfg(target_vendor = "apple")]
macro_rules! define_address {
() => {
".macro address to, symbol\n adrp \\to, \\symbol@PAGE\n add \\to, \\to, \\symbol@PAGEOFF\n.endm"
};
}
#[cfg(not(target_vendor = "apple"))]
macro_rules! define_address {
() => {
".macro address to, symbol\n adrp \\to, \\symbol\n add \\to, \\to, :lo12:\\symbol\n.endm"
};
}
"""


class _RustPort(NamedTuple):
    targets: str
    abi: str
    options: str
    macro: str = ""


_RUST_PORTS = {
    X86_64: _RustPort(
        'all(target_arch = "x86_64", target_pointer_width = "64", target_feature = "sse2", not(target_env = "sgx"), '
        "not(miri))",
        "sysv64",
        "att_syntax",
    ),
    ARM_64: _RustPort(
        'all(target_arch = "aarch64", target_endian = "little", target_pointer_width = "64", target_feature = "neon", '
        'not(windows), not(target_os = "uefi"), not(miri))',
        "C",
        "",
        _ADDRESS_MACRO,
    ),
}


class Told(NamedTuple):
    """What the proof of a backend's assembly takes from its description."""

    features: set[str]
    pool: bytes  # its constants, if they stand in the description


def _words(lines: Lines, count: str) -> bytes:
    words = [int(word, 16) for row in lines.each(_WORDS) for word in row[0].split(",")[:-1]]
    require(len(words) == int(count), f"the table before line {lines.number} does not have the length that it states")
    return struct.pack(f"<{len(words)}Q", *words)


def read_tables(manifest: Manifest) -> dict[str, bytes]:
    lines, tables, name = Lines(manifest.tables_source), {}, rf"({manifest.prefix}_\w+)"
    if manifest.options.language == "go":
        lines.expect(f"package {manifest.prefix}")
        opening, closing = rf"var {name} = \[({COUNT})\]uint64\{{", "}"
    else:
        lines.expect("#![allow(dead_code, non_upper_case_globals)]\n#[repr(C, align(64))]")
        lines.expect("pub struct Table<const N: usize>(pub [u64; N]);")
        opening, closing = rf"pub static {name}: Table<({COUNT})> = Table\(\[", "]);"
    for found in lines.each(opening):
        tables[found[1]] = _words(lines, found[2])
        lines.expect(closing)
    lines.end()
    return tables


def _field(kernel: str) -> str:
    """A bundle has at most one method beside the half method, so its kernels are not told apart."""
    return re.sub(r"_(separate|naf|jsf)$", "", kernel)


def _sizes(backend: Described) -> dict[str, str]:
    sizes = {"lanes": backend.layout.lanes} | {f"{name}_bytes": buffer_size(backend, name) for name in BUFFERS}
    return {"name": f'"{backend.name}"'} | {name: str(size) for name, size in sizes.items() if size}


def _check_fields(lines: Lines, backend: Described, exact: Mapping[str, str], chosen: Mapping[str, str]) -> set[str]:
    """`chosen` has a pattern for each value that is the generator's choice. Gives the features that are asked for."""
    found = {each[1]: each[2] for each in lines.each(r"(\w+): (.*),")}  # neither language allows a field twice
    patterns = {name: re.escape(value) for name, value in exact.items()} | dict(chosen)
    for name in sorted(found.keys() | patterns.keys()):
        is_right = name in found and name in patterns and re.fullmatch(patterns[name], found[name])
        require(is_right, f"{name} of {backend.name} must be {exact.get(name, 'there just if the backend has it')}")
    return {name.lower() for name in re.findall(r"[A-Z][A-Z\d]+", found["features"])}


def _features(backend: Described, start: str) -> str:
    return features_pattern(start) if backend.name in ASSEMBLED else "0"


def _few(backend: Described, opening: str, closing: str) -> dict[str, str]:
    pattern = f"{re.escape(opening)}{COUNT}, {COUNT}{re.escape(closing)}"
    return {f"few_{name}": pattern for name in _COUNTED if name in backend.internal}


def _camel_case(fields: Mapping[str, str]) -> dict[str, str]:
    return {re.sub(r"_(\w)", lambda found: found[1].upper(), name): value for name, value in fields.items()}


def check_go_table(lines: Lines, manifest: Manifest, backend: Described, variable: str) -> set[str]:
    """The proof of each export shows that it takes no more stack than the manifest states."""
    exact = _sizes(backend) | {_field(name): export.symbol for name, export in backend.internal.items()}
    if backend.name in ASSEMBLED:
        exact["stack_bytes"] = str(max(read_stacks(manifest.backends[backend.name]).values(), default=0))
    chosen = {"features": _features(backend, "has"), **_few(backend, "few{", "}")}
    lines.expect(f"var {variable} = kernels{{")
    features = _check_fields(lines, backend, _camel_case(exact), _camel_case(chosen))
    lines.expect("}")
    return features


def check_rust_table(lines: Lines, backend: Described) -> set[str]:
    exact = _sizes(backend)
    for name, (symbol, contract) in backend.internal.items():
        passed = ", ".join([*contract.parameters, *contract.counts])
        result = "" if must_report_stack(name, backend.internal) else "; usize::MAX"
        exact[_field(name)] = f"Some(|{passed}| unsafe {{ {symbol}({passed}){result} }})"
    lines.expect("pub static KERNELS: Kernels = Kernels {")
    chosen = {"features": _features(backend, "cpu::"), **_few(backend, "Few(", ")")}
    features = _check_fields(lines, backend, exact, chosen)
    lines.expect("..Kernels::NONE\n};")
    return features


def _declared(contract: Contract, pointer: str, count: str) -> list[str]:
    return [*(name + pointer for name in contract.parameters), *(name + count for name in contract.counts)]


def read_go_backends(path: Path, manifest: Manifest, backends: list[Described]) -> dict[str, Told]:
    lines = Lines(path)
    told: dict[str, Told] = {}
    lines.expect(f"{_GO_ASSEMBLY}\npackage {manifest.prefix}")
    lines.expect(f"var assembled = []*kernels{{{', '.join(f'&{each.name}Kernels' for each in backends)}}}")
    for backend in backends:
        told[backend.name] = Told(check_go_table(lines, manifest, backend, f"{backend.name}Kernels"), b"")
        for symbol, contract in backend.internal.values():
            parameters = ", ".join(["top pointer", *_declared(contract, " pointer", " int")])
            lines.expect(f"func {symbol}({parameters}) (lowest uintptr)")
    lines.end()
    return told


def _read_rust_module(lines: Lines, prefix: str, backend: Described, port: _RustPort) -> Told:
    lines.expect(
        f"#[cfg({port.targets})]\nmod {backend.name} {{\nuse super::*;\n{port.macro}\ncore::arch::global_asm!("
    )
    text = f'include_str!("{prefix}_{backend.name}.s"),'
    lines.expect(f'define_address!(),\n{text}\n".purgem address",' if port.macro else text)
    while lines.accept(rf"({prefix}_\w+) = sym \1,"):
        pass
    lines.expect(f'options({port.options})\n);\nextern "{port.abi}" {{')
    for name, (symbol, contract) in backend.internal.items():
        result = " -> usize" * must_report_stack(name, backend.internal)
        lines.expect(f"fn {symbol}({', '.join(_declared(contract, ': Pointer', ': usize'))}){result};")
    lines.expect("}")
    if not (opening := lines.accept(rf"static {prefix}_{backend.name}_pool: Table<({COUNT})> = Table\(\[")):
        raise lines.unexpected("the backend's constants")
    pool = _words(lines, opening[1])
    lines.expect("]);")
    features = check_rust_table(lines, backend)
    lines.expect("}")
    return Told(features, pool)


def read_rust_backends(path: Path, manifest: Manifest, backends: list[Described]) -> dict[str, Told]:
    lines = Lines(path)
    told: dict[str, Told] = {}
    groups: dict[_RustPort, list[Described]] = {}
    for backend in backends:
        groups.setdefault(_RUST_PORTS[ASSEMBLED[backend.name].architecture], []).append(backend)
    lines.expect(
        f"""#![allow(non_upper_case_globals, unused_imports)]
        use crate::cpu;
        use crate::kernels::{{Few, Kernels, Pointer}};
        use crate::tables::*;
        pub const HAS_FALLBACK: bool = {str(manifest.options.fallback).lower()};
        #[cfg(not(any({", ".join(port.targets for port in groups)})))]
        pub static ASSEMBLED: &[&Kernels] = &[];"""
    )
    for port, members in groups.items():
        listed = ", ".join(f"&{each.name}::KERNELS" for each in members)
        lines.expect(f"#[cfg({port.targets})]\npub static ASSEMBLED: &[&Kernels] = &[{listed}];")
        told |= {each.name: _read_rust_module(lines, manifest.prefix, each, port) for each in members}
    lines.end()
    return told
