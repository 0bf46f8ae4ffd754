"""Turns what callers pass as a column into one of the two forms that the extension reads."""

from collections.abc import Iterable, Mapping, Set
from typing import TYPE_CHECKING, TypeAlias

from ._items import Item, copy_of, item, plain_size, view_of

if TYPE_CHECKING:
    from typing_extensions import Buffer

KEY_BYTES = 32
SIGNATURE_BYTES = 64

Column: TypeAlias = "Iterable[Buffer] | Buffer"
# A tuple, which no other thread can shorten, or a C-contiguous buffer with one row an item.
Rows: TypeAlias = tuple[Item, ...] | memoryview


def _buffer(column: Column, name: str) -> memoryview | None:
    """None if the column is to be iterated over."""
    try:
        if memoryview(column).format == "O":  # type: ignore[arg-type]  # NumPy's object arrays
            return None
    except TypeError:
        return None
    except (ValueError, BufferError):
        pass  # view_of names the cause
    return view_of(column, name)


def is_flat(column: Column, name: str) -> bool:
    """Whether the items lie end to end, so that only their width says where each one starts."""
    view = _buffer(column, name)
    return view is not None and view.ndim == 1 and view.format[-1] not in "sx"


def held(column: Column) -> Column:
    """A list as it is now. A subclass may iterate in its own way, and so counts as an iterator."""
    return tuple(column) if type(column) is list else column


def rows(column: Column, name: str, width: int | None = None) -> Rows:
    """`width` is the length of every item, where that is fixed. It lets a flat buffer be cut into rows."""
    column = held(column)
    if type(column) is tuple:
        if plain_size(column) is not None:
            return column
        return tuple([item(each, name, index, width) for index, each in enumerate(column)])
    if (view := _buffer(column, name)) is not None:
        return _buffer_rows(view, name, width)
    if not isinstance(column, Iterable) or isinstance(column, str | Set | Mapping):
        raise TypeError(f"{name} must be a list of bytes-like objects or a buffer, not {type(column).__name__}")
    # An iterator may fill the same buffer again for its next item, so each is copied before that is asked for.
    return tuple([copy_of(item(each, name, index, width)) for index, each in enumerate(column)])


def _buffer_rows(view: memoryview, name: str, width: int | None) -> Rows:
    kind = view.format[-1]
    if view.ndim == 1 and len(view) == 0 and (width is not None or kind != "B"):
        return ()
    if kind not in "Bbcsx" or view.ndim not in (1, 2):
        raise TypeError(f"{name} must hold bytes in one or two dimensions, not {view.format!r} in {view.ndim}")
    if kind == "s" and width is None:
        raise TypeError(f"{name} has a NumPy 'S' type, which loses trailing zero bytes; use uint8 rows or a list")
    if view.ndim == 2 or kind in "sx":
        if not view.nbytes:
            return (b"",) * len(view)
        width = view.nbytes // len(view)
    elif width is None:
        raise TypeError(f"{name} is one flat buffer; give a list with one for each item, or a two-dimensional array")
    elif view.nbytes % width:
        raise ValueError(f"{name} is a flat buffer of {view.nbytes} bytes, which is not a multiple of {width}")
    flat = view if view.c_contiguous else memoryview(copy_of(view))
    return flat.cast("B").cast("B", (view.nbytes // width, width))


def items(column: Column, name: str, width: int | None = None) -> list[bytes]:
    """A private copy of each item."""
    source = rows(column, name, width)
    if isinstance(source, tuple):
        return list(map(copy_of, source))
    return [copy_of(source[index : index + 1]) for index in range(len(source))]


def packed(column: Column, name: str, width: int) -> bytes:
    """A private copy of all items end to end, for the C functions that take flat arrays."""
    source = rows(column, name, width)
    if (index := first_misfit(source, width)) is not None:
        raise ValueError(f"{name}[{index}] is {len(item_at(source, index))} bytes long; it must be {width}")
    return b"".join(source) if isinstance(source, tuple) else copy_of(source)


def unpacked(data: bytes, width: int) -> list[bytes]:
    """The items that lie end to end in `data`."""
    return [data[at : at + width] for at in range(0, len(data), width)]


def part_of(data: bytes, part: slice, width: int = KEY_BYTES) -> bytes:
    """Some of the items that lie end to end in `data`. `part` counts items, not bytes."""
    return data[part.start * width : part.stop * width]


def first_misfit(source: Rows, width: int) -> int | None:
    """The position of the first item that has another length."""
    if isinstance(source, tuple):
        return next((index for index, each in enumerate(source) if len(each) != width), None)
    return None if source.nbytes == width * len(source) else 0


def item_at(source: Rows, index: int) -> Item:
    return source[index] if isinstance(source, tuple) else source[index : index + 1].cast("B")


def same_length(counts: Mapping[str, int]) -> int:
    """The columns' common length. `counts` has each under the name that an error gives it."""
    count, *others = set(counts.values())
    if others:
        raise ValueError(f"the columns differ in length: {', '.join(f'{n} {name}' for name, n in counts.items())}")
    return count
