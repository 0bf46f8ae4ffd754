"""Users' kernels with scalars, tables, calls and laws, and the example that has them all: P-256's key agreement."""

import random
import re
import runpy
import shutil
from typing import NamedTuple

import pytest

from edlanes.gen.library import (
    TWO_D,
    Bytes,
    FormulaError,
    GeneratorError,
    Options,
    Projective,
    Term,
    bits,
    formula,
    generate,
    lookup,
    parse_prime,
    repeat,
    windows,
    write_folder,
)
from edlanes.verify_formulas.formulas.grammar import assumptions_in, parse
from edlanes.verify_formulas.formulas.user import KINDS, template

from ...harness.editing import substitute
from ...harness.paths import ROOT
from ...harness.vectors import records
from .own_kernels import claims, results, times_proved

PATH = ROOT / "examples/p256/p256_ecdh.py"
EXAMPLE = runpy.run_path(str(PATH))
P256 = EXAMPLE["PRIME"]


def swapped(number, size=32):
    return int.from_bytes(number.to_bytes(size, "big"), "little")


def written(folder, *formulas, **options):
    options = {"groups": (), "syntaxes": ("gas",), "prime": P256} | options
    write_folder(folder, generate(Options(formulas=formulas, **options)))
    return folder


@pytest.fixture(scope="module")
def agreement(tmp_path_factory):
    return written(tmp_path_factory.mktemp("p256") / "kernels", EXAMPLE["ecdh"])


def test_the_example_is_short_and_proved_on_every_backend(agreement, capsys):
    assert len(PATH.read_text().splitlines()) < 100
    status, found = claims(agreement, capsys)
    assert status == 0
    for claim in ("the formula ecdh", "constant time"):
        assert times_proved(found, claim) == 7
    assert [each["detail"] for each in found if each["claim"].startswith("shortw/")] == [
        "on P-256; complete on every curve of odd order",
        "on P-256; complete",
    ]


def test_the_example_passes_wycheproof(agreement):
    """Of the vectors, it takes those with a point in full. The last two rows have an x or a y that is not reduced."""
    chosen = [each for each in records("wycheproof", "ecdh_secp256r1_ecpoint") if len(each["point"]) == 2 * 65]
    rows = [tuple(int(it, 16) for it in (each["scalar"], each["point"][2:66], each["point"][66:])) for each in chosen]
    wanted = [(swapped(int(it["output"], 16)), True) if it["expected"] == "valid" else (0, False) for it in chosen]
    assert (len(chosen), wanted.count((0, False))) == (346, 16)
    _, x, y = next(row for row, (_, valid) in zip(rows, wanted, strict=True) if valid and row[1] == 0)
    _, u, v = next(row for row, (_, valid) in zip(rows, wanted, strict=True) if valid and row[2] == 1)
    rows += [
        (0, x, y),
        (parse_prime("p256-scalar"), x, y),
        (1, 0, 0),
        (1, u, P256 - v + 1),
        (1, P256, y),
        (1, u, P256 + 1),
    ]
    wanted += [(0, False)] * 6
    found = list(results(agreement, "ecdh", [tuple(map(swapped, row)) for row in rows], 2, masks={1}, emulated=8))
    assert found
    assert all(each == wanted[-len(each) :] for each in found)


@formula("custom")
def step_up(total: Term, by: Term) -> Term:
    return total + total + by


@formula("custom", constant_time=True)
def recomposed(data: Bytes):
    """Each way to read a scalar must give the scalar back."""

    def by_windows(scalar, count, width):
        def step(total, digit):
            size = lookup([*range(2 ** (width - 1) + 1)], digit.size)
            return total * 2**width + digit.negative.select(-size, size)

        return repeat(windows(scalar, count, width), step, 0)

    big = data.big_endian()
    by_bits = repeat(bits(big, 100), lambda total, bit: step_up(total, bit.select(1, 0)), 0)
    return {
        "little": (by_windows(data, 60, 1) + by_windows(data, 127, 3) * data.bit(9).select(2, 3)).to_bytes(),
        "big": (by_bits + 5 * by_windows(big, 128, 4)).to_bytes(big_endian=True),
        "same": big.is_reduced().select(big.number(), 1).to_bytes(big_endian=True),
    }


@pytest.mark.parametrize(
    ("name", "backends"),
    [("p256", ("portable", "ifma")), ("2^521-1", ("portable64", "avx2")), ("2^130-5", ("avx512", "neon"))],
)
def test_bits_windows_and_byte_orders(name, backends, tmp_path, capsys):
    prime = parse_prime(name)
    top, size = prime.bit_length(), -(-prime.bit_length() // 8)
    folder = written(tmp_path / "kernels", recomposed, prime=prime, backends=backends)
    assert claims(folder, capsys)[0] == 0
    rng = random.Random(1)
    numbers = [0, 256**size - 1, prime, prime - 1, *(rng.getrandbits(8 * size) for _ in range(12))]

    def expected(big):
        little = swapped(big, size)
        first = little % 2**60 + little % 2**127 * (2 if (little >> 9) & 1 else 3)
        second, third = big % 2**100 + 5 * (big % 2**128), big % 2**top if big % 2**top < prime else 1
        return first % prime, swapped(second % prime, size), swapped(third, size)

    found = list(results(folder, "recomposed", [(swapped(each, size),) for each in numbers], 3))
    assert found
    assert all(each == [*map(expected, numbers)] for each in found)


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    return written(tmp_path_factory.mktemp("small"), recomposed, EXAMPLE["double_point"], backends=("avx2",))


@pytest.mark.parametrize(
    ("file", "pattern", "new"),
    [
        ("formulas/recomposed.txt", "99 -1 100", "98 -1 100"),
        ("formulas/recomposed.txt", "99 -1 100", "99 -2 100"),
        ("formulas/recomposed.txt", "127 -4 128", "127 -4 127"),
        ("formulas/recomposed.txt", r"big_endian\(data\)", "data"),
        ("formulas/recomposed.txt", "to_big_endian", "to_bytes"),
        ("formulas/recomposed.txt", r"step_up\((\w+), (\w+)\)", r"step_up(\2, \1)"),
        ("formulas/recomposed.txt", "call step_up", "call field_add"),
        ("formulas/recomposed.txt", "call step_up", "call absent"),
        ("formulas/double_point.txt", "doubling", "tripling"),
        ("formulas/double_point.txt", "curve: P-256", "curve: secp256k1"),
        ("formulas/double_point.txt", "# curve: P-256\n", ""),
        ("formulas/double_point.txt", "kind: custom", "kind: edwards-double"),
        ("formulas/field_halvings_261.txt", r"\*\d", "*1"),
        ("manifest.json", '"shift": 261', '"shift": 232'),
        ("manifest.json", ',\\s*"reversed": 32', ""),
        ("edlanes_kernels.h", "SHIFT 261", "SHIFT 256"),
    ],
)
def test_a_harmful_edit_is_rejected(small, file, pattern, new, tmp_path, capsys):
    path = shutil.copytree(small, tmp_path / "edited") / file
    substitute(path, pattern, new)
    assert claims(tmp_path / "edited", capsys)[0] == 1


class Extended(NamedTuple):
    x: Term
    y: Term
    z: Term
    t: Term


def from_template(kind):
    """A user's function that does what the kind's template does."""
    entry, program = KINDS[kind], parse(template(kind))
    constants = {"a": -1, "b": 5, "d": 7, "A": 9, "r": 3} | ({"c": 1, "d": 9} if "r" in entry.constants else {"c": 2})
    constants |= {each[0]: int(each[4:]) for each in entry.assumptions if re.fullmatch(r"[ab] = -?\d", each)}

    def system(operand):
        return NamedTuple(f"Held{len(operand.names)}", [(f"c{index}_", Term) for index in range(len(operand.names))])

    def law(*points):
        values = {name: Term("0") + number for name, number in constants.items()}
        values |= zip(entry.input_names(), (each for point in points for each in point), strict=True)
        done = []
        for step in program.steps:
            args = [done[index] for index in step.arguments]
            rules = {
                "input": lambda step=step: values[step.name],
                "number": lambda step=step: Term(str(step.number)),
                "^": lambda a, step=step: a**step.number,
                "/": lambda a, b: a * b.inverse(),
                "negate": Term.__neg__,
                "+": Term.__add__,
                "-": Term.__sub__,
                "*": Term.__mul__,
            }
            done.append(rules[step.operation](*args))
        return tuple(system(each)(*(done[program.results[name]] for name in each.names)) for each in entry.outputs)

    names = [f"p{index}" for index in range(len(entry.inputs))]
    function = eval(f"lambda {', '.join(names)}: law({', '.join(names)})", {"law": law})
    function.__annotations__ = {name: system(each) for name, each in zip(names, entry.inputs, strict=True)}
    assumed = [
        f"{name} = {constants[name]}" for name in entry.constants[-1 if "r" in entry.constants else 0 :]
    ] + assumptions_in(template(kind))
    return formula(kind, numbers="12345", name="law", assume=assumed)(function)


SAMPLE = [
    "shortw/jacobian-0/addition",
    "shortw/xyzz/scaling",
    "montgom/xz/ladder",
    "edwards/yz/diffadd",
    "edwards-add-cached",
    "double-odd-double",
    "montgomery-recover",
]


@pytest.mark.parametrize("kind", SAMPLE)
def test_a_formula_may_have_any_kind_of_the_audits(kind, tmp_path, capsys):
    status, found = claims(written(tmp_path, from_template(kind), backends=("portable64",)), capsys)
    assert (status, [each["status"] for each in found if each["claim"] == kind]) == (0, ["proved"])


def test_a_law_holds_for_the_fields_own_constants():
    def add(p: Extended, q: Extended, k=TWO_D):
        a, b, c, d = (p.y - p.x) * (q.y - q.x), (p.y + p.x) * (q.y + q.x), k * p.t * q.t, 2 * p.z * q.z
        return Projective((b - a) * (d - c), (d + c) * (b + a), (d - c) * (d + c))

    def right(p: Extended, q: Extended):
        return add(p, q)

    def wrong(p: Extended, q: Extended):
        return add(p, q, TWO_D + 1)

    for kind in ("edwards-add", "twisted/extended-1/addition"):
        files = generate(Options(backends=("portable",), groups=(), formulas=(formula(kind)(right),)))
        assert f"# law: {kind}\n" in files["formulas/right.txt"]
        with pytest.raises(FormulaError, match="differs from the law"):
            generate(Options(backends=("portable",), groups=(), formulas=(formula(kind)(wrong),)))


def twice(p: Projective):
    return EXAMPLE["double_point"](p)


def beyond(data: Bytes):
    return data.bit(256).select(1, 0)


def short_of_one(x: Term):
    return step_up(x)


def crowded(data: Bytes):
    return lookup([1, 2, 3], [data.bit(0)])


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (twice, {"kind": "shortw/projective-3/tripling", "curve": "P-256"}, "differs from the law"),
        (twice, {"kind": "shortw/projective-3/doubling"}, "differs from the law"),
        (twice, {"kind": "shortw/projective-3/doubling", "curve": "P-384"}, "another prime"),
        (twice, {"kind": "shortw/projective-3/addition"}, "takes the coordinates X1 Y1 Z1 X2 Y2 Z2"),
        (twice, {"kind": "shortw/projective-3/dubling"}, "did you mean shortw/projective-3/doubling"),
        (twice, {"kind": "custom", "curve": "P-256"}, "but no law"),
        (beyond, {"kind": "custom"}, "there is no bit 256"),
        (short_of_one, {"kind": "custom"}, "step_up takes Term, Term"),
        (crowded, {"kind": "custom"}, "a list of 1 to 2 entries"),
    ],
)
def test_misuse_is_named(function, arguments, message, tmp_path):
    with pytest.raises(GeneratorError, match=message):
        written(tmp_path, formula(**arguments)(function), backends=("portable",))


def test_a_loop_does_not_count_against_the_limit(tmp_path):
    @formula("custom")
    def long(x: Term):
        return repeat(40_000, lambda y: y * y, x)

    assert "repeat 40000" in (written(tmp_path, long, backends=("portable",)) / "formulas/long.txt").read_text()


def test_explain_shows_a_users_kernel(edlanes):
    arguments = "explain", "--prime", "p256", "--backend", "avx2", "--seconds", "0", "--formulas"
    status, output, _ = edlanes(*arguments, PATH, "ecdh", "add_points")
    assert status == 0
    assert all(re.search(rf"(?m)^own_{name} +\d", output) for name in ("ecdh", "add_points"))
    assert "there is no file" in edlanes(*arguments, "absent.py")[2]
