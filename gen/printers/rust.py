"""Routines as Rust."""

from collections.abc import Iterator, Mapping
from typing import ClassVar

from ..ir.block import Value
from ..ir.memory import FRAME, WORD, Ref
from .fallback import CALLS, FallbackPrinter


class RustPrinter(FallbackPrinter):
    indent, end = "    ", ";"
    types: ClassVar = {"pointer": "Pointer", "count": "usize"}
    expressions: ClassVar = CALLS | {
        "add": "u64::wrapping_add(*)", "sub": "u64::wrapping_sub(*)", "mul64": "u64::wrapping_mul(*)",
        "shl": "{} << {n}", "shr": "{} >> {n}",
        "and": "{} & {}", "or": "{} | {}", "xor": "{} ^ {}", "andnot": "!{} & {}", "xor3": "{} ^ {} ^ {}",
        "narrow": "narrow(*)", "mul_wide": "mul_wide(*)", "add_wide": "add_wide(*)", "shr_wide": "shr_wide(*, {n})",
    }  # fmt: skip

    def function(self) -> str:
        routine, body = self.routine, self.indented(self.routine.body)
        parameters = ", ".join(f"mut {each.name}: {self.type_of(each)}" for each in routine.parameters)
        opening = []
        if routine.frame_size:
            opening.append(f"let mut {FRAME} = MaybeUninit::<[u64; {routine.frame_size // WORD}]>::uninit();")
            opening.append(f"let {FRAME}: Pointer = {FRAME}.as_mut_ptr().cast();")
        opening += (f"let {name}: usize = {at};" for name, at in self.sorted_slots())
        if self.reports_stack:
            opening.append("let mut stack_low = usize::MAX;")
            body.append(f"{self.indent}stack_lower(stack_low, stack_end())")
        head = f"unsafe fn {self.names.local(routine.name)}({parameters}){' -> usize' * self.reports_stack} {{"
        return "\n".join([head, *(self.indent + line for line in opening), *body, "}"])

    def declare_value(self, value: Value, texts: Mapping[Value, str]) -> Iterator[str]:
        name = texts[value]
        if value.op == "add_wide":
            texts = {arg: texts[arg] if arg.wide else f"widened({texts[arg]})" for arg in value.args}
        yield f"let {name}: u{128 if value.wide else 64} = {self.expression(value, texts)};"

    def declare_pointer(self, name: str, address: Ref) -> str:
        return f"let mut {name}: Pointer = {self.address(address)};"

    def open_loop(self, counter: str, rounds: int | str) -> list[str]:
        return [f"let mut {counter}: usize = {rounds};", "loop {"]

    def leave_loop(self, counter: str, proceed: str | None) -> list[str]:
        return [f"{counter} -= 1;", f"if {self.loop_is_over(counter, proceed)} {{ break; }}"]

    def table(self, name: str) -> str:
        return f"table_at(&{name})"

    def call(self, text: str, caption: str) -> list[str]:
        return super().call(f"stack_low = stack_lower(stack_low, {text})" if self.reports_stack else text, caption)
