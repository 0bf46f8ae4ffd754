"""Names for the comments on a stored schedule, whose sums may be grouped otherwise than those of its block."""

from collections.abc import Sequence
from dataclasses import replace

from .instructions import Instruction, Memory, Placed, Register
from .verify import partial_sums


def _sum_names(code: Sequence[Instruction]) -> dict[Instruction, str]:
    """For each partial sum, a name that says which sum it grows into."""
    partial = partial_sums(code)
    user = {source: each for each in code for source in each.sources}
    names: dict[Instruction, str] = {}
    for each in reversed(code):
        if each in partial and each.result:
            outer = user[each.result]
            whole = outer.result.name if outer.result else ""
            names[each] = names.get(outer, whole and f"part of {whole}")
    return names


def with_names(code: Sequence[Instruction], placed: Sequence[Placed]) -> list[Placed]:
    """Says what the allocator's own instructions move, and what each regrouped addition adds."""
    inputs = [source for each in code for source in each.sources if source.home]
    contents: dict[int | Memory | None, Register] = {source.home: source for source in inputs}
    contents[None] = next((source for source in inputs if source.zero), Register())
    parts = _sum_names(code)
    named = []
    for each in placed:
        sources, origin = [contents[source] for source in each.sources], each.origin
        value = origin.result if origin else (sources[0] if sources else contents[each.memory])
        if not origin:
            named.append(replace(each, moved=value))
        elif value and origin.opcode.sums and set(sources) != set(origin.sources):
            value = Register(name=parts[origin]) if origin in parts else value
            named.append(replace(each, remark=_addition(value.name, *(source.name for source in sources))))
        else:
            named.append(each)
        if each.result is not None and value:
            contents[each.result] = value
        elif sources:
            contents[each.memory] = sources[0]
    return named


def _addition(total: str, first: str, second: str) -> str:
    if not (total and first and second):
        return total or "a regrouped sum"
    if total in (first, second):
        return f"{total} += {second if first == total else first}"
    return f"{total} = {first} + {second}"
