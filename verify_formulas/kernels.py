"""The claims about one backend's kernels, whether they were assembled or read from C."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import partial

from . import secrecy
from .errors import ProofError, require
from .formulas.shipped import STAGED, Formula
from .formulas.tables import holds_points
from .machine.architecture import Convention
from .machine.runs import Code
from .manifest import Manifest, read_bounds, read_stacks, reading_backends
from .proofs.claims import Span
from .proofs.conformance import OperationWalker, prove_operation
from .proofs.contracts import Call, Contract, Start, Walker, prove_routine
from .proofs.operations import OperationWalk, Primitive
from .proofs.plans import Operation
from .proofs.unit import Setup, Unit
from .proofs.walk import Walk
from .report import Kernel, Outcome, Report, Share
from .spans import SpanReader
from .theorem.clauses import CLAUSES
from .theorem.field import CONTRACTS as FIELD_KERNELS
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
        with reading_backends():
            described = manifest.backends[backend]
            layout = manifest.layout(backend, code.lanes)
            arguments = code.routine_convention.arguments
            readers = {
                name: self.reader(name, described, layout, formulas, arguments) for name in described["routines"]
            }
            spans = [span for reader in readers.values() for span in reader.spans(binary.labels)]
            self.sole_formulas = {
                name: readers[it["routine"]].sole_formula() for name, it in described["exports"].items()
            }
            self.stacks = read_stacks(described)
            bounds = read_bounds(described)
        points = {name: short for name in tables if holds_points(short := name.removeprefix(f"{manifest.prefix}_"))}
        routines = {name: at for name, at in binary.labels.items() if name in readers} | binary.exports
        self.unit = Unit(code, spans, routines, Setup(layout, bounds, formulas, tables, points, self.convention))
        self.proved: set[tuple[int, int]] = set()
        self.closed: set[Span] = set()
        self._known = contracts(manifest.curve, code.lanes).get("curve", {})
        self._primitives: dict[str, Primitive | ProofError] = {}  # by their labels, once they have been walked
        self._operations: dict[str, OperationWalk] = {}  # by their symbols, once they are proved

    @abstractmethod
    def walker(self, contract: Contract) -> Walker: ...

    @abstractmethod
    def operation_walker(self) -> OperationWalker: ...

    def check_stack(self, name: str, walk: Walk) -> None:  # noqa: B027
        """Holds an export to the manifest's figure, if it has one."""

    @abstractmethod
    def check_secrecy(self, record: secrecy.Check) -> None: ...

    @abstractmethod
    def shares(self, file: str) -> Iterator[Share]: ...

    def kernel_name(self, symbol: str) -> str:
        """A user's formula with the name of a curve's kernel keeps its whole symbol, and so meets no clause."""
        name = re.sub(rf"^{self.manifest.prefix}_([a-z0-9]+_)??{self.backend}_", "", symbol)
        is_own = name not in FIELD_KERNELS and symbol == self.manifest.symbol_start("field", self.backend) + name
        is_namesake = name in self._known or any(name in clause.kernels for clause in CLAUSES)
        return symbol if is_own and is_namesake else name

    def _label(self, primitive: str) -> str:
        return f"{self.manifest.prefix}_{self.backend}_{primitive}"

    def _own_contracts(self) -> dict[str, Contract | None]:
        """Of the kernels for a user's own formulas. None stands for a kernel that must be there, and is not.

        Such a kernel has its formula's name, in the field's family. It cannot have the name of one of the audit's
        contracts there, so no formula can stand in for that contract.
        """
        found: dict[str, Contract | None] = {}
        for formula in (each for each in self.unit.setup.formulas.values() if each.name not in FIELD_KERNELS):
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
            for role, family in contracts(self.manifest.curve, self.unit.setup.layout.lanes).items()
            for name, contract in family.items()
        }
        wanted = {symbol: known.get(symbol) for symbol in required_kernels(self.manifest, self.backend)}
        wanted |= self._own_contracts()
        present = (*declared_kernels(self.manifest, self.backend), *self.stacks, *self.binary.exports)
        return {symbol: wanted.get(symbol) for symbol in (*present, *wanted)}

    def primitives(self, kernels: Mapping[str, Contract | None]) -> dict[str, Contract]:
        """By their labels: those that the plans of these kernels name, and that the code has."""
        names = (name for each in kernels.values() if isinstance(each, Operation) for name in each.primitives)
        return {self._label(name): self._known[name] for name in names if self._label(name) in self.binary.labels}

    def subjects(self) -> secrecy.Subjects:
        kernels = {symbol: each for symbol, each in self.contracts().items() if symbol in self.binary.exports}
        return secrecy.Subjects(self.manifest, self.backend, kernels, self._operations, self.primitives)

    def prove_block(self, span: Span) -> None:
        self.unit.prove(span)
        self.proved.add((span.start, span.end))

    def _walk(self, start: Start, contract: Contract) -> list[Call]:
        calls = prove_routine(self.unit, start, contract, self.walker(contract))
        for walk in (call.walk for call in calls):
            runs = walk.inside_sequences | (walk.visited if contract.complete else set())
            self.proved.update((run.start, run.end) for run in runs)
            self.closed |= walk.closed
        return calls

    def _primitive(self, name: str) -> Primitive:
        """Proves it, once."""
        label, contract = self._label(name), self._known[name]
        if label not in self._primitives:
            try:
                calls = self._walk(Start(self.binary.labels[label], is_exported=False), contract)
                self._primitives[label] = Primitive.of(name, contract, calls)
            except ProofError as error:
                self._primitives[label] = error
        if isinstance(found := self._primitives[label], ProofError):
            raise found
        return found

    def _prove_operation(self, symbol: str, contract: Operation) -> Walk:
        names = {self.binary.labels.get(self._label(name)): name for name in contract.primitives}

        def primitive_at(start: int) -> Primitive:
            require(start in names, f"it calls {self.unit.routine_at(start)}, which is not in its plan")
            return self._primitive(names[start])

        walk = prove_operation(self.unit, self.binary.exports[symbol], contract, primitive_at, self.operation_walker())
        self.proved.update((run.start, run.end) for run in walk.visited)
        self._operations[symbol] = walk
        return walk

    def prove(self, name: str, contract: Contract | None) -> Outcome:
        """`name` is an export's symbol, or a primitive's label."""
        if contract is None:
            raise ProofError("it is in none of the manifest's sets of kernels, so the audit holds no contract for it")
        if name == self._label(primitive := self.kernel_name(name)):
            self._primitive(primitive)
        else:
            require(name in self.binary.exports and name in self.stacks, "it is missing from the code or the manifest")
            if isinstance(contract, Operation):
                walks = [self._prove_operation(name, contract)]
            else:
                walks = [call.walk for call in self._walk(Start(self.binary.exports[name]), contract)]
            for walk in walks:
                self.check_stack(name, walk)
        return Outcome(trusts=contract.lemmas, whole=contract.complete)

    def _rests_on_failure(self, contract: Contract | None) -> bool:
        names = contract.primitives if isinstance(contract, Operation) else ()
        return any(isinstance(self._primitives.get(self._label(name)), ProofError) for name in names)

    def _prove_kernels(self, file: str, chosen: Mapping[str, Contract | None], report: Report) -> None:
        """Primitives come first. An operation is passed over if one of its own has failed, so that is told once."""
        for symbol, contract in chosen.items():
            name = self.kernel_name(symbol)
            report.kernels.append(Kernel(file, self.backend, symbol, name, is_primitive=symbol == self._label(name)))
            says = contract.says if contract else "a contract"
            if not self._rests_on_failure(contract):
                report.check(file, symbol, says, "walk", partial(self.prove, symbol, contract))

    def run(self, file: str) -> Report:
        report = Report()
        check = partial(report.check, file)
        for span in self.unit.spans:
            if span.straight:
                check(span.routine, str(span), "block", partial(self.prove_block, span))
        kernels = self.contracts()
        self._prove_kernels(file, {**self.primitives(kernels), **kernels}, report)
        # A walk that failed stopped short of some regions, which says nothing new about them.
        has_failed = bool(report.failures())
        for span in self.unit.spans:
            if not span.straight and (span in self.closed or not has_failed):
                check(span.routine, str(span), "walk", partial(require, span in self.closed, _NOT_REACHED))
        self.check_secrecy(check)
        report.routines += self.shares(file)
        return report

    def run_on(self, file: str, names: Collection[str]) -> Report:
        """Proves these kernels and primitives alone, and the primitives of those.

        A walk proves each block that it comes through.
        """
        report, kernels = Report(), self.contracts()
        everything = {**self.primitives(kernels), **kernels}
        chosen = {symbol: each for symbol, each in everything.items() if self.kernel_name(symbol) in names}
        chosen = {**self.primitives(chosen), **chosen}
        self._prove_kernels(file, chosen, report)

        def check(symbol: str, claim: str, method: str, prove: Callable[[], object]) -> bool:
            return symbol in chosen and report.check(file, symbol, claim, method, prove)

        self.check_secrecy(check)
        return report
