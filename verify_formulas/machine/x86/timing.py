"""The instructions that may be given a secret. What they compute is the lifter's business."""

from ..instructions import Instruction, MemoryOperand, Other, Target, VectorRegister
from .transfers import TRANSFERS

# Integer and move instructions whose time does not depend on their operands, on any CPU that we know of.
_MOVES = (
    "vmovdqa vmovdqu vmovdqa32 vmovdqu32 vmovdqa64 vmovdqu64 vmovaps vmovups vmovapd vmovupd "
    "movdqa movdqu movaps movups vmovq vmovd"
)
_ARITHMETIC = (
    "vpaddq vpsubq vpmuludq vpmuldq vpmullq vpmadd52luq vpmadd52huq "
    "vpcmpgtq vpcmpeqq vpsllq vpsrlq vpsraq vprorq vprolq"
)
_LOGIC = (
    "vpand vpandn vpor vpxor vpandq vpandnq vporq vpxorq vpandd vpandnd vpord vpxord "
    "vpternlogq vpternlogd vpblendvb vpblendd vblendvpd "
    "vandps vandpd vandnps vandnpd vorps vorpd vxorps vxorpd"  # these act on bits, whatever their names say
)
_SHUFFLES = (
    "vpbroadcastq vpshufb vpshufd vpermq vpermi2q vpermt2q vpunpcklqdq vpunpckhqdq vshufi64x2 "
    "vbroadcastsd vunpcklpd vunpckhpd vshufi32x4 vperm2i128 vperm2f128 "
    "vinserti128 vinsertf128 vinserti32x4 vinserti64x2 vinserti64x4 "
    "vextracti128 vextractf128 vextracti32x4 vextracti64x2 vextracti64x4"
)
_SCALARS = "mov lea add sub inc dec cmp and or xor test push pop leave"
_OTHERS = "vptest vptestmq kortestb kortestw vzeroupper endbr64 nop prefetcht0"
_FIXED_TIME = {*TRANSFERS, *" ".join([_MOVES, _ARITHMETIC, _LOGIC, _SHUFFLES, _SCALARS, _OTHERS]).split()}


def fault_of(instruction: Instruction) -> str | None:
    """Why the instruction may leak a secret whatever its operands hold, or None if it cannot."""
    name, operands = instruction.mnemonic, instruction.operands
    if "gather" in name or "scatter" in name:
        return "a secret reaches a gather or a scatter"
    in_memory = any(isinstance(each, MemoryOperand) for each in operands)
    is_vector = any(isinstance(each, VectorRegister) for each in operands)
    if "maskmov" in name or (in_memory and is_vector and not instruction.plain):
        return "a secret reaches a memory operand's mask"
    if name in TRANSFERS and name != "ret" and not isinstance(operands[0], Target):
        return "a secret may reach a branch, as its target"
    if Other("address") in operands or not instruction.plain:
        return "it has no model"
    if name not in _FIXED_TIME:
        return "a secret may reach a variable-time instruction: this one is not known to take a fixed time"
    return None
