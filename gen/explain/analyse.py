"""All the figures of one backend, as the JSON that `edlanes explain --json` prints."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from ..cpus.host import this_host
from ..descriptions.models import Model
from ..errors import GeneratorError
from ..ir.program import PHASES, Routine
from ..pipeline.options import Options
from ..timing.native import CannotRun, workshop
from ..timing.signatures import TIMED, Batch, valid_items
from .costs import Costs
from .counts import Counts, fixed_counts, phase_counts
from .mca import mca_cycles
from .measure import measure_kernels, measure_phases, sample_counts
from .subject import Subject

Json = dict[str, Any]


@dataclass(frozen=True)
class Request:
    kernels: Sequence[Routine]
    methods: Sequence[str]
    seconds: float  # of measuring; 0 for none
    only_own_cpu: bool  # measure on no CPU but the model's
    llvm_mca: str | None


def _why_not_measured(subject: Subject, model: Model, request: Request) -> str:
    host = this_host()
    if subject.target.backend.name not in host.backends:
        return f"this CPU cannot run {subject.target.backend.name}"
    if subject.target.assembly and not subject.target.assembly.instruction_set.can_be_timed:
        return "only x86-64 CPUs can be measured"
    if request.only_own_cpu and model.cpuid and not host.is_described_by(model):
        return f"this CPU is not the one that {model.name} describes"
    return "" if request.seconds else "--seconds is 0"


def analyse(subject: Subject, model: Model, options: Options, request: Request) -> Json:
    target, costs = subject.target, Costs(subject.target)
    assert target.assembly
    packs = TIMED // target.backend.lanes
    batches = {method: Batch(valid_items(TIMED), target.column, method) for method in request.methods}
    traces = {method: phase_counts(subject.routines, batch) for method, batch in batches.items()}
    kernels = {routine: fixed_counts(routine, sample_counts(routine)) for routine in request.kernels}

    second: Mapping[int, float] | None = None
    if request.llvm_mca:
        if not model.llvm:
            raise GeneratorError(f"model {model.name} has no field llvm; give the CPU's name for llvm-mca there")
        everything = [*kernels.values(), *(counts for trace in traces.values() for counts in trace)]
        blocks = {key for counts in everything for key in counts or ()}
        second = mca_cycles(request.llvm_mca, model.llvm, target.assembly, blocks)

    kernel_cycles: Mapping[Routine, float] = {}
    phase_cycles: Mapping[str, Sequence[float]] = {}
    if not (excuse := _why_not_measured(subject, model, request)):
        try:
            with workshop() as shop:
                library = shop.load_target(target, options)
            fixed = {routine: costs.figures(counts).predicted for routine, counts in kernels.items() if counts}
            share = request.seconds / (2 if fixed and batches else 1)
            kernel_cycles = measure_kernels(library, fixed, share)
            phase_cycles = measure_phases(library, batches, share) if batches else {}
        except CannotRun as error:
            excuse = str(error)

    def row(counts: Counts, measured: float | None, runs: int = 1) -> Json:
        figures = asdict(costs.figures(counts, runs))
        mca = None if second is None else sum(second[key] * count for key, count in counts.items()) / runs
        return _rounded(figures | {"llvm_mca": mca, "measured": None if measured is None else measured / runs})

    def method_rows(method: str) -> Json:
        times: Sequence[float | None] = phase_cycles.get(method) or [None] * len(PHASES)
        rows = {
            name: row(counts, time, packs) for name, counts, time in zip(PHASES, traces[method], times, strict=True)
        }
        total = sum(phase_cycles[method]) if phase_cycles else None
        return {"phases": rows, "total": row(sum(traces[method], Counter()), total, packs)}

    return {
        "cpu": model.name,
        "lanes": target.backend.lanes,
        "limbs": target.unit.field.radix.count,
        "default_method": target.unit.choices.method if batches else None,
        "measured_on": None if excuse else this_host().name,
        "model_describes_this_cpu": this_host().is_described_by(model),
        "not_measured": excuse or None,
        "kernels": {
            routine.name: row(counts, kernel_cycles.get(routine)) if counts else None
            for routine, counts in kernels.items()
        },
        "methods": {method: method_rows(method) for method in batches},
    }


def _rounded(figures: Json) -> Json:
    def one(value: object) -> object:
        return round(value, 1) if isinstance(value, float) else _rounded(value) if isinstance(value, dict) else value

    return {key: one(value) for key, value in figures.items()}
