"""Faults that other projects shipped in assembly, looked for in the object files and the source."""

import re
import struct
import subprocess

import pytest

from ...harness.paths import run
from .machine_code import read_object
from .support import (
    SIMD,
    SYNTAXES,
    TAGS,
    TRIPLES,
    assembled,
    assembly_objects,
    described_backends,
    everything,
    native_c_objects,
    new_folder,
    on_x86_64,
    source,
)

pytestmark = on_x86_64
each_syntax = pytest.mark.parametrize("syntax", SYNTAXES)

PAGE = 4096
DWARF_NUMBERS = {"rbx": 3, "rbp": 6, "rsp": 7, "r12": 12, "r13": 13, "r14": 14, "r15": 15}
PLAIN = {"INTEL8086", "INTEL186", "INTEL386", "X64", "SSE", "SSE2", "CMOV", "MULTIBYTENOP", "CET_IBT"}
AVX512 = {"AVX", "AVX2", "AVX512F", "AVX512BW", "AVX512DQ", "AVX512VL"}
ALLOWED = {"avx2": {"AVX", "AVX2", "FMA"}, "avx512": AVX512, "ifma": AVX512 | {"AVX512_IFMA"}}
ALLOWED["avxifma"] = ALLOWED["avx2"] | {"AVX_IFMA"}


@pytest.fixture(params=[(backend, syntax) for backend in SIMD for syntax in SYNTAXES], ids="-".join)
def code(request):
    backend, syntax = request.param
    binary = read_object(assembled(source(backend, syntax)))
    binary.backend, binary.described = backend, described_backends(syntax)[backend]
    assert set(binary.functions) == {*binary.described["exports"], *binary.described["routines"]}
    return binary


def has_harmless_stack_note(path):
    flags = re.search(r"\.note\.GNU-stack +PROGBITS(?: +[0-9a-f]+){4} +(\S*) +0 +0", run("readelf", "-SW", path))
    return flags and "X" not in flags[1]


@each_syntax
def test_every_elf_object_has_the_stack_note_and_the_cet_note(syntax):
    objects = assembly_objects(syntax)
    of_neon = 2 if syntax == "gas" else 0
    assert len(objects) == len(SIMD) * len(TAGS) + of_neon  # those for another format or CPU have no code
    for path in objects:
        assert has_harmless_stack_note(path)
        assert "x86 feature: IBT, SHSTK" in run("readelf", "--notes", path)


@pytest.mark.parametrize("triple", ["aarch64-linux-gnu", "arm-linux-gnueabi", "i686-linux-gnu", "x86_64-linux-gnux32"])
@pytest.mark.parametrize("format_", TAGS)
def test_other_architectures_get_an_empty_object_with_the_notes(triple, format_, tmp_path):
    output = tmp_path / "empty.o"
    run("clang", f"--target={triple}", "-c", "-Werror", source("avx2", "gas", format_), "-o", output)
    assert "edlanes" not in run("readelf", "--symbols", output)
    assert has_harmless_stack_note(output)
    bti_pac_and_gcs = struct.pack("<3I", 0xC000_0000, 4, 0b111)
    assert (bti_pac_and_gcs in output.read_bytes()) == triple.startswith("aarch64")
    assert ("AArch64 feature: BTI, PAC" in run("readelf", "--notes", output)) == triple.startswith("aarch64")


def test_every_entry_starts_with_endbr64(code):
    assert {code.functions[name][0].mnemonic for name in code.entries} == {"endbr64"}


def test_the_unwind_tables_are_right_at_every_instruction(code):
    """A function changes its frame only at its start and its end, so one pass in order of address will do."""
    tables = code.unwind_tables()
    for name, function in code.functions.items():
        length, rows = tables[name]
        assert length == function[-1].end
        base, depth, saved, row = "rsp", 8, {}, None
        for each in function:
            row = rows.get(each.at, row)
            assert (row["cfa"].reg, row["cfa"].offset) == (DWARF_NUMBERS[base], 16 if base == "rbp" else depth), name
            assert {register: row[DWARF_NUMBERS[register]].arg for register in saved} == saved, name
            depth += each.allocates
            if each.mnemonic == "push":
                depth += 8
                saved[each.operands[0]] = -depth
            elif (each.mnemonic, each.operands) == ("mov", ["rbp", "rsp"]):
                base = "rbp"
            elif (each.mnemonic, each.operands) == ("pop", ["rbp"]):
                base, depth, saved = "rsp", 8, {}


def test_each_function_is_the_whole_of_its_own_section(code):
    assert sorted(code.code_sections()) == sorted(f".text.{name}" for name in code.functions)
    assert {name: function[-1].end for name, function in code.functions.items()} == code.sizes


def test_there_is_no_data_in_the_text(code):
    assert {function[-1].mnemonic for function in code.functions.values()} == {"ret"}
    reads = {name: [each for each in function if each.reads_near_itself] for name, function in code.functions.items()}
    assert any(reads.values())
    for name in filter(reads.get, reads):
        targets = code.relocations(f".text.{name}")
        for each in reads[name]:
            assert [targets[at] for at in range(each.at, each.end) if at in targets] == [None]


def test_the_split_alone_computes_in_doubles(code):
    """The runtime shields the kernels that propose splits from the caller's floating-point state."""
    floating = re.compile(r"v?(add|sub|mul|div|sqrt|min|max|round|cmp|fn?m)\w*[ps][sd]|v?cvt\w+|\w+mxcsr").fullmatch
    uses = {name for name, function in code.functions.items() if any(floating(each.mnemonic) for each in function)}
    calling = [name for name, function in code.functions.items() if any(each.mnemonic == "call" for each in function)]
    callers = {name for name in calling if uses & set(code.relocations(f".text.{name}").values())}
    start = f"edlanes_{code.backend}_"
    assert uses - {start + "split_both"} == {start + "split"}
    assert callers == {start + "propose_splits", start + "propose_splits_in_pairs"}


def test_no_frame_skips_a_page(code):
    """Between one touch of the stack and the next, rsp never falls by more than a page."""
    for name, function in code.functions.items():
        untouched = 0
        for each in function:
            untouched += max(each.allocates, 0) + 8 * (each.mnemonic in ("push", "call"))
            untouched += -int(each.operands[1], 0) % 2**64 if (each.mnemonic, each.operands[0]) == ("and", "rsp") else 0
            assert untouched <= PAGE, name
            if each.mnemonic in ("push", "call") or each.operands[0] == "[rsp]":
                untouched = 0
    assert max(sum(max(each.allocates, 0) for each in function) for function in code.functions.values()) > 2 * PAGE


def test_each_backend_keeps_to_its_instructions_and_dispatch_asks_for_them(code):
    used = {feature for function in code.functions.values() for each in function for feature in each.features} - PLAIN
    assert used <= ALLOWED[code.backend]
    assert {name.lower().replace("_", "") for name in used - {"AVX", "AVX2"}} <= set(code.described["features"])


def test_the_c_files_use_no_avx():
    assert not re.findall(r"\tv[a-z]\w+ .*%[xyz]mm", run("objdump", "-d", *native_c_objects()))


@each_syntax
@pytest.mark.parametrize("format_", TAGS)
def test_vzeroupper_stands_between_each_entrys_call_and_its_exit(syntax, format_):
    for backend in SIMD:
        text = source(backend, syntax, format_).read_text()
        entries = re.findall(r"\tendbr64\n.*?\tret\n", text, re.DOTALL)
        assert len(entries) == len(described_backends()[backend]["exports"])
        for entry in entries:
            assert re.search(r"\tcall \w+\t.*\n\tvzeroupper\n", entry)
            assert not re.search(r"\tj|[yz]mm", entry)


@each_syntax
@pytest.mark.parametrize("format_", TAGS)
def test_all_files_of_a_syntax_assemble_as_one_for_each_format(syntax, format_):
    joined = new_folder() / f"joined{SYNTAXES[syntax]}"
    joined.write_text("".join(path.read_text() for path in everything(syntax).glob(f"*{joined.suffix}")))
    data = assembled(joined, format_).read_bytes()
    backends = described_backends()
    assert [name for backend in SIMD for name in backends[backend]["exports"] if name.encode() not in data] == []


@each_syntax
def test_the_preprocessor_has_one_outer_guard(syntax):
    for path in everything(syntax).glob(f"*{SYNTAXES[syntax]}"):
        text = re.sub(r"/\*.*?\*/|;[^\n]*", "", path.read_text(), flags=re.DOTALL).strip()
        directives = " ".join(re.findall(r"^[ \t]*[#%] *(\w+)", text, re.MULTILINE))
        assert re.fullmatch(r"if( elif)* endif|if fatal( elifidn){1,2} endif", directives)
        assert re.match(r"[#%]if", text)
        assert text.endswith("endif")


@pytest.mark.parametrize("format_", TAGS)
def test_a_file_assembles_without_a_preprocessor(format_, tmp_path):
    """This is how Rust's global_asm! reads it."""
    command = ["clang", f"--target={TRIPLES[format_]}", "-c", "-Werror", source("ifma", "gas", format_), "-o"]
    run(command[0], "-x", "assembler", *command[1:], tmp_path / "raw.o")
    assert b"edlanes_p25519_ifma_mul" in (tmp_path / "raw.o").read_bytes()


@pytest.mark.parametrize("format_", TAGS)
def test_clang_gives_the_same_object_when_it_is_set_to_intels_syntax(format_, tmp_path):
    for dialect in ("att", "intel"):
        command = ["clang", f"--target={TRIPLES[format_]}", f"-masm={dialect}", "-c", "-Werror"]
        run(*command, source("avx2", "gas", format_), "-o", tmp_path / dialect)
    assert (tmp_path / "att").read_bytes() == (tmp_path / "intel").read_bytes()


@pytest.mark.parametrize(("version", "is_refused"), [(0x020E0200, True), (0x020F0000, True), (0x020F0100, False)])
def test_an_old_nasm_is_told_which_version_is_needed(version, is_refused, tmp_path):
    pretend = f"%define __NASM_VERSION_ID__ {version}"
    command = ["nasm", "-E", "-f", "elf64", "--before", pretend, source("ifma", "nasm"), "-o", tmp_path / "out"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode != 0, "needs NASM 2.15.01 or later" in done.stderr) == (is_refused, is_refused)


@each_syntax
@pytest.mark.parametrize("format_", TAGS)
def test_each_function_opens_with_its_prototype_contract_and_stack(syntax, format_):
    text = source("avx2", syntax, format_).read_text()
    banner_and_label = r"(?m)((?:^(?: \*|;) .*\n)+)(?:(?: \*/|\t.*)\n)+_?(\w+):\n"
    banners = {label: banner for banner, label in re.findall(banner_and_label, text)}
    described = described_backends()["avx2"]
    for name, export in described["exports"].items():
        assert export["prototype"] in banners[name]
        assert 0 < int(re.search(r"Stack: at most (\d+) bytes", banners[name])[1]) <= export["stack"]
    for name, routine in described["routines"].items():
        assert f"Stack: {routine['stack']} bytes" in banners[name]
        for parameter in routine["parameters"]:
            each = f", for each of {parameter['per']}" if "per" in parameter else ""
            assert f" {parameter['name']}{each}: " in banners[name]
