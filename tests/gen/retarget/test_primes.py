"""`edlanes generate --prime`. matrix.py has many more primes."""

import re

import pytest
from cryptography.hazmat.primitives.asymmetric import ec
from sympy import isprime, nextprime

from edlanes.gen.descriptions.primes import NAMED, field_name, parse_prime, spell_prime
from edlanes.gen.library import Options, generate, write_folder
from edlanes.verify_formulas.formulas.named_primes import may_be_called

from ...harness.paths import contents, run
from ...harness.reference import L
from ...harness.targets import NATIVE_BACKENDS
from .fields import check_kernels
from .own_kernels import claims
from .support import assert_audit_passes


@pytest.mark.parametrize(
    ("text", "prime"),
    [
        ("2^127-1", 2**127 - 1),
        ("2^255-18651", 2**255 - 18651),
        ("p256", 2**256 - 2**224 + 2**192 + 2**96 - 1),
        ("ed25519-scalar", L),
        ("2^127+29", 2**127 + 29),
    ],
)
def test_kernels_agree_with_integers_and_pass_the_audit(edlanes, tmp_path, text, prime):
    assert edlanes("generate", "--prime", text, "--out", tmp_path / "out")[0] == 0
    check_kernels(tmp_path / "out", prime)
    assert_audit_passes(tmp_path / "out")


@pytest.mark.parametrize("text", ["2^130-5", "2**130 - 5", "2^130−5", str(2**130 - 5), hex(2**130 - 5), "2^130-2^3+3"])
def test_spellings(text):
    assert parse_prime(text) == 2**130 - 5


def test_names():
    assert [field_name(p) for p in (2**255 - 19, 2**130 - 5, 2**448 - 2**224 - 1)] == ["p25519", "p1305", "p448"]
    assert [field_name(parse_prime(name)) for name in ("P-256", "BLS12_381-scalar")] == ["p256", "bls12381scalar"]
    assert re.fullmatch("p256x[0-9a-f]{8}", field_name(2**255 + 95))


@pytest.mark.parametrize(("name", "prime"), NAMED.items())
def test_a_named_prime_is_the_audits_too(name, prime):
    assert (isprime(prime), parse_prime(spell_prime(prime)), spell_prime(prime)) == (True, prime, name)
    assert may_be_called(prime, field_name(prime))
    assert not may_be_called(nextprime(prime), field_name(prime))


@pytest.mark.parametrize("curve", [ec.SECP256R1(), ec.SECP384R1(), ec.SECP256K1()], ids=["p256", "p384", "secp256k1"])
def test_a_named_prime_and_order_are_openssls(curve, request):
    prime, order = (NAMED[request.node.callspec.id + suffix] for suffix in ("", "-scalar"))
    base, opposite = (ec.derive_private_key(k, curve).public_key().public_numbers() for k in (1, order - 1))
    assert (base.x, base.y + opposite.y) == (opposite.x, prime)


@pytest.mark.parametrize(
    ("backend", "constant"),
    [("avx2", "minus_inverse_of_prime"), ("ifma", "prime_limb1"), ("avx2", "fold_limb0"), ("ifma", "r_squared_limb0")],
)
def test_a_wrong_constant_of_montgomerys_is_rejected(capsys, tmp_path, backend, constant):
    options = Options(backends=(backend,), groups=("field",), prime=NAMED["bn254"], syntaxes=("gas",))
    write_folder(tmp_path, generate(options))
    path = tmp_path / f"edlanes_{backend}.S"
    text, count = re.subn(rf"(\.{constant}:\s+\S+ (?:\d+, ?\d+, ?)?)(0x\w+|\d+)", r"\1\2^1", path.read_text())
    path.write_text(text)
    assert (count, claims(tmp_path, capsys)[0]) == (1, 1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("2^255-20", "is even"),
        ("2^255-21", "is composite; give a prime, such as 2^255-19"),
        ("2^89-1", "has 89 bits; give one of 127 to 521 bits"),
        ("2^607-1", "has 607 bits"),
        ("1-2^255", "is negative"),
        ("1", "127 to 521 bits"),
        ("2^99999999999-1", "cannot read"),
        ("p25519", "cannot read"),
        ("", "cannot read"),
    ],
)
def test_a_bad_prime_is_refused_and_nothing_is_written(edlanes, tmp_path, text, message):
    status, _, errors = edlanes("generate", "--prime", text, "--out", tmp_path / "out")
    assert status == 2
    assert message in errors
    assert not (tmp_path / "out").exists()


INVERT = """{{
    static _Alignas(64) {start}_element x;
    static uint8_t bytes[{upper}_LANES][{upper}_BYTES] = {{{{3}}}};
    {start}_from_bytes(&x, *bytes);
    {start}_invert(&x, &x);
    {start}_to_bytes(*bytes, &x);
    for (int i = {upper}_BYTES; i--;)
        printf("%02x", bytes[0][i]);
    puts("");
}}"""


def test_primes_share_a_folder_a_program_and_an_audit(edlanes, tmp_path):
    folder, primes = tmp_path / "out", {"poly": 2**130 - 5, "poly_m": 2**127 - 1, "wide": 2**255 - 18651}
    backend, before = NATIVE_BACKENDS[:2][-1], {}
    for prefix in [*primes, *primes]:
        status, _, notes = edlanes(
            "generate", "--prime", primes[prefix], "--prefix", prefix, "--backend", backend, "--out", folder
        )
        assert (status, "earlier run" in notes) == (0, False)
        assert before.items() <= (before := contents(folder)).items()
    assert_audit_passes(folder)

    starts = [f"{prefix}_{field_name(prime)}_{backend}" for prefix, prime in primes.items()]
    lines = ["#include <stdio.h>", *(f'#include "{prefix}_kernels.h"' for prefix in primes), "int main(void) {"]
    main = tmp_path / "main.c"
    main.write_text("\n".join([*lines, *(INVERT.format(start=each, upper=each.upper()) for each in starts), "}"]))
    run("cc", "-Werror", "-I", folder, main, *folder.glob("*.[cS]"), "-o", tmp_path / "main")
    assert [int(line, 16) for line in run(tmp_path / "main").split()] == [pow(3, -1, p) for p in primes.values()]

    path = folder / "wide_formula_field_add.txt"
    path.write_text(path.read_text().replace("a+b", "a-b"))
    with pytest.raises(AssertionError, match="field_add"):
        assert_audit_passes(folder)


@pytest.mark.parametrize(
    ("command", "first", "second", "message"),
    [
        ("generate", "one", "one", "holds kernels for 2^130-5 under the prefix one; give another --prefix"),
        ("generate", "one", "one_portable", "fits both the prefix one_portable and one"),
        ("generate", "one_tables", "one", "fits both the prefix one and one_tables"),
        ("bundle", "one", "two", "a folder holds one bundle"),
    ],
)
def test_a_second_prime_that_would_displace_the_first_is_refused(edlanes, tmp_path, command, first, second, message):
    common = "--backend", "portable", "--out", tmp_path
    assert edlanes(command, "--prime", "2^130-5", "--prefix", first, *common)[0] == 0
    before = contents(tmp_path)
    status, _, errors = edlanes(command, "--prime", "2^127-1", "--prefix", second, *common)
    assert (status, contents(tmp_path)) == (2, before)
    assert message in errors
