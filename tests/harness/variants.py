"""Ed25519ctx and Ed25519ph on Python's integers, and the requests of programs/schemes.c."""

import random
from functools import cache
from hashlib import sha512
from itertools import cycle, islice, pairwise
from typing import NamedTuple

from .driver import INVALID, OK, UNWRITTEN, Request, keyset_new, query
from .reference import STRICT, ZIP215, B, Item, L, to_bytes, to_number
from .vectors import records

PLAIN, CTX, PH, PH_DIGEST = range(4)


class Variant(NamedTuple):
    scheme: int
    context: bytes = b""

    @property
    def fields(self):
        return [bytes([self.scheme]), self.context]

    def hash(self, head, message):
        domain = b"SigEd25519 no Ed25519 collisions" + bytes([self.scheme != CTX, len(self.context)]) + self.context
        text = sha512(message).digest() if self.scheme == PH else message
        return sha512(domain * (self.scheme != PLAIN) + head + text).digest()

    def sign(self, seed, message):
        secret, prefix, key = _expanded(seed)
        nonce = to_number(self.hash(prefix, message)) % L
        commitment = _commitment(nonce)
        s = (nonce + to_number(self.hash(commitment + key, message)) * secret) % L
        return Item(key, commitment + to_bytes(s), message)


@cache
def _commitment(scalar):
    return (scalar * B).encode()


def _expanded(seed):
    digest = sha512(seed).digest()
    secret = to_number(digest[:32]) & (2**254 - 8) | 2**254
    return secret, digest[32:], _commitment(secret)


class Vector(NamedTuple):
    variant: Variant
    item: Item
    seed: bytes  # empty where it is not published
    valid: bool


def published():
    """RFC 8032's vectors for the two variants, and NIST's for Ed25519ph."""
    found = [each for each in records("rfc8032") if "context" in each or "prehash" in each]
    return [
        Vector(
            Variant(PH if each.get("prehash") else CTX, bytes.fromhex(each.get("context", ""))),
            Item(*(bytes.fromhex(each[field]) for field in Item._fields)),
            bytes.fromhex(each.get("seed", "")),
            each.get("expected", "valid") == "valid",
        )
        for each in found + records("acvp", "ed25519ph")
    ]


def sign_request(entry, variant, seeds, messages):
    arguments = [b"".join(seeds), *variant.fields, *messages]
    return Request("secret", None, f"{entry}_variant", UNWRITTEN * 64 * len(messages), arguments)


def verify_request(entry, variant, rule, items):
    arguments = [to_bytes(rule.value, 4), *variant.fields, *(field for item in items for field in item)]
    return Request("verify_variant", None, entry, UNWRITTEN * len(items), arguments)


def pieces_request(variant, rule, item, pieces):
    arguments = [to_bytes(rule.value, 4), *variant.fields, item.public_key, item.signature, *pieces]
    return Request("pieces", None, None, UNWRITTEN * 64, arguments)


def run_publicly(target, requests, **options):
    """With the public entries, and any key set, on the target's backend."""
    requests = [each._replace(backend=target.backend) if each.command == "keyset_new" else each for each in requests]
    forced, *replies = target.run([query("force_backend", target.backend), *requests], **options)
    assert forced.status == 1
    return replies


SEEDS = [bytes([n]) * 32 for n in range(3)]
TEXT = random.Random("variants").randbytes(700)
VARIANTS = [Variant(PLAIN), Variant(CTX, b"foo"), Variant(PH, TEXT[:255]), Variant(PH_DIGEST, b"bar")]


def texts(variant, count):
    return [TEXT[n:][: 64 if variant.scheme == PH_DIGEST else n * 37 % 400] for n in range(count)]


def signing(entry, variant, messages):
    """A request, with the status and the output that it must give."""
    seeds = list(islice(cycle(SEEDS), len(messages))) if entry == "sign_each" else SEEDS[:1]
    signatures = [variant.sign(seed, message).signature for seed, message in zip(cycle(seeds), messages)]
    return sign_request(entry, variant, seeds, messages), OK, b"".join(signatures)


def verifying(entry, variant, items, valid, rule=STRICT):
    request = verify_request(entry, variant, rule, items)
    return request, OK if all(valid) else INVALID, request.output if entry == "one" else bytes(valid)


def in_pieces(variant, item, cuts, valid=True):
    pieces = [item.message[start:end] for start, end in pairwise([0, *cuts, None])]
    return pieces_request(variant, STRICT, item, pieces), OK if valid else INVALID, sha512(item.message).digest()


def with_keys(items):
    return keyset_new(None, [item.public_key for item in items]), 1, b""


def check(target, calls, **options):
    replies = run_publicly(target, [request for request, _, _ in calls], **options)
    for number, ((request, *wanted), reply) in enumerate(zip(calls, replies, strict=True)):
        assert [reply.status, reply.output] == wanted, (number, request.command, request.method)
    return replies


def one_of_each(variant, count):
    messages = texts(variant, count + 1)[1:]
    items = [variant.sign(SEEDS[0], message) for message in messages]
    calls = [signing(entry, variant, messages) for entry in ("sign", "sign_many", "sign_each")]
    calls += [verifying(entry, variant, items, [True] * count, ZIP215) for entry in ("many", "known", "combined")]
    return [with_keys(items), *calls, in_pieces(variant, items[0], [3])]


def judging(entry, rule, cases):
    """An empty batch is not valid. Every other call that has no items succeeds."""
    items = [case.item._replace(message=case.item.digest()) if "digests" in entry else case.item for case in cases]
    request, status, output = verifying(entry, Variant(PLAIN), items, [case.is_valid(rule) for case in cases], rule)
    return request, INVALID if entry == "batch" and not cases else status, output
