"""The text of a user's formula that is more than polynomials: one operation a line, with loops."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ..errors import InputError
from .grammar import MAX_DIGITS, MAX_NESTING, FormulaLine, lines_of

MAX_OPERATIONS = 1_000_000
ELEMENT, MASK, BYTES = "element", "mask", "bytes"
REVERSED = "big-endian bytes"  # an input
ENCODING, BIG_ENDIAN = "encoding", "big-endian encoding"  # outputs
# For each operation, the ways to use it. Each lists the types of the operands, and then that of the result.
_SIGNATURES = {
    **dict.fromkeys(("+", "-", "*", "sqrt_ratio"), ((ELEMENT, ELEMENT, ELEMENT),)),
    **dict.fromkeys(("negate", "^", "inverse"), ((ELEMENT, ELEMENT),)),
    **dict.fromkeys(("is_zero", "is_odd"), ((ELEMENT, MASK),)),
    **dict.fromkeys(("and", "or", "xor"), ((MASK, MASK, MASK),)),
    **dict.fromkeys(("sign", "is_reduced", "bit"), ((BYTES, MASK), (REVERSED, MASK))),
    "not": ((MASK, MASK),),
    "select": ((MASK, ELEMENT, ELEMENT, ELEMENT),),
    "number": ((BYTES, ELEMENT), (REVERSED, ELEMENT)),
    "big_endian": ((BYTES, REVERSED),),
    "to_big_endian": ((ELEMENT, BIG_ENDIAN),),
    "to_bytes": ((ELEMENT, ENCODING), (ELEMENT, MASK, ENCODING)),
    "copy": tuple((each, each) for each in (ELEMENT, MASK, BYTES, REVERSED, ENCODING, BIG_ENDIAN)),
}
_NUMBER = f"[0-9]{{1,{MAX_DIGITS}}}"
_NAME = rf"(?:[A-Za-z_]\w*|{_NUMBER})"
_STEP = re.compile(
    rf"(?P<target>[A-Za-z_]\w*)=(?:(?P<left>{_NAME})(?:(?P<sign>[-+*]){_NAME}|\^(?P<exponent>{_NUMBER}))?"
    rf"|(?P<minus>-){_NAME}|(?P<function>[a-z_]+)\({_NAME}(?:,{_NAME})*\))",
    re.ASCII,
)
_BIT = re.compile(r"([A-Za-z_]\w*) = bit\((\w+); (-?[0-9]{1,4}) (-?[0-9]{1,4}) ([0-9]{1,4})\)", re.ASCII)
_CALL = re.compile(rf"((?:[A-Za-z_]\w*, )*[A-Za-z_]\w*) = call (\w+)\(((?:{_NAME}(?:, {_NAME})*)?)\)", re.ASCII)


class Stage(NamedTuple):
    """One line of the text, or one loop with the stages of its body."""

    operation: str
    target: str = ""
    operands: tuple[str, ...] = ()
    number: int = 0  # an exponent, or the rounds of a loop
    body: tuple["Stage", ...] = ()
    bits: tuple[int, ...] = ()  # which one the first round reads, the stride, and how many low bits are not zeros
    callee: str = ""  # a formula's name. The target then lists all its results
    types: tuple[str | None, ...] = ()  # of the operands


def _types_of(operands: Sequence[str], types: Mapping[str, str]) -> tuple[str | None, ...]:
    return tuple(ELEMENT if name.isdigit() else types.get(name) for name in operands)


def _call(match: re.Match[str], types: dict[str, str]) -> Stage:
    """Whether the operands fit the callee is seen when it is run."""
    operands = tuple(re.findall(r"\w+", match[3]))
    stage = Stage("call", match[1], operands, callee=match[2], types=_types_of(operands, types))
    types.update(dict.fromkeys(match[1].split(", "), ELEMENT))
    return stage


def _split(text: str) -> Stage:
    if match := _BIT.fullmatch(text):
        return Stage("bit", match[1], (match[2],), bits=tuple(map(int, match.groups()[2:])))
    if not (match := _STEP.fullmatch(re.sub(r"\s*([-+*^=,()])\s*", r"\1", text))):
        raise InputError("this is not one operation")
    operands = re.findall(r"\w+", match[0].partition("=")[2])
    if match["function"]:
        operation, operands = match["function"], operands[1:]
    elif match["exponent"]:
        operation, operands = "^", operands[:1]
    else:
        operation = match["sign"] or ("negate" if match["minus"] else "copy")
    return Stage(operation, match["target"], tuple(operands), int(match["exponent"] or 0))


def _stage(text: str, types: dict[str, str]) -> Stage:
    """Parses one line. `types` has the type of each name so far, and gains that of the line's target."""
    if match := _CALL.fullmatch(text):
        return _call(match, types)
    stage = _split(text)
    given = _types_of(stage.operands, types)
    results = [result for *takes, result in _SIGNATURES.get(stage.operation, ()) if tuple(takes) == given]
    if not results or (stage.operation == "bit" and not stage.bits):
        raise InputError(f"{stage.operation} does not go with {', '.join(stage.operands)}")
    types[stage.target] = results[0]
    return stage._replace(types=given)


def _block(lines: Iterator[FormulaLine], types: dict[str, str], depth: int) -> tuple[Stage, ...]:
    """The stages up to the `end` of the innermost open loop, or at depth 0 up to the end of the text."""
    stages: list[Stage] = []
    for line, text in lines:
        if text == "end" and depth:
            return tuple(stages)
        if loop := re.fullmatch("repeat ([1-9][0-9]{0,8})", text):
            before = dict(types)
            if depth == MAX_NESTING:
                raise InputError(f"line {line}: loops are nested past the limit of {MAX_NESTING}")
            stages.append(Stage("repeat", number=int(loop[1]), body=_block(lines, types, depth + 1)))
            if not before.items() <= types.items():
                raise InputError(f"line {line}: this loop changes what kind of value a name holds")
            continue
        try:
            stages.append(_stage(text, types))
        except InputError as error:
            raise InputError(f"line {line}: {error}") from None
    if depth:
        raise InputError("a loop has no end")
    return tuple(stages)


def _length(stages: tuple[Stage, ...]) -> int:
    """The number of operations once the loops are unrolled."""
    return sum(each.number * max(_length(each.body), 1) if each.operation == "repeat" else 1 for each in stages)


class Stages(NamedTuple):
    body: tuple[Stage, ...] = ()
    big_endian: frozenset[str] = frozenset()  # the names of the outputs that are big-endian encodings


def read_stages(text: str, inputs: Mapping[str, str], outputs: Mapping[str, str]) -> Stages:
    """The maps give each name's kind of value. Constants count as inputs."""
    lines = (FormulaLine(number, line.partition("#")[0].strip()) for number, line in enumerate(lines_of(text), 1))
    types = dict(inputs)
    stages = _block((line for line in lines if line.text), types, 0)
    for name, wanted in outputs.items():
        if types.get(name) not in ((ENCODING, BIG_ENDIAN) if wanted == BYTES else (wanted,)):
            raise InputError(f"the formula ends without setting the output {name} to {wanted}")
    if _length(stages) > MAX_OPERATIONS:
        raise InputError(f"the formula is past the limit of {MAX_OPERATIONS} operations")
    return Stages(stages, frozenset(name for name in outputs if types[name] == BIG_ENDIAN))
