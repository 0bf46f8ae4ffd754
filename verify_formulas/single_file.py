"""A bundle that was written with --single-file is cut into its parts, which are then audited like any other files.

That is sound only if each proved part means the same in the whole as it does alone. For C, no part that comes before
it may define a name that it uses. For assembly, the whole is assembled, and must hold each part's very bytes.
"""

import re
import shutil
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from .assembly import Source
from .backends import ASSEMBLY_SUFFIXES, PRINTED
from .errors import ProofError, failing_at, require
from .files_in_c import FilesInC, described_sources
from .machine.assemble import assemble, assemblers, translate
from .machine.images import read_image
from .machine.matching import Matcher
from .manifest import Manifest
from .printed.prelude import HELPERS
from .record import RECORD
from .report import Report
from .texts.lines import read, refuse, without_c_comments

_MARK = re.compile(r"^(?:/\*|;) ---- (\w+\.\w+) ----(?: \*/)?\n", re.MULTILINE)
_INCLUDE = re.compile(r'^/\* (#include "(.+)") \*/$', re.MULTILINE)
_C_OPENING = """#if defined(_WIN32) && !defined(_CRT_RAND_S)
#define _CRT_RAND_S
#elif defined(__linux__) && !defined(_GNU_SOURCE)
#define _GNU_SOURCE
#endif
#if defined(__clang__)
#pragma clang diagnostic ignored "-Wunused-function"
#endif
#define {}_DEFINE_BACKENDS"""
_PLAIN_DIRECTIVE = r'(?:if|ifdef|ifndef|elif|else|endif)\b|include (?:<stdint|<malloc|"\w+)\.h[>"]|define {}_'
_TOGETHER = "that the runtime's parts mean the same in one file as they do apart is not checked"
Parts = dict[str, str]


def whole_files(manifest: Manifest) -> list[Path]:
    """Those that hold the parts. There are none unless the folder has PREFIX.c, and lacks PREFIX_kernels.h."""
    folder, prefix = manifest.folder, manifest.prefix
    if not (folder / f"{prefix}.c").exists() or manifest.headers()[0].exists():
        return []
    assembly = (folder / (prefix + tag + suffix) for tag in ("", "_macho", "_coff") for suffix in ASSEMBLY_SUFFIXES)
    return [folder / f"{prefix}.c", folder / f"{prefix}.h", *filter(Path.exists, assembly)]


def _cut(path: Path, prefix: str) -> Parts:
    opening, *pieces = _MARK.split(read(path, continued=True))
    names, texts = pieces[::2], pieces[1::2]
    code = re.sub(r"(?m)^;.*", "", opening) if path.suffix == ".asm" else without_c_comments(opening)
    wanted = _C_OPENING.format(prefix.upper()) if path.suffix == ".c" else ""
    require([*filter(str.strip, code.split("\n"))] == wanted.splitlines(), "it has code before its first part")
    suffixes = (".c", ".h") if path.suffix == ".c" else (path.suffix,)
    for index, (name, text) in enumerate(zip(names, texts, strict=True)):
        is_own = name.startswith((f"{prefix}_", f"{prefix}.")) and name.endswith(suffixes)
        require(is_own and name not in names[:index], f"it may not have a part called {name} here")
        for _, included in _INCLUDE.findall(text):
            require(included in names[:index], f"{name} needs {included}, which does not come before it")
        refuse(text, r'(?m)^\s*#\s*include\s*".*', f"{name} reads another file with `{{}}`")
    return {name: _INCLUDE.sub(r"\1", text) for name, text in zip(names, texts, strict=True)}


def _without_renaming(name: str, text: str) -> str:
    """A backend in C may give its helpers longer names, as long as it lasts."""
    stem = name.removesuffix(".c")
    start = re.match(rf"(?:#define (\w+) {stem}_helper_\1\n)*", text)
    assert start
    helpers = re.findall(r"#define (\w+)", start[0])
    end = "".join(f"#undef {each}\n" for each in helpers)
    body = text[start.end() :].removesuffix("\n")
    require({*HELPERS, "stack_local"}.issuperset(helpers) and body.endswith(end), f"{name} renames more than helpers")
    return body.removesuffix(end)


def _check_order(parts: Parts, proved: Sequence[str], prefix: str) -> None:
    """An unproved part may come before a proved one only if it cannot change the words of that."""
    names = list(parts)
    words = {word for name in proved for word in re.findall(r"\w+", parts[name])}
    for name in (name for name in names[: max(map(names.index, proved))] if name not in proved):
        code = re.sub(r"(?s)/\*.*?\*/", " ", parts[name])
        require(name in (f"{prefix}_cpu.h", f"{prefix}_compiler.h"), f"{name} must come after the proved parts")
        refuse(code, rf"#(?!{_PLAIN_DIRECTIVE.format(prefix.upper())}).*|%:|//|/\*", f"{name} may not have `{{}}`")
        for macro in re.findall(r"#define (\w+)", code):
            require(macro not in words, f"{name} defines {macro}, which a proved part uses")
        depths = [{"#if": 1, "#endif": -1}[each] for each in re.findall("#if|#endif", code)]
        require(not sum(depths), f"{name} leaves a condition open")


def _parts_in_c(manifest: Manifest, source: Path, header: Path) -> Parts:
    parts, public = (_cut(each, manifest.prefix) for each in (source, header))
    printed = [manifest.printed_source(name).name for name in PRINTED]
    parts |= {name: _without_renaming(name, parts[name]) for name in printed if name in parts}
    generated = [path.name for path in (*manifest.headers(), manifest.tables_source)]
    for name in generated:
        require(name in parts, f"it lacks the part {name}")
    _check_order(parts, [*generated, *(name for name in printed if name in parts)], manifest.prefix)
    for name, text in public.items():
        require(text.strip() == parts.get(name, "").strip(), f"{name} is not the same in {header.name}")
    if generated[0] in public:
        _check_order(public, generated[:1], manifest.prefix)
    return parts


def _check_together(whole: Path, apart: Manifest, names: Sequence[str], tables: Mapping[str, bytes]) -> None:
    """The file has no checksum to meet, so each of its parts must be one that is proved."""
    described = {each.path.name: each for each in described_sources(apart)}
    builds: dict[tuple[str, str], list[Source]] = defaultdict(list)  # by architecture and object format
    for name in names:
        require(name in described, f"the manifest says nothing about its part {name}")
        source = described[name]
        builds[source.architecture.name, source.object_format].append(source)
    for own in builds.values():
        object_format, architecture = own[0].object_format, own[0].architecture
        programs = [assemblers(each.path, object_format, architecture) for each in own]
        program = min(programs, key=lambda found: (len(found), "clang" in found))[0]  # the one that all can take
        image = read_image(translate(whole, object_format, program, architecture))
        for source in own:
            matcher = Matcher(assemble(source.path, object_format, program, architecture), tables, image)
            for name in matcher.binary.exports:
                faults = [matcher.fault(name, at) for at in image.symbols.get(name, ())] or ["it is missing"]
                if fault := next(filter(None, faults), None):
                    raise ProofError(f"{name} is not as {source.path.name} has it: {fault}")


def _lay_out(manifest: Manifest, apart: Manifest) -> str:
    source, header, *assembly = whole_files(manifest)
    groups = {source: _parts_in_c(manifest, source, header)} | {path: _cut(path, manifest.prefix) for path in assembly}
    for path in manifest.folder.iterdir():
        if path.name in (manifest.name, RECORD) or (path.suffix == ".h" and path != header):
            shutil.copy(path, apart.folder)
    for name, text in (pair for parts in groups.values() for pair in parts.items()):
        require(not (apart.folder / name).exists(), f"{name} is there twice")
        (apart.folder / name).write_text(text, encoding="utf-8")
    tables = FilesInC(apart).read_tables()
    for path in assembly:
        with failing_at(f"{path.name}:"):
            _check_together(path, apart, [*groups[path]], tables)
    return f"{sum(map(len, groups.values()))} parts"


@contextmanager
def taken_apart(manifest: Manifest, report: Report, *, runtime: bool = False) -> Iterator[Manifest]:
    """The manifest of a folder that has each part as a file. If they cannot be had, the report gains a failure."""
    if not (files := whole_files(manifest)):
        yield manifest
        return
    with TemporaryDirectory() as folder:
        apart = replace(manifest, folder=Path(folder))
        claim = "each proved part means the same in its file as it does alone"
        report.check(files[0].name, "parts", claim, "inspection", partial(_lay_out, manifest, apart))
        if runtime:
            report.leave_out(files[0].name, "parts", _TOGETHER)
        yield apart
