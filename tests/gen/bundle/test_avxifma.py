"""avxifma has no EVEX byte, differs from its twin in encoding alone, and stays out of an old toolchain's way."""

import subprocess

import pytest
from iced_x86 import Decoder, EncodingKind, Formatter, FormatterSyntax

from edlanes.verify_formulas.machine.assemble import assemble, assemblers

from ...harness.paths import EDLANES, ROOT, run
from ...harness.twin import twin_of
from .machine_code import read_object
from .support import (
    SYNTAXES,
    TAGS,
    assembled,
    defined,
    described_backends,
    everything,
    made,
    new_folder,
    on_x86_64,
    source,
)

pytestmark = on_x86_64
IFMA = ("vpmadd52luq", "vpmadd52huq")


def encodings(path, format_="elf", program=""):
    """The instructions with each encoding."""
    formatter, found = Formatter(FormatterSyntax.NASM), {EncodingKind.EVEX: set()}
    for each in Decoder(64, assemble(path, format_, program).text):
        assert not each.is_invalid
        found.setdefault(each.encoding, set()).add(formatter.format_mnemonic(each).split()[-1])
    return found


@pytest.mark.parametrize("syntax", SYNTAXES)
@pytest.mark.parametrize("format_", TAGS)
def test_no_instruction_is_evex(syntax, format_):
    path = source("avxifma", syntax, format_)
    for program in assemblers(path, format_):
        found = encodings(path, format_, program)
        assert found[EncodingKind.EVEX] == set(), program
        assert found[EncodingKind.VEX] >= set(IFMA), program


@pytest.mark.parametrize("syntax", SYNTAXES)
def test_one_missing_prefix_gives_evex_and_the_audit_refuses_it(syntax, tmp_path):
    folder = made(tmp_path, "--prime", "2^255-19", "--backend", "avxifma", "--syntax", syntax)
    path = folder / f"edlanes_avxifma{SYNTAXES[syntax]}"
    path.write_text(path.read_text().replace("\t{vex} ", "\t", 1))
    assert len(encodings(path)[EncodingKind.EVEX]) == 1
    done = subprocess.run([EDLANES, "audit", folder], capture_output=True, text=True)
    assert (done.returncode, "vpmadd52" in done.stdout) == (1, True)


def listing(path):
    """Each function's instructions. A jump's target is given by its number, since the lengths differ."""
    binary, formatter = read_object(assembled(path)), Formatter(FormatterSyntax.NASM)
    formatter.show_branch_size, formatter.rip_relative_addresses = False, True
    functions = {}
    for index, name in binary.owners.items():
        code = list(Decoder(64, binary.sections[index].data()))
        numbers = {each.ip: number for number, each in enumerate(code)}
        patches = binary.elf.get_section_by_name(f".rela.text.{name}")
        links = {
            each["r_offset"]: (each["r_info_type"], binary.symbols[each["r_info_sym"]].name, each["r_addend"])
            for each in (patches.iter_relocations() if patches else ())
        }
        functions[name] = [
            (
                each.mnemonic,
                numbers[each.near_branch_target] if each.near_branch_target else formatter.format_all_operands(each),
                [links[at] for at in range(each.ip, each.next_ip) if at in links],
            )
            for each in code
        ]
    return functions, binary.elf.get_section_by_name(".rodata.edlanes_avxifma_pool").data()


@pytest.mark.parametrize("suffix", SYNTAXES.values())
def test_the_twin_differs_in_encoding_alone(suffix, tmp_path):
    real = ROOT / f"generated/edlanes_avxifma{suffix}"
    twin = twin_of(real, tmp_path)
    assert listing(twin) == listing(real)
    assert encodings(twin)[EncodingKind.EVEX] == set(IFMA)


def test_that_comparison_notices_another_register(tmp_path):
    real = made(tmp_path, "--prime", "2^255-19", "--backend", "avxifma") / "edlanes_avxifma.S"
    other = tmp_path / "other.S"
    other.write_text(real.read_text().replace(",%ymm3\n", ",%ymm4\n", 1))
    assert listing(twin_of(other, tmp_path)) != listing(real)


@pytest.mark.parametrize(
    ("compiler", "is_built"),
    [
        ("gcc", True),
        ("gcc -DEDLANES_NO_AVXIFMA", False),
        ("gcc -w -U__GNUC__ -D__GNUC__=11", False),
        ("clang -w -U__clang_major__ -D__clang_major__=15", False),
        ("a recent clang", True),
    ],
)
def test_the_header_and_the_assembly_agree_on_whether_it_is_built(compiler, is_built):
    path, output = source("avxifma"), new_folder() / "kernels.o"
    command = assemblers(path, "macho") if compiler == "a recent clang" else compiler.split()
    run(*command, "-c", path, "-o", output)
    exports = described_backends()["avxifma"]["exports"]
    assert defined(output) == (set(exports) if is_built else set())
    assert "x86 feature: IBT, SHSTK" in run("readelf", "--notes", output)
    assert ("EDLANES_HAS_AVXIFMA" in run(*command, "-E", "-dM", everything() / "edlanes_kernels.h")) == is_built


def test_an_old_nasm_is_told_which_version_is_needed(tmp_path):
    command = ["nasm", "-E", "-f", "elf64", "--before", "%define __NASM_VERSION_ID__ 0x020f0500"]
    done = subprocess.run([*command, source("avxifma", "nasm"), "-o", tmp_path / "out"], capture_output=True, text=True)
    assert (done.returncode != 0, "needs NASM 2.16.01 or later" in done.stderr) == (True, True)


def test_make_leaves_it_out_if_the_assembler_refuses_it(tmp_path):
    """GCC takes its assembler from the folder that -B names."""
    (tmp_path / "as").write_text(
        '#!/bin/sh\nfor last; do :; done\ngrep -qs "{vex}" "$last" && exit 1\nexec /usr/bin/as "$@"\n'
    )
    (tmp_path / "as").chmod(0o755)
    build, flags = tmp_path / "build", f"-B{tmp_path}"
    run("cmake", "-S", ROOT, "-B", build, "-DCMAKE_BUILD_TYPE=None", CC="gcc", CFLAGS=flags, ASMFLAGS=flags)
    run("make", "-C", ROOT, f"BUILD={build}", "JOBS=1")
    kernels = {name.split("_")[2] for name in defined("-D", build / "libedlanes.so") if "_p25519_" in name}
    assert "avx2" in kernels
    assert "avxifma" not in kernels
    assert "-DEDLANES_NO_AVXIFMA" in (build / "edlanes.pc").read_text()
