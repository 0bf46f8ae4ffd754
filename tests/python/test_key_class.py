"""edlanes.keys stands in for the public key of `cryptography`."""

import copy
import pickle

import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import ed25519
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from edlanes.keys import Ed25519PublicKey, InvalidSignature

from ..harness.edge_cases import edge_cases
from ..harness.reference import RULES

SECRET = ed25519.Ed25519PrivateKey.from_private_bytes(bytes(range(32)))
KEY = Ed25519PublicKey.from_public_bytes(SECRET.public_key().public_bytes_raw())


def accepts(key, item):
    try:
        return key.verify(item.signature, item.message) is None
    except InvalidSignature:
        return False


def test_by_default_it_gives_cryptographys_verdicts():
    for item in (case.item for case in edge_cases()):
        ours, theirs = (
            each.from_public_bytes(item.public_key) for each in (Ed25519PublicKey, ed25519.Ed25519PublicKey)
        )
        assert accepts(ours, item) == accepts(theirs, item)


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.name)
def test_it_takes_a_rule(rule):
    cases = edge_cases()
    found = [accepts(Ed25519PublicKey(case.item.public_key, rule.name), case.item) for case in cases]
    assert found == [case.is_valid(rule) for case in cases]


@pytest.mark.parametrize("signature", [b"", bytes(64), SECRET.sign(b"other"), SECRET.sign(b"text") + b"\0"])
def test_a_bad_signature_raises(signature):
    with pytest.raises(InvalidSignature):
        KEY.verify(signature, b"text")


@pytest.mark.parametrize(
    ("arguments", "error"), [((bytes(31),), ValueError), ((32,), TypeError), ((bytes(32), "lax"), ValueError)]
)
def test_a_bad_key_or_rule_is_refused(arguments, error):
    with pytest.raises(error):
        Ed25519PublicKey.from_public_bytes(*arguments)


def test_it_is_a_value_with_cryptographys_encodings():
    assert KEY == copy.deepcopy(KEY) == pickle.loads(pickle.dumps(KEY)) == Ed25519PublicKey(bytearray(KEY.data))
    form = Encoding.PEM, PublicFormat.SubjectPublicKeyInfo
    assert KEY.public_bytes(*form) == SECRET.public_key().public_bytes(*form)


def test_pyjwt_takes_it():
    token = jwt.encode({"sub": "ada"}, SECRET, algorithm="EdDSA")
    assert jwt.decode(token, KEY, algorithms=["EdDSA"]) == {"sub": "ada"}
    with pytest.raises(jwt.InvalidSignatureError):
        jwt.decode(jwt.encode({}, ed25519.Ed25519PrivateKey.generate(), algorithm="EdDSA"), KEY, algorithms=["EdDSA"])
