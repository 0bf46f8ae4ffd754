"""What a formula takes and gives, read from its function's annotations and result."""

import inspect
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, get_type_hints

from .reserved import member_name
from .terms import Bytes, Mask, Term, UsageError, element

LONE = ("element", "mask", "bytes")
_PARAMETERS = "Term, Mask, Bytes, or a NamedTuple of Terms"
_RESULTS = "a Term, a dict of Terms, Masks and Bytes, a point, or a tuple of points"


@dataclass(frozen=True)
class Operand:
    """Some names that belong together: a point's coordinates, or one "element", "mask" or "bytes"."""

    system: str
    names: tuple[str, ...]

    @property
    def title(self) -> str:
        """What C calls it."""
        return self.names[0] if self.system in LONE else f"point{self.names[0][-1]}"

    @property
    def members(self) -> list[str]:
        """What C calls a point's coordinates, which is without the point's number."""
        return [name[:-1].lower() for name in self.names]


def _lone(kind: type, name: str) -> Operand:
    return Operand("mask" if issubclass(kind, Mask) else "bytes" if issubclass(kind, Bytes) else "element", (name,))


def _is_system(kind: object) -> bool:
    return isinstance(kind, type) and issubclass(kind, tuple) and bool(getattr(kind, "_fields", ()))


def point_operand(system: Any, number: str) -> Operand:
    name = re.sub(r"(?<=[a-z])(?=[A-Z])", "-", system.__name__).lower()
    if name in LONE or not name.isascii():
        raise UsageError(f"a point's class cannot be called {system.__name__}; give it another name, in ASCII")
    if not re.fullmatch("[0-9]", number):
        raise UsageError(f"a point cannot have the number {number!r}; give one digit for each")
    fields = map(member_name, system._fields)
    return Operand(name, tuple((each if name.endswith("affine") else each.upper()) + number for each in fields))


def _hints(owner: object) -> dict[str, Any]:
    try:
        return get_type_hints(owner)
    except NameError as error:
        raise UsageError(f"an annotation cannot be read, as {error}; define it at the top of its module") from None


def read_parameters(function: Callable[..., Any], digits: Iterator[str]) -> tuple[list[Operand], list[Any]]:
    """The inputs, and the arguments that stand for them."""
    hints = _hints(function)
    inputs: list[Operand] = []
    arguments: list[Any] = []
    for name, parameter in inspect.signature(function).parameters.items():
        hint: Any = hints.get(name)
        if parameter.kind > parameter.POSITIONAL_OR_KEYWORD:
            raise UsageError(f"the parameter {name} is {parameter.kind.description}; give plain parameters")
        if isinstance(hint, type) and issubclass(hint, Term):
            inputs.append(_lone(hint, name))
            arguments.append(hint(name))
        elif _is_system(hint) and {Mask, Bytes}.isdisjoint(_hints(hint).values()):
            points = sum(not isinstance(argument, Term) for argument in arguments)
            inputs.append(point_operand(hint, next(digits, str(points + 1))))
            arguments.append(hint(*map(Term, inputs[-1].names)))
        else:
            raise UsageError(f"the parameter {name} must be annotated as {_PARAMETERS}")
    return inputs, arguments


def read_result(result: Any, digits: Iterator[str]) -> tuple[list[Operand], list[Term]]:
    """The outputs, and a term for each of their names."""
    if isinstance(result, Term | int):
        result = {"r": result}
    if isinstance(result, dict) and result:
        values = [each if isinstance(each, Term) else element(each) for each in result.values()]
        if any(isinstance(each, Bytes) and each.op in (None, "big_endian") for each in values):
            raise UsageError("it returns Bytes as they came; return those of to_bytes()")
        return [_lone(type(each), key) for key, each in zip(result, values, strict=True)], values
    points = [result] if _is_system(type(result)) else result
    if not isinstance(points, tuple | list) or not points or not all(_is_system(type(each)) for each in points):
        raise UsageError(f"it returns {result!r:.60}; return {_RESULTS}")
    outputs = [point_operand(type(point), next(digits, str(number))) for number, point in enumerate(points, start=3)]
    return outputs, [element(term) for point in points for term in point]


def check_names(
    inputs: Sequence[Operand], outputs: Sequence[Operand], arguments: Sequence[Any], leaves: Sequence[Term]
) -> None:
    """Steps refer to values by name, so no two may share one. `leaves` are the inputs and constants in use."""
    names: list[str] = []
    for role, side in (("inputs", inputs), ("outputs", outputs)):
        for name, count in Counter(name for operand in side for name in operand.names).items():
            if not (isinstance(name, str) and name.isascii() and name.isidentifier()):
                raise UsageError(f"{name!r} cannot name an operand; give ASCII letters, digits and underscores")
            if count > 1:
                raise UsageError(f"two of its {role} are called {name}; give one another name")
            names.append(name)
    given = {term.serial for each in arguments for term in ([each] if isinstance(each, Term) else each)}
    for leaf in (each for each in leaves if each.serial not in given):
        if isinstance(leaf, Mask | Bytes):
            raise UsageError(f"the {type(leaf).__name__} {leaf.name!r} is not one of its parameters; make it one")
        if leaf.name in names:
            raise UsageError(f"{leaf.name} names both an operand and a constant; give the operand another name")
