"""Says in words what a block's operations compute. The words come from the operations, so they cannot disagree.

The code that writes a block names only the values that matter: limbs, columns and carries. A partial sum takes the
name of the sum that it grows into, and any other value is spelt out from its operands, as in

    r.col3 += a[1]*(2*b[2])
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from struct import pack, unpack
from typing import NamedTuple

from .block import EFFECTS, MASK32, ONES, QUAD, TOP, Value
from .memory import Ref
from .paths import name_of

_SHAPES = {
    "add": "{} + {}", "sub": "{} - {}", "mul32": "{}*{}", "mul32_signed": "{}*{}", "mul64": "{}*{}",
    "mad52lo": "{} + lo({}*{})", "mad52hi": "{} + hi({}*{})",
    "and": "{} & {}", "or": "{} | {}", "xor": "{} ^ {}", "andnot": "~{} & {}", "xor3": "{} ^ {} ^ {}",
    "shl": "{} << {n}", "shr": "{} >> {n}", "select": "{} ? {} : {}",
}  # fmt: skip
_FUNCTIONS = {
    "choose": "Ch({}, {}, {})", "majority": "Maj({}, {}, {})", "ror": "rotr({}, {n})", "sign": "sign({})",
    "permute": "{}.{lanes}", "blend": "blend({}, {} in {lanes})",
}  # fmt: skip
_SUMS = frozenset({"add", "sub", "mad52lo", "mad52hi"})
_PRODUCTS = frozenset({"mul32", "mul32_signed", "mul64"})
_LONGEST = 40  # characters of an expression that stands in another; a longer one gets a number
_LARGEST_DECIMAL = 1 << 16


class Remark(NamedTuple):
    name: str  # what stands for the value
    text: str  # what the operation does


def remarks_of(code: Sequence[Value], constants: Mapping[Value, str]) -> dict[Value, Remark]:
    """For the constants, the loads, and all that is named or computed from named values alone."""
    names = _names(code)
    remarks: dict[Value, Remark] = {}
    operands: dict[Value, str] = {}  # each as it stands in an expression
    numbered = 0
    for value in code:
        name = names.get(value, "")
        if value.op == "const":
            name = operands[value] = str(value.number) if value.number < _LARGEST_DECIMAL else constants[value]
            remarks[value] = Remark(name, "")
        elif value.op in ("load", "broadcast") and isinstance(value.place, Ref):
            name = name or name_of(value.place)
            remarks[value] = Remark(name, name)
        elif value.op in EFFECTS:
            continue
        elif not (text := _expression(value, operands)):
            if name:
                remarks[value] = Remark(name, name)
        elif name or len(text) > _LONGEST:
            numbered += not name
            name = name or f"v{numbered}"
            remarks[value] = Remark(name, _assignment(name, text, is_sum=value.op in _SUMS))
        else:
            remarks[value] = Remark(text, text)
            operands[value] = text if value.op in _FUNCTIONS else f"({text})"
        if name:
            operands[value] = name
    return remarks


def _assignment(name: str, expression: str, *, is_sum: bool) -> str:
    """x = x + y is written as x += y."""
    for sign in "+-":
        if is_sum and expression.startswith(start := f"{name} {sign} "):
            return f"{name} {sign}= {expression.removeprefix(start)}"
    return f"{name} = {expression}"


def _doubles(value: Value) -> bool:
    return value.op == "add" and value.args[0] is value.args[1]


def _expression(value: Value, operands: dict[Value, str]) -> str:
    """Empty if an operand has no name."""
    shape = _SHAPES.get(value.op) or _FUNCTIONS.get(value.op)
    if not shape or not all(arg in operands for arg in value.args):
        return ""
    args, last = [operands[arg] for arg in value.args], value.args[-1]
    if _doubles(value):
        return f"2*{args[0]}"
    if value.op in _SUMS and args[0] == "0" and value.op != "sub":
        return shape.format(*args).removeprefix("0 + ")
    if last.op == "const" and value.op == "and" and _is_mask(last.number):
        return f"{args[0]} mod 2^{last.number.bit_length()}"
    if value.op == "mul32" and value.args[0].high > MASK32:
        args[0] = f"({args[0]} mod 2^32)"
    if last.op == "const" and value.op in {*_PRODUCTS, "mad52lo"}:
        args[-2:] = args[-1], args[-2]
    if value.op in ("add", "sub"):  # a product needs no brackets in a sum
        args = [
            text[1:-1] if text[0] == "(" and arg.op in _PRODUCTS else text
            for text, arg in zip(args, value.args, strict=True)
        ]
    return shape.format(*args, n=value.number, lanes=_lanes(value))


def _lanes(value: Value) -> str:
    """As in `formulas/quads.py`: where a permutation's lanes come from, or which a blend takes from its second."""
    if value.op == "permute":
        return "".join("ABCD"[(value.number >> (2 * lane)) & 3] for lane in range(QUAD))
    return "".join(name for lane, name in enumerate("ABCD") if (value.number >> lane) & 1)


def _names(code: Sequence[Value]) -> dict[Value, str]:
    """Those that were given, and the same for the partial sums that lead to them."""
    names = {value: value.name for value in code if value.name}
    users = Counter(arg for value in code for arg in set(value.args)) if names else Counter()
    for value in reversed(code):
        if value in names and (value.op in _SUMS or value.op == "shl"):
            partial = value.args[0]
            source = partial.args[0] if partial.op == "shl" or _doubles(partial) else partial
            if not source.name and users[partial] == 1 and (source.op in _SUMS or source.op in _PRODUCTS):
                names.setdefault(partial, names[value])
    return names


def _is_mask(number: int) -> bool:
    return number > 0 and (number + 1).bit_count() == 1


def constant_names(code: Sequence[Value]) -> dict[Value, str]:
    """An identifier for each constant: the meaning that its block was told, or else one from its shape and its use."""
    uses: dict[Value, set[str]] = {value: set() for value in code if value.op == "const"}
    for value in code:
        for arg in value.args:
            if arg.op == "const":
                uses[arg].add(value.op)
    return {value: _constant_name(value.number, value.block.meanings, ops) for value, ops in uses.items()}


def _constant_name(number: int, meanings: dict[int, str], uses: set[str]) -> str:
    plain = {0: "zero", 1: "one", ONES: "all_ones", TOP: "top_bit"}
    if number in plain:
        return plain[number]
    if _is_mask(number) and "and" in uses:
        return f"mask_{number.bit_length()}_bits"
    if number in meanings:
        return meanings[number]
    if _is_mask(number) and number >= _LARGEST_DECIMAL:
        return f"mask_{number.bit_length()}_bits"
    if any(op.startswith("f") for op in uses):
        mantissa, _, exponent = unpack("<d", pack("<Q", number))[0].hex().partition("p")
        if re.fullmatch(r"0x1\.0*", mantissa):
            return f"double_2_to_{exponent.replace('+', '').replace('-', 'minus_')}"
    if number < _LARGEST_DECIMAL:
        return f"times_{number}" if uses & {*_PRODUCTS, "mad52lo"} else f"number_{number}"
    return f"bit_{number.bit_length() - 1}" if number.bit_count() == 1 else f"word_{number:x}"
