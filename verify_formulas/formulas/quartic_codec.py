"""What the formulas for a double-odd curve's encodings, and for its endomorphism, must equal as polynomials."""

from .domain import QuarticDomain
from .identities import Definition


def polynomial_kinds(domain: QuarticDomain) -> dict[str, Definition]:
    """The definitions for this curve, by kind."""
    a, d = f"({domain.a})", f"({domain.a**2 - 4 * domain.b})"
    ratio = f"n = v^4 - 2*{a}*v^2 + {d}; m = v^4" if domain.reciprocal else f"n = {d}*v^4 - 2*{a}*v^2 + 1; m = 1"
    kinds = {
        "quartic-ratio": Definition("element v -> element n, element m, element w", f"{ratio}; w = n*m"),
        "quartic-candidate": Definition(
            "element v, element n, element root -> element e, element u",
            f"e = n*root; u = {'n*root^2*v^3' if domain.reciprocal else 'v'}",
        ),
        "quartic-decode": Definition(
            "element x, element y, mask right, mask valid -> affine e u",
            "e = select(valid, x, 1); u = select(valid, select(right, y, -y), 0)",
        ),
        "quartic-class": Definition(
            "element e, element u -> element r, element f",
            f"m = 2*(e + 1 - {a}*u^2); r = m*u^2; f = -m*u",
        ),
    }
    if domain.factor:
        kinds["quartic-endomorphism"] = Definition("cached e u z t -> cached E U Z T", "E = e; U = i*u; Z = z; T = -t")
    return kinds
