"""The kernels in Go or in Rust, read as C. The grammar and the proofs of `printed/` then apply unchanged.

The tables below give each statement that may occur, beside the C that means the same. Any other line is refused. They
rest on the helpers in `prelude.go.txt` and `prelude.rs.txt`, which a file must have word for word, and on the
language's own checks of types: what those refuse is never built. The C's grammar lets no name hide another.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ..headers.described import Described
from ..manifest import Manifest
from .descriptions import check_go_table, check_rust_table
from .lines import Lines

_NAME = r"[A-Za-z]\w*"
_NUMBER = r"0x[0-9a-f]{1,16}"
_WORD = rf"{_NUMBER}|uint64\({_NUMBER}\)|{_NAME}"
_OFFSET = rf"(?:{_NAME}|\d+)(?:\+\d+(?:\*\d+)?)*"
_TABLE = rf"(?:pointer|table_at)\(&{_NAME}\)"
_PLACE = rf"(?:{_TABLE}|pointer_at\({_NAME}, {_OFFSET}\)|{_NAME}), {_OFFSET}(?:\+offset_at\({_NAME}, {_OFFSET}\))?"
_ADDRESS = rf"{_TABLE}|at\({_PLACE}\)|{_NAME}"
_ARGUMENT = rf"(?:{_ADDRESS}|\d+)"
_PARAMETER = rf"(?:mut )?{_NAME}(?: pointer| int|: Pointer|: usize)"


def _word(text: str) -> str:
    number = re.fullmatch(rf"(?:uint64\()?({_NUMBER})\)?", text)
    return f"{number[1]}ULL" if number else text


def _place(text: str) -> str:
    """A pointer and an offset become their sum."""
    text = re.sub(r"\b(?:pointer|table_at)\(&(\w+)\)", r"(const unsigned char *)\1", text)
    return re.sub(r"\+offset_at\(", "+(uint32_t)load(", text).replace(", ", " + ")


def _address(text: str) -> str:
    return _place(text[len("at(") : -1] if text.startswith("at(") else text)


def _parameters(text: str) -> str:
    found = re.findall(r"(\w+):? (pointer|Pointer|int|usize)(?:,|$)", text)
    return (
        ", ".join(f"{'size_t ' if kind in ('int', 'usize') else 'unsigned char *'}{name}" for name, kind in found)
        or "void"
    )


class _Hole(NamedTuple):
    pattern: str
    in_c: Callable[[str], str] = str


# What may stand for each word in capitals, which may have a digit after it. The same word twice is the same text.
_HOLES = {
    "NAME": _Hole(_NAME),
    "COUNT": _Hole(r"\d+"),
    "LOW": _Hole(r"[1-9]\d{0,2}"),  # Go has no object at such an address
    "SHIFT": _Hole(r"[1-5]?\d|6[0-3]"),
    "WORDS": _Hole(r"[1-9]\d*", lambda text: str(8 * int(text))),
    "ROUNDS": _Hole(rf"\d+|{_NAME}"),
    "DISTANCE": _Hole(r"-?\d+"),
    "WORD": _Hole(_WORD, _word),
    "WIDE": _Hole(
        rf"widened\((?:{_WORD})\)|{_NAME}",
        lambda text: re.sub(r"^widened\((.*)\)", lambda it: f"(u128){_word(it[1])}", text),
    ),
    "PLACE": _Hole(_PLACE, _place),
    "ADDRESS": _Hole(_ADDRESS, _address),
    "ARGUMENTS": _Hole(
        rf"(?:{_ARGUMENT}(?:, {_ARGUMENT})*)?",
        lambda text: ", ".join(_address(each[0]) for each in re.finditer(_ARGUMENT, text)),
    ),
    "PARAMETERS": _Hole(rf"(?:{_PARAMETER}(?:, {_PARAMETER})*)?", _parameters),
}
_HOLE = re.compile(rf"\b({'|'.join(_HOLES)})(\d?)\b")

_WORDS_IN_BOTH = {
    "load(PLACE)": "load(PLACE)",
    "load_little(PLACE)": "load_little(PLACE)",
    **{f"WORD1 {operator} WORD2": f"WORD1 {operator} WORD2" for operator in "&|^"},
    "WORD1 ^ WORD2 ^ WORD3": "WORD1 ^ WORD2 ^ WORD3",
    "WORD << SHIFT": "WORD << SHIFT",
    "WORD >> SHIFT": "WORD >> SHIFT",
    "mul32(WORD1, WORD2)": "mul32(WORD1, WORD2)",
    "mask_of(WORD)": "mask_of(WORD)",
    "choose(WORD1, WORD2, WORD3)": "((WORD2 ^ WORD3) & WORD1) ^ WORD3",
    "fadd(WORD1, WORD2)": "bits(real(WORD1) + real(WORD2))",
    "fsub(WORD1, WORD2)": "bits(real(WORD1) - real(WORD2))",
    "fmul(WORD1, WORD2)": "bits(real(WORD1) * real(WORD2))",
    "fdiv(WORD1, WORD2)": "bits(real(WORD1) / real(WORD2))",
    "fmadd(WORD1, WORD2, WORD3)": "bits(real(WORD1) + real(WORD2) * real(WORD3))",
    "fnmadd(WORD1, WORD2, WORD3)": "bits(real(WORD1) - real(WORD2) * real(WORD3))",
}
_WORDS_IN_GO = {
    **{f"WORD1 {operator} WORD2": f"WORD1 {operator} WORD2" for operator in "+-*"},
    "WORD1 &^ WORD2": "~WORD2 & WORD1",
    "NAME2.low": "(u64)NAME2",
    "NAME2.low>>SHIFT | NAME2.high<<(64-SHIFT)": "(u64)(NAME2 >> SHIFT)",
}
_WORDS_IN_RUST = {
    "u64::wrapping_add(WORD1, WORD2)": "WORD1 + WORD2",
    "u64::wrapping_sub(WORD1, WORD2)": "WORD1 - WORD2",
    "u64::wrapping_mul(WORD1, WORD2)": "WORD1 * WORD2",
    "!WORD1 & WORD2": "~WORD1 & WORD2",
    "majority(WORD1, WORD2, WORD3)": "((WORD1 ^ WORD2) & (WORD2 ^ WORD3)) ^ WORD2",
    "rotated(WORD, SHIFT)": "(WORD >> SHIFT) | (WORD << (64 - SHIFT))",
    "reversed(WORD)": "reversed(WORD)",
    "narrow(NAME2)": "(u64)NAME2",
    "shr_wide(NAME2, SHIFT)": "(u64)(NAME2 >> SHIFT)",
}
_WIDE_IN_RUST = {"mul_wide(WORD1, WORD2)": "(u128)WORD1 * WORD2", "add_wide(WIDE1, WIDE2)": "WIDE1 + WIDE2"}
# An operand of a wide sum in Go: its low half, its high half, and the same in C. No NAME can hide _carry.
_FIRST, _SECOND = ([(f"NAME{n}.low", f"NAME{n}.high", f"NAME{n}"), (f"WORD{n}", "0", f"(u128)WORD{n}")] for n in "12")
_WIDE_IN_GO = {
    "NAME.high, NAME.low = bits.Mul64(WORD1, WORD2)": "(u128)WORD1 * WORD2",
    **{
        f"NAME.low, _carry = bits.Add64({low}, {other_low}, 0)\n"
        f"NAME.high, _ = bits.Add64({high}, {other_high}, _carry)": f"{first} + {second}"
        for low, high, first in _FIRST
        for other_low, other_high, second in _SECOND
    },
}
_SIMPLE_STATEMENTS = {
    "store(PLACE, WORD)": "store(PLACE, WORD);",
    "store_little(PLACE, WORD)": "store_little(PLACE, WORD);",
    "NAME = moved(NAME, DISTANCE)": "NAME += DISTANCE;",
    "NAME(ARGUMENTS)": "NAME(ARGUMENTS);",
}
_BRACES = {"{": "{", "}": "}", "if load(PLACE) != 0 {": "if (load(PLACE)) {"}
_GO_EXPORT = " (lowest uintptr) {\nNAME2(ARGUMENTS)\nreturn ^uintptr(0)\n}"
_STATEMENTS = {
    "go": {
        **{f"NAME := {go}": f"u64 NAME = {c};" for go, c in (_WORDS_IN_BOTH | _WORDS_IN_GO).items()},
        **{f"var NAME wide\n{go}": f"u128 NAME = {c};" for go, c in _WIDE_IN_GO.items()},
        "var _carry uint64": "",
        "if address(NAME) == LOW {\npanic(0)\n}": "",
        **_SIMPLE_STATEMENTS,
        **_BRACES,
        "var NAME pointer = ADDRESS": "unsigned char *NAME = ADDRESS;",
        "for NAME := ROUNDS; ; {": "for (size_t NAME = ROUNDS;;) {",
        "if NAME--; NAME == 0 {\nbreak\n}": "if (!--NAME) break;",
        "if NAME--; NAME == 0 || load(PLACE) == 0 {\nbreak\n}": "if (!--NAME || !load(PLACE)) break;",
        "frame := pointer(new([WORDS + 1]uint64))": "_Alignas(uint64_t) unsigned char frame[WORDS];",
        "const NAME = COUNT": "enum { NAME = COUNT };",
        "func NAME(PARAMETERS) {": "static void NAME(PARAMETERS) {",
        f"func NAME(top pointer, PARAMETERS){_GO_EXPORT}": "void NAME(PARAMETERS) { NAME2(ARGUMENTS); }",
    },
    "rust": {
        **{f"let NAME: u64 = {rust};": f"u64 NAME = {c};" for rust, c in (_WORDS_IN_BOTH | _WORDS_IN_RUST).items()},
        **{f"let NAME: u128 = {rust};": f"u128 NAME = {c};" for rust, c in _WIDE_IN_RUST.items()},
        **{f"{rust};": c for rust, c in _SIMPLE_STATEMENTS.items()},
        **_BRACES,
        "let mut NAME: Pointer = ADDRESS;": "unsigned char *NAME = ADDRESS;",
        "let mut NAME: usize = ROUNDS;\nloop {": "for (size_t NAME = ROUNDS;;) {",
        "NAME -= 1;\nif NAME == 0 { break; }": "if (!--NAME) break;",
        "NAME -= 1;\nif NAME == 0 || load(PLACE) == 0 { break; }": "if (!--NAME || !load(PLACE)) break;",
        "let mut frame = MaybeUninit::<[u64; WORDS]>::uninit();\nlet frame: Pointer = frame.as_mut_ptr().cast();": (
            "_Alignas(uint64_t) unsigned char frame[WORDS];"
        ),
        "let NAME: usize = COUNT;": "enum { NAME = COUNT };",
        "let mut stack_low = usize::MAX;": "uintptr_t stack_low = UINTPTR_MAX;",
        "stack_low = stack_lower(stack_low, NAME(ARGUMENTS));": "stack_low = stack_lower(stack_low, NAME(ARGUMENTS));",
        "stack_lower(stack_low, stack_end())\n}": (
            "const volatile uintptr_t stack_own = stack_end(); return stack_lower(stack_low, stack_own); }"
        ),
        "unsafe fn NAME(PARAMETERS) {": "static void NAME(PARAMETERS) {",
        "unsafe fn NAME(PARAMETERS) -> usize {": "static uintptr_t NAME(PARAMETERS) {",
        "pub unsafe fn NAME(PARAMETERS) {\nNAME2(ARGUMENTS);\n}": "void NAME(PARAMETERS) { NAME2(ARGUMENTS); }",
        "pub unsafe fn NAME(PARAMETERS) -> usize {\nNAME2(ARGUMENTS)\n}": (
            "uintptr_t NAME(PARAMETERS) { return NAME2(ARGUMENTS); }"
        ),
    },
}
_NARROW_TARGETS = "386 || arm || mips || mipsle || wasm"


class _Rule(NamedTuple):
    lines: int
    pattern: re.Pattern[str]
    in_c: str


def _pattern(statement: str) -> re.Pattern[str]:
    seen: set[str] = set()

    def group(hole: re.Match[str]) -> str:
        is_new = hole[0] not in seen
        seen.add(hole[0])
        return f"(?P<{hole[0]}>{_HOLES[hole[1]].pattern})" if is_new else f"(?P={hole[0]})"

    return re.compile(_HOLE.sub(group, re.escape(statement)), re.ASCII)


@cache
def _rules(language: str) -> list[_Rule]:
    return [_Rule(each.count("\n") + 1, _pattern(each), in_c) for each, in_c in _STATEMENTS[language].items()]


def _filled(in_c: str, texts: Mapping[str, str]) -> str:
    return _HOLE.sub(lambda hole: _HOLES[hole[1]].in_c(texts[hole[0]]), in_c)


def _statements(lines: Lines, language: str) -> Iterator[tuple[int, str]]:
    """Each as C, with the number of its line, up to the first that is none."""
    while True:
        ahead = [lines.ahead(count) for count in range(5)]
        fits = ((rule, found) for rule in _rules(language) if (found := rule.pattern.fullmatch(ahead[rule.lines])))
        if not (first := next(fits, None)):
            return
        yield lines.number, _filled(first[0].in_c, first[1].groupdict())
        lines.skip(first[0].lines)


def as_c(manifest: Manifest, backend: Described) -> str:
    """The routines of a fallback, on the lines where they stand. It checks all else that the file has."""
    language, path = manifest.options.language, manifest.printed_source(backend.name)
    lines = Lines(path)
    if language == "go":
        if "portable64" in manifest.backends:
            lines.expect(f"//go:build {_NARROW_TARGETS if backend.name == 'portable' else f'!({_NARROW_TARGETS})'}")
        lines.expect(f"package {manifest.prefix}")
    lines.expect(Path(__file__).with_name(f"prelude{path.suffix}.txt").read_text(encoding="utf-8"))
    statements = dict(_statements(lines, language))
    if not lines.ahead(1).startswith(("var fallback ", "pub static KERNELS")):
        raise lines.unexpected("a statement that the audit models")
    if language == "go":
        check_go_table(lines, manifest, backend, "fallback")
    else:
        check_rust_table(lines, backend)
    lines.end()
    return "\n".join(statements.get(number, "") for number in range(1, max(statements, default=0) + 2))
