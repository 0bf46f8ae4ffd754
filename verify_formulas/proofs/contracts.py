"""A contract for a kernel or a primitive, and the walk that holds the routine to it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..errors import ProofError, require
from ..formulas.shipped import CUSTOM
from ..machine.terms import WORD
from ..scalars.nodes import Node
from . import logic, verdicts
from .arguments import Arguments
from .context import Context
from .data import datum_at
from .effects import Region
from .members import Members
from .memory import Limbs, Memory, Pointer
from .points import Form
from .rows import number_name
from .summaries import QUADS
from .unit import Unit
from .values import Value
from .walk import Walk


@dataclass(frozen=True)
class Contract:
    """The types of a kernel's parameters, and a `check` of one symbolic call. `says` puts it into words."""

    says: str
    outputs: Mapping[str, Members]  # the parameters, in order
    inputs: Mapping[str, Members]
    check: Callable[["Call"], None] = lambda _: None
    complete: bool = True  # `check` pins its whole result down, so even its calls and loops are proved
    # Names for the points that members encode. Several names, such as "A R", share the lanes out among them.
    decodes: Mapping[str, tuple[str, int]] = field(default_factory=dict)
    decoder: Callable[["Call", str, int], Sequence[Any]] | None = None  # replaces Edwards decoding
    allows_quads: bool = False  # it may rest on blocks that spread one point over four lanes
    joint: bool = False  # it speaks of all lanes together, and not of each lane by itself
    lanes: tuple[int, ...] = ()  # if given, it promises points and scalars only in these lanes
    in_place: bool = False  # the output may be an input
    lemmas: tuple[str, ...] = ()  # mathematics that takes `check` to `says`
    is_literal: bool = False  # `check` follows a user's own text step by step, on bare field elements and not points
    order: tuple[str, ...] = ()  # of the parameters, unless the outputs come first

    @property
    def parameters(self) -> dict[str, Members]:
        both = {**self.outputs, **self.inputs}
        return {name: both[name] for name in self.order or both}

    @property
    def counts(self) -> tuple[str, ...]:
        """The parameters that follow those, and are numbers."""
        return ()


Walker = Callable[[Unit, Mapping[str, Region], Context], Walk]


class Start(NamedTuple):
    """Where a routine starts. One that is not exported is a primitive."""

    offset: int
    is_exported: bool = True


class Call:
    """One walk through a routine, on symbolic arguments. Making it proves the contract, or raises ProofError.

    The inputs are filled with symbols, the walk gives the memory on return, and each output must have its type. The
    contract then compares `after` with `before`. The inputs in `aliases` share the memory of the first parameter.
    """

    def __init__(self, unit: Unit, start: Start, contract: Contract, aliases: Sequence[str], walker: Walker) -> None:
        setup = unit.setup
        self.context = context = Context(setup.layout, setup.tables, setup.point_tables, joint=contract.joint)
        context.is_literal = contract.is_literal
        self.layout, self.values = context.layout, context.values
        self.lanes = contract.lanes or range(self.layout.lanes)
        parameters = contract.parameters
        self.arguments = arguments = Arguments(context, setup.bounds, parameters)
        self.region_of = {name: next(iter(parameters)) if name in aliases else name for name in parameters}
        regions = (arguments.regions(name, writable=name in contract.outputs) for name in parameters)
        self.walk = walker(unit, {name: region for each in regions for name, region in each}, context)
        self.latest, self.produced = self.walk.summaries.latest, self.walk.summaries.produced
        decoder = contract.decoder or Call.decoded
        for names, (parameter, member) in contract.decodes.items():
            forms, lanes = [Form.of(name) for name in names.split()], self.layout.lanes
            shares = [forms[lane * len(forms) // lanes] for lane in range(lanes)]
            self.walk.summaries.group.name_decoding(decoder(self, parameter, member), shares)
        self.entry = Memory()
        for name in contract.inputs:
            arguments.fill(self.entry, name, self.region_of[name])
        pointers = [Pointer(self.region_of[name], 0) for name in parameters]
        enter = self.walk.export if start.is_exported else self.walk.primitive
        self.exit = enter(start.offset, pointers, Memory(self.entry.regions))
        self.before = {name: self._members(self.entry, name) for name in contract.inputs}
        self.after = {name: self._members(self.exit, name) for name in contract.outputs}
        for name in contract.outputs:
            for index, (begin, _) in enumerate(arguments.extents[name]):
                fits = arguments.holds(self.exit, name, self.region_of[name], index)
                require(fits, f"what it leaves at offset {begin} of {name} is not proved to be what its type says")
        require(contract.allows_quads or not context.seen[QUADS], f"it may not rest on a {QUADS} formula")
        require(contract.is_literal or not context.seen[CUSTOM], f"it may not rest on a {CUSTOM} formula")
        contract.check(self)

    def _members(self, memory: Memory, name: str) -> list[Any]:
        extents = self.arguments.extents[name]
        return [memory.content(self.region_of[name], start, end - start) for start, end in extents]

    def words(self, name: str, member: int, lane: int, *, after: bool = False) -> list[Node]:
        """One lane's words of a member, as expressions over the arguments' words."""
        memory, nodes = self.exit if after else self.entry, []
        for offset in self.arguments.word_offsets(name, member, lane):
            datum = datum_at(memory, self.context.nodes, self.region_of[name], offset)
            node = datum.in_lane(lane) if datum else None
            if node is None or (node.own and self.context.joint):
                raise ProofError(f"the word at offset {offset} of {name} is not known from its own lane's arguments")
            nodes.append(node)
        return nodes

    def flag(self, name: str, member: int = 0) -> logic.Boolean:
        """The truth value of a `FLAG` that the routine is given."""
        offsets = range(*self.arguments.extents[name][member], WORD)
        return logic.variable(tuple(datum_at(self.entry, self.context.nodes, name, offset) for offset in offsets))

    def number(self, name: str, member: int = 0, bit: int = 0, *, big_endian: bool = False) -> object:
        """The name of a number in the caller's bytes, or of one of its bits."""
        first_bit = 8 * self.arguments.extents[name][member].start + bit
        return number_name(name, first_bit, self.arguments.number_size, big_endian=big_endian)

    def is_canonical(self, name: str, member: int) -> logic.Boolean:
        """Whether a number in the caller's bytes is below p, with no bit set above p's."""
        number, top = (self.number(name, member, bit) for bit in (0, self.layout.prime.bit_length()))
        return logic.conjunction([logic.variable(("reduced", number)), logic.negation(logic.variable(top))])

    @property
    def constants(self) -> dict[str, Value]:
        return {name: self.values.number(each.value) for name, each in self.layout.domain.constants.items()}

    def root_power(self, value: Value) -> Value:
        return (value.plain() ** ((self.layout.prime - 5) // 8)).plain()

    def decoded(self, name: str, member: int = 0) -> verdicts.Decoded:
        """The audit's own decoding of an Edwards point from the caller's bytes, for comparison with the kernel's."""
        number = self.number(name, member)
        above = range(self.layout.prime.bit_length(), self.layout.sign_bit + 1)
        *spare, sign = (logic.variable(self.number(name, member, bit)) for bit in above)
        reduced = logic.variable(("reduced", number))
        found = verdicts.decode(self.values, self.constants, self.values.atom(number), reduced=reduced, sign=sign)
        return found._replace(on_curve=logic.conjunction([found.on_curve, *map(logic.negation, spare)]))

    def given_to(self, kind: str) -> list[Any]:
        """What the last formula of a kind was given."""
        require(kind in self.latest, f"it must apply a proved {kind}, and does not")
        return self.latest[kind]

    def inputs_of(self, kind: str) -> list[Any]:
        """What the last formula of a kind was given, as field values and truth values."""
        return [each.value if isinstance(each, Limbs) else each.truth for each in self.given_to(kind)]


def prove_routine(unit: Unit, start: Start, contract: Contract, walker: Walker = Walk) -> list[Call]:
    """Walks the routine once for each way in which its arguments may overlap."""
    names = list(contract.inputs) if contract.in_place else []
    overlaps = [[], *([name] for name in names), *([names] if len(names) > 1 else [])]
    return [Call(unit, start, contract, aliases, walker) for aliases in overlaps]
