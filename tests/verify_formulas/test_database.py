"""Every formula of the Explicit-Formulas Database, as it stands and with one change. `make` fetches the database."""

import random
import re

import pytest

from edlanes.verify_formulas.formulas.user import KINDS, check_text, template

from ..harness.paths import BUILD, ROOT
from ..harness.targets import EVERYTHING
from .plain_arithmetic import Judge

DATABASE = BUILD / "efd/pyecsca/ec/efd"
FORMULAS = sorted(str(path.relative_to(DATABASE)) for path in DATABASE.glob("*/*/*/*") if path.suffix != ".op3")
WRONG = ["shortw/xyzz/negation/neg"]


def sample(names, count):
    return names if EVERYTHING else sorted(random.Random(1).sample(names, min(count, len(names))))


def check(name, text=None):
    return check_text(text or (DATABASE / name).read_text(), name.rpartition("/")[0], [])


def judge(name, verdict):
    assert verdict["result"] == "wrong"
    return Judge((DATABASE / name).parent, verdict["counterexample"], verdict["points"])


def test_every_folder_is_a_kind():
    assert len(FORMULAS) == 288, "`make test-programs` fetches the database"
    assert {name.rpartition("/")[0] for name in FORMULAS} <= KINDS.keys()


@pytest.mark.parametrize("name", sample([name for name in FORMULAS if name not in WRONG], 60))
def test_a_formula_is_proved_and_its_exceptions_have_words(name):
    verdict = check(name)
    assert (verdict["result"], verdict["warnings"]) == ("proved", [])
    assert "others" not in verdict["cases"]
    assert "on 4 tiny curves" in verdict["tiny_curves"]


@pytest.mark.parametrize("name", WRONG)
def test_a_wrong_formula_gets_a_counterexample_and_is_in_the_docs(name):
    assert not judge(name, check(name)).is_right((DATABASE / name).read_text())
    assert f"`{name}`" in (ROOT / "docs/formulas.md").read_text()


def changed(text, rng):
    """With one sign turned, or one operand exchanged for another that its line could have read."""
    lines = text.splitlines()
    while True:
        at = rng.choice([index for index, line in enumerate(lines) if line.startswith("compute")])
        target, _, value = lines[at].partition("=")
        token = rng.choice(list(re.finditer(r"[-+]|[A-Za-z]\w*", value)) or [None])
        earlier = re.findall(r"[A-Za-z]\w*", " ".join(re.findall("compute (.*)", "\n".join(lines[:at]))) + f" {value}")
        if token and (new := {"+": "-", "-": "+"}.get(token[0]) or rng.choice([*earlier, "2"])) != token[0]:
            new = f"({new})" if new == "2" else new
            return "\n".join(
                [*lines[:at], f"{target}={value[: token.start()]}{new}{value[token.end() :]}", *lines[at + 1 :]]
            )


@pytest.mark.parametrize("name", [name for name in FORMULAS if name not in WRONG])
def test_one_change_is_rejected_unless_the_map_is_the_same(name):
    text = (DATABASE / name).read_text()
    mutant = changed(text, random.Random(name))
    verdict = check(name, mutant)
    if verdict["result"] != "proved":
        assert not judge(name, verdict).is_right(mutant)
        return
    output = KINDS[name.rpartition("/")[0]].output_names()[0]
    for offset in range(1, 4):  # good inputs, taken from the counterexamples to formulas that are surely wrong
        assert judge(name, check(name, f"{text}\ncompute {output} = {output} + {offset}")).is_right(mutant)


@pytest.mark.parametrize("name", [name for name in FORMULAS if "2015-rcb" in name and "-1/" not in name])
def test_the_formulas_of_renes_costello_and_batina_are_complete_for_odd_order(name):
    verdict = check(name)
    expected = (
        ("complete", []) if "/doubling/" in name else ("complete on every curve of odd order", ["P1 - P2 has order 2"])
    )
    assert (verdict["complete"], verdict["exceptions"], verdict["cases"]) == (True, *expected)


@pytest.mark.parametrize(
    ("factor", "options"),
    [("X1", []), ("a", []), ("(Y2^2 + Z2^2)", []), ("Z1/Z1", []), ("1", ["b=0"]), ("1", ["a=-7", "b=6"])],
)
def test_a_needless_factor_or_a_point_of_order_two_ends_completeness(factor, options):
    addition, doubling = "shortw/projective/addition/add-2015-rcb", "shortw/projective/doubling/dbl-2015-rcb"
    for name in [addition] if options else [addition, doubling]:
        own = factor if "add" in name else factor.replace("2^", "1^")
        text = (DATABASE / name).read_text() + "".join(f"\n{letter}3 = {letter}3*{own}" for letter in "XYZ")
        verdict = check_text(text, name.rpartition("/")[0], options)
        assert (verdict["result"], verdict["complete"]) == ("proved", False)


@pytest.mark.parametrize(
    ("name", "cost", "cases"),
    [
        ("shortw/jacobian-3/doubling/dbl-2001-b", "3M + 5S", []),
        ("shortw/jacobian/addition/add-2007-bl", "11M + 5S", ["P1 = P2", "P1 is neutral", "P2 is neutral"]),
        ("shortw/jacobian/addition/zadd-2007-m", "5M + 2S", ["P1 = P2"]),
        ("shortw/xyzz/addition/mmadd-2008-s", "4M + 2S", ["P1 = P2"]),
        (
            "shortw/projective/addition/add-2002-bj",
            "12M + 5S + 1D",
            ["P1 is neutral", "P2 is neutral", "some inputs where y1 = -y2"],
        ),
        ("montgom/xz/ladder/mladd-1987-m", "5M + 4S + 1D", ["P3 - P2 is (0, 0)"]),
    ],
)
def test_costs_and_cases_are_the_published_ones(name, cost, cases):
    verdict = check(name)
    assert (verdict["cost"], verdict["cases"]) == (cost, cases)


@pytest.mark.parametrize("kind", sample([name for name in KINDS if "/" in name], 40))
def test_a_template_passes(kind):
    verdict = check_text(template(kind), kind, [])
    assert (verdict["result"], verdict["warnings"]) == ("proved", [])
