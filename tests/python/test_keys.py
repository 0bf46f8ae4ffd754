"""Keys as people hold them are read alike by `--key` and inside a record."""

import base64
import json
import re
import subprocess
import time

import base58
import pytest
from cryptography.hazmat.primitives.asymmetric import ed25519, x25519
from cryptography.hazmat.primitives.serialization import (
    Encoding,
    NoEncryption,
    PrivateFormat,
    PublicFormat,
    SSHCertificateBuilder,
    SSHCertificateType,
)

from ..harness.paths import environment
from .support import COMMAND, FORGED, GOOD, SECRET, detached_options, json_lines, record, table

KEY, TAGGED = GOOD.public_key, b"\xed\x01" + GOOD.public_key
# The did:key specification's test vector for the seed of zeros.
MULTIKEY = "z6MkiTBz1ymuepAQ4HEHYSF1H8quG5GLVVQR3djdX3mDooWp"


def spki(secret, encoding=Encoding.DER):
    return secret.public_key().public_bytes(encoding, PublicFormat.SubjectPublicKeyInfo)


def base64url(data):
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


def multibase(data):
    return "z" + base58.b58encode(data).decode()


def openssh(secret):
    return secret.public_key().public_bytes(Encoding.OpenSSH, PublicFormat.OpenSSH).decode()


def commented(text):
    return "".join(f"# {line}\n" for line in text.splitlines())


def certificate():
    """One with nothing wrong with it."""
    builder = SSHCertificateBuilder().public_key(SECRET.public_key()).type(SSHCertificateType.USER)
    return builder.valid_for_all_principals().valid_after(0).valid_before(1 << 40).sign(OTHER).public_bytes().decode()


OTHER = ed25519.Ed25519PrivateKey.from_private_bytes(bytes(range(32)))
SSH, OTHER_SSH, PEM = openssh(SECRET), openssh(OTHER), spki(SECRET, Encoding.PEM).decode()
JWK = {"kty": "OKP", "crv": "Ed25519", "x": base64url(KEY), "kid": "1"}
BASE64_DER = base64.b64encode(spki(SECRET)).decode()
SIGNIFY = base64.b64encode(b"Ed" + bytes(8) + KEY).decode()
FORMS = {
    "JWK": JWK,
    "JWK in a string": json.dumps(JWK, indent=1),
    "JWK set": {"keys": [JWK]},
    "did:key": f"did:key:{MULTIKEY}",
    "did:key with its fragment": f"did:key:{MULTIKEY}#{MULTIKEY}",
    "multibase": MULTIKEY,
    "multibase in base64url": "u" + base64url(TAGGED),
    "multibase in base64": "m" + base64.b64encode(TAGGED).decode().rstrip("="),
    "multibase in hex": "f" + TAGGED.hex(),
    "multibase in base32": "b" + base64.b32encode(TAGGED).decode().lower().rstrip("="),
    "DER": spki(SECRET).hex(),
    "PEM": PEM,
    "OpenSSH": SSH,
    "JWK for signatures": JWK | {"use": "sig", "key_ops": ["sign", "verify"], "alg": "EdDSA"},
    "JWK in force": JWK | {"alg": "Ed25519", "nbf": 1.5, "exp": 1 << 40, "revoked": None, "use": None},
    "known_hosts": f"[example.com]:22,|1|c2FsdA==|aGFzaA= {SSH}",
    "authorized_keys": f'expiry-time="29990101",command="echo \\"a, cert-authority\\" {OTHER_SSH}" {SSH} it"s',
    "allowed signers": f'a@example.com namespaces="file",valid-after="200101010000Z",valid-before="29990101" {SSH}',
    "an SSH key with words after it": f"{SSH} # replaces the one that is @revoked",
    "below a key that is commented out": f"# {OTHER_SSH}\r\n\r\n  #@revoked * {OTHER_SSH}\r\n{SSH}",
    "hex below a comment": f"# keep the PRIVATE KEY safe\n{KEY.hex()}\n; the end",
    "JWK below a comment": f"// since May\r{json.dumps(JWK)}",
    "did:key below a comment": f"# since May\ndid:key:{MULTIKEY}",
    "PEM below one that is commented out": f"{commented(PEM)}{PEM}",
}
REFUSED = {
    "base64 DER": (BASE64_DER, "try --key-encoding base64"),
    "private JWK": (JWK | {"d": base64url(bytes(range(32)))}, "is a private key"),
    "private multibase": (multibase(b"\x80\x26" + bytes(range(32))), "is a private key"),
    "private DER": (SECRET.private_bytes(Encoding.DER, PrivateFormat.PKCS8, NoEncryption()).hex(), "is a private key"),
    "X25519 JWK": (JWK | {"crv": "X25519"}, "another algorithm"),
    "X25519 did:key": ("did:key:" + multibase(b"\xec\x01" + KEY), "a key for X25519"),
    "X25519 DER": (spki(x25519.X25519PrivateKey.from_private_bytes(KEY)).hex(), "a key for X25519"),
    "short JWK": (JWK | {"x": "AAAA"}, "'x' is not 32 bytes"),
    "JWK with two keys": (json.dumps(JWK)[:-1] + ', "x": "AAAA"}', "more than once"),
    "set of two": ({"keys": [JWK, JWK]}, "several keys"),
    "other object": ({"id": 1}, "no JWK"),
    "short did:key": (f"did:key:{MULTIKEY[:-1]}", "not a whole one"),
    "other fragment": (f"did:key:{MULTIKEY}#z6LS", "names another key"),
    "did:web": ("did:web:example.com", "only did:key"),
    "signify": (f"untrusted comment: signify public key\n{SIGNIFY}\n", "signify or minisign"),
    "bare minisign": (SIGNIFY, "signify or minisign"),
    "revoked": (f"@revoked * {SSH}", "is revoked"),
    "listed, then revoked": (f"example.com {SSH}\n@revoked * {SSH}", "is revoked"),
    "revoked, then listed": (f"\ufeff@revoked\t*\t{SSH}\r\nexample.com {SSH}", "is revoked"),
    "revoked, with a line end lost": (f"{SSH} me@revoked * {SSH}", "several keys"),
    "another key revoked": (f"@revoked * {OTHER_SSH}\n{SSH}", "several keys"),
    "in a revocation list": (f"sha256: {SSH}", "is revoked"),
    "authority for hosts": (f"@cert-authority * {SSH}", "only to sign certificates"),
    "authority for users": (f"no-pty,Cert-Authority {SSH}", "only to sign certificates"),
    "authority for signers": (f"*@example.com cert-authority {SSH}", "only to sign certificates"),
    "unknown marker": (f"@retired * {SSH}", "none of OpenSSH's formats"),
    "words before it": (f"do not use {SSH}", "none of OpenSSH's formats"),
    "expired": (f'command="a b",EXPIRY-TIME="20200101" {SSH}', "has expired"),
    "expired by its second date": (f'expiry-time="29990101",expiry-time="20200101Z" {SSH}', "has expired"),
    "expired signer": (f'a@example.com valid-before="20200101120000" {SSH}', "has expired"),
    "future signer": (f'a@example.com valid-after="29990101" {SSH}', "not valid yet"),
    "no date": (f'expiry-time="2999-01-01" {SSH}', "is not a time"),
    "no such date": (f'expiry-time="29991301" {SSH}', "is not a time"),
    "open quote": (f'expiry-time="20200101 {SSH}', "inside quotation marks"),
    "SSH certificate": (certificate(), "is an SSH certificate"),
    "commented out": (f"#{SSH}", "commented out"),
    "commented out with slashes": (f"  // {SSH}", "commented out"),
    "commented out after a host": (f"example.com # {SSH}", "commented out"),
    "PEM commented out": (commented(PEM), "commented out"),
    "hex commented out": (commented(KEY.hex()), "commented out"),
    "JWK to encrypt": (JWK | {"use": "enc"}, "its 'use'"),
    "JWK to encrypt, in a set": ({"keys": [JWK | {"use": "enc"}]}, "its 'use'"),
    "JWK to derive keys": (JWK | {"key_ops": ["deriveKey"]}, "its 'key_ops'"),
    "JWK for both": (JWK | {"key_ops": ["verify", "encrypt"]}, "its 'key_ops'"),
    "JWK with an operation twice": (JWK | {"key_ops": ["sign", "sign", "verify"]}, "its 'key_ops'"),
    "JWK for nothing": (JWK | {"key_ops": []}, "its 'key_ops'"),
    "JWK for key agreement": (JWK | {"alg": "ECDH-ES"}, "its 'alg'"),
    "revoked JWK": (JWK | {"revoked": {"revoked_at": 1}}, "marked as revoked"),
    "expired JWK": (JWK | {"exp": 1_600_000_000}, "has expired"),
    "future JWK": (JWK | {"nbf": 1 << 40}, "not valid yet"),
    "JWK with no time": (JWK | {"exp": "soon"}, "is not a time"),
    "JWK that expires at NaN": (json.dumps(JWK | {"exp": float("nan")}), "is not a time"),
    "JWK that starts at true": (JWK | {"nbf": True}, "is not a time"),
}


def as_text(key):
    return key if isinstance(key, str) else json.dumps(key)


@pytest.fixture(params=["--key", "jsonl", "array", "table"])
def check(request, verify, tmp_path):
    def run(key, item, *options):
        if request.param == "--key":
            files = detached_options(tmp_path, f"{as_text(key)}\n".encode(), item.signature)
            return verify(item.message, *files, *options)
        write = {"jsonl": json_lines, "array": json.dumps, "table": table}[request.param]
        return verify(write([record(item, public_key=as_text(key) if write is table else key)]), *options)

    return run


@pytest.mark.parametrize("key", FORMS.values(), ids=FORMS)
def test_a_key_is_read(check, key):
    assert (check(key, GOOD).status, check(key, FORGED).status) == (0, 1)


@pytest.mark.parametrize(("key", "encoding"), [(BASE64_DER, "base64"), (MULTIKEY, "base64"), (MULTIKEY, "base58")])
def test_under_another_encoding(check, key, encoding):
    assert check(key, GOOD, "--key-encoding", encoding).status == 0


@pytest.mark.parametrize(("key", "cause"), REFUSED.values(), ids=REFUSED)
def test_an_unusable_key_is_named_and_not_shown(check, key, cause):
    status, out, err = check(key, GOOD)
    assert status == 2 and cause in out + err
    assert not any(word in out + err for word in re.findall(r"[\w+/]{12}", as_text(key)))


@pytest.mark.parametrize(
    ("operations", "status"),
    [(["verify"], 0), (["verify", "encrypt"], 2), (["sign", "sign", "sign", "verify", "encrypt"], 2)],
)
def test_a_jwk_is_read_whole_in_a_record_with_many_values(verify, operations, status):
    entry = {"junk": [0] * 5000} | record(GOOD, public_key={"keys": [JWK | {"key_ops": operations}]})
    assert verify(json.dumps([entry])).status == status


def test_base64_may_start_as_a_comment_does(check):
    key = base64.b64encode(b"\xff" * 32).decode()
    assert check(f"// a comment\n{key}", GOOD, "--key-encoding", "base64").status == 1


@pytest.mark.parametrize(("suffix", "status"), [("", 2), ("Z", 0)])
def test_a_time_is_local_unless_it_ends_in_z(tmp_path, suffix, status):
    in_an_hour = time.strftime("%Y%m%d%H%M", time.gmtime(time.time() + 3600))
    line = json_lines([record(GOOD, public_key=f'expiry-time="{in_an_hour}{suffix}" {SSH}')]).encode()
    done = subprocess.run([COMMAND, "verify", "-"], input=line, env=environment(TZ="JST-9"), capture_output=True)
    assert done.returncode == status
