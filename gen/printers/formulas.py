"""Formulas as three-operand text, and the record of their derivation."""

from collections.abc import Iterable

from ..formulas.check import Laws
from ..formulas.graph import Formula
from .templates import render


def formula_text(formula: Formula, laws: Laws) -> str:
    definitions = [laws.definitions[name] for name in formula.constants if name in laws.definitions]
    return render("formula.txt", formula=formula, assumed=formula.law.assumptions if formula.law else definitions)


def formula_files(formulas: Iterable[Formula], laws: Laws, *, derivations: bool) -> dict[str, str]:
    ordered = sorted(formulas, key=lambda formula: formula.name)
    files = {f"formulas/{formula.name}.txt": formula_text(formula, laws) for formula in ordered}
    if derivations:
        matched = [formula for formula in ordered if formula.kind in laws.statements]
        files["derivations.md"] = render(
            "derivations.md",
            equations=laws.equations,
            derivations=[each() for each in laws.derivations],
            formulas=matched,
        )
    return files
