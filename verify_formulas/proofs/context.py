"""What all parts of one walk share."""

from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from ..errors import ProofError
from ..formulas.domain import Domain
from ..formulas.tables import entry_size, multiples
from ..scalars.arithmetic import Arithmetic
from ..scalars.functions import Function
from ..scalars.nodes import Datum, Nodes
from .claims import Layout
from .points import BASE, Form
from .values import Values


def region_of_lane(region: str, lane: int) -> str:
    """Stands for the part of a region that a lane's `offset` argument leads to."""
    return f"{region} of lane {lane}"


class Offsets(NamedTuple):
    """The values that the low half of a word can have. If `lane` is set, that lane's `offset` argument is added."""

    function: Function
    lane: int | None

    def region_from(self, region: str) -> str:
        return region if self.lane is None else region_of_lane(region, self.lane)


@lru_cache(maxsize=8)
def _entries(name: str, data: bytes, domain: Domain) -> list[Form]:
    known, size = multiples(name, data, domain), entry_size(domain)
    try:
        return [Form.of(BASE, known[data[at : at + size]]) for at in range(0, len(data), size)]
    except KeyError:
        raise ProofError(f"the entries of {name} are not rows") from None


class Context:
    """The symbols and tables of one walk.

    Most contracts speak of each lane by itself, so one symbol can stand for every lane's own argument. Where points
    pass between lanes, the lanes are `joint`, and each lane's arguments get symbols of their own.
    """

    def __init__(
        self, layout: Layout, tables: Mapping[str, bytes], point_tables: Mapping[str, str], *, joint: bool
    ) -> None:
        self.layout, self.tables, self.point_tables, self.joint = layout, tables, point_tables, joint
        self.values, self.nodes, self.arithmetic = Values(self.layout.prime), Nodes(), Arithmetic()
        self.zero = Datum(self.nodes.constant(0))
        self.is_literal = False  # see Contract
        self.seen: Counter[str] = Counter()  # how often the walk has met each kind of claim and of formula

    def offsets(self, word: Datum | None) -> Offsets | None:
        """The table offsets that a word may hold, or None if they cannot be listed."""
        if word is None or (digit := self.arithmetic.digit(word.node)) is None:
            return None
        lane = None if digit.offset is None else word.home or 0
        return Offsets(digit.function, lane)

    def point_table(self, symbol: str) -> list[Form]:
        """Each entry of a constant table, as a multiple of B."""
        return _entries(self.point_tables[symbol], self.tables[symbol], self.layout.domain)

    def multiple(self, entry: int) -> int | None:
        """The k for which a little-endian number is some table's entry for k·B."""
        domain = self.layout.domain
        data = entry.to_bytes(entry_size(domain), "little")
        smallest_first = sorted(self.point_tables, key=lambda symbol: len(self.tables[symbol]))
        tables = (multiples(self.point_tables[symbol], self.tables[symbol], domain) for symbol in smallest_first)
        return next((each[data] for each in tables if data in each), None)
