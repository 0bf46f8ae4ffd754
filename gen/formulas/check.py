"""Proves that a formula equals the derived law, modulo the curve equation."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NoReturn

import sympy
from sympy import Expr, Symbol

from ..errors import FormulaError
from .graph import Formula, Operand, evaluate
from .laws import Derivation, Pair, x1, x2, y1, y2


@dataclass(frozen=True)
class Statement:
    """These input points give those output points, wherever the equations hold."""

    inputs: Sequence[Pair]
    outputs: Sequence[Pair]
    equations: Sequence[Expr]
    elements: dict[str, Expr] = field(default_factory=dict)
    parameters: dict[Symbol, Expr] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Laws:
    """All that the formulas of one shape of curve are checked against."""

    equations: str  # for people
    statements: Mapping[str, Callable[[bool], Statement]]  # by a formula's kind, given the value of its mask
    coordinates: Mapping[str, Callable[[Expr, Expr, Expr, Expr], Sequence[Expr]]]  # of (x, y), given two free scales
    scales: Mapping[str, Callable[[Sequence[Expr]], Pair]]  # that a point in these coordinates has
    parameters: tuple[Symbol, ...]  # of the curve
    constants: Mapping[str, Expr]  # that a formula may name
    definitions: Mapping[str, str]  # of those, as a formula's file states them
    derivations: Sequence[Callable[[], Derivation]]


def _vanishes(value: Expr, statement: Statement, laws: Laws) -> bool:
    """No two equations have an unknown in common in their leading terms, so they are a Gröbner basis."""
    top, *equations = (
        sympy.numer(sympy.together(sympy.sympify(each).subs(statement.parameters)))
        for each in (value, *statement.equations)
    )
    symbols = {symbol for each in (top, *equations) for symbol in each.free_symbols}
    unknowns = sorted((symbols - set(laws.parameters)) | {x1, y1, x2, y2}, key=str)
    ring = sympy.ring(unknowns, sympy.QQ.frac_field(*laws.parameters))[0]
    remainder = ring(top)
    return not (remainder.rem([ring(each) for each in equations]) if equations else remainder)


def _check_operands(
    formula: Formula, statement: Statement, points: Sequence[Operand], known: Collection[str], laws: Laws
) -> None:
    def refuse(problem: str) -> NoReturn:
        raise FormulaError(f"formula {formula.name}: its kind, {formula.kind}, {problem}")

    if (len(points), len(formula.outputs)) != (len(statement.inputs), len(statement.outputs)):
        refuse(
            f"takes {len(statement.inputs)} and gives {len(statement.outputs)} points, "
            f"and the formula takes {len(points)} and gives {len(formula.outputs)}"
        )
    for operand in (*points, *formula.outputs):
        if (encode := laws.coordinates.get(operand.system)) is None:
            refuse(f"knows no coordinates called {operand.system}; give a point such as Affine or Projective")
        if (size := len(encode(x1, y1, x2, y2))) != len(operand.names):
            refuse(f"needs {size} coordinates in a point called {operand.system}")
    elements = [operand.names[0] for operand in formula.inputs if operand.system == "element"]
    if extra := [name for name in elements if name not in statement.elements]:
        refuse(f"has no input {extra[0]}; beside points it takes {', '.join(['masks', *statement.elements])}")
    if unknown := [name for name in formula.constants if name not in known]:
        refuse(f"has no constant {unknown[0]!r}; give numbers and the curve's coefficients")


def check_case(formula: Formula, statement: Statement, masks: dict[str, Expr], laws: Laws) -> None:
    values = dict(laws.constants) | masks | statement.elements
    values |= {name: sympy.Integer(name) for name in formula.constants if name.isdigit()}
    points = [operand for operand in formula.inputs if operand.system not in {"mask", "element"}]
    _check_operands(formula, statement, points, values, laws)
    for index, (operand, point) in enumerate(zip(points, statement.inputs, strict=True)):
        coordinates = laws.coordinates[operand.system](*point, Symbol(f"s{index}"), Symbol(f"t{index}"))
        values |= zip(operand.names, coordinates, strict=True)
    results = dict(zip(formula.output_names, evaluate(formula, values), strict=True))
    for operand, point in zip(formula.outputs, statement.outputs, strict=True):
        got = [results[name] for name in operand.names]
        scales = laws.scales[operand.system](got) if operand.system in laws.scales else (1, 1)
        if any(_vanishes(scale, statement, laws) for scale in scales):
            raise FormulaError(f"formula {formula.name}: the denominator of {' '.join(operand.names)} is always zero")
        for name, wanted in zip(operand.names, laws.coordinates[operand.system](*point, *scales), strict=True):
            if not _vanishes(results[name] - wanted, statement, laws):
                raise FormulaError(f"formula {formula.name}: {name} differs from the law of its kind, {formula.kind}")


@cache
def check(formula: Formula, laws: Laws) -> bool:
    """Raises FormulaError if the formula is wrong. False if its kind has no law here, as for a lone field operation."""
    if formula.kind not in laws.statements:
        return False
    for masks in formula.mask_cases():
        check_case(formula, laws.statements[formula.kind](all(masks.values())), masks, laws)
    return True
