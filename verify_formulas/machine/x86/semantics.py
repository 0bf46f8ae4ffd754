"""What each modelled x86-64 instruction does to a State. tests/verify_formulas checks every one against a CPU.

Operands are numbered in Intel's order, so operand 0 is the destination. `_MODELS`, at the end, lists the instructions.
"""

from collections.abc import Callable
from functools import partial, reduce

from ..instructions import (
    STACK_POINTER,
    Instruction,
    Other,
    ScalarRegister,
    UnmodelledError,
    VectorRegister,
)
from ..state import REGISTER_WORDS, State, words_of
from ..terms import (
    AND,
    AND_NOT,
    CHOOSE,
    OR,
    WORD,
    XOR,
    ZERO,
    Term,
    address_of,
    constant,
    logic_of,
    low_bits,
    move_byte,
    scalar,
    signed,
    sum_of,
)
from .operands import MachineStep, Words


def _binary(operation: str, number: int, step: MachineStep) -> None:
    if operation == "logic" and number in (XOR, AND_NOT) and step.operands[1] == step.operands[2]:
        step.set_vector(step.spread(ZERO))
    else:
        step.each_lane(lambda a, b: Term(operation, (a, b), number), 1, 2)


def _shift(operation: str, step: MachineStep) -> None:
    step.each_lane(lambda a: Term(operation, (a,), step.immediate()), 1)


def _rotate(direction: int, step: MachineStep) -> None:
    count = direction * step.immediate() % 64
    step.each_lane(lambda a: logic_of(OR, Term("shr", (a,), count), Term("shl", (a,), 64 - count)), 1)


def _multiply_add(start: int, step: MachineStep) -> None:
    step.each_lane(lambda total, a, b: Term("add", (total, Term("mul52", (a, b), start))), 0, 1, 2)


def _blend(widen: str, step: MachineStep) -> None:
    step.each_lane(lambda a, b, mask: logic_of(CHOOSE, Term(widen, (mask,), 63), b, a), 1, 2, 3)


def _interleave(half: int, step: MachineStep) -> None:
    pairs = zip(step.words(1)[half::2], step.words(2)[half::2], strict=True)
    step.set_vector(tuple(word for pair in pairs for word in pair))


def _insert(step: MachineStep) -> None:
    whole, part = step.words(1), step.words(2)
    start = step.immediate() * len(part) % len(whole)
    step.set_vector(whole[:start] + part + whole[start + len(part) :])


def _extract(step: MachineStep) -> None:
    whole, count = step.words(1), step.size(0) // WORD
    start = step.immediate() * count % len(whole)
    step.set_vector(whole[start : start + count])


def _shuffle_pairs(step: MachineStep) -> None:
    """The low half of the result takes 128-bit pairs from the first source, and the high half from the second."""
    sources = step.words(1), step.words(2)
    pairs = len(sources[0]) // 2
    starts = [2 * ((step.immediate() >> (pair * pairs // 2)) & (pairs - 1)) for pair in range(pairs)]
    step.set_vector(tuple(sources[2 * pair // pairs][start + k] for pair, start in enumerate(starts) for k in (0, 1)))


def _permute_halves(step: MachineStep) -> None:
    """Each 128-bit half of the result has four bits of control: two choose a half, and the top one gives zero."""
    words = step.words(1) + step.words(2)
    controls = step.immediate(), step.immediate() >> 4
    step.set_vector(tuple(ZERO if each & 8 else words[2 * (each & 3) + k] for each in controls for k in (0, 1)))


def _permute_words(step: MachineStep) -> None:
    """Within each 256 bits, two bits of control choose each word."""
    control, words = step.immediate(), step.words(1)
    step.set_vector(tuple(words[(lane & 4) | ((control >> (2 * (lane & 3))) & 3)] for lane in range(len(words))))


def _from_halves(step: MachineStep, sources: Words, picks: list[int]) -> None:
    """Each 32-bit half of the result is the half of `sources` that `picks` names."""

    def half(index: int) -> Term:
        return Term("shr", (Term("shl", (sources[index // 2],), 32 - index % 2 * 32),), 32)

    def word(low: int, high: int) -> Term:
        whole = low % 2 == 0 and high == low + 1
        return sources[low // 2] if whole else logic_of(OR, half(low), Term("shl", (half(high),), 32))

    step.set_vector(tuple(map(word, picks[::2], picks[1::2])))


def _shuffle_halves(step: MachineStep) -> None:
    control, words = step.immediate(), step.words(1)
    _from_halves(step, words, [(at & ~3) | ((control >> (2 * (at & 3))) & 3) for at in range(2 * len(words))])


def _blend_halves(step: MachineStep) -> None:
    control, words = step.immediate(), step.words(1) + step.words(2)
    _from_halves(step, words, [at + len(words) * ((control >> at) & 1) for at in range(len(words))])


def _legacy_move(step: MachineStep) -> None:
    """Without a VEX prefix, a move leaves the rest of its destination alone."""
    target = step.operands[0]
    rest = step.state.vector(target.number, REGISTER_WORDS) if isinstance(target, VectorRegister) else ()
    step.set_vector(step.words(1) + words_of(rest, REGISTER_WORDS)[2:])


def _zero_upper(step: MachineStep) -> None:
    for register in range(16):
        step.state.set_vector(register, step.state.vector(register, 2))


def _unknown_vector(step: MachineStep) -> None:
    """The operands are read, and the destination could be anything."""
    for index, operand in enumerate(step.operands):
        if not isinstance(operand, int):
            step.vector(index)
    count = step.size(0) // WORD
    step.set_vector(Term("unknown") if count == step.state.lanes else tuple(Term("unknown") for _ in range(count)))


def _shuffle_bytes(step: MachineStep) -> None:
    """Each byte comes from its own 128 bits, or is zero. Only a constant control gives a known result."""
    words, controls = step.words(1), step.words(2)

    def word(index: int, control: Term) -> Term:
        if control.operation != "const":
            return Term("unknown")
        picks = enumerate(control.number.to_bytes(WORD, "little"))
        moved = (move_byte(words[(index & ~1) | ((pick >> 3) & 1)], pick & 7, to) for to, pick in picks if pick < 0x80)
        return reduce(partial(logic_of, OR), moved, ZERO)

    step.set_vector(tuple(word(index, control) for index, control in enumerate(controls)))


def _pick(step: MachineStep) -> None:
    words = step.words(0) + step.words(2)
    step.set_vector(tuple(Term("pick", (index, *words)) for index in step.words(1)))


def _common_bits(step: MachineStep, first: int) -> Term:
    """A word that is zero exactly when two vectors have no set bit in common."""
    left, right = step.words(first), step.words(first + 1)
    same = step.operands[first] == step.operands[first + 1]
    return reduce(partial(logic_of, OR), left if same else map(partial(logic_of, AND), left, right))


def _mask_register(step: MachineStep, index: int) -> str:
    operand = step.operands[index]
    if not (isinstance(operand, Other) and operand.name.startswith("k")):
        raise UnmodelledError
    return operand.name


def _test_vectors(step: MachineStep) -> None:
    step.state.result = _common_bits(step, 0)


def _test_lanes(step: MachineStep) -> None:
    """Only the low 8 bits of the mask can be set. No modelled instruction turns a mask register into data."""
    step.state.masks[_mask_register(step, 0)] = _common_bits(step, 1)


def _test_masks(step: MachineStep) -> None:
    masks = (step.state.masks.get(_mask_register(step, index)) or Term("unknown") for index in (0, 1))
    step.state.result = logic_of(OR, *masks)


def _arithmetic(operation: str, number: int, step: MachineStep, *, keep: bool = True, by_one: bool = False) -> None:
    """Of the flags, only the zero flag is modelled. A comparison or a test does not `keep` its result."""
    left, right = step.scalar(0), constant(1) if by_one else step.scalar(1)
    result = scalar(operation, left, right, number=number)
    if operation == "logic" and left is right:
        result = ZERO if number == XOR else left
    step.state.result = low_bits(result, 8 * step.size(0))
    if keep:
        step.set_scalar(result)


def _push(state: State, value: Term) -> None:
    top = address_of(state.scalar(STACK_POINTER)).moved(-WORD)
    state.set_scalar(STACK_POINTER, top.term())
    state.store(top, (value,), WORD)


def _pop(state: State) -> Term:
    top = address_of(state.scalar(STACK_POINTER))
    value = state.load_scalar(top, WORD)
    state.set_scalar(STACK_POINTER, top.moved(WORD).term())
    return value


def _stack(step: MachineStep, *, pushes: bool) -> None:
    if not isinstance(step.operands[0], ScalarRegister):
        raise UnmodelledError
    if pushes:
        _push(step.state, step.scalar(0))
    else:
        step.set_scalar(_pop(step.state))


def _leave(step: MachineStep) -> None:
    step.state.set_scalar(STACK_POINTER, step.state.scalar("rbp"))
    step.state.scalars["rbp"] = _pop(step.state)


_MODELS: dict[str, Callable[[MachineStep], None]] = {
    "vmovdqa vmovdqu vmovdqa32 vmovdqu32 vmovdqa64 vmovdqu64 vmovaps vmovups vmovapd vmovupd": lambda step: (
        step.set_vector(step.vector(1))
    ),
    "movdqa movdqu movaps movups": _legacy_move,
    "vpbroadcastq vbroadcastsd": lambda step: step.set_vector(step.spread(step.scalar(1))),
    "vpaddq": lambda step: step.each_lane(sum_of, 1, 2),
    "vpsubq": partial(_binary, "sub", 0),
    "vpmuludq": partial(_binary, "mul", 32),
    "vpmuldq": partial(_binary, "signed_mul", 32),
    "vpmullq": partial(_binary, "mul", 64),
    "vpmadd52luq": partial(_multiply_add, 0),
    "vpmadd52huq": partial(_multiply_add, 52),
    "vpand vpandd vpandq vandps vandpd": partial(_binary, "logic", AND),
    "vpor vpord vporq vorps vorpd": partial(_binary, "logic", OR),
    "vpxor vpxord vpxorq vxorps vxorpd": partial(_binary, "logic", XOR),
    "vpandn vpandnd vpandnq vandnps vandnpd": partial(_binary, "logic", AND_NOT),
    "vpternlogd vpternlogq": lambda step: step.each_lane(partial(logic_of, step.immediate()), 0, 1, 2),
    "vpcmpgtq": partial(_binary, "greater", 0),
    "vpcmpeqq": partial(_binary, "equal", 0),
    "vpsllq": partial(_shift, "shl"),
    "vpsrlq": partial(_shift, "shr"),
    "vpsraq": partial(_shift, "sar"),
    "vprorq": partial(_rotate, 1),
    "vprolq": partial(_rotate, -1),
    "vpblendvb": partial(_blend, "byte_signs"),
    "vblendvpd": partial(_blend, "sar"),
    "vpunpcklqdq vunpcklpd": partial(_interleave, 0),
    "vpunpckhqdq vunpckhpd": partial(_interleave, 1),
    "vinserti128 vinsertf128 vinserti32x4 vinserti64x2 vinserti64x4": _insert,
    "vextracti128 vextractf128 vextracti32x4 vextracti64x2 vextracti64x4": _extract,
    "vshufi64x2 vshufi32x4": _shuffle_pairs,
    "vperm2i128 vperm2f128": _permute_halves,
    "vpermq": _permute_words,
    "vpshufb": _shuffle_bytes,
    "vpshufd": _shuffle_halves,
    "vpblendd": _blend_halves,
    "vzeroupper": _zero_upper,
    "mov vmovq": lambda step: step.set_scalar(step.scalar(1)),
    "lea": lambda step: step.set_scalar(step.address(step.operands[1]).term()),
    "add": partial(_arithmetic, "add", 0),
    "sub": partial(_arithmetic, "sub", 0),
    "inc": partial(_arithmetic, "add", 0, by_one=True),
    "dec": partial(_arithmetic, "sub", 0, by_one=True),
    "cmp": partial(_arithmetic, "sub", 0, keep=False),
    "and": partial(_arithmetic, "logic", AND),
    "or": partial(_arithmetic, "logic", OR),
    "xor": partial(_arithmetic, "logic", XOR),
    "test": partial(_arithmetic, "logic", AND, keep=False),
    "push": partial(_stack, pushes=True),
    "pop": partial(_stack, pushes=False),
    "leave": _leave,
    "nop endbr64": lambda _: None,
    "prefetcht0 prefetcht1 prefetcht2 prefetchnta": lambda step: step.state.prefetches.append(
        step.address(step.operands[0])
    ),
    "vpermt2q": _pick,
    "vptest": _test_vectors,
    "vptestmq": _test_lanes,
    "kortestb kortestw": _test_masks,
    # The scalar split uses these. Only the places that they read and write are modelled.
    "vaddpd vsubpd vmulpd vdivpd": _unknown_vector,
    "vfmadd132pd vfmadd213pd vfmadd231pd vfnmadd132pd vfnmadd213pd vfnmadd231pd": _unknown_vector,
}
MODELS = {mnemonic: model for mnemonics, model in _MODELS.items() for mnemonic in mnemonics.split()}


def execute(state: State, instruction: Instruction) -> None:
    model = MODELS.get(instruction.mnemonic)
    if model is None or not instruction.plain:
        raise UnmodelledError
    model(MachineStep(state, instruction))


def may_lower_the_stack(instruction: Instruction) -> bool:
    names_it_first = instruction.operands[:1] == (ScalarRegister(STACK_POINTER, WORD),)
    return names_it_first or instruction.mnemonic in ("push", "leave")


def only_lowers_the_stack(instruction: Instruction) -> bool:
    """Whether an instruction that moves the stack pointer is sure not to raise it."""
    if instruction.mnemonic == "sub":
        amount = instruction.operands[1]
        return isinstance(amount, int) and signed(amount) >= 0
    return instruction.mnemonic in ("push", "and")
