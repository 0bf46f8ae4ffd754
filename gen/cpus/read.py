"""Reads a CPU model, and checks all of it before the generator sees any."""

import re
from base64 import b64decode
from collections.abc import Callable, Collection
from dataclasses import replace
from fractions import Fraction
from typing import Any, get_args, get_type_hints

from ..descriptions.backends import BACKENDS, RADIX_PRIME, Backend, Choices
from ..descriptions.document import Table
from ..descriptions.models import FORMAT_VERSION, SCHEDULES_VERSION, UNITS, Core, Cost, Cpuid, Model, Schedule
from ..ir.block import QUAD
from ..limbs.choose import fits
from .shipped import shipped_choices, shipped_names

NAME = r"[A-Za-z0-9][A-Za-z0-9._-]{0,39}"  # a name stands in comments of the generated code
_MOST = 1000  # of any count of cycles or instructions
_WIDEST = 64  # of the issue width, and so of a unit's ports
_SIMD = {name: backend for name, backend in BACKENDS.items() if backend.registers}


def needed_units(backend: Backend) -> list[str]:
    assert backend.vectors
    used = {"multiply52": backend.multiplier.unit == "multiply52", "multiply64": backend.vectors.multiply64}
    used |= dict.fromkeys(("cross", "insert"), backend.lanes >= QUAD)  # between the halves of a wider vector
    return [unit for unit in UNITS if used.get(unit, True)]


def read_model(text: str, origin: str, inherited: Callable[[Backend], Choices]) -> Model:
    """`inherited` gives the choices that the file does not make."""
    top = Table.parse(text, origin)
    top.require_version(FORMAT_VERSION)
    top.allow(
        ("version", "name", "description", "llvm", "fastest", "cpuid", "sources", "vectors", "choices", "schedules")
    )
    notes, vectors, backends = top.table("sources", optional=True), top.table("vectors"), top.table("choices")
    sources = {key: notes.string(key) for key in notes.values}
    vectors.allow(sorted({str(8 * backend.vector_bytes) for backend in _SIMD.values()}))
    cores = {int(bits): _core(vectors.table(bits), sources) for bits in vectors.values}
    backends.allow(_SIMD)
    if not backends.values:
        backends.fail("avx2", "is missing; give a table for each backend that the CPU has, even if it is empty")
    choices = {}
    for name, backend in _SIMD.items():
        if name in backends.values:
            units = vectors.table(str(8 * backend.vector_bytes)).table("units")
            for unit in needed_units(backend):
                units.get(unit, dict, f"its ports and latency, which {name} needs")
            choices[name] = read_choices(backends.table(name), backend, inherited(backend))
    return Model(
        name=_name(top, "name", None),
        cores=cores,
        choices=choices,
        description=top.string("description"),
        llvm=_name(top, "llvm", ""),
        fastest=top.one_of("fastest", choices, ""),
        cpuid=_cpuid(top.table("cpuid")) if "cpuid" in top.values else None,
        sources=sources,
        schedules=_schedules(top.table("schedules")) if "schedules" in top.values else {},
    )


def _name(table: Table, key: str, default: str | None) -> str:
    name = table.string(key, default)
    if name != default and not re.fullmatch(NAME, name):
        table.refuse(key, "up to 40 letters, digits, dots and hyphens")
    return name


def _source(table: Table, key: str, sources: Collection[str]) -> str:
    source = table.string(key)
    return source if not source or source in sources else table.refuse(key, "a key of the table [sources]")


def _core(table: Table, sources: Collection[str]) -> Core:
    table.allow(("issue_width", "window", "source", "units"))
    units = table.table("units")
    units.allow(UNITS)
    costs = {name: _cost(units.table(name), sources) for name in units.values}
    width, window = table.integer("issue_width", 1, _WIDEST), table.integer("window", 1, _MOST)
    return Core(width, window, costs, _source(table, "source", sources))


def _cost(table: Table, sources: Collection[str]) -> Cost:
    table.allow(("ports", "latency", "cycles", "source", "latency_source"))
    wanted = f'a list of at most {_WIDEST} different names, such as ["p0", "p5"]'
    ports = table.get("ports", list, wanted)
    named = all(isinstance(port, str) and re.fullmatch(NAME, port) for port in ports)
    if not named or not len(set(ports)) == len(ports) <= _WIDEST:
        table.refuse("ports", wanted)
    latency, cycles = table.integer("latency", 0, _MOST), table.integer("cycles", 1, _MOST, 1)
    return Cost(tuple(ports), latency, cycles, *(_source(table, key, sources) for key in ("source", "latency_source")))


def _cpuid(table: Table) -> Cpuid:
    table.allow(("vendor", "family", "models"))
    wanted = "a list of ranges, such as [[0x00, 0x0f]]"
    ranges = table.get("models", list, wanted)
    if not ranges or not all(isinstance(each, list) and list(map(type, each)) == [int, int] for each in ranges):
        table.refuse("models", wanted)
    return Cpuid(table.string("vendor", None), table.integer("family", 0, _MOST), tuple(map(tuple, ranges)))


def _schedules(table: Table) -> dict[str, Schedule]:
    table.require_version(SCHEDULES_VERSION)
    table.allow(("version", "blocks"))
    blocks = table.table("blocks", optional=True)
    return {digest: _schedule(blocks.table(digest)) for digest in blocks.values}


def _schedule(table: Table) -> Schedule:
    table.allow(("block", "steps"))
    wanted = "the lines of Base64 that `edlanes tune` wrote"
    try:
        steps = b64decode("".join(table.get("steps", list, wanted)), validate=True)
    except (TypeError, ValueError):
        table.refuse("steps", wanted)
    return Schedule(table.string("block", None), steps)


def _choice(table: Table, key: str, kind: Any) -> Any:
    if get_args(kind):
        return table.one_of(key, get_args(kind))
    if kind is bool:
        return table.get(key, bool, "true or false")
    if kind is int:
        return table.integer(key, 0, _MOST)
    if kind is not Fraction:
        return table.string(key)
    if not re.fullmatch(r"[1-9][0-9]{0,3}(/[1-9][0-9]?|\.[0-9]{1,3})?", str(table.values[key])):
        table.refuse(key, 'a number or a fraction, such as "51/2"')
    return Fraction(str(table.values[key]))


def read_choices(table: Table, backend: Backend, inherited: Choices) -> Choices:
    kinds = get_type_hints(Choices)
    table.allow(kinds)
    choices = replace(inherited, **{key: _choice(table, key, kinds[key]) for key in table.values})
    if choices.order_as != inherited.order_as and choices.order_as:
        table.one_of("order_as", [name for name in shipped_names() if backend.name in shipped_choices(name).values])
    if choices.fold_by_multiply and "multiply64" not in needed_units(backend):
        table.fail("fold_by_multiply", f"needs a 64-bit multiplication, which {backend.name} lacks; give false")
    if choices.karatsuba and not backend.can_use_karatsuba:
        table.fail("karatsuba", f"needs signed products of 32 bits, which {backend.name} does not use; give false")
    if choices.radix != inherited.radix and not fits(
        RADIX_PRIME, choices.radix, backend.multiplier, choices.fold_by_multiply
    ):
        table.fail("radix", f"does not fit the multiplier of {backend.name}; give one such as {inherited.radix}")
    return choices
