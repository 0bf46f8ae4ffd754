"""Proves that a generated formula equals given polynomials, by expanding both. `catalog` gives the polynomials."""

from typing import NamedTuple

from ..errors import require
from .fields import RationalFunctions
from .grammar import parse
from .shipped import Formula, Slot


class Definition(NamedTuple):
    """What the formulas of one kind must equal as polynomials."""

    signature: str  # such as "element a, element b -> element r"
    text: str  # such as "r = a + b"


def _slots(text: str) -> list[Slot]:
    return [Slot(system, tuple(names)) for system, *names in (part.split() for part in text.split(",") if part.strip())]


def _require_signature(formula: Formula, signature: str) -> tuple[list[str], list[str]]:
    """The formula's operands must have the signature's types. Returns its names for the inputs and for the outputs."""
    inputs, outputs = map(_slots, signature.split("->"))
    for wanted, given in ((inputs, formula.inputs), (outputs, formula.outputs)):
        is_same = [slot.shape for slot in wanted] == [slot.shape for slot in given]
        require(is_same, f"its operands must be: {signature}")
    return [name for slot in inputs for name in slot.names], [name for slot in outputs for name in slot.names]


def prove_polynomials(formula: Formula, signature: str, text: str) -> str:
    """Expands the formula and the definition over the integers, with the constants as variables, and compares them."""
    inputs, outputs = _require_signature(formula, signature)
    formula.program.check_limits()
    law = parse(text)
    constants = sorted({*formula.constant_names, *law.inputs()} - set(inputs))
    field = RationalFunctions([*inputs, *constants, "unused"])  # for a formula that reads no name
    given = {name: field.variables[own] for name, own in zip(formula.input_names, inputs, strict=True)}
    symbols = {name: field.variables[name] for name in constants}
    got, wanted = formula.evaluate(symbols | given, field.number), law.run(field.variables, field.number)
    for name, own in zip(formula.output_names, outputs, strict=True):
        require(not (got[name] - wanted[own]), f"{name} is wrong: it must follow {text}")
    return text


def prove_power(formula: Formula, shown: str, exponent: int) -> str:
    """Runs the chain on a variable, which gives its exponent exactly."""
    _require_signature(formula, "element a -> element r")
    program = formula.program
    require(list(program.inputs()) == formula.input_names, "a chain may read its input alone")
    require(all(step.operation in ("input", "*", "^") for step in program.steps), "a chain may only multiply")
    field = RationalFunctions(["a"])
    (power,) = formula.evaluate({formula.input_names[0]: field.variables["a"]}, field.number).values()
    require(power.numerator == field.variables["a"].numerator ** exponent, f"the exponent is not {shown}")
    return f"the exponent is {shown}"


def prove_map_inverse(formula: Formula, twist: str) -> str:
    """The formula must give r = 1/((1 - y)·x) from the power `root` that decoding took.

    With x² = n/m, this proves r·(1 - y)·x = (root²·n·m)². Wherever x is not 0, n·m is a non-zero square and root is
    (n·m)^((p-5)/8), so root²·n·m is ±1 and the right side is 1.
    """
    _require_signature(formula, "affine x y, element root -> element r")
    formula.program.check_limits()
    field = RationalFunctions(["x", "y", "root", "d", "a0"])
    x, y, root, d, a = field.variables.values()
    inputs = dict(zip(formula.input_names, (x, y, root), strict=True))
    (inverse,) = formula.evaluate({"d": d, "a0": a, **inputs}, field.number).values()
    n, m = y * y - 1, d * y * y - parse(f"a = {twist}").run({"a0": a}, field.number)["a"]
    require(not (inverse * (1 - y) * x - (root * root * n * m) ** 2).reduced("x", n / m), "it is not 1/((1 - y)·x)")
    return "1/((1 - y)·x) where x is not 0"
