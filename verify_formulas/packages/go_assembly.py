"""A file in Go's assembly: the bytes that `go tool asm` lists, and then the same code with its frames on the stack.

Go's kernels keep their frames in a workspace that R15 points into, and only return addresses on the real stack. The
proofs know frames that rsp points to. So `GoCode` reads R15 as rsp, after it has checked that nothing else tells the
two apart.
"""

import os
import re
import shutil
import subprocess
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from ..errors import ProofError, require
from ..machine.decode import Instruction, MemoryOperand, Operand, ScalarRegister, Target
from ..machine.formats import FIELD, Contents, Section, Symbol
from ..machine.objects import Object, link
from ..machine.runs import TRANSFERS, Code
from ..machine.terms import WORD
from ..proofs.unit import SYSTEM_V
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
_FRAMES, _STACK, _SAVED = (ScalarRegister(name, WORD) for name in ("r15", "rsp", "rbp"))


def _read_labels(path: Path, prefix: str, backend: str) -> dict[str, dict[str, int]]:
    """The line of each label in each function. No line may define anything else, or make two builds differ."""
    lines, pool, labels = Lines(path), f"{prefix}_{backend}_pool<>", dict[str, dict[str, int]]()
    lines.expect('//go:build gc && !purego\n#include "textflag.h"')
    macro = r"#define (?:at|pool)_\w+ \d+|#undef at_\w+"
    while lines.accept(rf"{macro}|DATA {pool}\+\d+\(SB\)/8, \$0x\w+|GLOBL {pool}\(SB\), RODATA\|NOPTR, \$\d+"):
        pass
    for head in lines.each(rf"TEXT (?:·({prefix}_\w+)|({prefix}_\w+)<>)\(SB\), NOSPLIT\|NOFRAME, \$0(?:-\d+)?"):
        own = labels[head[1] or head[2]] = {}
        while (number := lines.number) and (found := lines.accept(rf"(L\d+):|{macro}|{_INSTRUCTION}")):
            own |= {found[1]: number} if found[1] else {}
    lines.end()
    return labels


def _listing(path: Path) -> str:
    require(shutil.which("go"), "it cannot be assembled without Go; install go")
    variables = os.environ | {"GOOS": "linux", "GOARCH": "amd64", "GOFLAGS": "", "GOTOOLCHAIN": "local"}
    with TemporaryDirectory() as folder:

        def go(*words: str) -> str:
            done = subprocess.run(["go", *words], cwd=folder, env=variables, capture_output=True, check=False)
            output = (done.stdout + done.stderr).decode(errors="replace")
            require(done.returncode == 0, f"go refused it: {' '.join(output.splitlines()[-3:])}")
            return output

        # The copy has no textflag.h beside it that could stand in for Go's.
        copy, headers = shutil.copy(path, folder), Path(go("env", "GOROOT").strip()) / "pkg" / "include"
        return go("tool", "asm", "-S", "-p", _PACKAGE, "-I", str(headers), "-o", "code.o", str(copy))


def assemble_go(path: Path, prefix: str, backend: str) -> Object:
    """Each function gets a section of its own, since Go's linker may put it anywhere."""
    labels, pool = _read_labels(path, prefix, backend), f"{prefix}_{backend}_pool"
    listed = [each.groups() for each in _SYMBOL.finditer(_listing(path)) if each[2] == "STEXT" or each[1] == pool]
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
            require(kind in ("R_CALL", "R_PCREL") and int(size) == FIELD, f"{name} has a relocation with no model")
            outside = Symbol(target, None, 0, exported=True, undefined=True)
            section.relocate(int(offset), symbols.get(target, outside), int(addend) - FIELD)
        starts = sorted((int(line), int(at, 16)) for at, line in _PLACE.findall(body))
        for label, line in labels.get(name, {}).items():
            following = starts[bisect_right(starts, (line, 0)) :][:1]
            places += [Symbol(f"{name}.{label}", section, at) for _, at in following]
    return link(Contents([each.section for each in symbols.values() if each.section], [*symbols.values(), *places]))


def _registers(instruction: Instruction) -> Iterator[str]:
    for operand in instruction.operands:
        if isinstance(operand, ScalarRegister):
            yield operand.name
        elif isinstance(operand, MemoryOperand):
            yield from (operand.base, operand.scaled)


def _on_the_stack(instruction: Instruction) -> Instruction:
    """With rsp for R15. It may not touch the real stack, or the frame pointer that Go's tracer follows."""
    is_apart = {_STACK.name, _SAVED.name}.isdisjoint(_registers(instruction))
    require(is_apart and instruction.mnemonic not in ("push", "pop", "leave"), "it uses Go's own stack")

    def renamed(operand: Operand) -> Operand:
        if isinstance(operand, ScalarRegister) and operand.name == _FRAMES.name:
            return operand._replace(name=_STACK.name)
        if isinstance(operand, MemoryOperand):
            base, scaled = (_STACK.name if each == _FRAMES.name else each for each in (operand.base, operand.scaled))
            return operand._replace(base=base, scaled=scaled)
        return operand

    return replace(instruction, operands=tuple(map(renamed, instruction.operands)))


def _is(instruction: Instruction, mnemonic: str, *operands: Operand) -> bool:
    return instruction.plain and (instruction.mnemonic, instruction.operands) == (mnemonic, operands)


def _less_a_word(instruction: Instruction, mnemonic: str) -> Instruction:
    """A call would have taken that word, and its return would give it back."""
    amount = instruction.operands[-1] if instruction.operands else None
    if not (isinstance(amount, int) and WORD <= amount < 1 << 31 and _is(instruction, mnemonic, _FRAMES, amount)):
        raise ProofError("it must take its frame first, and give it back last")
    return replace(instruction, operands=(_STACK, amount - WORD))


def _routine(code: Sequence[Instruction]) -> list[Instruction]:
    """Between its first instruction and its last two, R15 is what rsp would be. One that has no frame needs neither."""
    if not any(each.mnemonic == "call" or _FRAMES.name in _registers(each) for each in code):
        body, landings = code, range(code[0].offset, code[-1].end)
        rewritten = [*map(_on_the_stack, code)]
    else:
        require(len(code) > 2 and _is(code[-1], "ret"), "it must end with a return")
        first, *body, last, end = code
        landings = range(first.end, end.offset)
        require(all(each.mnemonic != "ret" for each in body), "it returns without giving back its frame")
        rewritten = [_less_a_word(first, "sub"), *map(_on_the_stack, body), _less_a_word(last, "add"), end]
    targets = (it for each in body if each.mnemonic != "call" for it in each.operands if isinstance(it, Target))
    require(all(each.offset in landings for each in targets), "it jumps past the taking or the giving back of a frame")
    return rewritten


def _entry(code: Sequence[Instruction], arity: int) -> list[Instruction]:
    """It must load the workspace's top and each argument as Go passes them, and store its result last.

    The entry that the proofs see has its arguments in registers already, and keeps its stack pointer in rbp.
    """

    def word(index: int) -> MemoryOperand:
        return MemoryOperand(_STACK.name, "", 1, "", WORD * (1 + index), WORD, broadcast=False)

    registers = [_FRAMES, *(ScalarRegister(name, WORD) for name in SYSTEM_V.arguments[:arity])]
    require(len(code) > len(registers) + 3, "it is too short for an entry")
    (top, *loads), body, (result, clear, end) = code[: len(registers)], code[len(registers) : -3], code[-3:]
    are_loaded = all(_is(code[index], "mov", register, word(index)) for index, register in enumerate(registers))
    require(are_loaded, "it does not load its arguments as Go passes them")
    is_stored = _is(result, "mov", word(len(registers)), ScalarRegister("rax", WORD))
    require(is_stored and _is(clear, "vzeroupper") and _is(end, "ret"), "it does not give its result as Go takes it")
    require(all(each.mnemonic == "call" or each.mnemonic not in TRANSFERS for each in body), "an entry may not jump")
    return [
        replace(top, operands=(_SAVED, _STACK)),
        *(replace(each, mnemonic="nop", operands=()) for each in loads),
        *map(_on_the_stack, body),
        replace(result, operands=(_STACK, _SAVED)),
        clear,
        end,
    ]


class GoCode(Code):
    def __init__(self, binary: Object, lanes: int, arities: Mapping[str, int]) -> None:
        """`arities` has the number of arguments that each export's contract gives it."""
        super().__init__(binary, lanes)
        original, self.instructions = self.instructions, {}
        names = {at: name for name, at in binary.labels.items() if "." not in name}
        routines = {section.start for section in binary.sections} - set(binary.exports.values())
        for section in binary.sections:
            name, code = names[section.start], [original[at] for at in section if at in original]
            calls = (each.operands[0] for each in code if each.mnemonic == "call")
            try:
                require(
                    all(isinstance(it, Target) and it.offset in routines for it in calls), "it calls no routine's start"
                )
                rewritten = _routine(code) if section.start in routines else _entry(code, arities.get(name, 0))
            except ProofError as error:
                raise ProofError(f"{name}: {error}") from None
            self.instructions |= {each.offset: each for each in rewritten}
