import base64
import json
import re

import pytest
from cryptography.hazmat.primitives.asymmetric import ec, ed448, rsa, x25519
from cryptography.hazmat.primitives.serialization import (
    BestAvailableEncryption,
    Encoding,
    NoEncryption,
    PrivateFormat,
    PublicFormat,
)

from ..harness.paths import run
from .support import EMPTY, GOOD, SECRET, detached_options

RSA = rsa.generate_private_key(65537, 1024)


def public(secret, encoding):
    layout = PublicFormat.OpenSSH if encoding is Encoding.OpenSSH else PublicFormat.SubjectPublicKeyInfo
    return secret.public_key().public_bytes(encoding, layout)


PEM, SSH = public(SECRET, Encoding.PEM), public(SECRET, Encoding.OpenSSH)


@pytest.fixture
def check(verify, tmp_path):
    def run_check(*options, key=GOOD.public_key, signature=GOOD.signature, message=GOOD.message):
        return verify(message, *options, *detached_options(tmp_path, key, signature))

    return run_check


KEYS = {
    "raw": GOOD.public_key,
    "hex": GOOD.public_key.hex().encode(),
    "hex from PowerShell": f"0x{GOOD.public_key.hex().upper()}\r\n".encode("utf-16"),
    "PEM": PEM,
    "PEM with BOM and CRLF": b"\xef\xbb\xbf" + PEM.replace(b"\n", b"\r\n"),
    "DER": public(SECRET, Encoding.DER),
    "OpenSSH": SSH + b" a comment\n",
    "authorized_keys": b"# deploy\nno-pty " + SSH,
}


@pytest.mark.parametrize("key", KEYS.values(), ids=KEYS)
def test_key_formats(check, key):
    assert check(key=key).status == 0
    forged = check(key=key, message=GOOD.message + b"\n")
    assert (forged.status, forged.verdicts) == (1, ["invalid"])


def test_encodings(check):
    assert check(signature=GOOD.signature.hex().encode() + b"\n").status == 0
    assert check("--message-encoding", "hex", message=GOOD.message.hex().encode()).status == 0
    wrapped = {"key": base64.encodebytes(GOOD.public_key), "signature": base64.encodebytes(GOOD.signature)}
    assert check("--encoding", "base64", **wrapped).status == 0
    assert "try --key-encoding base64" in check(**wrapped).err
    assert "try --signature-encoding base64" in check(signature=wrapped["signature"]).err


def test_an_empty_message(check):
    assert check(key=EMPTY.public_key, signature=EMPTY.signature, message=b"").status == 0


def test_explanation(check):
    result = json.loads(check("--json", "--explain", message=b"other").out)
    assert (result["verdict"], result["reasons"], result["accepted_by"]) == ("invalid", ["equation"], [])


def test_what_openssl_writes(command, tmp_path):
    secret, key, message, signature = (tmp_path / name for name in ("secret", "key", "message", "signature"))
    message.write_bytes(b"\xff\xfe\r\n" * 5_000_000)  # past the limit for a record
    run("openssl", "genpkey", "-algorithm", "ed25519", "-out", secret)
    run("openssl", "pkey", "-in", secret, "-pubout", "-out", key)
    run("openssl", "pkeyutl", "-sign", "-rawin", "-inkey", secret, "-in", message, "-out", signature)
    outcome = command("verify", "--key", key, "--signature", signature, message)
    assert (outcome.status, outcome.verdicts) == (0, ["valid"])


UNUSABLE_KEYS = {
    "private PEM": (SECRET.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()), "is a private key"),
    "private DER": (SECRET.private_bytes(Encoding.DER, PrivateFormat.PKCS8, NoEncryption()), "is a private key"),
    "encrypted": (
        SECRET.private_bytes(Encoding.DER, PrivateFormat.PKCS8, BestAvailableEncryption(b"x")),
        "private key",
    ),
    "private SSH": (SECRET.private_bytes(Encoding.PEM, PrivateFormat.OpenSSH, NoEncryption()), "is a private key"),
    "private RSA": (RSA.private_bytes(Encoding.DER, PrivateFormat.TraditionalOpenSSL, NoEncryption()), "private key"),
    "seed and key": ((bytes(32) + GOOD.public_key).hex().encode(), "as a private key"),
    "RSA": (public(RSA, Encoding.OpenSSH), "a key for RSA"),
    "P-256": (public(ec.generate_private_key(ec.SECP256R1()), Encoding.PEM), "a key for EC"),
    "Ed448": (public(ed448.Ed448PrivateKey.generate(), Encoding.PEM), "a key for Ed448"),
    "X25519": (public(x25519.X25519PrivateKey.generate(), Encoding.DER), "a key for X25519"),
    "two keys": (SSH + b"\n" + SSH, "several keys"),
    "certificate": (PEM.replace(b"PUBLIC KEY", b"CERTIFICATE"), "is a certificate"),
    "damaged": (PEM[:50], "is not a public key"),
    "empty": (b"", "is empty"),
    "huge": (bytes(100_000), "past the limit"),
}


@pytest.mark.parametrize(("key", "cause"), UNUSABLE_KEYS.values(), ids=UNUSABLE_KEYS)
def test_an_unusable_key_is_named_and_not_shown(check, key, cause):
    outcome = check(key=key)
    assert (outcome.status, outcome.out) == (2, "")
    assert cause in outcome.err
    shown = b" ".join([key, key.hex().encode(), base64.b64encode(key)])
    assert not any(word.decode() in outcome.err for word in re.findall(rb"[\w+/]{12}", shown))


@pytest.mark.parametrize(
    ("signature", "cause"),
    [
        (GOOD.signature + b"\n", "holds 65 bytes"),
        (KEYS["hex"], "holds 32 bytes as hex"),
        (UNUSABLE_KEYS["private PEM"][0], "is a private key"),
        (b"-----BEGIN SSH SIGNATURE-----\n", "ssh-keygen -Y verify"),
        (b"untrusted comment: signature from minisign secret key\nRUQ=\n", "signify or minisign"),
    ],
    ids=["line end", "a key", "a private key", "SSH", "minisign"],
)
def test_an_unusable_signature(check, signature, cause):
    outcome = check(signature=signature)
    assert (outcome.status, outcome.out) == (2, "")
    assert cause in outcome.err
