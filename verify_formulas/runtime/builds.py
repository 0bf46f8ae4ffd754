"""Makes sure that no build reads other code than CBMC does.

A condition of the preprocessor is of one of three kinds. The folder itself settles most, alike for every build. Two are
switches, and CBMC is run with each setting. Any other depends on the compiler or its options, and may only choose how
the compiler is told of linkage and inlining, or define a macro that the checked code never uses.

Code can also tell builds apart, or talk to CBMC, through the names that C reserves. So those are refused too.
"""

import re
from collections.abc import Collection, Iterator
from itertools import product
from typing import NamedTuple

from ..errors import ProofError, failing_at, require
from ..texts.lines import RESERVED, read, refuse
from .sources import COMMENT_OR_LITERAL, Runtime, with_prefix

# The patterns are written for the prefix `edlanes`.
_SETTLED = (
    r"EDLANES_(?:HAS_KERNEL_\w+|HASH_COUNTS|HASH_IS_SPONGE|ALWAYS_HAS_DOMAIN)"
    r"|NDEBUG|EDLANES_GET_FLOATS"  # the switches
)
_PLATFORM = r"\bEDLANES_(?:ASSEMBLY|(?:HAS_(?!KERNEL_|R\b|QUADS\b)|NO_|IF_|AT_|BACKEND_)\w+|SPELL|QUOTE)\b"
_DECORATIONS = {
    "EDLANES_API": ('__attribute__((visibility("default")))',),
    "EDLANES_BEGIN_INTERNAL": ('_Pragma("GCC visibility push(hidden)")', 'extern "C" {'),
    "EDLANES_END_INTERNAL": ('_Pragma("GCC visibility pop")', "}"),
    "EDLANES_SHARED": ("_Atomic", "volatile"),
    "EDLANES_OWN_FRAME": ("__attribute__((noinline))", "__declspec(noinline)"),
}
_LINKAGE = ('extern "C" {', "}")
_FOR_CPLUSPLUS = ("#ifdef __cplusplus", "#if defined(__cplusplus)")  # the runtime itself is compiled as C
_SPELLS_VERSION = r"#define EDLANES_(?:VERSION|SPELL|QUOTE)\b"
_QUOTING = r"\bEDLANES_(?:SPELL|QUOTE)\b|(?<=\) )#(?=\w+$)"
_C11 = r"\b_(?:Alignas|Alignof|Atomic|Bool|Static_assert)\b"
_STANDARD = ("assert.h", "limits.h", "stdbool.h", "stddef.h", "stdint.h", "stdlib.h", "string.h")
_INTRINSICS = ("malloc.h", "xmmintrin.h")
# All that the header for the floating-point state may name. With these it can reach nothing of the runtime's.
_FLOAT_WORDS = (
    r"edlanes_\w*float\w*|EDLANES_[GS]ET_FLOATS|define|typedef|struct|static|inline|return|unsigned|uint32_t|uintptr_t"
    r"|__asm__|volatile|_mm_[gs]etcsr|state|current|control|flags"
)
_DIFFERS = "builds may differ in `{}`, and CBMC sees only one of them"


class Switch(NamedTuple):
    option: str  # for the preprocessor
    matters: str  # a pattern for the code that the option changes
    bound: str


_SWITCHES = (
    Switch("-DNDEBUG", r"\bNDEBUG\b|\bassert\b", "with and without NDEBUG"),
    Switch("-DWITHOUT_FLOATS", r"\bEDLANES_[GS]ET_FLOATS\b", "with and without access to the floating-point state"),
)


class Line(NamedTuple):
    file: str
    number: int
    text: str
    varies: bool  # a condition round it depends on the build
    for_cplusplus: bool


def _without_comments(runtime: Runtime, name: str) -> Iterator[tuple[int, str]]:
    """Each line as the preprocessor takes it, with its number. What compilers could cut up differently is refused."""

    def blank(found: re.Match[str]) -> str:
        return " " + "\\\n" * found[0].count("\n") if found[0].startswith("/") else found[0]

    text = runtime.spelt(read(runtime.paths[name], continued=True), name)
    refuse(text, r"\S\\\n|//.*\\\n", "a backslash joins this line to the next, in the middle of a word or a comment")
    text = COMMENT_OR_LITERAL.sub(blank, text)
    unclear = r"""[^\0-~]|%:|[$@"']|\\(?!\n)|/\*|\w`"""
    refuse(COMMENT_OR_LITERAL.sub("`", text), unclear, "compilers may differ over `{}`")
    for found in re.finditer(r"(?:.*\\\n)*.+", text):
        if line := " ".join(found[0].replace("\\\n", "").split()):
            yield text.count("\n", 0, found.start()) + 1, re.sub(r"^# ", "#", line)


def _is_settled(condition: str, prefix: str) -> bool:
    names = with_prefix(_SETTLED, prefix)
    test = rf"(?:!?defined\((?:{names})\)|[01])"
    return bool(re.fullmatch(rf"#ifn?def (?:{names})|#(?:el)?if {test}(?: (?:&&|\|\|) {test})*|#else", condition))


def _lines(runtime: Runtime, name: str) -> Iterator[Line]:
    """All but the conditions."""
    guard = f"#ifndef {name.replace('.', '_').upper()}"
    groups: list[list[str]] = []  # each open #if, with the #elif and #else that have followed it
    for number, text in _without_comments(runtime, name):
        if text.startswith("#if"):
            groups.append([text])
        elif text.startswith(("#el", "#endif")):
            require(groups, f"line {number}: `{text}` has no #if")
            groups[-1].append(text)
            if text.startswith("#endif"):
                groups.pop()
        else:
            conditions = [each for group in groups for each in group if each != guard]
            varies = not all(_is_settled(each, runtime.prefix) for each in conditions)
            yield Line(name, number, text, varies, any(group[-1] in _FOR_CPLUSPLUS for group in groups))


def _words(text: str) -> list[str]:
    return re.findall(r"\b[A-Za-z_]\w*", COMMENT_OR_LITERAL.sub(" ", text))


class _Checker:
    def __init__(self, runtime: Runtime, lines: Collection[Line]) -> None:
        self.runtime, self.prefix = runtime, runtime.prefix
        self.decorations = {with_prefix(name, self.prefix): values for name, values in _DECORATIONS.items()}
        uses = [re.sub(r"^#define \w+", "", line.text) if line.varies else line.text for line in lines]
        uses += (runtime.texts[name] for name in runtime.generated)
        uses += (name.replace(".", "_").upper() for name in runtime.texts)
        self.used = {word for text in uses for word in _words(text)}

    def check(self, line: Line) -> None:
        if found := re.fullmatch(r'#include (?:<([\w.]+)>|"(\w+\.h)")', line.text):
            self.include(line, system=found[1], own=found[2])
        elif line.file == f"{self.prefix}_float.h":
            self.floats(line)
        elif found := re.fullmatch(r"#define (\w+)(.*)", line.text):
            self.define(line, found[1], found[2])
        elif not (line.for_cplusplus and line.text in _LINKAGE):
            self.code(line, line.text)

    def include(self, line: Line, system: str | None, own: str | None) -> None:
        if system:
            require(system in (_INTRINSICS if line.varies else _STANDARD), f"it may not include {system} here")
            require(not (self.runtime.manifest.folder / system).exists(), f"the folder has a {system} of its own")
        else:
            require(not line.varies, _DIFFERS.format(line.text))
            require(own in self.runtime.texts, f"{own} is no part of the runtime")

    def floats(self, line: Line) -> None:
        """Each platform has its own text here, and CBMC reads no assembly."""
        allowed = with_prefix(f"{_FLOAT_WORDS}|EDLANES_FLOAT_H", self.prefix)
        for word in _words(line.text):
            require(re.fullmatch(allowed, word), f"`{word}` has nothing to do with the floating-point state")
        directive = with_prefix(r"[^#]*|#define EDLANES_(?:FLOAT_H|[GS]ET_FLOATS\(state\) \S[^#]*)", self.prefix)
        require(re.fullmatch(directive, line.text), _DIFFERS.format(line.text))
        require("return" not in line.text or not line.text.startswith("#"), _DIFFERS.format(line.text))

    def define(self, line: Line, name: str, rest: str) -> None:
        is_own = name.startswith(f"{self.prefix.upper()}_")
        require(is_own or line.file.endswith(".c"), f"a header may not define {name}, which lacks the prefix")
        require(not re.fullmatch(with_prefix(_SETTLED, self.prefix), name), f"it may not define {name}")
        if name in self.decorations:
            fits = rest.strip() in ("", *self.decorations[name]) and not rest.startswith("(")
            require(fits and (line.for_cplusplus or rest.strip() not in _LINKAGE), _DIFFERS.format(line.text))
        elif line.varies:
            require(is_own and name not in self.used, _DIFFERS.format(name))
        elif re.match(with_prefix(_SPELLS_VERSION, self.prefix), line.text):
            self.code(line, re.sub(with_prefix(_QUOTING, self.prefix), "", rest))
        else:
            self.code(line, name + rest)

    def code(self, line: Line, text: str) -> None:
        require(not line.varies, _DIFFERS.format(line.text[:60]))
        bare = re.sub(_C11, "", COMMENT_OR_LITERAL.sub(" ", text))
        if found := re.search(rf"#+\w*|\basm\b|{RESERVED}|{with_prefix(_PLATFORM, self.prefix)}", bare):
            raise ProofError(f"`{found[0]}` may mean one thing to CBMC and another to a compiler")


def _written(runtime: Runtime, names: Collection[str]) -> list[str]:
    """The generated headers have a check of their own."""
    return [name for name in names if name not in runtime.generated]


def check_builds(runtime: Runtime, names: Collection[str]) -> str:
    """Raises ProofError unless all builds read these files alike, but for the switches."""
    lines: list[Line] = []
    for name in _written(runtime, names):
        with failing_at(f"{name},"):
            lines += _lines(runtime, name)
    checker = _Checker(runtime, lines)
    for line in lines:
        with failing_at(f"{line.file}, line {line.number}:"):
            checker.check(line)
    return f"{len(_written(runtime, names))} files"


def switches(runtime: Runtime, names: Collection[str]) -> list[Switch]:
    """Those that change the text of these files. No name is pasted together, so a search finds each use."""
    own = (name for name in _written(runtime, names) if name != f"{runtime.prefix}_float.h")
    code = COMMENT_OR_LITERAL.sub(" ", "\n".join(runtime.texts[name] for name in own))
    return [each for each in _SWITCHES if re.search(with_prefix(each.matters, runtime.prefix), code)]


def builds(chosen: Collection[Switch]) -> Iterator[list[str]]:
    """The preprocessor's options for every setting of these switches."""
    for settings in product((False, True), repeat=len(chosen)):
        yield [switch.option for switch, is_on in zip(chosen, settings, strict=True) if is_on]
