"""What PREFIX_kernels.h must tell users: each backend's macros, types and prototypes."""

import re
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from math import ceil
from typing import NamedTuple

from ..backends import ASSEMBLED, ASSEMBLY_SUFFIXES
from ..errors import require
from ..formulas.shipped import Slot
from ..formulas.stages import ELEMENT
from ..machine.architectures import ARCHITECTURES
from ..manifest import Manifest
from ..proofs.claims import Bounds
from ..proofs.members import DECODED, POINT, Members
from ..texts.headers import Headers
from ..texts.statements import Expected
from .described import Described, Export

_KNOWS_AVXIFMA = "(__GNUC__ >= 12 || (defined(__clang__) && __clang_major__ >= 16))"
_OPENING = """
#include <stdint.h>
#if {platforms}
#define {P}_ASSEMBLY 1
#endif
#if defined(__GNUC__) && !defined(_WIN32)
#define {P}_KERNEL __attribute__((visibility("default")))
#else
#define {P}_KERNEL
#endif
#ifdef __cplusplus
#define {P}_ALIGNED(bytes) alignas(bytes)
extern "C" {{
#else
#define {P}_ALIGNED(bytes) _Alignas(bytes)
#endif
"""
_CLOSING = "#ifdef __cplusplus\n}\n#endif"
_BYTES = "uint8_t"
_ROUNDING = Fraction(1, 500)  # RADIX has six digits, and a position is fewer than 40 times it


class _Parameter(NamedTuple):
    name: str
    pointee: str
    is_output: bool

    def __str__(self) -> str:
        return f"{'' if self.is_output else 'const '}{self.pointee} *{self.name}"


def prototype(symbol: str, parameters: Iterable[object], result: str = "void") -> str:
    return f"{result} {symbol}({', '.join(map(str, parameters)) or 'void'});"


def initializer(numbers: Iterable[int]) -> str:
    return f"{{{', '.join(map(str, numbers))}}}"


class _Types:
    """One backend's types. Each struct has the members of a contract's parameter, in order and with no padding."""

    def __init__(self, manifest: Manifest, backend: Described) -> None:
        field, self._lanes = manifest.families["field"], backend.layout.lanes
        self.element = f"{manifest.prefix}_{field}_{backend.name}_element"
        self._start = f"{manifest.prefix}_{manifest.families.get('curve', field)}_{backend.name}"
        self.structs: dict[str, None] = {}  # the definitions of those that were asked for

    def _struct(self, name: str, members: Iterable[str]) -> str:
        full_name = f"{self._start}_{name}"
        lines = "".join(f"{member};\n" for member in members)
        self.structs[f"typedef struct {{\n{lines}}} {full_name};"] = None
        return full_name

    def _point(self, system: str, coordinates: Iterable[str]) -> str:
        name = "point" if system == "projective" else system.replace("-", "_")
        return self._struct(name, (f"{self.element} {each}" for each in coordinates))

    def of_members(self, members: Members) -> str:
        if members == POINT:
            return self._point("projective", "xyz")
        if members == DECODED:
            flags = (f"uint64_t {name}[{self._lanes}]" for name in ("on_curve", "canonical", "small_order"))
            return self._struct("decoded", [f"{self._point('affine', 'xy')} affine", f"{self.element} root", *flags])
        return self.element if members in (("element",), ("loose",)) else _BYTES

    def of_slot(self, slot: Slot) -> str:
        """A coordinate's name ends in its point's number."""
        if slot.is_point:
            return self._point(slot.system, (name[:-1].lower() for name in slot.names))
        return self.element if slot.system == ELEMENT else _BYTES


def _parameters(export: Export, types: _Types) -> Iterator[_Parameter]:
    for name, members in export.contract.parameters.items():
        yield _Parameter(name, types.of_members(members), name in export.contract.outputs)


def _own_parameters(slots: Sequence[Slot], types: _Types, *, are_outputs: bool) -> Iterator[_Parameter]:
    for slot in slots:
        name = f"point{slot.names[0][-1]}" if slot.is_point else slot.names[0]
        yield _Parameter(f"{'out' if are_outputs else 'in'}_{name}", types.of_slot(slot), are_outputs)


def _radix(headers: Headers, macro: str, positions: Sequence[int]) -> str:
    """The header's own, if limb i has the position ⌈i·RADIX⌉."""
    found = re.search(rf"#define {macro} ([1-9]\d?(?:\.\d{{1,5}})?)\n", headers.text)
    radix = found[1] if found else "0"
    implied = [ceil(limb * Fraction(radix) - _ROUNDING) for limb in range(len(positions))]
    require(implied == list(positions), f"{headers.kernels.path.name}: {macro} does not give the limbs' positions")
    return radix


def _bounds(headers: Headers, macro: str, proved: Bounds | None) -> str:
    """Where the manifest has none, no proved kernel takes such an element, and any numbers are true."""
    if proved:
        return initializer(proved)
    found = re.search(rf"#define {macro} (\{{(?:0x[0-9a-f]+(?:, )?)+\}})\n", headers.text)
    return found[1] if found else "{ bounds }"


def _condition(manifest: Manifest, headers: Headers, backend: str) -> str:
    """Under which a build has the backend. Every build has `portable`."""
    own = manifest.prefix.upper()
    wanted = f"!defined({own}_NO_{backend.upper()})"
    if backend not in ASSEMBLED:
        return f"defined(__SIZEOF_INT128__) && {wanted}" if backend == "portable64" else ""
    by_the_compiler = any(path.name.startswith(f"{manifest.prefix}_{backend}") for path in manifest.files(".S"))
    is_recent = by_the_compiler and "avxifma" in headers.needs(backend)
    macro = ARCHITECTURES[ASSEMBLED[backend].architecture].macro
    return f"defined({own}_ASSEMBLY) && defined({macro}) && {wanted}" + (f" && {_KNOWS_AVXIFMA}" if is_recent else "")


def _declarations(manifest: Manifest, headers: Headers, backend: Described) -> Iterator[str]:
    own, layout, types = manifest.prefix.upper(), backend.layout, _Types(manifest, backend)
    start = f"{manifest.prefix}_{manifest.families['field']}_{backend.name}".upper()
    macros = {
        "LANES": layout.lanes,
        "LIMBS": len(layout.positions),
        "RADIX": _radix(headers, f"{start}_RADIX", layout.positions),
        "BYTES": layout.number_size,
        "POSITIONS": initializer(layout.positions),
        **({"SHIFT": layout.shift} if layout.shift else {}),
        "BOUNDS": _bounds(headers, f"{start}_BOUNDS", backend.bounds.get("element")),
        "CARRY_BOUNDS": _bounds(headers, f"{start}_CARRY_BOUNDS", backend.bounds.get("loose")),
    }
    yield f"#define {own}_HAS_{backend.name.upper()} 1"
    yield from (f"#define {start}_{name} {value}" for name, value in macros.items())
    limbs = f"{own}_ALIGNED({layout.vector_size}) uint64_t limb[{len(layout.positions)}][{layout.lanes}];"
    yield f"typedef struct {{\n{limbs}\n}} {types.element};"
    for export in backend.public.values():
        yield f"{own}_KERNEL {prototype(export.symbol, _parameters(export, types))}"
    for symbol, formula in backend.own.items():
        outputs = _own_parameters(formula.outputs, types, are_outputs=True)
        inputs = _own_parameters(formula.inputs, types, are_outputs=False)
        yield f"{own}_KERNEL {prototype(symbol, [*outputs, *inputs])}"
    yield from types.structs


def _platforms(manifest: Manifest, headers: Headers) -> str:
    """Those for which every backend of their architecture has a file, in the header's order."""
    stems = {path.stem.removeprefix(f"{manifest.prefix}_") for path in manifest.files(*ASSEMBLY_SUFFIXES)}
    guards: list[str] = []
    for name, architecture in ARCHITECTURES.items():
        backends = [each for each in manifest.backends if each in ASSEMBLED and ASSEMBLED[each].architecture == name]
        if backends:
            tagged = {"" if it == "elf" else f"_{it}": platform for it, platform in architecture.platforms.items()}
            whole = [platform for tag, platform in tagged.items() if all(each + tag in stems for each in backends)]
            require(whole, f"no platform has an assembly file for each of {', '.join(backends)}")
            guards += (f"({platform.guard})" for platform in whole)
    return " || ".join(sorted(guards, key=headers.text.find)) or "0"


def _check_promises_of_overlap(headers: Headers, backends: Sequence[Described]) -> None:
    apart = {each.symbol for backend in backends for each in backend.public.values() if not each.contract.in_place}
    for symbol in re.findall(r"may be an input\. \*/\s*\w+ void (\w+)", headers.kernels.with_comments):
        require(symbol not in apart, f"{headers.kernels.path.name}: {symbol} is not proved with its output in an input")


def check_kernels_header(manifest: Manifest, headers: Headers, backends: Sequence[Described]) -> None:
    body: list[str] = []
    for backend in backends:
        lines = _declarations(manifest, headers, backend)
        condition = _condition(manifest, headers, backend.name)
        body += [f"#if {condition}", *lines, "#endif"] if condition else lines
    opening = _OPENING.format(P=manifest.prefix.upper(), platforms=_platforms(manifest, headers))
    headers.kernels.require_to_be(Expected(opening, "\n".join(body), _CLOSING))
    _check_promises_of_overlap(headers, backends)
