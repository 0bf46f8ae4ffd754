"""`--prehashed` takes a digest as people hold one, from a file and in a record."""

import base64
import json
from hashlib import sha256, sha512

import pytest

from ..harness.variants import PH, Variant
from .support import detached_options, json_lines, record, table

ITEM = Variant(PH).sign(bytes(32), b"release 2.0\n")
DIGEST = sha512(ITEM.message).digest()
HEX, BASE64, SHORT = DIGEST.hex(), base64.b64encode(DIGEST).decode(), sha256(ITEM.message).hexdigest()
FORMS = {
    "hex": HEX,
    "upper case with a line end": f"{HEX.upper()}\r\n",
    "sha512sum": f"{HEX}  my release.tar\n",
    "sha512sum of a pipe": f"{HEX}  -\n",
    "sha512sum -b": f"{HEX} *release.tar\r\n",
    "a name that is hex": f"{HEX}  cafe\n",
    "an escaped name": f"\\{HEX}  a\\nb\n",
    "sha512sum --tag": f"SHA512 (release (1).tar) = {HEX}\n",
    "openssl dgst": f"SHA2-512(release.tar)= {HEX}\n",
    "OCI": f"sha512:{HEX}",
    "npm": f"sha512-{BASE64}",
}
REFUSED = {
    "SHA-256": (SHORT, "is 32 bytes as hex; --prehashed takes the 64 bytes of a SHA-512"),
    "sha256sum": (f"{SHORT}  release.tar\n", "not a whole SHA-512"),
    "another hash of that length": (f"SHA3-512(release.tar)= {HEX}\n", "not a whole SHA-512"),
    "a list": (f"{HEX}  one\n{HEX}  two\n", "several lines"),
    "a byte more": (f"{HEX}00", "is 65 bytes as hex"),
    "base64": (BASE64, "try --message-encoding base64"),
}


@pytest.fixture
def detached(verify, tmp_path):
    def run(digest, *options, item=ITEM):
        return verify(digest, "--prehashed", *detached_options(tmp_path, item.public_key, item.signature), *options)

    return run


@pytest.fixture(params=[None, json_lines, json.dumps, table], ids=["detached", "jsonl", "array", "table"])
def check(request, verify, detached):
    def run(digest, *options, item=ITEM):
        return verify(request.param([record(item, message=digest)]), "--prehashed", *options)

    return run if request.param else detached


@pytest.mark.parametrize("digest", FORMS.values(), ids=FORMS)
def test_a_digest_is_read(check, digest):
    assert check(digest).verdicts == ["valid"]


@pytest.mark.parametrize(("digest", "cause"), REFUSED.values(), ids=REFUSED)
def test_what_is_no_digest_is_named(check, digest, cause):
    status, out, err = check(digest)
    assert status == 2 and cause in out + err


def test_another_digest_is_invalid(check):
    outcome = check(sha512(b"other").hexdigest(), "--explain")
    assert outcome.status == 1 and outcome.out.endswith(": the equation does not hold; no rule accepts it\n")


def test_a_context_and_an_encoding(check):
    item = Variant(PH, b"log").sign(bytes(32), ITEM.message)
    assert check(BASE64, "--message-encoding", "base64", "--context", "log", item=item).status == 0
    assert check(HEX, item=item).status == 1


def test_files_of_bytes(detached):
    assert detached(DIGEST).status == detached(FORMS["sha512sum"].encode("utf-16")).status == 0
    for contents in (DIGEST + b"\n", DIGEST[:32], ITEM.message, bytes(100_000)):
        outcome = detached(contents)
        assert (outcome.status, outcome.out) == (2, "") and "--prehash the message itself" in outcome.err


@pytest.mark.parametrize(
    ("options", "cause"), [(["--prehash"], "not allowed with"), (["--message-encoding", "text"], "is not text")]
)
def test_bad_usage(detached, options, cause):
    outcome = detached(DIGEST, *options)
    assert outcome.status == 2 and cause in outcome.err
