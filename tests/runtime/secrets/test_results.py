"""Keys, signatures and shared secrets equal those of the public vectors and of libsodium, byte for byte."""

import os
import random

import pytest

from ...harness.driver import INVALID, OK
from ...harness.reference import P, to_bytes
from ...harness.targets import NATIVE_BACKENDS, Target
from ...harness.vectors import records, records_of
from .calls import OPERATIONS, check, comb_scalars, expected, random_inputs, request

ORDER_EIGHT = [
    0x00B8495F16056286FDB1329CEB8D09DA6AC49FF1FAE35616AEB8413B7C7AEBE0,
    0x57119FD0DD4E22D8868E1C58C45C44045BEF839C55B1D0B1248C50A3BC959C5F,
]
SMALL = [u + top for u in (0, 1, P - 1, P, P + 1, *ORDER_EIGHT) for top in (0, 1 << 255)]
NON_CANONICAL = [P + u + top for u in range(2, 19) for top in (0, 1 << 255)]


def column(rows, name):
    return [bytes.fromhex(row[name]) for row in rows]


def seeded():
    rows = records_of(*((name, "ed25519") for name in ("rfc8032", "sign-input")))
    return [row for row in rows if not {"context", "prehash"} & row.keys()]


def test_a_signer_gives_the_vectors_signatures(any_target):
    rows = any_target.sample(seeded(), 3)
    pairs = zip(column(rows, "seed"), column(rows, "message"), strict=True)
    replies = any_target.run([request(any_target.backend, "sign", [seed], [message]) for seed, message in pairs])
    assert [(reply.status, reply.output) for reply in replies] == [(OK, each) for each in column(rows, "signature")]


def test_ed25519_vectors(any_target):
    rows = any_target.sample(seeded(), 16)
    seeds, messages, backend = column(rows, "seed"), column(rows, "message"), any_target.backend
    alone = [
        request(backend, "sign_many", [seed], [message]) for seed, message in zip(seeds[:5], messages, strict=False)
    ]
    keys, each, *many = any_target.run(
        [request(backend, "public_keys", seeds), request(backend, "sign_each", seeds, messages), *alone]
    )
    assert (keys.status, keys.output) == (OK, b"".join(column(rows, "public_key")))
    assert (each.status, each.output) == (OK, b"".join(column(rows, "signature")))
    assert [reply.output for reply in many] == column(rows[:5], "signature")


def test_x25519_vectors(any_target):
    rows = [row for row in records("rfc7748", "x25519") if row.get("iterations", 1) == 1]
    bases = [row for row in rows if row["u"] == to_bytes(9).hex()]
    assert (len(rows), len(bases)) == (7, 3)
    shared, keys = any_target.run(
        [
            request(any_target.backend, "x25519_many", column(rows, "scalar"), column(rows, "u")),
            request(any_target.backend, "x25519_public_keys", column(bases, "scalar")),
        ]
    )
    assert (shared.status, shared.output) == (OK, b"".join(column(rows, "output")))
    assert (keys.status, keys.output) == (OK, b"".join(column(bases, "output")))


def test_wycheproofs_x25519(any_target):
    rows = any_target.sample(records("wycheproof", "x25519"), 16)
    (reply,) = any_target.run([request(any_target.backend, "x25519_many", column(rows, "scalar"), column(rows, "u"))])
    assert (reply.status == OK, reply.output) == (
        bytes(32) not in column(rows, "output"),
        b"".join(column(rows, "output")),
    )


@pytest.mark.parametrize("backend", NATIVE_BACKENDS)
@pytest.mark.parametrize("iterations", [1000, *([10**6] if "EDLANES_TEST_MILLION" in os.environ else [])])
def test_x25519_iterated(backend, iterations):
    (row,) = (row for row in records("rfc7748", "x25519") if row.get("iterations") == iterations)
    call = request(backend, "x25519_many", column([row], "scalar"), column([row], "u"))
    (reply,) = Target(backend).run(
        [call._replace(command="iterate", arguments=[*call.arguments, to_bytes(iterations, 4)])]
    )
    assert (reply.status, reply.output.hex()) == (OK, row["output"])


def test_counts_around_packs_and_batches(target):
    counts = [0, 9] if target.is_sampled else [*range(19), 67, 68, 69, 134, 135, 136, 137, 271, 273, 1000]
    full = [("sign_many", *random_inputs("sign_many", 136))]
    check(target, [(name, *random_inputs(name, n)) for name in OPERATIONS if name != "sign" for n in counts] + full)


@pytest.mark.parametrize("backend", NATIVE_BACKENDS)
def test_every_message_length(backend):
    rng = random.Random("lengths")
    messages = [rng.randbytes(length) for length in [*range(300), 5000, 70_000]]
    seeds = [rng.randbytes(32) for _ in messages]
    check(Target(backend), [("sign_many", seeds[:1], messages), ("sign_each", seeds, messages)])
    check(Target(backend), [("sign", seeds[:1], messages)])


def test_small_and_non_canonical_points_spoil_no_other_lane(target):
    rng = random.Random("points")
    ordinary = [rng.getrandbits(256) for _ in range(10)]
    mixed = [*SMALL, *target.sample(NON_CANONICAL, 8), *ordinary]
    rng.shuffle(mixed)
    lone = [[*ordinary[:lane], SMALL[lane], *ordinary[lane:]] for lane in target.sample(range(11), 1)]
    batches = [mixed, SMALL[:8], NON_CANONICAL[:8], *lone]
    calls = [("x25519_many", [rng.randbytes(32) for _ in points], [*map(to_bytes, points)]) for points in batches]
    assert expected(*calls[1]) == (INVALID, bytes(32 * 8))
    check(target, calls)


def test_extreme_scalars(target):
    scalars = [*target.sample(comb_scalars(), 14), bytes(32), b"\xff" * 32]
    check(target, [("x25519_public_keys", scalars), ("x25519_many", scalars, [b"\xff" * 32] * len(scalars))])
