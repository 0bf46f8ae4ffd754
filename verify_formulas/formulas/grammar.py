"""The grammar of formula files.

line    = [statement {("," | ";") statement}] | {integer ("." | ":" | ")") statement}
statement = ["compute"] name "=" sum
sum     = product {("+" | "-") product}
product = signed {("*" | "/") signed | power}
signed  = {"+" | "-"} power
power   = atom ["^" integer]
atom    = name | integer | "(" sum ")" | function "(" sum {"," sum} ")"
function = "select" | "is_zero" | "inverse" | "not" | "and" | "or" | "xor"

Factors may stand side by side with no `*`. An integer may follow another factor in that way only if it stands between
two that are no integers, as in `T1 2 d`. `X1 2` is refused, as it is more likely a lost exponent, and so is `121 666`.
"""

import json
import re
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from .program import Assignment, FormulaProgram, FormulaStep

MAX_BYTES = 65536
MAX_STEPS = 2000
MAX_NESTING = 32
MAX_DIGITS = 200

_MINUS_SIGNS = "\u2010\u2011\u2012\u2013\u2014\u2212\ufe63\uff0d"
_TIMES_SIGNS = "\u00b7\u00d7\u2022\u2217\u2219\u22c5"
_SUBSCRIPTS = "₀₁₂₃₄₅₆₇₈₉"
_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_PLAIN = str.maketrans(
    _MINUS_SIGNS + _TIMES_SIGNS + _SUBSCRIPTS + _SUPERSCRIPTS + "←\u02c6",
    "-" * len(_MINUS_SIGNS) + "*" * len(_TIMES_SIGNS) + "0123456789" * 2 + "=^",
    "\ufeff\u200b",
)
_TOKEN = re.compile(r"[A-Za-z_][A-Za-z_0-9]*'*|0x[0-9a-fA-F]{3,}|[0-9]+|\*\*|:=|<-|\S")
_FUNCTIONS = {"select": 3, "is_zero": 1, "inverse": 1, "not": 1, "and": 2, "or": 2, "xor": 2}  # with their operands
_SYNONYMS = {"**": "^", ":=": "=", "<-": "="}
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_CITATION = re.compile(r"\s*(source|name|parameter|unified|appliesto)(\s+[^=\s].*)?\s*")
_PROSE = re.compile(r"\s*((Algorithm\s+\d+|(Require|Ensure|Input|Output)\s*:(?!=))|[Rr]eturn\b(?!\s*(=|←|:=)))")
_STEP_NUMBER = re.compile(r"(?:^|(?<=[\s\ufeff]))\(?([0-9]{1,4})[.:)]\s*(?=[Rr]eturn\b|[^\W\d]\w*'*\s*(?:=|←|:=|<-))")
_COMMENT = re.compile("#|//|▷")
_ASSUMPTION = re.compile(r"\s*(?:#\s*assume:|assume\s+(?!=))(.*)")


class FormulaLine(NamedTuple):
    number: int  # in the file, from 1
    text: str


def read_text(path: Path) -> str:
    """The text of a formula file, in UTF-8, UTF-16 or UTF-32."""
    try:
        with path.open("rb") as stream:
            data = stream.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}") from None
    if len(data) > MAX_BYTES:
        line = data.count(b"\n") + 1
        raise InputError(f"line {line}: the file is past the limit of {MAX_BYTES} bytes")
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"line {line}: this is not text in UTF-8") from None


def lines_of(text: str) -> list[str]:
    return re.split(r"\r\n|\r|\n", text)


def assumptions_in(text: str) -> list[str]:
    """The equations of the `# assume: …` and `assume …` lines."""
    found = (_ASSUMPTION.fullmatch(line) for line in lines_of(text))
    return [part.strip() for match in found if match for part in re.split("[,;]", match[1]) if part.strip()]


def parse(text: str) -> FormulaProgram:
    parser = _FormulaParser()
    for line, part in _in_order(text):
        if not (_CITATION.fullmatch(part) or _ASSUMPTION.fullmatch(part) or _PROSE.match(part)):
            parser.start(part, line)
            parser.statements()
    return FormulaProgram(tuple(parser.steps), parser.results, tuple(parser.assignments))


def _in_order(text: str) -> list[FormulaLine]:
    """The lines, with numbered steps sorted by their numbers, because papers set such steps in columns."""
    parts: list[FormulaLine | None] = []  # None keeps a place for a numbered step
    steps: dict[int, FormulaLine] = {}
    for line, whole in enumerate(lines_of(text), 1):
        first, *rest = _STEP_NUMBER.split(_COMMENT.split(whole, maxsplit=1)[0])
        if first.strip("\ufeff").strip() or not rest:
            parts.append(FormulaLine(line, whole))
            continue
        for number, step in zip(map(int, rest[::2]), rest[1::2], strict=True):
            if number in steps:
                raise InputError(f"line {line}: step {number} comes twice; give one algorithm, with no step repeated")
            steps[number] = FormulaLine(line, step)
            parts.append(None)
    for before, number in pairwise(sorted(steps)):
        if number != before + 1:
            raise InputError(f"line {steps[number].number}: step {before + 1} is missing before step {number}")
    ordered = (steps[number] for number in sorted(steps))
    return [part or next(ordered) for part in parts]


def parse_equation(text: str) -> FormulaProgram:
    """An equation, as a program with the results `left` and `right`."""
    parser = _FormulaParser()
    parser.start(text, 1)
    left = parser.sum()
    parser.expect("=")
    right = parser.sum()
    parser.expect("")
    if any(step.operation == "is_zero" for step in parser.steps):
        raise parser.error("is_zero() cannot stand in an equation; write x=0")
    return FormulaProgram(tuple(parser.steps), {"left": left, "right": right})


def _is_name(token: str) -> bool:
    return token.isascii() and token.rstrip("'").isidentifier()


def _opens_factor(token: str) -> bool:
    return _is_name(token) or token in _CLOSERS


def _is_integer(token: str) -> bool:
    return token.isascii() and token[:1].isdigit()


class _FormulaParser:
    """Recursive descent, with a method for each rule of the grammar. Each returns the index of its step."""

    def __init__(self) -> None:
        self.steps: list[FormulaStep] = []
        self.results: dict[str, int] = {}
        self.inputs: dict[str, int] = {}
        self.assignments: list[Assignment] = []
        self.setters: dict[str, int] = {}  # each name's latest assignment
        self.reads: set[int] = set()  # those that this statement has read
        self.tokens: list[str] = []  # the rest of the line, last token first
        self.left_after_number = -1  # how many tokens followed the latest number, to notice two in a row
        self.line = 0
        self.depth = 0

    def start(self, text: str, line: int) -> None:
        text = _COMMENT.split(text, maxsplit=1)[0]
        text = re.sub(f"[{_SUPERSCRIPTS}]+", r"^\g<0> ", text).translate(_PLAIN)
        self.tokens = [_SYNONYMS.get(token, token) for token in reversed(_TOKEN.findall(text))]
        self.line, self.left_after_number = line, -1

    def error(self, message: str) -> InputError:
        return InputError(f"line {self.line}: {message}")

    def unexpected(self, wanted: str) -> InputError:
        return self.error(f"expected {wanted}, but found {repr(self.peek()[:40]) if self.tokens else 'nothing more'}")

    def peek(self) -> str:
        return self.tokens[-1] if self.tokens else ""

    def accept(self, *choices: str) -> str:
        return self.tokens.pop() if self.tokens and self.peek() in choices else ""

    def expect(self, token: str) -> None:
        if self.peek() != token:
            raise self.unexpected(repr(token) if token else "the end of the line")
        self.accept(token)

    def emit(self, operation: str, *arguments: int, name: str = "", number: int = 0) -> int:
        if len(self.steps) == MAX_STEPS:
            raise self.error(f"the formula is past the limit of {MAX_STEPS} operations")
        self.steps.append(FormulaStep(operation, self.line, arguments, name, number))
        return len(self.steps) - 1

    def statements(self) -> None:
        while self.tokens:
            if self.tokens[-2:-1] != ["="]:  # before an equals sign, "compute" is a name
                self.accept("compute")
            if not _is_name(self.peek()):
                raise self.unexpected("an assignment such as A = X1*X2")
            name = self.tokens.pop()
            self.expect("=")
            self.results[name] = self.sum()
            self.setters[name] = len(self.assignments)
            self.assignments.append(Assignment(name, self.line, frozenset(self.reads)))
            self.reads.clear()
            if self.tokens == ["."]:
                return
            if not self.accept(",", ";"):
                self.expect("")

    def sum(self) -> int:
        value = self.product()
        while operation := self.accept("+", "-"):
            value = self.emit(operation, value, self.product())
        return value

    def product(self) -> int:
        value, operation = self.signed(), ""
        while True:
            if _opens_factor(self.peek()) or self.at_integer_between_factors():
                if operation == "/":
                    raise self.error("a/b c is ambiguous; write a/(b*c) or a/b*c")
                value = self.emit("*", value, self.power())
            elif operation := self.accept("*", "/"):
                value = self.emit(operation, value, self.signed())
            else:
                return value

    def at_integer_between_factors(self) -> bool:
        if not _is_integer(self.peek()) or len(self.tokens) < 2 or not _opens_factor(self.tokens[-2]):
            return False
        return len(self.tokens) != self.left_after_number

    def signed(self) -> int:
        negative = False
        while sign := self.accept("+", "-"):
            negative ^= sign == "-"
        value = self.power()
        return self.emit("negate", value) if negative else value

    def power(self) -> int:
        value = self.atom()
        if not self.accept("^"):
            return value
        opener = self.accept(*_CLOSERS)
        if not _is_integer(self.peek()):
            raise self.unexpected("a whole number as the exponent")
        value = self.emit("^", value, number=self.integer())
        if opener:
            self.expect(_CLOSERS[opener])
        return value

    def integer(self) -> int:
        token = self.tokens.pop()
        if len(token) > MAX_DIGITS:
            raise self.error(f"a number is past the limit of {MAX_DIGITS} digits")
        return int(token, 16 if token.startswith("0x") else 10)

    def atom(self) -> int:
        if _is_integer(self.peek()):
            self.left_after_number = len(self.tokens) - 1
            return self.emit("number", number=self.integer())
        if self.peek() in _CLOSERS:
            return self.bracketed(1)[0]
        if not _is_name(self.peek()):
            raise self.unexpected("a name, a number or a bracket")
        name = self.tokens.pop()
        if name in _FUNCTIONS and self.peek() == "(" and (name == "select" or name not in self.results):
            return self.function(name, self.bracketed(_FUNCTIONS[name]))
        if name in self.setters:
            self.reads.add(self.setters[name])
        elif name not in self.inputs:
            self.inputs[name] = self.emit("input", name=name)
        return self.results[name] if name in self.results else self.inputs[name]

    def function(self, name: str, operands: list[int]) -> int:
        """A test gives 1 or 0, so logic on tests is arithmetic."""
        if name in ("select", "is_zero"):
            return self.emit(name, *operands)
        if name in ("inverse", "not"):
            return self.emit("/" if name == "inverse" else "-", self.emit("number", number=1), *operands)
        both = self.emit("*", *operands)
        if name == "and":
            return both
        either = self.emit("-", self.emit("+", *operands), both)
        return either if name == "or" else self.emit("-", either, both)

    def bracketed(self, count: int) -> list[int]:
        closer = _CLOSERS[self.tokens.pop()]
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise self.error(f"brackets are nested past the limit of {MAX_NESTING}")
        values = [self.sum()]
        while len(values) < count:
            self.expect(",")
            values.append(self.sum())
        self.expect(closer)
        self.depth -= 1
        return values
