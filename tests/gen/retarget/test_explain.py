"""`edlanes explain`. Nothing here asserts a speed."""

import json
import shutil
import xml.etree.ElementTree as ET

import pytest

from edlanes.gen.descriptions.models import Core, Cost
from edlanes.gen.machine.bounds import latency_bound, port_bound
from edlanes.gen.machine.instructions import Placed
from edlanes.gen.machine.predict import predict
from edlanes.gen.x86.isa import ENCODINGS

from .support import needs_avx2

CORE = Core(4, 64, {"multiply": Cost(("a",), 3), "add": Cost(("b", "a"), 1), "load": Cost(("l",), 5)})
FIELD = ("--prime", "2^255-19")


def report(edlanes, backend, *arguments):
    status, output, errors = edlanes("explain", "--backend", backend, "--json", *arguments)
    assert status == 0, errors
    whole = json.loads(output)
    assert whole["version"] == 1
    return whole["backends"][backend]


def test_a_chain_takes_its_latencies_and_independent_work_its_port():
    chain = [Placed(ENCODINGS["evex"].opcodes["vpmuludq"], 0, (0, 1))] * 10
    apart = [Placed(ENCODINGS["evex"].opcodes["vpmuludq"], 2, (0, 1))] * 10
    assert (predict(chain, CORE), latency_bound(chain, CORE)) == (30, 30)
    assert (predict(apart, CORE), latency_bound(apart, CORE)) == (10, 3)


def test_the_port_bound_is_that_of_the_busiest_set():
    assert port_bound({"multiply": 10, "add": 2}, CORE.units) == 10
    assert port_bound({"multiply": 10, "add": 20, "load": 3}, CORE.units) == 15


def test_a_kernel_that_cannot_be_measured_says_so(edlanes):
    ifma = report(edlanes, "ifma", "mul", "--seconds", "0", *FIELD)
    mul = ifma["kernels"]["mul"]
    assert ifma["not_measured"]
    assert mul["measured"] is None
    assert mul["multiplier_bound"] == 5 * 5  # both halves of each product of limbs, at two a cycle
    assert mul["multiplier_bound"] <= mul["multiplications"] / 2 <= mul["port_bound"] <= mul["predicted"]


@needs_avx2
def test_phases_add_up_and_are_measured(edlanes):
    avx2 = report(edlanes, "avx2", "--method", "half", "--method", "separate", "--seconds", "0.1")
    assert not avx2["not_measured"]
    for method in avx2["methods"].values():
        phases, total = method["phases"], method["total"]
        assert list(phases) == ["hash", "decode", "split", "tables", "main loop", "compare"]
        assert all(row["instructions"] > 0 and row["measured"] > 0 for row in phases.values())
        assert sum(row["predicted"] for row in phases.values()) == pytest.approx(total["predicted"], abs=1)
        assert phases["main loop"]["instructions"] > total["instructions"] / 2
        squarings = 2 * 250  # in the two square roots
        assert phases["decode"]["multiplications"] > squarings * avx2["limbs"] * (avx2["limbs"] + 1) / 2
    half, separate = (each["phases"] for each in avx2["methods"].values())
    assert half["main loop"]["multiplications"] < separate["main loop"]["multiplications"]


def test_the_drawing_has_each_multiplication_on_a_multiplier(edlanes, tmp_path):
    path = tmp_path / "mul.svg"
    mul = report(edlanes, "avx2", "mul", "--cpu", "zen2", "--seconds", "0", "--svg", path, *FIELD)["kernels"]["mul"]
    labels = [(each.text, each.get("x"), each.get("y")) for each in ET.parse(path).findall(".//{*}text")]
    places = {(x, y) for text, x, y in labels if text in ("vpmuludq", "vpmuldq")}
    assert len(places) == mul["multiplications"]
    assert {x for x, _ in places} == {x for text, x, _ in labels if text == "fp0"}


@pytest.mark.skipif(not shutil.which("llvm-mca"), reason="there is no llvm-mca")
def test_llvm_mca_roughly_agrees(edlanes):
    mul = report(edlanes, "avx2", "mul", "--cpu", "haswell", "--seconds", "0", *FIELD, "--llvm-mca")["kernels"]["mul"]
    assert mul["llvm_mca"] == pytest.approx(mul["predicted"], rel=0.3)


def test_the_text_marks_what_was_not_measured(edlanes):
    _, output, _ = edlanes("explain", "sqr", "--backend", "avx2", "--seconds", "0", *FIELD)
    heading, _, columns, row = output.splitlines()
    assert "Not measured" in heading
    assert ("Predicted" in columns, "Measured" in columns, row.split()[0]) == (True, False, "sqr")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["cube"], "has no kernel 'cube'; give one of add, carry"),
        (["--backend", "portable"], "a C compiler schedules"),
        (["mul", "--svg", "mul.svg"], "one kernel of one backend"),
        (["--method", "half"], "cannot go with --method"),
        (["mul", "--llvm-mca", "absent-llvm-mca"], "cannot run absent-llvm-mca"),
    ],
)
def test_refusals(edlanes, arguments, message):
    status, output, errors = edlanes("explain", *FIELD, *arguments)
    assert (status, output) == (2, "")
    assert message in errors
