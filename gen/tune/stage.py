"""Runs a scene from memory, on zeros. It is there twice, so that two versions of one block can take turns."""

import ctypes
import mmap
import struct
import time
from collections.abc import Mapping, Sequence
from statistics import median

from ..descriptions.backends import Vectors
from ..machine.instructions import POOL, Placed
from ..machine.stored import Numbering
from ..timing.native import Arena, CannotRun
from ..timing.rounds import quiet, rounds
from .engine import LONGEST_CODE, Engine, Track
from .scenes import CONSTANTS, MEMORY_BYTES, Visit
from .subject import POOL_DISTANCE, Subject

_RUN_TICKS, _LINE = 16_000, 64
_RETURN = bytes.fromhex("c3")
_ENTER = bytes.fromhex("53 55 89fb 31c0 48bd")  # push rbx; push rbp; mov ebx, edi; xor eax, eax; mov rbp, ...
_AGAIN = bytes.fromhex("ffcb 0f85")  # dec ebx; jnz ...
_LEAVE = bytes.fromhex("c5f877 5d 5b c3")  # vzeroupper; pop rbp; pop rbx; ret
_CALL = bytes.fromhex("e8")


def _point(register: int, offset: int) -> bytes:
    """lea register, [rbp + offset]"""
    rex = 0x48 | ((register >> 3) << 2)
    mod_rm = 0x85 | ((register & 7) << 3)
    return struct.pack("<BBBi", rex, 0x8D, mod_rm, offset)


class Stage:
    def __init__(self, engine: Engine, vectors: Vectors, visits: Sequence[Visit], star: Visit) -> None:
        """Both sides start with the code that the blocks have."""
        self._engine, self._data = engine, Arena(MEMORY_BYTES)
        try:
            self._code = mmap.mmap(-1, 8 * LONGEST_CODE, prot=mmap.PROT_READ | mmap.PROT_WRITE | mmap.PROT_EXEC)
        except OSError as error:
            raise CannotRun(f"cannot run code from memory: {error.strerror}") from None
        address = ctypes.addressof(ctypes.c_char.from_buffer(self._code))
        self._code.seek(2 * LONGEST_CODE)
        subjects, starts = {}, {}
        for key, (routine, block, _) in {id(visit.block): visit for visit in visits}.items():
            subjects[key] = Subject(Numbering(block.selected, vectors, in_place=routine.in_place))
            starts[key] = self._append(engine.machine_code(subjects[key], block.code) + _RETURN)
        self._subject = subjects[id(star.block)]
        self.track = Track(calls=sum(visit.block is star.block for visit in visits))
        for side in range(2):
            starts[id(star.block)] = side * LONGEST_CODE
            self.track.code[side] = address + side * LONGEST_CODE
            self.track.run[side] = address + self._driver(visits, subjects, starts)
            self._install(side, self._machine_code(star.block.code))
        self.repeats = 1 + int(_RUN_TICKS / min(engine.sample(self.track, 1, 20)[0]))

    def _append(self, code: bytes) -> int:
        self._code.seek(start := self._code.tell() + -self._code.tell() % _LINE)
        self._code.write(code)
        return start

    def _jump(self, opcode: bytes, target: int) -> None:
        self._code.write(opcode + struct.pack("<i", target - self._code.tell() - len(opcode) - 4))

    def _driver(self, visits: Sequence[Visit], subjects: Mapping[int, Subject], starts: Mapping[int, int]) -> int:
        """A function that runs the scene as often as its argument says."""
        start = self._append(_ENTER + struct.pack("<Q", self._data.address))
        top = self._code.tell()
        for _, block, bases in visits:
            for base, register in subjects[id(block)].bases.items():
                self._code.write(_point(register, bases.get(base, CONSTANTS) - POOL_DISTANCE * (base == POOL)))
            self._jump(_CALL, starts[id(block)])
        self._jump(_AGAIN, top)
        self._code.write(_LEAVE)
        return start

    def _machine_code(self, placed: Sequence[Placed]) -> bytes:
        return self._engine.machine_code(self._subject, placed) + _RETURN

    def _install(self, side: int, code: bytes) -> None:
        self._code[side * LONGEST_CODE : side * LONGEST_CODE + len(code)] = code

    def speed_up(self, new: Sequence[Placed], old: Sequence[Placed], seconds: float) -> float:
        """Mostly the ratio of the quiet times, and partly that of neighbouring runs, however busy the core was."""
        times: tuple[list[float], list[float]] = [], []
        codes = [self._machine_code(placed) for placed in (new, old)]
        for turn in rounds(seconds):
            sides = turn % 2, 1 - turn % 2  # an address can be worth a cycle or two
            for side, code in zip(sides, codes, strict=True):
                self._install(side, code)
            sampled = self._engine.sample(self.track, self.repeats, 30)
            for own, side in zip(times, sides, strict=True):
                own.extend(sampled[side])
            time.sleep(0.001)
        ours, theirs = times
        paired = median(their / our for our, their in zip(ours, theirs, strict=True))
        return (2 * quiet(theirs) / quiet(ours) + paired) / 3
