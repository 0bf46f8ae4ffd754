"""Proves that one straight block makes good its claims, for all inputs within their bounds, in every lane.

Each input limb becomes an `Integer` with an interval and a random residue, and the block's terms are evaluated on
those. The output limbs, weighted by their positions, must then give the same residue modulo p as the formula does on
the inputs. The quotients of carries cancel in that sum just when the carries are right. The outputs' intervals must lie
within the claimed bounds.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from typing import NamedTuple

from ..errors import ProofError, require
from ..formulas.fields import Residue
from ..formulas.shipped import Formula
from ..machine.instructions import STACK_POINTER
from ..machine.runs import Run
from ..machine.state import State
from ..machine.terms import WORD, Address, Evaluator, Term, entry
from . import logic
from .cancellation import CancellingWords
from .claims import QUAD, BitField, Claim, Layout, Packed, Place, Span, Vectors
from .divisibility import DividingWords
from .integers import MAX_DEGREE, Integer
from .logic import Boolean
from .words import Piece, Pieces, Word, bit_of, cut, is_zero, whole

MAX_MASKS = 4  # a formula is proved once for each setting of its masks


@dataclass
class Findings:
    """What a proof found out beyond its claim."""

    narrow: set[str] = field(default_factory=set)  # masks of which only the top bit is known to be right
    changed: set[str] = field(default_factory=set)  # elements whose limbs are not just those of the first input


class _Segment(NamedTuple):
    """Some bits of one word, from bit `at`. They are those of a bit field from its bit `first`."""

    address: Address
    at: int
    first: int
    width: int


def _segments(bits: BitField) -> Iterable[_Segment]:
    address, start, width, step, reversed_bytes = bits
    require(address.offset % WORD == step % WORD == 0, "a place is not a whole number of words from its pointer")
    unit = 8 if reversed_bytes else 64
    for index in range(start // unit, (start + width - 1) // unit + 1):
        low, high = max(start, unit * index), min(start + width, unit * (index + 1))
        moved = reversed_bytes - 1 - index if index < reversed_bytes else index
        word, at = divmod(unit * moved + low % unit, 64)
        yield _Segment(address.moved(step * word), at, low - start, high - low)


class BlockLane:
    """One lane of a block, or the quad that starts at it, run on symbolic inputs. A quad's lanes share each mask."""

    def __init__(self, state: State, layout: Layout, lane: int, claim: Claim, masks: Mapping[str, int]) -> None:
        self.state, self.layout, self.lane, self.claim = state, layout, lane, claim
        self.words = DividingWords(layout.prime, layout.widths[0]) if layout.shift else CancellingWords(layout.prime)
        self._given: dict[Term, list[Piece]] = defaultdict(list)
        self._evaluate = Evaluator(self._leaf, self.words.operate)
        made: dict[Place, list[list[Integer]]] = {}
        self.inputs: dict[str, list[Integer]] = {}
        for name, place in claim.inputs.items():
            shared = replace(place, lane=None)  # the inputs in the lanes of one quad have this in common
            if shared not in made:
                made[shared] = [self._make(place, lane + each, masks.get(name)) for each in range(claim.width)]
            self.inputs[name] = made[shared][place.lane or 0]

    def _make(self, place: Place, lane: int, truth: int | None) -> list[Integer]:
        """Symbols for one input's limbs, recorded as bits of the words that hold them. `truth` fixes a mask."""
        highs = place.bounds or (1,)
        limbs = [self.words.fresh(0, high) if truth is None else self.words.constant(truth) for high in highs]
        for limb, bits in zip(limbs, place.bit_fields(lane, self.layout.lanes), strict=True):
            require(not limb.high >> bits.width, "a bound does not fit its field")
            for address, at, first, width in _segments(bits):
                self._given[address.load()].append(Piece(at, limb, first, width))
        return limbs

    def _leaf(self, term: Term) -> Word:
        """A word as the block finds it. Its bits that belong to no declared input could be anything."""
        if term.operation == "const":
            return self.words.literal(term.number)
        junk = self.words.unknown()
        pieces: list[Piece] = []
        at = 0
        for piece in sorted(self._given.get(term, ()), key=lambda piece: piece.position):
            require(piece.position >= at, "two inputs overlap")
            pieces += cut(self.words.pieces(junk), at, piece.position - at, at)
            pieces += cut(whole(piece.source), piece.start, piece.width, piece.position)
            at = piece.position + piece.width
        return Word(pieces=(*pieces, *cut(self.words.pieces(junk), at, 64 - at, at)))

    def stored(self, bits: BitField) -> Pieces:
        """What a bit field holds after the block."""
        pieces: Pieces = ()
        for address, at, first, width in _segments(bits):
            pieces += cut(self.words.pieces(self._evaluate(self.state.word(address))), at, width, first)
        return pieces

    def output(self, name: str, lane: int = 0) -> list[Integer]:
        bit_fields = self.claim.outputs[name].bit_fields(self.lane + lane, self.layout.lanes)
        return [self.words.value(self.stored(bits)) for bits in bit_fields]

    def residue(self, limbs: Sequence[Integer], place: Place) -> Residue:
        """The field element that these limbs stand for there, at the random point."""
        weighted = (limb.residue << position for limb, position in zip(limbs, self.layout.positions, strict=True))
        return Residue(sum(weighted) * pow(2, -self.layout.shift_in(place), self.layout.prime), self.layout.prime)

    def check(self, condition: object, message: str) -> None:
        if not condition:
            hazards = "; ".join(dict.fromkeys(self.words.hazards))
            raise ProofError(f"{message} in lane {self.lane}" + (f" ({hazards})" if hazards else ""))

    def check_mask(self, name: str, wanted: Boolean, findings: Findings) -> None:
        place = self.claim.outputs[name]
        require(isinstance(place, Vectors) and place.bounds is None, f"{name} is not a mask")
        word = self.stored(BitField(place.address.moved(WORD * self.lane), 0, 64))
        self.check(bit_of(word, 63) == wanted, f"the mask {name} is wrong")
        if any(bit_of(word, index) != wanted for index in range(63)):
            findings.narrow.add(name)

    def canonical(self, limbs: Sequence[Integer]) -> tuple[list[Pieces], Boolean]:
        """The digits of the least residue of x < 2p, and whether x ≥ p.

        With c = 2^k - p, q = floor((x + c) / 2^k) is 1 just when x ≥ p, and then (x + q·c) mod 2^k = x - q·p.
        """
        words, layout = self.words, self.layout
        largest = sum(limb.high << position for limb, position in zip(limbs, layout.positions, strict=True))
        require(largest < 2 * layout.prime, "the input may reach twice the prime")
        excess = (1 << layout.prime.bit_length()) - layout.prime

        def chain(factor: Integer) -> list[tuple[Integer, int]]:
            """Each column of x + factor·c with its carry from below, and its width."""
            columns, carry = [], words.constant(0)
            for limb, (position, width) in zip(limbs, layout.number_fields(0), strict=True):
                digit = (excess >> position) & ((1 << width) - 1)
                total = words.add(words.add(limb, carry), words.scale(factor, digit))
                columns.append((total, width))
                carry = words.quotient(total, width)
            return columns

        top, top_width = chain(words.constant(1))[-1]
        q = words.quotient(top, top_width)
        digits = [whole(total, width=width) for total, width in chain(q)]
        return digits, top.bit(top_width)


def _formula(lane: BlockLane, formula: Formula, findings: Findings) -> None:
    """Each output is congruent to the formula's, and each of its limbs is within its bound."""
    prime = lane.layout.prime
    values = {
        name: Residue(limbs[0].residue, prime)
        if name in formula.masks
        else lane.residue(limbs, lane.claim.inputs[name])
        for name, limbs in lane.inputs.items()
    }
    first = [limb.residue for limb in next(iter(lane.inputs.values()), [])]
    for name, wanted in formula.evaluate(values, Residue(0, prime).number).items():
        place = lane.claim.outputs[name]
        outputs = [lane.output(name, each) for each in range(lane.claim.width)]
        limbs = outputs[place.lane or 0]
        is_claimed = lane.lane < QUAD or not lane.claim.first_quad
        lane.check(not is_claimed or not lane.residue(limbs, place) - wanted, f"{name} is not what the formula says")
        for index, (bound, *found) in enumerate(zip(place.bounds or (), *outputs, strict=True)):
            most = max(limb.high for limb in found)
            lane.check(most <= bound, f"limb {index} of {name} may reach {most:#x}, past its bound {bound:#x},")
        if [limb.residue for limb in limbs] != first:
            findings.changed.add(name)


def _canonical(lane: BlockLane, _findings: Findings) -> None:
    """Each whole row is the least residue of what the limbs add up to, and then zeros, but for any sign."""
    place, bits = lane.claim.outputs["r"], lane.layout.prime.bit_length()
    if not isinstance(place, Packed) or place.fields != lane.layout.number_fields(0) or place.stride != place.row_size:
        raise ProofError("the output is not a number")
    limbs = lane.output("r")
    digits, _ = lane.canonical(lane.inputs["a"])
    for limb, digit in zip(limbs, digits, strict=True):
        lane.check(limb.residue == lane.words.value(digit).residue, "the bytes are not the least residue")
    spare_bits = 8 * place.row_size - bits
    spare = BitField(place.row(lane.lane), bits, spare_bits, reversed_bytes=place.reversed_bytes)
    rest = lane.stored(spare) if spare_bits > 0 else ()
    sign = lane.inputs["sign"][0].bit(0) if "sign" in lane.inputs else logic.FALSE
    sign_at = lane.layout.sign_bit - bits
    below_sign, above_sign = cut(rest, 0, sign_at), cut(rest, sign_at + 1, 1 << 16)
    are_zeros = is_zero(below_sign) == is_zero(above_sign) == logic.TRUE
    lane.check(are_zeros and bit_of(rest, sign_at) == sign, "the top bits are wrong")


def _inspect(lane: BlockLane, findings: Findings) -> None:
    """Each mask tells whether the input's least residue is zero, or is odd, or whether the input is below p."""
    digits, over = lane.canonical(lane.inputs["a"])
    facts = {
        "zero": logic.conjunction(map(is_zero, digits)),
        "odd": bit_of(digits[0], 0),
        "reduced": logic.negation(over),
    }
    for name in lane.claim.outputs:
        lane.check_mask(name, facts[name], findings)


def _logic(lane: BlockLane, findings: Findings) -> None:
    wanted = logic.evaluate(lane.claim.what, {name: limbs[0].bit(0) for name, limbs in lane.inputs.items()})
    lane.check_mask("r", wanted, findings)


_PROVERS: dict[str, Callable[[BlockLane, Findings], None]] = {
    "canonical": _canonical,
    "inspect": _inspect,
    "logic": _logic,
}


def _lanes_alike(state: State, claim: Claim) -> bool:
    """Whether one term gives each output in all lanes, so that one lane speaks for the others."""
    return all(isinstance(place, Vectors) for place in claim.places) and all(
        state.uniform(place.address.moved(offset))
        for place in claim.outputs.values()
        if isinstance(place, Vectors)
        for offset in range(0, place.size(state.lanes), WORD * state.lanes)
    )


def prove_claim(state: State, claim: Claim, layout: Layout, formulas: Mapping[str, Formula]) -> Findings:
    """Proves a claim about the state that a block leaves, or raises ProofError.

    A mask is no polynomial in the limbs, so a formula with masks is proved separately for each setting of them.
    """
    findings = Findings()
    for lane in range(0, 1 if _lanes_alike(state, claim) else layout.lanes, claim.width):
        if claim.kind != "formula":
            _PROVERS[claim.kind](BlockLane(state, layout, lane, claim, {}), findings)
            continue
        formula = formulas[claim.what]
        is_small = formula.degree <= MAX_DEGREE and len(formula.masks) <= MAX_MASKS
        require(is_small, "the formula is too large for one block")
        for case in product((0, 1), repeat=len(formula.masks)):
            masks = dict(zip(formula.masks, case, strict=True))
            _formula(BlockLane(state, layout, lane, claim, masks), formula, findings)
    return findings


def check_footprint(run: Run, span: Span) -> None:
    """A block reads only its inputs, constants and pointers, and writes only its outputs and spills.

    That is what lets a walk put the block's claims in its place: nothing else affects the outputs, and nothing else
    changes.
    """
    state, frame = run.state, entry(STACK_POINTER)
    require(run.transfer is None, "it is not straight-line code")
    require(state.scalar(STACK_POINTER) is frame and run.end == span.end, "it moves the stack pointer")
    writable = [
        extent for claim in span.claims for each in claim.outputs.values() for extent in each.extents(state.lanes)
    ]
    for address, size in writable:
        require(all(address.moved(at) in state.memory for at in range(0, size, WORD)), "it leaves an output unwritten")
    writable.append((Address(frame, span.spills.start), len(span.spills)))
    readable = [*writable, (Address(frame, span.slots.start), len(span.slots))]
    for place in (place for claim in span.claims for place in claim.places):
        readable += place.extents(state.lanes)
        if isinstance(place, Packed) and place.offsets:
            readable.append((place.offsets, WORD * state.lanes))
    allowed = {False: _bytes_of(readable), True: _bytes_of(writable)}
    for (base, offset), size, writes, _ in set(state.accesses):
        if base not in state.constants and not allowed[writes][base].issuperset(range(offset, offset + size)):
            raise ProofError(
                f"it {'writes' if writes else 'reads'} memory that it does not declare, at offset {offset}"
            )


def _bytes_of(extents: Iterable[tuple[Address, int]]) -> dict[Term, set[int]]:
    found: dict[Term, set[int]] = defaultdict(set)
    for (base, offset), size in extents:
        found[base].update(range(offset, offset + size))
    return found
