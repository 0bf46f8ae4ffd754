"""A parsed formula: a straight-line program that runs over any field."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from ..errors import InputError

MAX_DEGREE = 256
MAX_COEFFICIENT_BITS = 8192
_MAX_GROWTH = 1 << 1024  # keeps the bounds themselves small in a tower of powers
SMALL_FACTOR = 8  # a product by at most this much counts as additions

OPERATIONS: dict[str, Callable[..., Any]] = {
    "+": lambda a, b: a + b,
    "-": lambda a, b: a - b,
    "*": lambda a, b: a * b,
    "/": lambda a, b: a / b,
    "negate": lambda a: -a,
    "is_zero": lambda a: a**0 if not a else a * 0,  # on numbers alone; by_cases.py settles it for symbols
    "select": lambda mask, a, b: b + mask * (a - b),
}


class TooLargeError(Exception):
    """An expansion went past the limit on work."""


@dataclass(frozen=True)
class FormulaStep:
    """One operation on earlier steps, which are given by index."""

    operation: str
    line: int
    arguments: tuple[int, ...] = ()
    name: str = ""  # of an input
    number: int = 0  # a literal, or an exponent


@dataclass(frozen=True)
class Assignment:
    """One statement of the text. It is kept only to warn of values that nothing reads."""

    name: str
    line: int
    reads: frozenset[int]  # earlier assignments


class Growth(NamedTuple):
    """Upper bounds on a step's degree, and on the bits of its coefficients, once it is multiplied out."""

    degree: int
    bits: int


@dataclass(frozen=True)
class FormulaProgram:
    steps: tuple[FormulaStep, ...]
    results: Mapping[str, int]  # the step that each name was last given
    assignments: tuple[Assignment, ...] = ()

    def renamed(self, inputs: Mapping[str, str], outputs: Mapping[str, str] | None = None) -> "FormulaProgram":
        """Each map leads from a new name to the one that the text uses."""
        new = {old: name for name, old in inputs.items()}
        steps = tuple(replace(step, name=new.get(step.name, step.name)) for step in self.steps)
        results = {name: self.results[old] for name, old in (outputs or {}).items() if old in self.results}
        kept = {name: index for name, index in self.results.items() if name not in (outputs or {})}
        return FormulaProgram(steps, kept | results, self.assignments)

    def idle(self, outputs: Collection[str]) -> list[Assignment]:
        """The assignments that no output depends on, also where the name is set again later."""
        last = {each.name: index for index, each in enumerate(self.assignments)}
        live = {last[name] for name in outputs if name in last}
        for index in reversed(range(len(self.assignments))):
            if index in live:
                live |= self.assignments[index].reads
        return [each for index, each in enumerate(self.assignments) if index not in live]

    def inputs(self) -> dict[str, int]:
        """Each name that is read before it is set, with its line."""
        return {step.name: step.line for step in self.steps if step.operation == "input"}

    def trace(self, values: Mapping[str, Any], number: Callable[[int], Any]) -> list[Any]:
        """The value of every step. `number` brings an integer into the field."""
        done: list[Any] = []
        for step in self.steps:
            try:
                if step.operation == "input":
                    done.append(values[step.name])
                elif step.operation == "number":
                    done.append(number(step.number))
                elif step.operation == "^":
                    done.append(done[step.arguments[0]] ** step.number)
                else:
                    done.append(OPERATIONS[step.operation](*[done[index] for index in step.arguments]))
            except TooLargeError as error:
                raise InputError(f"line {step.line}: {error}") from None
        return done

    def run(self, values: Mapping[str, Any], number: Callable[[int], Any]) -> dict[str, Any]:
        """`values`, updated by the assignments."""
        done = self.trace(values, number)
        return {**values, **{name: done[index] for name, index in self.results.items()}}

    def growth(self) -> list[Growth]:
        """How large each step can become, found without expanding it."""
        found: list[Growth] = []
        fractions: set[int] = set()  # the steps that depend on a division
        for index, step in enumerate(self.steps):
            degrees = [found[argument].degree for argument in step.arguments]
            lengths = [found[argument].bits for argument in step.arguments]
            if step.operation == "/" or fractions.intersection(step.arguments):
                fractions.add(index)
            if not step.arguments:
                degree, bits = int(step.operation == "input"), max(step.number.bit_length(), 1)
            elif step.operation == "is_zero":
                degree, bits = 0, 1
            elif step.operation == "^":
                degree, bits = degrees[0] * step.number, lengths[0] * step.number
            elif step.operation in ("*", "/", "select") or fractions.issuperset(step.arguments):
                degree, bits = sum(degrees), sum(lengths)  # a sum of fractions multiplies their denominators
            else:
                degree, bits = max(degrees), max(lengths) + 1
            found.append(Growth(min(degree, _MAX_GROWTH), min(bits, _MAX_GROWTH)))
        return found

    def check_limits(self) -> None:
        for step, (degree, bits) in zip(self.steps, self.growth(), strict=True):
            if degree > MAX_DEGREE:
                raise InputError(f"line {step.line}: the degree is past the limit of {MAX_DEGREE}")
            if bits > MAX_COEFFICIENT_BITS:
                raise InputError(f"line {step.line}: a coefficient is past the limit of {MAX_COEFFICIENT_BITS} bits")

    def factors(self, roots: Iterable[int]) -> list[int]:
        """The factors of these steps, as the text writes them. Wherever a root is zero, one of the factors is."""
        pending, found = set(roots), []
        for index, step in reversed(list(enumerate(self.steps))):
            if index in pending and (step.operation in ("*", "negate") or (step.operation == "^" and step.number)):
                pending.update(step.arguments)
            elif index in pending:
                found.append(index)
        return found[::-1]

    def parts(self, name: str, values: Mapping[str, Any], trace: Sequence[Any]) -> list[Any]:
        """An output's factors as the formula writes them, which are far smaller than their product."""
        if name not in self.results:
            return [values[name]]
        return [trace[index] for index in self.factors([self.results[name]])]

    def tests(self) -> list[int]:
        return [index for index, step in enumerate(self.steps) if step.operation == "is_zero"]

    def settled(self, test: int, result: int) -> "FormulaProgram":
        """The formula for inputs on which a test has this result. A selection by a settled test is then a copy."""
        steps = list(self.steps)
        steps[test] = FormulaStep("number", steps[test].line, number=result)
        for index, step in enumerate(steps):
            if step.operation == "select" and step.arguments[0] == test:
                chosen = step.arguments[1 if result else 2]
                steps[index] = FormulaStep("^", step.line, (chosen,), number=1)
        return replace(self, steps=tuple(steps))

    def divisors(self) -> list[int]:
        return [step.arguments[1] for step in self.steps if step.operation == "/"]

    def divides_by(self, inputs: Iterable[str]) -> bool:
        """Whether a divisor depends on one of these inputs."""
        names = set(inputs)
        reached: set[int] = set()
        for index, step in enumerate(self.steps):
            if step.name in names or reached.intersection(step.arguments):
                reached.add(index)
        return not reached.isdisjoint(self.divisors())

    def _live(self, outputs: Iterable[str]) -> set[int]:
        """The steps that the outputs depend on."""
        live = {self.results[name] for name in outputs if name in self.results}
        for index in reversed(range(len(self.steps))):
            if index in live:
                live.update(self.steps[index].arguments)
        return live

    def unused(self, outputs: Iterable[str]) -> list[str]:
        """The names whose last value no output depends on."""
        live = self._live(outputs)
        return [name for name, index in self.results.items() if index not in live]

    def cost(self, outputs: Iterable[str], constants: Collection[str]) -> str:
        """What the outputs cost, such as `8M + 1D`. Work on constants alone is free, and so is unused work."""
        live = self._live(outputs)
        varying: set[int] = set()
        counts: Counter[str] = Counter()
        for index, step in enumerate(self.steps):
            if varying.intersection(step.arguments) or (step.operation == "input" and step.name not in constants):
                varying.add(index)
                if index in live:
                    counts.update(self._cost_of(step, varying))
        return " + ".join(f"{counts[unit]}{unit}" for unit in "IMSD" if counts[unit]) or "0M"

    def _cost_of(self, step: FormulaStep, varying: set[int]) -> dict[str, int]:
        if step.operation == "^" and step.number:
            return {"S": step.number.bit_length() - 1, "M": step.number.bit_count() - 1}
        if step.operation not in ("*", "/"):
            return {}
        left, right = step.arguments
        if step.operation == "/" and right in varying:
            return {"I": 1, **self._scaling(left, varying)}
        if left == right:
            return {"S": 1}
        return self._scaling(right if left in varying else left, varying)

    def _scaling(self, factor: int, varying: set[int]) -> dict[str, int]:
        """The cost of multiplying by this step: M if it varies, D for a constant, and nothing for a small number."""
        if factor in varying:
            return {"M": 1}
        step = self.steps[factor]
        if step.operation == "negate":
            return self._scaling(step.arguments[0], varying)
        return {} if step.operation == "number" and step.number <= SMALL_FACTOR else {"D": 1}
