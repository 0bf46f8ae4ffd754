"""The figures of some blocks that each run a number of times."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from ..descriptions.models import MULTIPLIERS
from ..formulas.graph import Formula
from ..ir.program import Straight, walk
from ..machine.bounds import latency_bound, port_bound, unit_mix
from ..machine.instructions import SPILL
from ..pipeline.target import Target
from .counts import Counts


@dataclass(frozen=True)
class Figures:
    """Only vector instructions are counted. The bounds and the prediction are in cycles."""

    instructions: float
    mix: Mapping[str, float]
    spills: float
    multiplications: float
    multiplier_bound: float
    port_bound: float
    latency_bound: float
    predicted: float


class Costs:
    def __init__(self, target: Target) -> None:
        assert target.assembly
        self.target, self.core = target, target.assembly.core
        writers = target.assembly.writers
        self.blocks = {key: block for writer in writers.values() for key, block in writer.blocks.items()}
        self.mixes = {key: unit_mix(block.code) for key, block in self.blocks.items()}
        self.chains = {key: latency_bound(block.code, self.core) for key, block in self.blocks.items()}
        self.spills = {
            key: sum(each.result is None and bool(each.memory and each.memory.base == SPILL) for each in block.code)
            for key, block in self.blocks.items()
        }
        straights = (each for routine in writers for each in walk(routine.body) if isinstance(each, Straight))
        self.least = {id(each): self._least_products(each) for each in straights}

    def _formula_products(self, formula: Formula) -> int:
        """Schoolbook products of limbs, with nothing for folding or carrying."""
        field, total = self.target.unit.field, 0
        limbs = field.radix.count

        def used_limbs(name: str) -> int:
            if name not in formula.constants:
                return limbs
            return sum(map(bool, field.digits_of(name)))

        for step in formula.steps:
            if step.op == "square":
                total += limbs * (limbs + 1) // 2
            elif step.op == "mul":
                total += used_limbs(step.args[0]) * used_limbs(step.args[1])
        return total * field.multiplier.instructions

    def _least_products(self, block: Straight) -> int:
        emitted = sum(self.mixes[id(block)][unit] for unit in MULTIPLIERS)
        formulas = [claim.formula for claim in block.claims if claim.formula]
        return min(emitted, sum(map(self._formula_products, formulas))) if formulas else emitted

    def figures(self, counts: Counts, runs: int = 1) -> Figures:
        """The average of `runs` runs, which together have these counts."""

        def total(values: Mapping[int, int]) -> float:
            return sum(values[key] * count for key, count in counts.items()) / runs

        used: Counter[str] = Counter()
        for key, count in counts.items():
            used.update({unit: times * count for unit, times in self.mixes[key].items()})
        mix = {unit: times / runs for unit, times in used.most_common() if times}
        instructions = total({key: len(self.blocks[key].code) for key in counts})
        return Figures(
            instructions=instructions,
            mix=mix,
            spills=total(self.spills),
            multiplications=sum(mix.get(unit, 0) for unit in MULTIPLIERS),
            multiplier_bound=port_bound({self.target.backend.multiplier.unit: total(self.least)}, self.core.units),
            port_bound=max(port_bound(mix, self.core.units), instructions / self.core.issue_width),
            latency_bound=total(self.chains),
            predicted=total({key: self.blocks[key].cycles for key in counts}),
        )
