"""The group law on a·x² + y² = 1 + d·x²·y² (Hisil, Wong, Carter, Dawson 2008). This module's own a is -1.

A running sum rests in completed coordinates. Whoever uses it next pays for just the products that it
needs, and all four coordinates go straight into multiplications, so each is carried exactly once.
"""

import functools
from typing import NamedTuple

from .curve import BASE_X, BASE_Y, HALF_TWIST, TWO_D, Twist
from .graph import ONE, ZERO, Formula, Mask, Term, formula

SIGNED = "t"


class Affine(NamedTuple):
    x: Term
    y: Term


class Projective(NamedTuple):
    """x = X/Z, y = Y/Z."""

    x: Term
    y: Term
    z: Term


class Completed(NamedTuple):
    """x = E/G, y = H/F."""

    e: Term
    f: Term
    g: Term
    h: Term


class Prepared(NamedTuple):
    """(Y+X, Y-X, Z, T) with T·Z = X·Y: the left side of an addition."""

    p: Term
    m: Term
    z: Term
    t: Term


class Cached(NamedTuple):
    """(Y+X, Y-X, 2Z, 2dT): the right side of an addition."""

    p: Term
    m: Term
    z: Term
    t: Term


class Niels(NamedTuple):
    """(y+x, y-x, 2dxy): the right side of a mixed addition."""

    p: Term
    m: Term
    t: Term


NEUTRAL = Completed(e=ZERO, f=ONE, g=ONE, h=ONE)


def _project(p: Completed) -> Projective:
    y = p.g * p.h
    return Projective(x=p.e * p.f, y=y, z=p.f * p.g)


def _sum(p: Prepared, q: Cached | Niels, z: Term | None, twist: Twist) -> Completed:
    c = q.t * p.t
    b, a = q.p * p.p, q.m * p.m
    e, h = b - a, b + a
    if twist is not Twist.MINUS_ONE:  # h is 2·(Y1·Y2 + X1·X2) so far, and must be 2·(Y1·Y2 - a·X1·X2)
        xx = (q.p - q.m) * (p.p - p.m)
        h -= xx if twist is Twist.ONE else xx * HALF_TWIST
    d = z * p.z if z is not None else p.z + p.z
    return Completed(e=e, f=d - c, g=d + c, h=h)


def _small(x: Term, y: Term, twist: Twist) -> Term:
    xy, xx, yy = x * y, x.square(), y.square()
    return xy * (xx + yy if twist is Twist.MINUS_ONE else yy - twist.times(xx))


def _double(p: Projective, twist: Twist) -> Completed:
    x, y, z = p
    xx, yy = x.square(), y.square()
    if twist is not Twist.MINUS_ONE:
        axx = twist.times(xx)
        g, h = yy + axx, yy - axx
        e = (x + y).square() - (g if twist is Twist.ONE else xx + yy)
        zz = z.square()
        return Completed(e=e, f=zz + zz - g, g=g, h=h)
    h, g = xx + yy, xx - yy  # E and G change their signs together, which saves a negation
    e = h - (x + y).square()
    zz = z.square()
    return Completed(e=e, f=g + (zz + zz), g=g, h=h)


class Twisted(NamedTuple):
    """The formulas that depend on a."""

    double: Formula
    double_projective: Formula
    add: Formula
    add_mixed: Formula
    small_affine: Formula
    classify: Formula


@functools.cache
def twisted(twist: Twist) -> Twisted:
    @formula("edwards-double")
    def double(p: Completed) -> Completed:
        """2P."""
        return _double(_project(p), twist)

    @formula("edwards-double")
    def double_projective(p: Projective) -> Completed:
        """2P."""
        return _double(p, twist)

    @formula("edwards-add")
    def add(p: Prepared, q: Cached) -> Completed:
        """P + Q, for any two points."""
        return _sum(p, q, q.z, twist)

    @formula("edwards-add")
    def add_mixed(p: Prepared, q: Niels) -> Completed:
        """P + Q, where Q is affine."""
        return _sum(p, q, None, twist)

    @formula("edwards-small")
    def small_affine(p: Affine) -> dict[str, Term]:
        """Zero exactly when 8P is neutral: x = 0 at orders 1 and 2, y = 0 at 4, and y² = a·x² at 8."""
        return {"small": _small(p.x, p.y, twist)}

    @formula("edwards-classify")
    def classify(p: Projective) -> dict[str, Term]:
        """`neutral` is zero exactly when P is neutral, since y = 1 there alone; `small` when 8P is."""
        return {"neutral": p.y - p.z, "small": _small(p.x, p.y, twist)}

    return Twisted(double, double_projective, add, add_mixed, small_affine, classify)


double, double_projective, add, add_mixed, small_affine, classify = twisted(Twist.MINUS_ONE)


@formula("edwards-convert")
def prepare(p: Completed) -> Prepared:
    """P, ready to be added to."""
    t = p.e * p.h
    y, x = p.g * p.h, p.e * p.f
    return Prepared(p=y + x, m=y - x, z=p.f * p.g, t=t)


@formula("edwards-convert")
def prepare_affine(p: Affine) -> Prepared:
    """An affine P, ready to be added to."""
    return Prepared(p=p.y + p.x, m=p.y - p.x, z=ONE, t=p.x * p.y)


@formula("edwards-convert")
def cache(p: Prepared) -> Cached:
    """P, ready to be added."""
    return Cached(p=p.p, m=p.m, z=p.z + p.z, t=p.t * TWO_D)


@formula("edwards-convert")
def project(p: Completed) -> Projective:
    """P, over one denominator."""
    return _project(p)


@formula("edwards-convert")
def complete(p: Projective) -> Completed:
    """P, as a running sum."""
    return Completed(e=p.x, f=p.z, g=p.z, h=p.y)


@formula("edwards-convert")
def lift(p: Affine) -> Completed:
    """An affine P, as a running sum."""
    return Completed(e=p.x, f=ONE, g=ONE, h=p.y)


@formula("edwards-convert")
def lift_niels(p: Niels) -> Completed:
    """A table's P, as a running sum. This saves adding it to the neutral point."""
    return Completed(e=p.p - p.m, f=Term("2"), g=Term("2"), h=p.p + p.m)


@formula("edwards-convert")
def to_projective(p: Affine) -> Projective:
    """An affine P, over the denominator 1."""
    return Projective(x=p.x, y=p.y, z=ONE)


@formula("edwards-convert")
def to_niels(p: Affine) -> Niels:
    """An affine P, ready to be added."""
    return Niels(p=p.y + p.x, m=p.y - p.x, t=p.x * p.y * TWO_D)


@formula("edwards-convert")
def copy_prepared(p: Prepared) -> Prepared:
    """P, into or out of a table."""
    return p


@formula("edwards-convert")
def copy_niels(p: Niels) -> Niels:
    """P, into a table."""
    return p


@formula("edwards-normalize")
def normalize_niels(p: Prepared, inverse: Term) -> Niels:
    """P, ready for mixed additions, given inverse = 1/Z."""
    return Niels(p=p.p * inverse, m=p.m * inverse, t=p.t * inverse * TWO_D)


@formula("edwards-negate")
def negate(p: Affine) -> Affine:
    """-P."""
    return Affine(x=-p.x, y=p.y)


@formula("edwards-negate")
def cache_negated(p: Prepared) -> Cached:
    """-P, ready to be added."""
    return Cached(p=p.m, m=p.p, z=p.z + p.z, t=-(p.t * TWO_D))


@formula("edwards-negate")
def negate_affine_if(p: Affine, negative: Mask) -> Affine:
    """-P where the mask is set, and P elsewhere."""
    return Affine(x=negative.select(-p.x, p.x), y=p.y)


@formula("edwards-negate")
def negate_cached_if(p: Cached, negative: Mask) -> Cached:
    """-P where the mask is set, and P elsewhere."""
    t = negative.select(-p.t, p.t)
    return Cached(p=negative.select(p.m, p.p), m=negative.select(p.p, p.m), z=p.z, t=t)


@formula("edwards-negate")
def negate_niels_if(p: Niels, negative: Mask) -> Niels:
    """-P where the mask is set, and P elsewhere."""
    t = negative.select(-p.t, p.t)
    return Niels(p=negative.select(p.m, p.p), m=negative.select(p.p, p.m), t=t)


@formula("edwards-select")
def select_cached(p: Cached, q: Cached, first: Mask) -> Cached:
    """P where the mask is set, and Q elsewhere."""
    return Cached(*map(first.select, p, q))


@formula("edwards-neutral")
def neutral() -> Completed:
    """The neutral point, as a running sum."""
    return NEUTRAL


@formula("edwards-neutral")
def neutral_cached() -> Cached:
    """The neutral point, as a table entry."""
    return Cached(p=ONE, m=ONE, z=Term("2"), t=ZERO)


@formula("edwards-base")
def base_point() -> Affine:
    """B."""
    return Affine(x=BASE_X, y=BASE_Y)
