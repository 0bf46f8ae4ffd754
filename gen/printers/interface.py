"""How the kernels look from C: types, prototypes, and the contract that opens each routine."""

from collections.abc import Iterator, Sequence
from math import log2
from textwrap import wrap

from ..ir.memory import Array, Element, Ref, Struct, Type, Vector
from ..ir.names import Names
from ..ir.program import Export, Parameter, Routine

_PUBLIC_NAMES = {"projective": "point"}
WIDTH = 112


def declaration(parameter: Parameter, pointee: str = "void") -> str:
    if parameter.type is None:
        return f"size_t {parameter.name}"
    return f"{'const ' * (parameter.direction == 'in')}{pointee} *{parameter.name}"


def result_type(export: Export) -> str:
    return "uintptr_t" if export.reports_stack else "void"


class Interface:
    """`families` gives the names of the field and the curve, as they stand in symbols."""

    def __init__(self, names: Names, families: dict[str, str]) -> None:
        self.names, self.families = names, families

    def type_name(self, type_: Type | None) -> str:
        if isinstance(type_, Element | Struct):
            family = self.families.get("field" if isinstance(type_, Element) else "curve", self.families["field"])
            name = "element" if isinstance(type_, Element) else _PUBLIC_NAMES.get(type_.name, type_.name)
            return f"{self.names.prefix}_{family}_{self.names.backend}_{name}"
        return "uint8_t"

    def prototype(self, export: Export) -> str:
        """Those for the runtime take untyped pointers, so that one table describes every backend."""

        def declare(parameter: Parameter) -> str:
            return declaration(parameter, self.type_name(parameter.type) if export.public else "void")

        parameters = ", ".join(map(declare, export.routine.parameters)) or "void"
        return f"{result_type(export)} {self.names.export(export)}({parameters})"

    def structs(self, exports: Sequence[Export]) -> dict[str, list[str]]:
        """The members' declarations of each struct in a public prototype, inner ones first."""

        def inside(type_: Type | None) -> Iterator[Struct]:
            if isinstance(type_, Struct):
                for _, member in type_.members:
                    yield from inside(member)
                yield type_

        def declare(name: str, member: Type) -> str:
            return (
                f"uint64_t {name}[{member.lanes}]" if isinstance(member, Vector) else f"{self.type_name(member)} {name}"
            )

        types = [parameter.type for export in exports if export.public for parameter in export.routine.parameters]
        return {
            self.type_name(each): [declare(*pair) for pair in each.members] for top in types for each in inside(top)
        }


def _describe(type_: Type) -> str:
    match type_:
        case Array(item, count):
            return f"{count} x {_describe(item)}"
        case Struct(name, members):
            return f"{name} ({', '.join(member for member, _ in members)})"
        case Element(name):
            return name
    return "vector" if isinstance(type_, Vector) else f"{type_.size} bytes"


def contract(routine: Routine) -> list[str]:
    lines = wrap(routine.doc, WIDTH, break_long_words=False)
    for parameter in routine.parameters:
        text = "a count, at least 1"
        if parameter.type:
            leaves = [leaf.type for leaf in Ref("", 0, parameter.type).leaves()]
            most = max((bound for leaf in leaves if isinstance(leaf, Element) for bound in leaf.bounds), default=0)
            text = _describe(parameter.type) + (f"; limbs up to 2^{log2(most):.2f}" if most else "")
        each = f", for each of {parameter.per}" if parameter.per else ""
        lines.append(f"  {parameter.direction:5} {parameter.name}{each}: {text}")
    return [*lines, *(["The output may be the same object as an input."] if routine.in_place else [])]
