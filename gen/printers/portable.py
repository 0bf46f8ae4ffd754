"""Routines as C11, for one lane. The helpers that the code calls are in the template."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count

from ..ir.block import EFFECTS, Value
from ..ir.captions import as_comment, bindings, call_caption
from ..ir.memory import FRAME, WORD, Ref, Rows
from ..ir.names import Names
from ..ir.paths import identifier, path_of
from ..ir.program import Assign, Call, Claim, Loop, Parameter, Phase, Region, Routine, Statement, Straight, When

_EXPRESSIONS = {
    "add": "{} + {}", "sub": "{} - {}", "mul32": "mul32({}, {})", "mul64": "{} * {}",
    "mul_wide": "{} * {}", "add_wide": "{} + {}", "shr_wide": "(u64)({} >> {n})", "narrow": "(u64){}",
    "and": "{} & {}", "or": "{} | {}", "xor": "{} ^ {}", "andnot": "~{} & {}", "xor3": "{} ^ {} ^ {}",
    "choose": "(({1} ^ {2}) & {0}) ^ {2}", "select": "(({1} ^ {2}) & {0}) ^ {2}",
    "majority": "(({0} ^ {1}) & ({1} ^ {2})) ^ {1}",
    "shl": "{} << {n}", "shr": "{} >> {n}", "ror": "({0} >> {n}) | ({0} << (64 - {n}))",
    "bswap": "reversed({})", "sign": "mask_of({})",
    "fadd": "bits(real({}) + real({}))", "fsub": "bits(real({}) - real({}))", "fmul": "bits(real({}) * real({}))",
    "fdiv": "bits(real({}) / real({}))",
    "fmadd": "bits(real({}) + real({}) * real({}))", "fnmadd": "bits(real({}) - real({}) * real({}))",
}  # fmt: skip
_NAMED_OPERANDS = EFFECTS | {"choose", "select", "majority", "ror"}  # these repeat an operand, or come last
_SHORT = 60  # characters
_SLOT = "at_"  # starts the name of an offset in the frame
_OPEN_REPORT = "\tuintptr_t stack_low = UINTPTR_MAX;"
# Without `volatile`, a compiler could free the frame first, and make the measurement a tail call.
_CLOSE_REPORT = ("\tconst volatile uintptr_t stack_own = stack_end();", "\treturn stack_lower(stack_low, stack_own);")


def parameter_type(parameter: Parameter) -> str:
    return "size_t " if parameter.type is None else "const " * (parameter.direction == "in") + "unsigned char *"


def _comment(text: str) -> str:
    return f"/* {as_comment(text)} */"


def _opening(note: str, claims: Sequence[Claim]) -> list[str]:
    return [f"{{ {_comment(note)}", *(f"\t{_comment(line)}" for line in bindings(claims))]


def variable_name(value: Value) -> str:
    """For a limb, a column or a carry. An underscore and a digit keep it apart from C's words and the helpers."""
    name = identifier(value.name.replace("'", " kept"))
    return name if re.fullmatch(r"[A-Za-z]\w*_\w*\d\w*", name) and not name.startswith(_SLOT) else ""


class CPrinter:
    """With `reports_stack`, the function returns the lowest address of the stack that it or any callee has used."""

    def __init__(self, routine: Routine, names: Names, *, reports_stack: bool = False) -> None:
        self.routine, self.names, self.reports_stack = routine, names, reports_stack
        self.constant = {*routine.tables, *(each.name for each in routine.parameters if each.direction == "in")}
        self.slots: dict[str, int] = {}

    def function(self) -> str:
        routine = self.routine
        parameters = ", ".join(parameter_type(each) + each.name for each in routine.parameters) or "void"
        result = "uintptr_t" if self.reports_stack else "void"
        lines = [f"static {result} {self.names.local(routine.name)}({parameters}) {{"]
        body = self.indented(routine.body) or [f"\t(void){each.name};" for each in routine.parameters]
        if routine.frame_size:
            lines.append(f"\t_Alignas(uint64_t) unsigned char {FRAME}[{routine.frame_size}];")
        if slots := sorted(self.slots.items(), key=lambda slot: slot[1]):
            lines += ["\tenum {", *(f"\t\t{name} = {offset}," for name, offset in slots), "\t};"]
        if self.reports_stack:
            body = [_OPEN_REPORT, *body, *_CLOSE_REPORT]
        return "\n".join([*lines, *body, "}"])

    def indented(self, body: Sequence[Statement]) -> list[str]:
        return [f"\t{line}" for statement in body for line in self.statement(statement)]

    def address(self, ref: Ref, extra: int = 0) -> str:
        if ref.base == FRAME:
            name, start, terms = path_of(ref).symbol()
            while self.slots.setdefault(_SLOT + name, start) != start:
                name += "_"
            return f"{FRAME} + {_SLOT}{name}{terms.replace('+', ' + ')}" + f" + {extra}" * bool(extra)
        base = f"(const unsigned char *){self.names.table(ref.base)}" if ref.base in self.routine.tables else ref.base
        return f"{base} + {ref.offset + extra}" if ref.offset + extra else base

    def statement(self, statement: Statement) -> Iterator[str]:
        match statement:
            case Straight(note, code, claims) if lines := list(self.block(code, note)):
                yield from (*_opening(note, claims), *(f"\t{line}" for line in lines), "}")
            case Region(note, body, claims):
                yield from (*_opening(note, claims), *self.indented(body), "}")
            case Call(callee, args):
                arguments = (str(arg) if isinstance(arg, int) else self.address(arg) for arg in args)
                call = f"{self.names.local(callee.name)}({', '.join(arguments)})"
                if self.reports_stack:
                    call = f"stack_low = stack_lower(stack_low, {call})"
                yield f"{call}; {_comment(call_caption(statement))}"
            case Phase(name):
                yield _comment(f"======== phase: {name} ========")
            case Assign(pointer, address) if pointer == address.base:
                yield f"{pointer} += {address.offset};"
            case Assign(pointer, address):
                if address.base in self.constant:
                    self.constant.add(pointer)
                yield f"{'const ' * (pointer in self.constant)}unsigned char *{pointer} = {self.address(address)};"
            case When(vector, body):
                yield from (f"if (load({self.address(vector)})) {{", *self.indented(body), "}")
            case Loop(counter, rounds, body, between, proceed):
                stop = f" || !load({self.address(proceed)})" if proceed else ""
                yield from (f"for (size_t {counter} = {rounds};;) {{", *self.indented(body))
                yield from (f"\tif (!--{counter}{stop}) break;", *self.indented(between), "}")

    def access(self, verb: str, value: Value, word: int = 0) -> str:
        """The start of a call that loads or stores."""
        place = value.place
        if isinstance(place, Ref):
            return f"{verb}({self.address(place)}"
        assert isinstance(place, Rows)
        offset = WORD * (value.number + word)
        start = self.address(place.start, offset)
        if place.indirect:
            start = f"pointer_at({self.address(place.start)}) + {place.skip + offset}"
        if place.offsets:
            start += f" + (uint32_t)load({self.address(place.offsets)})"
        return f"{verb}{'_little' * (place.order == 'little')}({start}"

    def block(self, code: Sequence[Value], title: str) -> Iterator[str]:
        """A short value that is used once stands where it is used.

        The stores come last, and their values before them, since the loads see memory as it was on entry.
        """
        uses = Counter(arg for value in code for arg in value.args)
        uses.update(arg for value in code if value.op in _NAMED_OPERANDS for arg in value.args)
        texts, numbers = dict[Value, str](), count()
        taken = {*(each.name for each in self.routine.parameters), *self.routine.variables}
        notes = {"", title}
        for value in code:
            if value.op == "const":
                texts[value] = f"{value.number:#x}ULL"
            elif value.op not in EFFECTS:
                if value.place:
                    text = f"{self.access('load', value)})"
                else:
                    widen = "(u128)" * (value.wide and not any(arg.wide for arg in value.args))
                    text = widen + _EXPRESSIONS[value.op].format(*(texts[arg] for arg in value.args), n=value.number)
                if uses[value] == 1 and len(text) <= _SHORT:
                    texts[value] = text if re.fullmatch(r"\w+\([^()]*\)", text) else f"({text})"
                else:
                    name = variable_name(value)
                    texts[value] = name if name and name not in taken else f"{name}_v{next(numbers)}".lstrip("_")
                    taken.add(name)
                    if value.note not in notes:
                        notes.add(value.note)
                        yield _comment(value.note)
                    yield f"u{128 if value.wide else 64} {texts[value]} = {text};"
        for value in code:
            for word, arg in enumerate(value.args if value.op in EFFECTS else ()):
                yield f"{self.access('store', value, word)}, {texts[arg]});"
