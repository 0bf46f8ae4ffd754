"""The bundle for Ed448 and X448, on every backend."""

import random

import pytest

from ...harness.paths import ROOT, run
from ...harness.reference import CLASSIC, RFC8032, RULES, STRICT, ZIP215
from ...harness.targets import NATIVE_TARGETS, TARGETS
from ...harness.vectors import records, records_of
from ..bundle.support import STRICTLY, made, self_test_of, sources_of
from .calls import (
    CONTEXT,
    EXAMPLES,
    PLAIN,
    PREHASH,
    Operation,
    bundle_of,
    check_stacks,
    replies,
    request,
    rows,
    verification,
)
from .secrets import check_exchanges, check_signing
from .signatures import cases, check_peers, check_verdicts

SIGNATURE_FILES = [("rfc8032", "ed448"), ("wycheproof", "ed448"), ("acvp", "ed448"), ("acvp", "ed448ph")]


def call(target, requests):
    return replies(bundle_of("ed448"), target, requests)


def fields(record, *names):
    return [bytes.fromhex(record[name]) for name in names]


def variant(record):
    context = bytes.fromhex(record.get("context", ""))
    return {"scheme": PREHASH if record.get("prehash") else CONTEXT if context else PLAIN, "context": context}


@pytest.mark.parametrize("target", NATIVE_TARGETS, ids=str)
def test_the_self_test_passes(target):
    assert call(target, [request(Operation.SELF_TEST)]) == [(0, b"")]


def test_a_message_that_changes_gets_a_right_signature_or_none(tmp_path):
    folder = bundle_of("ed448")
    run("cc", "-I", folder, ROOT / "tests/programs/changing.c", *sources_of(folder), "-o", tmp_path / "program")
    assert run(tmp_path / "program", "sign") == "0 failures\n"


def test_public_vectors(target):
    chosen = records_of(*SIGNATURE_FILES)
    chosen = target.sample([each for each in chosen if len(each["signature"]) == 2 * 114], 4)
    wanted = []
    for record in chosen:
        item = key, signature, message = fields(record, "public_key", "signature", "message")
        verdict = bytes([record["expected"] == "valid"])
        for rule in [STRICT] if target.is_sampled else [STRICT, CLASSIC, RFC8032]:
            wanted.append((verification([item], Operation.VERIFY_ONE, rule=rule.value, **variant(record)), verdict))
        for seed in fields(record, "seed") if "seed" in record else ():
            wanted.append((request(Operation.KEYS, seed), key))
            wanted.append((request(Operation.SIGN_EACH, seed, message, **variant(record)), signature))
    assert len(chosen) > 70 or target.is_sampled
    assert call(target, [each for each, _ in wanted]) == [(0, result) for _, result in wanted]


def test_public_vectors_of_x448(target):
    chosen = records_of(("rfc7748", "x448"), ("wycheproof", "x448"))
    chosen = target.sample([it for it in chosen if it.get("iterations", 1) == 1 and len(it["u"]) == 2 * 56], 16)
    scalars, points, outputs = zip(*(fields(each, "scalar", "u", "output") for each in chosen), strict=True)
    ((status, shared),) = call(target, [request(Operation.EXCHANGE, b"".join(scalars), b"".join(points))])
    assert (status, rows(shared, 56)) == (bytes(56) in outputs, list(outputs))


def test_x448_iterated():
    (record,) = (each for each in records("rfc7748", "x448") if each.get("iterations") == 1000)
    scalar, point, output = fields(record, "scalar", "u", "output")
    for _ in range(record["iterations"]):
        scalar, point = call(NATIVE_TARGETS[-1], [request(Operation.EXCHANGE, scalar, point)])[0][1], scalar
    assert scalar == output


def test_every_rule_on_corrupted_and_torsion_laden_signatures(target):
    items = target.sample(cases(1200, seed=1), 16)
    check_verdicts(bundle_of("ed448"), target, items, [STRICT, ZIP215] if target.is_sampled else RULES)
    check_verdicts(bundle_of("ed448"), target, items[: 1 if target.is_sampled else 60], [ZIP215], Operation.VERIFY_ONE)


def test_those_signatures_tell_the_rules_apart_and_the_peers_agree():
    items = cases(1200, seed=1)
    assert len({tuple(rule in case.rules for case in items) for rule in RULES}) == len(RULES)
    check_peers(items)


def test_secrets_against_openssl(target):
    generator = random.Random(str(target))
    for count in [3] if target.is_sampled else [1, 2, 9, 69, 140, 280]:
        check_signing(target, generator, count)
        check_exchanges(target, generator, count)


def test_an_empty_context_is_the_plain_scheme():
    seed = bytes(range(57))
    plain, empty, other = (
        request(Operation.SIGN_ONE, seed, b"text", scheme=scheme, context=context)
        for scheme, context in ((PLAIN, b""), (CONTEXT, b""), (CONTEXT, b"x"))
    )
    first, second, third = call(NATIVE_TARGETS[-1], [plain, empty, other])
    assert first == second != third


def secret_requests(seed, count):
    generator, messages = random.Random(seed), [b"text"] * count
    seeds, scalars = generator.randbytes(57 * count), generator.randbytes(56 * count)
    return [
        request(Operation.KEYS, seeds, shows_stack=True),
        request(Operation.SIGN_EACH, seeds, *messages, shows_stack=True),
        request(Operation.SIGN_MANY, seeds[:57], *messages, scheme=PREHASH, shows_stack=True),
        request(Operation.SIGN_ONE, seeds[:57], b"text", shows_stack=True),
        request(Operation.EXCHANGE, scalars, bytes(range(56)) * count, shows_stack=True),
        request(Operation.EXCHANGE_KEYS, scalars, shows_stack=True),
    ]


@pytest.mark.parametrize("target", NATIVE_TARGETS, ids=str)
@pytest.mark.parametrize("count", [1, 150])
def test_the_stack_keeps_to_its_limit_and_holds_no_secret(target, count):
    verifying = verification(cases(count, seed=2), rule=STRICT.value, scheme=PREHASH, shows_stack=True)
    check_stacks(bundle_of("ed448"), target, secret_requests(1, count), secret_requests(2, count), verifying)


def test_under_the_sanitizers():
    flags = ("-O0", "-fsanitize=address,undefined", "-fno-sanitize-recover=all")
    small = bundle_of("ed448", "--backend", "portable")
    requests = [request(Operation.SELF_TEST), verification(cases(70, seed=3), rule=STRICT.value)]
    requests += [request(Operation.KEYS, bytes(57 * 3)), request(Operation.EXCHANGE_KEYS, bytes(56 * 3))]
    assert [status for status, _ in replies(small, TARGETS[0], requests, flags=flags)] == [0, 1, 0, 0]


def test_a_small_bundle_of_one_operation(tmp_path):
    folder = made(tmp_path, "--curve", "ed448", "--ops", "x448", "--small", "--backend", "portable")
    assert run(self_test_of(folder)) == "0\n"
    assert "25519" not in "".join(path.name + path.read_text() for path in folder.glob("*.[ch]"))


def test_bundles_of_three_curves_link_into_one_program(tmp_path):
    curves = {"first": "ed25519", "second": "ed448", "third": EXAMPLES / "curve41417.toml"}
    folders = [
        made(tmp_path / name, "--curve", curve, "--prefix", name, "--backend", "portable,avx2", "--small")
        for name, curve in curves.items()
    ]
    includes = "".join(f'#include "{name}/{name}{part}.h"\n' for name in curves for part in ("", "_self_test"))
    sizes = '_Static_assert(FIRST_POINT_BYTES == 32 && SECOND_SIGNATURE_BYTES == 114 && THIRD_POINT_BYTES == 52, "");'
    calls = " || ".join(f"{name}_self_test()" for name in curves)
    (main := tmp_path / "main.c").write_text(f"{includes}{sizes}\nint main(void) {{ return {calls}; }}\n")
    run("cc", *STRICTLY, main, *(path for each in folders for path in sources_of(each)), "-o", tmp_path / "program")
    assert run(tmp_path / "program") == ""
