"""The manifest: each routine's contract, and what each piece of its code claims to compute. See docs/manifest.md."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from ..formulas.curve import Curve
from ..ir.memory import WORD, Array, Element, Ref, Rows, Struct, Type, Vector
from ..ir.program import (
    Assign,
    Call,
    Claim,
    InLane,
    Loop,
    Packed,
    Phase,
    Place,
    Region,
    Routine,
    Statement,
    Straight,
    Table,
    When,
    walk,
)
from .options import Options
from .target import Target

FORMAT_VERSION = 2
Json = dict[str, Any]


def manifest_text(options: Options, targets: Sequence[Target], tables: Sequence[Table]) -> str:
    field, curve = targets[0].unit.field, targets[0].unit.curve
    manifest = {
        "version": FORMAT_VERSION,
        "prefix": options.prefix,
        "families": targets[0].interface.families,
        "options": {"sets": options.groups, "small": options.small, "fallback": options.fallback}
        | ({"language": options.language} if options.language != "c" else {}),
        "prime": hex(field.radix.prime),
        "order": hex(curve.order) if curve else None,
        **(_own_curve(options.scheme.group.edwards) if curve and not options.scheme.hash else {}),
        "constants": {name: hex(value) for name, value in field.constants.items()},
        "tables": {
            targets[0].names.table(table.name): {"words": len(table.words), "doc": table.doc} for table in tables
        },
        "backends": {target.backend.name: _backend(target) for target in targets},
    }
    return manifest_layout(manifest)


def _own_curve(curve: Curve) -> Json:
    """The audit knows Ed25519 and Ed448 by their names. Of any other curve it needs the parameters."""
    base_x, base_y = curve.base
    values = {
        "a": curve.reduce(curve.a),
        "d": curve.reduce(curve.d),
        "base_x": base_x,
        "base_y": base_y,
        "cofactor": curve.cofactor,
    }
    return {"curve": {name: hex(value) for name, value in values.items()}}


def manifest_layout(manifest: Json) -> str:
    return _layout(manifest, "") + "\n"


def _layout(value: object, indent: str) -> str:
    """JSON with each small object on one line."""
    flat, inner = json.dumps(value), indent + " "
    if len(flat) <= 200 or not isinstance(value, dict | list):
        return flat
    if isinstance(value, list):
        return "[\n" + ",\n".join(inner + _layout(each, inner) for each in value) + f"\n{indent}]"
    members = (f"{inner}{json.dumps(key)}: {_layout(each, inner)}" for key, each in value.items())
    return "{\n" + ",\n".join(members) + f"\n{indent}}}"


def _backend(target: Target) -> Json:
    radix, assembly, names = target.unit.field.radix, target.assembly, target.names
    bounds: dict[str, Sequence[int]] = {}
    routines = {names.local(each.name): _Describer(target, each, bounds).routine() for each in target.routines}
    exports = {
        names.export(export): {
            "routine": names.local(export.routine.name),
            "public": export.public,
            "prototype": target.interface.prototype(export),
            "stack": assembly.entry_stack(export) if assembly else None,
        }
        for export in target.exports
    }
    return {
        "lanes": target.backend.lanes,
        "cpu": target.cpu,
        "features": assembly.features() if assembly else [],
        "positions": radix.positions,
        **({"shift": radix.shift} if radix.shift else {}),
        "bounds": bounds,
        "exports": exports,
        "routines": routines,
    }


def _braces(routine: Routine) -> dict[int, tuple[int, int]]:
    """The labels of C: those of the nth bare pair of braces are 2n and 2n + 1. An empty block is not printed."""
    printed = (
        each for each in walk(routine.body) if isinstance(each, Region) or (isinstance(each, Straight) and each.code)
    )
    return {id(each): (2 * number, 2 * number + 1) for number, each in enumerate(printed)}


class _Describer:
    """Collects, in `bounds`, the limb bounds that the description names."""

    def __init__(self, target: Target, routine: Routine, bounds: dict[str, Sequence[int]]) -> None:
        self.names, self.source, self.bounds, self.assembly = target.names, routine, bounds, target.assembly
        self.spans = self.assembly.writers[routine].spans if self.assembly else _braces(routine)

    def routine(self) -> Json:
        routine = self.source
        parameters = [
            {"name": each.name, "direction": each.direction, "type": self.type(each.type) if each.type else "count"}
            | ({"per": each.per} if each.per else {})
            for each in routine.parameters
        ]
        contract = {"name": routine.name, "doc": routine.doc, "parameters": parameters, "in_place": routine.in_place}
        machine: Json = {"frame": {"size": routine.frame_size, "locals_offset": 0, "slots": {}}}
        if self.assembly:
            frame = self.assembly.writers[routine].frame
            machine = {
                "stack": self.assembly.stack(routine),
                "frame": {"size": frame.size, "locals_offset": frame.locals_offset, "slots": frame.slots},
            }
        locals_ = [{"name": name, "offset": ref.offset, "type": self.type(ref.type)} for name, ref in routine.locals]
        return contract | machine | {"locals": locals_, "body": self.statements(routine.body)}

    def type(self, type_: Type) -> object:
        match type_:
            case Element(name, _, bounds):
                self.bounds[name] = bounds
                return {"element": name}
            case Array(item, count):
                return {"array": self.type(item), "count": count}
            case Struct(_, members):
                return {"struct": {name: self.type(member) for name, member in members}}
        return "vector" if isinstance(type_, Vector) else {"bytes": type_.size}

    def address(self, ref: Ref) -> list[object]:
        return [self.names.table(ref.base) if ref.base in self.source.tables else ref.base, ref.offset]

    def rows(self, rows: Rows) -> Json:
        offsets = self.address(rows.offsets) if rows.offsets else None
        step = {} if rows.step == WORD else {"step": rows.step}
        return {"at": self.address(rows.start), "stride": rows.stride, "offsets": offsets, **step}

    def place(self, place: Place | InLane) -> Json:
        if isinstance(place, InLane):
            return self.place(place.place) | {"lane": place.lane}
        if isinstance(place, Ref):
            kind = place.type
            return {"at": self.address(place)} | (
                {"element": self.named(kind.name, kind.bounds)} if isinstance(kind, Element) else {}
            )
        if isinstance(place, Packed):
            name = self.named(place.form, place.bounds)
            order = {"reversed": place.reversed_bytes} if place.reversed_bytes else {}
            return {"rows": self.rows(place.rows), "fields": place.fields, "element": name, **order}
        return {"rows": self.rows(place.rows), "bit": place.bit}

    def named(self, name: str, bounds: Sequence[int]) -> str:
        self.bounds.setdefault(name, bounds)
        assert self.bounds[name] == bounds
        return name

    def places(self, places: Mapping[str, Place | InLane]) -> Json:
        return {name: self.place(place) for name, place in places.items()}

    def claim(self, claim: Claim) -> Json:
        return {
            "kind": claim.kind,
            "what": claim.what,
            "in": self.places(claim.inputs),
            "out": self.places(claim.outputs),
        }

    def statements(self, body: Sequence[Statement]) -> list[Json]:
        return [self.statement(statement) for statement in body if not isinstance(statement, Phase)]

    def statement(self, statement: Straight | Region | Call | Assign | When | Loop) -> Json:
        match statement:
            case Straight(note, _, claims) | Region(note, _, claims):
                kind = "block" if isinstance(statement, Straight) else "region"
                labels = self.spans.get(id(statement))
                lanes = {"first_quad": True} if isinstance(statement, Straight) and statement.first_quad else {}
                return {kind: note, "labels": labels, "claims": [self.claim(claim) | lanes for claim in claims]}
            case Call(callee, args):
                arguments = [arg if isinstance(arg, int) else self.address(arg) for arg in args]
                return {"call": self.names.local(callee.name), "args": arguments}
            case Assign(pointer, address):
                return {"assign": pointer, "to": self.address(address)}
            case When(vector, body):
                return {"when": self.address(vector), "body": self.statements(body)}
            case Loop(counter, count, body, between, proceed):
                loop = {"loop": count, "counter": counter, "proceed": self.address(proceed) if proceed else None}
                return loop | {"body": self.statements(body), "between": self.statements(between)}
