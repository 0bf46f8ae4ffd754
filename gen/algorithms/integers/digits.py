"""Scalars as words, and their recoding into the signed digits that pick table entries."""

from collections.abc import Sequence

from ...descriptions.group import Windows
from ...ir.bits import constant_fields, cut, join, propagate, shift_right
from ...ir.block import TOP, Value
from ...ir.memory import Array, Ref
from ...lowering.kernel import Kernel, Variant, computes

_CHUNK = 48  # bits recoded with one addition; every digit width divides it


@computes("{out} = the number in {bytes}")
def load_scalar(k: Kernel) -> None:
    """Each lane's bytes, as words."""
    out, rows = k.output("out", k.types.scalar), k.types.rows_of(k.input("bytes", k.types.scalars))
    with k.block("transpose") as block:
        block.store_all(out, block.load_rows(rows, k.types.scalar.count))


def scalar_from(k: Kernel, name: str, encodings: Ref) -> Ref:
    scalar = k.local(name, k.types.scalar)
    k.call(load_scalar, scalar, encodings)
    return scalar


def magnitude(signed: Value, limit: int) -> Value:
    """The absolute value of a two's-complement word, which is at most `limit`."""
    return (signed ^ signed.sign()).wrapping_sub(signed.sign()).assume(limit)


def digit_word(signed: Value, index: Value, entry_size: int) -> Value:
    return index.mul32(index.block.means(f"entry_of_{entry_size}_bytes", entry_size)) | signed & TOP


def centred_digit(raised: Value, width: int, entry_size: int) -> Value:
    """The digit that is 2^(width-1) less than the low `width` bits."""
    signed = raised.low_bits(width).wrapping_sub(1 << (width - 1))
    return digit_word(signed, magnitude(signed, 1 << (width - 1)), entry_size)


def halves(width: int, bits: int) -> int:
    """Half the radix in every digit. Adding it to a number raises all its signed digits at once."""
    return sum(1 << top for top in range(width - 1, bits, width))


def plus_constant(words: Sequence[Value], name: str, constant: int) -> list[Value]:
    """The sum, less what overflows the words."""
    starts = range(0, 64 * len(words), _CHUNK)
    parts = constant_fields(words[0].block, name, constant, starts)
    chunks = [cut(words, start, _CHUNK) + part for start, part in zip(starts, parts, strict=True)]
    return join(zip(starts, propagate(chunks, [_CHUNK] * len(chunks)), strict=False), len(words))


def _chunks(k: Kernel) -> int:
    return -(-k.group.recoded_bits // _CHUNK)


def digits_type(k: Kernel, width: int) -> Array:
    return Array(k.types.vector, _chunks(k) * _CHUNK // width)


def recode(k: Kernel, width: int, entry_size: int) -> None:
    """The body of a routine (digits, scalar) that writes digits from -2^(width-1) up, lowest first.

    Any words give digits that are safe to look up.
    """
    digits, scalar = k.output("digits", digits_type(k, width)), k.input("scalar", k.types.scalar)
    rest, carry = k.local("rest", k.types.scalar), k.local("carry", k.types.vector)
    with k.block("start the digits") as block:
        block.store_all(rest, block.load_all(scalar))
        block.store(carry, 0)
    chunk = k.pointer("chunk", digits.view(Array(k.types.vector, _CHUNK // width)))
    with k.loop(_chunks(k)):
        with k.block("signed digits") as block:
            words = block.load_all(rest)
            offset = block.means(f"halves_of_{width}_bits", halves(width, _CHUNK))
            raised = (words[0].low_bits(_CHUNK) + block.load(carry, 1) + offset).named("raised")
            block.store(carry, raised >> _CHUNK)
            block.store_all(rest, shift_right(words, _CHUNK))
            block.store_all(chunk, [centred_digit(raised >> at, width, entry_size) for at in range(0, _CHUNK, width)])
        k.advance(chunk)


@computes("{digits} = the signed {variant}-bit digits of {scalar}")
def recode_base(k: Kernel, width: int) -> None:
    """Digits for the tables of B, lowest first."""
    recode(k, width, k.types.base_entry.size)


def base_digits(k: Kernel, windows: Windows, scalar: Ref) -> Ref:
    """The scalar's digits, by table and then by round."""
    digits = k.local("base_digits", digits_type(k, windows.width))
    k.call(Variant(recode_base, windows.width), digits, scalar)
    return digits.view(Array(Array(k.types.vector, windows.rounds), windows.tables))
