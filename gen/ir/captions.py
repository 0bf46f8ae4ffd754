"""What every printer says about a statement, in the names of the formulas and of the routine's variables."""

import re
from collections.abc import Sequence

from .memory import Bytes, Ref
from .paths import name_of
from .program import Call, Claim, InLane, Loop, Packed, Place, Routine, When

ASCII_SIGNS = str.maketrans({"·": "*", "²": "^2", "³": "^3", "±": "+-", "≡": "==", "δ": "delta", "⁴": "^4", "μ": "mu"})
_UNSAFE = re.compile(r"[^ -~]|\\(?= |$)")  # all but printable ASCII, and a backslash that could join two lines


def summary(routine: Routine, arguments: Sequence[str]) -> str:
    """What a call computes from arguments with these names."""
    names = dict(zip((each.name for each in routine.parameters), arguments, strict=True))
    if routine.summary:
        return routine.summary.format_map(names)
    outputs = ", ".join(names[each.name] for each in routine.parameters if each.direction != "in")
    inputs = ", ".join(names[each.name] for each in routine.parameters if each.direction != "out")
    return f"{outputs} = " * bool(outputs) + f"{routine.name}({inputs})"


def call_caption(call: Call) -> str:
    """A parameter that is indexed points at its first item, so `table[0]` with the index `digit` is `table[digit]`."""
    if call.step:
        return call.step
    names = [name_of(arg) for arg in call.args]
    for index, (parameter, arg) in enumerate(zip(call.callee.parameters, call.args, strict=True)):
        if isinstance(arg, Ref) and isinstance(arg.type, Bytes) and f"{{{parameter.name}}}[" in call.callee.summary:
            names[index] = names[index].removesuffix("[0]")
    return summary(call.callee, names)


def loop_caption(loop: Loop) -> str:
    times = "once" if loop.count == 1 else f"{loop.count} times"
    return (
        f"loop, at most {times}, while any lane of {name_of(loop.proceed)} is set" if loop.proceed else f"loop, {times}"
    )


def skip_caption(when: When) -> str:
    return f"only if any lane of {name_of(when.vector)} is set"


def _place(place: Place | InLane) -> str:
    if isinstance(place, Ref):
        return name_of(place)
    if isinstance(place, InLane):
        return f"lane {place.lane} of {_place(place.place)}"
    rows = place.rows
    where = name_of(rows.start) + (f" at {name_of(rows.offsets)}" if rows.offsets else "")
    return f"{where} from bit {place.fields[0].start}" if isinstance(place, Packed) else f"bit {place.bit} of {where}"


def bindings(claims: Sequence[Claim]) -> list[str]:
    """Where the names in each formula and Boolean expression are."""
    lines = []
    for claim in claims:
        inputs, outputs = (
            ", ".join(f"{name} is {_place(at)}" for name, at in side.items() if name != _place(at))
            for side in (claim.inputs, claim.outputs)
        )
        if claim.kind == "logic":
            lines.append(f"{_place(claim.outputs['r'])} = {claim.what}, where {inputs}".removesuffix(", where "))
        elif claim.formula:
            lines += [f"in:  {inputs}"] * bool(inputs) + [f"out: {outputs}"] * bool(outputs)
    return lines


def as_comment(text: str) -> str:
    """Text that can neither end a C comment nor start another."""
    return text.replace("*/", "* /").replace("/*", "/ *")


def as_plain_line(text: str) -> str:
    """A user's text for a comment in any of our files. An unsafe character becomes its number, such as <U+00E9>."""
    line = as_comment(" ".join(text.split()).translate(ASCII_SIGNS))
    line = re.sub(r"\?(?=\?)", "? ", line)  # no trigraph
    return _UNSAFE.sub(lambda found: f"<U+{ord(found[0]):04X}>", line)
