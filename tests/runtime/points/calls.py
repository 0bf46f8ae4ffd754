"""Requests for the operations on points and scalars, and their answers by libsodium and by Python's integers."""

import random
from functools import cache, reduce

from ...harness.driver import INVALID, OK, UNWRITTEN, Request
from ...harness.reference import NEUTRAL, B, L, decode, to_bytes, to_number
from ...harness.specials import EXTREME_SCALARS, NON_CANONICAL, OFF_CURVE, OUT_OF_RANGE_SCALARS, TORSION
from .. import sodium

GROUPS = ["edwards25519", "ristretto255"]
SHARED = ["is_valid", "add", "sub", "mul", "mul_base", "multiscalar", "multiscalar_vartime"]
OPERATIONS = [
    *(f"{group}.{name}" for group in GROUPS for name in SHARED),
    *("ristretto255.from_uniform", "edwards25519.x25519_from_public_keys", "edwards25519.x25519_from_seeds"),
    *(f"scalars.{name}" for name in ("reduce", "add", "sub", "negate", "mul", "invert")),
]
NO_POINT, ZEROS = b"\xff" * 32, bytes(32)
_UNJUDGED = ("multiscalar", "from_uniform", "from_seeds", "scalars.")


def _canonical(encoding):
    point = decode(encoding)
    return point if point and point.encode() == encoding else None


def _edwards(name, *inputs):
    """libsodium refuses some points and results that are exact here, so this uses the reference."""
    if name == "is_valid":
        return bool(sodium.library().crypto_core_ed25519_is_valid_point(*inputs)) and L * decode(*inputs) == NEUTRAL
    if name in ("add", "sub"):
        a, b = map(_canonical, inputs)
        return a and b and (a + b if name == "add" else a - b).encode()
    scalar, point = to_number(inputs[0]), _canonical(inputs[1]) if name == "mul" else B
    return (scalar * point).encode() if point and scalar < L else None


def _ristretto(name, *inputs):
    """Some releases of libsodium ignore an encoding's top bit. All refuse a product that is neutral."""
    if name == "is_valid":
        return inputs[0][-1] < 0x80 and bool(sodium.library().crypto_core_ristretto255_is_valid_point(*inputs))
    if not all(_ristretto("is_valid", each) for each in inputs[name.startswith("mul") :]):
        return None
    if name in ("add", "sub"):
        return sodium.result_of(f"crypto_core_ristretto255_{name}", *inputs)
    function = "crypto_scalarmult_ristretto255" + "_base" * (name == "mul_base")
    return (sodium.result_of(function, *inputs) or ZEROS) if to_number(inputs[0]) < L else None


def _scalars(name, a, b=0):
    if name == "invert":
        return to_bytes(pow(a, -1, L)) if a % L else None
    return to_bytes({"reduce": a, "add": a + b, "sub": a - b, "negate": -a, "mul": a * b}[name] % L)


@cache
def _answer(group, name, *inputs):
    if group == "scalars":
        return _scalars(name, *map(to_number, inputs))
    if name == "from_uniform":
        return sodium.result_of("crypto_core_ristretto255_from_hash", *inputs)
    if name == "x25519_from_seeds":
        return sodium.result_of("crypto_sign_ed25519_sk_to_curve25519", inputs[0] + ZEROS)
    if name == "x25519_from_public_keys":
        return (
            sodium.result_of("crypto_sign_ed25519_pk_to_curve25519", *inputs) if _edwards("is_valid", *inputs) else None
        )
    return (_edwards if group == "edwards25519" else _ristretto)(name, *inputs)


def answers(operation, *columns):
    """As the Python functions give them."""
    group, name = operation.split(".")
    if not name.startswith("multiscalar"):
        return [_answer(group, name, *inputs) for inputs in zip(*columns, strict=True)]
    terms, neutral = answers(f"{group}.mul", *columns), NEUTRAL.encode() if group == "edwards25519" else ZEROS
    return None if None in terms else reduce(lambda a, b: _answer(group, "add", a, b), terms, neutral)


def expected(operation, *columns):
    """The status, and the results followed by the verdicts."""
    found = answers(operation, *columns)
    found = [found] if "multiscalar" in operation else found
    status, valid = OK if all(found) else INVALID, bytes(map(bool, found))
    if operation.endswith("is_valid"):
        return status, valid
    filler = ZEROS if operation.endswith(("invert", "keys")) else NO_POINT
    judged = operation == "scalars.invert" or not any(each in operation for each in _UNJUDGED)
    return status, b"".join(each or filler for each in found) + valid * judged


def request(backend, operation, *columns):
    output = UNWRITTEN * len(expected(operation, *columns)[1])
    return Request("secret", backend, operation, output, [b"".join(column) for column in columns])


def check(target, calls, change=lambda request: request):
    """Each call is an operation with its columns."""
    replies = target.run([change(request(target.backend, *call)) for call in calls])
    for call, reply in zip(calls, replies, strict=True):
        assert (reply.status, reply.output) == expected(*call), (call[0], len(call[1]))


@cache
def _pool(kind, *, hostile):
    """Inputs of one kind. They are few, so that their answers are soon all known."""
    rng = random.Random(kind)
    scalars = [rng.randrange(L) for _ in range(12)]
    if kind in ("wide", "bytes"):
        size = 64 if kind == "wide" else 32
        numbers = [0, 1, L, L - 1, 8 * L, 2**255 - 19, 2**255 - 18, 2**255, 2 ** (8 * size) - 1] * hostile
        return [rng.randbytes(size) for _ in scalars] + [to_bytes(each, size) for each in numbers]
    if kind == "scalar":
        return [*map(to_bytes, scalars + (EXTREME_SCALARS + OUT_OF_RANGE_SCALARS) * hostile)]
    points = answers(f"{kind}.mul_base", [*map(to_bytes, scalars)])
    if not hostile:
        return points
    points += [rng.randbytes(31) + bytes([rng.randrange(128)]) for _ in range(6)]
    if kind == "ristretto255":
        odd, top = to_bytes(2**255 - 19 - to_number(points[0])), to_bytes(to_number(points[0]) | 2**255)
        return [*points, ZEROS, NO_POINT, odd, top, *(to_bytes(2**255 - 20 + each) for each in range(3))]
    mixed = [decode(points[0]) + each for each in TORSION[1:]]
    return points + [each.encode() for each in TORSION + mixed] + OFF_CURVE[:2] + NON_CANONICAL[:4] + NON_CANONICAL[-2:]


def kinds(operation):
    group, name = operation.split(".")
    if name in ("reduce", "from_uniform"):
        return ["wide"]
    if group == "scalars" or name == "x25519_from_seeds":
        return ["bytes"] * (1 + (name in ("add", "sub", "mul")))
    if name.startswith("mul"):
        return ["scalar", group][: 1 + (name != "mul_base")]
    return [group] * (1 + (name in ("add", "sub")))


def ordinary(operation, count):
    """A call of valid items."""
    pools = [_pool(kind, hostile=False) for kind in kinds(operation)]
    return operation, *(
        [pool[(index + place) % len(pool)] for index in range(count)] for place, pool in enumerate(pools)
    )


def hostile(operation):
    """A call with each special input in each column, beside ordinary ones and beside each other."""
    rng, pools = random.Random(operation), [_pool(kind, hostile=True) for kind in kinds(operation)]
    rows = [
        [each if other == place else rng.choice(pools[other][:12]) for other in range(len(pools))]
        for place, pool in enumerate(pools)
        for each in pool
    ]
    rows += [[*map(rng.choice, pools)] for _ in range(20)] + [[each] * len(pools) for each in pools[-1][10:]]
    rng.shuffle(rows)
    return operation, *map(list, zip(*rows, strict=True))
