"""The abstract field. A formula is a Python function of Terms, traced once into three-operand steps.

Those steps are what SymPy checks, what the limb layer compiles and what `generated/formulas` records.
"""

from __future__ import annotations

import inspect
import itertools
import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple, Protocol, TypeVar, get_args
from zlib import crc32

from .loops import check_scopes
from .operands import Operand, check_names, point_operand, read_parameters, read_result
from .terms import ONE, ZERO, Bytes, Mask, PlainOp, StepOp, Term, UsageError, element, leaves, shaped_like

__all__ = [
    "LAWLESS",
    "MOST_OPERANDS",
    "ONE",
    "ZERO",
    "ClaimedLaw",
    "Formula",
    "Mask",
    "Operand",
    "Term",
    "TracedStep",
    "evaluate",
    "formula",
    "point_operand",
    "short_name",
    "steps_of",
]  # fmt: skip

T = TypeVar("T")
_HERE = Path(__file__).parent
_PLAIN = get_args(PlainOp)
_LONGEST_NAME = 40
_MOST_DEGREE, _MOST_MASKS = 1024, 4  # of a block that the audit proves
MOST_OPERANDS = 6  # of a routine, which gets them all in registers
LAWLESS = "custom"
_has_law: ContextVar[bool] = ContextVar("has_law", default=False)  # the formula that is being traced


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
        masks = sum(each.system == "mask" for each in self.inputs)
        return self.degree <= _MOST_DEGREE and masks <= _MOST_MASKS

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


def formula(
    kind: str,
    numbers: str | Mapping[str, int] = "",
    name: str = "",
    *,
    constant_time: bool = False,
    curve: str = "",
    assume: str | Sequence[str] = (),
) -> Callable[[Callable[..., Any]], Formula]:
    """Traces a function whose parameters are annotated as Term, Mask or a NamedTuple of Terms.

    Points are numbered from 1 going in and from 3 coming out, unless `numbers` gives a digit for each, in order: as
    text, or by what each point is.
    The function returns a point, a tuple of points, a Term, or a dict of named Terms, Masks and Bytes.
    """
    if isinstance(numbers, Mapping):
        numbers = "".join(map(str, numbers.values()))
    assumptions = tuple(assume) if isinstance(assume, tuple | list) else (assume,)
    if not all(isinstance(each, str) and each.isprintable() for each in (kind, numbers, name, curve, *assumptions)):
        raise UsageError('formula() takes the kind and its other arguments as text, as in @formula("custom")')
    law = ClaimedLaw(kind, curve, tuple(map(str, assumptions))) if curve or assumptions else None

    def trace(function: Callable[..., Any]) -> Formula:
        title = name or function.__name__
        digits = iter(numbers)
        code = getattr(inspect.unwrap(function), "__code__", None)
        origin = f"{code.co_filename}, line {code.co_firstlineno}" if code else title
        outer = _has_law.set(kind != LAWLESS)
        try:
            inputs, arguments = read_parameters(function, digits)
            outputs, terms = read_result(result := function(*arguments), digits)
            check_names(inputs, outputs, arguments, [term for term in _behind(terms) if not term.op])
            check_scopes(_behind(terms), terms)
        except UsageError as error:
            frames = traceback.extract_tb(error.__traceback__)
            lines = [f"{each.filename}, line {each.lineno}" for each in frames if Path(each.filename).parent != _HERE]
            error.args = (f"formula {title}: {error} ({[origin, *lines][-1]})",)
            raise
        finally:
            _has_law.reset(outer)
        input_names, output_names = ([each for one in side for each in one.names] for side in (inputs, outputs))
        steps = steps_of(output_names, terms, input_names)
        doc = inspect.getdoc(function) or ""
        call = partial(_call, function, arguments, result)
        return Formula(title, kind, doc, tuple(inputs), tuple(outputs), steps, bool(constant_time), origin, law, call)

    return trace


def _argument(given: object, parameter: Term) -> Term:
    if not isinstance(parameter, Mask | Bytes):
        return element(given)
    if not isinstance(given, Term) or type(given) is not type(parameter):
        raise UsageError(f"the parameter {parameter.name} takes {type(parameter).__name__}")
    return given


def _call(function: Callable[..., Any], parameters: Sequence[Any], result: Any, callee: Formula, *given: Any) -> Any:
    """A single block is called as a routine. The steps of any other formula, or under a law, join the caller's."""
    if [len([*leaves(each)]) for each in given] != [len(each.names) for each in callee.inputs]:
        raise UsageError(f"{callee.name} takes {', '.join(type(each).__name__ for each in parameters) or 'nothing'}")
    args = tuple(map(_argument, leaves(given), leaves(parameters)))
    if _has_law.get() or not callee.is_one_block or len(callee.inputs) + len(callee.outputs) > MOST_OPERANDS:
        return function(*shaped_like(parameters, iter(args)))
    call = Term(op="call", args=args, callee=callee)
    results = (Term(op="result", args=(call,), times=index) for index in itertools.count())
    return dict(zip(result, results, strict=False)) if isinstance(result, dict) else shaped_like(result, results)


def _behind(outputs: Sequence[Term]) -> list[Term]:
    """The outputs and all that they depend on, in the order in which the function made them."""
    found: set[Term] = set()
    stack = list(outputs)
    while stack:
        if (term := stack.pop()) not in found:
            found.add(term)
            stack += term.args
    return sorted(found, key=lambda term: term.serial)


def _can_be_output(term: Term) -> bool:
    """Whether its step can write straight to an output."""
    return bool(term.op) and term.op != "bit"


def steps_of(
    output_names: Sequence[str], outputs: Sequence[Term], input_names: Sequence[str] = ()
) -> tuple[TracedStep, ...]:
    """An output that has an input's name is set last, when nothing needs that input any more."""
    terms = _behind(outputs)
    named = list(zip(output_names, outputs, strict=True))
    taken = {*input_names, *output_names, *(term.name for term in terms)}
    temporaries: Iterator[str] = (name for index in itertools.count() if (name := f"t{index}") not in taken)
    names = {term: name for name, term in reversed(named) if _can_be_output(term) and name not in input_names}
    steps = []
    for term in terms:
        if term.op in ("repeat", "end"):
            steps.append(TracedStep("", term.op, (), term.times))
        elif term.op == "call":
            results = {each.times: each for each in terms if each.op == "result" and each.args[0] is term}
            own = (results.get(index, Term()) for index in range(len(term.callee.output_names)))
            target = ", ".join(names.setdefault(each, names.get(each) or next(temporaries)) for each in own)
            steps.append(TracedStep(target, "call", tuple(names[arg] for arg in term.args), callee=term.callee))
        elif term.op == "result":
            continue
        elif term.op == "update":
            steps.append(TracedStep(names[term.args[0]], "copy", (names[term.args[1]],)))
        elif term.op in ("state", "after"):
            names[term] = names.get(term) or next(temporaries)
            steps.append(TracedStep(names[term], "copy", (names[term.args[0]],)))
        elif term.op:
            names[term] = names.get(term) or next(temporaries)
            steps.append(
                TracedStep(
                    names[term],
                    term.op,
                    tuple(names[arg] for arg in term.args),
                    term.times,
                    term.lanes or term.position,
                )
            )
        elif term.name in output_names:
            names[term] = next(temporaries)
            steps.append(TracedStep(names[term], "copy", (term.name,)))
        else:
            names[term] = term.name
    return (*steps, *(TracedStep(name, "copy", (names[term],)) for name, term in named if name != names[term]))
