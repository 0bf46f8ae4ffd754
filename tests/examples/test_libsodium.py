"""examples/libsodium gives what libsodium gives: the same calls go to both."""

import ctypes
import ctypes.util
import random
import re
from ctypes import byref, c_char_p, c_size_t, c_ulonglong, create_string_buffer

import pytest

from ..harness.edge_cases import edge_cases
from ..harness.paths import BUILD, run
from ..harness.reference import L, P, to_bytes

RANDOM = random.Random("libsodium")
SCALARS = [RANDOM.randbytes(32) for _ in range(6)]
SCALARS += [to_bytes(n) for n in (0, 1, 7, L - 1, L, L + 1, 2 * L, 8 * L, 2**255, 2**255 + L, 2**256 - 1)]
POINTS = [RANDOM.randbytes(32) for _ in range(60)]
POINTS += [to_bytes(y + top) for y in (*range(20), *range(P - 1, P + 19)) for top in (0, 2**255)]
MESSAGES = [RANDOM.randbytes(length) for length in (0, 1, 63, 64, 111, 112, 128, 1000)]


@pytest.fixture(scope="module")
def both():
    sodium = ctypes.CDLL(ctypes.util.find_library("sodium"))
    assert sodium.sodium_init() >= 0
    return sodium, ctypes.CDLL(str(BUILD / "libedlanes_sodium.so"))


def agreed(both, scenario, *arguments):
    theirs, ours = (scenario(library, *arguments) for library in both)
    assert ours == theirs, arguments
    return ours


def call(library, name, *inputs):
    """The 32 bytes that it writes, or None if it fails."""
    out = create_string_buffer(32)
    status = library[name](out, *inputs)
    assert status in (0, -1)
    return None if status else out.raw


def key_pair(library, family, seed):
    public, secret = create_string_buffer(32), create_string_buffer(64)
    assert library[f"{family}_seed_keypair"](public, secret, seed) == 0
    return public.raw, secret.raw


def points(both):
    keys = [key_pair(both[0], "crypto_sign", seed)[0] for seed in SCALARS[:3]]
    return list(dict.fromkeys([*keys, *POINTS, *(case.item.public_key for case in edge_cases())]))


def test_every_function_is_there_and_the_constants_agree(both):
    header = run("sh", "-c", "echo '#include <sodium.h>' | cc -E -P -")
    names = re.findall(r"\b(int|size_t|const char \*) *(crypto_(?:sign|scalarmult)(?!_edwards)\w*)\(", header)
    names = [each for each in names if not re.search("mult_ed25519|ristretto|to_curve", each[1])]
    assert len(names) > 40
    for result, name in names:
        functions = [library[name] for library in both]
        if result != "int":
            for function in functions:
                function.restype = c_size_t if result == "size_t" else c_char_p
            assert functions[0]() == functions[1](), name


def opened(library, family, signed, key):
    """In place, and then with no outputs."""
    buffer, length = create_string_buffer(signed), c_ulonglong(99)
    status = library[f"{family}_open"](buffer, byref(length), buffer, c_ulonglong(len(signed)), key)
    assert library[f"{family}_open"](None, None, signed, c_ulonglong(len(signed)), key) == status
    return status, length.value, buffer.raw


@pytest.mark.parametrize("family", ["crypto_sign", "crypto_sign_ed25519"])
def test_signing(both, family):
    def signed(library, message, secret):
        size, lengths = c_ulonglong(len(message)), (c_ulonglong(), c_ulonglong())
        detached, whole = create_string_buffer(64), create_string_buffer(message, 64 + len(message))
        assert library[f"{family}_detached"](detached, byref(lengths[0]), message or None, size, secret) == 0
        assert library[family](whole, byref(lengths[1]), whole, size, secret) == 0
        return whole.raw, detached.raw, [each.value for each in lengths]

    for seed, message in zip(SCALARS, MESSAGES, strict=False):
        key, secret = agreed(both, key_pair, family, seed)
        whole, _, _ = agreed(both, signed, message, secret)
        attempts = (whole, whole + b"!", whole[:63])
        assert [agreed(both, opened, family, each, key)[0] for each in attempts] == [0, -1, -1]
        assert agreed(both, call, "crypto_sign_ed25519_sk_to_seed", secret) == seed
        assert agreed(both, call, "crypto_sign_ed25519_sk_to_pk", secret) == key


@pytest.mark.parametrize("family", ["crypto_sign", "crypto_sign_ed25519"])
def test_crafted_signatures(both, family):
    def verify(library, key, signature, message):
        return library[f"{family}_verify_detached"](signature, message, c_ulonglong(len(message)), key)

    assert {agreed(both, verify, *case.item) for case in edge_cases()} == {0, -1}


def test_fresh_keys(both):
    pairs = [(create_string_buffer(32), create_string_buffer(64)) for _ in range(2)]
    assert both[1].crypto_sign_keypair(*pairs[0]) == both[1].crypto_sign_ed25519_keypair(*pairs[1]) == 0
    assert pairs[0][0].raw != pairs[1][0].raw
    for public, secret in pairs:
        assert key_pair(both[0], "crypto_sign", secret.raw[:32]) == (public.raw, secret.raw)


@pytest.mark.parametrize("family", ["crypto_sign", "crypto_sign_ed25519ph"])
def test_messages_in_pieces(both, family):
    key, secret = key_pair(both[0], "crypto_sign", SCALARS[0])

    def state(library, pieces):
        made = (ctypes.c_uint64 * (library.crypto_sign_statebytes() // 8))()
        assert library[f"{family}_init"](made) == 0
        assert not any(library[f"{family}_update"](made, piece or None, c_ulonglong(len(piece))) for piece in pieces)
        return made

    def scenario(library, pieces):
        signature, length = create_string_buffer(64), c_ulonglong()
        assert library[f"{family}_final_create"](state(library, pieces), signature, byref(length), secret) == 0
        checks = [library[f"{family}_final_verify"](state(library, each), signature, key) for each in (pieces, [b"?"])]
        return checks, length.value, signature.raw

    for count in range(len(MESSAGES) + 1):
        assert agreed(both, scenario, MESSAGES[:count])[:2] == ([0, -1], 64)


@pytest.mark.parametrize("form", ["%s", "_curve25519%s"])
def test_multiplication(both, form):
    name, base = (f"crypto_scalarmult{form % part}" for part in ("", "_base"))
    point, *_ = [agreed(both, call, base, scalar) for scalar in SCALARS]
    products = [agreed(both, call, name, scalar, point) for scalar in SCALARS]
    assert all(products[:6])
    others = points(both)
    results = [agreed(both, call, name, SCALARS[1], each) for each in others]
    assert None in results and any(results)


def test_a_product_may_start_inside_its_input(both):
    for name, others in ("crypto_scalarmult_base", []), ("crypto_scalarmult", [to_bytes(9)]):
        buffer = create_string_buffer(SCALARS[0], 40)
        assert both[1][name](byref(buffer, 8), buffer, *others) == 0
        assert buffer.raw[8:] == call(both[0], name, SCALARS[0], *others)


def test_a_state_that_has_ended_verifies_nothing(both):
    key, secret = key_pair(both[0], "crypto_sign", SCALARS[0])

    def scenario(library):
        state, signature = (ctypes.c_uint64 * (library.crypto_sign_statebytes() // 8))(), create_string_buffer(64)
        return [
            library.crypto_sign_init(state),
            library.crypto_sign_final_create(state, signature, None, secret),
            library.crypto_sign_update(state, None, c_ulonglong(0)),
            library.crypto_sign_final_verify(state, signature, key),
        ]

    assert agreed(both, scenario) == [0, 0, 0, -1]


def test_the_stated_difference(both):
    key, secret = key_pair(both[0], "crypto_sign", SCALARS[0])
    signature = create_string_buffer(64)
    assert both[1].crypto_sign_detached(signature, None, None, c_ulonglong(0), secret[:32] + bytes(32)) == 0
    assert both[0].crypto_sign_verify_detached(signature, None, c_ulonglong(0), key) == 0
