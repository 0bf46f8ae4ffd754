"""The headers, the assembly and the C of a folder. `packages/audit.py` has the same for Go and for Rust."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import partial
from pathlib import Path

from .assembly import Source, audit_assembly
from .backends import ASSEMBLED, ASSEMBLY_SUFFIXES, NAMES, PRINTED
from .dispatch import check_dispatch
from .errors import require
from .formulas.shipped import Formula
from .kernels import declared_kernels
from .machine.assemble import compile_tables
from .manifest import Manifest
from .printed.audit import audit_printed
from .report import Report
from .texts.headers import check_tables, read_headers
from .theorem.sets import shared_kernels

UNDEFINED = "{} must be declared, and defined in this file"


def find_sources(manifest: Manifest) -> list[Source]:
    """Each assembly file that has the prefix, with the backend and the object format that its name gives."""
    sources = []
    for path in (path for path in manifest.files(*ASSEMBLY_SUFFIXES) if path.name.startswith(f"{manifest.prefix}_")):
        backend, _, object_format = path.stem.removeprefix(f"{manifest.prefix}_").partition("_")
        sources.append(Source(path, backend, object_format or "elf"))
    return sources


def _is_described(source: Source, manifest: Manifest) -> bool:
    is_assembled = source.backend in ASSEMBLED and source.backend in manifest.backends
    return is_assembled and source.object_format in source.architecture.platforms


def described_sources(manifest: Manifest) -> list[Source]:
    return [source for source in find_sources(manifest) if _is_described(source, manifest)]


def printed_backends(manifest: Manifest) -> list[str]:
    return [name for name in PRINTED if name in manifest.backends]


class FilesInC:
    def __init__(self, manifest: Manifest) -> None:
        self.manifest, self.descriptions = manifest, manifest.headers()

    def check_files(self) -> str:
        manifest = self.manifest
        sources = find_sources(manifest)
        for source in sources:
            require(_is_described(source, manifest), f"the manifest says nothing about {source.path.name}")
        require(manifest.backends, "the manifest has no backend")
        for backend in manifest.backends:
            require(backend in NAMES, f"the manifest has the backend {backend}, which the audit does not know")
        for backend in NAMES:
            is_there = backend in PRINTED and manifest.printed_source(backend).exists()
            if is_there or declared_kernels(manifest, backend):
                require(backend in manifest.backends, f"the manifest says nothing about the backend {backend}")
        for backend in (name for name in manifest.backends if name in ASSEMBLED):
            require(any(each.backend == backend for each in sources), f"there is no assembly file for {backend}")
        require(manifest.formulas or manifest.formula_paths(), "there are no formulas")
        return f"{len(sources)} assembly files"

    def check_descriptions(self) -> None:
        check_dispatch(self.manifest, read_headers(self.manifest.folder, self.manifest.prefix))

    def read_tables(self) -> dict[str, bytes]:
        source, headers = self.manifest.tables_source, read_headers(self.manifest.folder, self.manifest.prefix)
        check_tables(source, headers)
        tables = compile_tables(source)
        declared = dict(re.findall(r"\bextern const uint64_t (\w+)\[(\d+)\];", headers.text))
        for name in (*declared, *tables):
            require(name in tables and name in declared, UNDEFINED.format(name))
        return tables

    def code_of(self, backends: Collection[str]) -> set[Path]:
        manifest = self.manifest
        assembled = {source.path for source in find_sources(manifest) if source.backend in backends}
        return assembled | {manifest.printed_source(name) for name in PRINTED if name in backends}

    def code_jobs(
        self, backends: Collection[str], formulas: Mapping[str, Formula], tables: Mapping[str, bytes]
    ) -> Iterator[Callable[[], Report]]:
        """The proofs of all the code that calls on these backends run."""
        manifest, syntaxes = self.manifest, defaultdict(list)
        for source in (source for source in described_sources(manifest) if source.backend in backends):
            syntaxes[source.backend, source.object_format].append(source)
        yield from (partial(audit_assembly, manifest, sources, formulas, tables) for sources in syntaxes.values())
        for name in printed_backends(manifest):
            if name in backends:
                yield partial(audit_printed, manifest, name, formulas, tables)
            elif shared := shared_kernels(manifest.curve):
                yield partial(audit_printed, manifest, name, formulas, tables, shared)
