"""Whatever Python allows in a user's formula gives the right value or a clear error."""

import copy
import math
import operator
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import pytest

from edlanes.gen.algorithms.custom import check_custom
from edlanes.gen.formulas import decoding, edwards, field, montgomery
from edlanes.gen.formulas.graph import Formula, TracedStep, evaluate
from edlanes.gen.formulas.shipped_kinds import SHIPPED_KINDS
from edlanes.gen.library import (
    Affine,
    D,
    FormulaError,
    GeneratorError,
    Mask,
    Options,
    Projective,
    Term,
    formula,
    generate,
    write_folder,
)
from edlanes.gen.schemes.eddsa import ED25519

from .support import assert_audit_passes


def traced(body, kind="custom", name="own"):
    def function(x: Term, y: Term, m: Mask, n: Mask):
        return body(x, y, m, n)

    return formula(kind, name=name)(function)


def values_of(own, **inputs):
    return evaluate(own, inputs | {name: int(name) for name in own.constants})


def kernels_of(*formulas, backend="portable"):
    return generate(Options(backends=(backend,), groups=("field",), formulas=formulas, syntaxes=("gas",)))


ARITHMETIC = [
    lambda x, _: x * 2,
    lambda x, _: 2 * x,
    lambda x, y: (x + 1) * (1 + y),
    lambda x, y: (x - 3) * (3 - y),
    lambda x, y: -5 * x + y * -7 - -1,
    lambda x, y: +x - y,
    lambda x, y: x**0 + x**1 + y**2 + x**11,
    lambda x, y: sum([x, y, x]) + math.prod([x, y]),
    lambda x, y: operator.imul(operator.iadd(x, y), 3) + x,
    lambda x, y: copy.deepcopy(x + y) * copy.copy(x),
    lambda _x, _y: 7,
]
LOGIC = [operator.and_, operator.or_, operator.xor, lambda m, _: ~m, lambda m, n: ~(m & ~n) ^ m]


@pytest.mark.parametrize("body", ARITHMETIC)
def test_arithmetic_is_that_of_integers(body):
    assert values_of(traced(lambda x, y, *_: body(x, y)), x=101, y=-37) == [body(101, -37)]


@pytest.mark.parametrize("logic", LOGIC)
def test_logic_is_that_of_bits(logic):
    own = traced(lambda x, _, m, n: logic(m, n).select(x, 4))
    for m, n in product((0, 1), repeat=2):
        assert values_of(own, x=9, m=m, n=n) == [9 if logic(m, n) & 1 else 4]


COMPARISONS = [operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge]
DIVISIONS = [operator.truediv, operator.floordiv, operator.mod, divmod]
BITS = [operator.lshift, operator.rshift, operator.and_, operator.or_, operator.xor]


@pytest.mark.parametrize("operation", [*COMPARISONS, *DIVISIONS, *BITS])
@pytest.mark.parametrize("sides", ["xy", "x1", "1x", "xm", "mx", "m1", "1m"])
def test_other_operators_are_refused(operation, sides):
    def body(x, y, m, _):
        operation(*({"x": x, "y": y, "m": m, "1": 1}[side] for side in sides))
        return x

    with pytest.raises(GeneratorError, match=r"^formula own: .*(cannot|no remainders|masks alone)"):
        traced(body)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (lambda x, y, m, _: x if m else y, "cannot branch"),
        (lambda x, y, *_: x if x - y else y, "cannot branch"),
        (lambda x, y, *_: x or y, "cannot branch"),
        (lambda x, y, m, n: (m and n).select(x, y), "cannot branch"),
        (lambda x, y, m, _: [x, y][not m], "cannot branch"),
        (lambda x, y, m, n: [x, y][m == n], "cannot compare"),
        (lambda x, y, *_: [x, y][x in [y, y]], "cannot compare"),
        (lambda x, y, *_: [x, y][Affine(x, y) == Affine(y, x)], "cannot compare"),
        (lambda x, y, *_: max(x, y), "cannot compare"),
        (lambda x, y, m, _: [x, y][m], "no Python number"),
        *((lambda x, *_, f=f: f(x), "no Python number") for f in (abs, int, float, complex, round, math.floor, range)),
        (lambda x, *_: ~x, "masks alone"),
        (lambda x, *_: x * 0.5, "a float is not a field element"),
        (lambda x, *_: x + True, "a bool is not a field element"),
        (lambda x, *_: "2" * x, "a str is not a field element"),
        (lambda x, y, *_: Affine(x, y) * x, "Affine is not a field element"),
        (lambda x, *_: x * 10**5000, "limit of 200 digits"),
        (lambda x, *_: x * Term(5), "as text"),
        *((lambda x, *_, e=e: x**e, "exponent from 0 to") for e in (-1, 10**200, 0.5)),
        (lambda x, y, *_: x**y, "exponent from 0 to"),
        (lambda x, *_: pow(x, 2, 7), "no modulus"),
        (lambda x, *_: 2**x, "an exponent cannot be"),
        (lambda x, *_: x.square(0), "1 or more"),
        (lambda x, y, *_: x.select(x, y), "only a Mask can select"),
        (lambda x, y, *_: Mask("1").select(x, y), "not one of its parameters"),
        (lambda x, _, m, __: m * x, "a Mask is not a field element"),
        (lambda x, _, m, __: x - m, "a Mask is not a field element"),
        (lambda x, _, m, n: m.select(x, n), "a Mask is not a field element"),
        (lambda x, _, m, n: Affine(x, m & n), "a Mask is not a field element"),
        (lambda *_: None, "it returns None"),
        (lambda *_: {}, "it returns {}"),
        (lambda x, y, *_: (x, y), "return a Term, a dict"),
        (lambda x, y, *_: Affine(x, y) + Affine(y, x), "return a Term, a dict"),
        (lambda x, *_: Affine(x, None), "a NoneType is not a field element"),
        (lambda x, *_: {"a b": x}, "cannot name an operand"),
        (lambda x, *_: {1: x}, "cannot name an operand"),
        (lambda x, *_: {"d": x * D}, "d names both an operand and a constant"),
        (lambda x, *_: x * Term("y"), "y names both an operand and a constant"),
    ],
)
def test_what_cannot_be_traced_is_named(body, message):
    with pytest.raises(GeneratorError, match=f"^formula own: .*{message}") as caught:
        traced(body)
    assert isinstance(caught.value, TypeError)


@pytest.mark.parametrize("protocol", [len, iter, lambda x: x[0], lambda x: 1 in x, lambda x: x(), lambda x: x @ x])
def test_a_term_is_no_container(protocol):
    with pytest.raises(TypeError, match="'Term'"):
        traced(lambda x, *_: protocol(x))


class Flagged(NamedTuple):
    x: Term
    flag: Mask


class Element(NamedTuple):
    x: Term
    y: Term


class Pair(NamedTuple):
    x: Term
    y: Term


def taking(**hints):
    def function(p, x1):
        return x1

    function.__annotations__ = {"x1": Term} | hints
    return function


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (taking(), "parameter p must be annotated"),
        *((taking(p=hint), "parameter p must be annotated") for hint in (int, tuple, list[Term], Term | None, Flagged)),
        (taking(p="Absent"), "'Absent' is not defined"),
        (taking(p=Element), "cannot be called Element"),
        (taking(p=Affine), "two of its inputs are called x1"),
        (lambda *terms: terms[0], "parameter terms is variadic"),
        (lambda *, x: x, "parameter x is keyword-only"),
    ],
)
def test_bad_parameters_are_named(function, message):
    with pytest.raises(GeneratorError, match=message):
        formula("custom")(function)


def test_the_decorator_and_its_kind_cannot_be_left_out():
    with pytest.raises(GeneratorError, match="takes the kind"):
        formula(taking(p=Term))
    with pytest.raises(GeneratorError, match="is not a formula"):
        kernels_of(taking(p=Term))


@formula("custom")
def butterfly(a: Term, b: Term, t0: Term):
    """Outputs with the inputs' names.

    input: a line that only looks like a header.
    """
    return {"a": (a + b) * t0 + t0, "b": a - b, "t0": a}


@formula("custom")
def both(p: Affine, q: Affine, r: Affine):
    return Affine(p.x + r.x, r.x), Affine(q.x * r.x, r.y)


def test_names_never_change_a_value():
    assert values_of(butterfly, a=7, b=2, t0=10) == [100, 5, 7]
    assert values_of(both, x1=2, y1=3, x2=5, y2=7, x3=11, y3=13) == [13, 11, 55, 13]


def test_the_code_of_such_formulas_passes_the_audit(tmp_path):
    mixed = traced(lambda x, y, m, n: {"y": (m ^ ~n).select(3 - x**3, -2 * y), "v": 5})
    write_folder(tmp_path, kernels_of(butterfly, both, mixed, backend="avx2"))
    assert_audit_passes(tmp_path)


@pytest.mark.parametrize("kind", ["edwards-doubel", "Custom", "", "field-div"])
def test_a_kind_without_a_law_is_refused(kind):
    with pytest.raises(GeneratorError, match=f"unknown kind '{kind}'.* give custom, or one of"):
        kernels_of(traced(lambda x, *_: x, kind))


def one_squaring_a_step(chain):
    steps = []
    for step in chain.steps:
        names = [*(f"{step.target}_{turn}" for turn in range(1, step.times)), step.target]
        arguments = [step.args, *((name,) for name in names[:-1])]
        steps += [TracedStep(name, step.op, args) for name, args in zip(names, arguments, strict=True)]
    return replace(chain, steps=tuple(steps))


PRIME = ED25519.group.curve.prime
SHIPPED = [
    *(each for module in (field, edwards, montgomery, decoding) for each in vars(module).values()),
    *(one_squaring_a_step(chain(PRIME)) for chain in (field.inversion, decoding.root_power)),
    field.field_squarings(3, 2),
    formula("field-constant", name="constant_d")(lambda: D),
]
OF_KIND = {each.kind: each for each in SHIPPED if isinstance(each, Formula)}


@pytest.mark.parametrize("kind", sorted({*OF_KIND, *SHIPPED_KINDS}))
def test_each_shipped_kind_is_open_to_users_and_is_checked(kind):
    right = OF_KIND[kind]
    check_custom(right, ED25519.group.laws, PRIME)
    for name in right.output_names[-2:]:
        wrong = replace(right, steps=(*right.steps, TracedStep(name, "add", (name, "1"))))
        with pytest.raises(FormulaError, match=f"differs from the law of its kind, {kind}"):
            check_custom(wrong, ED25519.group.laws, PRIME)


def test_a_shipped_kind_takes_other_steps_and_names_but_not_other_operands(tmp_path):
    def product_of(u: Term, v: Term):
        return {"w": (u + 1) * v - v}

    def start(p: montgomery.MontgomeryX):
        return montgomery.MontgomeryXZ(3, 0), montgomery.MontgomeryXZ(2 * p.x, 2)

    def finite(p: montgomery.MontgomeryX):
        return montgomery.MontgomeryXZ(3, 1), montgomery.MontgomeryXZ(p.x, 1)

    own = formula("field-mul")(product_of), formula("montgomery-start")(start)
    write_folder(tmp_path, kernels_of(*own, backend="avx2"))
    assert_audit_passes(tmp_path)
    for kind, function, message in [
        ("field-sqr", product_of, r"has the operands \(element\) -> \(element\), not \(element, element\)"),
        ("field-squarings", product_of, "needs a name such as"),
        ("ladder-exceptions", product_of, "takes three masks"),
        ("montgomery-start", product_of, "needs a Z"),
        ("montgomery-start", finite, "Z3 differs from the law"),
    ]:
        with pytest.raises(FormulaError, match=message):
            kernels_of(formula(kind)(function))


@pytest.mark.parametrize(
    ("body", "message"),
    [(lambda x, *_: x.permute(1, 0, 3, 2), "lanes are independent"), (lambda x, *_: x * Term("²"), "unknown constant")],
)
def test_what_no_kernel_can_do_is_refused(body, message):
    with pytest.raises(GeneratorError, match=message):
        kernels_of(traced(body))


def test_operands_that_do_not_fit_the_law_are_named():
    def one(p: Projective):
        return p

    def stranger(p: Pair):
        return p

    def scaled(p: Projective, d: Term):
        return Projective(p.x * d, p.y * d, p.z * d)

    def rooted(p: Projective):
        return Projective(p.x * Term("tau"), p.y, p.z)

    for kind, function, message in [
        ("edwards-add", one, "takes 2 and gives 1 points, and the formula takes 1"),
        ("edwards-convert", stranger, "no coordinates called pair"),
        ("edwards-convert", scaled, "has no input d"),
        ("edwards-convert", rooted, "has no constant 'tau'"),
    ]:
        with pytest.raises(FormulaError, match=message):
            kernels_of(formula(kind)(function))
