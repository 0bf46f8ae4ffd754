"""Digests, Ed25519ctx, Ed25519ph, pieces and the signer, from Python and from the command."""

import pickle
import subprocess
import sys
from hashlib import sha512
from importlib.metadata import version

import pytest

import edlanes
from edlanes import _pieces

from ..harness.variants import CTX, PH, PLAIN, Variant, published
from .support import COMMAND, GOOD, ITEMS, MEASURE, columns, detached_options, json_lines, record

SEED, MESSAGES = bytes(range(32)), [b"", b"one", bytes(300), b"four", b"five"]
OPTIONS = {
    Variant(PLAIN): {},
    Variant(CTX): {"context": b""},
    Variant(CTX, b"foo"): {"context": bytearray(b"foo")},
    Variant(PH): {"prehash": True},
    Variant(PH, bytes(255)): {"context": bytes(255), "prehash": True},
}
each_variant = pytest.mark.parametrize(("variant", "options"), OPTIONS.items())


def in_pieces(key, message, signature, **options):
    verifier = edlanes.Verifier(key, signature, **options)
    for start in range(0, len(message), 50):
        verifier.update(bytearray(message[start : start + 50]))
    return verifier


def verdicts(keys, messages, signatures, **options):
    """By every way to verify, which must all agree."""
    rows = list(zip(keys, messages, signatures, strict=True))
    found = [edlanes.verify(*row, **options) for row in rows]
    assert [in_pieces(*row, **options).verify() for row in rows] == found
    assert [not edlanes.explain(*row, **options).reasons for row in rows] == found
    for verify in (edlanes.verify_many, edlanes.verify_combined, edlanes.KeySet(keys[:1]).verify_many):
        assert verify(keys * 20, messages * 20, signatures * 20, "zip215", **options) == found * 20
    return found


def test_published_vectors():
    for variant, item, seed, valid in published():
        options = {"context": variant.context, "prehash": variant.scheme == PH}
        assert verdicts(*columns([item]), **options) == [valid]
        assert not seed or edlanes.sign(seed, item.message, **options) == item.signature


@each_variant
def test_signing_and_verifying(variant, options):
    keys, _, signatures = columns([variant.sign(SEED, message) for message in MESSAGES])
    signer = edlanes.Signer(SEED)
    assert edlanes.sign_many(SEED, MESSAGES, **options) == signatures
    assert edlanes.sign_each([SEED] * 5, MESSAGES, **options) == signatures
    assert [edlanes.sign(SEED, message, **options) for message in MESSAGES] == signatures
    assert [signer.sign(bytearray(message), **options) for message in MESSAGES] == signatures
    for other in OPTIONS.values():
        assert verdicts(keys, MESSAGES, signatures, **other) == [other is options] * 5


def test_a_message_that_is_hashed_already():
    keys, _, signatures = columns([Variant(PH, b"foo").sign(SEED, message) for message in MESSAGES])
    digests, options = [sha512(message).digest() for message in MESSAGES], {"context": b"foo", "prehash": "digest"}
    assert edlanes.sign_many(SEED, b"".join(digests), **options) == signatures
    assert edlanes.Signer(SEED).sign(digests[0], **options) == signatures[0]
    digests[1], digests[3] = digests[1][:63], digests[3] + b"\0"
    assert verdicts(keys, digests, signatures, **options) == [True, False, True, False, True]
    with pytest.raises(ValueError, match=r"messages\[1\] is 63 bytes long.*prehash=True"):
        edlanes.sign_many(SEED, digests, **options)
    with pytest.raises(ValueError, match="the message is 65 bytes long"):
        edlanes.sign(SEED, digests[3], **options)


def test_digests():
    keys, _, signatures = columns(ITEMS * 30)
    digests = [item.digest() for item in ITEMS * 30]
    for verify in (edlanes.verify_digests, edlanes.verify_combined_digests, edlanes.KeySet(keys[:1]).verify_digests):
        assert verify(keys, b"".join(digests), signatures, "zip215") == [True, False, True] * 30
        assert verify(keys, [digests[0][:32], *digests[1:]], signatures).invalid()[:3] == [0, 1, 4]
        with pytest.raises(ValueError, match="90 public keys, 89 digests"):
            verify(keys, digests[1:], signatures)


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"context": bytes(256)}, ValueError, "256 bytes long; it may have at most 255"),
        ({"context": "foo"}, TypeError, "context must be bytes-like, not str"),
        ({"prehash": "sha512"}, ValueError, "prehash must be False, True or"),
    ],
)
def test_bad_options(options, error, words):
    calls = [(edlanes.verify_many, [], [], []), (edlanes.sign, SEED, b""), (edlanes.Verifier, b"", b"")]
    for function, *arguments in calls:
        with pytest.raises(error, match=words):
            function(*arguments, **options)


def test_a_verifier(monkeypatch):
    monkeypatch.setattr(_pieces, "MOST_BYTES", 3)
    verifier = edlanes.Verifier(GOOD.public_key, GOOD.signature)
    assert str(verifier.explain()) == "the equation does not hold; no rule accepts it"
    verifier.update(GOOD.message)
    assert verifier.verify() and verifier.explain().accepted_by == edlanes.RULES
    with pytest.raises(TypeError, match="not a verdict"):
        bool(verifier)
    short = edlanes.Verifier(GOOD.public_key[1:], GOOD.signature)
    assert not short.verify("zip215") and short.explain().reasons == (edlanes.Reason.KEY_LENGTH,)


def test_a_signer_keeps_its_secret_and_refuses_a_key_pair():
    with pytest.raises(TypeError, match="pickle"):
        pickle.dumps(edlanes.Signer(SEED))
    with pytest.raises(ValueError, match="64-byte secret key"):
        edlanes.Signer(SEED + edlanes.public_keys([SEED])[0])


def test_the_version():
    assert edlanes.version() == version("edlanes")


@pytest.mark.parametrize(
    ("variant", "options"),
    [
        (Variant(CTX, "é".encode()), ["--context", "é"]),
        (Variant(CTX), ["--context", ""]),
        (Variant(PH), ["--prehash"]),
        (Variant(PH, b"\0\xff"), ["--prehash", "--context", "00ff", "--context-encoding", "hex"]),
    ],
)
def test_the_command(verify, tmp_path, variant, options):
    item = variant.sign(SEED, b"release")
    files = detached_options(tmp_path, item.public_key, item.signature)
    assert (verify(item.message, *options, *files).status, verify(item.message, *files).status) == (0, 1)
    lines = verify(json_lines([record(item), record(GOOD)]), "--explain", *options).lines
    assert lines == ["valid line 1", "invalid line 2: the equation does not hold; no rule accepts it"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--context", "x" * 256], "--context is 256 bytes as text; it may have at most 255"),
        (["--context", "foo", "--context-encoding", "hex"], "--context is not hex: it holds 'o'"),
        (["--context-encoding", "hex"], "--context-encoding needs --context"),
    ],
)
def test_a_bad_context(verify, options, words):
    outcome = verify(json_lines(), *options)
    assert (outcome.status, outcome.out) == (2, "") and words in outcome.err


@pytest.mark.parametrize("piped", [False, True])
def test_a_large_file_takes_no_more_memory_than_a_small_one(tmp_path, piped):
    peaks = []
    for message in (b"x", bytes(48 << 20)):
        (tmp_path / "message").write_bytes(message)
        files = detached_options(tmp_path, GOOD.public_key, edlanes.sign(bytes(32), message))
        words = [COMMAND, "verify", *files, "-" if piped else tmp_path / "message"]
        done = subprocess.run([sys.executable, "-c", MEASURE, *words], input=message * piped, capture_output=True)
        status, peak = map(int, done.stdout.split())
        assert status == 0
        peaks.append(peak)
    assert peaks[1] - peaks[0] < 4 << 20
