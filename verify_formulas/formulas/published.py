"""The ladder's formulas, as the polynomials that the theorem's lemmas speak of.

The ladder is also run where a proof on the curve says nothing: on the twist, on (0 : 0), and through the exceptions
of its own steps. So each of its formulas must be these very polynomials, but for a constant factor in each point.
"""

from collections.abc import Mapping
from itertools import product
from secrets import randbelow
from typing import NamedTuple

from ..errors import require
from .curves import SYSTEMS
from .fields import Residue
from .grammar import parse
from .shipped import Formula


class _Published(NamedTuple):
    inputs: str  # their names, in order
    outputs: str
    text: str


_PUBLISHED = {
    "montgomery-start": _Published("u", "X2 Z2 X3 Z3", "X2 = 1; Z2 = 0; X3 = u; Z3 = 1"),
    "montgomery-ladder": _Published(
        "X2 Z2 X3 Z3 u m",
        "X4 Z4 X5 Z5",
        "X = select(m, X3, X2); Z = select(m, Z3, Z2); X4 = (X^2 - Z^2)^2; Z4 = 4*X*Z*(X^2 + A*X*Z + Z^2); "
        "X5 = (X2*X3 - Z2*Z3)^2; Z5 = u*(X2*Z3 - Z2*X3)^2",
    ),
    "montgomery-swap": _Published(
        "X2 Z2 X3 Z3 m",
        "X4 Z4 X5 Z5",
        "X4 = select(m, X3, X2); Z4 = select(m, Z3, Z2); X5 = select(m, X2, X3); Z5 = select(m, Z2, Z3)",
    ),
    "montgomery-recover": _Published(
        "u v X1 Z1 X2 Z2",
        "X Y Z",
        "X = 2*b*v*Z1*Z2*X1; Z = 2*b*v*Z1*Z2*Z1; "
        "Y = Z2*((X1 + u*Z1 + 2*A*Z1)*(u*X1 + Z1) - 2*A*Z1^2) - (X1 - u*Z1)^2*X2",
    ),
    "edwards-to-montgomery": _Published("x y", "X Y Z", "X = (1 + y)*x; Y = (1 + y)*c; Z = (1 - y)*x"),
    "montgomery-to-edwards": _Published("X Y Z", "E F G H", "E = c*X; F = X + Z; G = Y; H = X - Z"),
    "ladder-exceptions": _Published(
        "E1 F1 G1 H1 x y neutral minus two",
        "E F G H",
        "E = select(neutral, 0, select(minus, -x, select(two, 0, E1))); "
        "F = select(neutral, 1, select(minus, 1, select(two, 1, F1))); "
        "G = select(neutral, 1, select(minus, 1, select(two, 1, G1))); "
        "H = select(neutral, 1, select(minus, y, select(two, -1, H1)))",
    ),
}


def require_published(formula: Formula, prime: int) -> None:
    """Compares a formula of the ladder with its polynomials, for each value of its masks. Any other formula passes."""
    if formula.kind in _PUBLISHED:
        for truths in product((0, 1), repeat=len(formula.masks)):
            _compare(formula, prime, dict(zip(formula.masks, truths, strict=True)))


def _compare(formula: Formula, prime: int, masks: Mapping[str, int]) -> None:
    """Compares them at two random inputs. The first gives each constant factor, and the second confirms it.

    If a factor were not constant, its two values would agree only with a probability of about degree/p.
    """
    inputs, outputs, text = _PUBLISHED[formula.kind]
    systems = [SYSTEMS[slot.system.removeprefix("montgomery-")] for slot in formula.outputs]
    fits = (len(formula.input_names), len(formula.output_names)) == (len(inputs.split()), len(outputs.split()))
    require(fits and all(each.scaled_sets for each in systems), f"its operands must be: {inputs} -> {outputs}")
    law, number = parse(text), Residue(0, prime).number
    constants = {name: number(value) for name, value in {"b": 1, **formula.constants}.items()}
    pairs: dict[str, list[tuple[Residue, Residue]]] = {name: [] for name in formula.output_names}
    for _ in range(2):
        given = {name: number(masks.get(name, randbelow(prime))) for name in formula.input_names}
        got = formula.evaluate(given, number)
        wanted = law.run(constants | dict(zip(inputs.split(), given.values(), strict=True)), number)
        for name, own in zip(formula.output_names, outputs.split(), strict=True):
            pairs[name].append((got[name], wanted[own]))
    for slot, system in zip(formula.outputs, systems, strict=True):
        for scaled in system.scaled_sets:
            both = [pair for index in scaled for pair in pairs[slot.names[index]]]
            factor = next(ours / theirs for ours, theirs in both if theirs)
            same = factor and not any(ours - factor * theirs for ours, theirs in both)
            require(same, f"{' '.join(slot.names)} must be a constant multiple of what this gives: {text}")
