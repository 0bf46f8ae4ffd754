"""The generator as a library. docs/kernels.md shows its use; other modules may change between releases."""

from .cpus.catalog import find_model
from .descriptions.primes import parse_prime
from .errors import FormulaError, GeneratorError
from .formulas.curve import TWO_D, D
from .formulas.edwards import Affine, Projective
from .formulas.graph import ONE, ZERO, Mask, Term, formula
from .formulas.loops import repeat
from .formulas.scalars import Digit, bits, lookup, windows
from .formulas.terms import Bytes, sqrt_ratio
from .pipeline.folder import write_folder
from .pipeline.options import Options
from .pipeline.passes import generate

__all__ = [
    "ONE", "TWO_D", "ZERO", "Affine", "Bytes", "D", "Digit", "FormulaError", "GeneratorError", "Mask", "Options",
    "Projective", "Term", "bits", "find_model", "formula", "generate", "lookup", "parse_prime", "repeat", "sqrt_ratio",
    "windows", "write_folder",
]  # fmt: skip
