"""The two double-odd curves, each under the protocols of jq255 (C2SP) and of do255 (Pornin 2020)."""

from dataclasses import replace

from ..formulas.double_odd import encoding
from ..formulas.double_odd.curve import E_SHAPE, S_SHAPE, DoubleOdd
from ..formulas.double_odd.laws import quartic_laws
from . import fillers
from .group import Group, PointEncoding
from .scheme import BLAKE2S, SHAKE256, Protocols, Scheme

JQ255, DO255 = Protocols("jq255", signature_bytes=48), Protocols("do255", signature_bytes=64)
_CURVES = (
    DoubleOdd("e", 2**255 - 18651, E_SHAPE, order=2**254 - 131528281291764213006042413802501683931, base_u=-1),
    DoubleOdd("s", 2**255 - 3957, S_SHAPE, order=2**254 + 56904135270672826811114353017034461895, base_u=3),
)


def _scheme(curve: DoubleOdd, protocols: Protocols) -> Scheme:
    reciprocal = protocols == DO255
    codec = encoding.shaped(curve.shape, curve.prime, reciprocal=reciprocal)
    group = Group(
        replace(curve, name=protocols.name + curve.name),
        replace(PointEncoding.of_rfc8032(curve.prime), reciprocal=reciprocal),
        quartic_laws(curve.shape),
        points=fillers.double_odd_points(curve.shape),
        decoding=fillers.double_odd_decoding(codec),
        quartic=fillers.double_odd_quartic(codec),
    )
    sets = ["field", "hash", "secret", "keys", "sign", "commitments", "ecdh"]
    sets += ["ecdh-halves"] * (curve.shape == E_SHAPE) + ["ecdh-ratio"] * reciprocal
    return Scheme(
        group,
        SHAKE256 if reciprocal else BLAKE2S,
        clamping=None,
        sets=tuple(sets),
        exchange="ecdh",
        point_findings=(),
        equation_findings=(),
        protocols=protocols,
    )


DOUBLE_ODD = [_scheme(curve, protocols) for protocols in (JQ255, DO255) for curve in _CURVES]
