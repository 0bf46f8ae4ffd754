"""The values of general registers during a run: numbers, pointers into regions, and return addresses."""

from collections.abc import Mapping
from dataclasses import dataclass

from ..errors import ProofError
from ..machine.terms import AND, CONCRETE, WORD, Address, Term, signed
from ..scalars.nodes import LOW_HALF
from .context import Context, Offsets
from .data import datum_at
from .effects import FRAMES, STACK, Region
from .linear import Linear
from .memory import Memory, Pointer


@dataclass
class Alignment:
    """Where the stack pointer was rounded down, and to a multiple of what."""

    offset: int = 0
    size: int = 0


class Scalars:
    """Evaluates the terms of a run's general registers, given the state on entry to it.

    A value is a number, a `Pointer`, a `Linear`, table `Offsets`, the name of a value that must be preserved, or None
    for unknown.
    """

    def __init__(
        self,
        registers: Mapping[str, object],
        memory: Memory,
        regions: Mapping[str, Region],
        alignment: Alignment,
        context: Context,
    ) -> None:
        self.context = context
        self.registers, self.memory, self.regions, self.alignment = registers, memory, regions, alignment
        self._known: dict[Term, object] = {}

    def __call__(self, term: Term) -> object:
        if term.operation == "const":
            return term.number
        if term.operation == "entry":
            return self.registers.get(term.name)
        if term not in self._known:
            self._known[term] = self._evaluate(term)
        return self._known[term]

    def pointer(self, term: Term) -> Pointer | None:
        value = self(term)
        return value if isinstance(value, Pointer) else None

    def resolve(self, address: Address) -> Pointer:
        pointer = self(address.base)
        if not isinstance(pointer, Pointer) or pointer.choices:
            raise ProofError("one of its pointers could be anything")
        return Pointer(pointer.region, pointer.offset + address.offset)

    def _evaluate(self, term: Term) -> object:
        operation = term.operation
        if operation == "symbol":
            return Pointer(term.name, 0) if term.name in self.regions and self.regions[term.name].linked else None
        if operation == "load":
            at = self.pointer(term.arguments[0])
            value = self.memory.content(at.region, at.offset + term.number, WORD) if at and not at.choices else None
            return value if isinstance(value, int | str | Pointer | Linear) else None
        if operation in ("signed", "authenticated"):
            return _with_signature(operation, *map(self, term.arguments))
        if operation not in ("add", "sub", "logic", "shl") or len(term.arguments) > 2:
            return None
        operands = [self(each) for each in term.arguments]
        if isinstance(operands[0], Pointer) and operation == "add":  # by far the commonest
            return _pointer_arithmetic(operation, *operands)
        if all(isinstance(each, int) for each in operands):
            return CONCRETE[operation](term.number, *operands)
        if operation == "logic":
            return self._masked(term.arguments[0], *operands) if term.number == AND else None
        return _pointer_arithmetic(operation, *operands) if operation != "shl" else None

    def _masked(self, term: Term, value: object, mask: object) -> object:
        """The two uses of AND that are followed: taking a digit's table offset, and aligning the stack pointer.

        How far the stack pointer drops when it is rounded down is unknown, so the aligned stack is a region of its own.
        """
        if mask == LOW_HALF and term.operation == "load" and (at := self.pointer(term.arguments[0])) and not at.choices:
            return self.context.offsets(datum_at(self.memory, self.context.nodes, at.region, at.offset + term.number))
        if isinstance(value, Pointer) and isinstance(mask, int) and -signed(mask) in (16, 32, 64):
            rounded = Alignment(value.offset, -signed(mask))
            if value.region == STACK and not value.choices and self.alignment in (Alignment(), rounded):
                self.alignment.offset, self.alignment.size = rounded.offset, rounded.size
                return Pointer(FRAMES, 0, frame=value.frame)
        return None


def _with_signature(operation: str, address: object, stack_pointer: object) -> str | None:
    """A return address comes back only if it is authenticated with the stack pointer that it was signed with."""
    if not isinstance(address, str) or not isinstance(stack_pointer, Pointer):
        return None
    signature = f", signed at {stack_pointer}"
    if operation == "signed":
        return address + signature
    return address.removesuffix(signature) if address.endswith(signature) else None


def _pointer_arithmetic(operation: str, left: object, right: object) -> object:
    if operation == "add" and isinstance(right, Pointer):
        left, right = right, left
    if isinstance(left, Linear) and isinstance(right, int):
        return left + signed(right) * (1 if operation == "add" else -1)
    if not isinstance(left, Pointer):
        return None
    if isinstance(right, int):
        return left.moved(signed(right) * (1 if operation == "add" else -1))
    if isinstance(right, Offsets) and operation == "add" and not left.choices:
        return Pointer(right.region_from(left.region), left.offset, right.function.results.low_halves, left.frame)
    if isinstance(right, Pointer) and operation == "sub" and left.region == right.region:
        return None if left.choices or right.choices else CONCRETE["sub"](0, left.offset, right.offset)
    return None
