"""What a backend is: a description that the one generator reads, never a copy of any code."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal, get_args

from ..ir.memory import WORD
from ..limbs.halves import HalfProducts
from ..limbs.multiply import Multiplier
from ..limbs.whole import WholeProducts
from ..limbs.wide import WideProducts

Method = Literal["half", "separate", "naf", "jsf"]
METHODS: tuple[Method, ...] = get_args(Method)
RADIX_PRIME = 2**255 - 19  # what a choice of radix is for. For any other prime, the limb layer picks one
LONG_PRODUCT = 100  # multiplier instructions. The models' choices were found for products of no more
_FEW_REGISTERS = 16


@dataclass(frozen=True)
class Vectors:
    """A CPU's vector registers, and what its instructions can do with them."""

    instruction_set: str  # the folder that describes it
    encoding: str  # one of those that it has
    bits: int
    registers: int
    features: tuple[str, ...]  # what the CPU must have in any case; an instruction may need more
    masks: bool = False  # a test sets a mask register
    ternary_logic: bool = False  # any function of three bits is one instruction
    multiply64: bool = False  # the lower half of a product of 64-bit factors
    signed_multiply: bool = False  # the product of signed 32-bit factors
    broadcasts: bool = False  # an operand in memory may be one word for all lanes
    all_shifts: bool = False  # rotations, and shifts that keep the sign
    picks_from: int = 0  # words, among which it picks for each lane sooner than by broadcasts and selections

    @property
    def lanes(self) -> int:
        return self.bits // (8 * WORD)


@dataclass(frozen=True)
class Choices:
    """What depends on the CPU. The defaults are those of the portable backend."""

    radix: Fraction = Fraction(51, 2)  # bits a limb
    fold_by_multiply: bool = False  # see limbs.multiply.Multiplier
    shifted_folds: Literal[0, 1, 2, 3] = 0  # likewise; only for one signature, where latency counts
    split_columns: bool = False  # see limbs.halves; only where latency counts
    fold_halves: bool = False  # see limbs.whole.WholeProducts
    karatsuba: bool = False  # see limbs.karatsuba
    inline: bool = False  # hot formulas become one block, and not a call for each operation
    share_products: bool = True  # the point operations call their products, so that a loop of them stays small
    fuse_lookups: bool = False  # a table look-up shares a block with independent multiplications
    unroll_squarings: Literal[1, 2, 3, 5] = 1  # how many squarings of an exponent chain stay in registers
    pair_packs: bool = False  # two packs take their square roots and their splits side by side
    lookahead: int = 0  # how far the scheduler reaches past program order, in instructions
    slack: int = 0  # how many more values it may keep alive to do so
    base_window: Literal[8, 12] = 12  # bits of a digit for B in the half method: tables of 24 or 384 KiB
    order_as: str = ""  # a shipped model whose ports and latencies the scheduler follows, in place of this one's
    method: Method = "half"  # what verifies, unless EDLANES_METHOD says otherwise

    def _unfused(self) -> "Choices":
        return replace(self, share_products=True, fuse_lookups=False, unroll_squarings=1, pair_packs=False)

    def smallest(self) -> "Choices":
        """The same limbs and order, with a call for each field operation, no unrolling and the smaller table."""
        return replace(self._unfused(), inline=False, base_window=8)

    def tiniest(self) -> "Choices":
        """Smaller still: one routine does every product."""
        return replace(self.smallest(), share_products=False)

    def for_long_products(self, registers: int) -> "Choices":
        """Less is fused, or a hot loop would overflow the CPU's cache of decoded instructions.

        With few registers, the spills leave no room even for a fused doubling or ladder step.
        """
        inline = self.inline and registers > _FEW_REGISTERS
        return replace(self._unfused(), inline=inline)


@dataclass(frozen=True)
class Backend:
    name: str
    multiplier: type[Multiplier]
    vectors: Vectors | None = None  # without them, the backend is printed as C
    default_cpu: str | None = None  # the model that the vectors are scheduled for
    choices: Choices = Choices()  # for C, which has no model
    condition: str = ""  # when a C preprocessor belongs to a compiler that can build it

    @property
    def lanes(self) -> int:
        return self.vectors.lanes if self.vectors else 1

    @property
    def registers(self) -> int:
        return self.vectors.registers if self.vectors else 0

    @property
    def can_use_karatsuba(self) -> bool:
        return self.multiplier is WholeProducts and bool(self.vectors and self.vectors.signed_multiply)

    @property
    def vector_bytes(self) -> int:
        return WORD * self.lanes


_AVX2 = Vectors("x86", "vex", bits=256, registers=16, features=("avx2",), signed_multiply=True)
_AVX512 = Vectors(
    "x86", "evex", bits=512, registers=32, features=("avx512f",),
    masks=True, ternary_logic=True, multiply64=True, signed_multiply=True, broadcasts=True, all_shifts=True,
    picks_from=16,
)  # fmt: skip
_NEON = Vectors("aarch64", "a64", bits=128, registers=32, features=("asimd",), picks_from=16)
_FUSED_51 = Choices(radix=Fraction(51), inline=True, share_products=False)

# From the slowest to the fastest.
BACKENDS = {
    backend.name: backend
    for backend in (
        Backend("portable", WholeProducts, choices=Choices(inline=True)),
        Backend("portable64", WideProducts, choices=_FUSED_51, condition="defined(__SIZEOF_INT128__)"),
        Backend("neon", WholeProducts, _NEON, default_cpu="neoverse-n1"),
        Backend("avx2", WholeProducts, _AVX2, default_cpu="zen3"),
        Backend("avx512", WholeProducts, _AVX512, default_cpu="skylake-sp"),
        Backend("avxifma", HalfProducts, _AVX2, default_cpu="arrow-lake"),
        Backend("ifma", HalfProducts, _AVX512, default_cpu="zen5"),
    )
}
