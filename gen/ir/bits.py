"""Bit fields of a number that is held as little-endian 64-bit words."""

from collections.abc import Iterable, Sequence

from .block import ONES, Block, Value


def cut(words: Sequence[Value], start: int, width: int) -> Value:
    """Bits `start` to `start + width`; those past the last word are zero."""
    index, shift = divmod(start, 64)
    if index >= len(words):
        return words[0].block.value(0)
    field = words[index] >> shift
    if shift + width > 64 and index + 1 < len(words):
        field |= words[index + 1].wrapping_shl(64 - shift)
    return field.low_bits(width)


def join(fields: Iterable[tuple[int, Value]], count: int) -> list[Value]:
    """`count` words that hold each (start, value). The fields must not overlap; bits past the end are dropped."""
    pieces = list(fields)
    words = [pieces[0][1].block.value(0)] * count
    for start, value in pieces:
        index, shift = divmod(start, 64)
        if index < count:
            words[index] |= value.wrapping_shl(shift)
        if shift and index + 1 < count:
            words[index + 1] |= value >> (64 - shift)
    return words


def reverse_bytes(words: Sequence[Value], size: int) -> list[Value]:
    """The first `size` bytes in the opposite order, and then zeros."""
    swapped = [word.block.emit("bswap", word) for word in reversed(words[: -(-size // 8)])]
    return shift_right(swapped, 8 * (-size % 8))


def remainder(x: Value, width: int) -> Value:
    """What stays of a limb or a column when it is carried. Comments mark it with a prime."""
    return x.low_bits(width).named(x.name and f"{x.name}'")


def carry_of(x: Value, width: int) -> Value:
    return (x >> width).named(x.name and f"carry({x.name})")


def propagate(columns: Sequence[Value], widths: Sequence[int]) -> list[Value]:
    """Carries from the bottom up: a digit of each width, and then all that is left."""
    names = [column.name or f"sum{index}" for index, column in enumerate(columns)]
    digits, rest = [], columns[0].named(names[0])
    for index, width in enumerate(widths, start=1):
        digits.append(rest.low_bits(width))
        rest = carry_of(rest, width)
        if index < len(columns):
            rest = (rest + columns[index]).named(names[index])
    return [*digits, rest]


def shift_left(words: Sequence[Value], count: int) -> list[Value]:
    carries = [words[0].block.value(0), *(word >> (64 - count) for word in words)]
    return [word.wrapping_shl(count) | carry for word, carry in zip(words, carries, strict=False)]


def shift_right(words: Sequence[Value], count: int) -> list[Value]:
    return [cut(words, 64 * index + count, 64) for index in range(len(words))]


def words_of(number: int, count: int) -> list[int]:
    return [(number >> (64 * index)) & ONES for index in range(count)]


def constant_fields(block: Block, name: str, number: int, starts: range) -> list[int]:
    """A constant in fields that each reach to the next one's start, and are named by their first bits."""
    return [block.means(f"{name}_from_bit_{at}", (number >> at) % (1 << starts.step)) for at in starts]
