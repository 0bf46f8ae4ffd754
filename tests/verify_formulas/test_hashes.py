"""SHA-512: the audit's definition against hashlib, its normal forms against numbers, and edits of the kernels."""

import hashlib
import random
import struct

import pytest

from edlanes.verify_formulas.errors import ProofError
from edlanes.verify_formulas.hashes import sha512
from edlanes.verify_formulas.hashes.forms import Bitwise, Forms
from edlanes.verify_formulas.machine.terms import CONCRETE, ONES
from edlanes.verify_formulas.scalars.nodes import Node, unknown

from .exports import inputs, prove_edited, substituted


@pytest.mark.parametrize("length", [0, 3, 111, 112, 300])
def test_the_definition_is_sha512(length):
    message, forms = random.Random(length).randbytes(length), Forms()
    padded = message + b"\x80" + bytes(-(length + 17) % 128) + (8 * length).to_bytes(16, "big")
    state = [Bitwise.constant(each) for each in sha512.initial_state()]
    for block in struct.iter_unpack("<16Q", padded):
        state = sha512.compress(forms, state, [Bitwise.constant(each) for each in block])
    assert state == [
        forms.add(Bitwise.constant(each)) for each in struct.unpack(">8Q", hashlib.sha512(message).digest())
    ]


def test_words_with_one_form_are_equal():
    rng, merged = random.Random(1), 0
    for _ in range(150):
        forms, seen = Forms(), {}
        values = {unknown(): [rng.getrandbits(64) for _ in range(4)] for _ in range(2)}
        values |= {Node("const", (), each, own=False): [each] * 4 for each in (0, 1, ONES, rng.getrandbits(64))}
        for _ in range(25):
            operation, count = rng.choice([("add", 2), ("sub", 2), ("shl", 1), ("shr", 1), ("logic", 2), ("logic", 3)])
            number = rng.randrange(1 << (1 << count)) if operation == "logic" else rng.choice([0, 1, 31, 32, 63, 64])
            node = Node(operation, tuple(rng.choices([*values], k=count)), number, own=False)
            columns = zip(*(values[each] for each in node.arguments), strict=True)
            values[node] = [CONCRETE[operation](number, *each) for each in columns]
            merged += forms.of(node) in seen
            assert seen.setdefault(forms.of(node), values[node]) == values[node]
    assert merged > 500


@pytest.fixture
def prove(tmp_path):
    def run(backend, old, new, where=""):
        """Replaces the first match that follows `where`."""
        edit = rf"(?s){where}.*", lambda rest: substituted(rest[0], old, new)
        return prove_edited(tmp_path, backend, "hash_blocks", "sha512_blocks", edit)

    return run


@pytest.mark.parametrize(
    ("backend", "where", "old", "new"),
    [
        ("avx2", "", r"mov 24\(%rdi\)", "mov 16(%rdi)"),  # one lane hashes another's block
        ("avx2", "", r"vpshufb %\w+,", "vmovdqa "),
        ("avx2", "", r"movq \$10,", "movq $9,"),
        ("avx2", "", r"movq \$8,", "movq $7,"),
        ("avx2", "", r"addq \$64,", "addq $56,"),  # the wrong constants after the first eight
        ("avx2", "eight rounds", "vpaddq", "vpxor"),
        ("ifma", "", r"vprorq \$19,", "vprorq $18,"),
        ("ifma", "", r"vpternlogq \$202,", "vpternlogq $216,"),
        ("ifma", "", r"vshufi64x2 \$136,", "vshufi64x2 $40,"),
        ("ifma", "add to the state", "vpaddq", "vpsubq"),
    ],
)
def test_a_harmful_edit_is_rejected(prove, backend, where, old, new):
    with pytest.raises(ProofError, match=r"is not what SHA-512 gives|own lane's arguments"):
        prove(backend, old, new, where=where)


def test_the_round_constants_are_not_taken_from_the_table(tmp_path, monkeypatch):
    _, tables = inputs()
    table = tables["edlanes_sha512_rounds"]
    monkeypatch.setitem(tables, "edlanes_sha512_rounds", table[:-8] + bytes([table[-8] ^ 1]) + table[-7:])
    with pytest.raises(ProofError, match="is not what SHA-512 gives"):
        prove_edited(tmp_path, "avx2", "hash_blocks", "sha512_blocks")


@pytest.mark.parametrize(
    ("backend", "old", "new"),
    [
        ("avx2", "vpor", "vpaddq"),  # the two parts of a rotation
        ("avx512", r"vpaddq (%\w+),(%\w+),", r"vpaddq \2,\1,"),
        ("ifma", r"vprorq \$19,", "vprolq $45,"),
    ],
)
def test_a_harmless_edit_is_accepted(prove, backend, old, new):
    assert prove(backend, old, new).whole
