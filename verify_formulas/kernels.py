"""The claims about one backend's kernels, whether they were assembled or read from C."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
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
from .theorem.staged import staged_contract

_NOT_REACHED = "no walk that succeeded came through it"


def declared_kernels(manifest: Manifest, backend: str) -> list[str]:
    pattern = rf"\b{re.escape(manifest.prefix)}_\w+_{backend}_\w+(?=\s*\()"
    headers = "\n".join(path.read_text(encoding="utf-8", errors="replace") for path in manifest.files(".h"))
    return list(dict.fromkeys(re.findall(pattern, headers)))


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

    def own_kernels(self) -> dict[str, Formula]:
        """The formulas that ask for more than a block's proof, by the symbols of their kernels."""
        start = f"{self.manifest.prefix}_{self.manifest.families.get('field')}_{self.backend}"
        formulas = self.unit.setup.formulas.values()
        return {f"{start}_{each.name}": each for each in formulas if each.kind == STAGED or each.constant_time}

    def contracts(self) -> dict[str, Contract | None]:
        """Everything that the code exports, a header declares or the manifest lists."""
        required = contracts(self.manifest.curve)
        known = {
            f"{self.manifest.prefix}_{family}_{self.backend}_{name}": contract
            for role, family in self.manifest.families.items()
            for name, contract in required.get(role, {}).items()
        }
        declared = declared_kernels(self.manifest, self.backend)
        listed = tuple(
            f"_{self.backend}_{name}" for group in contracts(self.manifest.curve or ED25519).values() for name in group
        )
        own = {
            name: formula_contract(it) for name, it in self.sole_formulas.items() if it and not name.endswith(listed)
        }
        for symbol, formula in self.own_kernels().items():
            own |= {symbol: staged_contract(formula)} if formula.kind == STAGED and not symbol.endswith(listed) else {}
        return {
            name: (own | known).get(name)
            for name in (*declared, *self.stacks, *self.binary.exports, *self.own_kernels())
        }

    def prove_block(self, span: Span) -> None:
        self.unit.prove(span)
        self.proved.add((span.start, span.end))

    def prove_export(self, name: str, contract: Contract | None) -> Outcome:
        if contract is None:
            raise ProofError("the audit holds no contract for it")
        require(name in self.binary.exports and name in self.stacks, "it is missing from the code or the manifest")
        self.record(contract, self.walk(name, contract))
        return Outcome(trusts=contract.lemmas, whole=contract.complete)

    def record(self, contract: Contract, calls: Sequence[Call]) -> None:
        """Notes what the walks have proved."""
        for walk in (call.walk for call in calls):
            runs = walk.inside_sequences | (walk.visited if contract.complete else set())
            self.proved.update((run.start, run.end) for run in runs)
            self.closed |= walk.closed

    def run(self, file: str) -> Report:
        report = Report()
        check = partial(report.check, file)
        for span in self.unit.spans:
            if span.straight:
                check(span.routine, str(span), "block", partial(self.prove_block, span))
        for name, contract in self.contracts().items():
            report.kernels.append(Kernel(file, self.backend, name))
            check(name, contract.says if contract else "a contract", "walk", partial(self.prove_export, name, contract))
        for span in self.unit.spans:
            if not span.straight:
                check(span.routine, str(span), "walk", partial(require, span in self.closed, _NOT_REACHED))
        self.check_secrecy(check)
        report.routines += self.shares(file)
        return report
