"""Shows, on the assembled bytes, that the kernels which handle secrets take the same path whatever they are given."""

from collections.abc import Callable, Iterable
from functools import partial

from ..errors import require
from ..machine.runs import Run
from ..machine.state import REGISTER_WORDS, words_of
from ..machine.terms import ZERO, entry
from ..manifest import Manifest
from .contracts import CONSTANT_TIME, PUBLIC_POINTERS, WIPE, must_report_stack
from .flow import Flow

CLAIM = "constant time"
Check = Callable[[str, str, str, Callable[[], object]], bool]


def _zeroed(runs: Iterable[Run]) -> set[int]:
    """The vector registers that hold zeros after these runs."""
    zeroed: set[int] = set()
    for state in (run.state for run in runs):
        zeros = {ZERO, *(entry(f"v{number}.{lane}") for number in zeroed for lane in range(REGISTER_WORDS))}
        now = {number for number, vector in state.vectors.items() if zeros.issuperset(words_of(vector, state.lanes))}
        untouched = zeroed - state.vectors.keys()
        zeroed = untouched | now
    return zeroed


def check(manifest: Manifest, backend: str, registers: int, flow: Flow, record: Check) -> None:
    """Adds a row to the report for each export that may be given a secret."""
    convention, exports = flow.unit.setup.convention, flow.unit.code.binary.exports

    def symbol_of(role: str, name: str) -> str:
        return f"{manifest.prefix}_{manifest.families.get(role)}_{backend}_{name}"

    secret_kernels = [name for name in CONSTANT_TIME["curve"] if symbol_of("curve", name) in exports]

    def follow(role: str, name: str) -> str:
        symbol = symbol_of(role, name)
        path = flow.follow(exports[symbol], convention.arguments, PUBLIC_POINTERS.get(name))
        if role == "curve" and must_report_stack(name, secret_kernels):
            require(flow.reports_stack(symbol, path), "it does not return the end of its stack, so a wipe falls short")
        if name == WIPE:
            left = set(range(registers)) - _zeroed(path.runs) - set(convention.saved_vectors)
            require(not left, f"it leaves vector register {min(left, default=0)} as it was")
        return f"{path.instructions} {flow.UNIT} on its one path"

    for role, names in CONSTANT_TIME.items():
        own = [name for name, each in flow.unit.setup.formulas.items() if each.constant_time and role == "field"]
        for name in (*names, *own):
            if symbol_of(role, name) in exports:
                record(symbol_of(role, name), CLAIM, "walk", partial(follow, role, name))
