"""`--single-file`: a bundle's files one after another, each under its name, so that the audit can cut them apart."""

import re
from collections.abc import Iterable, Mapping, Sequence

from ..assembly.formats import FORMATS
from ..descriptions.backends import BACKENDS
from ..pipeline.options import Options
from ..printers.templates import render

_INCLUDE = re.compile(r'^#include "(.+)"$', re.MULTILINE)
_HELPER = re.compile(r"^(?:__attribute__\(\(noinline\)\) )?static [^(\n]*?(\w+)\(", re.MULTILINE)
_STAMP = re.compile(r"\A(?:/\*.*?\*/\n|(?:;[^\n]*\n){2})", re.DOTALL)


def _with_headers(names: Iterable[str], files: Mapping[str, str]) -> list[str]:
    """Each after those that it includes."""
    found: dict[str, None] = {}
    for name in names:
        found |= dict.fromkeys([*_with_headers(_INCLUDE.findall(files[name]), files), name])
    return list(found)


def _part(name: str, text: str, prefix: str) -> str:
    """The backends in C have helpers with the same short names, so each gets a longer one while its part lasts."""
    body, stem = _INCLUDE.sub(r"/* \g<0> */", _STAMP.sub("", text)), name.partition(".")[0]
    if stem.removeprefix(f"{prefix}_") in BACKENDS and name.endswith(".c"):
        helpers = dict.fromkeys(each for each in _HELPER.findall(body) if not each.startswith(f"{stem}_"))
        defines = "".join(f"#define {each} {stem}_helper_{each}\n" for each in helpers)
        body = defines + body + "".join(f"#undef {each}\n" for each in helpers)
    return f"\n; ---- {name} ----\n{body}" if name.endswith(".asm") else f"\n/* ---- {name} ---- */\n{body}"


def _source_order(files: Mapping[str, str], options: Options) -> list[str]:
    """The proved parts go first, where no macro of the runtime's can reach them. The self-test goes last."""
    first = ["kernels.h", "cpu.h", "backends.h", "tables.c", *(f"{name}.c" for name in options.backends)]
    own = [name for each in first if (name := f"{options.prefix}_{each}") in files]
    sources = sorted((name for name in files if name.endswith(".c")), key=lambda name: name.endswith("_self_test.c"))
    return _with_headers([*own, *sources], files)


def joined(
    files: Mapping[str, str], options: Options, opening: Sequence[str], *, has_public_kernels: bool
) -> dict[str, str]:
    """One source file, one header, and one assembly file for each format. Any other file stays as it is."""
    prefix, stamp = options.prefix, render("stamp", stamp=opening)

    def join(start: str, names: Iterable[str]) -> str:
        return start + "".join(_part(name, files[name], prefix) for name in names)

    public = [*["_kernels.h", "_cpu.h"] * has_public_kernels, ".h", "_self_test.h"]
    single = {
        f"{prefix}.h": join(stamp, _with_headers((prefix + it for it in public if prefix + it in files), files)),
        f"{prefix}.c": join(stamp + render("single_file.c", prefix=prefix), _source_order(files, options)),
    }
    for tag in (FORMATS[name].file_tag for name in options.formats):
        for suffix, start in ((".S", stamp), (".asm", "".join(f"; {line}\n" for line in opening))):
            if names := [name for each in options.backends if (name := f"{prefix}_{each}{tag}{suffix}") in files]:
                single[prefix + tag + suffix] = join(start, names)
    return single | {name: text for name, text in files.items() if not name.endswith((".c", ".h", ".S", ".asm"))}
