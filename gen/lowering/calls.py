"""A formula as a sequence of calls to the field routines: small code, for everything outside the hot loops."""

from collections.abc import Sequence
from typing import NamedTuple

from ..errors import GeneratorError
from ..formulas.field import inversion
from ..formulas.graph import Formula, TracedStep
from ..ir.memory import Array, Element, Ref
from ..ir.paths import name_of
from . import field
from .blocks import claim_of, fuse
from .butterflies import Butterfly, with_butterflies
from .kernel import Definition, Kernel, Variant, computes

ROUTINES: dict[str, Definition] = {
    "add": field.add,
    "sub": field.sub,
    "mul": field.mul,
    "square": field.sqr,
    "select": field.select,
    "copy": field.copy,
}


def apply(k: Kernel, formula: Formula, inputs: Sequence[Ref], outputs: Sequence[Ref]) -> None:
    """An output may be the same place as an input."""
    _apply(k, formula, inputs, outputs, hot=False)


def _apply(k: Kernel, formula: Formula, inputs: Sequence[Ref], outputs: Sequence[Ref], *, hot: bool) -> None:
    for step in formula.steps:
        if step.op not in (*ROUTINES, "neg"):
            raise GeneratorError(f"{formula.name} has the step {step}, which no field routine does; fuse the formula")
    steps = with_butterflies(formula) if hot else formula.steps
    claim = claim_of(formula, inputs, outputs)
    sources, targets = ({name: [place] for name, place in side.items() if isinstance(place, Ref)}
                        for side in (claim.inputs, claim.outputs))  # fmt: skip
    with k.region(formula.name, claim), k.scope():
        _Caller(k, steps, 1, sources, targets, hot=hot).run()


def apply_hot(k: Kernel, formula: Formula, inputs: Sequence[Ref], outputs: Sequence[Ref]) -> None:
    (fuse if k.unit.choices.inline else apply)(k, formula, inputs, outputs)


def apply_products(k: Kernel, formula: Formula, inputs: Sequence[Ref], outputs: Sequence[Ref]) -> None:
    """For a hot formula that is mostly products of its inputs, and the sums and differences of those.

    Calls then cost no extra carry, and keep a loop of point operations within the CPU's cache of decoded
    instructions. Any other step is an ordinary call, and an output may be the same place as an input.
    """
    if k.unit.choices.share_products:
        _apply(k, formula, inputs, outputs, hot=True)
    else:
        apply_hot(k, formula, inputs, outputs)


def apply_chain(k: Kernel, chain: Formula, bases: Ref, powers: Ref) -> None:
    """An exponent chain on each element of an array, side by side."""
    claims = [claim_of(chain, [base], [power]) for base, power in zip(bases.parts(), powers.parts(), strict=True)]
    with k.region(chain.name, *claims), k.scope():
        _Caller(k, chain.steps, len(claims), {"a": list(bases.parts())}, {"r": list(powers.parts())}).run()


def apply_unclaimed(k: Kernel, chain: Formula, base: Ref, power: Ref) -> None:
    """An exponent chain that has no formula of its own. The audit adds up the exponents of its calls."""
    _Caller(k, chain.steps, 1, {"a": [base]}, {"r": [power]}).run()


@computes("{out} = 1/{a}")
def invert(k: Kernel) -> None:
    """out = 1/a, and 0 where a is 0."""
    k.routine.in_place = True  # the chain writes its result last
    out = k.output("out", k.types.element)
    apply(k, inversion(k.field.radix.prime), [k.input("a", k.types.element)], [out])


Cells = list[Ref]  # where one name is, for each of the ways


class Named(NamedTuple):
    """An argument of a call, and the formula's name for it."""

    name: str
    cells: Cells


class _Caller:
    """Makes the calls for some steps. With several `ways`, each step is done for so many elements in turn."""

    def __init__(
        self,
        k: Kernel,
        steps: Sequence[TracedStep | Butterfly],
        ways: int,
        sources: dict[str, Cells],
        targets: dict[str, Cells],
        *,
        hot: bool = False,
    ) -> None:
        self.k, self.ways, self.hot = k, ways, hot
        self.steps = [
            TracedStep(step.target, "sub", ("0", *step.args))
            if isinstance(step, TracedStep) and step.op == "neg"
            else step
            for step in steps
        ]
        self.where = dict(sources)
        self.bases = sources.get("a", [])  # what tells the ways of a chain apart
        self.targets = {name: [cell.view(k.types.element) for cell in cells] for name, cells in targets.items()}
        self.owned: set[str] = set()  # the names that live in temporaries
        self.spare: list[Cells] = []  # temporaries to use again

    def run(self) -> None:
        for index, step in enumerate(self.steps):
            later = {name for each in self.steps[index + 1 :] for name in each.args}
            if isinstance(step, Butterfly):
                self.butterfly(step, later)
            else:
                self.step(step, later)
        for name, cells in self.targets.items():
            if self.where[name] != cells:
                self.each(field.copy, f"copy {name} to its place", Named(name, cells), Named(name, self.where[name]))

    def step(self, step: TracedStep, later: set[str]) -> None:
        if step.op == "copy" and step.args[0] not in self.where:
            result = Named(step.target, self.destination(step.target, later))
            self.each(Variant(field.constant, step.args[0]), str(step), result)
            return
        args = [Named(name, self.operand(name)) for name in step.args]
        for name in sorted(self.owned - later - self.targets.keys()):
            self.owned.remove(name)
            self.spare.append(self.where.pop(name))
        result = Named(step.target, self.destination(step.target, later))
        if step.op == "copy" and result.cells == args[0].cells:
            return
        if step.times > 1:
            self.square(result, args[0], step.times)
        else:
            places = [(cells[0].base, cells[0].offset) for _, cells in (result, *args)]
            apart = self.hot and step.op == "mul" and places[0] not in places[1:]
            self.each(field.product if apart else ROUTINES[step.op], str(step), result, *args)

    def butterfly(self, step: Butterfly, later: set[str]) -> None:
        """The first factor of each product may be a negated element, with no carry. No result overwrites a factor."""
        args = [Named(name, self.destination(name, {*later, *step.args})) for name in (step.plus, step.minus)]
        for *first, last in (step.left, step.right):
            args += [Named(name, self.factor(name)) for name in first]
            args.append(Named(last, self.operand(last)))
        left = "*".join(step.left if len(step.left) == 2 else ("2", *step.left))
        right = "*".join(step.right)
        says = f"{step.plus} = {left}+{right}, {step.minus} = {left}-{right}"
        self.each(field.butterfly if len(step.left) == 2 else field.mixed_butterfly, says, *args)

    def factor(self, name: str) -> Cells:
        negated, cells = self.k.types.negated, self.where[name]
        return [cell.view(negated) for cell in (cells if cells[0].type == negated else self.operand(name))]

    def square(self, result: Named, source: Named, times: int) -> None:
        """The loop squares in place, `unroll` times a round. Single squarings first move the value and do the rest."""
        unroll = field.squarings_a_round(self.k, self.ways)
        rounds = (times - (result.cells != source.cells)) // unroll
        for _ in range(times - rounds * unroll):
            self.each(field.sqr, f"{result.name} = {source.name}^2", result, source)
            source = result
        if rounds:
            together = result.cells[0].view(Array(self.k.types.element, self.ways))
            says = f"{result.name} = {source.name}^(2^{rounds * unroll})"
            if self.ways > 1:
                says += f", for all {self.ways}"
            routine = self.k.unit.routine(Variant(field.square_repeatedly, self.ways))
            self.k.invoke(routine, together, rounds, step=says, roles=(source.name, f"rounds of {unroll}"))

    def operand(self, name: str) -> Cells:
        """Makes a constant, or carries an input, the first time that it is used."""
        if name not in self.where:
            self.each(Variant(field.constant, name), f"set up the constant {name}", Named(name, self.temporary(name)))
        cells = self.where[name]
        if isinstance(cells[0].type, Element) and cells[0].type != self.k.types.element:
            loose = Named(name, [cell.view(self.k.types.loose) for cell in cells])
            self.each(field.carry, f"carry the limbs of {name}", Named(name, self.temporary(name)), loose)
        return self.where[name]

    def destination(self, name: str, later: set[str]) -> Cells:
        """The output's own place, unless an input that is still needed lives there."""
        needed = {(self.where[each][0].base, self.where[each][0].offset) for each in later & self.where.keys()}
        cells = self.targets.get(name)
        if not cells or (cells[0].base, cells[0].offset) in needed:
            return self.temporary(name)
        self.where[name] = cells
        return cells

    def temporary(self, name: str) -> Cells:
        if not self.spare:
            element = self.k.types.element
            local = self.k.local("temporary", Array(element, self.ways) if self.ways > 1 else element)
            self.spare.append(list(local.leaves()))
        self.owned.add(name)
        self.where[name] = self.spare.pop()
        return self.where[name]

    def each(self, definition: Definition, says: str, *operands: Named) -> None:
        roles, cells = zip(*operands, strict=True)
        for way, args in enumerate(zip(*cells, strict=True)):
            step = says + f", for {name_of(self.bases[way])}" if self.ways > 1 else says
            self.k.invoke(self.k.unit.routine(definition), *args, step=step, roles=roles)
