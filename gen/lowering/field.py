"""The field routines: one operation on one element a lane."""

from functools import reduce

from ..formulas import field
from ..formulas.graph import Formula, Operand, TracedStep
from ..ir.block import Value
from ..ir.memory import Array, Ref, Type
from ..ir.paths import identifier, name_of
from ..ir.program import Claim, Packed, Place, RowBit
from ..limbs.arithmetic import name_limbs
from .blocks import fuse, fuse_chain, load, store_fields
from .kernel import Kernel, computes


def _operation(k: Kernel, formula: Formula) -> None:
    k.routine.in_place = True
    out = k.output("out", k.types.element)
    types: dict[str, Type] = {"mask": k.types.vector, "element": k.types.element}
    fuse(k, formula, [k.input(operand.names[0], types[operand.system]) for operand in formula.inputs], [out])


@computes("{out} = {a}·{b}")
def mul(k: Kernel) -> None:
    """out = a·b."""
    _operation(k, field.field_mul)


@computes("{out} = {a}·{b}")
def product(k: Kernel) -> None:
    """out = a·b, where out is neither a nor b, so that each limb is stored as soon as it is ready."""
    mul(k)
    k.routine.in_place = False


@computes("{out} = {a}²")
def sqr(k: Kernel) -> None:
    """out = a²."""
    _operation(k, field.field_sqr)


@computes("{out} = {a} + {b}")
def add(k: Kernel) -> None:
    """out = a + b."""
    _operation(k, field.field_add)


@computes("{out} = {a} - {b}")
def sub(k: Kernel) -> None:
    """out = a - b."""
    _operation(k, field.field_sub)


@computes("{out} = {a}")
def copy(k: Kernel) -> None:
    """out = a."""
    _operation(k, field.field_copy)


@computes("{out} = {mask} ? {a} : {b}")
def select(k: Kernel) -> None:
    """out = a where the mask's top bit is set, and b elsewhere."""
    _operation(k, field.field_select)


def _sum_and_difference(k: Kernel, formula: Formula, *types: Type) -> None:
    outputs = [k.output(name, k.types.element) for name in formula.output_names]
    fuse(k, formula, [k.input(*operand) for operand in zip(formula.input_names, types, strict=True)], outputs)


@computes("{plus} = {a}·{b} + {u}·{v}, {minus} = {a}·{b} - {u}·{v}")
def butterfly(k: Kernel) -> None:
    """plus = a·b + u·v and minus = a·b - u·v: the heart of every point addition."""
    _sum_and_difference(k, field.field_butterfly, *[k.types.negated, k.types.element] * 2)


@computes("{plus} = 2·{a} + {u}·{v}, {minus} = 2·{a} - {u}·{v}")
def mixed_butterfly(k: Kernel) -> None:
    """plus = 2a + u·v and minus = 2a - u·v: the same, where the other point's Z is 1."""
    _sum_and_difference(k, field.field_mixed_butterfly, k.types.element, k.types.negated, k.types.element)


@computes("{out} = {a}, with its limbs carried")
def carry(k: Kernel) -> None:
    """out = a, with its limbs carried."""
    k.routine.in_place = True
    out = k.output("out", k.types.element)
    fuse(k, field.field_copy, [k.input("a", k.types.loose)], [out])


@computes("{out} = {variant}")
def constant(k: Kernel, name: str) -> None:
    """out = the constant in this routine's name."""
    result = Operand("element", ("r",))
    formula = Formula(
        f"constant_{name}", "field-constant", f"{name}.", (), (result,), (TracedStep("r", "copy", (name,)),)
    )
    fuse(k, formula, [], [k.output("out", k.types.element)])


def squarings_a_round(k: Kernel, ways: int) -> int:
    """Unrolling keeps a chain out of memory. More than two chains hide that latency, and overflow the registers."""
    return k.unit.choices.unroll_squarings if ways <= 2 else 1


@computes("square each of {a} in place, for {rounds} rounds")
def square_repeatedly(k: Kernel, ways: int) -> None:
    """Squares each element in every round, once or more. Several side by side hide each other's latency."""
    elements = k.inout("a", Array(k.types.element, ways))
    with k.loop(k.count("rounds")):
        squarings = field.field_squarings(squarings_a_round(k, ways), ways)
        (fuse if ways > 1 else fuse_chain)(k, squarings, elements.parts(), elements.parts())


def _read_number(k: Kernel, *, big_endian: bool) -> None:
    out, rows = k.output("out", k.types.element), k.types.rows_of(k.input("bytes", k.types.encodings))
    fuse(k, field.field_copy, [k.types.number(rows, big_endian=big_endian)], [out])


@computes("{out} = the number in {bytes}")
def from_bytes(k: Kernel) -> None:
    """Reads a little-endian number a lane, ignoring the bits above the prime's."""
    _read_number(k, big_endian=False)


@computes("{out} = the big-endian number in {bytes}")
def from_big_endian(k: Kernel) -> None:
    """Reads a big-endian number a lane, ignoring the bits above the prime's."""
    _read_number(k, big_endian=True)


@computes("{out} = {a}/R")
def leave_montgomery(k: Kernel) -> None:
    """out = a/R, so that the limbs of out add up to a residue of a, below twice the prime."""
    radix, out = k.field.radix, k.output("out", k.types.reducible)
    fuse(k, field.field_halvings(radix.shift, radix.prime), [k.input("a", k.types.element)], [out])


def _as_residue(k: Kernel, element: Ref) -> Ref:
    """Limbs that add up to a residue of the element, below twice the prime."""
    if not k.field.radix.shift:
        return element
    residue = k.local("residue", k.types.reducible)
    k.call(leave_montgomery, residue, element)
    return residue


def write_canonical(
    k: Kernel, out: Ref, element: Ref, sign: Ref | None = None, bit: int | None = None, *, big_endian: bool = False
) -> None:
    """The least residue as bytes, with the mask `sign` at that bit, or else where a point's encoding has it."""
    rows, element = k.types.rows_of(out), _as_residue(k, element)
    number = k.types.number(rows, big_endian=big_endian)
    inputs: dict[str, Place] = {"a": element}
    outputs: dict[str, Place] = {"r": number}
    if sign:
        bit = bit or k.group.encoding.sign_bit
        inputs["sign"], outputs["sign"] = sign, RowBit(rows, bit)
    with k.block("canonical bytes", Claim("canonical", "", inputs, outputs)) as block:
        digits, _ = k.field.canonical(name_limbs("a", load(block, element)))
        fields = list(zip(k.field.radix.positions, digits, strict=True))
        if sign and bit:
            fields.append((bit, block.load(sign) >> 63))
        store_fields(block, rows, fields, 8 * k.types.encoding_bytes, number.reversed_bytes)


@computes("{bytes} = the least residue of {a}")
def to_bytes(k: Kernel) -> None:
    """Writes each lane's least residue, little-endian."""
    write_canonical(k, k.output("bytes", k.types.encodings), k.input("a", k.types.element))


def find_facts(k: Kernel, facts: Ref, source: Ref | Packed) -> None:
    outputs = {name: facts[name] for name, _ in k.types.facts.members}
    with k.block("inspect", Claim("inspect", "", {"a": source}, outputs)) as block:
        digits, over = k.field.canonical(name_limbs("a", load(block, source)))
        block.store(facts["zero"], reduce(Value.__or__, digits).is_zero())
        block.store(facts["odd"], digits[0].wrapping_shl(63).sign())
        block.store(facts["reduced"], over.wrapping_sub(1))


@computes("{facts} = whether {a} is zero, odd, below p")
def inspect(k: Kernel) -> None:
    """Masks: whether a is zero, whether its least residue is odd, and whether its limbs add up to less than p."""
    facts, element = k.output("facts", k.types.facts), k.input("a", k.types.element)
    find_facts(k, facts, _as_residue(k, element))


def facts_of_number(k: Kernel, element: Ref, encodings: Ref) -> Ref:
    """Of an element that was read from these bytes. In Montgomery's form, only the bytes show if it was reduced."""
    if not k.field.radix.shift:
        return facts_of(k, element)
    facts = k.local("about_number", k.types.facts)
    find_facts(k, facts, k.types.number(k.types.rows_of(encodings)))
    return facts


def facts_of(k: Kernel, element: Ref) -> Ref:
    facts = k.local(f"about_{identifier(name_of(element))}", k.types.facts)
    k.call(inspect, facts, element)
    return facts
