"""Holds a user's formula to a law that only the audit knows, before any code is written."""

from collections.abc import Mapping

from ...verify_formulas.errors import InputError, ProofError
from ...verify_formulas.formulas.claimed_law import prove_claimed_law
from ...verify_formulas.formulas.shipped import read_formula
from ..errors import FormulaError
from ..formulas.check import Laws
from ..formulas.graph import Formula
from ..printers.formulas import formula_text


def check_claimed_law(formula: Formula, laws: Laws, prime: int, constants: Mapping[str, int]) -> None:
    try:
        prove_claimed_law(read_formula(formula_text(formula, laws), formula.name, constants), prime)
    except (InputError, ProofError) as error:
        raise FormulaError(f"formula {formula.name}: {error} ({formula.origin})") from None
