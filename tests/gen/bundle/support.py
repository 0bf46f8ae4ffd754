"""Makes bundles, and builds and runs programs with them."""

import json
import re
import tempfile
from functools import cache
from pathlib import Path

import pytest

from edlanes.gen.bundle import contents
from edlanes.gen.commands.bundle import main
from edlanes.gen.pipeline.passes import build_target
from edlanes.gen.schemes.eddsa import ED25519
from edlanes.verify_formulas.machine.assemble import assemblers

from ...harness.emulator import run_with_input
from ...harness.paths import run
from ...harness.reference import RULES
from ...harness.targets import IS_X86_64, NATIVE_BACKENDS

PROGRAMS = Path(__file__).with_name("programs")
OPERATIONS = list(ED25519.operations)
SIMD = ["avx2", "avx512", "avxifma", "ifma"]
NATIVE_SIMD = [backend for backend in SIMD if backend in NATIVE_BACKENDS]
SYNTAXES = {"gas": ".S", "nasm": ".asm"}
TAGS = {"elf": "", "macho": "_macho", "coff": "_coff"}
TRIPLES = {"elf": "x86_64-linux-gnu", "macho": "x86_64-apple-macos11", "coff": "x86_64-w64-windows-gnu"}
NASM_FORMATS = {"elf": "elf64", "macho": "macho64", "coff": "win64"}
STRICTLY = ["-Wall", "-Wextra", "-Werror"]
SECTIONS = ["-ffunction-sections", "-fdata-sections"]
SMALL = ["--kernels-only", "--ops", "field", "--backend", "portable"]  # the quickest bundle to make

on_x86_64 = pytest.mark.skipif(not IS_X86_64, reason="these tests run x86-64 code")

_TARGETS = {}


def _remembered_target(name, options):
    """Scheduling takes seconds, and depends on neither the syntax nor the format."""
    key = (name, options.groups, options.prefix, options.prime, options.small, options.fallback, repr(options.model))
    key += (options.scheme.group.curve, options.tiny, options.language)
    if key not in _TARGETS:
        _TARGETS[key] = build_target(name, options)
    return _TARGETS[key]


def bundle(folder, *options):
    """The exit status of `edlanes bundle`."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(contents, "build_target", _remembered_target)
        try:
            return main(["--out", str(folder), *map(str, options)])
        except SystemExit as stop:
            return stop.code


def made(folder, *options):
    assert bundle(folder, *options) == 0
    return folder


@cache
def _scratch():
    return tempfile.TemporaryDirectory(prefix="edlanes-tests-")


def new_folder():
    """It lasts as long as the process."""
    return Path(tempfile.mkdtemp(dir=_scratch().name))


def everything(syntax="gas"):
    """One bundle with every operation, backend and format."""
    return _everything(syntax)


@cache  # it tells f() from f("gas"), so a cached function must have no default
def _everything(syntax):
    return made(new_folder(), "--syntax", syntax, "--ops", ",".join(OPERATIONS), "--format", ",".join(TAGS))


def snapshot(folder):
    """The bytes of each file below it, and False for anything else there."""
    return {str(path.relative_to(folder)): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def manifest_of(folder):
    return json.loads((folder / "manifest.json").read_text())


def described_backends(syntax="gas"):
    """What the whole bundle's manifest says of each."""
    return _described_backends(syntax)


@cache
def _described_backends(syntax):
    return manifest_of(everything(syntax))["backends"]


def source(backend, syntax="gas", format_="elf"):
    return everything(syntax) / f"edlanes_{backend}{TAGS[format_]}{SYNTAXES[syntax]}"


def assembled(path, format_="elf"):
    """The object file. There must be no warning."""
    return _assembled(path, format_)


@cache
def _assembled(path, format_):
    output = new_folder() / f"{path.stem}.o"
    if path.suffix == ".asm":
        run("nasm", "-Werror", "-f", NASM_FORMATS[format_], path, "-o", output)
    else:
        compiler = ["cc"] if format_ == "elf" else [assemblers(path, format_)[0], f"--target={TRIPLES[format_]}"]
        run(*compiler, "-c", "-Werror", "-Wa,--fatal-warnings", path, "-o", output)
    return output


def assembly_objects(syntax, format_="elf"):
    """All the assembly files of the whole bundle, those for other formats too."""
    return [assembled(path, format_) for path in sorted(everything(syntax).glob(f"*{SYNTAXES[syntax]}"))]


@cache
def c_objects(*compiler):
    """The C files of the whole bundle."""
    folder = new_folder()
    run("env", "-C", folder, *compiler, "-c", *STRICTLY, *sorted(everything().glob("*.c")))
    return sorted(folder.iterdir())


@cache
def native_c_objects():
    """The backends in C take far the longest to optimise, and the library's own build does that."""
    folder, sources = new_folder(), set(everything().glob("*.c"))
    backends = set(everything().glob("*_portable*.c"))
    for level, paths in (("-O0", backends), ("-O2", sources - backends)):
        run("env", "-C", folder, "gcc", level, "-fPIC", "-fcf-protection", *SECTIONS, *STRICTLY, "-c", *sorted(paths))
    return sorted(folder.iterdir())


def linked(compiler, *inputs, folder=None):
    """A program. `folder` holds the headers, if the whole bundle does not."""
    output = new_folder() / "program.exe"
    run(*compiler.split(), "-O2", *STRICTLY, "-I", folder or everything(), "-I", PROGRAMS, *inputs, "-o", output)
    return output


def sources_of(folder):
    return [*sorted(folder.glob("*.c")), *sorted(folder.glob("*.S"))]


def declared(*headers):
    return {name for path in headers for name in re.findall(r"\n\w+_(?:API|KERNEL) [^;(]*?(\w+)\(", path.read_text())}


def defined(*arguments):
    return set(run("nm", "--extern-only", "--defined-only", "-j", *arguments).split())


def self_test_of(folder, compiler="clang -O0"):
    """Clang is the stricter about unused functions."""
    program = new_folder() / "self_test"
    run(*compiler.split(), *STRICTLY, "-I", folder, PROGRAMS / "self_test.c", *sources_of(folder), "-o", program)
    return program


def check_verdicts(command, cases, *, cpu=None, **variables):
    """Runs programs/verdicts.c, compares every verdict with the reference's, and gives the backend's name."""
    items = "".join(b"".join(case.item).hex() + "\n" for case in cases)
    done = run_with_input(command, items.encode(), cpu=cpu, **variables)
    assert done.returncode == 0, done.stderr
    backend, *lines = done.stdout.decode().split()
    assert lines == ["".join(str(int(case.is_valid(rule))) for case in cases) for rule in RULES]
    return backend
