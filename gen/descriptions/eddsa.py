"""Twisted Edwards curves, EdDSA on them as RFC 8032 has it, and its two instances."""

from dataclasses import replace
from fractions import Fraction

from ..formulas import quads, ristretto, subgroup
from ..formulas.curve import Curve, Twist
from ..formulas.statements import EDWARDS_LAWS, edwards_laws
from . import fillers
from .group import Group, PointEncoding
from .scheme import SHA512, SHAKE256, Clamping, Domain, Hash, Scheme


def eddsa(curve: Curve, hash_: Hash | None, domain: Domain | None = None) -> Scheme:
    group = Group(
        curve,
        PointEncoding.of_rfc8032(curve.prime),
        edwards_laws(curve.twist, has_b=curve.has_b),
        points=fillers.edwards_points(curve.twist),
        decoding=fillers.edwards_decoding(curve.twist),
        ladder=fillers.montgomery_ladder(has_b=curve.has_b),
        quads=quads if hash_ and curve.twist is Twist.MINUS_ONE else None,
    )
    return Scheme(group, hash_, Clamping(low_bits=group.cofactor_bits, top_bit=curve.prime.bit_length() - 1), domain)


def bare_curve(curve: Curve) -> Scheme:
    """The double-scalar multiplication alone."""
    return replace(eddsa(curve, None), sets=("field", "dsm", "multiply-separate"))


def _ed25519() -> Scheme:
    curve = Curve(
        name="ed25519",
        prime=2**255 - 19,
        d=Fraction(-121665, 121666),
        order=2**252 + 27742317777372353535851937790883648493,
        cofactor=8,
        base_y=Fraction(4, 5),
    )
    scheme = eddsa(curve, SHA512, Domain("dom2", b"SigEd25519 no Ed25519 collisions", always=False))
    return replace(scheme, group=replace(scheme.group, laws=EDWARDS_LAWS, subgroup=subgroup, ristretto=ristretto))


def _ed448() -> Scheme:
    """X448 runs on a curve that is only isogenous to it. So its ladder cannot serve the separate approach."""
    curve = Curve(
        name="ed448",
        prime=2**448 - 2**224 - 1,
        a=Fraction(1),
        d=Fraction(-39081),
        order=2**446 - 13818066809895115352007386748515426880336692474882178609894547503885,
        cofactor=4,
        base_y=Fraction(
            "2988192100784814926760179304439306734375440401540802420959282413723315"
            "06189835876003536878655418784733982303233503462500531545062832660"
        ),
        isogenous_a=156326,
    )
    sets = ("field", "hash", "verify-half", "verify-one", "secret", "keys", "sign", "x25519")
    return replace(eddsa(curve, SHAKE256, Domain("dom4", b"SigEd448", always=True)), sets=sets, exchange="x448")


ED25519, ED448 = _ed25519(), _ed448()
