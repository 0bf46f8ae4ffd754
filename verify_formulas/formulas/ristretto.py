"""The polynomials of ristretto255's formulas: for each kind, its operands and what its outputs must equal."""

from .identities import Definition

_ELEMENTS = "element x, element y, element own, element turned"
KINDS = {
    "ristretto-negate": Definition("element a, mask negative -> element r", "r = select(negative, -a, a)"),
    "ristretto-quartic": Definition(
        "element s -> element less, element more, element tt, element w",
        "less = 1 - s^2; more = 1 + s^2; tt = -d*less^2 - more^2; w = tt*more^2",
    ),
    "ristretto-point": Definition(
        "element s, element less, element more, element tt, element root -> element x, element y",
        "x = 2*s*root*more; y = less*root^2*more*tt",
    ),
    "ristretto-radicand": Definition("projective x y z -> element r", "r = (z^2 - y^2)*(2*x*y*z)^2"),
    "ristretto-affine": Definition(
        f"projective X Y Z, element root -> {_ELEMENTS}",
        "inverse = (2*X*Y*root)^2*(Z^2 - Y^2)*Z; x = X*inverse; y = Y*inverse; "
        "own = 2*X*Y*Z^2*root; turned = c*(Z^2 - Y^2)*Z^2*root",
    ),
    "ristretto-turn": Definition(
        f"{_ELEMENTS}, mask turn -> element x3, element y3, element scale",
        "x3 = select(turn, i*y, x); y3 = select(turn, i*x, y); scale = select(turn, turned, own)",
    ),
    "ristretto-encode": Definition(
        "element y, element scale, mask negative -> element r",
        "r = (1 - select(negative, -y, y))*scale",
    ),
    "ristretto-map-ratio": Definition(
        "element t -> element r, element u, element v, element w",
        "r = i*t^2; u = (r + 1)*(1 - d^2); v = (-1 - r*d)*(r + d); w = u*v",
    ),
    "ristretto-map-test": Definition("element u, element plus -> element r", "r = plus + u - i*u"),
    "ristretto-map-root": Definition(
        "element t, element root, mask square -> element r", "r = select(square, root, root*t)"
    ),
    "ristretto-map": Definition(
        "element s, element r, element v, mask square -> completed e f g h",
        "e = c*s*v; f = 1 + s^2; g = select(square, -1, r)*(r - 1)*(d - 1)^2 - v; h = 1 - s^2",
    ),
}
