"""What PREFIX_backends.h must tell the runtime: the tables, the constants, each backend's entry, and its kernels."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from ..backends import ASSEMBLED, PRINTED, fills_quad
from ..errors import ProofError, failing_at, require
from ..formulas.domain import Domain
from ..manifest import Manifest
from ..proofs.contracts import Contract
from ..secrecy.contracts import WIPE, must_report_stack
from ..texts.dispatcher import Fields, read_table
from ..texts.headers import Headers
from ..texts.lines import read
from ..texts.statements import Expected
from ..theorem import hashing
from .constants import BUFFERS, buffer_size, kernel_constants, macros, scheme_constants
from .described import Described
from .kernels import prototype

_FEATURES = ("AVX2", "FMA", "AVX512F", "AVX512DQ", "AVX512BW", "AVX512VL", "AVX512IFMA", "AVXIFMA", "ASIMD")
ALONE = "_alone"  # ends the name of a kernel's twin for one item
_WIDEST_LAST = (*PRINTED, "neon", "avx2", "avx512", "avxifma", "ifma")
_METHODS = ("half", "separate", "naf", "jsf")
_IN_QUADS = "verdicts_half_alone"  # it needs four lanes
_UNCOUNTED = (_IN_QUADS, "base_points_alone")  # for any other twin, the table says how many items go alone
COUNT = r"(?:0|[1-9]\d{0,8})"  # a pattern for a number in a table
_OPENING = """
#include <stddef.h>
#include "{p}_kernels.h"
#ifdef __cplusplus
extern "C" {{
#elif defined(__GNUC__) && !defined(_WIN32)
#pragma GCC visibility push(hidden)
#endif
"""
_CLOSING = """
#ifdef __cplusplus
}
#elif defined(__GNUC__) && !defined(_WIN32)
#pragma GCC visibility pop
#endif
"""


class _Signature(NamedTuple):
    declared: list[str]
    passed: list[str]

    @classmethod
    def of(cls, contract: Contract) -> "_Signature":
        names = list(contract.parameters)
        pointers = [f"{'' if name in contract.outputs else 'const '}void *{name}" for name in names]
        return cls([*pointers, *(f"size_t {name}" for name in contract.counts)], [*names, *contract.counts])


def _commas(words: Iterable[str]) -> str:
    return ", ".join(words)


def _lines(opening: str, lines: Iterable[str], closing: str) -> str:
    return "\n".join([opening, *lines, closing])


def _check_order(names: Sequence[str]) -> None:
    """The runtime falls back on the first, and takes the last that the CPU has. A CPU model may prefer any in SIMD."""
    preferred = names[-1] if names[-1] in ASSEMBLED else None
    right = sorted(names, key=lambda name: (name == preferred, _WIDEST_LAST.index(name)))
    require(names[0] == "portable", "the first backend must be portable, which every build has")
    require(list(names) == right, f"the backends must be in the order {_commas(right)}")


def features_pattern(start: str) -> str:
    """For the features that a backend asks of the CPU, where each one's name has this start."""
    feature = f"{start}(?:{'|'.join(_FEATURES)})"
    return rf"{feature}(?: \| {feature})*"


def twin_for_packs(kernel: str) -> str | None:
    """The kernel that does for whole packs what this one does for one item. A runtime that calls this needs that."""
    return kernel.removesuffix(ALONE) if kernel.endswith(ALONE) else None


def _is_called(manifest: Manifest, backend: Described, kernel: str) -> bool:
    """It spreads no item over fewer than four lanes. Without a fallback, the backend in C only hashes and wipes."""
    is_helper = backend.name not in ASSEMBLED and not manifest.options.fallback
    if is_helper and not (manifest.folder / f"{manifest.prefix}_choice.c").exists():
        return kernel in (hashing.KERNEL, WIPE)
    return kernel != _IN_QUADS or fills_quad(backend.name)


def _kernels(manifest: Manifest, backends: Sequence[Described]) -> dict[str, Contract]:
    """Those of any backend. The runtime calls them without a test for NULL."""
    kernels = {name: export.contract for backend in backends for name, export in backend.internal.items()}
    for backend in backends:
        for name in kernels:
            if name not in backend.internal and _is_called(manifest, backend, name):
                raise ProofError(f"{backend.name} lacks {name}, which the runtime calls")
    return kernels


def _methods(kernels: Collection[str]) -> list[str]:
    return [method for method in _METHODS if f"verdicts_{method}" in kernels]


class _Table:
    """Writes the part of the header that a curve's runtime needs."""

    def __init__(self, manifest: Manifest, headers: Headers, domain: Domain, backends: Sequence[Described]) -> None:
        self.headers, self.domain, self.backends = headers, domain, backends
        self.prefix, self.upper = headers.prefix, headers.prefix.upper()
        self.small = manifest.options.small
        self.chosen = read_table(headers)
        self.kernels = _kernels(manifest, backends)
        if self.kernels:
            _check_order([backend.name for backend in backends])
        self.reporting = {name for name in self.kernels if must_report_stack(name, self.kernels)}
        self.twins = [name for name in self.kernels if name.endswith(ALONE) and name not in _UNCOUNTED]
        self.twins.sort(key=lambda name: headers.text.find(f"_few {name};"))

    def _choice(self, backend: str, field: str, pattern: str) -> str:
        """A value that is the generator's to choose, among those that fit the pattern."""
        value = self.chosen.get(backend, {}).get(field, "")
        if not re.fullmatch(pattern, value):
            raise ProofError(f"{self.headers.backends.path.name}: {backend} has no valid .{field} in the table")
        return value

    def _entry(self, backend: Described) -> Fields:
        """`AssemblyAudit` holds the instructions to the features."""
        name, features = backend.name, features_pattern(f"{self.upper}_CPU_")
        methods = "|".join(_methods(backend.internal) or _METHODS[:1]).upper()
        fields = {
            "name": f'"{name}"',
            "lanes": str(backend.layout.lanes),
            "features": self._choice(name, "features", features) if name in ASSEMBLED else "0",
            "method": self._choice(name, "method", rf"{self.upper}_(?:{methods})"),
            "index": f"{self.upper}_AT_{name.upper()}",
        }
        for twin in self.twins:
            if twin in backend.internal:
                fields[twin] = self._choice(name, twin, rf"\{{{COUNT}, {COUNT}\}}")
        sizes = {buffer: buffer_size(backend, buffer) for buffer in BUFFERS}
        return fields | {f"{buffer}_bytes": str(size) for buffer, size in sizes.items() if size}

    def _constants(self) -> Iterator[str]:
        upper = self.upper
        yield from (f"#define {upper}_{name} {value}" for name, value in macros(self.domain))
        constants = scheme_constants(self.domain)
        constants |= kernel_constants(self.domain, self.backends, small=self.small)
        yield _lines("enum {", (f"{upper}_{name} = {value}," for name, value in constants.items()), "};")

    def _types(self) -> Iterator[str]:
        prefix, upper = self.prefix, self.upper
        methods = _commas(f"{upper}_{name.upper()}" for name in (*_METHODS, "methods"))
        yield f"typedef enum {{ {methods} }} {prefix}_method;"
        yield f"typedef struct {{\nsize_t whole, tail;\n}} {prefix}_few;"
        members = [
            "const char *name;",
            "size_t lanes;",
            "unsigned features;",
            f"{prefix}_method method;",
            "size_t index;",
            f"struct {prefix}_stack_watch *watch;",
            *(f"{prefix}_few {twin};" for twin in self.twins),
            *(f"size_t {buffer}_bytes;" for buffer in BUFFERS),
        ]
        yield _lines("typedef struct {", members, f"}} {prefix}_kernels;")
        yield f"extern const {prefix}_kernels {prefix}_backends[];"
        yield f"extern const char *const {prefix}_method_names[{upper}_METHODS];"

    def _result(self, kernel: str) -> str:
        return "uintptr_t" if kernel in self.reporting else "void"

    def _prototypes(self) -> Iterator[str]:
        for backend in self.backends:
            yield f"#ifdef {self.upper}_HAS_{backend.name.upper()}"
            for kernel, export in backend.internal.items():
                yield prototype(export.symbol, _Signature.of(export.contract).declared, self._result(kernel))
            yield "#endif"

    def _array(self, kernel: str) -> str:
        declared = _Signature.of(self.kernels[kernel]).declared
        return f"{self._result(kernel)} (*const {self.prefix}_each_{kernel}[])({_commas(declared) or 'void'})"

    def _function(self, name: str, parameters: Sequence[str], body: Iterable[str]) -> str:
        declared = _commas([f"const {self.prefix}_kernels *backend", *parameters])
        macro = f"#define {self.upper}_HAS_KERNEL_{name.upper()} 1"
        return _lines(f"{macro}\nstatic inline void {self.prefix}_call_{name}({declared}) {{", body, "}")

    def _calls(self) -> Iterator[str]:
        if self.reporting:
            yield f"void {self.prefix}_note_stack(struct {self.prefix}_stack_watch *watch, uintptr_t lowest);"
        for kernel, contract in self.kernels.items():
            declared, passed = _Signature.of(contract)
            call = f"{self.prefix}_each_{kernel}[backend->index]({_commas(passed)})"
            if kernel in self.reporting:
                call = f"{self.prefix}_note_stack(backend->watch, {call})"
            yield f"extern {self._array(kernel)};"
            yield self._function(kernel, declared, [f"{call};"])

    def _calls_by_method(self, job: str) -> Iterator[str]:
        """The half method takes one more argument, and is not among them. The first stands for any that is absent."""
        methods = [method for method in _METHODS[1:] if f"{job}_{method}" in self.kernels]
        if methods:
            declared, passed = _Signature.of(self.kernels[f"{job}_{methods[0]}"])
            body = ["switch (method) {", "default:"]
            for method in methods:
                call = f"{self.prefix}_call_{job}_{method}({_commas(['backend', *passed])});"
                body += [f"case {self.upper}_{method.upper()}:", call, "break;"]
            yield self._function(job, [f"{self.prefix}_method method", *declared], [*body, "}"])

    def _definitions(self) -> Iterator[str]:
        """Every array loses the same place when a build leaves a backend out."""
        prefix, upper, entries = self.prefix, self.upper, []
        for backend in self.backends:
            condition, keep = f"#ifdef {upper}_HAS_{backend.name.upper()}", f"{upper}_IF_{backend.name.upper()}(entry)"
            yield f"{condition}\n#define {keep} entry,\n#else\n#define {keep}\n#endif"
            fields = (f".{name} = {value}," for name, value in self._entry(backend).items())
            entries.append(_lines(f"{condition}\n{{", fields, "},\n#endif"))
        indices = (f"{upper}_IF_{each.name.upper()}({upper}_AT_{each.name.upper()})" for each in self.backends)
        yield _lines("enum {", indices, "};")
        yield _lines(f"const {prefix}_kernels {prefix}_backends[] = {{", entries, "{.name = NULL},\n};")
        names = _commas(f'"{method}"' if method in _methods(self.kernels) else "NULL" for method in _METHODS)
        yield f"const char *const {prefix}_method_names[{upper}_METHODS] = {{{names}}};"
        for kernel in self.kernels:
            symbols = {it.name: it.internal[kernel].symbol if kernel in it.internal else "NULL" for it in self.backends}
            places = (f"{upper}_IF_{name.upper()}({symbol})" for name, symbol in symbols.items())
            yield _lines(f"{self._array(kernel)} = {{", places, "};")

    def declarations(self) -> Iterator[str]:
        yield from self._prototypes()
        yield from self._constants()
        yield from self._types()
        yield from self._calls()
        yield from self._calls_by_method("verdicts")
        yield from self._calls_by_method("differences")
        yield _lines(f"#ifdef {self.upper}_DEFINE_BACKENDS", self._definitions(), "#endif")


def _tables(manifest: Manifest) -> Iterator[str]:
    """Those that the C file defines. Their words are checked where that is compiled."""
    path = manifest.tables_source
    with failing_at(f"{path.name},"):
        text = read(path)
    yield from (f"extern {table};" for table in re.findall(r"const uint64_t \w+\[\d+\](?= =)", text))


def check_backends_header(manifest: Manifest, headers: Headers, backends: Sequence[Described]) -> None:
    """A field without a curve has no runtime, and so no table of backends."""
    body = list(_tables(manifest))
    if manifest.curve:
        body += _Table(manifest, headers, manifest.curve, backends).declarations()
    headers.backends.require_to_be(Expected(_OPENING.format(p=manifest.prefix), "\n".join(body), _CLOSING))
