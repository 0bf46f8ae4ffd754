"""One bundle, unchanged, for other C libraries and systems. Zig's C compiler brings the headers of most of them."""

import re
from functools import cache
from pathlib import Path

import ziglang

from ...harness.paths import run
from ...harness.targets import NATIVE_BACKENDS
from ...harness.vectors import vector_cases
from ..bundle.support import PROGRAMS, c_objects, check_verdicts, everything, linked, new_folder

ZIG = Path(ziglang.__file__).with_name("zig")
HEADERS = ZIG.with_name("lib") / "libc/include"
QUICKLY = ("-O0", "-g0", "-fno-sanitize=undefined", "-fno-stack-protector", "-D_FORTIFY_SOURCE=0")
# Every version of Apple's and Android's C libraries has these.
OLD_FUNCTIONS = {"bsearch", "qsort", "strcmp", "calloc", "malloc", "realloc", "free", "bzero"}
OLD_FUNCTIONS |= {"memchr", "memcmp", "memcpy", "memmove", "memset"}


def zig_for(target):
    return (str(ZIG), "cc", "-target", target, *QUICKLY)


def clang_for(target, *header_folders):
    folders = [f"-isystem{HEADERS / name}" for name in header_folders]
    return ("clang", f"--target={target}", *QUICKLY, "-nostdlibinc", *folders)


@cache
def objects(compiler):
    folder = new_folder()
    run("env", "-C", folder, *compiler, "-c", *everything().glob("*.S"))
    return [*c_objects(*compiler), *folder.iterdir()]


def imports(*paths):
    """Without the underscore that Mach-O puts before a name."""
    names = run("llvm-nm", "--undefined-only", "-j", *paths).split()
    return {name.removeprefix("_") for name in names if "edlanes" not in name}


def working_program(*compiler):
    """The program that gives verdicts, once it has given the right ones and the system has given a seed."""

    def program(main):
        output = new_folder() / "program"
        run(*compiler, "-I", everything(), main, *objects(compiler), "-o", output)
        return output

    assert run(program(PROGRAMS / "self_test.c")) == "0\n"
    assert run(program(Path(__file__).with_name("seeds.c"))) == ""
    verdicts = program(PROGRAMS / "verdicts.c")
    assert check_verdicts([verdicts], vector_cases("speccheck", "rfc8032")) == NATIVE_BACKENDS[-1]
    return verdicts


def test_glibc_2_17():
    program = working_program(*zig_for("x86_64-linux-gnu.2.17"))
    versions = re.findall(r"GLIBC_2\.(\d+)", run("readelf", "-V", program))
    assert max(map(int, versions)) <= 17


def test_musl():
    """Zig would take minutes to compile musl itself."""
    assert "musl" in run("readelf", "-l", working_program("musl-gcc", *QUICKLY))


def test_ios():
    """Zig has the headers of macOS, which say what iOS lacks."""
    compiler = clang_for("arm64-apple-ios12", "any-darwin-any")
    assert imports(*objects(compiler)) - OLD_FUNCTIONS == {"arc4random_buf"}


def test_android_before_api_28():
    """Zig has none of Android's headers, so musl's stand in. The imports show that nothing newer is needed."""
    compiler = clang_for("aarch64-linux-android21", "aarch64-linux-musl", "generic-musl")
    assert imports(*objects(compiler)) - OLD_FUNCTIONS == {"syscall", "getauxval"}  # the second came with API 18


def test_allowing_avx512_on_macos_asks_the_system():
    """XCR0 does not show AVX-512 there before its first use. tests/runtime/test_cpuid.py has what the answer does."""

    def asked(*options):
        output = new_folder() / "cpu.o"
        run(*zig_for("x86_64-macos"), "-Werror", *options, "-c", everything() / "edlanes_cpu.c", "-o", output)
        return imports(output) - OLD_FUNCTIONS

    assert (asked(), asked("-DEDLANES_ALLOW_MACOS_AVX512")) == (set(), {"sysctlbyname"})


def test_the_branches_for_msvc_work_without_atomics():
    """MSVC itself is not here. Clang takes those branches if it has that compiler's macros in place of its own."""
    lacks = ["-U__GNUC__", "-U__clang__", "-U__x86_64__", "-U__SIZEOF_INT128__", "-D_Atomic=@", "-D__asm__=@"]
    compiler = (*clang_for("x86_64-linux-musl", "x86_64-linux-musl", "generic-musl"), "-fPIC", "-fdeclspec")
    inputs = c_objects(*compiler, "-D_MSC_VER=1930", "-D_alloca=__builtin_alloca", *lacks)
    assert run(linked("gcc", PROGRAMS / "self_test.c", *inputs)) == "0\n"
    assert check_verdicts([linked("gcc", PROGRAMS / "verdicts.c", *inputs)], vector_cases("speccheck")) == "portable"
