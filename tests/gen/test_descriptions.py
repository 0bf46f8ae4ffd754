"""Another group is one new description: the same algorithms then compute with it."""

import random
from dataclasses import replace
from fractions import Fraction
from functools import cache

import pytest

from edlanes.gen.algorithms.curve import codec, scan
from edlanes.gen.algorithms.integers import scalars, split
from edlanes.gen.algorithms.protocols import verify
from edlanes.gen.descriptions.backends import BACKENDS, Choices
from edlanes.gen.formulas.curve import Curve
from edlanes.gen.lowering.kernel import Variant
from edlanes.gen.pipeline.target import build_unit
from edlanes.gen.schemes.eddsa import ED25519
from edlanes.gen.schemes.edwards import edwards_group

from .units import call, numbers_of, rows, scalar_vectors

# The Edwards forms of M-221 and M-383 (Aranha, Barreto, Pereira, Ricardini 2013), with a base point found by search.
OTHERS = {
    "m221": (2**221 - 3, 117050, 2**218 + 438651314700378199859927091142747),
    "m383": (2**383 - 187, 2065150, 2**380 + 166236275931373516105219794935542153308039234455761613271),
}


def times(curve, scalar, point):
    total = (0, 1)
    for bit in f"{scalar:b}":
        total = curve.add(total, total)
        total = curve.add(total, point) if bit == "1" else total
    return total


def eddsa_on(curve):
    return replace(ED25519, group=edwards_group(curve, signs=True))


@cache
def unit_on(name):
    prime, a, order = OTHERS[name]
    d = Fraction(2 - a, a + 2)
    for y in map(Fraction, range(2, 200)):
        curve = Curve(name, prime, d, order, 8, y)
        on_curve = pow(curve.reduce((y * y - 1) / (d * y * y + 1)), prime // 2, prime) == 1
        if on_curve and times(curve, order, curve.base) == (0, 1):
            return build_unit(BACKENDS["portable"], Choices(base_window=8), eddsa_on(curve))
    raise AssertionError("no base point")


def encoded(unit, scalar):
    x, y = times(unit.curve, scalar, unit.curve.base)
    return y | ((x % 2) << unit.scheme.group.encoding.sign_bit)


def test_the_sizes_of_ed25519_follow_from_its_curve():
    group = ED25519.group
    windows = [group.base_comb, group.key_comb, group.secret_comb, group.base_halves(8), group.base_halves(12)]
    assert [(each.spacing, each.tables) for each in windows] == [(16, 16), (18, 15), (5, 51), (128, 2), (132, 2)]
    assert (group.encoding.size, group.encoding.sign_bit, group.half_bits) == (32, 255, 128)
    assert (ED25519.instance.clamp_low_bits, ED25519.instance.clamp_top_bit) == (3, 254)


@pytest.mark.parametrize(
    ("name", "method"), [("m221", "half"), ("m221", "separate"), ("m221", "jsf"), ("m383", "half")]
)
def test_another_curve_verifies(name, method):
    unit, generator = unit_on(name), random.Random(5)
    order, size = unit.curve.order, unit.scheme.group.row_bytes
    a, r, h = (generator.randrange(order) for _ in range(3))
    for fault in (0, 1):
        pack = rows([encoded(unit, a), encoded(unit, r), (r + h * a + fault) % order, h], size)
        if method == "half":
            proposal = call(unit, split.split, rows([h], size))
            assert numbers_of(proposal, size)[0].bit_length() <= unit.scheme.group.half_bits + 4
            words = call(unit, verify.verify_half, pack, proposal)
        else:
            words = call(unit, Variant(verify.verify, method), pack)
        found = dict(zip(unit.scheme.findings, map(bool, numbers_of(words, 8)), strict=True))
        assert found["a_on_curve"] and found["r_canonical"]
        assert found["neutral"] == found["small"] == (not fault)


@pytest.mark.parametrize("name", OTHERS)
def test_another_curve_multiplies_its_base_by_a_secret(name):
    unit = unit_on(name)
    group, scalar = unit.scheme.group, unit.curve.order - 3
    point = call(unit, scan.secret_comb, scalar_vectors([scalar], group.scalar_words))
    assert numbers_of(call(unit, codec.encode, point), group.row_bytes) == [encoded(unit, scalar)]


@pytest.mark.parametrize(
    ("prime", "order"),
    [
        (2**448 - 2**224 - 1, 2**446 - 0x8335DC163BB124B65129C96FDE933D8D723A70AADC873D6D54A7BB0D),
        (2**255 - 18651, 2**254 - 131528281291764213006042413802501683931),
        (2**255 - 3957, 2**254 + 56904135270672826811114353017034461895),
    ],
    ids=["below 2^446", "below 2^254", "above 2^254"],
)
def test_scalars_reduce_wherever_the_top_bit_of_the_order_falls(prime, order):
    curve = replace(ED25519.group.curve, prime=prime, order=order)
    vars(curve)["constants"] = {}  # only the order matters here
    unit, generator = build_unit(BACKENDS["portable"], Choices(), eddsa_on(curve)), random.Random(6)
    words = unit.scheme.group.scalar_words
    top, power = 2 ** (128 * words) - 1, 1 << order.bit_length()
    cases = [0, order - 1, order, order + 1, power - 1, power, power // 2, top, top // order * order]
    cases += [generator.randrange(top // order) * order + generator.choice([0, 1, order - 1]) for _ in range(30)]
    for wide in cases:
        result = call(unit, scalars.scalar_reduce, scalar_vectors([wide], 2 * words))
        assert numbers_of(result, 8 * words) == [wide % order]
