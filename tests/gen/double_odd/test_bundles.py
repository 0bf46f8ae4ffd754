"""The bundles of the four double-odd groups, on every backend."""

import random
import re
from functools import cache

import pytest

from ...harness.paths import run
from ...harness.targets import NATIVE_TARGETS, TARGETS
from ...harness.vectors import records_in
from ..bundle.support import STRICTLY, bundle, made, self_test_of, sources_of
from ..curves.calls import PREHASH, Operation, bundle_of, check_stacks, replies, request, rows, verification
from .checks import Round, call, private_keys
from .model import MODELS, encoded, number

JQ255E, _, DO255E, _ = MODELS
MARKS = {"blake2s": b"Hblake2s\0", "sha3-256": b"2.16.840.1.101.3.4.2.8:"}
ERROR_SIGNER, ERROR_VARIANT = -5, -7
each_model = pytest.mark.parametrize("model", MODELS, ids=str)


def vectors(model, kind, *names):
    chosen = [each for each in records_in(f"{model.name}.jsonl") if each["kind"] == kind]
    assert len(chosen) >= 10
    return [[bytes.fromhex(each[name]) if name != "expected" else each[name] for name in names] for each in chosen]


@each_model
def test_the_model_passes_the_vectors(model):
    for p, q, total in vectors(model, "add", "p", "q", "p_plus_q"):
        assert model.encode(model.add(model.key(p), model.key(q))) == total
    for private, peer, secret, invalid, substitute in vectors(
        model, "ecdh", "private_key", "peer", "secret", "invalid_peer", "invalid_peer_secret"
    ):
        assert [model.exchange(private, peer), model.exchange(private, invalid)] == [secret, substitute]
    mark = MARKS["blake2s" if model.is_jq else "sha3-256"]
    assert all(model.verify(*item, mark) for item in vectors(model, "sign", "public_key", "signature", "message"))


@each_model
@pytest.mark.parametrize("target", NATIVE_TARGETS, ids=str)
def test_public_vectors(model, target):
    """Their signatures are on digests, with nonce seeds."""
    wanted = [(request(Operation.SELF_TEST), 0, b"")]
    wanted += [(request(Operation.KEYS, a), 0, key) for a, key in vectors(model, "keygen", "private_key", "public_key")]
    for private, peer, secret, invalid, substitute in vectors(
        model, "ecdh", "private_key", "peer", "secret", "invalid_peer", "invalid_peer_secret"
    ):
        wanted.append((request(Operation.EXCHANGE, private * 2, peer + invalid), 1, secret + substitute))
    for scalar, point, output in vectors(model, "mul", "scalar", "point", "output"):
        private = encoded(number(scalar) % model.order)
        wanted.append((request(Operation.EXCHANGE, private, point), 0, model.secret(private, point, output)))
    for peer, expected in vectors(model, "decode", "encoding", "expected"):
        is_key = expected == "valid" and any(peer)
        secret = model.secret(encoded(1), peer, peer if is_key else None)
        wanted.append((request(Operation.EXCHANGE, encoded(1), peer), int(not is_key), secret))
    for private, key, seed, message, signature in vectors(
        model, "sign", "private_key", "public_key", "nonce_seed", "message", "signature"
    ):
        for operation in (Operation.SIGN_MANY, Operation.SIGN_EACH, Operation.SIGN_ONE):
            wanted.append((request(operation, private, message, scheme=PREHASH, context=seed), 0, signature))
        wanted.append((verification([(key, signature, message), (key, signature, b"")], scheme=PREHASH), 1, b"\1\0"))
        wanted.append((verification([(key, signature, message)]), 1, b"\0"))
    assert call(model, target, *(each[0] for each in wanted)) == [each[1:] for each in wanted]


@pytest.mark.parametrize("model", [JQ255E, DO255E], ids=str)
def test_a_signer_and_a_nonce_seed_on_messages_of_any_length(model):
    private, seed, target = encoded(7**80), bytes(range(56)), NATIVE_TARGETS[-1]
    messages = [bytes(length) for length in (0, 1024, 1025, 1100, 9000)]
    seeded = [model.sign(private, each, seed=seed) for each in messages]
    wanted = [(request(Operation.SIGN_ONE, private, each), 0, model.sign(private, each)) for each in messages]
    wanted.append((request(Operation.SIGN_MANY, private, *messages, context=seed), 0, b"".join(seeded)))
    wanted.append((request(Operation.SIGN_ONE, private, messages[-1], context=seed), 0, seeded[-1]))
    assert call(model, target, *(each[0] for each in wanted)) == [each[1:] for each in wanted]

    too_long = request(Operation.SIGN_MANY, private, b"", context=seed + b"!")
    no_key = request(Operation.SIGN_ONE, encoded(model.order), b"")
    assert [status for status, _ in call(model, target, too_long, no_key)] == [ERROR_VARIANT, ERROR_SIGNER]


@cache
def round_of(model, count):
    return Round(model, model, random.Random(f"{model} {count}"), count)


@each_model
def test_every_function_against_the_model(model, target):
    for count in [2] if target.is_sampled else [1, 9, 140]:
        round_of(model, count).check(target)
    assert 40 < sum(round_of(model, 140).verdicts) < 110


@each_model
def test_a_private_key_out_of_range_gives_zeros_and_spoils_no_other_result(model):
    good = encoded(5)
    privates = b"".join([good, *map(encoded, (0, model.order, model.order + 5, 2**256 - 1)), good])
    key, signature = model.public_key(good), model.sign(good, b"text")
    got = call(
        model,
        NATIVE_TARGETS[-1],
        request(Operation.KEYS, privates),
        request(Operation.SIGN_EACH, privates, *[b"text"] * 6),
        request(Operation.EXCHANGE, privates, key * 6),
    )
    for (status, results), right in zip(got, (key, signature, model.exchange(good, key)), strict=True):
        assert (status, rows(results, len(right))) == (1, [right, *[bytes(len(right))] * 4, right])


def test_no_items():
    requests = [request(Operation.KEYS, b""), request(Operation.SIGN_MANY, b""), request(Operation.EXCHANGE, b"", b"")]
    assert call(JQ255E, NATIVE_TARGETS[-1], *requests, request(Operation.VERIFY, b"", b"")) == [(0, b"")] * 4


@pytest.mark.parametrize("model", [JQ255E, MODELS[-1]], ids=str)
@pytest.mark.parametrize("target", NATIVE_TARGETS, ids=str)
@pytest.mark.parametrize("count", [1, 150])
def test_the_stack_keeps_to_its_limit_and_holds_no_secret(model, target, count):
    item = model.public_key(encoded(5)), model.sign(encoded(5), b"text"), b"text"

    def with_secrets(seed):
        privates, texts = b"".join(private_keys(model, random.Random(seed), count)), [b"text"] * count
        return [
            request(Operation.KEYS, privates, shows_stack=True),
            request(Operation.SIGN_EACH, privates, *texts, shows_stack=True),
            request(Operation.SIGN_MANY, privates[:32], *texts, shows_stack=True),
            request(Operation.EXCHANGE, privates, item[0] * count, shows_stack=True),
        ]

    verifying = verification([item] * count, shows_stack=True)
    check_stacks(bundle_of(model.name), target, with_secrets(1), with_secrets(2), verifying)


@pytest.mark.parametrize("options", [("jq255e",), ("do255e", "--small")], ids=lambda each: each[0])
def test_under_the_sanitizers(options):
    model, flags = JQ255E if options[0] == "jq255e" else DO255E, ("-O0", "-fsanitize=address,undefined")
    wanted = round_of(model, 9).wanted
    folder = bundle_of(*options, "--backend", "portable")
    got = replies(folder, TARGETS[0], [each[0] for each in wanted], flags=(*flags, "-fno-sanitize-recover=all"))
    assert got == [(status, b"".join(results)) for _, status, results in wanted]


@pytest.mark.parametrize("operation", ["verify", "sign", "ecdh"])
def test_a_bundle_of_one_operation_speaks_of_no_other_curve(operation, tmp_path):
    folder = made(tmp_path, "--curve", "do255s", "--ops", operation, "--small", "--backend", "portable")
    assert run(self_test_of(folder)) == "0\n"
    assert not re.search("25519|_rule|RFC 8032", "".join(path.read_text() for path in folder.glob("*.[ch]")))


def test_the_header_has_the_sizes_and_two_bundles_link_into_one_program(tmp_path):
    folders = [
        made(tmp_path / it, "--curve", it, "--prefix", it, "--backend", "avx2", "--small")
        for it in ("jq255s", "do255e")
    ]
    includes = "".join(f'#include "{it.name}/{it.name}{part}.h"\n' for it in folders for part in ("", "_self_test"))
    sizes = '_Static_assert(JQ255S_SIGNATURE_BYTES == 48 && DO255E_SIGNATURE_BYTES == 2 * DO255E_ECDH_BYTES, "");'
    (main := tmp_path / "main.c").write_text(
        f"{includes}{sizes}\nint main(void) {{ return jq255s_self_test() || do255e_self_test(); }}\n"
    )
    run("cc", *STRICTLY, main, *(path for each in folders for path in sources_of(each)), "-o", tmp_path / "program")
    assert run(tmp_path / "program") == ""


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        (["--ops", "known"], "give verify or sign or ecdh"),
        (["--method", "jsf"], "--method cannot go with jq255e"),
        (["--lang", "rust"], "has Ed25519 alone"),
    ],
)
def test_what_these_curves_lack_is_refused(options, complaint, tmp_path, capsys):
    assert bundle(tmp_path, "--curve", "jq255e", *options) == 2
    assert complaint in capsys.readouterr().err


@pytest.fixture(scope="module")
def compiled(tmp_path_factory):
    """A small bundle, and its objects."""
    folder, objects = bundle_of("do255e", "--small", "--backend", "portable"), tmp_path_factory.mktemp("objects")
    run("env", "-C", objects, "cc", "-c", *sources_of(folder))
    return folder, sorted(objects.iterdir())


@pytest.mark.parametrize(
    ("call_text", "status"),
    [
        ("edlanes_verify(NULL)", "ERROR_NULL"),
        ("edlanes_verify_many(&(edlanes_item){a, NULL, NULL, 0}, 1, b)", "ERROR_NULL"),
        ("edlanes_verify(&(edlanes_item){a, b, NULL, 1})", "ERROR_NULL"),
        ("edlanes_public_keys(a, 1, NULL)", "ERROR_NULL"),
        ("edlanes_public_keys(a, 2, a + 32)", "ERROR_OVERLAP"),
        ("edlanes_sign_many(a, NULL, &(size_t){0}, 1, b)", "ERROR_NULL"),
        ("edlanes_sign_each(a, &(const uint8_t *){b + 63}, &(size_t){1}, 1, b)", "ERROR_OVERLAP"),
        ("edlanes_ecdh_many(a, NULL, 1, b)", "ERROR_NULL"),
        ("edlanes_ecdh_many(a, b, 1, b + 1)", "ERROR_OVERLAP"),
        ("edlanes_ecdh_many(a, b, 1, a + 1)", "ERROR_OVERLAP"),
    ],
)
def test_a_bad_argument_gives_its_error(compiled, call_text, status, tmp_path):
    folder, objects = compiled
    (main := tmp_path / "main.c").write_text(
        f'#include "edlanes.h"\nuint8_t a[128], b[128];\nint main(void) {{ return {call_text} != EDLANES_{status}; }}\n'
    )
    run("cc", "-I", folder, main, *objects, "-o", tmp_path / "program")
    assert run(tmp_path / "program") == ""
