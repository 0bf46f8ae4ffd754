"""The group law on e² = b'·u⁴ + a'·u² + 1, where a' = -2a and b' = a² - 4b.

A running sum rests in Jacobian coordinates, where a doubling takes 2M + 4S. A run of doublings never leaves them.
An addition reads extended coordinates, and gives Jacobian ones at once: its X is a difference of two squares.
"""

from functools import cache
from typing import NamedTuple

from ..curve import SQRT_MINUS_ONE
from ..graph import ONE, ZERO, Formula, Mask, Term, formula
from .curve import E_SHAPE, Shape

SIGNED = "u"


class Affine(NamedTuple):
    e: Term
    u: Term


class Projective(NamedTuple):
    """e = E/Z, u = U/Z."""

    e: Term
    u: Term
    z: Term


class Completed(NamedTuple):
    """u = J/W, and X/J² is the x of the Weierstrass form, so that e = (2X - W² + a·J²)/W²."""

    x: Term
    w: Term
    j: Term


class Prepared(NamedTuple):
    """e = E/Z, u = U/Z, u² = T/Z: the left side of an addition."""

    e: Term
    u: Term
    z: Term
    t: Term


class Cached(NamedTuple):
    """The same, as its right side."""

    e: Term
    u: Term
    z: Term
    t: Term


class Niels(NamedTuple):
    """(e, u, u²): the right side of a mixed addition."""

    e: Term
    u: Term
    t: Term


def times(factor: int, x: Term) -> Term:
    """By doublings, for a power of two."""
    if factor == 1:
        return x
    half = times(factor // 2, x)
    return half + half


def plus(x: Term, factor: int, y: Term) -> Term:
    """x + factor·y, where the factor is 0 or ± a power of two."""
    if factor == 0:
        return x
    return x + times(factor, y) if factor > 0 else x - times(-factor, y)


def _sum(p: Prepared, q: Cached | Niels, zz: Term, mixed: Term, tt: Term, shape: Shape) -> Completed:
    """`mixed` is Z1·T2 + T1·Z2."""
    ee, uu = p.e * q.e, p.u * q.u
    j = (p.e + p.u) * (q.e + q.u) - (ee + uu)
    twist = times(abs(shape.quartic), tt)
    sign = 1 if shape.quartic > 0 else -1
    w, twice = plus(zz, -sign, twist), uu + uu
    first = plus(plus(zz, sign, twist) + ee, shape.quadratic // 2, twice)
    return Completed(x=plus(first.square(), -shape.quartic, (mixed - twice).square()), w=w + w, j=j + j)


def _double_with_a_zero(p: Completed) -> Completed:
    z, u = p.w.square(), p.w * p.j
    e = times(2, p.x) - z
    ee = e.square()
    return Completed(x=ee.square(), w=times(2, z.square()) - ee, j=times(2, e * u))


def _double_with_a_minus_one(p: Completed) -> Completed:
    """This is 2P + N, which saves a squaring. `total` is Z + T."""
    u = p.w * p.j
    twice = u + u
    total = (p.w + p.j).square() - twice
    uu = times(2, u.square())
    return Completed(x=times(2, uu.square()), w=uu - total.square(), j=twice * (times(2, p.x) - total))


def _extended(p: Completed, shape: Shape) -> Prepared:
    z, t = p.w.square(), p.j.square()
    return Prepared(e=plus(times(2, p.x) - z, shape.a, t), u=p.w * p.j, z=z, t=t)


class Shaped(NamedTuple):
    """The formulas that depend on a and b."""

    double: Formula
    add: Formula
    add_mixed: Formula
    prepare: Formula
    project: Formula
    lift_niels: Formula


@cache
def shaped(shape: Shape) -> Shaped:
    @formula("quartic-double")
    def double(p: Completed) -> Completed:
        """2P."""
        return _double_with_a_zero(p) if shape == E_SHAPE else _double_with_a_minus_one(p)

    @formula("quartic-add")
    def add(p: Prepared, q: Cached) -> Completed:
        """P + Q, for any two points."""
        zz, tt = p.z * q.z, p.t * q.t
        return _sum(p, q, zz, (p.z + p.t) * (q.z + q.t) - (zz + tt), tt, shape)

    @formula("quartic-add")
    def add_mixed(p: Prepared, q: Niels) -> Completed:
        """P + Q, where Q is affine."""
        return _sum(p, q, p.z, p.z * q.t + p.t, p.t * q.t, shape)

    @formula("quartic-convert")
    def prepare(p: Completed) -> Prepared:
        """P, ready to be added to."""
        return _extended(p, shape)

    @formula("quartic-convert")
    def project(p: Completed) -> Projective:
        """P, over one denominator."""
        return Projective(*_extended(p, shape)[:3])

    @formula("quartic-convert")
    def lift_niels(p: Niels) -> Completed:
        """A table's P, as a running sum. This saves adding it to the neutral point."""
        return Completed(x=times(2, plus(p.e + ONE, -shape.a, p.t)), w=Term("2"), j=times(2, p.u))

    return Shaped(double, add, add_mixed, prepare, project, lift_niels)


@formula("quartic-convert")
def prepare_affine(p: Affine) -> Prepared:
    """An affine P, ready to be added to."""
    return Prepared(e=p.e, u=p.u, z=ONE, t=p.u.square())


@formula("quartic-convert", name="cache")
def as_cached(p: Prepared) -> Cached:
    """P, ready to be added."""
    return Cached(*p)


@formula("quartic-convert")
def to_niels(p: Affine) -> Niels:
    """An affine P, ready to be added."""
    return Niels(e=p.e, u=p.u, t=p.u.square())


@formula("quartic-normalize")
def normalize(p: Projective, inverse: Term) -> Affine:
    """P in affine coordinates, given inverse = 1/Z."""
    return Affine(e=p.e * inverse, u=p.u * inverse)


@formula("quartic-negate")
def negate(p: Affine) -> Affine:
    """-P."""
    return p._replace(u=-p.u)


@formula("quartic-negate")
def negate_cached_if(p: Cached, negative: Mask) -> Cached:
    """-P where the mask is set, and P elsewhere."""
    return p._replace(u=negative.select(-p.u, p.u))


@formula("quartic-negate")
def negate_niels_if(p: Niels, negative: Mask) -> Niels:
    """-P where the mask is set, and P elsewhere."""
    return p._replace(u=negative.select(-p.u, p.u))


@formula("quartic-select")
def select_cached(p: Cached, q: Cached, first: Mask) -> Cached:
    """P where the mask is set, and Q elsewhere."""
    return Cached(*map(first.select, p, q))


@formula("quartic-neutral")
def neutral() -> Completed:
    """The neutral point, as a running sum."""
    return Completed(x=ONE, w=ONE, j=ZERO)


@formula("quartic-neutral")
def neutral_cached() -> Cached:
    """The neutral point, as a table entry."""
    return Cached(e=ONE, u=ZERO, z=ONE, t=ZERO)


@formula("quartic-endomorphism")
def endomorphism(p: Cached) -> Cached:
    """μ·P, for a root μ of -1 modulo l. It needs a = 0."""
    return p._replace(u=p.u * SQRT_MINUS_ONE, t=-p.t)
