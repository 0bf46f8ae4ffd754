"""What a user's kernel must do when its formula has loops, powers, tests or bytes: each stage, as defined here."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import Any, NamedTuple, TypeVar

from ..errors import ProofError, require
from ..formulas.domain import least_non_square, twos_in
from ..formulas.fields import Element, Residue
from ..formulas.program import OPERATIONS
from ..formulas.shipped import STAGED, Formula, Slot
from ..formulas.stages import BYTES, ELEMENT, MASK, Stage
from ..proofs import logic
from ..proofs.contracts import Call, Contract
from ..proofs.members import BIG_ENDIAN, Members
from ..proofs.memory import BigEndian, Encoding, Limbs, Mask

E = TypeVar("E", bound=Element)
_TINY_PRIMES = (7, 13, 29, 41, 113, 97, 193)  # p - 1 has from 1 to 6 factors of 2
_LOGIC = {"not": "~a", "and": "a & b", "or": "a | b", "xor": "a ^ b"}
_SELECT = OPERATIONS["select"]


class _Bytes(NamedTuple):
    """An element's encoding."""

    residue: int
    sign: logic.Boolean = logic.FALSE


class _Given(NamedTuple):
    """An argument's bytes."""

    parameter: str
    big_endian: bool = False

    def number(self, call: Call) -> object:
        return call.number(self.parameter, big_endian=self.big_endian)

    def bit(self, call: Call, index: int) -> logic.Boolean:
        size = call.layout.number_bytes if self.big_endian else call.layout.number_size
        require(index < 8 * size, f"the bytes have no bit {index}")
        byte = size - 1 - index // 8 if self.big_endian else index // 8
        return logic.variable(call.number(self.parameter, 0, 8 * byte + index % 8))


def root_of_ratio(u: E, v: E, prime: int, is_zero: Callable[[E], E], is_odd: Callable[[E], E]) -> E:
    """The even root of u/v if that is a square, or else of z·u/v, where z is the least non-square. It is 0 if v is.

    This is Tonelli and Shanks's method for t = 1/√(u·v), without branches. With p - 1 = odd·2^levels, the first guess
    is off by `error` = t²·u·v, whose order divides 2^levels. Each level halves that bound, by multiplying t by a power
    of z where it must. The tests give 1 or 0.
    """
    levels, z = twos_in(prime), least_non_square(prime)
    odd = (prime - 1) >> levels
    w = u * v
    t = w ** ((odd - 1) // 2)
    error = t * t * w
    for level in range(levels):
        fix = pow(z, (odd << (level - 1)) if level else (odd + 1) // 2, prime)
        right = is_zero(error ** (1 << (levels - 1 - level)) - 1)
        t = _SELECT(right, t, t * fix)
        error = _SELECT(right, error, error * pow(z, odd << level, prime))
    root = u * t
    even: E = _SELECT(is_odd(root), -root, root)
    return even


def confirm_roots() -> str:
    """Tests `root_of_ratio` against its definition, modulo tiny primes."""
    for prime in _TINY_PRIMES:
        squares, z = {x * x % prime for x in range(prime)}, least_non_square(prime)
        for u, v in product(range(prime), range(min(prime, 12))):
            root = root_of_ratio(
                Residue(u, prime), Residue(v, prime), prime, lambda x: x.number(not x), lambda x: x.number(x.value % 2)
            ).value
            wanted = u if u * v % prime in squares else z * u
            right = (root * root * v - wanted) % prime == 0 if v else root == 0
            require(right and root % 2 == 0, f"it is wrong for {u}/{v} modulo {prime}")
    return f"modulo {len(_TINY_PRIMES)} tiny primes"


def _value(call: Call, stage: Stage, operands: list[Any], round_: int) -> Any:
    """What one stage gives, in a round of the innermost loop. An element is a `Value`, and a mask is a `Boolean`."""
    values, prime, first = call.values, call.layout.prime, operands[0]
    if stage.operation == "bit":
        start, stride, count = stage.bits
        index = start + stride * round_
        return first.bit(call, index) if 0 <= index < count else logic.FALSE
    if stage.operation in _LOGIC:
        return logic.abbreviated(logic.evaluate(_LOGIC[stage.operation], dict(zip("ab", operands, strict=False))))
    rules: dict[str, Callable[[], Any]] = {
        "copy": lambda: first,
        "^": lambda: first**stage.number,
        "inverse": lambda: first ** (prime - 2),
        "sqrt_ratio": lambda: root_of_ratio(
            first, operands[1], prime, lambda x: values.mask(values.zero(x)), lambda x: values.mask(values.odd(x))
        ),
        "select": lambda: _SELECT(values.mask(first), *operands[1:]),
        "is_zero": lambda: values.zero(first),
        "is_odd": lambda: values.odd(first),
        "big_endian": lambda: first._replace(big_endian=True),
        "number": lambda: values.atom(first.number(call)),
        "sign": lambda: first.bit(call, prime.bit_length()),
        "is_reduced": lambda: logic.variable(("reduced", first.number(call))),
        "to_bytes": lambda: _Bytes(first.residue, *operands[1:]),
        "to_big_endian": lambda: _Bytes(first.residue),
    }
    return rules[stage.operation]() if stage.operation in rules else OPERATIONS[stage.operation](*operands)


def _results(call: Call, stage: Stage, operands: list[Any]) -> Iterator[tuple[str, Any]]:
    """Those of a call, by the caller's names for them."""
    callee, targets = call.walk.summaries.formulas.get(stage.callee), stage.target.split(", ")
    if callee is None or callee.kind == STAGED:
        raise ProofError(f"it calls {stage.callee}, which is missing or no single block")
    types = tuple(MASK if name in callee.masks else ELEMENT for name in callee.input_names)
    require(types == stage.types and len(targets) == len(callee.output_names), f"it calls {stage.callee} wrongly")
    values = (call.values.mask(each) if type_ == MASK else each for each, type_ in zip(operands, types, strict=True))
    results = callee.evaluate(dict(zip(callee.input_names, values, strict=True)), call.values.number)
    return zip(targets, results.values(), strict=True)


def _run(call: Call, stages: Sequence[Stage], known: dict[str, Any], round_: int = 0) -> None:
    for stage in stages:
        require(all(name.isdigit() or name in known for name in stage.operands), "it reads a name that is not set")
        operands = [call.values.number(int(name)) if name.isdigit() else known[name] for name in stage.operands]
        if stage.operation == "repeat":
            for each in range(stage.number):
                _run(call, stage.body, known, each)
        elif stage.operation == "call":
            known.update(_results(call, stage, operands))
        else:
            known[stage.target] = _value(call, stage, operands, round_)


def _agrees(found: object, wanted: Any) -> bool:
    if isinstance(found, Encoding | BigEndian):
        return bool(_Bytes(found.value.residue, found.sign) == wanted)
    if isinstance(found, Mask):
        return bool(found.truth == wanted)
    return isinstance(found, Limbs) and found.value.residue == wanted.residue


def staged_contract(formula: Formula) -> Contract:
    """The contract for such a kernel: one pointer for each operand, the outputs first."""
    output_slots = {f"output {number}": slot for number, slot in enumerate(formula.outputs, 1)}
    input_slots = {f"input {number}": slot for number, slot in enumerate(formula.inputs, 1)}

    def members(slot: Slot) -> Members:
        return ({BYTES: "number", MASK: "mask"}.get(slot.system, "element"),) * len(slot.names)

    def check(call: Call) -> None:
        known: dict[str, Any] = {name: call.values.number(value) for name, value in formula.constants.items()}
        for parameter, slot in input_slots.items():
            for name, given in zip(slot.names, call.before[parameter], strict=True):
                if slot.system == BYTES:
                    known[name] = _Given(parameter)
                else:
                    known[name] = given.truth if slot.system == MASK else given.value
        _run(call, formula.stages.body, known)
        for parameter, slot in output_slots.items():
            for name, found in zip(slot.names, call.after[parameter], strict=True):
                require(_agrees(found, known[name]), f"{name} is not what the formula says")

    big_endian = formula.stages.big_endian
    outputs = {name: (BIG_ENDIAN,) if it.names[0] in big_endian else members(it) for name, it in output_slots.items()}
    inputs = {name: members(slot) for name, slot in input_slots.items()}
    return Contract(f"the formula {formula.name}", outputs, inputs, check, is_literal=True)
