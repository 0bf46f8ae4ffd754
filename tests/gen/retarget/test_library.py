"""The generator as a library."""

import sys

import pytest

from edlanes.gen.library import FormulaError, GeneratorError, Options, Projective, Term, formula, generate

from ...harness.paths import ROOT, run


def kernels_of(*formulas, **options):
    return generate(Options(backends=("portable",), groups=("field",), formulas=formulas, **options))


def test_the_example_generates_audits_and_calls(tmp_path):
    assert "agree with Python's integers" in run(sys.executable, ROOT / "examples/own_formula/own_formula.py", tmp_path)


def test_a_wrong_formula_gives_no_code():
    @formula("edwards-double")
    def twice(p: Projective) -> Projective:
        return Projective(p.x + p.x, p.y, p.z)

    with pytest.raises(FormulaError, match="X3 differs from the law"):
        kernels_of(twice)


def test_points_go_with_any_prime():
    @formula("custom")
    def flip(p: Projective) -> Projective:
        return Projective(-p.x, p.y, p.z)

    assert "edlanes_p1305_portable_flip(" in kernels_of(flip, prime=2**130 - 5)["edlanes_kernels.h"]


@pytest.mark.parametrize(
    ("name", "body", "message"),
    [
        ("mul", lambda a: a * a, "own kernels"),
        ("a b", lambda a: a * a, "cannot name a kernel"),
        ("scale", lambda a: a * Term("tau"), "unknown constant 'tau'"),
        ("many", lambda a: {f"r{n}": a + a for n in range(6)}, "7 operands"),
    ],
)
def test_refusals(name, body, message):
    def function(a: Term):
        return body(a)

    with pytest.raises(GeneratorError, match=message):
        kernels_of(formula("custom", name=name)(function))
