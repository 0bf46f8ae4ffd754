"""The text of a user's formula that is more than polynomials: one operation a line, with loops."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ..errors import InputError
from .grammar import MAX_DIGITS, MAX_NESTING, FormulaLine, lines_of

MAX_OPERATIONS = 100_000
ELEMENT, MASK, BYTES, ENCODING = "element", "mask", "bytes", "encoding"
# For each operation, the ways to use it. Each lists the types of the operands, and then that of the result.
_SIGNATURES = {
    **dict.fromkeys(("+", "-", "*", "sqrt_ratio"), ((ELEMENT, ELEMENT, ELEMENT),)),
    **dict.fromkeys(("negate", "^", "inverse"), ((ELEMENT, ELEMENT),)),
    **dict.fromkeys(("is_zero", "is_odd"), ((ELEMENT, MASK),)),
    **dict.fromkeys(("and", "or", "xor"), ((MASK, MASK, MASK),)),
    **dict.fromkeys(("sign", "is_reduced"), ((BYTES, MASK),)),
    "not": ((MASK, MASK),),
    "select": ((MASK, ELEMENT, ELEMENT, ELEMENT),),
    "number": ((BYTES, ELEMENT),),
    "to_bytes": ((ELEMENT, ENCODING), (ELEMENT, MASK, ENCODING)),
    "copy": tuple((each, each) for each in (ELEMENT, MASK, BYTES, ENCODING)),
}
_NUMBER = f"[0-9]{{1,{MAX_DIGITS}}}"
_NAME = rf"(?:[A-Za-z_]\w*|{_NUMBER})"
_STEP = re.compile(
    rf"(?P<target>[A-Za-z_]\w*)=(?:(?P<left>{_NAME})(?:(?P<sign>[-+*]){_NAME}|\^(?P<exponent>{_NUMBER}))?"
    rf"|(?P<minus>-){_NAME}|(?P<function>[a-z_]+)\({_NAME}(?:,{_NAME})*\))",
    re.ASCII,
)


class Stage(NamedTuple):
    """One line of the text, or one loop with the stages of its body."""

    operation: str
    target: str = ""
    operands: tuple[str, ...] = ()
    number: int = 0  # an exponent, or the rounds of a loop
    body: tuple["Stage", ...] = ()


def _stage(text: str, types: dict[str, str]) -> Stage:
    """Parses one line. `types` has the type of each name so far, and gains that of the line's target."""
    if not (match := _STEP.fullmatch(re.sub(r"\s*([-+*^=,()])\s*", r"\1", text))):
        raise InputError("this is not one operation")
    operands = re.findall(r"\w+", match[0].partition("=")[2])
    if match["function"]:
        operation, operands = match["function"], operands[1:]
    elif match["exponent"]:
        operation, operands = "^", operands[:1]
    else:
        operation = match["sign"] or ("negate" if match["minus"] else "copy")
    given = tuple(ELEMENT if name.isdigit() else types.get(name) for name in operands)
    results = [result for *takes, result in _SIGNATURES.get(operation, ()) if tuple(takes) == given]
    if not results:
        raise InputError(f"{operation} does not go with {', '.join(operands)}")
    types[match["target"]] = results[0]
    return Stage(operation, match["target"], tuple(operands), int(match["exponent"] or 0))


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


def read_stages(text: str, inputs: Mapping[str, str], outputs: Mapping[str, str]) -> tuple[Stage, ...]:
    """The maps give each name's kind of value. Constants count as inputs."""
    lines = (FormulaLine(number, line.partition("#")[0].strip()) for number, line in enumerate(lines_of(text), 1))
    types = dict(inputs)
    stages = _block((line for line in lines if line.text), types, 0)
    for name, wanted in outputs.items():
        if types.get(name) != (ENCODING if wanted == BYTES else wanted):
            raise InputError(f"the formula ends without setting the output {name} to {wanted}")
    if _length(stages) > MAX_OPERATIONS:
        raise InputError(f"the formula is past the limit of {MAX_OPERATIONS} operations")
    return stages
