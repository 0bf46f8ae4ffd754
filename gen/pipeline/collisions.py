"""Refuses a kernel or a type of the user's whose name means something else in the generated code."""

from dataclasses import replace

from ..algorithms.exports import public_kernel_names
from ..errors import GeneratorError
from ..ir.memory import Struct, Type
from ..ir.program import Export, formulas_of
from .target import Target


def check_names(target: Target) -> None:
    own_names = {formula.name for formula in target.options.formulas}
    for export in target.exports:
        if export.public and export.name in own_names and (meaning := _other_meaning(target, export)):
            raise GeneratorError(f"formula {export.name} has the name of {meaning}; give it another")
    if own_names:
        _check_header(target)


def _other_meaning(target: Target, export: Export) -> str | None:
    """The audit knows a public kernel, and each kernel's backend, by the symbol alone."""
    name, backend = export.name, target.backend.name
    if any(target.names.export(export).endswith(f"_{backend}_{each}") for each in public_kernel_names()):
        return "one of edlanes's own kernels"
    for other in target.options.backends:
        if other != backend and f"_{other}_" in f"_{name}":
            return f"the backend {other} in it"
    others = [replace(export, routine=each) for each in target.routines if each is not export.routine]
    if name in formulas_of(others):
        return "another formula"
    return None


def _check_header(target: Target) -> None:
    """Kernels and types share C's one space of names."""
    interface = target.interface
    meanings = {target.names.export(each): f"the kernel {each.name}" for each in target.exports}
    types = [each.type for export in target.exports if export.public for each in export.routine.parameters]
    named: list[Type] = [target.unit.layout.element, *(each for each in types if isinstance(each, Struct))]
    for type_ in named:
        meaning = "the type of a field element"
        if isinstance(type_, Struct):
            meaning = f"a point with the fields {', '.join(name for name, _ in type_.members)}"
        name = interface.type_name(type_)
        if meanings.setdefault(name, meaning) != meaning:
            raise GeneratorError(f"{name} would name both {meanings[name]} and {meaning}; give one another name")
