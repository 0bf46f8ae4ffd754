"""The abstract field. A formula is a Python function of Terms, traced once into three-operand steps.

Those steps are what SymPy checks, what the limb layer compiles and what `generated/formulas` records.
"""

from __future__ import annotations

import inspect
import itertools
import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol, TypeVar, get_args

from .loops import check_scopes
from .operands import Operand, check_names, point_operand, read_parameters, read_result
from .terms import ONE, ZERO, Mask, PlainOp, StepOp, Term, UsageError

__all__ = [
    "ONE",
    "ZERO",
    "Formula",
    "Mask",
    "Operand",
    "Term",
    "TracedStep",
    "evaluate",
    "formula",
    "point_operand",
    "steps_of",
]  # fmt: skip

T = TypeVar("T")
_HERE = Path(__file__).parent
_PLAIN = get_args(PlainOp)


@dataclass(frozen=True)
class TracedStep:
    """One operation of a formula, such as t0 = X1*Y1. Values are known by name."""

    target: str
    op: StepOp
    args: tuple[str, ...]
    times: int = 1  # squarings in a row, a power's exponent, or a loop's rounds
    lanes: tuple[int, ...] = ()  # of a permutation or a blend

    def __str__(self) -> str:
        if self.lanes:
            return f"{self.target} = {self.op}({', '.join(self.args)}; {' '.join(map(str, self.lanes))})"
        if self.op in ("repeat", "end"):
            return f"repeat {self.times}" if self.op == "repeat" else "end"
        if self.op == "power":
            return f"{self.target} = {self.args[0]}^{self.times}"
        if self.op not in _PLAIN:
            return f"{self.target} = {self.op}({', '.join(self.args)})"
        shapes = {"add": "{}+{}", "sub": "{}-{}", "neg": "-{}", "mul": "{}*{}", "select": "select({}, {}, {})"}
        shape = f"{{}}^{2**self.times}" if self.op == "square" else shapes.get(self.op, "{}")
        return f"{self.target} = {shape.format(*self.args)}"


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
    def output_names(self) -> list[str]:
        return [name for operand in self.outputs for name in operand.names]

    @property
    def constants(self) -> list[str]:
        """The names that are neither inputs nor computed, numbers included."""
        known = {*self.input_names, *(step.target for step in self.steps)}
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


def formula(
    kind: str, numbers: str | Mapping[str, int] = "", name: str = "", *, constant_time: bool = False
) -> Callable[[Callable[..., Any]], Formula]:
    """Traces a function whose parameters are annotated as Term, Mask or a NamedTuple of Terms.

    Points are numbered from 1 going in and from 3 coming out, unless `numbers` gives a digit for each, in order: as
    text, or by what each point is.
    The function returns a point, a tuple of points, a Term, or a dict of named Terms, Masks and Bytes.
    """
    if isinstance(numbers, Mapping):
        numbers = "".join(map(str, numbers.values()))
    if not all(isinstance(each, str) for each in (kind, numbers, name)):
        raise UsageError('formula() takes the kind and its other arguments as text, as in @formula("custom")')

    def trace(function: Callable[..., Any]) -> Formula:
        title = name or function.__name__
        digits = iter(numbers)
        code = getattr(inspect.unwrap(function), "__code__", None)
        origin = f"{code.co_filename}, line {code.co_firstlineno}" if code else title
        try:
            inputs, arguments = read_parameters(function, digits)
            outputs, terms = read_result(function(*arguments), digits)
            check_names(inputs, outputs, arguments, [term for term in _behind(terms) if not term.op])
            check_scopes(_behind(terms), terms)
        except UsageError as error:
            frames = traceback.extract_tb(error.__traceback__)
            lines = [f"{each.filename}, line {each.lineno}" for each in frames if Path(each.filename).parent != _HERE]
            error.args = (f"formula {title}: {error} ({[origin, *lines][-1]})",)
            raise
        input_names, output_names = ([each for one in side for each in one.names] for side in (inputs, outputs))
        steps = steps_of(output_names, terms, input_names)
        doc = inspect.getdoc(function) or ""
        return Formula(title, kind, doc, tuple(inputs), tuple(outputs), steps, bool(constant_time), origin)

    return trace


def _behind(outputs: Sequence[Term]) -> list[Term]:
    """The outputs and all that they depend on, in the order in which the function made them."""
    found: set[Term] = set()
    stack = list(outputs)
    while stack:
        if (term := stack.pop()) not in found:
            found.add(term)
            stack += term.args
    return sorted(found, key=lambda term: term.serial)


def steps_of(
    output_names: Sequence[str], outputs: Sequence[Term], input_names: Sequence[str] = ()
) -> tuple[TracedStep, ...]:
    """An output that has an input's name is set last, when nothing needs that input any more."""
    terms = _behind(outputs)
    named = list(zip(output_names, outputs, strict=True))
    taken = {*input_names, *output_names, *(term.name for term in terms)}
    temporaries: Iterator[str] = (name for index in itertools.count() if (name := f"t{index}") not in taken)
    names = {term: name for name, term in reversed(named) if term.op and name not in input_names}
    steps = []
    for term in terms:
        if term.op in ("repeat", "end"):
            steps.append(TracedStep("", term.op, (), term.times))
        elif term.op == "update":
            steps.append(TracedStep(names[term.args[0]], "copy", (names[term.args[1]],)))
        elif term.op in ("state", "after"):
            names[term] = names.get(term) or next(temporaries)
            steps.append(TracedStep(names[term], "copy", (names[term.args[0]],)))
        elif term.op:
            names[term] = names.get(term) or next(temporaries)
            steps.append(
                TracedStep(names[term], term.op, tuple(names[arg] for arg in term.args), term.times, term.lanes)
            )
        elif term.name in output_names:
            names[term] = next(temporaries)
            steps.append(TracedStep(names[term], "copy", (term.name,)))
        else:
            names[term] = term.name
    return (*steps, *(TracedStep(name, "copy", (names[term],)) for name, term in named if name != names[term]))
