"""What each modelled AArch64 instruction does to a State. tests/verify_formulas checks every one against an emulator.

Operand 0 is the destination, but for a store. `MODELS`, near the end, lists the forms.
"""

from collections.abc import Callable
from functools import partial, reduce

from ..instructions import STACK_POINTER, Instruction, MemoryOperand, ScalarRegister, UnmodelledError, VectorRegister
from ..state import State, Vector, lane_by_lane, word_of, words_of
from ..terms import (
    AND,
    AND_NOT,
    CHOOSE,
    ONES,
    OR,
    WORD,
    XOR,
    ZERO,
    Address,
    Term,
    address_of,
    constant,
    logic_of,
    low_bits,
    move_byte,
    scalar,
    sum_of,
    symbol,
)

LINK = "x30"
_LANES, _HALF = 2, 32


class _Step:
    """One instruction's access to its operands."""

    def __init__(self, state: State, instruction: Instruction) -> None:
        self.state, self.operands = state, instruction.operands

    @property
    def immediate(self) -> int:
        assert isinstance(self.operands[-1], int)
        return self.operands[-1]

    def address(self) -> Address:
        place = self.operands[-1]
        assert isinstance(place, MemoryOperand)
        base = symbol(place.symbol) if place.symbol else self.state.scalar(place.base)
        return address_of(base).moved(place.displacement)

    def scalar(self, index: int) -> Term:
        operand = self.operands[index]
        if isinstance(operand, int):
            return constant(operand)
        assert isinstance(operand, ScalarRegister)
        return ZERO if operand.name == "xzr" else self.state.scalar(operand.name)

    def set_scalar(self, value: Term, index: int = 0) -> None:
        register = self.operands[index]
        assert isinstance(register, ScalarRegister)
        if register.name != "xzr":
            self.state.set_scalar(register.name, low_bits(value, 8 * register.size))

    def _number(self, index: int) -> int:
        register = self.operands[index]
        assert isinstance(register, VectorRegister)
        return register.number

    def vector(self, index: int) -> Vector:
        return self.state.vector(self._number(index), _LANES)

    def word(self, index: int, lane: int) -> Term:
        return word_of(self.vector(index), lane)

    def set_vector(self, value: Vector, index: int = 0) -> None:
        self.state.set_vector(self._number(index), value)

    def each_lane(self, function: Callable[..., Term], *indices: int) -> None:
        self.set_vector(lane_by_lane(function, [self.vector(index) for index in indices], _LANES))

    def halves(self, index: int) -> Vector:
        """The two 32-bit elements of a `2s` operand, as the lower halves of two words. The upper ones mean nothing."""
        word = self.word(index, 0)
        if word in self.state.narrowed:
            return self.state.narrowed[word]
        lower, upper = low_bits(word, _HALF), scalar("shr", word, number=_HALF)
        return lower if lower is upper else (lower, upper)

    def set_halves(self, vector: Vector) -> None:
        """The lower halves of its words become the two elements. The state remembers where those came from."""
        first, second = words_of(vector, _LANES)
        word = logic_of(OR, logic_of(AND, first, constant((1 << _HALF) - 1)), Term("shl", (second,), _HALF))
        self.state.narrowed[word] = vector
        self.set_vector((word, ZERO))


def _multiply(operation: str, step: _Step) -> None:
    """`operation` joins the product to the destination. Without one, the product replaces it."""

    def result(total: Term, a: Term, b: Term) -> Term:
        return Term(operation, (total, Term("mul", (a, b), _HALF)))

    factors = [step.halves(1), step.halves(2)]
    if operation:
        step.set_vector(lane_by_lane(result, [step.vector(0), *factors], _LANES))
    else:
        step.set_vector(lane_by_lane(lambda *words: Term("mul", words, _HALF), factors, _LANES))


def _shifted(operation: str, step: _Step) -> Callable[[Term], Term]:
    return lambda word: Term(operation, (word,), step.immediate)


def _shift_right_and_insert(step: _Step) -> None:
    """The top bits stay. After a shift to the left there are no others, and then this is a rotation."""
    count = step.immediate

    def result(old: Term, word: Term) -> Term:
        is_clear = old.operation == "shl" and old.number >= 64 - count
        kept = old if is_clear else logic_of(AND, old, constant(~(ONES >> count)))
        return logic_of(OR, Term("shr", (word,), count), kept)

    step.each_lane(result, 0, 1)


def _reverse_bytes(word: Term) -> Term:
    return reduce(partial(logic_of, OR), (move_byte(word, WORD - 1 - to, to) for to in range(WORD)), ZERO)


def _transfer_registers(step: _Step, *, loads: bool) -> None:
    """One register or a pair, to or from consecutive places. To load a pair into one register is unpredictable."""
    state, registers, start = step.state, step.operands[:-1], step.address()
    if loads and len(set(registers)) < len(registers):
        raise UnmodelledError
    for index, register in enumerate(registers):
        assert isinstance(register, ScalarRegister | VectorRegister)
        size, is_scalar = register.size, isinstance(register, ScalarRegister)
        place = start.moved(index * size)
        if not loads:
            whole = step.vector(index) if size > WORD else (step.scalar(index) if is_scalar else step.word(index, 0),)
            state.store(place, whole, size)
        elif is_scalar:
            step.set_scalar(state.load_scalar(place, size), index)
        else:
            step.set_vector(state.load_vector(place, size // WORD, 1), index)


def _arithmetic(operation: str, number: int, step: _Step) -> None:
    step.set_scalar(scalar(operation, step.scalar(1), step.scalar(2), number=number))


def _compare(step: _Step, *, keeps: bool) -> None:
    """Of the flags, only the zero flag is modelled."""
    step.state.result = scalar("sub", step.scalar(-2), step.scalar(-1))
    if keeps:
        step.set_scalar(step.state.result)


def _sign(operation: str, step: _Step) -> None:
    step.state.set_scalar(LINK, Term(operation, (step.state.scalar(LINK), step.state.scalar(STACK_POINTER))))


Model = Callable[[_Step], None]
_WORDS, _BYTES, _LONG = "2d 2d 2d", "16b 16b 16b", "2d 2s 2s"
_IN_MEMORY = ("r x []", "r w []", "r d []", "r q []", "p x x []", "p d d []")
# Arm promises a fixed time for these while PSTATE.DIT is set. We know of no core on which it varies without that.
_FIXED_TIME: dict[str, Model] = {
    **{f"ld{form}": partial(_transfer_registers, loads=True) for form in _IN_MEMORY},
    **{f"st{form}": partial(_transfer_registers, loads=False) for form in _IN_MEMORY if form != "r w []"},
    "prfm pldl2keep []": lambda step: step.state.prefetches.append(step.address()),
    f"umull {_LONG}": partial(_multiply, ""),
    f"umlal {_LONG}": partial(_multiply, "add"),
    f"umlsl {_LONG}": partial(_multiply, "sub"),
    "xtn 2s 2d": lambda step: step.set_halves(step.vector(1)),
    "shrn 2s 2d #": lambda step: step.set_halves(lane_by_lane(_shifted("shr", step), [step.vector(1)], _LANES)),
    "add 2s 2s 2s": lambda step: step.set_halves(lane_by_lane(sum_of, [step.halves(1), step.halves(2)], _LANES)),
    f"add {_WORDS}": lambda step: step.each_lane(sum_of, 1, 2),
    f"sub {_WORDS}": lambda step: step.each_lane(lambda *words: Term("sub", words), 1, 2),
    f"and {_BYTES}": lambda step: step.each_lane(partial(logic_of, AND), 1, 2),
    f"orr {_BYTES}": lambda step: step.each_lane(partial(logic_of, OR), 1, 2),
    f"eor {_BYTES}": lambda step: step.each_lane(partial(logic_of, XOR), 1, 2),
    f"bic {_BYTES}": lambda step: step.each_lane(partial(logic_of, AND_NOT), 2, 1),
    f"bsl {_BYTES}": lambda step: step.each_lane(partial(logic_of, CHOOSE), 0, 1, 2),
    f"bit {_BYTES}": lambda step: step.each_lane(partial(logic_of, CHOOSE), 2, 1, 0),
    f"bif {_BYTES}": lambda step: step.each_lane(partial(logic_of, CHOOSE), 2, 0, 1),
    "cmlt 2d 2d #": lambda step: step.each_lane(lambda word: Term("sar", (word,), 63), 1),
    "shl 2d 2d #": lambda step: step.each_lane(_shifted("shl", step), 1),
    "ushr 2d 2d #": lambda step: step.each_lane(_shifted("shr", step), 1),
    "usra 2d 2d #": lambda step: step.each_lane(lambda a, b: sum_of(a, _shifted("shr", step)(b)), 0, 1),
    "sri 2d 2d #": _shift_right_and_insert,
    "rev64 16b 16b": lambda step: step.each_lane(_reverse_bytes, 1),
    f"zip1 {_WORDS}": lambda step: step.set_vector((step.word(1, 0), step.word(2, 0))),
    f"zip2 {_WORDS}": lambda step: step.set_vector((step.word(1, 1), step.word(2, 1))),
    "dup 2d d[0]": lambda step: step.set_vector((step.word(1, 0),) * _LANES),
    "mov d[1] d[1]": lambda step: step.set_vector((step.word(0, 0), step.word(1, 1))),
    "mov 16b 16b": lambda step: step.set_vector(step.vector(1)),
    "movi 2d #": lambda step: step.set_vector(constant(step.immediate)),
    "address x []": lambda step: step.set_scalar(step.address().term()),
    **dict.fromkeys(("mov x x", "mov x #"), lambda step: step.set_scalar(step.scalar(1))),
    **dict.fromkeys(("add x x x", "add x x #"), partial(_arithmetic, "add", 0)),
    **dict.fromkeys(("orr x x x", "orr x x #"), partial(_arithmetic, "logic", OR)),
    "sub x x #": partial(_arithmetic, "sub", 0),
    "and x x #": partial(_arithmetic, "logic", AND),
    "subs x x #": partial(_compare, keeps=True),
    "cmp x #": partial(_compare, keeps=False),
    "paciasp": partial(_sign, "signed"),
    "autiasp": partial(_sign, "authenticated"),
    **dict.fromkeys(("nop", "bti c"), lambda _: None),
}
# The scalar split uses these. Only the register that they write is modelled.
_ON_DOUBLES = [f"{name} {_WORDS}" for name in ("fadd", "fsub", "fmul", "fdiv", "fmla", "fmls")]
MODELS: dict[str, Model] = _FIXED_TIME | dict.fromkeys(_ON_DOUBLES, lambda step: step.set_vector(Term("unknown")))


def execute(state: State, instruction: Instruction) -> None:
    if instruction.mnemonic not in MODELS:
        raise UnmodelledError
    MODELS[instruction.mnemonic](_Step(state, instruction))


def may_lower_the_stack(instruction: Instruction) -> bool:
    return instruction.operands[:1] == (ScalarRegister(STACK_POINTER, WORD),)


def only_lowers_the_stack(instruction: Instruction) -> bool:
    """An immediate of `sub` is never negative."""
    return instruction.mnemonic == "sub x x #" and instruction.operands[0] == instruction.operands[1]


def fault_of(instruction: Instruction) -> str | None:
    if instruction.transfer or instruction.mnemonic in _FIXED_TIME:
        return None
    if instruction.mnemonic in ("br x", "blr x", "ret x"):
        return "a secret may reach a branch, as its target"
    return "a secret may reach a variable-time instruction: this one is not known to take a fixed time"
