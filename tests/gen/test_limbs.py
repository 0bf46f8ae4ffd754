"""The limb layer, for several primes and radices, with limbs at their bounds."""

import random
from fractions import Fraction

import pytest

from edlanes.gen.descriptions.backends import BACKENDS, Choices
from edlanes.gen.errors import BoundError
from edlanes.gen.formulas import edwards
from edlanes.gen.formulas.graph import Term, formula
from edlanes.gen.ir.block import Block
from edlanes.gen.ir.interpret import run
from edlanes.gen.limbs.arithmetic import Field, unknowns, within
from edlanes.gen.limbs.radix import Radix
from edlanes.gen.lowering import field
from edlanes.gen.lowering.blocks import fuse, load
from edlanes.gen.lowering.kernel import Unit

from .units import call, lanes_of, numbers_of, vectors

P25519, GOLDILOCKS = 2**255 - 19, 2**448 - 2**224 - 1
SHAPES = [
    ("avx2", P25519, "29", False),
    ("avx2", P25519, "29", False, True),
    ("avx2", P25519, "29", False, False, True),
    ("avx2", P25519, "29", False, True, True),
    ("avx2", P25519, "85/3", False, True),
    ("avx2", P25519, "85/3", False, True, True),
    ("avx2", P25519, "51/2", False),
    ("avx2", P25519, "51/2", False, True),
    ("ifma", P25519, "51", True),
    ("ifma", P25519, "51", False),
    ("portable64", P25519, "51", False),
    ("portable64", GOLDILOCKS, "56", False),
    ("portable64", 2**255 - 18651, "85/2", False),
    ("avx2", 2**130 - 5, "26", False),
    ("avx2", GOLDILOCKS, "28", False),
    ("ifma", GOLDILOCKS, "224/5", True),
    ("ifma", 2**255 - 18651, "85/2", True),
]


def unit_for(name, prime, bits, fold_by_multiply, fold_halves=False, karatsuba=False):
    backend = BACKENDS[name]
    radix = Radix(prime, Fraction(bits))
    multiplier = backend.multiplier(radix, fold_by_multiply, fold_halves=fold_halves, karatsuba=karatsuba)
    return Unit(backend, Choices(), Field(multiplier, {}), None)


def samples(generator, bounds, lanes):
    """The first lane has every limb at its bound."""
    others = [[generator.choice([0, top, generator.randint(0, top)]) for top in bounds] for _ in range(lanes - 1)]
    return [list(bounds), *others]


@pytest.mark.parametrize("shape", SHAPES, ids=lambda shape: f"{shape[0]}-{shape[1].bit_length()}-{shape[2]}")
def test_field_routines_agree_with_integers(shape):
    unit, generator = unit_for(*shape), random.Random(1)
    radix, lanes = unit.field.radix, unit.backend.lanes
    laws = {field.mul: int.__mul__, field.add: int.__add__, field.sub: int.__sub__, field.sqr: lambda a: a * a}
    for definition, law in [*laws.items(), (field.carry, int)] * 3:
        inputs = [samples(generator, each.type.bounds, lanes) for each in unit.routine(definition).parameters[1:]]
        results = lanes_of(call(unit, definition, *map(vectors, inputs)), lanes)
        for limbs, *operands in zip(results, *inputs, strict=True):
            assert radix.value(limbs) % radix.prime == law(*map(radix.value, operands)) % radix.prime
            assert all(limb <= bound for limb, bound in zip(limbs, radix.tight, strict=True))
    edges = [radix.tight, *(radix.digits(radix.prime + step) for step in range(1 - lanes + 1, 1))][:lanes]
    written = numbers_of(call(unit, field.to_bytes, vectors(edges)), unit.layout.encoding_bytes)
    assert written == [radix.value(limbs) % radix.prime for limbs in edges]


@pytest.mark.parametrize(("shifted_folds", "split"), [(0, False), (2, False), (0, True)])
@pytest.mark.parametrize("shape", [shape for shape in SHAPES if shape[0] == "ifma"], ids=lambda shape: shape[2])
def test_products_that_are_subtracted_agree_with_integers(shape, shifted_folds, split):
    """The first product starts from a floor, and a square's is doubled twice on its way."""
    unit, generator = unit_for(*shape), random.Random(3)
    unit.field = unit.field.with_shifted_folds(shifted_folds).with_split_columns(split=split)
    radix = unit.field.radix

    @formula("custom")
    def differences(a: Term, b: Term) -> Term:
        return a * b - (a.square() - b.square())

    def routine(k):
        out = k.output("out", k.types.element)
        fuse(k, differences, [k.input(name, k.types.element) for name in "ab"], [out])

    for _ in range(5):
        inputs = [generator.sample([*samples(generator, radix.tight, 7), [0] * radix.count], 8) for _ in "ab"]
        for limbs, *operands in zip(lanes_of(call(unit, routine, *map(vectors, inputs)), 8), *inputs, strict=True):
            a, b = map(radix.value, operands)
            assert (radix.value(limbs) - (a * b - a * a + b * b)) % radix.prime == 0


def compile_with_ifma(function, *bounds):
    block = Block()
    inputs = unknowns(block, {name: (bound,) * 5 for name, bound in zip(function.input_names, bounds, strict=True)})
    return unit_for("ifma", P25519, "51", True).field.compile(block, function, inputs)


def test_a_floor_that_leaves_no_room_for_the_product_is_dropped():
    @formula("custom")
    def difference(a: Term, b: Term) -> Term:
        return a.square() - b

    (limbs,) = compile_with_ifma(difference, 2**51, 2**64 - 2**58).values()
    assert max(limb.high for limb in limbs) < 2**61


def test_no_subtraction_of_a_doubling_adds_a_bias_with_ifma():
    results = compile_with_ifma(edwards.double, *[2**51] * 4)
    differences = [limb for name in ("E3", "G3") for limb in results[name]]
    assert {limb.op for limb in differences} == {"sub"}
    assert all(arg.op != "const" for limb in differences for arg in limb.args[0].args)


@pytest.mark.parametrize("shape", [shape for shape in SHAPES if shape[1] == P25519], ids=str)
def test_a_doubling_agrees_with_integers(shape):
    """One floor serves both of its subtractions, and it doubles a square."""
    unit, generator = unit_for(*shape), random.Random(4)
    radix, lanes = unit.field.radix, unit.backend.lanes

    @formula("custom")
    def doubling(x: Term, y: Term, z: Term) -> Term:
        xx, yy, zz = x.square(), y.square(), z.square()
        return (xx + yy - (x + y).square()) * (xx - yy + (zz + zz))

    def routine(k):
        out = k.output("out", k.types.element)
        fuse(k, doubling, [k.input(name, k.types.element) for name in "xyz"], [out])

    for _ in range(8):
        pool = [*samples(generator, radix.tight, lanes), radix.tight, [0] * radix.count]
        inputs = [generator.sample(pool, lanes) for _ in "xyz"]
        for limbs, *operands in zip(lanes_of(call(unit, routine, *map(vectors, inputs)), lanes), *inputs, strict=True):
            x, y, z = map(radix.value, operands)
            assert (radix.value(limbs) + 2 * x * y * (x * x - y * y + 2 * z * z)) % radix.prime == 0


def test_karatsubas_method_agrees_with_integers_on_extreme_limbs():
    """A limb that is zero beside one at its bound gives the largest differences, of either sign."""
    unit, generator = unit_for("avx2", P25519, "29", False, True, True), random.Random(5)
    radix, bounds = unit.field.radix, [each.type.bounds for each in unit.routine(field.butterfly).parameters[2:]]
    for _ in range(40):
        inputs = [[[generator.choice([0, top]) for top in each] for _ in range(4)] for each in bounds]
        plus, minus = (bytearray(unit.layout.element.size) for _ in range(2))
        run(unit.routine(field.butterfly), 4, plus, minus, *map(vectors, inputs))
        for lane in zip(lanes_of(plus, 4), lanes_of(minus, 4), *inputs, strict=True):
            total, difference, a, b, u, v = map(radix.value, lane)
            assert (total - a * b - u * v) % P25519 == (difference - a * b + u * v) % P25519 == 0


def test_karatsubas_method_takes_fewer_instructions():
    def operations(karatsuba):
        (block,) = unit_for("avx2", P25519, "29", False, True, karatsuba).routine(field.mul).body
        return [value.op for value in block.code if value.op not in ("const", "load", "store")]

    assert [len(operations(each)) for each in (False, True)] == [215, 197]
    assert [sum(op.startswith("mul") for op in operations(each)) for each in (False, True)] == [98, 72]


def test_a_product_that_folds_into_two_columns_takes_no_more_wide_additions():
    (block,) = unit_for("portable64", GOLDILOCKS, "56", False).routine(field.mul).body
    operations = [value.op for value in block.code]
    assert operations.count("mul_wide") == 8 * 8
    assert operations.count("add_wide") == 8 * 7


@pytest.mark.parametrize("shape", [shape for shape in SHAPES if shape[1] == P25519], ids=str)
def test_dense_limbs_fit_one_row_and_keep_their_value(shape):
    unit, generator = unit_for(*shape), random.Random(6)
    radix, lanes = unit.field.radix, unit.backend.lanes
    assert radix.positions[-1] + radix.dense[-1].bit_length() == 256

    def routine(k):
        out = k.output("out", k.types.element)
        with k.block("dense") as block:
            limbs = k.field.densely(load(block, k.input("a", k.types.element)))
            assert within(limbs, radix.dense)
            for part, limb in zip(out.parts(), limbs, strict=True):
                block.store(part, limb)

    for _ in range(5):
        given = samples(generator, radix.tight, lanes)
        for before, after in zip(given, lanes_of(call(unit, routine, vectors(given)), lanes), strict=True):
            assert (radix.value(before) - radix.value(after)) % P25519 == 0


def test_a_bias_is_a_multiple_of_the_prime_and_covers_its_bounds():
    radix, generator = Radix(P25519, Fraction(29)), random.Random(2)
    for _ in range(50):
        bounds = tuple(generator.getrandbits(generator.randint(1, 62)) for _ in range(radix.count))
        bias = radix.bias(bounds)
        assert radix.value(bias) % P25519 == 0
        assert all(limb >= bound for limb, bound in zip(bias, bounds, strict=True))


@pytest.mark.parametrize(("name", "bits"), [("avx2", "32"), ("ifma", "52"), ("portable64", "60")])
def test_a_radix_that_could_overflow_is_refused(name, bits):
    with pytest.raises(BoundError):
        unit_for(name, P25519, bits, False).routine(field.mul)
