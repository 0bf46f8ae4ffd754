"""The search in native/, compiled and loaded."""

import ctypes
from collections.abc import Sequence
from pathlib import Path

from ..descriptions.models import MULTIPLIERS, Core
from ..machine.instructions import Placed
from ..timing.native import Workshop
from .subject import INTS, MOST_OPERATIONS, STEP_INTS, Candidate, Subject, ints

_MOST_STEPS, _LONGEST_INSTRUCTION = 5 * MOST_OPERATIONS, 12
LONGEST_CODE = 1 << 19  # bytes of any block that the search can write
# The estimate's handicaps, and its charge for an instruction: beside a busy sibling thread, their count sets the pace.
_EXTRA_LATENCY, _EXTRA_MULTIPLY_LATENCY, _WINDOW_SHARE, STEP_CYCLES = 1, 2, 2, 0.15
_PORT_BITS = 31


class _Core(ctypes.Structure):
    _fields_ = (
        ("costs", INTS),
        *((name, ctypes.c_int) for name in ("width", "window", "forwarding")),
        ("step_cost", ctypes.c_double),
    )


class _Span(ctypes.Structure):
    _fields_ = (("start", ctypes.c_int), ("end", ctypes.c_int))


class Track(ctypes.Structure):
    _fields_ = (
        *((name, ctypes.c_size_t * 2) for name in ("run", "code")),
        *((name, ctypes.c_int) for name in ("calls", "turn_bits", "rounds")),
        *((name, ctypes.c_double) for name in ("step_cost", "least_gain", "heat")),
    )


def _handicapped(core: Core, units: Sequence[str]) -> _Core:
    """An addition can go to the most ports, and they are numbered in the order in which it should take them."""
    ports = list(dict.fromkeys(port for unit in ("add", *units) for port in core.units[unit].ports))

    def cost(unit: str) -> tuple[int, int, int]:
        own, extra = core.units[unit], _EXTRA_MULTIPLY_LATENCY if unit in MULTIPLIERS else _EXTRA_LATENCY
        mask = sum({1 << (ports.index(port) % _PORT_BITS) for port in own.ports})
        return mask, 0 if unit in ("load", "move") else own.latency + extra, own.cycles

    forwarding = core.units["store"].latency + core.units["load"].latency
    window = -(-core.window // _WINDOW_SHARE)
    return _Core(ints(map(cost, units)), core.issue_width, window, forwarding, STEP_CYCLES)


class Engine:
    def __init__(self, shop: Workshop) -> None:
        self._code = shop.load_folder(Path(__file__).with_name("native"))
        self._code.anneal.restype = ctypes.c_double
        self._steps = (ctypes.c_int * (STEP_INTS * _MOST_STEPS))()

    def machine_code(self, subject: Subject, placed: Sequence[Placed]) -> bytes:
        buffer = ctypes.create_string_buffer(_LONGEST_INSTRUCTION * len(placed))
        size = self._code.encode(subject.block, subject.steps(placed), len(placed), buffer)
        return buffer.raw[:size]

    def allocate(self, subject: Subject, candidate: Candidate) -> list[Placed]:
        """Empty if it needs too many spills."""
        return subject.placed(self._steps[: STEP_INTS * self._code.allocate(subject.block, candidate, self._steps)])

    def anneal(self, subject: Subject, core: Core, best: Candidate, turns: int, heat: float, seed: int) -> float:
        """Gives the estimate for what `best` has become. The same arguments give the same result."""
        cpu, zone = _handicapped(core, subject.units), _Span(0, len(subject.numbering.code))
        chance = ctypes.c_double(heat), ctypes.c_uint64(seed)
        return float(self._code.anneal(subject.block, ctypes.byref(cpu), best, zone, turns, *chance))

    def race(self, subject: Subject, core: Core, track: Track, best: Candidate, seconds: float, seed: int) -> int:
        """Gives the number of candidates that `best` has met."""
        cpu, limit = ctypes.byref(_handicapped(core, subject.units)), ctypes.c_double(seconds)
        return int(self._code.race(subject.block, cpu, ctypes.byref(track), best, limit, ctypes.c_uint64(seed)))

    def sample(self, track: Track, repeats: int, rounds: int) -> tuple[list[float], list[float]]:
        """The ticks of each side's scene, in each round."""
        times = (ctypes.c_double * (2 * rounds))()
        self._code.sample(ctypes.byref(track), repeats, rounds, times)
        return times[::2], times[1::2]
