"""Word-level routines, and one whole verification, in the interpreter."""

import random

import pytest

from edlanes.gen.algorithms.integers import scalars, split
from edlanes.gen.algorithms.protocols import half, single
from edlanes.gen.descriptions.backends import BACKENDS, Choices
from edlanes.gen.lowering import calls, field
from edlanes.gen.pipeline.target import build_unit

from ..harness.reference import B, L, P
from .units import call, lanes_of, numbers_of, rows, scalar_vectors, unit_of

TOP = 2**256 - 1


def scalars_in(data, lanes):
    return [numbers_of(rows(words, 8))[0] for words in lanes_of(data, lanes)]


@pytest.mark.parametrize("unroll", [1, 2, 3, 5])
@pytest.mark.parametrize("prime", [P, 2**127 - 1], ids=["25519", "1271"])
def test_inversion_however_its_squarings_are_unrolled(prime, unroll):
    unit, value = build_unit(BACKENDS["portable"], Choices(unroll_squarings=unroll), prime), prime // 7
    inverse = call(unit, calls.invert, call(unit, field.from_bytes, rows([value])))
    assert numbers_of(call(unit, field.to_bytes, inverse)) == [pow(value, -1, prime)]


def test_reduction_mod_the_order_at_its_edges():
    unit, most = unit_of("ifma"), 2**512 // L * L
    edges = [0, L - 1, L, 2**252 - 1, 2**252, 2**253, most - 1, most, 2**512 - 1, 2**284, 2**280, L << 28]
    generator = random.Random(3)
    edges += [generator.getrandbits(259) * L + generator.choice([0, 1, L - 1, 2**252]) for _ in range(52)]
    for at in range(0, len(edges), 8):
        group = edges[at : at + 8]
        assert numbers_of(call(unit, scalars.reduce_digests, rows(group, 64))) == [each % L for each in group]


def test_multiply_add_takes_any_256_bits():
    a, b, c = [TOP, 0, L - 1, L], [TOP, TOP, L - 1, 1], [TOP, TOP, L - 1, 0]
    result = call(unit_of("avx2"), scalars.scalar_muladd, *map(scalar_vectors, (a, b, c)))
    assert scalars_in(result, 4) == [(x * y + z) % L for x, y, z in zip(a, b, c, strict=True)]


def test_digits_add_up_to_the_scalar():
    unit, values = unit_of("avx2"), [0, L - 1, int("8" * 63, 16), int("7" * 63, 16)]
    entry = unit.layout.lane_entry.size
    for value, words in zip(values, lanes_of(call(unit, half.recode_windows, scalar_vectors(values)), 4), strict=True):
        digits = [(word & 0xFFFFFFFF) // entry * (-1 if word >> 63 else 1) for word in words]
        assert all(-8 <= digit < 8 for digit in digits)
        assert sum(digit << (4 * index) for index, digit in enumerate(digits[:64])) == value


def test_splits_are_right_and_short():
    """A wrong or long split costs only time, so no verdict would show it."""
    unit, generator, lengths = unit_of("ifma"), random.Random(4), []
    for _ in range(25):
        hashes = [generator.randrange(L) for _ in range(8)]
        words = numbers_of(call(unit, split.split, rows(hashes)))
        for h, u, signed in zip(hashes, words[::2], words[1::2], strict=True):
            v = 2**255 - signed if signed >> 255 else signed
            assert u % 2 == 1
            assert (u * h - v) % (8 * L) == 0
            lengths.append(max(u, abs(v)).bit_length())
    assert sum(length <= 130 for length in lengths) >= 0.97 * len(lengths)


@pytest.mark.parametrize(("u", "v", "kept"), [(3, 15, True), (2, 10, False), (0, 0, False), (3, 16, False)])
def test_only_a_right_split_is_kept(u, v, kept):
    result = call(unit_of("portable"), half.check_split, rows([u, v]), scalar_vectors([5]))
    assert numbers_of(result[:64]) == ([u, v] if kept else [1, 5])


def test_every_value_of_a_verification_stays_in_its_interval():
    unit, (a, r, h) = unit_of("ifma"), (random.Random(seed).randrange(L) for seed in range(3))
    group = (a * B).encode() * 4 + (r * B).encode() * 4 + bytes(256) + rows([(r + h * a) % L] * 8 + [h] * 8)
    findings = lanes_of(call(unit, single.verify_one, group, call(unit, split.split, rows([h] * 8))), 8)[0]
    assert [name for name, word in zip(unit.scheme.findings, findings, strict=True) if not word] == [
        "a_small_order",
        "r_small_order",
    ]
