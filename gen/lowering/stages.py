"""A formula that no single block can hold, as a call for each step: with loops, powers, tests and bytes.

The audit follows the same steps in the same order, so none may be merged or left out here.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from zlib import crc32

from ..errors import GeneratorError
from ..formulas.field import exponent_chain
from ..formulas.graph import Formula, Operand, TracedStep
from ..formulas.operands import LONE
from ..formulas.roots import square_root
from ..ir.memory import Array, Ref, Struct, Type
from ..ir.program import RowBit
from . import field
from .blocks import fuse, logic
from .calls import ROUTINES, apply_unclaimed
from .kernel import Definition, Kernel, Variant, computes
from .temporaries import Temporaries

LABEL_START = "own_"  # so that a user's routine never has the label of one of edlanes's
_LOGIC = {"copy": "a", "not": "~a", "and": "a & b", "or": "a | b", "xor": "a ^ b"}
_FACTS = {"is_zero": "zero", "is_odd": "odd"}
_WRITERS = ("to_bytes", "to_big_endian")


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


def _type(k: Kernel, operand: Operand) -> Type:
    if operand.system in LONE:
        lone: dict[str, Type] = {"mask": k.types.vector, "element": k.types.element, "bytes": k.types.encodings}
        return lone[operand.system]
    return Struct(operand.system.replace("-", "_"), tuple((name, k.types.element) for name in operand.members))


@cache
def own_routine(formula: Formula) -> Definition:
    """A user's formula, with a pointer for each operand and the outputs first. It is one block if it fits."""

    def define(k: Kernel) -> None:
        outputs = [k.output(f"out_{each.title}", _type(k, each)) for each in formula.outputs]
        inputs = [k.input(f"in_{each.title}", _type(k, each)) for each in formula.inputs]
        (fuse if formula.is_one_block else apply_in_stages)(k, formula, inputs, outputs)

    define.__name__, define.__doc__ = LABEL_START + formula.name, formula.doc
    return define


def apply_in_stages(k: Kernel, formula: Formula, inputs: Sequence[Ref], outputs: Sequence[Ref]) -> None:
    """No output may overlap an input."""
    sources, targets = (
        dict(zip(names, (leaf for place in places for leaf in place.leaves()), strict=True))
        for names, places in ((formula.input_names, inputs), (formula.output_names, outputs))
    )
    _Stager(k, formula.steps, sources, targets).run(iter(enumerate(formula.steps)))


def _bits_of_loop(steps: Sequence[TracedStep]) -> Iterator[TracedStep]:
    """Given the steps after a loop's start: those that read another bit in each of its rounds."""
    depth = 0
    for step in steps:
        depth += {"repeat": 1, "end": -1}.get(step.op, 0)
        if depth < 0:
            return
        if not depth and step.op == "bit" and step.numbers[1]:
            yield step


class _Stager:
    def __init__(
        self, k: Kernel, steps: Sequence[TracedStep], sources: Mapping[str, Ref], targets: Mapping[str, Ref]
    ) -> None:
        self.k, self.steps, self.targets = k, steps, targets
        self.places = Temporaries(k, steps, sources)
        self.encoded: set[str] = set()
        self.big_endian: set[str] = set()
        self.facts = cache(lambda: k.local("facts", k.types.facts))

    def run(self, steps: Iterator[tuple[int, TracedStep]]) -> None:
        for index, step in steps:
            if step.op == "end":
                return
            if step.op == "repeat":
                self.loop(step.times, [*_bits_of_loop(self.steps[index + 1 :])], steps)
            else:
                self.step(step)
                self.places.release(index)

    def loop(self, count: int, bits: Sequence[TracedStep], steps: Iterator[tuple[int, TracedStep]]) -> None:
        """The bits of all rounds become masks beforehand, and a pointer moves through those."""
        k, pointer = self.k, None
        if bits:
            masks = k.local("bits", Array(Array(k.types.vector, len(bits)), count))
            with k.block("the bits of each round"):
                for number, row in enumerate(masks.parts()):
                    for step, place in zip(bits, row.parts(), strict=True):
                        self.bit(place, step, number)
            pointer = k.pointer("bits", masks[0])
            self.places.where.update(zip((step.target for step in bits), pointer.parts(), strict=True))
        with k.loop(count):
            self.run(steps)
            if pointer:
                k.between_rounds()
                k.advance(pointer)

    def bit(self, out: Ref, step: TracedStep, round_: int) -> None:
        (first, stride, count), (name,) = step.numbers, step.args
        if count > (size := 8 * self.bytes_in(name)):
            raise GeneratorError(f"Bytes have {size} bits for this prime, so there is no bit {count - 1}")
        index = first + stride * round_
        is_inside = 0 <= index < count
        logic(self.k, out, "a" if is_inside else "a ^ a", a=self.row_bit(name, index if is_inside else 0))

    def bytes_in(self, name: str) -> int:
        return self.k.types.number_bytes if name in self.big_endian else self.k.types.encoding_bytes

    def row_bit(self, name: str, index: int) -> RowBit:
        byte = self.bytes_in(name) - 1 - index // 8 if name in self.big_endian else index // 8
        return RowBit(self.k.types.rows_of(self.places.where[name]), 8 * byte + index % 8)

    def step(self, step: TracedStep) -> None:
        if step.op == "copy" and step.args[0] in self.encoded:
            return
        names = ("0", *step.args) if step.op == "neg" else step.args
        args = [*map(self.operand, names)]
        if step.callee:
            self.call(step, step.callee, args)
        elif step.op in _WRITERS:
            self.write_bytes(step, *args)
        elif args[0].type == self.k.types.encodings:
            self.read_bytes(step, *args)
        elif step.op in _LOGIC and args[0].type == self.k.types.vector:
            self.mask(step, _LOGIC[step.op], **dict(zip("ab", args, strict=False)))
        elif step.op in _FACTS:
            routine = self.k.unit.routine(field.inspect)
            self.k.invoke(routine, self.facts(), *args, step=str(step), roles=("facts", *names))
            self.mask(step, "a", a=self.facts()[_FACTS[step.op]])
        else:
            exponent = {"power": step.times, "inverse": self.k.field.radix.prime - 2}.get(step.op)
            others = {"neg": field.sub, "sqrt_ratio": root_of_ratio}
            self.compute(step, _power(exponent) if exponent else (ROUTINES | others)[step.op], names, args)

    def compute(self, step: TracedStep, definition: Definition, names: Sequence[str], args: Sequence[Ref]) -> None:
        out = self.destination(step.target, self.k.types.element)
        self.k.invoke(self.k.unit.routine(definition), out, *args, step=f"{step!s:.60}", roles=(step.target, *names))

    def read_bytes(self, step: TracedStep, data: Ref) -> None:
        (name,), types = step.args, self.k.types
        is_big_endian = name in self.big_endian
        if step.op in ("copy", "big_endian"):
            self.places.where[step.target] = data
            if is_big_endian or step.op == "big_endian":
                self.big_endian.add(step.target)
        elif step.op == "number":
            self.compute(step, field.from_big_endian if is_big_endian else field.from_bytes, step.args, [data])
        elif step.op == "is_reduced":
            field.find_facts(self.k, self.facts(), types.number(types.rows_of(data), big_endian=is_big_endian))
            self.mask(step, "a", a=self.facts()["reduced"])
        elif step.op == "sign":
            self.mask(step, "a", a=self.row_bit(name, self.sign_bit(self.bytes_in(name))))
        elif step.target not in self.places.where:
            self.bit(self.destination(step.target, types.vector), step, 0)

    def call(self, step: TracedStep, callee: Formula, args: Sequence[Ref]) -> None:
        k, given, results = self.k, iter(args), iter(step.targets)
        inputs = [self.gathered(each, [next(given) for _ in each.names]) for each in callee.inputs]
        outputs = [self.places.hold([next(results) for _ in each.names], _type(k, each)) for each in callee.outputs]
        k.invoke(k.unit.routine(own_routine(callee)), *outputs, *inputs, step=f"{step!s:.100}")
        for name in (name for name in step.targets if name in self.targets):
            k.call(field.copy, self.targets[name], self.places.where[name])

    def gathered(self, operand: Operand, parts: Sequence[Ref]) -> Ref:
        """A point's coordinates side by side. Those that a call left are so already."""
        whole = parts[0].view(_type(self.k, operand))
        if list(whole.leaves()) == list(parts) and len({part.variable for part in parts}) == 1:
            return whole
        whole = self.places.borrow(whole.type)
        for target, part in zip(whole.leaves(), parts, strict=True):
            self.k.call(field.copy, target, part)
        return whole

    def mask(self, step: TracedStep, expression: str, **masks: Ref | RowBit) -> None:
        logic(self.k, self.destination(step.target, self.k.types.vector), expression, **masks)

    def sign_bit(self, size: int) -> int:
        bits = self.k.field.radix.prime_bits
        if bits == 8 * size:
            raise GeneratorError(f"a prime of {bits} bits leaves no bit of the bytes for a sign")
        return bits

    def write_bytes(self, step: TracedStep, element: Ref, sign: Ref | None = None) -> None:
        """Only an output can take bytes, by itself or as a copy."""
        self.encoded.add(step.target)
        bit = self.sign_bit(self.k.types.encoding_bytes) if sign else None
        copies = [each.target for each in self.steps if each.op == "copy" and each.args == (step.target,)]
        for out in (self.targets[name] for name in (step.target, *copies) if name in self.targets):
            field.write_canonical(self.k, out, element, sign, bit, big_endian=step.op == "to_big_endian")

    def operand(self, name: str) -> Ref:
        """A constant is set up for each use, so that none takes room through a loop."""
        if name in self.places.where:
            return self.places.where[name]
        place = self.places.borrow(self.k.types.element)
        routine = self.k.unit.routine(Variant(field.constant, name))
        self.k.invoke(routine, place, step=f"set up the constant {name}", roles=("constant",))
        return place

    def destination(self, name: str, type_: Type) -> Ref:
        if name in self.targets:
            self.places.where[name] = self.targets[name]
        return self.places.where.get(name) or self.places.hold([name], type_)
