"""The claims about the runtime, and what they leave out."""

from collections.abc import Callable, Collection
from functools import partial

from ..backends import NAMES
from ..errors import ProofError, require
from ..formulas.domain import ED25519
from ..manifest import Manifest
from ..provenance import program_version, sha256
from ..report import RUNTIME, Outcome, Report
from ..unchecked import leave_out_runtime
from .builds import builds, check_builds, switches
from .cases import Case, cases
from .cbmc import find_cbmc, find_planted_faults
from .program import run_case
from .sources import Runtime

_TRUSTS = ("for the runtime: CBMC, and the harnesses' models of the kernels and of the C library",)
_CONDITIONS = (
    "a call is within the bounds that are given for it",
    "the runtime is compiled as C for a 64-bit little-endian machine, with none of its own macros set but NO_backend",
)
_NO_HARNESS = "what these functions give, and whether they keep to their memory, is not checked"
_OTHER_CURVE = "--runtime has harnesses for Ed25519 alone, so it checked nothing of this curve's runtime"
_TIMING = "whether the C runtime takes constant time is not checked"
_LATER_CALLS = "what a call leaves behind for later calls or other threads, outside its arguments, is not checked"
# By the file that the harnesses stand in for.
_MODELLED = {
    "cpu.c": "that the CPU's features are read rightly is not checked",
    "choice.c": "which backend a call takes is not checked",
    "vector_choice.c": "which backend a call takes is not checked",
    "environment.c": "which backend a call takes is not checked",
    "wipe.c": "that a call on secrets runs its task just once, and then wipes the stack and registers, is not checked",
    "float.h": "that the floating-point state is set and restored is not checked",
    "system.h": "that allocated memory is aligned and large enough is not checked",
}


def prove_case(runtime: Runtime, case: Case) -> str:
    """Raises ProofError unless the case holds in every build. Gives its bounds."""
    names = runtime.files_for(case.entries)
    if case.has_fixed_keys:  # these runs are slow, and the other cases cover that file's switches
        names = [name for name in names if name != f"{runtime.prefix}_verify.c"]
    chosen = switches(runtime, names)
    for build in builds(chosen):
        try:
            run_case(runtime, case, build)
        except ProofError as error:
            raise ProofError(f"{error}, with {' '.join(build)}" if build else error) from None
    return ", ".join([case.bounds, *(switch.bound for switch in chosen)])


def _check(runtime: Runtime, case: Case) -> Report:
    def prove() -> Outcome:
        return Outcome(prove_case(runtime, case), _CONDITIONS, _TRUSTS, case.harness.whole)

    report = Report()
    subject = ", ".join(f"{runtime.prefix}_{entry}" for entry in case.entries)
    report.check(RUNTIME, subject, case.harness.claim, "bounded", prove)
    return report


def _has_harnesses(manifest: Manifest) -> bool:
    """By the curve's numbers, which the kernels' proofs rest on, and not by its name."""
    curve = manifest.curve
    return manifest.prime == ED25519.prime and (curve is None or curve.order == ED25519.order)


def _plan(runtime: Runtime, backends: Collection[str], report: Report) -> list[Case]:
    """The cases, once their files are found fit for CBMC. The report gains those files, and what is left out."""
    require(runtime.manifest.curve, "the folder has a runtime, but its manifest names no curve")
    for name in (*runtime.generated, f"{runtime.prefix}.h", f"{runtime.prefix}_dispatch.h"):
        require(name in runtime.texts, f"{name} is missing")
    chosen = cases(runtime, backends)
    entries = {entry for case in chosen for entry in case.entries}
    names = runtime.files_for(entries)
    check_builds(runtime, names)
    for path in (runtime.paths[name] for name in names):
        is_own = path.parent == runtime.manifest.folder
        report.files[path.name if is_own else f"edlanes/runtime/{path.name}"] = sha256(path)
    for name in runtime.public:
        if name not in entries:
            report.leave_out(RUNTIME, f"{runtime.prefix}_{name}", _NO_HARNESS)
    if any(case.harness.is_on_secrets for case in chosen):
        report.leave_out(RUNTIME, RUNTIME, _TIMING)
    report.leave_out(RUNTIME, RUNTIME, _LATER_CALLS)
    for ending, consequence in _MODELLED.items():
        if (name := f"{runtime.prefix}_{ending}") in runtime.paths:
            report.leave_out(RUNTIME, name, consequence)
    return chosen


def begin_runtime(manifest: Manifest, report: Report, backends: Collection[str] = NAMES) -> list[Callable[[], Report]]:
    """Gives the jobs that check the runtime, and says in the report what they leave out."""
    report.tools["cbmc"] = program_version(find_cbmc())
    runtime = Runtime(manifest)
    if not runtime.exists:
        leave_out_runtime(manifest, report)
        return []
    if not _has_harnesses(manifest):
        report.leave_out(RUNTIME, RUNTIME, _OTHER_CURVE)
        leave_out_runtime(manifest, report)
        return []
    chosen: list[Case] = []

    def plan() -> None:
        chosen.extend(_plan(runtime, backends, report))

    is_ready = report.check(RUNTIME, "its text", "every build reads what CBMC does", "inspection", plan)
    if is_ready and report.check(RUNTIME, "CBMC", "it finds planted faults", "inspection", find_planted_faults):
        return [partial(_check, runtime, case) for case in chosen]
    return []
