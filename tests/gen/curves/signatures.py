"""Ed448 signatures whose verdicts follow from how they were made, and the two peers that must agree."""

import ctypes
import hashlib
import random
from functools import cache
from typing import NamedTuple

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed448 import Ed448PublicKey

from ...harness.reference import RFC8032, RULES
from .calls import EXAMPLES, Operation, replies, verification
from .model import Model

ED448 = Model.read(EXAMPLES / "edwards448.toml")
_SIGN = 1 << (8 * ED448.size - 1)
_CALL = 1000  # items


class Known(NamedTuple):
    """An encoding of multiple·B + torsion·T, where T has order 4."""

    encoding: bytes
    multiple: int
    torsion: int
    canonical: bool = True
    decodes: bool = True


class Case(NamedTuple):
    key: bytes
    signature: bytes
    message: bytes
    rules: frozenset  # that accept it
    is_usual: bool  # neither point is small, and each is canonical. Beyond that the peers have rules of their own


def _number(data):
    return int.from_bytes(data, "little")


@cache
def _pools():
    """Points of large order, the small ones in every encoding, and encodings with a spare bit."""
    generator, quarter = random.Random(448), (1, 0)

    def point(multiple, torsion):
        return Known(ED448.encode(ED448.combine((multiple, ED448.base), (torsion, quarter))), multiple, torsion)

    def altered(known, change, **facts):
        return known._replace(encoding=ED448.to_bytes(_number(known.encoding) + change), **facts)

    large = [point(generator.randrange(ED448.order), max(0, index % 8 - 4)) for index in range(48)]
    small = [point(0, torsion) for torsion in range(4)]
    odd = [altered(small[torsion], ED448.p, canonical=False) for torsion in (0, 1, 3)]
    odd += [altered(each, _SIGN, canonical=False) for each in (small[0], small[2], odd[0])]
    spare = [altered(each, 1 << (448 + bit), decodes=False) for bit, each in enumerate(large[:7])]
    return large, small + odd, spare


def _accepts(rule, a, r, residue):
    canonical = (a.canonical or not rule.needs_canonical_a) and (r.canonical or not rule.needs_canonical_r)
    large_enough = (a.multiple or not rule.rejects_small_a) and (r.multiple or not rule.rejects_small_r)
    return canonical and large_enough and (rule.cofactored or not residue)


def _case(generator):
    a, r = (generator.choice(generator.choices(_pools(), (20, 3, 1))[0]) for _ in range(2))
    message = generator.randbytes(generator.choice((0, 11, 12, 13, 32, 147, 148, generator.randrange(600))))
    h = _number(hashlib.shake_256(b"SigEd448\0\0" + r.encoding + a.encoding + message).digest(114)) % ED448.order
    s, residue = (r.multiple + h * a.multiple) % ED448.order, (r.torsion + h * a.torsion) % 4
    rules = {rule for rule in RULES if a.decodes and r.decodes and _accepts(rule, a, r, residue)}
    fields, is_usual = [a.encoding, r.encoding + ED448.to_bytes(s), message], bool(a.multiple and r.multiple)
    if (fate := generator.randrange(10)) == 0:
        fields[1], rules = r.encoding + ED448.to_bytes(s + generator.choice((1, 2, 4, 8)) * ED448.order), set()
    elif fate < 4 and is_usual and fields[which := generator.randrange(3)]:  # any flip then spoils the equation
        flipped = _number(fields[which]) ^ (1 << generator.randrange(8 * len(fields[which])))
        fields[which], rules = flipped.to_bytes(len(fields[which]), "little"), set()
    return Case(*fields, frozenset(rules), is_usual)


def cases(count, seed):
    generator = random.Random(seed)
    return [_case(generator) for _ in range(count)]


def check_verdicts(bundle, target, items, rules=RULES, operation=Operation.VERIFY):
    calls = [(rule, items[at : at + _CALL]) for rule in rules for at in range(0, len(items), _CALL)]
    found = replies(bundle, target, [verification(part, operation, rule=rule.value) for rule, part in calls])
    for (rule, part), (status, verdicts) in zip(calls, found, strict=True):
        assert list(verdicts) == [rule in case.rules for case in part], rule.name
        assert operation != Operation.VERIFY or status == (0 in verdicts)


def _openssl_accepts(case):
    try:
        Ed448PublicKey.from_public_bytes(case.key).verify(case.signature, case.message)
    except InvalidSignature:
        return False
    return True


def _decaf_accepts(case):
    length = ctypes.c_size_t(len(case.message))
    return _decaf().decaf_ed448_verify(case.signature, case.key, case.message, length, 0, None, 0) != 0


@cache
def _decaf():
    return ctypes.CDLL("libdecaf.so")


def check_peers(items):
    """Both use the cofactored equation."""
    for case in (each for each in items if each.is_usual):
        assert _openssl_accepts(case) == _decaf_accepts(case) == (RFC8032 in case.rules), case
