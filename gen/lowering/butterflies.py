"""Finds the steps of a formula that one call can do with fewer carries: the sum and the difference of two products."""

from collections import Counter
from dataclasses import dataclass

from ..formulas.graph import Formula, TracedStep


@dataclass(frozen=True)
class Butterfly:
    """plus = left + right and minus = left - right. A side is two inputs to multiply; `left` may be one to double."""

    plus: str
    minus: str
    left: tuple[str, ...]
    right: tuple[str, ...]

    @property
    def args(self) -> tuple[str, ...]:
        return *self.left, *self.right


def with_butterflies(formula: Formula) -> list[TracedStep | Butterfly]:
    """A butterfly stands where its subtraction stood. Every step that no butterfly does stays as it is."""
    inputs, outputs = set(formula.input_names), set(formula.output_names)
    made = {step.target: step for step in formula.steps}
    sums = {step.args: step.target for step in formula.steps if step.op == "add"}
    uses = Counter(name for step in formula.steps for name in step.args)

    def side(name: str) -> tuple[str, ...]:
        """Its factors, if only the sum and the difference need it."""
        step = made.get(name)
        if not step or name in outputs or uses[name] != 2 or not inputs.issuperset(step.args):
            return ()
        if step.op == "add" and step.args[0] == step.args[1]:  # a doubling
            return step.args[:1]
        return step.args if step.op == "mul" else ()

    steps: dict[str, TracedStep | Butterfly] = dict(made)
    for step in formula.steps:
        if step.op == "sub" and (plus := sums.get(step.args)) and {plus, step.target} <= outputs and not uses[plus]:
            left, right = map(side, step.args)
            if left and len(right) == 2:
                steps[step.target] = Butterfly(plus, step.target, left, right)
                for name in (plus, *step.args):
                    del steps[name]
    return list(steps.values())
