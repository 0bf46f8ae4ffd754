"""Blocks that carry a claim: a fused formula, or logic on masks."""

import ast
from collections import defaultdict
from collections.abc import Sequence

from ..errors import BoundError
from ..formulas.graph import Formula
from ..formulas.lanes import QuadFormula
from ..ir.bits import cut, join, reverse_bytes
from ..ir.block import Block, Value
from ..ir.memory import Element, Ref, Rows
from ..ir.program import Claim, InLane, Packed, Place, RowBit
from ..limbs.arithmetic import Field, name_limbs, within
from ..limbs.multiply import Limbs
from .kernel import Kernel


def _named(names: Sequence[str], places: Sequence[Place]) -> dict[str, Place]:
    """Matches names with places, after taking each struct apart."""
    flat = [leaf for place in places for leaf in (place.leaves() if isinstance(place, Ref) else [place])]
    return dict(zip(names, flat, strict=True))


def claim_of(formula: Formula, inputs: Sequence[Place], outputs: Sequence[Place]) -> Claim:
    sources, results = _named(formula.input_names, inputs), _named(formula.output_names, outputs)
    return Claim("formula", formula.name, sources, results, formula)


def _words_up_to(bit: int) -> int:
    return -(-bit // 64)


def load(block: Block, place: Place) -> Limbs:
    """An element's limbs, or a mask as one word of all ones or zero."""
    if isinstance(place, Packed):
        last = place.fields[-1]
        words = block.load_rows(place.rows, _words_up_to(last.start + last.width))
        words = reverse_bytes(words, place.reversed_bytes) if place.reversed_bytes else words
        return tuple(cut(words, *field).assume(bound) for field, bound in zip(place.fields, place.bounds, strict=True))
    if isinstance(place, RowBit):
        word = block.load_rows(place.rows, _words_up_to(place.bit + 1))[-1]
        return (word.wrapping_shl(63 - place.bit % 64).sign(),)
    if isinstance(place.type, Element):
        return tuple(map(block.load, place.parts(), place.type.bounds))
    return (block.load(place).sign(),)


def store_fields(
    block: Block, rows: Rows, fields: Sequence[tuple[int, Value]], least_bits: int = 0, reversed_bytes: int = 0
) -> None:
    bits = max(least_bits, *(at + value.high.bit_length() for at, value in fields))
    with block.eagerly():
        words = join(fields, _words_up_to(bits))
        first = reverse_bytes(words, reversed_bytes) if reversed_bytes else []
        block.store_rows(rows, [*first, *words[len(first) :]])


def _load_input(block: Block, field: Field, name: str, place: Place) -> Limbs:
    limbs = name_limbs(name, load(block, place))
    block.target = name
    return name_limbs(name, field.from_number(limbs)) if isinstance(place, Packed) and place.is_number else limbs


def fuse(k: Kernel, formula: Formula, inputs: Sequence[Place], outputs: Sequence[Place]) -> None:
    """The formula as one block. Each output is carried if its place needs that."""
    _compile(k, k.field, formula, claim_of(formula, inputs, outputs), inputs, outputs)


def fuse_chain(k: Kernel, formula: Formula, inputs: Sequence[Place], outputs: Sequence[Place]) -> None:
    """The same for a formula in which each product waits for the one before."""
    field = k.field.with_split_columns(split=k.unit.choices.split_columns)
    _compile(k, field, formula, claim_of(formula, inputs, outputs), inputs, outputs)


def fuse_quads(k: Kernel, quad: QuadFormula, inputs: Sequence[Place], outputs: Sequence[Place]) -> None:
    """The same for a formula whose coordinates lie side by side in lanes. It claims what each lane computes."""
    vector, scalar = quad.vector, quad.scalar
    places = _named(vector.input_names, inputs) | _named(vector.output_names, outputs)
    sources, results = (
        {name: InLane(places[quad.lanes[name].quad], quad.lanes[name].lane) for name in names}
        for names in (scalar.input_names, scalar.output_names)
    )
    choices = k.unit.choices
    field = k.field.with_shifted_folds(choices.shifted_folds).with_split_columns(split=choices.split_columns)
    _compile(k, field, vector, Claim("formula", scalar.name, sources, results, scalar), inputs, outputs)


def _compile(
    k: Kernel, field: Field, formula: Formula, claim: Claim, inputs: Sequence[Place], outputs: Sequence[Place]
) -> None:
    with k.block(formula.name, claim) as block:
        sources = _named(formula.input_names, inputs)
        loaded = {name: _load_input(block, field, name, place) for name, place in sources.items()}
        results = field.compile(block, formula, loaded)
        fields: dict[Rows, list[tuple[int, Value]]] = defaultdict(list)
        for name, place in _named(formula.output_names, outputs).items():
            block.note = f"store {name}"
            holder = place.type if isinstance(place, Ref) else place
            assert isinstance(holder, Element | Packed)
            limbs = results[name] if within(results[name], holder.bounds) else field.carry(results[name])
            if isinstance(holder, Packed) and holder.form == "dense":
                limbs = field.densely(limbs)
            if not within(limbs, holder.bounds):
                raise BoundError(f"{name} of {formula.name} does not fit its place, even when carried")
            if isinstance(place, Ref):
                for part, limb in zip(place.parts(), limbs, strict=True):
                    block.store(part, limb)
            elif isinstance(place, Packed):
                fields[place.rows] += [(bits.start, limb) for bits, limb in zip(place.fields, limbs, strict=True)]
        for rows, pieces in fields.items():
            store_fields(block, rows, pieces)


def logic(k: Kernel, out: Ref, expression: str, **masks: Place) -> None:
    """Sets `out` to all ones or zero, from an expression in the masks with &, |, ^ and ~."""
    with k.block(expression, Claim("logic", expression, masks, {"r": out})) as block:

        def value(node: ast.expr) -> Value:
            match node:
                case ast.Name(id=name):
                    return load(block, masks[name])[0]
                case ast.UnaryOp(op=ast.Invert(), operand=operand):
                    return ~value(operand)
                case ast.BinOp(left=left, op=ast.BitAnd(), right=right):
                    return value(left) & value(right)
                case ast.BinOp(left=left, op=ast.BitOr(), right=right):
                    return value(left) | value(right)
                case ast.BinOp(left=left, op=ast.BitXor(), right=right):
                    return value(left) ^ value(right)
            raise SyntaxError(f"{expression} is not a Boolean expression")

        block.store(out, value(ast.parse(expression, mode="eval").body))
