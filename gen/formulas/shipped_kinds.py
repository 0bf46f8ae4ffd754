"""Checks a user's formula of a kind that has no entry among the laws, but that a shipped formula has.

The audit proves such a formula. This check is there to refuse a wrong one before any code is written.
"""

import random
import re
from collections.abc import Callable
from dataclasses import replace
from itertools import compress

import sympy

from ..errors import FormulaError
from . import decoding, edwards, field, montgomery
from .check import Statement, check_case
from .graph import Formula, Operand, TracedStep, evaluate
from .laws import edwards_equation, x1, x2, y1, y2
from .statements import EDWARDS_LAWS

_P, _Q = (x1, y1), (x2, y2)
# Two polynomials that differ agree at a random point of this field with a chance of their degree over its size.
_TRIAL_PRIME = 2**1279 - 1

_FIXED = {
    each.kind: each
    for each in (
        *(field.field_add, field.field_sub, field.field_mul, field.field_sqr, field.field_copy, field.field_select),
        *(field.field_butterfly, field.field_mixed_butterfly),
        *(edwards.base_point, edwards.small_affine, edwards.classify),
        *(decoding.decode_ratio, decoding.decode_candidate, decoding.decode_choose),
    )
}
_POWERS: dict[str, Callable[[int], Formula]] = {"power-invert": field.inversion, "power-root": decoding.root_power}
_NAMED = ("field-constant", "field-squarings")  # the formula's name says what it computes
_START, _EXCEPTIONS = montgomery.ladder_start.kind, montgomery.mend.kind
SHIPPED_KINDS = (*_FIXED, *_POWERS, *_NAMED, _START, _EXCEPTIONS)


def _refusal(formula: Formula, problem: str) -> FormulaError:
    return FormulaError(f"formula {formula.name}: its kind, {formula.kind}, {problem}; or give the kind custom")


def _shipped(formula: Formula, prime: int) -> Formula:
    if formula.kind in _FIXED:
        return _FIXED[formula.kind]
    if formula.kind in _POWERS:
        return _POWERS[formula.kind](prime)
    if formula.kind == "field-constant":
        step = TracedStep("r", "copy", (formula.name.removeprefix("constant_"),))
        return replace(formula, inputs=(), outputs=(Operand("element", ("r",)),), steps=(step,))
    if counts := re.fullmatch("field_squarings_([1-9])_([1-9])", formula.name):
        return field.field_squarings(*map(int, counts.groups()))
    raise _refusal(formula, "needs a name such as field_squarings_3_2, for 3 squarings of each of 2 elements")


def _signature(formula: Formula) -> str:
    """Such as "(affine of 2, mask) -> (element)"."""
    sides = (
        ", ".join(each.system + (f" of {len(each.names)}" if each.names[1:] else "") for each in side)
        for side in (formula.inputs, formula.outputs)
    )
    return " -> ".join(f"({side})" for side in sides)


def _compare(formula: Formula, shipped: Formula) -> None:
    """Operands match by position, whatever they are called."""
    if _signature(formula) != _signature(shipped):
        raise _refusal(formula, f"has the operands {_signature(shipped)}, not {_signature(formula)}")
    number, chance = sympy.GF(_TRIAL_PRIME), random.Random(0)
    constants = {
        name: number(int(name) if name.isdecimal() else chance.randrange(_TRIAL_PRIME))
        for name in (*formula.constants, *shipped.constants)
    }
    for masks in formula.mask_cases():
        inputs = [number(masks.get(name, chance.randrange(_TRIAL_PRIME))) for name in formula.input_names]
        got, wanted = (
            evaluate(each, constants | dict(zip(each.input_names, inputs, strict=True))) for each in (formula, shipped)
        )
        for name, own, theirs in zip(formula.output_names, got, wanted, strict=True):
            if own != theirs:
                raise FormulaError(f"formula {formula.name}: {name} differs from the law of its kind, {formula.kind}")


def _check_start(formula: Formula) -> None:
    """Infinity has no affine coordinates. With its last two exchanged, it has those of (0, 0)."""
    first, *others = formula.outputs
    if first.system not in ("montgomery-xz", "montgomery-projective"):
        raise _refusal(formula, "gives the point at infinity first, which needs a Z")
    exchanged = replace(first, names=(*first.names[:-2], *reversed(first.names[-2:])))
    statement = Statement([_P], [(0, 0), _P], [])
    for masks in formula.mask_cases():
        check_case(replace(formula, outputs=(exchanged, *others)), statement, masks, EDWARDS_LAWS)


def _check_exceptions(formula: Formula) -> None:
    exceptions = [(0, 1), (-x2, y2), (0, -1)]  # the first mask that is set picks the result
    if len(formula.masks) != len(exceptions):
        raise _refusal(formula, "takes three masks")
    for masks in formula.mask_cases():
        result = next(compress(exceptions, masks.values()), _P)
        statement = Statement([_P, _Q], [result], [edwards_equation(*_P), edwards_equation(*_Q)])
        check_case(formula, statement, masks, EDWARDS_LAWS)


def check_as_shipped(formula: Formula, prime: int) -> None:
    """Raises FormulaError unless it computes what the shipped formula of its kind does."""
    if formula.kind == _START:
        _check_start(formula)
    elif formula.kind == _EXCEPTIONS:
        _check_exceptions(formula)
    else:
        _compare(formula, _shipped(formula, prime))
