"""The audit of one backend that is printed as C."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import accumulate
from pathlib import Path

from .. import secrecy
from ..errors import ProofError
from ..formulas.shipped import Formula
from ..kernels import KernelAudit
from ..machine.architecture import Convention
from ..manifest import Manifest
from ..proofs.conformance import OperationWalker
from ..proofs.contracts import Contract, Walker
from ..proofs.walk import Walk
from ..report import Outcome, Report, Share
from ..secrecy.contracts import WIPE
from ..secrecy.flow import Flow, PublicPath
from ..texts.headers import require_system_header
from ..texts.lines import read
from .code import PrintedCode, PrintedSpans
from .prelude import SYSTEM_HEADERS
from .routines import ARGUMENTS, Program
from .walk import PrintedOperationWalk, PrintedWalk

COMPILER = (
    "for the backends in C, whose source is what was proved: the C compiler, to translate it rightly and to add no "
    "branch or look-up that depends on a secret; and a target with a 32-bit int, a 64-bit long long and IEEE doubles"
)


class _PrintedFlow(Flow):
    UNIT = "straight steps"

    def __init__(self, audit: "PrintedAudit") -> None:
        super().__init__(audit.unit)
        self._code = audit.code

    def place(self, at: int) -> str:
        return f"line {self._code.steps[at].lines.stop - 1}"

    def located(self, at: int, fault: object) -> ProofError:
        return ProofError(f"{self.unit.routine_at(at)}: {self.place(at)}: {fault}")

    def reports_stack(self, name: str, path: PublicPath | Walk) -> bool:
        """The grammar lets a routine return nothing else."""
        return self._code.routines[name].reports_stack

    def fixed_time(self, start: int) -> list[int]:
        if line := self._code.steps[start].floating:
            fault = "a secret may reach floating point, which is not known to take a fixed time"
            raise ProofError(f"{self.unit.routine_at(start)}: line {line}: {fault}")
        return [start + 1]


class PrintedAudit(KernelAudit):
    """Raises ProofError if the file is outside the grammar, or the manifest's claims cannot be stated about it."""

    reader, convention = PrintedSpans, Convention(ARGUMENTS)
    compiler = COMPILER  # what is trusted of it

    def __init__(
        self,
        manifest: Manifest,
        backend: str,
        path: Path,
        formulas: Mapping[str, Formula],
        tables: Mapping[str, bytes],
        program: Program | None = None,
    ) -> None:
        """`program` is given for a file that is not in C."""
        self.path, self.code = path, PrintedCode(program or Program(read(path), manifest.prefix, backend, tables))
        super().__init__(manifest, backend, self.code, formulas, tables)

    def contracts(self) -> dict[str, Contract | None]:
        """C has no way to clear a register."""
        found = super().contracts()
        wipe = self.manifest.symbol_start("curve", self.backend) + WIPE
        if contract := found.get(wipe):
            found[wipe] = replace(contract, says="changes no memory")
        return found

    def walker(self, contract: Contract) -> Walker:
        return partial(PrintedWalk, contract)

    def operation_walker(self) -> OperationWalker:
        return PrintedOperationWalk

    def prove(self, name: str, contract: Contract | None) -> Outcome:
        outcome = super().prove(name, contract)
        return outcome._replace(trusts=(*outcome.trusts, self.compiler))

    def check_secrecy(self, record: secrecy.Check) -> None:
        secrecy.check(self.subjects(), 0, _PrintedFlow(self), record)

    def shares(self, file: str) -> Iterator[Share]:
        """In bytes of the file, by whole lines."""
        starts = [0, 0, *accumulate(len(line) for line in self.path.read_bytes().splitlines(keepends=True))]
        for name, routine in self.code.routines.items():
            lines = {at: self.code.steps[at].lines for at in range(routine.start, routine.end)}
            extents = {at: (starts[each.start], starts[each.stop]) for at, each in lines.items() if each}
            proved = [extent for at, extent in extents.items() if (at, at + 1) in self.proved]
            size, proved_size = (sum(end - start for start, end in each) for each in (extents.values(), proved))
            yield Share(file, name, size, proved_size, 0, proved)


def audit_printed(
    manifest: Manifest,
    backend: str,
    formulas: Mapping[str, Formula],
    tables: Mapping[str, bytes],
    only: Collection[str] = (),
) -> Report:
    """Proves the whole file, or `only` the kernels with these names."""
    report, path = Report(), manifest.printed_source(backend)

    def prepare() -> None:
        for name in SYSTEM_HEADERS:
            require_system_header(manifest.folder, name)
        audit = PrintedAudit(manifest, backend, path, formulas, tables)
        report.extend(audit.run_on(path.name, only) if only else audit.run(path.name))

    claim = "it is all in the C that the audit models, and the manifest fits it"
    report.check(path.name, path.name, claim, "inspection", prepare)
    return report
