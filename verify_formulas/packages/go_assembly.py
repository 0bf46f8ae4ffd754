"""A file in Go's assembly: the bytes that `go tool asm` lists, and then the same code as the proofs know it."""

import os
import re
import shutil
import subprocess
from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from ..backends import ASSEMBLED
from ..errors import failing_at, require
from ..machine.fields import Field
from ..machine.formats import Contents, Section, Symbol
from ..machine.instructions import STACK_POINTER, Instruction, MemoryOperand, Operand, ScalarRegister, Target, Transfer
from ..machine.objects import Object, link
from ..machine.runs import Code
from ..machine.terms import WORD
from .lines import Lines

_PACKAGE = "audited"
_SYMBOL = re.compile(rf"^(?:{_PACKAGE}\.)?(\S+) (STEXT|SRODATA)\S* .*\bsize=(\d+).*\n((?:\t.*\n)*)", re.MULTILINE)
_BYTES = re.compile(r"^\t0x[0-9a-f]+ ((?:[0-9a-f]{2} ){1,16})", re.MULTILINE)
_PLACE = re.compile(r"^\t0x([0-9a-f]+) \d{5,} \(.*:(\d+)\)\t", re.MULTILINE)
_RELOCATION = re.compile(rf"^\trel (\d+)\+(\d+) t=(\w+) (?:{_PACKAGE}\.)?(\S*)\+(-?\d+)", re.MULTILINE)
_INSTRUCTION = (
    r"(?!TEXT|DATA|GLOBL|FUNCDATA|PCDATA)[A-Z][A-Z\d]*(?:\.BCST)?(?: [\w ,+*()$<>·-]+)?"
    r"|(?:BYTE \$0x\w\w; )+BYTE \$0x\w\w"
)


class GoPort(NamedTuple):
    """What differs between Go's architectures."""

    name: str  # as in GOARCH
    flags: str  # a pattern for those of every function
    fields: Mapping[str, Field]  # by Go's name for the relocation
    routine: Callable[[Sequence[Instruction]], list[Instruction]]  # checks one, and rewrites it for the proofs
    entry: Callable[[Sequence[Instruction], int], list[Instruction]]  # likewise, given how many arguments it has


def _read_labels(path: Path, prefix: str, backend: str, port: GoPort) -> dict[str, dict[str, int]]:
    """The line of each label in each function. No line may define anything else, or make two builds differ."""
    lines, pool = Lines(path), f"{prefix}_{backend}_pool<>"
    labels: dict[str, dict[str, int]] = {}
    lines.expect('//go:build gc && !purego\n#include "textflag.h"')
    macro = r"#define (?:at|pool)_\w+ \d+|#undef at_\w+"
    while lines.accept(rf"{macro}|DATA {pool}\+\d+\(SB\)/8, \$0x\w+|GLOBL {pool}\(SB\), RODATA\|NOPTR, \$\d+"):
        pass
    for head in lines.each(rf"TEXT (?:·({prefix}_\w+)|({prefix}_\w+)<>)\(SB\), {port.flags}, \$0(?:-\d+)?"):
        own = labels[head[1] or head[2]] = {}
        while (number := lines.number) and (found := lines.accept(rf"(L\d+):|{macro}|{_INSTRUCTION}")):
            if label := found[1]:
                own[label] = number
    lines.end()
    return labels


def _listing(path: Path, port: GoPort) -> str:
    require(shutil.which("go"), "it cannot be assembled without Go; install go")
    variables = os.environ | {"GOOS": "linux", "GOARCH": port.name, "GOFLAGS": "", "GOTOOLCHAIN": "local"}
    with TemporaryDirectory() as folder:

        def go(*words: str) -> str:
            done = subprocess.run(["go", *words], cwd=folder, env=variables, capture_output=True, check=False)
            output = (done.stdout + done.stderr).decode(errors="replace")
            require(done.returncode == 0, f"go refused it: {' '.join(output.splitlines()[-3:])}")
            return output

        # The copy has no textflag.h beside it that could stand in for Go's.
        copy, headers = shutil.copy(path, folder), Path(go("env", "GOROOT").strip()) / "pkg" / "include"
        return go("tool", "asm", "-S", "-p", _PACKAGE, "-I", str(headers), "-o", "code.o", str(copy))


def assemble_go(path: Path, prefix: str, backend: str, port: GoPort) -> Object:
    """Each function gets a section of its own, since Go's linker may put it anywhere."""
    labels, pool = _read_labels(path, prefix, backend, port), f"{prefix}_{backend}_pool"
    listed = [each.groups() for each in _SYMBOL.finditer(_listing(path, port)) if each[2] == "STEXT" or each[1] == pool]
    symbols: dict[str, Symbol] = {}
    for name, kind, size, body in listed:
        data, is_code = bytes.fromhex("".join(_BYTES.findall(body))), kind == "STEXT"
        require(len(data) == int(size) or not is_code, f"Go's assembler did not list all of {name}")
        title = f".{'text' if is_code else 'rodata'}.{name}"
        own = Section(title, data.ljust(int(size), b"\0"), WORD, is_code, False)
        symbols[name] = Symbol(name, own, 0, exported=f"TEXT\t{_PACKAGE}.{name}(SB)" in body)
    places = []
    for name, _, _, body in listed:
        section = symbols[name].section
        assert section
        for offset, size, kind, target, addend in _RELOCATION.findall(body):
            require(
                kind in port.fields and int(size) == port.fields[kind].size, f"{name} has a relocation with no model"
            )
            field = port.fields[kind]
            outside = Symbol(target, None, 0, exported=True, undefined=True)
            section.relocate(int(offset), symbols.get(target, outside), int(addend) - field.bias, field)
        starts = sorted((int(line), int(at, 16)) for at, line in _PLACE.findall(body))
        for label, line in labels.get(name, {}).items():
            following = starts[bisect_right(starts, (line, 0)) :][:1]
            places += [Symbol(f"{name}.{label}", section, at) for _, at in following]
    sections = [each.section for each in symbols.values() if each.section]
    return link(Contents(sections, [*symbols.values(), *places], architecture=ASSEMBLED[backend].architecture))


def registers_of(instruction: Instruction) -> Iterator[str]:
    for operand in instruction.operands:
        if isinstance(operand, ScalarRegister):
            yield operand.name
        elif isinstance(operand, MemoryOperand):
            yield from (operand.base, operand.scaled)


def with_stack_pointer(instruction: Instruction, register: str) -> Instruction:
    """In that register's place."""

    def renamed(operand: Operand) -> Operand:
        if isinstance(operand, ScalarRegister) and operand.name == register:
            return operand._replace(name=STACK_POINTER)
        if isinstance(operand, MemoryOperand):
            base, scaled = (STACK_POINTER if each == register else each for each in (operand.base, operand.scaled))
            return operand._replace(base=base, scaled=scaled)
        return operand

    return replace(instruction, operands=tuple(map(renamed, instruction.operands)))


def require_jumps_within(body: Sequence[Instruction], landings: range) -> None:
    jumps = (each for each in body if each.transfer is not Transfer.CALL)
    targets = (operand for each in jumps for operand in each.operands if isinstance(operand, Target))
    require(all(each.offset in landings for each in targets), "it jumps past the taking or the giving back of a frame")


def has_form(instruction: Instruction, mnemonic: str, *operands: Operand) -> bool:
    return instruction.plain and (instruction.mnemonic, instruction.operands) == (mnemonic, operands)


class GoCode(Code):
    def __init__(self, binary: Object, lanes: int, arities: Mapping[str, int], port: GoPort) -> None:
        """`arities` has the number of arguments that each export's contract gives it."""
        super().__init__(binary, lanes)
        original, self.instructions = self.instructions, {}
        names = {at: name for name, at in binary.labels.items() if "." not in name}
        routines = {section.start for section in binary.sections} - set(binary.exports.values())
        for section in binary.sections:
            name, code = names[section.start], [original[at] for at in section if at in original]
            calls = (each.operands[0] for each in code if each.transfer is Transfer.CALL)
            with failing_at(f"{name}:"):
                calls_routines = all(isinstance(each, Target) and each.offset in routines for each in calls)
                require(calls_routines, "it calls no routine's start")
                rewritten = port.routine(code) if section.start in routines else port.entry(code, arities.get(name, 0))
            self.instructions |= {each.offset: each for each in rewritten}
