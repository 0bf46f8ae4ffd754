"""The grammar of a printed file's routines. It cuts them into straight steps, joined by jumps and calls."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from ..errors import ProofError
from ..machine.instructions import Transfer
from ..machine.state import word_of
from ..machine.terms import Address, Term, address_of, constant, entry, scalar
from ..texts.lines import RESERVED, TextError
from .expressions import Expressions, Local, Variable, VariableKind
from .prelude import HELPERS, SYSTEM_HEADERS, read_helpers
from .steps import Order, PrintedStep, frame, variable
from .tokens import END, Tokens, split

ARGUMENTS = tuple(f"argument {index}" for index in range(8))  # the registers in which an export finds its own
_STORES: dict[str, Order] = {"store": "native", "store_little": "little-endian"}
_MAX_FRAME = 1 << 20
_KEYWORDS = (
    "alignas alignof asm auto bool break case char const constexpr continue default do double else enum extern false "
    "float for goto if inline int long nullptr register restrict return short signed sizeof static static_assert "
    "struct switch thread_local true typedef typeof typeof_unqual union unsigned void volatile while"
)
_STANDARD = r"memcpy|size_t|uint\d+_t|NULL|[A-Z\d_]+_(MIN|MAX|WIDTH)"  # what the grammar names, and the headers' macros
_TAKEN = re.compile("|".join([*_KEYWORDS.split(), *HELPERS, RESERVED, _STANDARD, "uintptr_t|stack_(low|own|local)"]))

# A routine that returns uintptr_t gives the lowest address of the stack that it has used. It has exactly these lines,
# and keeps the lower address after each call, so no frame of it or of a callee can lie below what it returns.
_OPEN_REPORT = split("uintptr_t stack_low = UINTPTR_MAX;")
_KEEP_LOWER = split("stack_low = stack_lower(stack_low,")
_CLOSE_REPORT = split("const volatile uintptr_t stack_own = stack_end(); return stack_lower(stack_low, stack_own); }")


@dataclass
class Routine:
    name: str
    exported: bool
    start: int
    reports_stack: bool
    parameters: list[Variable] = field(default_factory=list)
    frame_size: int = 0
    labels: list[int] = field(default_factory=list)  # the steps at which each bare block starts and ends
    end: int = 0


class Program:
    """Raises ProofError, with the routine and the line, at the first thing that is outside the grammar."""

    def __init__(
        self, text: str, prefix: str, backend: str, tables: Collection[str], helpers: Collection[str] = ()
    ) -> None:
        """With `helpers`, the text has only the routines, and those are known to be defined."""
        self.steps: list[PrintedStep] = []
        self.routines: dict[str, Routine] = {}
        self._prefix = prefix
        self._tokens = tokens = Tokens(text)
        if not helpers:
            tokens.expect(*(f"#include <{name}>" for name in SYSTEM_HEADERS), f'#include "{prefix}_backends.h"')
        guarded = tokens.accept(f"#ifdef {prefix.upper()}_HAS_{backend.upper()}")
        self._reader = Expressions(tokens, helpers or read_helpers(tokens), tables)
        self._line = 0  # the last that belongs to a step
        self._breaks: list[list[PrintedStep]] = []  # for each loop that is open
        while tokens.next not in (END, "#endif"):
            self._definition()
        if guarded:
            tokens.expect("#endif")
        if tokens.next is not END:
            raise tokens.unexpected("nothing")

    def _definition(self) -> None:
        tokens = self._tokens
        exported = not tokens.accept("static")
        reports_stack = tokens.accept("uintptr_t")
        if not reports_stack:
            tokens.expect("void")
        name, self._line = tokens.take(), tokens.line - 1
        fresh = name not in self.routines and name not in self._reader.tables
        tokens.require(fresh and re.fullmatch(rf"{self._prefix}_\w+", name), f"no routine may be called {name}")
        self._routine = routine = Routine(name, exported, len(self.steps), reports_stack)
        try:
            with self._scope():
                self._parameters()
                tokens.expect("{")
                self._frame()
                self._body()
        except RecursionError:
            raise ProofError(f"{name}: {tokens.error('it nests too deeply')}") from None
        except ProofError as error:
            located = error if isinstance(error, TextError) else tokens.error(str(error))
            raise ProofError(f"{name}: {located}") from None
        self._end_step(Transfer.RETURN)
        routine.end, self.routines[name] = len(self.steps), routine

    @contextmanager
    def _scope(self) -> Iterator[None]:
        self._reader.scope.maps.insert(0, {})
        yield
        del self._reader.scope.maps[0]

    def _new_name(self) -> str:
        """Takes a name for a declaration. It may shadow nothing, so it has one meaning even in its own initializer."""
        name = self._tokens.take()
        plain = re.fullmatch(r"[A-Za-z]\w*", name, re.ASCII) and not _TAKEN.fullmatch(name)
        may_be_macro = name.isupper() and name.startswith(f"{self._prefix.upper()}_")
        is_global = name == self._routine.name or name in self.routines or name in self._reader.tables
        fresh = name not in self._reader.scope and not may_be_macro and not is_global
        self._tokens.require(plain and fresh, f"the name {name} is in use, or could mean something else")
        return name

    def _declare(self, name: str, kind: VariableKind, register: Term | None = None) -> Variable:
        self._reader.scope[name] = declared = Variable(kind, register or variable(self._routine.name, name))
        return declared

    def _parameter_kind(self) -> VariableKind:
        tokens = self._tokens
        if tokens.accept("size_t"):
            return VariableKind.COUNT
        tokens.accept("const")
        if tokens.accept("unsigned", "char", "*"):
            return VariableKind.BYTES
        if not (self._routine.exported and re.fullmatch(rf"void|uint(8|64)_t|{self._prefix}_\w+", tokens.next)):
            raise tokens.unexpected("a parameter's type")
        tokens.take()
        tokens.expect("*")
        return VariableKind.FOREIGN

    def _parameters(self) -> None:
        tokens, parameters = self._tokens, self._routine.parameters
        tokens.expect("(")
        if tokens.accept("void", ")"):
            return
        while not parameters or tokens.accept(","):
            tokens.require(len(parameters) < len(ARGUMENTS), "it has too many parameters")
            kind, register = self._parameter_kind(), entry(ARGUMENTS[len(parameters)])
            parameters.append(self._declare(self._new_name(), kind, register if self._routine.exported else None))
        tokens.expect(")")

    def _frame(self) -> None:
        tokens = self._tokens
        if tokens.accept("_Alignas"):
            tokens.expect("(", "uint64_t", ")", "unsigned", "char")
            self._declare(self._new_name(), VariableKind.ARRAY, frame(self._routine.name))
            tokens.expect("[")
            self._routine.frame_size = tokens.number(_MAX_FRAME)
            tokens.expect("]", ";")
        while tokens.accept("enum", "{"):  # names for offsets
            while not tokens.accept("}", ";"):
                name = self._new_name()
                tokens.expect("=")
                self._reader.scope[name] = tokens.number()
                if tokens.next != "}":
                    tokens.expect(",")

    def _end_step(self, transfer: Transfer | None = None, target: int = 0) -> PrintedStep:
        step, self._reader.step = self._reader.step, PrintedStep()
        step.transfer, step.target = transfer, target
        step.lines, self._line = range(self._line + 1, self._tokens.line + 1), self._tokens.line
        self.steps.append(step)
        return step

    def _label(self) -> int:
        """Ends the current step if it does anything, and gives the number of the step that comes next."""
        state = self._reader.step.state
        if state.accesses or state.scalars or self._reader.step.floating:
            self._end_step()
        return len(self.steps)

    def _body(self) -> None:
        tokens = self._tokens
        if not self._routine.reports_stack:
            self._statements()
        elif self._routine.exported:
            tokens.expect("return")
            self._reporting_call()
            tokens.expect(";", "}")
        else:
            tokens.expect(*_OPEN_REPORT)
            self._statements(_CLOSE_REPORT)

    def _reporting_call(self) -> None:
        callee = self.routines.get(self._tokens.next)
        if not callee or callee.exported or not callee.reports_stack:
            raise self._tokens.unexpected("a call of an earlier static routine that reports its stack")
        self._tokens.take()
        self._call(callee)

    def _statements(self, end: Sequence[str] = ("}",)) -> None:
        """Parses statements in a new scope, and then the tokens of `end`."""
        with self._scope():
            while not self._tokens.accept(*end):
                self._statement()

    def _statement(self) -> None:
        tokens, reader, token = self._tokens, self._reader, self._tokens.next
        if token in ("u64", "u128") and reader.accept_helper(token):
            name = self._new_name()
            tokens.expect("=")
            value = (reader.as_word if token == "u64" else reader.as_wide)(reader.value())
            reader.scope[name] = Local(value, reader.step)
        elif token in _STORES and reader.accept_helper(token):
            self._store(_STORES[token])
        elif self._routine.reports_stack and tokens.accept(*_KEEP_LOWER):
            self._reporting_call()
            tokens.expect(")")
        elif token in self.routines and not self.routines[token].exported:
            tokens.require(not self._routine.reports_stack, f"the stack that {token} takes is left out of its report")
            self._call(self.routines[tokens.take()])
        elif compound := {"{": self._block, "for": self._loop, "if": self._condition}.get(token):
            compound()
            return
        elif tokens.accept("(", "void", ")"):
            reader.variable(*VariableKind)
        else:
            self._assignment()
        tokens.expect(";")

    def _store(self, order: Order) -> None:
        self._tokens.expect("(")
        address = self._reader.address(indexed=True)
        self._tokens.expect(",")
        self._reader.step.store(address, order, self._reader.as_word(self._reader.value()))
        self._tokens.expect(")")

    def _set(self, target: Variable, value: Term | Address) -> None:
        if isinstance(value, Address):
            self._reader.step.pointers.append(value)
            value = value.term()
        self._reader.step.state.scalars[target.term.name] = value

    def _assignment(self) -> None:
        tokens, reader = self._tokens, self._reader
        if tokens.accept("unsigned", "char", "*") or tokens.accept("const", "unsigned", "char", "*"):
            name = self._new_name()
            tokens.expect("=")
            address = reader.address()
            self._set(self._declare(name, VariableKind.BYTES), address)
        elif tokens.next in reader.scope:
            pointer = reader.variable(VariableKind.BYTES)
            tokens.expect("+=")
            distance = -tokens.number() if tokens.accept("-") else tokens.number()
            self._set(pointer, address_of(reader.current(pointer)).moved(distance))
        else:
            raise tokens.unexpected("a statement, or a call of an earlier static routine,")

    def _call(self, callee: Routine) -> None:
        self._tokens.expect("(")
        for index, parameter in enumerate(callee.parameters):
            if index:
                self._tokens.expect(",")
            is_count = parameter.kind == VariableKind.COUNT
            self._set(parameter, self._reader.count() if is_count else self._reader.address())
        self._tokens.expect(")")
        self._end_step(Transfer.CALL, callee.start)

    def _block(self) -> None:
        """Bare braces mark where a claimed block or sequence starts and ends, as labels do in assembly."""
        labels, index = self._routine.labels, len(self._routine.labels)
        labels += [self._label(), 0]
        self._tokens.expect("{")
        self._statements()
        labels[index + 1] = self._label()

    def _loop(self) -> None:
        tokens = self._tokens
        tokens.expect("for", "(", "size_t")
        with self._scope():
            name = self._new_name()
            tokens.expect("=")
            rounds = self._reader.count()
            self._set(self._declare(name, VariableKind.COUNT), rounds)
            tokens.expect(";", ";", ")", "{")
            top = self._label()
            self._breaks.append([])
            self._statements()
        self._end_step(Transfer.JUMP, top)
        for step in self._breaks.pop():
            step.target = len(self.steps)

    def _jump_if_zero(self, word: Term) -> PrintedStep:
        self._reader.step.state.result = word
        return self._end_step(Transfer.IF_ZERO)

    def _condition(self) -> None:
        """Parses `if (!--count) break;`, perhaps with `|| !load(...)`, or else `if (load(...)) { ... }`."""
        tokens, reader = self._tokens, self._reader
        tokens.expect("if", "(")
        if tokens.accept("!", "--"):
            tokens.require(self._breaks, "it breaks outside a loop")
            counter = reader.variable(VariableKind.COUNT)
            left = scalar("sub", reader.current(counter), constant(1))
            self._set(counter, left)
            self._breaks[-1].append(self._jump_if_zero(left))
            if tokens.accept("||", "!"):
                self._breaks[-1].append(self._jump_if_zero(word_of(reader.load(), 0)))
            tokens.expect(")", "break", ";")
        else:
            skip = self._jump_if_zero(word_of(reader.load(), 0))
            tokens.expect(")", "{")
            self._statements()
            skip.target = self._label()
