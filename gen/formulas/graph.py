"""Traces a formula, which is a Python function of Terms, into the steps of `steps.py`.

It also exports the few names of its neighbours that it takes to write a formula or to read one.
"""

from __future__ import annotations

import inspect
import itertools
import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextvars import ContextVar
from functools import partial
from pathlib import Path
from typing import Any

from .loops import check_scopes
from .operands import Operand, check_names, point_operand, read_parameters, read_result
from .steps import ClaimedLaw, Formula, TracedStep, evaluate, short_name
from .terms import ONE, ZERO, Bytes, Mask, Term, UsageError, element, leaves, shaped_like

__all__ = [
    "LAWLESS", "MOST_OPERANDS", "ONE", "ZERO", "ClaimedLaw", "Formula", "Mask", "Operand", "Term", "TracedStep",
    "evaluate", "formula", "point_operand", "short_name", "steps_of",
]  # fmt: skip

_HERE = Path(__file__).parent
MOST_OPERANDS = 6  # of a routine, which gets them all in registers
LAWLESS = "custom"
_has_law: ContextVar[bool] = ContextVar("has_law", default=False)  # the formula that is being traced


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
            args = tuple(names[arg] for arg in term.args)
            steps.append(TracedStep(names[term], term.op, args, term.times, term.lanes or term.position))
        elif term.name in output_names:
            names[term] = next(temporaries)
            steps.append(TracedStep(names[term], "copy", (term.name,)))
        else:
            names[term] = term.name
    return (*steps, *(TracedStep(name, "copy", (names[term],)) for name, term in named if name != names[term]))
