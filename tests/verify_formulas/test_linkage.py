"""An object tells the linker nothing but its kernels, its tables, and the notes that keep a program's protections."""

import re

import pytest

from edlanes.verify_formulas.assembly import checked_object
from edlanes.verify_formulas.errors import ProofError
from edlanes.verify_formulas.files_in_c import described_sources
from edlanes.verify_formulas.manifest import read_manifest
from edlanes.verify_formulas.texts.assembly import check_assembly

from ..gen.bundle.support import made

FILES = [f"t_avx2{tag}{suffix}" for suffix in (".S", ".asm") for tag in ("", "_coff", "_macho")]


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    found = {}
    for syntax in ("gas", "nasm"):
        folder = tmp_path_factory.mktemp(syntax)
        options = "--prime=2^130-5", "--backend=avx2", "--format=elf", "--format=coff", "--format=macho", "--prefix=t"
        manifest = read_manifest(made(folder, *options, "--syntax", syntax))
        found |= {source.path.name: (manifest, source) for source in described_sources(manifest)}
    return found


@pytest.fixture
def check(sources, tmp_path):
    def edited(name, pattern, replacement):
        manifest, source = sources[name]
        text, count = re.subn(pattern, replacement, source.path.read_text(), count=1)
        assert count
        (tmp_path / name).write_text(text)
        check_assembly(tmp_path / name, source.object_format)
        return checked_object(manifest, source._replace(path=tmp_path / name), ())

    return edited


START = r"\t(\.att_syntax|default rel)\n"


@pytest.mark.parametrize("name", FILES)
def test_each_syntax_and_format_passes_with_a_name_of_its_own(check, name):
    line = ".set spare, 96" if name.endswith(".S") else "spare equ 96"
    assert "t_p1305_avx2_mul" in check(name, START, rf"\g<0>{line}\n").exports


@pytest.mark.parametrize(
    ("names", "lines", "complaint"),
    [
        (FILES[:3], ".globl free\n.set free, 96", "exports free"),
        (FILES[:3], ".globl other", "asks the linker for other"),
        (FILES[:3], ".comm free, 8", "the directive"),
        (FILES[3:5], "global free\nfree equ 96", "exports free"),
        (FILES[3:], "common free 8", "exports free"),
        (FILES[3:4], "required other", "asks the linker for other"),
        (FILES[:1], ".section .comment\n.globl free\nfree: .byte 0", "exports free"),
        (FILES[:1], '.section .note.GNU-split-stack, "", @progbits', "may not have a section"),
        (FILES[:1], '.section .deplibs, "", @progbits\n.asciz "other"', "may not have a section"),
        (FILES[:1], '.section .note.other, "a", @note\n.long 0', "may not have a note"),
    ],
)
def test_a_stray_symbol_or_section_is_refused(check, names, lines, complaint):
    for name in names:
        with pytest.raises(ProofError, match=complaint):
            check(name, START, rf"\g<0>{lines}\n")


@pytest.mark.parametrize(
    ("name", "pattern", "replacement", "complaint"),
    [
        ("t_avx2.S", r"\t\.section \.note\.GNU-stack.*\n", "", "stack is executable"),
        ("t_avx2.S", r'GNU-stack, ""', 'GNU-stack, "x"', "stack executable"),
        ("t_avx2.asm", r"\tsection \.note\.GNU-stack.*\n", "", "stack is executable"),
        ("t_avx2.asm", "noalloc noexec", "noalloc exec", "stack executable"),
        ("t_avx2.S", "0xc0000002, 4, 3", "0xc0000002, 4, 1", "works with IBT"),
        ("t_avx2.asm", "property note", "property progbits", "works with IBT"),
        ("t_avx2.S", r"\tendbr64\n", "", "mul does not start with endbr64"),
        ("t_avx2.S", r"\t\.globl (\w+)\n", r"\g<0>.hidden \1\n", "mul is hidden"),
        ("t_avx2_macho.S", r"\t\.globl (\w+)\n", r"\g<0>.private_extern \1\n", "mul is hidden"),
        ("t_avx2.S", r"(?s)#elif defined\(__ELF__\)\n.*(?=#endif)", "", "where its guard is false"),
        ("t_avx2_coff.S", r'GNU-stack, ""', 'GNU-stack, "x"', "where its guard is false"),
        ("t_avx2_macho.S", r"(?s)#elif.*?(?=#elif)", "", "where its guard is false"),
        ("t_avx2_coff.asm", r"\tsection \.note\.GNU-stack.*\n", "", "where its guard is false"),
    ],
)
def test_an_object_takes_no_protection_from_a_program(check, name, pattern, replacement, complaint):
    with pytest.raises(ProofError, match=complaint):
        check(name, pattern, replacement)
