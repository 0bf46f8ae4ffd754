"""A run as Markdown, in full, for the terminal."""

from collections.abc import Sequence

from . import paper
from .contenders import BACKENDS, ONE_VERDICT_ENTRIES, SINGLE_ITEM_ENTRIES
from .markdown import figure, table
from .results import Results, Timing
from .targets import TARGETS
from .workloads import WORKLOADS

HEADINGS = {
    "who": "Contender",
    "entry": "Entry",
    "method": "Method",
    "rule": "Rule",
    "inputs": "Inputs",
    "per_call": "A call",
    "threads": "Threads",
}


def _label(timing: Timing, field: str) -> str:
    starred = field == "entry" and timing.entry in ONE_VERDICT_ENTRIES
    return f"{getattr(timing, field)}{' †' if starred else ''}"


def _timings(timings: Sequence[Timing], across: str) -> str:
    """One row for each mix of the labels that vary. Its figures are the best for each value of `across`, if given."""
    varying = [field for field in HEADINGS if field == "who" or len({_label(t, field) for t in timings}) > 1]
    fields = [field for field in varying if field != across]
    rows: dict[tuple[str, ...], dict[str, float]] = {}
    for timing in timings:
        cells = rows.setdefault(tuple(_label(timing, field) for field in fields), {})
        cells |= (
            {_label(timing, across): timing.best_us} if across else {"Best": timing.best_us, "Median": timing.median_us}
        )
    columns = list(dict.fromkeys(column for cells in rows.values() for column in cells))
    body = [[*labels, *(figure(cells.get(column)) for column in columns)] for labels, cells in rows.items()]
    return table([*(HEADINGS[field] for field in fields), *columns], body, labels=len(fields))


def _by_count(results: Results) -> str:
    """A row for each count: our entries, and the fastest peer."""
    timings = results.select("batch-size", {})
    ours = {(t.who, t.entry): None for t in timings if t.who in BACKENDS}
    peers = [t for t in timings if t.who not in BACKENDS]
    rows = []
    for count in sorted({t.per_call for t in timings}):
        rivals = [t for t in peers if t.per_call == count or t.entry in SINGLE_ITEM_ENTRIES]
        best = min(rivals, key=lambda t: t.best_us, default=None)
        rival = [f"{best.who} {_label(best, 'entry')}", figure(best.best_us)] if best else ["", figure(None)]
        times = [results.best_us("batch-size", who=who, entry=entry, per_call=count) for who, entry in ours]
        rows.append([str(count), *rival, *map(figure, times)])
    return table(["A call", "Fastest peer", "Its time", *map(" ".join, ours)], rows, labels=2)


_OWN_TABLES = {"paper": paper.report, "batch-size": _by_count}


def _workload(results: Results, name: str) -> str:
    workload = WORKLOADS[name]
    body = _OWN_TABLES[name](results) if name in _OWN_TABLES else _timings(results.select(name, {}), workload.across)
    return f"### {workload.title} (`{name}`)\n\n{body}"


def _setting(results: Results) -> str:
    versions = ", ".join(f"{name} {version}" for name, version in results.peer_versions.items())
    lines = [
        f"- CPU: {results.cpu}, {results.cores} usable cores.",
        f"- Times are microseconds an item, the best of at least {results.rounds} rounds.",
        "- † marks an entry that gives one verdict for the whole call.",
        f"- Peers: {versions}.",
    ]
    if results.absent:
        lines.append(f"- Not measured, since this CPU cannot run them: {', '.join(results.absent)}.")
    return "\n".join(lines)


def _targets(results: Results) -> str:
    rows = [
        [
            target.what,
            f"{'≤' if target.at_most else '≥'} {target.limit:g}×",
            figure(target.ratio(results), "{:.3f}×"),
            target.outcome(results),
        ]
        for target in TARGETS
        if target.workload in results.workloads
    ]
    return f"### Targets\n\n{table(['What', 'Target', 'Measured', 'Outcome'], rows)}" if rows else ""


def render(results: Results) -> str:
    details = [_workload(results, name) for name in results.workloads]
    return "\n\n".join(filter(None, [_setting(results), *details, _targets(results)]))
