"""Boolean functions in algebraic normal form: an exclusive or of conjunctions. Equal functions are equal sets."""

import ast
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cache

from ..errors import ProofError, require
from ..machine.terms import AND, OR, XOR

Boolean = frozenset[frozenset[Hashable]]
FALSE: Boolean = frozenset()
TRUE: Boolean = frozenset([frozenset()])
MAX_PRODUCTS = 1 << 12


def variable(name: Hashable) -> Boolean:
    return frozenset([frozenset([name])])


def negation(value: Boolean) -> Boolean:
    return value ^ TRUE


def conjunction(values: Iterable[Boolean]) -> Boolean:
    """Multiplies the polynomials out over GF(2), where x·x = x and equal terms cancel."""
    result = TRUE
    for value in values:
        require(len(result) * len(value) <= MAX_PRODUCTS, "a Boolean function is too large to compare")
        terms: set[frozenset[Hashable]] = set()
        for left in result:
            for right in value:
                terms ^= {left | right}
        result = frozenset(terms)
    return result


def disjunction(values: Iterable[Boolean]) -> Boolean:
    return negation(conjunction(map(negation, values)))


def abbreviated(value: Boolean) -> Boolean:
    """Replaces a large function by a variable that is named after it, to keep later functions small.

    Equal functions get the same variable. An identity that holds for a free variable holds for the function too, so
    this can lose a proof, and cannot make a false one.
    """
    return variable(("large", value)) if len(value) ** 2 > MAX_PRODUCTS // 2 else value


def cofactors(table: int, count: int) -> tuple[int, int]:
    """The truth tables that are left when the first of `count` operands is 0, and when it is 1."""
    half = 1 << (count - 1)
    return table & ((1 << half) - 1), table >> half


def apply(table: int, operands: Sequence[Boolean]) -> Boolean:
    """The function with this truth table, by Shannon's expansion on the first operand: f = f0 ^ x·(f0 ^ f1)."""
    if not operands:
        return TRUE if table else FALSE
    clear, set_ = (apply(each, operands[1:]) for each in cofactors(table, len(operands)))
    return clear ^ conjunction([operands[0], clear ^ set_])


_TABLES = {ast.BitAnd: AND, ast.BitOr: OR, ast.BitXor: XOR}


@cache
def _parse(expression: str) -> ast.expr:
    try:
        return ast.parse(expression, mode="eval").body
    except (SyntaxError, ValueError):
        raise ProofError(f"{expression} is not a Boolean expression") from None


def evaluate(expression: str, values: Mapping[str, Boolean]) -> Boolean:
    """An expression in names, ~, &, | and ^."""

    def value(node: ast.expr) -> Boolean:
        match node:
            case ast.Name(id=name) if name in values:
                return values[name]
            case ast.UnaryOp(op=ast.Invert(), operand=operand):
                return negation(value(operand))
            case ast.BinOp(left=left, op=operator, right=right) if type(operator) in _TABLES:
                return apply(_TABLES[type(operator)], [value(left), value(right)])
        raise ProofError(f"{expression} is not a Boolean expression in {', '.join(values)}")

    return value(_parse(expression))
