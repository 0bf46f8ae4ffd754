"""A traced formula, as a list of three-operand steps.

Those steps are what SymPy checks, what the limb layer compiles and what `generated/formulas` records.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple, Protocol, TypeVar, get_args
from zlib import crc32

from .operands import Operand
from .terms import PlainOp, StepOp

T = TypeVar("T")
_PLAIN = get_args(PlainOp)
_LONGEST_NAME = 40
_MOST_DEGREE, _MOST_MASKS = 1024, 4  # of a block that the audit proves


def short_name(constant: str) -> str:
    """For labels and files. A long number goes by its first digits and a checksum."""
    return constant if len(constant) <= _LONGEST_NAME else f"{constant[:8]}x{crc32(constant.encode()):08x}"


@dataclass(frozen=True)
class TracedStep:
    """One operation of a formula, such as t0 = X1*Y1. Values are known by name."""

    target: str
    op: StepOp
    args: tuple[str, ...]
    times: int = 1  # squarings in a row, a power's exponent, or a loop's rounds
    numbers: tuple[int, ...] = ()  # the lanes of a permutation or a blend, or where a bit is
    callee: Formula | None = None  # of a call, whose target lists all its results

    @property
    def targets(self) -> list[str]:
        return self.target.split(", ")

    def __str__(self) -> str:
        if self.callee:
            return f"{self.target} = call {self.callee.name}({', '.join(self.args)})"
        if self.numbers:
            return f"{self.target} = {self.op}({', '.join(self.args)}; {' '.join(map(str, self.numbers))})"
        if self.op in ("repeat", "end"):
            return f"repeat {self.times}" if self.op == "repeat" else "end"
        if self.op == "power":
            return f"{self.target} = {self.args[0]}^{self.times}"
        if self.op not in _PLAIN:
            return f"{self.target} = {self.op}({', '.join(self.args)})"
        shapes = {"add": "{}+{}", "sub": "{}-{}", "neg": "-{}", "mul": "{}*{}", "select": "select({}, {}, {})"}
        shape = f"{{}}^{2**self.times}" if self.op == "square" else shapes.get(self.op, "{}")
        return f"{self.target} = {shape.format(*self.args)}"


class ClaimedLaw(NamedTuple):
    """A kind that `audit --formula` proves, with its --curve and --assume."""

    kind: str
    curve: str
    assumptions: tuple[str, ...]


@dataclass(frozen=True)
class Formula:
    name: str
    kind: str
    doc: str
    inputs: tuple[Operand, ...]
    outputs: tuple[Operand, ...]
    steps: tuple[TracedStep, ...]
    constant_time: bool = False  # the audit is to prove that too
    origin: str = field(default="", compare=False)  # the file and line of its function, for errors
    law: ClaimedLaw | None = None  # of a user's formula, if it gives a curve or assumptions, or its kind is the audit's
    call: Callable[..., Any] | None = field(default=None, compare=False, repr=False)

    def __call__(self, *arguments: Any) -> Any:
        """Inside another formula: its results for these arguments."""
        assert self.call
        return self.call(self, *arguments)

    @cached_property
    def degree(self) -> int:
        """Of a plain formula."""
        degrees = dict.fromkeys([*self.input_names, *(name for name in self.constants if not name.isdigit())], 1)
        for step in self.steps:
            args = [degrees.get(name, 0) for name in step.args]
            combine = sum if step.op in ("mul", "select") else max
            degrees[step.target] = 2 * args[0] if step.op == "square" else combine(args)
        return max(degrees.values(), default=0)

    @cached_property
    def is_one_block(self) -> bool:
        """Whether the audit can prove it as a single block. Any other formula is a call for each step."""
        if not self.is_plain or any(step.times != 1 for step in self.steps):
            return False
        return self.degree <= _MOST_DEGREE and len(self.masks) <= _MOST_MASKS

    @property
    def callees(self) -> list[Formula]:
        return list(dict.fromkeys(step.callee for step in self.steps if step.callee))

    @property
    def is_plain(self) -> bool:
        """Whether it is a list of polynomials."""
        takes_bytes = any(operand.system == "bytes" for operand in self.inputs)
        gives_masks = any(operand.system == "mask" for operand in self.outputs)
        return all(step.op in _PLAIN for step in self.steps) and not takes_bytes and not gives_masks

    @property
    def input_names(self) -> list[str]:
        return [name for operand in self.inputs for name in operand.names]

    @property
    def masks(self) -> list[str]:
        """The names of the masks among its inputs."""
        return [operand.names[0] for operand in self.inputs if operand.system == "mask"]

    def mask_cases(self) -> Iterator[dict[str, int]]:
        """Every way to give each mask the value 0 or 1. With no masks there is one case, which is empty."""
        for values in product((0, 1), repeat=len(self.masks)):
            yield dict(zip(self.masks, values, strict=True))

    @property
    def output_names(self) -> list[str]:
        return [name for operand in self.outputs for name in operand.names]

    @property
    def constants(self) -> list[str]:
        """The names that are neither inputs nor computed, numbers included."""
        known = {*self.input_names, *(name for step in self.steps for name in step.targets)}
        return list(dict.fromkeys(name for step in self.steps for name in step.args if name not in known))

    def cost(self) -> str:
        """Such as "3M + 4S". D is a multiplication by a constant."""
        counts = {"M": 0, "S": 0, "D": 0}
        for step in self.steps:
            if step.op == "square":
                counts["S"] += step.times
            elif step.op == "mul":
                counts["D" if set(step.args) & set(self.constants) else "M"] += 1
        return " + ".join(f"{count}{unit}" for unit, count in counts.items() if count) or "no multiplications"


class Arithmetic(Protocol):
    def __add__(self: T, other: T, /) -> T: ...
    def __sub__(self: T, other: T, /) -> T: ...
    def __mul__(self: T, other: T, /) -> T: ...
    def __pow__(self: T, exponent: int, /) -> T: ...
    def __neg__(self: T) -> T: ...


F = TypeVar("F", bound=Arithmetic)


def evaluate(formula: Formula, values: Mapping[str, F]) -> list[F]:
    """The outputs, given the inputs and the constants in any ring. A mask is 0 or 1."""
    known = dict(values)
    rules: dict[str, Callable[..., F]] = {
        "add": lambda a, b: a + b,
        "sub": lambda a, b: a - b,
        "neg": lambda a: -a,
        "mul": lambda a, b: a * b,
        "select": lambda mask, a, b: b + mask * (a - b),
        "copy": lambda a: a,
    }
    for step in formula.steps:
        args = [known[name] for name in step.args]
        known[step.target] = args[0] ** (2**step.times) if step.op == "square" else rules[step.op](*args)
    return [known[name] for name in formula.output_names]
