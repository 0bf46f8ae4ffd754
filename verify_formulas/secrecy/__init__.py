"""Shows, on the assembled bytes, that the kernels which handle secrets take the same path whatever they are given."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from ..errors import require
from ..machine.runs import Run
from ..machine.state import REGISTER_WORDS, words_of
from ..machine.terms import ZERO, entry
from ..manifest import Manifest
from ..proofs.contracts import Contract
from ..proofs.operations import OperationWalk
from ..proofs.plans import Operation
from .contracts import CONSTANT_TIME, PUBLIC_POINTERS, WIPE, must_report_stack
from .flow import Flow, PublicPath

CLAIM = "constant time"
Check = Callable[[str, str, str, Callable[[], object]], bool]


def zeroed(runs: Iterable[Run]) -> set[int]:
    """The vector registers that hold zeros after these runs."""
    found: set[int] = set()
    for state in (run.state for run in runs):
        zeros = {ZERO, *(entry(f"v{number}.{lane}") for number in found for lane in range(REGISTER_WORDS))}
        now = {number for number, vector in state.vectors.items() if zeros.issuperset(words_of(vector, state.lanes))}
        untouched = found - state.vectors.keys()
        found = untouched | now
    return found


class Subjects(NamedTuple):
    """What one file of a backend has."""

    manifest: Manifest
    backend: str
    kernels: Mapping[str, Contract | None]  # by their symbols
    operations: Mapping[str, OperationWalk]  # those of the kernels that were shown to follow their plans
    primitives: Callable[[Mapping[str, Contract | None]], Mapping[str, Contract]]  # of some kernels, by their labels


def _in_use(registers: Sequence[str], contract: Contract | None) -> Sequence[str]:
    """The argument registers that hold parameters. Any other may still hold a secret from the code before."""
    return registers[: len(contract.parameters)] if contract else registers


def _on_secrets(subjects: Subjects, flow: Flow) -> dict[str, str]:
    """The symbols of the kernels that may be given a secret, with their names."""
    manifest, formulas = subjects.manifest, flow.unit.setup.formulas
    names = {
        **CONSTANT_TIME,
        "field": (*CONSTANT_TIME["field"], *(it for it in formulas if formulas[it].constant_time)),
    }
    symbols = {
        manifest.symbol_start(role, subjects.backend) + name: name for role in manifest.families for name in names[role]
    }
    return {symbol: name for symbol, name in symbols.items() if symbol in subjects.kernels}


def check(subjects: Subjects, registers: int, flow: Flow, record: Check) -> None:
    """Adds a row to the report for each kernel that may be given a secret, and for each of their primitives."""
    code, convention = flow.unit.code, flow.unit.setup.convention
    kernels = _on_secrets(subjects, flow)
    of_field = subjects.manifest.symbol_start("field", subjects.backend)
    of_curve = {symbol: name for symbol, name in kernels.items() if symbol != of_field + name}

    def require_report(symbol: str, proof: PublicPath | OperationWalk) -> None:
        if symbol in of_curve and must_report_stack(of_curve[symbol], of_curve.values()):
            require(flow.reports_stack(symbol, proof), "it does not return the end of its stack, so a wipe falls short")

    def follow_primitive(label: str, contract: Contract) -> str:
        start = code.binary.labels[label]
        path = flow.follow(start, _in_use(code.argument_registers(start), contract))
        return f"{path.instructions} {flow.UNIT} on its one path"

    def follow_kernel(symbol: str, name: str) -> str:
        arguments = _in_use(convention.arguments, subjects.kernels[symbol])
        path = flow.follow(code.binary.exports[symbol], arguments, PUBLIC_POINTERS.get(name))
        require_report(symbol, path)
        if name == WIPE:
            left = set(range(registers)) - zeroed(path.runs) - set(convention.saved_vectors)
            require(not left, f"it leaves vector register {min(left, default=0)} as it was")
        return f"{path.instructions} {flow.UNIT} on its one path"

    def inspect_operation(symbol: str) -> str:
        """Its walk has shown that its own branches and addresses depend on its counts alone."""
        for run in (walk := subjects.operations[symbol]).visited:
            flow.fixed_time(run.start)
        require_report(symbol, walk)
        return "its path depends on its counts alone"

    operations = {symbol: each for symbol in kernels if isinstance(each := subjects.kernels[symbol], Operation)}
    for label, contract in subjects.primitives(operations).items():
        record(label, CLAIM, "walk", partial(follow_primitive, label, contract))
    for symbol, name in kernels.items():
        if symbol not in operations:
            record(symbol, CLAIM, "walk", partial(follow_kernel, symbol, name))
        elif symbol in subjects.operations:
            record(symbol, CLAIM, "walk", partial(inspect_operation, symbol))
