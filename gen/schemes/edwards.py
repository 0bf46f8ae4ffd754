"""A twisted Edwards curve as a group, and as a scheme that has nothing but the double-scalar multiplication."""

from collections.abc import Mapping
from dataclasses import dataclass

from ..descriptions import fillers
from ..descriptions.group import Group, PointEncoding
from ..descriptions.scheme import Operation, Scheme
from ..formulas import quads
from ..formulas.curve import Curve, Twist
from ..formulas.statements import edwards_laws
from .sources import DSM, FIELD


def edwards_group(curve: Curve, *, signs: bool) -> Group:
    return Group(
        curve,
        PointEncoding.of_rfc8032(curve.prime),
        edwards_laws(curve.twist, has_b=curve.has_b),
        points=fillers.edwards_points(curve.twist),
        decoding=fillers.edwards_decoding(curve.twist),
        ladder=fillers.montgomery_ladder(has_b=curve.has_b),
        quads=quads if signs and curve.twist is Twist.MINUS_ONE else None,
    )


@dataclass(frozen=True)
class BareCurve(Scheme):
    templates = "bare"
    errors = ("NULL", "UNSUPPORTED", "OVERLAP")

    @property
    def operations(self) -> Mapping[str, Operation]:
        return {"dsm": DSM, "field": FIELD}


def bare_curve(curve: Curve) -> BareCurve:
    return BareCurve(edwards_group(curve, signs=False), None, ("field", "dsm", "multiply-separate"))
