"""A kind for each folder of the Explicit-Formulas Database, such as shortw/jacobian-3/doubling."""

import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from importlib.resources import files
from typing import Any, NamedTuple

from . import kinds
from .curves import Constants, Curve, Edwards, Point, ScaledMontgomery, ShortWeierstrass, System, UntwistedEdwards
from .fields import Element
from .grammar import parse
from .kinds import FormulaKind, Law, Operand

SHAPES: dict[str, tuple[type[Curve], tuple[str, ...]]] = {
    "shortw": (ShortWeierstrass, ("a", "b")),
    "montgom": (ScaledMontgomery, ("a", "b")),
    "twisted": (Edwards, ("a", "d")),
    "edwards": (UntwistedEdwards, ("c", "d")),
}


class _Task(NamedTuple):
    """What the formulas in one folder do. Each operand is a point of the law, with the digit that ends its names."""

    law: Law
    inputs: Mapping[str, int]
    outputs: Mapping[str, int]
    landmarks: tuple[str, ...]
    multiple: int = 0  # n, if it gives n·P1


def _triple(curve: Curve, _: Constants, points: Sequence[Point]) -> dict[str, Point]:
    (p,) = points
    twice = curve.add(p, p)
    return {"P1": p, "2·P1": twice, "3·P1": curve.add(twice, p)}


def _negate(curve: Curve, _: Constants, points: Sequence[Point]) -> dict[str, Point]:
    return {"P1": points[0], "-P1": curve.negate(points[0])}


_PAIR = {"P3 - P2": 1, "P2": 2, "P3": 3}
# A system holds a whole point, or only half of one: the point up to its sign. These tasks fit either.
_EITHER = {
    "doubling": _Task(kinds.double, {"P1": 1}, {"2·P1": 3}, ("P1", "2·P1"), 2),
    "scaling": _Task(_negate, {"P1": 1}, {"P1": 3}, ("P1",)),
}
_WHOLE = _EITHER | {
    "addition": _Task(kinds.add, {"P1": 1, "P2": 2}, {"P1 + P2": 3}, ("P1 - P2", "P1 + P2", "P1", "P2")),
    "tripling": _Task(_triple, {"P1": 1}, {"3·P1": 3}, ("P1", "2·P1", "3·P1"), 3),
    "negation": _Task(_negate, {"P1": 1}, {"-P1": 3}, ("P1",), -1),
}
_HALF = _EITHER | {
    "diffadd": _Task(kinds.ladder, _PAIR, {"P2 + P3": 4}, (*_PAIR, "P2 + P3")),
    "ladder": _Task(kinds.ladder, _PAIR, {"2·P2": 4, "P2 + P3": 5}, (*_PAIR, "P2 + P3")),
}


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads((files(__package__) / name).read_text(encoding="utf-8"))


def _system(name: str, entry: Mapping[str, Any]) -> System:
    letters = list(entry["coordinates"])
    program = parse("; ".join(f"{letter} = {text}" for letter, text in entry["coordinates"].items()))

    def affine(x: Element, y: Element, constants: Constants) -> tuple[Element, ...]:
        values = program.run({**constants, "x": x, "y": y}, x.number)
        return tuple(values[letter] for letter in letters)

    last = letters.index(entry.get("denominator", "Z"))
    scaled = (*(index for index in range(len(letters)) if index != last), last)
    neutral = tuple(entry["neutral"]) if "neutral" in entry else None
    return System(
        name, len(letters), affine, (scaled,), neutral, tuple(entry.get("weights", ())), entry.get("poles", 0)
    )


def _kinds_of(shape: str, name: str, entry: Mapping[str, Any]) -> Iterator[tuple[str, FormulaKind]]:
    curve, constants = SHAPES[shape]
    system = _system(name, entry)

    def operands(points: Mapping[str, int], held: System) -> tuple[Operand, ...]:
        names = entry["coordinates"]
        return tuple(Operand(point, held, tuple(f"{each}{digit}" for each in names)) for point, digit in points.items())

    for title, operation in sorted((_HALF if entry.get("half") else _WHOLE).items()):
        result = replace(system, scaled_sets=(), infinity=None) if title == "scaling" else system
        kind = FormulaKind(
            curve,
            (*constants, *entry.get("constants", ())),
            min(len(operation.inputs), 2),
            operation.law,
            operands(operation.inputs, system),
            operands(operation.outputs, result),
            operation.landmarks,
            gives_edwards=issubclass(curve, Edwards) and not entry.get("half"),
            assumptions=tuple(entry.get("assume", ())),
            implied=tuple(
                (f"{each}{n}", text.format(n=n))
                for each, text in entry.get("implied", {}).items()
                for n in operation.inputs.values()
            ),
            multiple=operation.multiple,
            from_database=True,
        )
        yield f"{shape}/{name}/{title}", kind
        for suffix, assumption in entry.get("variants", {}).items():
            yield f"{shape}/{name}{suffix}/{title}", replace(kind, assumptions=(*kind.assumptions, assumption))


KINDS = dict(
    sorted(
        pair
        for shape, systems in _read("systems.toml").items()
        for name, entry in systems.items()
        for pair in _kinds_of(shape, name, entry)
    )
)


def template(name: str) -> str:
    """A plain formula of that kind, which makes no attempt to be cheap."""
    kind = KINDS[name]
    shape, _, title = name.split("/")
    parts = _read("templates/database.toml")[shape]
    own = parts[kind.inputs[0].system.name]
    if title == "ladder":
        lines = [own["doubling"].format(n=2, m=4), own["diffadd"].format(m=5)]
    elif title in own:
        lines = [own[title].format(n=1, m=4 if title == "diffadd" else 3)]
    else:
        lines = [*(own["unpack"].format(n=n + 1) for n in range(len(kind.inputs))), parts["steps"][title]]
        lines.append(own["pack"].format(n=3))
    takes, gives = (
        "; ".join(f"{' '.join(each.names)} hold {each.point}" for each in side) for side in (kind.inputs, kind.outputs)
    )
    given = "".join(f", with {each}" for each in kind.assumptions)
    return "\n".join([f"# {name}, on {kind.curve.EQUATION}{given}", f"# In: {takes}", f"# Out: {gives}", *lines, ""])
