"""Programs with examples/libsodium in them: how they link, and what they do where it cannot go on."""

import signal
import subprocess
from pathlib import Path

import pytest

from ..harness.paths import BUILD, ROOT, environment, run
from ..harness.reference import sign

PROGRAM = Path(__file__).with_name("sodium_program.c")
# Each is a whole use of the stand-in, on zeros.
CALLS = [
    "crypto_sign_keypair(out, out + 32)",
    "crypto_sign_ed25519_keypair(out, out + 32)",
    "crypto_sign_seed_keypair(out, out + 32, in)",
    "crypto_sign_ed25519_seed_keypair(out, out + 32, in)",
    "crypto_sign(out, NULL, in, 1, in)",
    "crypto_sign_detached(out, NULL, in, 1, in)",
    "crypto_sign_open(out, NULL, in, 64, in)",
    "crypto_sign_verify_detached(in, in, 1, in)",
    "crypto_sign_init(&state) + crypto_sign_final_create(&state, out, NULL, in)",
    "crypto_sign_init(&state) + crypto_sign_final_verify(&state, in, in)",
    "crypto_scalarmult(out, in, in)",
    "crypto_scalarmult_base(out, in)",
]
NO_ENTROPY = "int getentropy(void *buffer, size_t size) { return -1; }"
# As if the caller's message changed whenever it was signed in place.
ALWAYS_CHANGING = """
int __real_edlanes_sign_many_variant(void *, void *, void **, void *, size_t, void *);
int __wrap_edlanes_sign_many_variant(void *variant, void *seed, void **messages, void *lengths, size_t n, void *made) {
    if (*messages != in) return __real_edlanes_sign_many_variant(variant, seed, messages, lengths, n, made);
    memset(made, 0, 64);
    return -10; /* EDLANES_ERROR_CHANGED */
}
"""


@pytest.fixture(scope="module")
def stand_in(tmp_path_factory):
    path = tmp_path_factory.mktemp("stand-in") / "sodium_edlanes.o"
    run("cc", "-O2", "-c", "-I", ROOT / "generated", ROOT / "examples/libsodium/sodium_edlanes.c", "-o", path)
    return [path, BUILD / "libedlanes.a"]


def linked(path, *inputs):
    run("cc", *inputs, "-pthread", "-o", path)
    return path


def caller(folder, stand_in, extra="", *flags):
    """Without libsodium. It makes the call that its argument numbers, and prints 64 bytes of the output."""
    cases = "".join(f"case {number}: status = {call}; break;\n" for number, call in enumerate(CALLS))
    (folder / "caller.c").write_text(f"""
        #include <sodium.h>
        #include <stdio.h>
        #include <string.h>
        static unsigned char in[64], out[96];
        static crypto_sign_state state;
        {extra}
        int main(int argc, char **argv) {{
            int status = 0;
            switch (atoi(argv[1])) {{ {cases} }}
            for (int at = 0; at < 64; at++) printf("%02x", out[at]);
            return status < -1;
        }}
    """)
    return linked(folder / "caller", folder / "caller.c", *stand_in, *flags)


def outcome(program, argument, **variables):
    return subprocess.run([program, str(argument)], env=environment(**variables), capture_output=True, text=True)


@pytest.mark.parametrize("libsodium", [["-lsodium"], ["-l:libsodium.a"], ["-static", "-lsodium"]], ids=" ".join)
def test_a_program_with_its_own_generator_prints_the_same(stand_in, libsodium, tmp_path):
    theirs = linked(tmp_path / "theirs", PROGRAM, *libsodium)
    ours = linked(tmp_path / "ours", PROGRAM, *stand_in, *libsodium)
    for scenario in ("sign", "box"):
        assert run(ours, scenario) == run(theirs, scenario)
        stopped = outcome(ours, scenario, EDLANES_BACKEND="none")
        assert (stopped.returncode, stopped.stderr) == (-signal.SIGABRT, "misuse\n")


def test_every_call_aborts_without_a_backend(stand_in, tmp_path):
    program = caller(tmp_path, stand_in)
    for number, call in enumerate(CALLS):
        assert outcome(program, number).returncode == 0, call
        assert outcome(program, number, EDLANES_BACKEND="none").returncode == -signal.SIGABRT, call


def test_no_key_is_made_without_randomness(stand_in, tmp_path):
    program = caller(tmp_path, stand_in, NO_ENTROPY)
    assert [outcome(program, number).returncode for number in (0, 1, 2)] == [-signal.SIGABRT, -signal.SIGABRT, 0]


def test_a_message_that_changes_is_signed_from_a_copy(stand_in, tmp_path):
    program = caller(tmp_path, stand_in, ALWAYS_CHANGING, "-Wl,--wrap=edlanes_sign_many_variant")
    number = CALLS.index("crypto_sign_detached(out, NULL, in, 1, in)")
    assert run(program, number) == sign(bytes(32), bytes(1)).signature.hex()
