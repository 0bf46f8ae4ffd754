"""Users' kernels with loops, powers, roots, tests and bytes: what they compute on every backend, and their proofs."""

import ctypes
import random
import shutil
import sys
from ctypes.util import find_library

import pytest
from sympy.ntheory import sqrt_mod

from edlanes.gen.library import (
    Bytes,
    GeneratorError,
    Mask,
    Options,
    Projective,
    Term,
    formula,
    generate,
    repeat,
    sqrt_ratio,
    write_folder,
)

from ...harness import reference
from ...harness.editing import substitute
from ...harness.paths import ROOT, run
from .own_kernels import claims, results, times_proved

P = 2**255 - 19
EXAMPLE = ROOT / "examples/elligator/elligator2.py"


@pytest.fixture(scope="module")
def elligator(tmp_path_factory):
    folder = tmp_path_factory.mktemp("elligator") / "kernels"
    run(sys.executable, EXAMPLE, folder)
    return folder


def test_the_example_is_short_and_proved_on_every_backend(elligator, capsys):
    assert len(EXAMPLE.read_text().splitlines()) < 40
    status, found = claims(elligator, capsys)
    assert status == 0
    for claim in ("the formula elligator2", "constant time"):
        assert times_proved(found, claim) == 11


def test_the_example_agrees_with_libsodium_and_has_the_standards_sign(elligator):
    rng, sodium = random.Random(1), ctypes.CDLL(find_library("sodium"))
    inputs = [0, 1, P - 1, P, P + 1, 2**256 - 1, *(rng.getrandbits(256) for _ in range(26))]
    first, *others = results(elligator, "elligator2", [(r,) for r in inputs], 2)
    assert all(each == first for each in others)
    for r, (u, v) in zip(inputs, first, strict=True):
        out = ctypes.create_string_buffer(32)
        sodium.crypto_core_ed25519_from_uniform(out, r.to_bytes(32, "little"))
        point = 8 * reference.decode(((u - 1) * pow(u + 1, -1, P) % P).to_bytes(32, "little"))
        assert out.raw in (point.encode(), (-point).encode())
        assert (v * v - u**3 - 486662 * u * u - u) % P == 0
        assert v % 2 == ((u * (1 + 2 * (r % 2**255) ** 2) + 486662) % P == 0)


EXPONENT = 0x1F3A5C0DE0000007B


@formula("custom", constant_time=True)
def everything(a: Bytes, b: Bytes):
    x, y = a.number(), b.number()
    exists, root = sqrt_ratio(x, y)

    def outer(p, q, seen):
        return q, repeat(3, lambda inner: inner * y + p, q) - 7, seen | (p + x).is_odd() & q.is_odd()

    p, q, seen = repeat(21, outer, x, 1, x.equals(y))
    kept, swapped = repeat(3, lambda first, second: (second, first), x**EXPONENT, y.inverse().square(3))
    return {
        "root": root.to_bytes(exists),
        "b": (p - q).to_bytes(seen ^ a.sign()),
        "c": (kept - 2 * swapped).to_bytes(~b.is_reduced()),
    }


def expected(a, b, prime):
    top = prime.bit_length()
    x, y = a % 2**top % prime, b % 2**top % prime
    ratio = x * pow(y, prime - 2, prime) % prime
    z = next(z for z in range(2, 99) if sqrt_mod(z, prime) is None)
    root = sqrt_mod(ratio, prime)
    exists = root is not None if y else x == 0
    root = sqrt_mod(z * ratio, prime) if root is None else root
    p, q, seen = x, 1, x == y
    for _ in range(21):
        p, q, seen = q, (((q * y + p) * y + p) * y + p - 7) % prime, seen | (p + x) % prime & q & 1
    last = (pow(y, 8 * (prime - 2), prime) - 2 * pow(x, EXPONENT, prime)) % prime
    signs = exists, seen ^ (a >> top) & 1, b % 2**top >= prime
    return tuple(
        n | (sign << top)
        for n, sign in zip((prime - root if root % 2 else root, (p - q) % prime, last), signs, strict=True)
    )


@pytest.mark.parametrize(
    ("prime", "backends"),
    [
        (P, ("portable64", "avx2", "ifma")),
        (2**127 - 1, ("portable", "avx2")),
        (2**255 - 735, ("avx2",)),
        (2**521 - 1, ("avx2",)),
    ],
    ids=["5 mod 8", "3 mod 4", "1 mod 32", "521 bits"],
)
def test_every_operation_is_that_of_integers_and_is_proved(prime, backends, tmp_path, capsys):
    options = Options(backends=backends, groups=(), formulas=(everything,), prime=prime, syntaxes=("gas",))
    write_folder(folder := tmp_path / "kernels", generate(options))
    assert claims(folder, capsys)[0] == 0
    rng, edges = random.Random(1), (0, 1, prime - 1, prime)
    rows = [(a, b) for a in edges for b in edges] + [
        tuple(rng.getrandbits(prime.bit_length() + 1) for _ in "ab") for _ in range(24)
    ]
    found = list(results(folder, "everything", rows, 3))
    assert found
    assert all(each == [expected(*row, prime) for row in rows] for each in found)


@formula("custom")
def steep(x: Term, y: Term):
    for _ in range(7):
        x = x * x + y
    return x


@formula("custom")
def steeper(p: Projective, a: Mask, b: Mask, c: Mask):
    x = p.x
    for _ in range(40):
        x = (a ^ b).select(x * x + p.y, c.select(x * p.z, 3))
    return {"x": x, "flag": a & ~x.is_zero()}


@formula("custom")
def passed_on(p: Projective, a: Mask):
    return {"X1": p.y, "a": ~a}


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    folder = tmp_path_factory.mktemp("own")
    formulas = steep, steeper, passed_on, everything
    write_folder(folder, generate(Options(backends=("avx2",), groups=("field",), formulas=formulas, syntaxes=("gas",))))
    return folder


def test_no_degree_is_too_high_and_constant_time_is_proved_on_request(own, capsys):
    status, found = claims(own, capsys)
    timed = {each["subject"].rpartition("avx2_")[2] for each in found if each["claim"] == "constant time"}
    assert (status, timed & {"steep", "steeper", "everything"}) == (0, {"everything"})


@pytest.mark.parametrize(
    ("file", "pattern", "new"),
    [
        ("formulas/everything.txt", "repeat 21", "repeat 20"),
        ("formulas/everything.txt", f"\\^{EXPONENT}", f"^{EXPONENT + 1}"),
        ("formulas/everything.txt", r"sqrt_ratio\((\w+), (\w+)\)", r"sqrt_ratio(\2, \1)"),
        ("formulas/everything.txt", "= xor", "= or"),
        ("formulas/everything.txt", "= is_odd", "= is_zero"),
        ("formulas/everything.txt", r"sign\(a\)", "sign(b)"),
        ("formulas/everything.txt", r"is_reduced\(\w+\)", "is_reduced(a)"),
        ("formulas/everything.txt", r"to_bytes\((\w+), \w+\)", r"to_bytes(\1)"),
        ("formulas/everything.txt", r"inverse\((\w+)\)", r"\1"),
        ("formulas/everything.txt", "\nend", ""),
        ("formulas/everything.txt", "constant-time", "constant-tim"),
        ("formulas/steeper.txt", r"(\w+) = (\w+)\+Y1", r"\1 = \2+Z1"),
        ("formulas/steep.txt", r"\+y", "-y"),
        ("formulas/passed_on.txt", r"not\((\w+)\)", r"\1"),
        ("edlanes_avx2.S", r"\$21,", "$22,"),
        ("edlanes_avx2.S", r"(?s)(\nedlanes_avx2_root_of_ratio:.*?)call edlanes_avx2_mul", r"\1call edlanes_avx2_add"),
        ("edlanes_avx2.S", r"(?s)(\nedlanes_avx2_power_\w+:.*?)call edlanes_avx2_mul", r"\1call edlanes_avx2_sqr"),
    ],
)
def test_code_that_differs_from_the_formula_is_rejected(own, file, pattern, new, tmp_path, capsys):
    path = shutil.copytree(own, tmp_path / "edited") / file
    substitute(path, pattern, new)
    assert claims(tmp_path / "edited", capsys)[0] == 1


def test_a_branch_on_a_secret_is_rejected(own, tmp_path, capsys):
    path = shutil.copytree(own, tmp_path / "edited") / "edlanes_avx2.S"
    leak = r"\1\n\tvptest %ymm0,%ymm0\n\tje 1f\n\tvpxor %ymm1,%ymm1,%ymm1\n1:"
    substitute(path, r"(\nedlanes_avx2_root_of_ratio:)", leak)
    failed = [each["claim"] for each in claims(tmp_path / "edited", capsys)[1] if each["status"] == "FAILED"]
    assert "constant time" in failed


def escaping(x: Term):
    inside = []
    repeat(2, lambda y: inside.append(y * y) or inside[0], x)
    return inside[0]


def unbalanced(x: Term):
    return repeat(2, lambda y: y.is_zero(), x)


def uncounted(x: Term):
    return repeat(x, lambda y: y * y, x)


def raw(data: Bytes):
    return data * 2


def reread(x: Term):
    return x.to_bytes().number()


def signed(x: Term):
    return x.to_bytes(x)


def endless(x: Term):
    return repeat(10**6, lambda y: y * y, x)


def spelt_out(x: Term):
    return sum((x + n).inverse() for n in range(600))


@pytest.mark.parametrize(
    ("function", "message", "offset"),
    [
        (escaping, "is used after it", 0),
        (unbalanced, "must return what it takes: Term", 1),
        (uncounted, "takes a whole count", 1),
        (raw, r"write data.number\(\)", 1),
        (reread, "can only be returned", 1),
        (signed, "masks alone", 1),
        (endless, "steps in all its rounds", 0),
        (spelt_out, r"write a loop with repeat\(\)", 0),
    ],
)
def test_misuse_is_named_with_its_line(function, message, offset):
    with pytest.raises(GeneratorError, match=message) as caught:
        generate(Options(backends=("portable",), groups=(), formulas=(formula("custom")(function),)))
    assert str(caught.value).endswith(f"({__file__}, line {function.__code__.co_firstlineno + offset})")


def test_a_sign_needs_a_spare_bit_and_a_law_needs_polynomials():
    with pytest.raises(GeneratorError, match="leaves no bit"):
        generate(Options(backends=("portable",), groups=(), formulas=(everything,), prime=2**256 - 189))

    def inverted(a: Term):
        return a.inverse()

    with pytest.raises(GeneratorError, match="no law fits"):
        generate(Options(backends=("portable",), groups=(), formulas=(formula("field-copy")(inverted),)))
