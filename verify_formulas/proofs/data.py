"""Code outside the claimed blocks, such as the recoding of a scalar: what it stores and tests.

Each word becomes a `Node`, an exact expression in the kernel's arguments. A word that cannot be expressed becomes a new
unknown, about which nothing can be proved.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping

from ..machine.state import Vector
from ..machine.terms import CONCRETE, OR, WORD, Term
from ..scalars.nodes import Datum, Node, Nodes, unknown, zero_parts
from .memory import Memory, Pointer


class Reader:
    """Reads one run's terms, with memory as it is on entry."""

    def __init__(
        self, nodes: Nodes, lanes: int, memory: Memory, tables: Mapping[str, bytes], scalars: Callable[[Term], object]
    ) -> None:
        self._nodes, self._lanes, self._memory, self._tables, self._scalars = nodes, lanes, memory, tables, scalars
        self._known: dict[int | None, dict[Term, Datum]] = {}
        self._alike = True  # each vector that was read so far is one node, in its lanes' own meanings

    def word(self, vector: Vector, lane: int) -> Datum:
        """One lane of a vector.

        While every vector that was read holds the same node in all lanes, each about its own lane's arguments, the same
        operations give the same node in all lanes. Lane 0 is then evaluated for all of them.
        """
        if isinstance(vector, tuple):
            return self._evaluate(vector[lane], None)
        node, home = first = self._evaluate(vector, 0)
        if not self._alike:
            return self._evaluate(vector, lane)
        return first if home is None else Datum(node, lane)

    def zeros(self, test: Term) -> frozenset[Datum]:
        """Words that are zero wherever the term is."""
        words = (self._evaluate(each, None) for each in _or_operands(test))
        return frozenset(
            Datum(part, home if part.own else None)
            for node, home in words
            for part, shift in zero_parts(node)
            if not shift
        )

    def _load(self, base: Term, offset: int) -> Datum:
        at = self._scalars(base)
        if isinstance(at, Pointer) and not at.choices:
            start = at.offset + offset
            data = self._tables.get(at.region, b"")
            if 0 <= start <= len(data) - WORD:
                return Datum(self._nodes.constant(int.from_bytes(data[start : start + WORD], "little")))
            if found := datum_at(self._memory, self._nodes, at.region, start):
                found.node.stored = True
                return found
        return Datum(unknown())

    def _leaf(self, term: Term, lane: int | None) -> Datum:
        if term.operation == "lane":
            self._alike &= lane is None
            return self.word(term.arguments[0], term.number)
        if term.operation == "load":
            found = self._load(term.arguments[0], term.number)
            self._alike &= lane is None or found.home is None
            return found
        if term.operation == "column":
            assert lane is not None
            places = range(self._lanes) if lane == 0 else [lane]
            first, *others = (self._load(term.arguments[0], term.number + WORD * each) for each in places)
            own = first.home is not None
            self._alike &= first.home in (None, lane) and all(
                each == (first.node, place if own else None) for place, each in enumerate(others, 1)
            )
            return first
        if isinstance(value := self._scalars(term), int):
            return Datum(self._nodes.constant(value))
        return Datum(unknown(own=lane is not None), lane)

    def _evaluate(self, root: Term, lane: int | None) -> Datum:
        known, stack = self._known.setdefault(lane, {}), [root]
        while stack:
            term = stack[-1]
            if term in known:
                stack.pop()
            elif term.operation not in CONCRETE:
                known[term] = self._leaf(term, lane)
            elif missing := [each for each in term.arguments if each not in known]:
                stack += missing
            else:
                known[term] = self._operate(term, [known[each] for each in term.arguments], lane)
        return known[root]

    def _operate(self, term: Term, operands: list[Datum], lane: int | None) -> Datum:
        """A node can speak of only one lane's own arguments, so a mix of two lanes' words is unknown."""
        homes = {home for _, home in operands if home is not None}
        if len(homes) > 1:
            return Datum(unknown(own=lane is not None), lane)
        node = self._nodes.make(term.operation, [node for node, _ in operands], term.number)
        return Datum(node, homes.pop() if node.own else None)


def _or_operands(root: Term) -> Iterator[Term]:
    """The leaves of a tree of ORs. If the root is zero, so is each of them."""
    stack, seen = [root], {root}
    while stack:
        term = stack.pop()
        if (term.operation, term.number, len(term.arguments)) == ("logic", OR, 2):
            stack += set(term.arguments) - seen
            seen.update(term.arguments)
        else:
            yield term


def datum_at(memory: Memory, nodes: Nodes, region: str, offset: int) -> Datum | None:
    value = memory.word(region, offset)
    return Datum(nodes.constant(value)) if isinstance(value, int) else value


def in_own_lanes(words: Iterable[Datum | None], *, joint: bool) -> tuple[Node | None, ...]:
    """Each lane's node, or None where its word comes from another lane's arguments.

    Where the lanes are joint, a node that is relative to its lane has no meaning, and gives None too.
    """
    return tuple(
        None if each is None or (joint and each.node.own) else each.in_lane(lane) for lane, each in enumerate(words)
    )
