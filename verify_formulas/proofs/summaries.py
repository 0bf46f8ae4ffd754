"""Applies proved claims to memory. This is where bounds chain: each input must hold limbs within its claim's bounds."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cache, lru_cache, partial
from typing import NamedTuple

from ..errors import ProofError, require
from ..formulas.shipped import Formula
from ..machine.terms import WORD, XOR
from ..scalars.functions import apply
from ..scalars.nodes import Datum, Node
from . import logic
from .blocks import Findings
from .claims import QUAD, Bounds, Claim, Packed, Place, Span, Vectors
from .context import Context
from .data import datum_at, in_own_lanes
from .group import Group
from .logic import Boolean
from .memory import BigEndian, Encoding, Limbs, Mask, Memory, Operand, Pointer, Role
from .points import Point
from .rows import Resolve, Rows
from .values import Value

QUADS = "quad"
_FORGOTTEN_DEGREE = 64  # a sequence of calls is checked on inputs of at most this degree
# After a few uses of these kinds, their outputs become new unknowns, which is faster and only loses knowledge.
# Contracts judge a long sum by its form, and not by its coordinates.
_HOT = {
    "montgomery-ladder",
    *(f"{shape}-{it}" for shape in ("edwards", "quartic") for it in ("add", "double", "convert")),
}


@lru_cache(maxsize=256)
def within(bounds: Bounds, limits: Bounds) -> bool:
    return all(bound <= limit for bound, limit in zip(bounds, limits, strict=True))


class Promise(NamedTuple):
    """One output of a sequence of calls."""

    name: str
    at: Pointer
    place: Vectors
    wanted: Value  # what the calls must leave there
    limbs: Limbs  # what later code may then assume of it


@dataclass(frozen=True, eq=False)
class Opened:
    """A sequence of calls that has begun."""

    span: Span
    outputs: list[Promise]
    scratch: set[Pointer]  # where proved blocks have written since


class Summaries:
    def __init__(self, context: Context, formulas: Mapping[str, Formula]) -> None:
        self.context, self.formulas = context, formulas
        self.layout, self.values, self.seen = context.layout, context.values, context.seen
        self.latest: dict[str, list[Operand]] = {}  # the inputs of the last formula of each kind
        self.produced: dict[str, list[Limbs]] = {}  # and its outputs
        self.rows, self.group = Rows(context), Group(self.layout, self.values, context.nodes)

    def read(self, memory: Memory, resolve: Resolve, name: str, place: Place) -> Operand:
        """What a block's input holds. It must be known, and within the bounds that the block was proved for."""
        if isinstance(place, Vectors):
            found = self._vectors(memory, resolve(place.address), place)
        else:
            found = self.rows.read(memory, resolve, place)
        if found is None:
            raise ProofError(f"nothing that is proved has set its input {name}")
        if isinstance(found, Limbs) and not within(found.bounds, place.bounds or ()):
            raise ProofError(f"its input {name} may be past the bounds that it was proved for")
        return found

    def _vectors(self, memory: Memory, at: Pointer, place: Vectors) -> Operand | None:
        """An element must fill its cell exactly. A mask may also be the top bits of plain words."""
        cell = memory.cell(at.region, at.offset, size := place.size(self.layout.lanes))
        if cell is None:
            return None
        content, exact = cell.content, cell.end - cell.start == size
        if place.bounds:
            return self._lane(content, place.lane) if exact and isinstance(content, Limbs) else None
        if exact and isinstance(content, Mask):
            return content
        offsets = range(at.offset, at.offset + size, WORD)
        data = tuple(datum_at(memory, self.context.nodes, at.region, offset) for offset in offsets)
        return None if None in data else Mask(logic.variable(data), False, in_own_lanes(data, joint=self.context.joint))

    def _lane(self, limbs: Limbs, lane: int | None) -> Limbs | None:
        """An element as a block sees it: in all lanes, or if `lane` is given, in that lane of each quad.

        A block that knows nothing of quads may read an element that only their first lanes hold. Its point is then
        known in those lanes alone.
        """
        if not limbs.parts:
            if lane is None:
                return limbs
            role = limbs.role and limbs.role._replace(point=self.group.in_lane(limbs.role.point, lane))
            shared = limbs.value.residue in self.values.shared
            return Limbs(limbs.value if shared else self.values.fresh(), limbs.bounds, role)
        if lane is not None:
            return limbs.parts.get(lane)
        if (first := limbs.parts.get(0)) is None or len(limbs.parts) > 1:
            return None
        role = first.role and first.role._replace(point=self.group.in_first_lanes(first.role.point))
        return replace(first, role=role)

    def _same_sign(self, first: Node | None, second: Node | None) -> bool:
        """Whether two words have the same top bit for all inputs."""
        if first is None or second is None or first is second:
            return first is not None and first is second
        functions = [self.context.arithmetic.function(each) for each in (first, second)]
        difference = functions[0] and functions[1] and apply("logic", XOR, [functions[0], functions[1]])
        return difference is not None and not difference.results.high >> 63

    def _check_quads(self, inputs: Mapping[str, Operand]) -> None:
        """A block on quads was proved for masks that are the same in all four lanes."""
        self.seen[QUADS] += 1
        for words in (each.words for each in inputs.values() if isinstance(each, Mask)):
            shared = all(self._same_sign(word, words[lane - lane % QUAD]) for lane, word in enumerate(words))
            require(words and shared, "the lanes of a quad may differ in their mask")

    def _evaluate(self, formula: Formula, inputs: Mapping[str, Operand]) -> dict[str, Value]:
        given = {name: it.value if isinstance(it, Limbs) else self.values.mask(it.truth) for name, it in inputs.items()}
        return formula.evaluate(given, self.values.number)

    def _formula(
        self, claim: Claim, inputs: Mapping[str, Operand], values: Mapping[str, Value] | None = None
    ) -> dict[str, Limbs]:
        """The outputs of a proved formula: each one's value, its bounds, and the point that it is a coordinate of.

        The formula's proof also shows that a point's denominators are not zero, which is noted for a later inversion.
        """
        formula = self.formulas[claim.what]
        self.seen[formula.kind] += 1
        if claim.width > 1:
            self._check_quads(inputs)
        elif self.context.is_literal:
            values = values or self._evaluate(formula, inputs)
            return {name: Limbs(value, claim.outputs[name].bounds or ()) for name, value in values.items()}
        # A value speaks of every lane, and a quad's formula only of the lanes that it names.
        if claim.width > 1 or (self.seen[formula.kind] > 3 and formula.kind in _HOT):
            values = {name: self.values.fresh() for name in formula.output_names}
        values = values or self._evaluate(formula, inputs)
        operands = self.latest[formula.kind] = [inputs[name] for name in formula.input_names]
        results = {}
        for slot, point in zip(formula.outputs, self.group.results(formula, inputs, values, claim), strict=True):
            for index, name in enumerate(slot.names):
                role = Role(point, slot.system, index) if point else None
                if formula.kind == "field-copy" and isinstance(operands[0], Limbs):
                    role = operands[0].role
                results[name] = Limbs(values[name], claim.outputs[name].bounds or (), role)
            if point and None not in point.forms and claim.width == 1:
                scaled_sets = self.layout.systems[slot.system].scaled_sets
                self.values.nonzero.update(values[slot.names[each[-1]]].residue for each in scaled_sets)
        self.produced[formula.kind] = [*results.values()]
        self._note_units(formula.kind, [each.value for each in operands if isinstance(each, Limbs)], values)
        return results

    def _note_units(self, kind: str, inputs: list[Value], outputs: Mapping[str, Value]) -> None:
        """A product of nonzero elements is nonzero, and for a nonzero x, x^(p - 2) is its inverse."""
        if kind == "field-mul" and all(each.residue in self.values.nonzero for each in inputs):
            self.values.nonzero.update(each.residue for each in outputs.values())
        elif kind == "power-invert":
            self.values.note_inversion(inputs[0], *outputs.values())

    def outputs(self, memory: Memory, resolve: Resolve, claim: Claim, findings: Findings) -> Mapping[str, object]:
        """What a proved block leaves in its outputs, given memory on entry."""
        self.rows.forget()
        inputs = {name: self.read(memory, resolve, name, place) for name, place in claim.inputs.items()}
        first = next(iter(inputs.values()), None)
        if claim.kind == "formula":
            results = self._formula(claim, inputs)
            if isinstance(first, Limbs) and first.number:
                for name in results.keys() - findings.changed:
                    results[name] = replace(results[name], number=first.number)
            return results
        self.seen[claim.kind] += 1
        masks = {name: each.truth for name, each in inputs.items() if isinstance(each, Mask)}
        truths: Mapping[str, Boolean]
        if claim.kind == "logic":
            truth = logic.evaluate(claim.what, masks)
            truths = {"r": logic.abbreviated(truth) if self.context.is_literal else truth}
        else:
            element = inputs["a"]
            assert isinstance(element, Limbs)
            shift = self.layout.shift_in(claim.inputs["a"])
            total = element.value * (1 << shift) if shift else element.value  # what the limbs add up to
            if claim.kind == "canonical":
                place = claim.outputs["r"]
                assert isinstance(place, Packed)
                kind = BigEndian if place.reversed_bytes else Encoding
                return {"r": kind(total, masks.get("sign", logic.FALSE))}
            reduced = logic.variable(("reduced", element.number or element))
            truths = {"zero": self.values.zero(total), "odd": self.values.odd(total), "reduced": reduced}
        return {name: Mask(truths[name], name not in findings.narrow) for name in claim.outputs}

    def prepare(self, memory: Memory, resolve: Resolve, results: Mapping[Place, object]) -> list[Callable[[], None]]:
        """Works out, from memory on entry, where a block's results go. Call what it returns to store them."""
        stores: list[Callable[[], None]] = []
        rows: dict[object, dict[Packed, Limbs]] = defaultdict(dict)
        for place, content in self._gathered(results).items():
            at = resolve(place.address)
            if isinstance(place, Vectors):
                end = at.offset + place.size(self.layout.lanes)
                stores.append(partial(memory.store, at.region, at.offset, end, content))
            elif isinstance(content, Limbs):
                rows[place.address, place.stride, place.offsets, place.step][place] = content
            else:
                require(place.offsets is None and place.step == WORD, "its bytes are not in plain rows")
                end = at.offset + place.stride * self.layout.lanes
                stores.append(partial(memory.store, at.region, at.offset, end, content))
        return stores + [self.rows.write(memory, resolve, each) for each in rows.values()]

    def _gathered(self, results: Mapping[Place, object]) -> dict[Place, object]:
        """The results, with those that go into the lanes of one quad joined into one element."""
        gathered: dict[Place, object] = {}
        quads: dict[Place, dict[int, Limbs]] = defaultdict(dict)
        for place, content in results.items():
            if place.lane is None or not isinstance(content, Limbs):
                gathered[place] = content
            else:
                whole = replace(place, lane=None)
                quads[whole][place.lane] = content
                gathered[whole] = Limbs(self.values.fresh(), content.bounds, parts=quads[whole])
        return gathered

    def _put(self, memory: Memory, at: Pointer, limbs: Limbs) -> None:
        memory.store(at.region, at.offset, at.offset + self.layout.element_size, limbs)

    def open(self, memory: Memory, resolve: Resolve, span: Span) -> Opened:
        """Begins a sequence of calls that is claimed to compute a formula, and works out what it must leave.

        The walk then goes through the calls, and `close` compares. An input of high degree is first replaced by a new
        unknown, so that the comparison stays within the limit on degrees. What holds for any value holds for that input
        too.
        """
        outputs = []
        for claim in span.claims:
            for name, place in claim.inputs.items():
                if isinstance(place, Vectors) and isinstance(old := self.read(memory, resolve, name, place), Limbs):
                    value = old.value.plain() if old.value.degree <= _FORGOTTEN_DEGREE else self.values.fresh()
                    self._put(memory, resolve(place.address), Limbs(value, old.bounds, old.role, old.number))
            inputs = {name: self.read(memory, resolve, name, place) for name, place in claim.inputs.items()}
            wanted = self._evaluate(self.formulas[claim.what], inputs)
            plain = {name: value.plain() for name, value in wanted.items()}
            for name, limbs in self._formula(claim, inputs, plain).items():
                place = claim.outputs[name]
                assert isinstance(place, Vectors)
                outputs.append(Promise(name, resolve(place.address), place, wanted[name], limbs))
        return Opened(span, outputs, set())

    def close(self, memory: Memory, opened: Opened) -> None:
        """Checks the outputs. Whatever else the calls wrote was scratch, and later code may not rely on it."""
        results = []
        for name, at, place, wanted, limbs in opened.outputs:
            got = self._vectors(memory, at, place)
            if not isinstance(got, Limbs) or got.value.residue != wanted.residue:
                raise ProofError(f"{name} is not what the formula says")
            require(within(got.bounds, limbs.bounds), f"{name} may be past its bounds")
            results.append((at, replace(limbs, bounds=got.bounds)))
        for at in opened.scratch:
            memory.store(at.region, at.offset, at.offset + WORD)
        for at, limbs in results:
            self._put(memory, at, limbs)

    def merger(self, *zeros: frozenset[Datum]) -> Callable[[object, object], object]:
        """Gives the function that merges a cell in which two paths differ. `zeros` has the words that are zero on each.

        The merged element has an unknown value and the larger bounds. It keeps a point only if `Group.either` finds
        one.
        """

        @cache
        def either(*points: Point) -> Point:
            return self.group.either(points, zeros)

        def merge(first: object, second: object) -> Limbs | None:
            if not (isinstance(first, Limbs) and isinstance(second, Limbs)):
                return None
            role = None
            if first.role and second.role and first.role.label == second.role.label:
                role = first.role._replace(point=either(first.role.point, second.role.point))
            pairs = {lane: merge(part, (second.parts or {}).get(lane)) for lane, part in (first.parts or {}).items()}
            parts = {lane: part for lane, part in pairs.items() if part}
            return Limbs(self.values.fresh(), tuple(map(max, first.bounds, second.bounds)), role, parts=parts or None)

        return merge
