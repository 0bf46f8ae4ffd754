"""A formula that no single block can hold, as a call for each step: with loops, powers, tests and bytes.

The audit follows the same steps in the same order, so none may be merged or left out here.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from zlib import crc32

from ..errors import GeneratorError
from ..formulas.field import exponent_chain
from ..formulas.graph import Formula, TracedStep
from ..formulas.roots import square_root
from ..ir.memory import Ref, Type
from ..ir.program import RowBit
from . import field
from .blocks import logic
from .calls import ROUTINES, apply_unclaimed
from .kernel import Definition, Kernel, Variant, computes

_LOGIC = {"copy": "a", "not": "~a", "and": "a & b", "or": "a | b", "xor": "a ^ b"}
_FACTS = {"is_zero": "zero", "is_odd": "odd", "is_reduced": "reduced"}


@cache
def _power(exponent: int) -> Definition:
    def power(k: Kernel) -> None:
        out = k.output("out", k.types.element)
        chain = exponent_chain("power", "power", "", exponent)
        apply_unclaimed(k, chain, k.input("a", k.types.element), out)

    power.__name__, power.__doc__ = f"power_{crc32(hex(exponent).encode()):08x}", f"out = a^{exponent:#x}."
    return computes("{out} = a power of {a}")(power)


@computes("{out} = the even root of {u}/{v}, or of a fixed multiple")
def root_of_ratio(k: Kernel) -> None:
    """out = the even root of u/v or, where that has none, of z·u/v. z is the least non-square."""
    out, u, v = k.output("out", k.types.element), k.input("u", k.types.element), k.input("v", k.types.element)
    apply_in_stages(k, square_root(k.field.radix.prime), [u, v], [out])


def _last_uses(steps: Sequence[TracedStep]) -> dict[str, int]:
    """The index of the last step that needs each name. A value from before a loop, if used in it, lasts to its end."""
    made: dict[str, int] = {}
    last: dict[str, int] = {}
    starts: list[int] = []
    for index, step in enumerate(steps):
        made.setdefault(step.target, index)
        last |= dict.fromkeys((step.target, *step.args), index)
        if step.op == "repeat":
            starts.append(index)
        elif step.op == "end":
            start = starts.pop()
            last |= {name: index for name, at in last.items() if made.get(name, -1) < start < at}
    return last


def apply_in_stages(k: Kernel, formula: Formula, inputs: Sequence[Ref], outputs: Sequence[Ref]) -> None:
    """No output may overlap an input."""
    sources, targets = (
        dict(zip(names, (leaf for place in places for leaf in place.leaves()), strict=True))
        for names, places in ((formula.input_names, inputs), (formula.output_names, outputs))
    )
    _Stager(k, formula.steps, sources, targets).run(iter(enumerate(formula.steps)))


class _Stager:
    def __init__(
        self, k: Kernel, steps: Sequence[TracedStep], sources: Mapping[str, Ref], targets: Mapping[str, Ref]
    ) -> None:
        self.k, self.steps, self.targets, self.where = k, steps, targets, dict(sources)
        self.last = _last_uses(steps)
        self.owned: list[str] = []
        self.spare: list[Ref] = []
        self.borrowed: list[Ref] = []  # for this step alone
        self.encoded: set[str] = set()
        self.facts = cache(lambda: k.local("facts", k.types.facts))

    def run(self, steps: Iterator[tuple[int, TracedStep]]) -> None:
        for index, step in steps:
            if step.op == "end":
                return
            if step.op == "repeat":
                with self.k.loop(step.times):
                    self.run(steps)
                continue
            self.step(step)
            self.spare += self.borrowed
            self.borrowed.clear()
            for name in [each for each in self.owned if self.last[each] <= index]:
                self.owned.remove(name)
                self.spare.append(self.where.pop(name))

    def step(self, step: TracedStep) -> None:
        k, types, prime = self.k, self.k.types, self.k.field.radix.prime
        if step.op == "copy" and step.args[0] in self.encoded:
            return
        names = ("0", *step.args) if step.op == "neg" else step.args
        args = [*map(self.operand, names)]
        if step.op == "to_bytes":
            self.write_bytes(step, *args)
        elif step.op == "copy" and args[0].type == types.encodings:
            self.where[step.target] = args[0]
        elif step.op in _LOGIC and args[0].type == types.vector:
            self.mask(step, _LOGIC[step.op], **dict(zip("ab", args, strict=False)))
        elif step.op == "sign":
            self.mask(step, "a", a=RowBit(types.rows_of(args[0]), self.sign_bit()))
        elif step.op in _FACTS:
            if step.op == "is_reduced":
                number = self.temporary(types.element)
                self.borrowed.append(number)
                k.call(field.from_bytes, number, args.pop())
                args.append(number)
            k.invoke(k.unit.routine(field.inspect), self.facts(), *args, step=str(step), roles=("facts", *names))
            self.mask(step, "a", a=self.facts()[_FACTS[step.op]])
        else:
            others = {"neg": field.sub, "number": field.from_bytes, "sqrt_ratio": root_of_ratio}
            exponent = {"power": step.times, "inverse": prime - 2}.get(step.op)
            routine = k.unit.routine(_power(exponent) if exponent else (ROUTINES | others)[step.op])
            out = self.destination(step.target, types.element)
            k.invoke(routine, out, *args, step=f"{step!s:.60}", roles=(step.target, *names))

    def mask(self, step: TracedStep, expression: str, **masks: Ref | RowBit) -> None:
        logic(self.k, self.destination(step.target, self.k.types.vector), expression, **masks)

    def sign_bit(self) -> int:
        bits = self.k.field.radix.prime_bits
        if bits == 8 * self.k.types.encoding_bytes:
            raise GeneratorError(f"a prime of {bits} bits leaves no bit of the bytes for a sign")
        return bits

    def write_bytes(self, step: TracedStep, element: Ref, sign: Ref | None = None) -> None:
        """Only an output can take bytes, by itself or as a copy."""
        self.encoded.add(step.target)
        copies = [each.target for each in self.steps if each.op == "copy" and each.args == (step.target,)]
        for name in (name for name in (step.target, *copies) if name in self.targets):
            field.write_canonical(self.k, self.targets[name], element, sign, self.sign_bit() if sign else None)

    def operand(self, name: str) -> Ref:
        """A constant is set up for each use, so that none takes room through a loop."""
        if name in self.where:
            return self.where[name]
        place = self.temporary(self.k.types.element)
        self.borrowed.append(place)
        routine = self.k.unit.routine(Variant(field.constant, name))
        self.k.invoke(routine, place, step=f"set up the constant {name}", roles=("constant",))
        return place

    def destination(self, name: str, type_: Type) -> Ref:
        if name in self.targets:
            self.where[name] = self.targets[name]
        elif name not in self.where:
            self.where[name] = self.temporary(type_)
            self.owned.append(name)
        return self.where[name]

    def temporary(self, type_: Type) -> Ref:
        for at, place in enumerate(self.spare):
            if place.type == type_:
                return self.spare.pop(at)
        return self.k.local("temporary", type_)
