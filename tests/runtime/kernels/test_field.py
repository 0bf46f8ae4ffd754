"""The field kernels against Python's integers, with limbs at the bounds that their header promises to accept."""

import operator
import random
from functools import cache
from itertools import product

import pytest

from ...harness.driver import IN_OUTPUT, UNWRITTEN, Placed, Request
from ...harness.layout import layout_of
from ...harness.reference import P, to_bytes, to_number

OPERATIONS = {
    "mul": operator.mul,
    "add": operator.add,
    "sub": operator.sub,
    "sqr": lambda a: a * a,
    "carry": lambda a: a,
    "invert": lambda a: pow(a, P - 2, P),
}
NEAR_THE_MODULUS = [0, 1, 2, 18, 19, 20, (P - 1) // 2, P - 19, P - 2, P - 1, P, P + 1, P + 18]


def within(limbs, bounds):
    return all(limb <= bound for limb, bound in zip(limbs, bounds, strict=True))


def extremes(layout, bounds):
    """Each limb at 0 or its bound in the telling patterns, and small multiples of p with their neighbours."""
    places = range(len(bounds))
    patterns = [places, [], places[::2], places[1::2]]
    patterns += [[n] for n in places] + [[m for m in places if m != n] for n in places]
    corners = [[bounds[n] if n in pattern else 0 for n in places] for pattern in patterns]
    values = NEAR_THE_MODULUS + [k * P + offset for k in (1, 2, 3, 4, 8) for offset in (-1, 0, 1, 18, 19)]
    # Each carry ripples from some limb to the top: all ones above it, and one more than that in it.
    ones = layout.limbs(2**255 - 1)
    ripples = [[*ones[:n], ones[n] + 1, *ones[n + 1 :]] for n in places]
    return corners + [limbs for limbs in [*map(layout.limbs, values), *ripples] if within(limbs, bounds)]


def randoms(rng, bounds, count):
    def limb(bound):
        near = rng.randrange(40)
        return rng.choice([near, bound - near, rng.randint(0, bound), (1 << (bound.bit_length() - 1)) - 1])

    skewed = [[limb(bound) for bound in bounds] for _ in range(count // 2)]
    return skewed + [[rng.randint(0, bound) for bound in bounds] for _ in range(count // 2)]


@cache
def operands(backend, name):
    """Tuples of the kernel's arguments, as limbs."""
    layout, rng = layout_of(backend), random.Random(name)
    bounds = layout.carry_bounds if name == "carry" else layout.bounds
    edges = extremes(layout, bounds)
    if name in ("mul", "add", "sub"):
        pairs = [pair for a, b in product(edges[:4], edges) for pair in ((a, b), (b, a), (b, b))]
        return pairs + list(zip(randoms(rng, bounds, 400), randoms(rng, bounds, 400), strict=True))
    return [(limbs,) for limbs in edges + randoms(rng, bounds, 16 if name == "invert" else 400)]


@cache
def encodings():
    rng = random.Random("encodings")
    values = NEAR_THE_MODULUS + [1 << bit for bit in range(255)] + [rng.getrandbits(255) for _ in range(64)]
    return [to_bytes(value | top) for value in values for top in (0, 1 << 255)]


def calls(backend):
    """(key, inputs, request) for every call below, so that one run of the emulator serves them all."""
    layout = layout_of(backend)
    blank = UNWRITTEN * layout.element_size
    for name in OPERATIONS:
        for group in layout.groups(operands(backend, name)):
            arguments = [layout.pack(column) for column in zip(*group, strict=True)]
            yield name, group, Request(name, backend, None, blank, arguments)
        # The last group again, with the result over each argument, and over both.
        for shared in [{0}, {1}, {0, 1}] if len(arguments) == 2 else [{0}]:
            same = [(lane[0], lane[0]) for lane in group] if shared == {0, 1} else group
            columns = enumerate(map(layout.pack, zip(*same, strict=True)))
            placed = [Placed(data, IN_OUTPUT) if n in shared else data for n, data in columns]
            yield (name, "in place"), same, Request(name, backend, None, blank, placed)
    for group in layout.groups([limbs for (limbs,) in operands(backend, "to_bytes")]):
        output = Placed(UNWRITTEN * 32 * layout.lanes, 1)
        yield "to_bytes", group, Request("to_bytes", backend, None, output, [layout.pack(group)])
    for group in layout.groups(encodings()):
        yield "from_bytes", group, Request("from_bytes", backend, None, blank, [Placed(b"".join(group), 1)])


@pytest.fixture(scope="module")
def layout(any_target):
    return layout_of(any_target.backend)


@pytest.fixture(scope="module")
def results(any_target, layout):
    """For each key, the input and output of every lane."""
    keys, groups, requests = zip(*calls(any_target.backend), strict=True)
    found = {key: [] for key in keys}
    for key, group, (_, _, output) in zip(keys, groups, any_target.run(requests), strict=True):
        lanes = [output[n : n + 32] for n in range(0, len(output), 32)] if key == "to_bytes" else layout.unpack(output)
        found[key] += zip(group, lanes, strict=True)
    return found


@pytest.mark.parametrize("in_place", [False, True], ids=["apart", "in place"])
@pytest.mark.parametrize("name", OPERATIONS)
def test_arithmetic(layout, results, name, in_place):
    for arguments, limbs in results[(name, "in place") if in_place else name]:
        assert layout.value(limbs) % P == OPERATIONS[name](*map(layout.value, arguments)) % P, arguments
        assert within(limbs, layout.bounds), arguments


def test_to_bytes_is_canonical(layout, results):
    for limbs, encoding in results["to_bytes"]:
        assert to_number(encoding) == layout.value(limbs) % P, limbs


def test_from_bytes_ignores_the_top_bit(layout, results):
    for encoding, limbs in results["from_bytes"]:
        assert layout.value(limbs) % P == to_number(encoding) % 2**255 % P, encoding.hex()
        assert within(limbs, layout.bounds), encoding.hex()


def test_the_bounds_hold_every_field_element_and_leave_room_for_a_sum(layout):
    assert within(layout.limbs(2**255 - 1), layout.bounds)
    assert within([2 * bound for bound in layout.bounds], layout.carry_bounds)
