"""Whatever could make a real build see other text than the audit does is refused, in every kind of generated file."""

import re
import shutil

import pytest

from edlanes.verify_formulas.dispatch import allowed_features
from edlanes.verify_formulas.errors import ProofError
from edlanes.verify_formulas.machine.assemble import assemble
from edlanes.verify_formulas.texts.assembly import check_assembly
from edlanes.verify_formulas.texts.headers import check_tables, read_headers

from ..gen.bundle.support import made
from ..harness.paths import GENERATED
from .exports import edited_audit


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    """By the end of their names. The assembly is that of a bare field, which is far quicker to read than a curve's."""
    paths = {name: GENERATED / f"edlanes_{name}" for name in ("kernels.h", "backends.h", "tables.c")}
    for syntax, name in (("gas", "avx2.S"), ("nasm", "avx2.asm")):
        folder = made(tmp_path_factory.mktemp(syntax), "--prime=2^130-5", "--backend=avx2", f"--syntax={syntax}")
        paths[name] = folder / f"edlanes_{name}"
    return {name: path.read_text() for name, path in paths.items()}


@pytest.fixture
def edited(originals, tmp_path):
    """Copies the headers and one file, and changes the first match in that. `&&&` stands for the match."""

    def edit(name, pattern, replacement):
        for header in GENERATED.glob("*.h"):
            shutil.copy(header, tmp_path)
        text, count = re.subn(pattern, lambda found: replacement.replace("&&&", found[0]), originals[name], count=1)
        assert count
        (tmp_path / f"edlanes_{name}").write_bytes(text.encode())
        return tmp_path / f"edlanes_{name}"

    return edit


IN_MUL = r"(?m)^edlanes_avx2_mul:.*\n"


@pytest.mark.parametrize(
    "lines",
    [
        "#if __STDC_HOSTED__\nnop\n#endif",
        "#else",
        "#elif defined(__PIC__)",
        " # define vpaddq vpsubq",
        '#include "other.S"',
        "%:define vpaddq vpsubq",
        "??=define vpaddq vpsubq",
        "/* */ #define vpaddq vpsubq",
        "mov $__STDC_HOSTED__,%eax",
        "mov $linux,%eax",
        "nop # comment \\",
        "nop // comment \\ ",
        "/* comment *\\\n/ nop /* */",
        "nop # /*\nnop\n# */",
        "nop # comment\rnop",
        "n/**/op",
        ".ifdef DEBUG\nnop\n.endif",
        "nop; .IF 1; .ENDIF",
        "1: .ifnc a,b",
        '.include "other.S"',
        '.incbin "other"',
        ".macro vpaddq a,b,c\n.endm",
        ".weak edlanes_avx2_mul",
        ".end",
        "mov $1|2+4,%eax",
    ],
)
def test_gas_is_refused_with_its_routine(edited, lines):
    with pytest.raises(ProofError, match=r"edlanes_avx2_mul, line \d+"):
        check_assembly(edited("avx2.S", IN_MUL, f"&&&{lines}\n"), "elf")


@pytest.mark.parametrize(
    "lines",
    [
        "%ifdef DEBUG\nnop\n%endif",
        "%else",
        "%define vpaddq vpsubq",
        '%include "other.asm"',
        "mov eax, %!HOME",
        "mov eax, __?NASM_MAJOR?__",
        "mov eax, __PASS__",
        'here INCBIN "other"',
        "nop ; comment \\",
        "nop ; comment\rnop",
        "; the end\x1a",
    ],
)
def test_nasm_is_refused_with_its_routine(edited, lines):
    with pytest.raises(ProofError, match=r"edlanes_avx2_mul, line \d+"):
        check_assembly(edited("avx2.asm", IN_MUL, f"&&&{lines}\n"), "elf")


@pytest.mark.parametrize(
    ("name", "pattern", "replacement"),
    [
        ("avx2.S", "#if .*", "&&& || defined(_WIN64)"),
        ("avx2.S", "#if .*", "#if defined(__x86_64__)"),
        ("avx2.S", "#if ", "nop\n&&&"),
        ("avx2.S", "#elif .*", "&&&\n.globl edlanes_ed25519_avx2_verify_half"),
        ("avx2.S", r"#endif\n", "&&&nop\n"),
        ("avx2.asm", ", elf64", ", win64"),
        ("avx2.asm", "%endif", "%else\nnop\n&&&"),
    ],
)
def test_the_guard_must_be_round_everything(edited, name, pattern, replacement):
    with pytest.raises(ProofError, match="guard"):
        check_assembly(edited(name, pattern, replacement), "elf")


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("avx2.S", ".set slot, 32 /* x² · 2^51, the caller's \"own\" */\n.Lcarry.1: nop # 19·h; it's .if __X\n// #if"),
        ("avx2.S", "\t/* one */ /* two */\n/*\n#if 0\n */\nslot = 3; {vex} vpmadd52luq %ymm0,%ymm0,%ymm0"),
        ("avx2.asm", '.slot equ 32 ; x² · 2^51, 100% the caller\'s "own"\n.carry: {vex} vpmadd52luq ymm0,ymm0,ymm0'),
    ],
)
def test_names_and_comments_are_accepted_however_the_file_is_saved(edited, name, lines):
    path = edited(name, IN_MUL, f"&&&{lines}\n")
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    check_assembly(path, "elf")
    assert "edlanes_avx2_mul" in assemble(path).labels


@pytest.mark.parametrize(
    ("lines", "complaint"),
    [
        ('.section .init_array, "aw"\n.quad edlanes_avx2_mul', "may not have a section"),
        (".section .rodata\n.globl edlanes_hash_initial\nedlanes_hash_initial: .quad 0", "which is not code"),
        (".type edlanes_avx2_mul, @gnu_indirect_function", "may replace"),
    ],
)
def test_an_object_holds_only_what_is_called(edited, lines, complaint):
    with pytest.raises(ProofError, match=complaint):
        assemble(edited("avx2.S", "#elif", f"{lines}\n&&&"))


@pytest.mark.parametrize(
    ("pattern", "replacement"),
    [
        ("0x6a09e667f3bcc908,", "\n#ifdef NDEBUG\n1,\n#else\n&&&\n#endif\n"),
        ("0x6a09e667f3bcc908", "&&& + __STDC_HOSTED__"),
        ("0x6a09e667f3bcc908", "&&& + sizeof(long) - 8"),
        ("uint64_t edlanes_hash_initial", "unsigned long edlanes_hash_initial"),
        ("const uint64_t edlanes_hash_initial", "__attribute__((weak)) &&&"),
        (r"\Z", "const uint64_t hash_initial[1] = {0};\n"),
        (r"\Z", '#include "other.c"\n'),
        (r"\Z", "static void __attribute__((constructor)) start(void) {}\n"),
    ],
)
def test_tables_are_plain_numbers(edited, pattern, replacement):
    path = edited("tables.c", pattern, replacement)
    with pytest.raises(ProofError, match="is no array of plain numbers"):
        check_tables(path, read_headers(path.parent, "edlanes"))


def test_a_system_header_may_not_be_replaced(edited, tmp_path):
    read_headers(edited("kernels.h", "#include", "&&&").parent, "edlanes")
    (tmp_path / "stdint.h").touch()
    with pytest.raises(ProofError, match="in place of the system's"):
        read_headers(tmp_path, "edlanes")


def test_features_are_those_that_the_dispatcher_asks_for(edited):
    assert {"avx", "avx2", "fma"} <= allowed_features(read_headers(GENERATED, "edlanes"), "avx2")
    folder = edited("backends.h", r"\.features = .*_CPU_AVX2.*,", ".features = 0,").parent
    assert not {"avx", "avx2", "fma"} & allowed_features(read_headers(folder, "edlanes"), "avx2")


def test_evex_is_refused_even_where_the_dispatcher_asks_for_it(tmp_path):
    audit = edited_audit(tmp_path, "avx2", "mul", [("mul", "^", "\nvpxorq %ymm0,%ymm0,%ymm0")])
    audit.features |= {"avx512f", "avx512vl"}
    with pytest.raises(ProofError, match="edlanes_avx2_mul: vpxorq has the EVEX encoding"):
        audit.check_instructions()
