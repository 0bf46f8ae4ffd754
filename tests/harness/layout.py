"""A backend's limb layout, as edlanes_kernels.h declares it."""

import struct
from functools import cache
from typing import NamedTuple

from .driver import query, run_driver
from .paths import PROGRAMS


def words(data):
    return [word for (word,) in struct.iter_unpack("=Q", data)]


class Layout(NamedTuple):
    lanes: int
    positions: list
    bounds: list
    carry_bounds: list

    @property
    def element_size(self):
        return 8 * self.lanes * len(self.positions)

    def value(self, limbs):
        return sum(limb << position for limb, position in zip(limbs, self.positions, strict=True))

    def limbs(self, value):
        ends = [*self.positions[1:], value.bit_length()]
        return [(value % (1 << end)) >> start for start, end in zip(self.positions, ends, strict=True)]

    def groups(self, values):
        """The values in lists of one a lane. The last list is filled up from the start."""
        starts = range(0, len(values), self.lanes)
        return [[values[(start + lane) % len(values)] for lane in range(self.lanes)] for start in starts]

    def pack(self, group):
        flat = [limb for row in zip(*group, strict=True) for limb in row]
        return struct.pack(f"={len(flat)}Q", *flat)

    def unpack(self, data):
        return [words(data)[lane :: self.lanes] for lane in range(self.lanes)]


@cache
def layout_of(backend):
    """Reading the macros runs no kernel, so this needs no emulator."""
    (reply,) = run_driver(PROGRAMS / "driver_gas", [query("layout", backend, 1024)])
    lanes, limbs, *rows = words(reply.output)
    return Layout(lanes, *(rows[n * limbs : (n + 1) * limbs] for n in range(3)))
