"""What takes the place of the headers, the assembly and the C, in a bundle for Go or for Rust."""

from abc import abstractmethod
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path

from .. import secrecy
from ..assembly import AssemblyAudit, Source
from ..backends import ASSEMBLED, NAMES, PRINTED
from ..dispatch import with_implied
from ..errors import require
from ..formulas.domain import ED25519
from ..formulas.shipped import Formula
from ..headers.described import Described, describe
from ..machine.architecture import Convention
from ..machine.assemble import assemblers
from ..machine.formats import ARM_64, X86_64
from ..machine.instructions import Transfer
from ..machine.objects import Object
from ..machine.runs import Code
from ..manifest import Manifest
from ..printed.audit import PrintedAudit
from ..printed.prelude import HELPERS
from ..printed.routines import Program
from ..provenance import program_version
from ..report import Report
from ..theorem.sets import kernels_on_secrets, shared_kernels
from .descriptions import Told, read_go_backends, read_rust_backends, read_tables
from .fallback import as_c
from .go_amd64 import AMD64
from .go_arm64 import ARM64
from .go_assembly import GoCode, assemble_go
from .rust_assembly import assemble_rust

Formulas = Mapping[str, Formula]
Tables = Mapping[str, bytes]
_GO_PORTS = {X86_64: AMD64, ARM_64: ARM64}
_COMPILER = (
    "for the backends in {0}, whose source is what was proved: the {0} compiler, to translate it rightly and to add no "
    "branch or look-up that depends on a secret"
)


class _PackageAudit(AssemblyAudit):
    def __init__(self, package: "Package", backend: str, formulas: Formulas, tables: Tables) -> None:
        self._package, self._told = package, package.told[backend]
        source = Source(package.source_of(backend), backend, "elf")
        super().__init__(package.manifest, source, self._assemble(source), formulas, tables)

    @abstractmethod
    def _assemble(self, source: Source) -> Object: ...

    @cached_property
    def features(self) -> set[str]:
        return with_implied(self._told.features)


class _RustAudit(_PackageAudit):
    def _assemble(self, source: Source) -> Object:
        pool = f"{self._package.manifest.prefix}_{source.backend}_pool"
        return assemble_rust(source.path, source.architecture, pool, self._told.pool)


class _GoAudit(_PackageAudit):
    def convention_for(self, source: Source) -> Convention:
        """As `GoCode` presents its entries."""
        return replace(source.architecture.routines, saved=(), saved_vectors=(), has_guard_page=False)

    def _assemble(self, source: Source) -> Object:
        return assemble_go(
            source.path, self._package.manifest.prefix, source.backend, _GO_PORTS[source.architecture.name]
        )

    def lifted(self, binary: Object, backend: str) -> Code:
        exports = self._package.described[backend].internal.values()
        arities = {symbol: len(contract.parameters) + len(contract.counts) for symbol, contract in exports}
        return GoCode(binary, self.machine.lanes, arities, _GO_PORTS[binary.architecture])

    def _clears_registers(self, symbol: str) -> None:
        code = self.unit.code
        end = self.binary.section_at(self.binary.exports[symbol]).stop
        after_call = [code.lift(code.lift(self.binary.exports[symbol], end).end, end)]
        while not after_call[-1].transfer:
            after_call.append(code.lift(after_call[-1].end, end))
        left = set(range(self.machine.registers)) - secrecy.zeroed(after_call)
        require(
            not left and after_call[-1].kind is Transfer.RETURN,
            f"it leaves vector register {min(left, default=0)} as it was",
        )

    def check_secrecy(self, record: secrecy.Check) -> None:
        """A goroutine may move to another thread between two calls, so a wipe at its end would come too late."""
        super().check_secrecy(record)
        internal = self._package.described[self.backend].internal
        for name in kernels_on_secrets() if "secret" in self.manifest.options.sets else ():
            if name in internal and (symbol := internal[name].symbol) in self.binary.exports:
                record(symbol, "it clears the vector registers", "inspection", partial(self._clears_registers, symbol))


class Package:
    def __init__(self, manifest: Manifest) -> None:
        self.manifest, self._is_go = manifest, manifest.options.language == "go"
        self._assembled = [name for name in manifest.backends if name in ASSEMBLED]

    def _tag(self, backend: str) -> str:
        """Go builds a file only for the architecture that ends its name."""
        return f"_{_GO_PORTS[ASSEMBLED[backend].architecture].name}" if self._is_go and backend in ASSEMBLED else ""

    def _description_of(self, backend: str) -> Path:
        return self.manifest.printed_source(f"backends{self._tag(backend)}")

    def source_of(self, backend: str) -> Path:
        if backend in PRINTED:
            return self.manifest.printed_source(backend)
        return self.manifest.folder / f"{self.manifest.prefix}_{backend}{self._tag(backend)}.s"

    @property
    def descriptions(self) -> list[Path]:
        if not self._is_go:
            return [self.manifest.printed_source("backends")]
        return list(dict.fromkeys(map(self._description_of, self._assembled)))

    @cached_property
    def described(self) -> dict[str, Described]:
        return {each.name: each for each in describe(self.manifest)}

    @cached_property
    def told(self) -> dict[str, Told]:
        read = read_go_backends if self._is_go else read_rust_backends
        found: dict[str, Told] = {}
        for path in self.descriptions:
            backends = [self.described[name] for name in self._assembled if self._description_of(name) == path]
            found |= read(path, self.manifest, backends)
        return found

    def check_files(self) -> str:
        manifest = self.manifest
        require(manifest.curve == ED25519 and manifest.is_bundle, "only a bundle for Ed25519 may be in Go or Rust")
        require("portable" in manifest.backends, "the manifest lacks the backend portable, which every build may need")
        for backend in dict.fromkeys((*NAMES, *manifest.backends)):
            path = self.source_of(backend)
            require(backend in NAMES, f"the manifest has the backend {backend}, which the audit does not know")
            require(path.is_file() or backend not in manifest.backends, f"{path.name} is missing")
            require(not path.exists() or backend in manifest.backends, f"the manifest says nothing about {path.name}")
        return f"{len(self._assembled)} assembly files"

    def check_descriptions(self) -> str:
        require(not any(each.public or each.own for each in self.described.values()), "it has a kernel for C alone")
        return f"{len(self.told)} backends"

    def read_tables(self) -> dict[str, bytes]:
        return read_tables(self.manifest)

    def code_of(self, backends: Collection[str]) -> set[Path]:
        return {self.source_of(name) for name in self.manifest.backends if name in backends}

    def _audit_assembly(self, backend: str, formulas: Formulas, tables: Tables) -> Report:
        report, file = Report(), self.source_of(backend).name

        def prove() -> None:
            audit = (_GoAudit if self._is_go else _RustAudit)(self, backend, formulas, tables)
            program = "go" if self._is_go else "rustc"
            if not self._is_go and audit.architecture.name == ARM_64:
                program = assemblers(self.source_of(backend), "elf", audit.architecture)[0]
            report.tools[program] = program_version(program, "version" if self._is_go else "--version")
            report.extend(audit.run(file))

        report.check(file, "file", "every build reads it alike, and the manifest fits it", "inspection", prove)
        return report

    def _audit_fallback(self, backend: str, formulas: Formulas, tables: Tables, only: Collection[str] = ()) -> Report:
        report, path, language = Report(), self.source_of(backend), self.manifest.options.language.title()

        def prove() -> None:
            text = as_c(self.manifest, self.described[backend])
            program = Program(text, self.manifest.prefix, backend, tables, HELPERS)
            audit = PrintedAudit(self.manifest, backend, path, formulas, tables, program)
            audit.compiler = _COMPILER.format(language)
            report.extend(audit.run_on(path.name, only) if only else audit.run(path.name))

        claim = f"it is all in the {language} that the audit models, and the manifest fits it"
        report.check(path.name, path.name, claim, "inspection", prove)
        return report

    def code_jobs(
        self, backends: Collection[str], formulas: Formulas, tables: Tables
    ) -> Iterator[Callable[[], Report]]:
        """Rust hashes a lone message with its fallback, on any CPU. Each job is sent to another process."""
        package, shared = Package(self.manifest), [] if self._is_go else shared_kernels(self.manifest.curve)
        for name in self.manifest.backends:
            if name in backends:
                audit = package._audit_assembly if name in ASSEMBLED else package._audit_fallback
                yield partial(audit, name, formulas, tables)
            elif name in PRINTED and shared:
                yield partial(package._audit_fallback, name, formulas, tables, shared)
