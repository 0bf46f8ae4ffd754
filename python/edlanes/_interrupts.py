"""Keeps Ctrl-C prompt. Python notices it only between calls of the C library, so large work is cut into short calls."""

from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from ._columns import Rows
from ._items import plain_size

T = TypeVar("T")

MOST_ITEMS = 4096
MOST_BYTES = 1 << 24  # of messages
_LANES = 8  # a smaller part would leave lanes idle
_POLL_SECONDS = 0.05


def _size(messages: Rows) -> int:
    return messages.nbytes if isinstance(messages, memoryview) else plain_size(messages) or sum(map(len, messages))


def parts(count: int) -> Iterator[slice]:
    """Even no items have a part, so that a library that cannot run is always reported."""
    return (slice(first, min(first + MOST_ITEMS, count)) for first in range(0, max(count, 1), MOST_ITEMS))


def _halves(messages: Rows, part: slice) -> Iterator[tuple[slice, bool]]:
    """Halves the part until each piece is short or fills the lanes only once. With each comes whether it is long."""
    is_long, count = _size(messages[part]) > MOST_BYTES, part.stop - part.start
    if is_long and count > _LANES:
        middle = part.start + max(count // 2 // _LANES, 1) * _LANES
        yield from _halves(messages, slice(part.start, middle))
        yield from _halves(messages, slice(middle, part.stop))
    else:
        yield part, is_long


def over_messages(messages: Rows, call: Callable[[slice], T]) -> Iterator[T]:
    """The result of `call` for each part, in order. The parts are limited in bytes too."""
    for whole in parts(len(messages)):
        for part, is_long in _halves(messages, whole):
            yield aside(call, part) if is_long else call(part)


def aside(call: Callable[..., T], *arguments: Any) -> T:
    """Waits for a long call that cannot be cut. Ctrl-C ends the wait, and the call's result is then dropped."""
    import threading  # here, since few programs come this way and all pay for imports
    from concurrent.futures import Future

    if threading.current_thread() is not threading.main_thread():  # which alone handles signals
        return call(*arguments)
    outcome: Future[T] = Future()

    def work() -> None:
        try:
            outcome.set_result(call(*arguments))
        except BaseException as error:
            outcome.set_exception(error)

    worker = threading.Thread(target=work, name="edlanes", daemon=True)
    try:
        worker.start()
    except RuntimeError:  # the process may have no more threads, or is ending
        return call(*arguments)
    while worker.is_alive():
        worker.join(_POLL_SECONDS)  # the signal may go to another thread, and then wakes no wait in this one
    return outcome.result()
