"""Field operations on limbs. Nothing is carried until an operation or a store needs it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from itertools import count, cycle, islice

from ..errors import BoundError
from ..formulas.graph import Formula, TracedStep, short_name
from ..ir.bits import carry_of, propagate, remainder
from ..ir.block import QUAD, Block, Value
from .multiply import Limbs, Multiplier
from .radix import Bounds, round_up

_CARRIABLE = (1 << 64) - (1 << 52)  # leaves room for the carry from the limb below
CARRY_ROUNDS = 4  # a radix that needs more is refused
_PRODUCTS = frozenset({"mul", "square"})


def bounds_of(limbs: Limbs) -> Bounds:
    return tuple(limb.high for limb in limbs)


def within(limbs: Limbs, bounds: Bounds) -> bool:
    return all(limb.high <= bound for limb, bound in zip(limbs, bounds, strict=True))


def name_limbs(name: str, limbs: Limbs) -> Limbs:
    """A column that has become a limb is called by the limb's name. A mask, the only single limb, has no index."""
    for index, limb in enumerate(limbs):
        if limb.name.startswith(f"{name}."):
            limb.name = ""
        limb.named(f"{name}[{index}]" if len(limbs) > 1 else name)
    return limbs


def _constants(block: Block, name: str, numbers: Iterable[int]) -> list[int]:
    """Names each number by its purpose and its value, as in bias_3ffffffe, since one block may need several."""
    return [block.means(f"{name}_{number:x}", number) for number in numbers]


def constant_limbs(block: Block, name: str, digits: Bounds) -> Limbs:
    return tuple(block.value(block.means(f"{name}_limb{index}", each)) for index, each in enumerate(digits))


def unknowns(block: Block, bounds: Mapping[str, Bounds]) -> dict[str, Limbs]:
    """Elements of which only the bounds are known."""
    serial = count()
    return {
        name: tuple(block.emit("load", number=next(serial), span=(0, high)) for high in highs)
        for name, highs in bounds.items()
    }


def _doubled_squares(formula: Formula) -> dict[str, str]:
    """Finds each t = s + s where s = x² has no other use, and maps t to x."""
    uses = Counter([*formula.output_names, *(name for step in formula.steps for name in step.args)])
    squared = {step.target: step.args[0] for step in formula.steps if step.op == "square" and uses[step.target] == 2}
    sums = (step for step in formula.steps if step.op == "add" and step.args[0] == step.args[1])
    return {step.target: squared[step.args[0]] for step in sums if step.args[0] in squared}


class Field:
    def __init__(self, multiplier: Multiplier, constants: Mapping[str, int]) -> None:
        self.multiplier, self.radix, self.constants = multiplier, multiplier.radix, constants

    def with_constants(self, constants: Mapping[str, int]) -> Field:
        return type(self)(self.multiplier, constants)

    def with_shifted_folds(self, columns: int) -> Field:
        return type(self)(replace(self.multiplier, shifted_folds=columns), self.constants)

    def with_split_columns(self, *, split: bool) -> Field:
        return type(self)(replace(self.multiplier, split_columns=split), self.constants)

    @cached_property
    def product_bounds(self) -> Bounds:
        """The bounds of an uncarried product of two carried elements, or of a square."""
        a, b = unknowns(Block(), dict.fromkeys("ab", self.radix.tight)).values()
        products = zip(*(bounds_of(self.multiply(a, other)) for other in (a, b)), strict=True)
        return tuple(round_up(max(pair)) for pair in products)

    def multiply(self, a: Limbs, b: Limbs, floor: Bounds = ()) -> Limbs:
        return self.multiplier.multiply(a, b, floor)

    def from_number(self, limbs: Limbs) -> Limbs:
        """The element whose residue has these digits."""
        return limbs

    def digits_of(self, constant: str) -> Bounds:
        value = int(constant) if constant.isdigit() else self.constants[constant]
        return self.radix.digits((value << self.radix.shift) % self.radix.prime)

    def constant(self, block: Block, name: str) -> Limbs:
        title = f"number_{short_name(name)}" if name.isdigit() else name
        return constant_limbs(block, title, self.digits_of(name))

    def compile(self, block: Block, formula: Formula, inputs: Mapping[str, Limbs]) -> dict[str, Limbs]:
        """The formula's outputs, not yet carried. A mask is a single limb, all ones or zero."""
        known = self._run(block, formula, len(formula.steps), inputs, self._floors(formula, inputs))
        return {name: known[name] for name in formula.output_names}

    def _run(
        self, block: Block, formula: Formula, count: int, inputs: Mapping[str, Limbs], floors: Mapping[str, Bounds]
    ) -> dict[str, Limbs]:
        """Every name's limbs after so many steps."""
        known = {name: self.constant(block, name) for name in formula.constants} | dict(inputs)
        factors = {name for step in formula.steps if step.op in _PRODUCTS for name in step.args}
        doubled = _doubled_squares(formula)
        for step in formula.steps[:count]:
            block.note, block.target = str(step), step.target
            if step.op in ("add", "sub") and factors.issuperset(step.args) and self.multiplier.has_room_for_sums:
                known |= {name: self.carry(known[name]) for name in step.args}  # as their products will
            limbs = self._twice_square(known[doubled[step.target]]) if step.target in doubled else None
            limbs = limbs or self._step(step, known, floors.get(step.target, ()))
            known[step.target] = name_limbs(step.target, limbs)
        return known

    def _twice_square(self, a: Limbs) -> Limbs | None:
        try:
            limbs = self.multiplier.twice_square(a)
        except BoundError:
            return None
        return limbs if limbs and max(bounds_of(limbs)) <= _CARRIABLE else None

    def _floors(self, formula: Formula, inputs: Mapping[str, Limbs]) -> dict[str, Bounds]:
        """Lower bounds, or floors, for the limbs of products that something is subtracted from.

        A subtraction first adds a multiple of the prime, its bias, so that no limb goes negative. In a·b - c, the
        product can include that bias from the start. That is free with IFMA, whose columns start from an accumulator.
        Elsewhere it costs an addition a limb, so it pays only if two subtractions share the product.
        A floor raises later bounds, so each is found by a trial run with the earlier ones in place.
        """
        sources: dict[str, str] = {}  # for a product, or a sum that starts with one, that product
        for step in formula.steps:
            if step.op in _PRODUCTS or (step.op == "add" and step.args[0] in sources):
                sources[step.target] = step.target if step.op in _PRODUCTS else sources[step.args[0]]
        bounds = {name: bounds_of(limbs) for name, limbs in inputs.items()}
        floors: dict[str, Bounds] = {}
        served = [sources.get(step.args[0], "") if step.op == "sub" else "" for step in formula.steps]
        for index, (step, product) in enumerate(zip(formula.steps, served, strict=True)):
            if product and self.multiplier.floor_cost < served.count(product):
                block = Block()
                known = self._run(block, formula, index, unknowns(block, bounds), floors)
                if not within(known[step.args[0]], self.radix.tight):  # a carry would undo it
                    needed = bounds_of(known[step.args[1]])
                    floors[product] = tuple(map(max, needed, floors.get(product, needed)))
        return floors

    def _step(self, step: TracedStep, known: dict[str, Limbs], floor: Bounds) -> Limbs:
        """Tries the operation, and carries its largest operand for as long as it does not fit."""
        while True:
            try:
                result = self._operate(step, [known[name] for name in step.args], floor)
                if max(bounds_of(result)) <= _CARRIABLE:
                    return result
            except BoundError:
                pass
            elements = step.args[1:] if step.op == "select" else step.args
            loose = [name for name in elements if not within(known[name], self.radix.tight)]
            if not loose and floor:  # the subtraction will need its bias after all
                return self._step(step, known, ())
            if not loose:
                raise BoundError(f"{step} does not fit limbs of {self.radix.bits} bits; give a smaller radix")
            name = max(loose, key=lambda each: max(bounds_of(known[each])))
            known[name] = self.carry(known[name])

    def _operate(self, step: TracedStep, args: list[Limbs], floor: Bounds) -> Limbs:
        if step.op in _PRODUCTS:
            assert step.times == 1, "a run of squarings is a loop of calls"
            return self.multiply(args[0], args[-1], floor)
        block = args[0][0].block
        if step.op == "select":  # selecting from uncarried limbs would leave one more element to carry
            if not all(within(arg, self.radix.bias(self.radix.tight)) for arg in args[1:]):
                raise BoundError("select comes after the carry")
            return tuple(map(args[0][0].select, args[1], args[2]))
        with block.eagerly():
            if step.op == "add":
                return tuple(map(Value.__add__, *args))
            if step.op == "permute":
                return tuple(limb.permute(step.numbers) for limb in args[0])
            if step.op == "blend":
                lanes = [*step.numbers, *(lane + QUAD for lane in step.numbers)]
                return tuple(a.blend(b, lanes) for a, b in zip(*args, strict=True))
            if step.op == "sub":
                return self.subtract(*args)
            return self.subtract(self.constant(block, "0"), args[0]) if step.op == "neg" else args[0]

    def subtract(self, a: Limbs, b: Limbs) -> Limbs:
        if all(limb.low == limb.high for limb in b):
            opposite = self.radix.digits(-self.radix.value(bounds_of(b)) % self.radix.prime)
            return tuple(map(Value.__add__, a, _constants(a[0].block, "negated_constant", opposite)))
        if all(x.low >= y.high for x, y in zip(a, b, strict=True)):
            return tuple(map(Value.__sub__, a, b))
        biases = _constants(a[0].block, "bias", self.radix.bias(bounds_of(b)))
        return tuple(x + bias - y for x, y, bias in zip(a, b, biases, strict=True))

    def carry(self, limbs: Limbs) -> Limbs:
        """The same element within the tight bounds: all limbs at once if that is enough, else one after another."""
        tight = self.radix.tight
        with limbs[0].block.eagerly():
            result = [x if x.high <= most else remainder(x, width)
                      for x, most, width in zip(limbs, tight, self.radix.widths, strict=True)]  # fmt: skip
            for index, limb in enumerate(limbs):
                if limb.high > tight[index]:
                    self._pass_up(result, index, limb)
            if within(tuple(result), tight):
                return tuple(result)
            result = list(limbs)
            for index in islice(cycle(range(len(limbs))), CARRY_ROUNDS * len(limbs)):
                limb = result[index]
                if limb.high > tight[index]:
                    result[index] = remainder(limb, self.radix.widths[index])
                    self._pass_up(result, index, limb)
        if not within(tuple(result), tight):
            raise BoundError(f"carries do not settle with limbs of {self.radix.bits} bits")
        return tuple(result)

    def densely(self, limbs: Limbs) -> Limbs:
        """A carried element within the dense bounds. The top limb passes its carry on first, and takes one last."""
        top = len(limbs) - 1
        result = [*limbs[:top], remainder(limbs[top], self.radix.widths[top])]
        self._pass_up(result, top, limbs[top])
        return tuple(propagate(result, self.radix.widths[:top]))

    def _pass_up(self, limbs: list[Value], index: int, limb: Value) -> None:
        width = self.radix.widths[index]
        for target, factor in self.radix.fold(self.radix.positions[index] + width):
            total = limbs[target]
            limbs[target] = self.multiplier.accumulate(total, carry_of(limb, width), factor).named(total.name)

    def canonical(self, limbs: Limbs) -> tuple[Limbs, Value]:
        """The digits of the least residue, and 1 where the limbs' own value was not below the prime."""
        radix = self.radix
        if radix.value(bounds_of(limbs)) >= 2 * radix.prime:
            raise BoundError("canonical reduction subtracts the prime at most once")
        excess = _constants(limbs[0].block, "prime_gap", radix.digits((1 << radix.prime_bits) - radix.prime))
        over = propagate([*map(Value.__add__, limbs, excess)], radix.widths)[-1].named("over")
        shifted = [self.multiplier.accumulate(x, over, c) if c else x for x, c in zip(limbs, excess, strict=True)]
        return name_limbs("digit", tuple(propagate(shifted, radix.widths)[:-1])), over
