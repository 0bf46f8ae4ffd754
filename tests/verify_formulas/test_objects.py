"""The reader of object files: every format and syntax, with a section for each routine and constant."""

import pytest

from edlanes.verify_formulas.errors import ProofError
from edlanes.verify_formulas.machine.assemble import assemble, translate
from edlanes.verify_formulas.machine.images import read_image
from edlanes.verify_formulas.machine.runs import Code
from edlanes.verify_formulas.machine.x86 import X86

GAS = """
{first}
.set slot, 32
.globl {_}outer_routine
{_}outer_routine:
    call {_}inner_routine
    ret
{second}
{_}inner_routine:
    vpshufd $1, {_}two+8(%rip), %xmm0
    mov {_}table+slot(%rip), %rax
    mov {_}one(%rip), %rcx
    ret
{third}
{_}one: .quad 1
{fourth}
{_}two: .quad 0, 2, 3
"""
NASM = """
default rel
extern {_}table
{first}
slot equ 32
global {_}outer_routine
{_}outer_routine:
    call {_}inner_routine
    ret
{second}
{_}inner_routine:
    vpshufd xmm0, [{_}two+8], 1
    mov rax, [{_}table+slot]
    mov rcx, [{_}one]
    ret
{third}
{_}one: dq 1
{fourth}
{_}two: dq 0, 2, 3
"""
SECTIONS = {
    ("elf", ".S"): ('.section .text.{},"ax"', '.section .rodata.{},"a"'),
    ("coff", ".S"): ('.section .text${},"xr"', '.section .rdata${},"dr"'),
    ("macho", ".S"): (".text\n.subsections_via_symbols", ".const"),
    ("elf", ".asm"): ("section .text.{} exec", "section .rodata.{}"),
    ("coff", ".asm"): ("section .text${} code", "section .rdata${} rdata"),
    ("macho", ".asm"): ("section __TEXT,__text{:.8} code", "section __TEXT,__const{} data"),
}
NAMES = {"first": "outer_routine"}  # so that one name is the tail of another


@pytest.fixture(params=SECTIONS, ids="".join)
def code(request, tmp_path):
    def assembled(old="", new=""):
        (object_format, suffix), (text, data) = request.param, SECTIONS[request.param]
        source = (GAS if suffix == ".S" else NASM).replace(old, new, 1)
        places = {"first": text, "second": text, "third": data, "fourth": data}
        path = tmp_path / f"code{suffix}"
        path.write_text(
            source.format(
                _="_" * (object_format == "macho"), **{k: v.format(NAMES.get(k, k)) for k, v in places.items()}
            )
        )
        return Code(assemble(path, object_format), 4)

    return assembled


def test_calls_constants_and_tables_are_linked(code):
    code = code()
    binary = code.binary
    assert binary.exports.keys() == {"outer_routine"}
    assert "slot" not in binary.labels
    assert code.lift(binary.exports["outer_routine"], len(binary.text)).target == binary.labels["inner_routine"]
    state = code.lift(binary.labels["inner_routine"], len(binary.text)).state
    assert [state.word(state.accesses[index].address).number for index in (0, 2)] == [2, 1]
    assert (state.accesses[1].address.base.name, state.accesses[1].address.offset) == ("table", 32)


def test_control_may_not_run_into_the_next_section(code):
    code = code("    ret\n", "    nop\n")
    with pytest.raises(ProofError, match="no instruction starts"):
        code.lift(code.lift(0, len(code.binary.text)).end, len(code.binary.text))


def test_a_distance_may_not_reach_into_another_section(code):
    with pytest.raises(ProofError, match=r"has no model|a place outside"):
        code("call {_}inner_routine", "call {_}outer_routine+7").lift(0, 5)


def test_a_read_may_not_reach_into_another_section(code):
    code = code("{_}one", "{_}one+4")
    with pytest.raises(ProofError, match="outside the constants"):
        code.lift(code.binary.labels["inner_routine"], len(code.binary.text))


def coff_in_a_comdat(folder, selection):
    path = folder / "code.S"
    path.write_text(f'.section .text$routine, "xr", {selection}, routine\n.globl routine\nroutine: ret\n')
    return assemble(path, "coff")


@pytest.mark.parametrize("selection", ["discard", "same_size", "largest"])
def test_a_linker_may_not_be_free_to_take_another_objects_section(tmp_path, selection):
    with pytest.raises(ProofError, match="could be changed after it is assembled"):
        coff_in_a_comdat(tmp_path, selection)


def test_a_comdat_that_forbids_duplicates_is_read(tmp_path):
    """Clang makes such sections for -ffunction-sections and -fdata-sections."""
    assert coff_in_a_comdat(tmp_path, "one_only").exports == {"routine": 0}


@pytest.mark.parametrize("object_format", ["elf", "coff", "macho"])
def test_an_object_that_is_cut_short_is_read_or_refused(tmp_path, object_format):
    path = tmp_path / "code.S"
    path.write_text(".globl outer_routine\nouter_routine: call another_routine\nret\n")
    data, refused = translate(path, object_format, "", X86), 0
    for size in range(len(data)):
        try:
            read_image(data[:size])
        except ProofError:
            refused += 1
    assert refused
