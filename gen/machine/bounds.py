"""What no order of some instructions can beat."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from ..descriptions.models import Core, Cost
from .instructions import Memory, Placed


def memory_sources(each: Placed) -> list[Memory]:
    operands = (*each.sources, each.memory if each.result is not None else None)
    return [operand for operand in operands if isinstance(operand, Memory)]


def unit_mix(code: Iterable[Placed]) -> Counter[str]:
    """How often each unit is used. An operand in memory uses the load unit too."""
    mix: Counter[str] = Counter()
    for each in code:
        mix[each.opcode.unit] += 1
        if each.opcode.unit != "load":
            mix["load"] += len(memory_sources(each))
    return +mix


def port_bound(mix: Mapping[str, float], units: Mapping[str, Cost]) -> float:
    """The cycles that the busiest set of ports needs, if the work is spread as well as it can be."""
    work = [
        (frozenset(units[unit].ports), count * units[unit].cycles) for unit, count in mix.items() if units[unit].ports
    ]
    unions: set[frozenset[str]] = set()
    for ports, _ in work:
        unions |= {ports, *(ports | other for other in unions if ports & other)}
    return max((sum(cycles for ports, cycles in work if ports <= union) / len(union) for union in unions), default=0)


def latency_bound(code: Sequence[Placed], core: Core) -> int:
    """The longest chain of instructions that wait for each other, in one run of a block."""
    ready: dict[int | Memory, int] = {}
    longest, load = 0, core.units["load"]
    for each in code:
        waits = [ready.get(source, 0) for source in each.sources if isinstance(source, int)]
        waits += [ready.get(source, 0) + load.latency for source in memory_sources(each)]
        done = max(waits, default=0) + (0 if each.opcode.unit == "load" else core.units[each.opcode.unit].latency)
        if each.destination is not None:
            ready[each.destination] = done
        longest = max(longest, done)
    return longest
