"""The claims about one backend's kernels, whether they were assembled or read from C."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import partial

from . import secrecy
from .errors import ProofError, require
from .formulas.domain import ED25519
from .formulas.shipped import STAGED, Formula
from .formulas.tables import holds_points
from .machine.runs import Code
from .manifest import Manifest, SpanReader, read_bounds
from .proofs.claims import Span
from .proofs.contracts import Call, Contract
from .proofs.unit import Convention, Setup, Unit
from .report import Kernel, Outcome, Report, Share
from .theorem.field import formula_contract
from .theorem.required import contracts
from .theorem.sets import required_kernels
from .theorem.staged import staged_contract

_COMMENT = re.compile(r"/\*.*?\*/|//[^\n]*", re.DOTALL)
_NOT_REACHED = "no kernel runs it"


def declared_kernels(manifest: Manifest, backend: str) -> list[str]:
    pattern = rf"\b{manifest.prefix}_[a-z0-9]+_{backend}_\w+(?=\s*\()"  # a family's name has no underscore
    paths = (path for path in manifest.headers() if path.is_file())
    headers = "\n".join(path.read_text(encoding="utf-8", errors="replace") for path in paths)
    return list(dict.fromkeys(re.findall(pattern, _COMMENT.sub("", headers))))


class KernelAudit(ABC):
    """Raises ProofError if the manifest's claims cannot even be stated about the code."""

    reader = SpanReader
    convention: Convention

    def __init__(
        self, manifest: Manifest, backend: str, code: Code, formulas: Mapping[str, Formula], tables: Mapping[str, bytes]
    ) -> None:
        self.manifest, self.backend, self.binary = manifest, backend, (binary := code.binary)
        try:
            described = manifest.backends[backend]
            layout = manifest.layout(backend, code.lanes)
            readers = {name: self.reader(name, described, layout, formulas) for name in described["routines"]}
            spans = [span for reader in readers.values() for span in reader.spans(binary.labels)]
            self.sole_formulas = {
                name: readers[it["routine"]].sole_formula() for name, it in described["exports"].items()
            }
            self.stacks = {name: int(export["stack"] or 0) for name, export in described["exports"].items()}
            bounds = read_bounds(described)
        except (LookupError, TypeError, ValueError, AttributeError) as error:
            raise ProofError(f"the manifest is malformed: {error!r}") from None
        points = {name: short for name in tables if holds_points(short := name.removeprefix(f"{manifest.prefix}_"))}
        routines = {name: at for name, at in binary.labels.items() if name in readers} | binary.exports
        self.unit = Unit(code, spans, routines, Setup(layout, bounds, formulas, tables, points, self.convention))
        self.proved: set[tuple[int, int]] = set()
        self.closed: set[Span] = set()

    @abstractmethod
    def walk(self, name: str, contract: Contract) -> list[Call]: ...

    @abstractmethod
    def check_secrecy(self, record: secrecy.Check) -> None: ...

    @abstractmethod
    def shares(self, file: str) -> Iterator[Share]: ...

    def kernel_name(self, symbol: str) -> str:
        return re.sub(rf"^{self.manifest.prefix}_[a-z0-9]+_{self.backend}_", "", symbol)

    def _own_contracts(self) -> dict[str, Contract | None]:
        """Of the kernels for a user's own formulas. None stands for a kernel that must be there, and is not.

        Such a kernel has its formula's name, in the field's family. It cannot have the name of one of the audit's
        contracts, so no formula can stand in for that contract.
        """
        taken = {name for family in contracts(self.manifest.curve or ED25519).values() for name in family}
        found: dict[str, Contract | None] = {}
        for formula in (each for each in self.unit.setup.formulas.values() if each.name not in taken):
            symbol = self.manifest.symbol_start("field", self.backend) + formula.name
            if formula.kind == STAGED:
                found[symbol] = staged_contract(formula)
            elif self.sole_formulas.get(symbol) is formula:
                found[symbol] = formula_contract(formula)
            elif formula.constant_time:
                found[symbol] = None
        return found

    def contracts(self) -> dict[str, Contract | None]:
        """Everything that the code exports, a header declares, the manifest lists or its options call for."""
        known = {
            self.manifest.symbol_start(role, self.backend) + name: contract
            for role, family in contracts(self.manifest.curve).items()
            for name, contract in family.items()
        }
        wanted = {symbol: known.get(symbol) for symbol in required_kernels(self.manifest, self.backend)}
        wanted |= self._own_contracts()
        present = (*declared_kernels(self.manifest, self.backend), *self.stacks, *self.binary.exports)
        return {symbol: wanted.get(symbol) for symbol in (*present, *wanted)}

    def prove_block(self, span: Span) -> None:
        self.unit.prove(span)
        self.proved.add((span.start, span.end))

    def prove_export(self, name: str, contract: Contract | None) -> Outcome:
        if contract is None:
            raise ProofError("it is in none of the manifest's sets of kernels, so the audit holds no contract for it")
        require(name in self.binary.exports and name in self.stacks, "it is missing from the code or the manifest")
        self.record(contract, self.walk(name, contract))
        return Outcome(trusts=contract.lemmas, whole=contract.complete)

    def record(self, contract: Contract, calls: Sequence[Call]) -> None:
        """Notes what the walks have proved."""
        for walk in (call.walk for call in calls):
            runs = walk.inside_sequences | (walk.visited if contract.complete else set())
            self.proved.update((run.start, run.end) for run in runs)
            self.closed |= walk.closed

    def _prove_kernels(self, file: str, chosen: Mapping[str, Contract | None], report: Report) -> None:
        for symbol, contract in chosen.items():
            report.kernels.append(Kernel(file, self.backend, symbol, self.kernel_name(symbol)))
            says = contract.says if contract else "a contract"
            report.check(file, symbol, says, "walk", partial(self.prove_export, symbol, contract))

    def run(self, file: str) -> Report:
        report = Report()
        check = partial(report.check, file)
        for span in self.unit.spans:
            if span.straight:
                check(span.routine, str(span), "block", partial(self.prove_block, span))
        self._prove_kernels(file, self.contracts(), report)
        # A walk that failed stopped short of some regions, which says nothing new about them.
        has_failed = bool(report.failures())
        for span in self.unit.spans:
            if not span.straight and (span in self.closed or not has_failed):
                check(span.routine, str(span), "walk", partial(require, span in self.closed, _NOT_REACHED))
        self.check_secrecy(check)
        report.routines += self.shares(file)
        return report

    def run_on(self, file: str, names: Collection[str]) -> Report:
        """Proves these kernels alone. A walk proves each block that it comes through."""
        report = Report()
        chosen = {symbol: each for symbol, each in self.contracts().items() if self.kernel_name(symbol) in names}
        self._prove_kernels(file, chosen, report)

        def check(symbol: str, claim: str, method: str, prove: Callable[[], object]) -> bool:
            return symbol in chosen and report.check(file, symbol, claim, method, prove)

        self.check_secrecy(check)
        return report
