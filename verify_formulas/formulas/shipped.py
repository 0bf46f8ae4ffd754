"""The formula files of a generated folder: three-operand text under a header that names the operands."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import InputError
from .grammar import MAX_BYTES, lines_of, parse, read_text
from .program import FormulaProgram
from .stages import BYTES, ELEMENT, MASK, Stages, read_stages

CUSTOM = "custom"  # the kind of a formula that obeys no law: code is only proved to equal it
STAGED = "custom-steps"  # the same, for one that no single block computes
_HEADER = re.compile(r"#\s*(kind|law|curve|input|output|claim):\s*(\S+)(.*)")


class Slot(NamedTuple):
    """An operand: an "element", a "mask", "bytes", or a point in a coordinate system."""

    system: str
    names: tuple[str, ...]

    @property
    def is_point(self) -> bool:
        return self.system not in (ELEMENT, MASK, BYTES)

    @property
    def shape(self) -> tuple[str, int]:
        """All but the names themselves."""
        return self.system, len(self.names)


class ClaimedLaw(NamedTuple):
    """What `audit --formula` is to prove of a user's own formula. The proofs of code make no use of it."""

    kind: str
    text: str
    curve: str


@dataclass(frozen=True, eq=False)
class Formula:
    name: str
    kind: str
    inputs: tuple[Slot, ...]
    outputs: tuple[Slot, ...]
    program: FormulaProgram
    constants: Mapping[str, int]  # the audit's own values, never the manifest's
    constant_time: bool = False  # its kernel is claimed to run so
    stages: Stages = field(default_factory=Stages)  # in place of a program
    law: ClaimedLaw | None = None

    @property
    def named_constants(self) -> list[str]:
        """The constants that a formula with a claimed law reads. One that reads k, which is 2·d, needs d too."""
        read = set(parse(self.law.text).inputs() if self.law else ()) - set(self.input_names)
        return [name for name in self.constants if name in read or (name == "d" and "k" in read)]

    @cached_property
    def input_names(self) -> list[str]:
        return [name for slot in self.inputs for name in slot.names]

    @cached_property
    def output_names(self) -> list[str]:
        return [name for slot in self.outputs for name in slot.names]

    @cached_property
    def masks(self) -> list[str]:
        return [name for slot in self.inputs if slot.system == MASK for name in slot.names]

    @cached_property
    def constant_names(self) -> list[str]:
        return [name for name in self.program.inputs() if name not in self.input_names]

    @cached_property
    def degree(self) -> int:
        return max((each.degree for each in self.program.growth()), default=0)

    def evaluate(self, inputs: Mapping[str, Any], number: Callable[[int], Any]) -> dict[str, Any]:
        """The outputs. A mask is 0 or 1, and `inputs` may replace the constants."""
        constants = {name: number(self.constants[name]) for name in self.constant_names if name not in inputs}
        results = self.program.run({**constants, **inputs}, number)
        return {name: results[name] for name in self.output_names}


def _types(slots: Iterable[Slot]) -> dict[str, str]:
    return {name: ELEMENT if slot.is_point else slot.system for slot in slots for name in slot.names}


def read_formula(source: Path | str, name: str, constants: Mapping[str, int]) -> Formula:
    """Reads a formula from its file or its text, and checks that its header and its statements fit each other."""
    text = source if isinstance(source, str) else read_text(source)
    if len(text) > MAX_BYTES:
        raise InputError(f"the formula is past the limit of {MAX_BYTES} bytes")
    fields: dict[str, list[Slot]] = defaultdict(list)
    for match in filter(None, map(_HEADER.fullmatch, lines_of(text))):
        key, first, rest = match.groups()
        fields[key].append(Slot(first, tuple(rest.split())))
    if len(fields["kind"]) != 1 or not fields["output"]:
        raise InputError("the header must give one kind and an output")
    inputs, outputs = tuple(fields["input"]), tuple(fields["output"])
    kind, claims = fields["kind"][0].system, [each.system for each in fields["claim"]]
    if unknown := set(claims) - {"constant-time"}:
        raise InputError(f"the audit knows no claim called {min(unknown)}")
    program = parse("" if kind == STAGED else text)
    laws, curves = ([" ".join([each.system, *each.names]) for each in fields[key]] for key in ("law", "curve"))
    most_laws = 1 if kind in (CUSTOM, STAGED) else 0
    if not len(curves) <= len(laws) <= most_laws:
        raise InputError("only a custom formula may claim a law, and only one, on one curve")
    law = ClaimedLaw(laws[0], text, "".join(curves)) if laws else None
    formula = Formula(name, kind, inputs, outputs, program, constants, constant_time=bool(claims), law=law)
    for names in (formula.input_names, formula.output_names):
        if len(set(names)) != len(names):
            raise InputError("the header uses a name twice")
    if any(len(slot.names) != 1 and not slot.is_point for slot in (*inputs, *outputs)):
        raise InputError("an element, a mask and bytes each have one name")
    if kind == STAGED:
        given = dict.fromkeys(constants, ELEMENT) | _types(inputs)
        return replace(formula, stages=read_stages(text, given, _types(outputs)))
    if any(slot.system == BYTES for slot in (*inputs, *outputs)):
        raise InputError(f"only the kind {STAGED} takes or gives bytes")
    for name, line in formula.program.inputs().items():
        if name not in formula.input_names and name not in constants:
            raise InputError(f"line {line}: unknown name {name}")
    if missing := [name for name in formula.output_names if name not in formula.program.results]:
        raise InputError(f"the formula ends without setting the output {', '.join(missing)}")
    if any(step.operation in ("/", "is_zero") for step in formula.program.steps):
        raise InputError(f"only the kind {STAGED} may divide or test for zero")
    return formula
