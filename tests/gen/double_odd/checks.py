"""Seeded inputs, extreme ones among them, and the comparison of a bundle with an oracle."""

from math import isqrt

from ..curves.calls import Operation, bundle_of, replies, request, rows, verification
from .model import encoded, number


def call(model, target, *requests):
    return replies(bundle_of(model.name), target, requests)


def private_keys(model, generator, count):
    """A third lie at the ends of the range, where digits carry, or where the halves of the endomorphism are extreme."""
    order = model.order
    root = pow(next(z for z in range(2, 99) if pow(z, order // 2, order) > 1), order // 4, order)
    edges = [1, 2, order - 1, order - 2, order // 2, 2**253, 2**128, 2**128 - 1, isqrt(order), root, order - root]
    edges += [int(digit * 63, 16) for digit in "78f"]
    edges += [(a * 2**127 + b * 2**127 * root) % order for a, b in ((1, 1), (1, -1), (2, 2), (0, 2))]
    drawn = (
        generator.choice(edges) if generator.random() < 1 / 3 else generator.randrange(1, order) for _ in range(count)
    )
    return [*map(encoded, drawn)]


def messages(generator, count):
    return [generator.randbytes(generator.choice([0, generator.randrange(300)])) for _ in range(count)]


def spoilt_key(model, generator, key):
    """Neutral, not reduced, with the top bit set, the opposite, or any number."""
    choices = [0, model.p, number(key) + model.p, number(key) | (1 << 255), model.p - number(key), 2**256 - 1]
    return encoded(generator.choice([*choices, *(generator.getrandbits(255) for _ in range(3))]))


def spoilt(model, generator, key, signature, message):
    first, s = signature[:-32], number(signature[-32:])
    match generator.randrange(6):
        case 0:
            return spoilt_key(model, generator, key), signature, message
        case 1:
            return key, first + encoded(generator.choice([s + model.order, 0, model.order, 2**256 - 1])), message
        case 2:
            at = generator.randrange(8 * len(signature))
            return key, (number(signature) ^ (1 << at)).to_bytes(len(signature), "little"), message
        case 3:
            return key, generator.choice([b"\0", b"\xff"]) * len(first) + signature[-32:], message
    return key, signature, message + b"!" * generator.randrange(2)


def crafted(model, generator):
    """Valid ones with extreme nonces, a forgery for the neutral key, and a neutral R that is not reduced."""
    (private,) = private_keys(model, generator, 1)
    key, neutral_r = model.public_key(private), model.sign(private, b"", nonce=0)
    items = [(key, neutral_r, b""), (key, model.sign(private, b"", nonce=-1), b"")]
    items += [(bytes(32), model.sign(bytes(32), b""), b"")]
    return items + [(key, encoded(model.p) + neutral_r[32:], b"")] * (not model.is_jq)


class Round:
    """Requests, and what an oracle says that they must give. The oracle has the model's methods."""

    def __init__(self, model, oracle, generator, count):
        privates, texts = private_keys(model, generator, count), messages(generator, count)
        keys, signatures = [*map(oracle.public_key, privates)], [*map(oracle.sign, privates, texts)]
        items = [
            spoilt(model, generator, *item) if generator.randrange(2) else item
            for item in zip(keys, signatures, texts, strict=True)
        ]
        items[-1:-1] = crafted(model, generator)
        peers = [each if generator.randrange(3) else spoilt_key(model, generator, each) for each in reversed(keys)]
        self.verdicts = [oracle.verify(*item) for item in items]
        self.model, joined = model, b"".join(privates)
        self.wanted = [
            (request(Operation.KEYS, joined), 0, keys),
            (request(Operation.SIGN_EACH, joined, *texts), 0, signatures),
            (request(Operation.SIGN_MANY, privates[0], *texts), 0, [oracle.sign(privates[0], it) for it in texts]),
            (verification(items), 1, [bytes([each]) for each in self.verdicts]),
            (verification(items[-6:], Operation.VERIFY_ONE), 0, [bytes([each]) for each in self.verdicts[-6:]]),
            (
                request(Operation.EXCHANGE, joined, b"".join(peers)),
                int(not all(map(oracle.key, peers))),
                [*map(oracle.exchange, privates, peers)],
            ),
        ]

    def check(self, target):
        got = call(self.model, target, *(each for each, _, _ in self.wanted))
        for (status, results), (_, wanted_status, wanted) in zip(got, self.wanted, strict=True):
            assert (status, rows(results, len(wanted[0]))) == (wanted_status, wanted)
