"""What one run shows, in words: the theorem, its results, what it rests on, and what it leaves open.

Every sentence is made from the claims that held in that run.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from .report import RUNTIME, Entry, Kernel, Report, Status
from .secrecy import CLAIM as CONSTANT_TIME
from .theorem.clauses import CLAUSES, CONTRACT, HASHING, Clause

TRUSTED = (
    "this audit and the tools whose versions it gives",
    "its models of the instructions",
    "chance: a false identity passes its test at a random point with probability below 2^17/p",
    "that each kernel is called as its contract says",
)
_SAME_BYTES = "that your build has the bytes that were proved; `edlanes audit FILE --source DIR` checks that"
_PROPOSALS = ("split", "split_both", "propose_inverse")  # whatever reads a proposal checks it
_NO_RESULT = (*_PROPOSALS, "propose_splits", "propose_splits_in_pairs", "wipe_registers")
_PHYSICS = "whether secrets leak through power, speculation or the CPU's own timing of an instruction is not checked"


class StatedResult(NamedTuple):
    """A clause that holds on one backend."""

    clause: Clause
    backend: str
    is_constant_time: bool


def listed(words: Iterable[str]) -> str:
    *first, last = words
    return f"{', '.join(first)} and {last}" if first else last


def _unique(words: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(words))


def _lacking(kernels: Iterable[Kernel], claims: Iterable[Entry]) -> list[Kernel]:
    """The kernels about which none of these claims holds."""
    holding = {(entry.file, entry.subject) for entry in claims if entry.holds}
    return [kernel for kernel in kernels if (kernel.file, kernel.symbol) not in holding]


def unproved_kernels(report: Report) -> Iterator[Entry]:
    """A failure for each kernel whose result no claim gives, unless the report has failed already."""
    if report.failures():
        return
    for kernel in _lacking(report.kernels, (entry for entry in report.claims if entry.whole)):
        if kernel.name not in _NO_RESULT:
            yield Entry(kernel.file, kernel.symbol, "its whole result", "walk", Status.FAILED, "no proof gives it")


def _results_on(backend: str, report: Report) -> Iterator[StatedResult]:
    kernels = [kernel for kernel in report.kernels if kernel.backend == backend and not kernel.is_primitive]
    present = {kernel.name for kernel in kernels}
    unproved = {kernel.name for kernel in _lacking(kernels, (e for e in report.claims if e.whole))}
    untimed = {kernel.name for kernel in _lacking(kernels, (e for e in report.claims if e.claim == CONSTANT_TIME))}
    others = present - unproved - set(_NO_RESULT)

    def contract_of(name: str) -> str:
        symbols = {kernel.symbol for kernel in kernels if kernel.name == name}
        return next(each.claim for each in report.claims if each.whole and each.subject in symbols)

    for clause in CLAUSES:
        if present.issuperset(clause.needs.split()) and unproved.isdisjoint(clause.kernels):
            others -= clause.kernels
            says = clause.says.replace(CONTRACT, contract_of(clause.needs)) if CONTRACT in clause.says else clause.says
            yield StatedResult(clause._replace(says=says), backend, untimed.isdisjoint(clause.kernels))
    for name in sorted(others):
        says = f"The kernel {name} meets its contract: {contract_of(name)}."
        yield StatedResult(Clause(name, says, name), backend, name not in untimed)


def _results(report: Report) -> list[StatedResult]:
    backends = _unique(kernel.backend for kernel in report.kernels)
    return [] if report.failures() else [result for backend in backends for result in _results_on(backend, report)]


def _backends(found: Collection[StatedResult]) -> list[str]:
    """One that only lends its hash to the others is not named among them."""
    whole = _unique(each.backend for each in found if each.clause.topic != HASHING)
    return whole or _unique(each.backend for each in found)


def _variable_time(found: Iterable[StatedResult]) -> list[str]:
    return _unique(each.clause.topic for each in found if not each.is_constant_time)


def theorem(report: Report) -> str:
    if report.failures():
        return "None, since a claim failed."
    if not (found := _results(report)):
        return "None: no kernel was proved from entry to return."
    topics = _unique(each.clause.topic for each in found)
    is_conditional = any(entry.file != RUNTIME for entry in report.having(Status.CONDITIONAL))
    given = ", given the conditions below" if is_conditional else ""
    sentences = [
        f"For all inputs and in every lane{given}, on {listed(_backends(found))}, the kernels give the results below.",
        "They are memory safe: each touches only its arguments, its constants and its own stack frames.",
    ]
    if timed := [topic for topic in topics if topic not in _variable_time(found)]:
        sentences.append(f"Those for {listed(timed)} take constant time: no branch or address depends on their data.")
    if runtime_claims(report):
        sentences.append("The C runtime meets the claims under Bounds, for calls within those bounds alone.")
    return " ".join(sentences)


def results(report: Report) -> list[str]:
    """A sentence for each clause. It names its backends if those are not the theorem's."""
    found = _results(report)
    by_sentence: dict[str, list[StatedResult]] = defaultdict(list)
    for each in found:
        by_sentence[each.clause.says].append(each)
    sentences = []
    for says, alike in by_sentence.items():
        backends = _unique(each.backend for each in alike)
        sentence = says.replace("{}", ", ".join(_unique(each.clause.label for each in alike)))
        sentences.append(sentence if backends == _backends(found) else f"{sentence} (On {listed(backends)}.)")
    return sentences


def runtime_claims(report: Report) -> list[Entry]:
    return [entry for entry in report.claims if entry.method == "bounded" and entry.holds]


def rests_on(report: Report) -> list[str]:
    """The conditions of this run's proofs, and then what they trust."""
    names = {kernel.symbol: kernel.name for kernel in report.kernels}
    subjects: dict[str, list[str]] = defaultdict(list)
    for entry in report.claims:
        for condition in entry.conditions:
            subject = RUNTIME if entry.file == RUNTIME else names.get(entry.subject, entry.subject)
            subjects[condition].append(subject)
    return [
        *(f"the condition, for {listed(_unique(each))}, that {condition}" for condition, each in subjects.items()),
        *(f"{e.subject}: that {e.claim}, which is only tested" for e in report.claims if e.method == "exhaustive"),
        *_unique(each for entry in report.claims for each in entry.trusts),
        *TRUSTED,
        *([] if report.built else [_SAME_BYTES]),
    ]


def not_examined(report: Report) -> list[str]:
    """What a reader must not conclude from the report."""
    subjects: dict[str, list[str]] = defaultdict(list)  # by consequence
    for entry in report.claims:
        if entry.status in (Status.NOT_REACHED, Status.TESTED) and entry.method != "exhaustive":
            subjects[entry.detail] += [] if entry.subject == RUNTIME else [entry.subject]
    lines = [f"{says} ({', '.join(_unique(names))})" if names else says for says, names in subjects.items()]
    found = _results(report)
    if topics := _variable_time(found):
        lines.append(f"the kernels for {listed(topics)} are not shown to take constant time, so give them no secret")
    if proposals := _unique(kernel.name for kernel in report.kernels if kernel.name in _PROPOSALS):
        lines.append(f"a wrong proposal is not ruled out; it costs time or gives an error ({', '.join(proposals)})")
    if any(each.is_constant_time for each in found):
        lines.append(_PHYSICS)
    return lines
