"""Holds each routine of an assembly file to its own frame, at every instruction of a walk.

A frame reaches from the stack pointer up to the routine's return address or, where a call pushes none, to where the
caller's stack pointer was. A pointer into the stack remembers the frame that it was made from, so a routine gets at a
caller's frame only through a pointer which that caller gave it. Only the export gets at the registers that it saved.

A signal handler may overwrite whatever is below the stack pointer, so no access goes there, not even to System V's red
zone. And the stack pointer stays within a page of an address that was touched, so it cannot step over a guard page.
"""

from collections.abc import Sequence
from typing import NamedTuple

from ..errors import ProofError, require
from ..machine.architecture import Convention
from ..machine.terms import WORD
from .effects import FRAMES, STACK, Effect, reach
from .memory import Memory, Pointer
from .registers import Alignment

PAGE = 4096


class Visit(NamedTuple):
    """A straight run, with all that its use of the stack depends on."""

    effect: Effect
    pointers: tuple[Pointer | None, ...]  # for each of its bases
    stack_pointers: tuple[Pointer, ...]  # for each of its stretches
    touched: Pointer  # the lowest address that is known to have been read or written


class Stack:
    """The routines that are under way. The export's frame has the number 0."""

    def __init__(self, alignment: Alignment, convention: Convention) -> None:
        self._alignment, self._convention = alignment, convention
        self.shadow = range(0)  # above the export's return address: what the convention gives it of its caller's frame
        self._return_addresses: tuple[Pointer, ...] = ()
        self._saved_registers: tuple[int, ...] = ()  # their offsets in STACK
        self._lowest = 0
        self._known: dict[tuple[tuple[Pointer, ...], tuple[int, ...]], dict[Visit, Pointer]] = {}
        self._checked: dict[Visit, Pointer] = {}  # the part of `_known` that is for these frames

    @property
    def bytes_used(self) -> int:
        """The most stack that the call has taken so far, with the export's return address."""
        return self._convention.pushed_bytes - self._lowest

    def reach_below(self, pointer: Pointer) -> int:
        """How far below this pointer the stack has gone so far."""
        return self._least(pointer) - self._lowest

    def pass_over(self, stack_pointer: Pointer, touched: Pointer, reach: int) -> Pointer:
        """Notes a call that has a proof of its own, and gives what it has surely touched.

        That proof starts from a touched address at the stack pointer. A call that pushes nothing must find one there.
        """
        return_address = stack_pointer.moved(-self._convention.pushed_bytes)
        if self._convention.link and self._convention.has_guard_page:
            require(
                self._rise(touched, stack_pointer) >= 0,
                "it may step over a guard page: it calls from an untouched frame",
            )
        self._descend(return_address, touched)
        self._lowest = min(self._lowest, self._least(stack_pointer) - reach)
        return return_address

    def _least(self, pointer: Pointer) -> int:
        """The least offset in STACK that it may stand for. Rounding down takes an unknown number of words."""
        slack = self._alignment.size - WORD if pointer.region == FRAMES else 0
        return self._most(pointer) - slack

    def _most(self, pointer: Pointer) -> int:
        return pointer.offset + (self._alignment.offset if pointer.region == FRAMES else 0)

    def _rise(self, low: Pointer, high: Pointer) -> int:
        """The least that `high` lies above `low`."""
        return high.offset - low.offset if low.region == high.region else self._least(high) - self._most(low)

    def lower(self, one: Pointer, other: Pointer) -> Pointer:
        """The first, unless the other is surely lower."""
        return other if self._rise(other, one) > 0 else one

    def higher(self, one: Pointer, other: Pointer) -> Pointer:
        """One that is surely no lower than either."""
        if one.region == other.region:
            return one if one.offset >= other.offset else other
        return Pointer(STACK, max(self._most(one), self._most(other)))

    def enter(self, return_address: Pointer, touched: Pointer, memory: Memory) -> None:
        self._descend(return_address, touched)
        if len(self._return_addresses) == 1:
            cells = memory.regions.get(STACK, [])
            self._saved_registers = tuple(cell.start for cell in cells if isinstance(cell.content, str))
        self._set_frames((*self._return_addresses, return_address))

    def leave(self) -> None:
        self._set_frames(self._return_addresses[:-1])

    def _set_frames(self, return_addresses: tuple[Pointer, ...]) -> None:
        self._return_addresses = return_addresses
        self._checked = self._known.setdefault((return_addresses, self._saved_registers), {})

    def _descend(self, stack_pointer: Pointer, touched: Pointer) -> None:
        if (gap := -self._rise(touched, stack_pointer)) > PAGE and self._convention.has_guard_page:
            raise ProofError(f"it may step over a guard page: the stack pointer goes {gap} bytes past what it touched")
        self._lowest = min(self._lowest, self._least(stack_pointer))

    def check(self, visit: Visit) -> Pointer:
        """Checks a run's use of the stack, and gives the lowest address that has surely been touched after it."""
        if (touched := self._checked.get(visit)) is None:
            touched = self._checked[visit] = self._follow(visit)
        return touched

    def _follow(self, visit: Visit) -> Pointer:
        touched = visit.touched
        for stretch, stack_pointer in zip(visit.effect.stretches, visit.stack_pointers, strict=True):
            require(self._is_in_frame(stack_pointer), "it moves the stack pointer out of its frame")
            require(not stack_pointer.offset % self._convention.stack_alignment, "it misaligns the stack pointer")
            self._descend(stack_pointer, touched)
            for index, start, end in stretch.ranges:
                pointer = visit.pointers[index]
                if pointer and pointer.region in (STACK, FRAMES):
                    first = pointer.moved(start + min(pointer.choices or (0,)))
                    self.require_in_frame(first, pointer.moved(end + reach(pointer)), stack_pointer)
                    touched = touched if pointer.choices else self.lower(touched, first)
        return touched

    def _is_in_frame(self, stack_pointer: Pointer) -> bool:
        """Whether the stack pointer is at or below the current routine's return address.

        Once it has been rounded down, it may not rise within the aligned stack above that place, since how far it is
        from what was pushed before is unknown.
        """
        own = self._return_addresses[-1]
        is_above_rounding = stack_pointer.region == FRAMES and stack_pointer.offset > 0
        return stack_pointer.frame == own.frame and self._rise(stack_pointer, own) >= 0 and not is_above_rounding

    def require_in_frame(self, start: Pointer, end: Pointer, stack_pointer: Pointer) -> None:
        require(self._rise(stack_pointer, start) >= 0, "it reaches below the stack pointer, where a signal may write")
        if start.frame is None or start.frame >= len(self._return_addresses):
            raise ProofError("it uses the frame of a routine that has returned")
        if start.frame == 0 and start.region == STACK and _within(start, end, self.shadow):
            return
        ceiling, *callees = self._return_addresses[start.frame :]
        require(self._rise(end, ceiling) >= 0, "it reaches above a frame, to a return address or beyond")
        if callees:
            floor = callees[0].moved(self._convention.pushed_bytes)
            require(self._rise(floor, start) >= 0, "it reaches below the caller's frame that an argument points into")
            saved = start.region == STACK and _overlaps(start, end, self._saved_registers)
            require(not saved, "it reaches a register that the export saved")


def _within(start: Pointer, end: Pointer, offsets: range) -> bool:
    return offsets.start <= start.offset and end.offset <= offsets.stop


def _overlaps(start: Pointer, end: Pointer, words: Sequence[int]) -> bool:
    return any(start.offset < word + WORD and word < end.offset for word in words)
