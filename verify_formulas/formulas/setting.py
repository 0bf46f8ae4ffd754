"""A kind under assumptions: its inputs and right answers, as symbols or as numbers."""

import random
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ..errors import InputError
from .curves import Constants, Curve, Point, Quartic
from .fields import Element, Ratio, RationalFunctions, Residue, as_ratio, as_residue
from .grammar import parse_equation
from .kinds import FormulaKind
from .program import FormulaProgram, TooLargeError

ATTEMPTS = 40


@dataclass(frozen=True)
class Instance:
    """One set of inputs."""

    curve: Curve
    constants: Constants
    points: Mapping[str, Point]
    values: Mapping[str, Element]  # every name that a formula may read


class _ScalePower(NamedTuple):
    """An assumption such as ZZ1 = 1, which fixes a power of a scale but not the scale itself."""

    degree: int
    value: Ratio
    text: str
    equation: FormulaProgram


class Setting:
    """The most general inputs of a kind that meet some assumptions.

    The variables are the curve's constants, each free point's x and y, the scale of each input, and the names that the
    assumptions define. Each assumption is solved for one variable. It either gives that variable's value (`solved`), as
    Z2 = 1 does for a scale, or its square (`squares`), as the curve's equation does for each y. The other variables
    stay free, so an identity in them holds for every input that the assumptions allow. An assumption that ties the
    points themselves, such as Y1 = -Y2·Z1³, is not solved. It is one of the `relations`, for a proof by cases.

    Unless `symbolic_a` is set, an Edwards curve has a = -1 where no assumption gives a.
    """

    def __init__(
        self,
        kind: FormulaKind,
        assumptions: Sequence[str],
        *,
        symbolic_a: bool = False,
        names: Mapping[str, str] | None = None,
    ) -> None:
        self.kind = kind
        equations = {text: _parse(text).renamed(names or {}) for text in assumptions}
        equations = {text: _parse(text) for text in kind.assumptions} | equations
        self.equations = list(equations.values())
        self.coordinates = [(f"x_{index}", f"y_{index}") for index in range(1, kind.free_points + 1)]
        self.scales = [f"scale_{name}" for operand in kind.inputs for name in operand.denominators]
        known = {*kind.input_names(), *kind.constants, *(("d", "A") if kind.is_map else ())}
        self.extras = sorted({name for each in equations.values() for name in each.inputs()} - known)
        variables = [*kind.constants, *(name for pair in self.coordinates for name in pair), *self.scales]
        if clashes := set(self.extras) & set(variables):
            raise InputError(f"an assumption may not use the name {min(clashes)}")
        self.field = RationalFunctions(variables + self.extras)
        self.solved: dict[str, Ratio] = {}
        self.squares: dict[str, Ratio] = {}
        self.relations: list[FormulaProgram] = []
        self.powers: dict[str, _ScalePower] = {}  # by scale, until a second power settles the sign
        symbolic_a |= kind.from_database or kind.curve is Quartic
        if "a" in kind.constants and not symbolic_a and "a" not in map(_subject, equations.values()):
            self.solved["a"] = self.field.number(-1)
        while equations:  # those with the fewest unknown names go first, so the order in the text does not matter
            text = min(equations, key=lambda text: _rank(equations[text], known, kind))
            equation = equations.pop(text)
            try:
                self._assume(equation, sorted(equation.inputs().keys() - known), text)
            except ZeroDivisionError:
                raise InputError(f"assumption {text}: it leads to a division by zero") from None
            except (InputError, TooLargeError) as error:
                raise InputError(f"assumption {text}: {str(error).removeprefix('line 1: ')}") from None
            known.update(equation.inputs())
        for power in self.powers.values():
            if not self.depends_on_points(power.value):
                remedy = "assume both ZZ1=1 and ZZZ1=1"
                raise InputError(f"assumption {power.text}: it does not fix the scale alone; {remedy}")
            self.relations.append(power.equation)

    def _assume(self, equation: FormulaProgram, new: list[str], text: str) -> None:
        """Solves an equation for its `new` name, or else for a scale or a constant.

        That variable v must occur in one power only, so that the equation reads v^degree = value.
        """
        if len(new) > 1:
            raise InputError(f"{' and '.join(new)} are unknown; an assumption may define one new name, as in k=2*d")
        sides = equation.run(self.generic.values, self.field.number)
        difference = sides["left"] - sides["right"]
        if not self.reduce(difference):
            if new:
                raise InputError(f"it does not define {new[0]}")
            return
        used = self.field.used_by(difference.numerator)
        choices = new or [*self.scales, *sorted(self.kind.constants, key=lambda name: name != _subject(equation))]
        for name in (name for name in choices if name in used and name not in self.squares):
            powers = self.field.coefficients(difference.numerator, name)
            degree = max(powers)
            if powers.keys() - {0, degree}:
                continue
            value = -powers.get(0, self.field.number(0)) / powers[degree]
            constant = self.is_constant(value)
            # A scale may be anything but zero. A constant of the curve may not depend on the points.
            allowed = bool(value) if name in self.scales else (constant or name in self.extras)
            if degree == 1 and allowed:
                self._substitute(name, value)
                return
            if value and name in self.scales:
                self._assume_power(name, _ScalePower(degree, value, text, equation))
                return
            if degree == 2 and constant and name not in self.scales:
                self.squares[name] = value
                return
        if new or not self.depends_on_points(difference):
            raise InputError(
                "it contradicts the others, or cannot be used. An assumption fixes a scale (Z2=1) "
                "or a constant (a=1), defines a name (k=2*d), or relates the inputs (Y1=-Y2*Z1^3)"
            )
        self.relations.append(equation)

    def _assume_power(self, scale: str, power: _ScalePower) -> None:
        """Two consecutive powers of a scale, such as Z² and Z³, give the scale as their quotient."""
        if scale not in self.powers:
            self.powers[scale] = power
            return
        (degree, value, *_), (other_degree, other, *_) = power, self.powers.pop(scale)
        root = value / other if degree > other_degree else other / value
        if abs(degree - other_degree) != 1 or self.reduce(root**degree - value):
            raise InputError("it contradicts the others")
        self._substitute(scale, root)

    def _substitute(self, name: str, value: Ratio) -> None:
        values = {**self.field.variables, name: value}
        for table in (self.solved, self.squares):
            table.update({key: as_ratio(old.at(values)) for key, old in table.items()})
        self.solved[name] = value
        self.__dict__.pop("generic", None)  # the cached inputs are out of date
        if not all(self.generic.curve.singular_factors()):
            raise InputError("it makes the curve singular")

    def is_constant(self, value: Element) -> bool:
        return as_ratio(value).variables() <= {*self.kind.constants, *self.extras}

    def depends_on_points(self, value: Ratio) -> bool:
        return any(name in value.variables() for pair in self.coordinates for name in pair)

    def fixes_curve(self) -> bool:
        return all(name in self.solved or name in self.squares for name in self.kind.constants)

    @cached_property
    def generic(self) -> Instance:
        """The inputs as symbols."""
        return self.symbolic(lambda _, free: free)

    def symbolic(self, choose: Callable[[Curve, Sequence[Point]], Sequence[Point]]) -> Instance:
        """The same for points that are made from the free ones."""
        variables = {**self.field.variables, **self.solved}
        free = [(variables[x], variables[y]) for x, y in self.coordinates]
        return self._instance(variables, choose(self.kind.curve(self._constants(variables)), free))

    def reduce(self, value: Element) -> Ratio:
        """A normal form modulo the curve's equations and the assumed squares.

        Each step replaces a square by an equal value. So if the result is zero, `value` is zero for all points on the
        curve where it is defined.
        """
        variables = {**self.field.variables, **self.solved}
        curve = self.kind.curve(self._constants(variables))
        result = as_ratio(value)
        for x, y in self.coordinates:
            result = result.reduced(y, as_ratio(curve.y_squared(variables[x])))
        for name, square in reversed(self.squares.items()):
            result = result.reduced(name, square)
        return result

    def _constants(self, variables: Mapping[str, Element]) -> Constants:
        return self.kind.all_constants({name: variables[name] for name in self.kind.constants})

    def _instance(self, variables: Mapping[str, Element], free: Sequence[Point]) -> Instance:
        """The operands for these free points. Raises ZeroDivisionError if their coordinates cannot hold one."""
        constants = self._constants(variables)
        curve = self.kind.curve(constants)
        points = self.kind.law(curve, constants, free)
        values = {**constants, **{name: variables[name] for name in self.extras}}
        for operand in self.kind.inputs:
            coordinates = operand.system.coordinates(points[operand.point], constants)
            for scaled in operand.system.scaled_sets:
                scale = f"scale_{operand.names[scaled[-1]]}"
                if not variables[scale] or (scale in self.solved and not coordinates[scaled[-1]]):
                    raise ZeroDivisionError
                for index in scaled:
                    coordinates[index] *= variables[scale] ** operand.system.weight(index)
            values.update(zip(operand.names, coordinates, strict=True))
        if not self.kind.from_database:
            for operand in self.kind.outputs:
                operand.system.coordinates(points[operand.point], constants)  # raises if the system cannot hold it
        return Instance(curve, constants, points, values)

    def choose_curve(self, prime: int, rng: random.Random, *, complete: bool = False) -> dict[str, Residue] | None:
        """Values of the constants that meet the assumptions. `complete` asks for a curve that has complete laws."""
        for _ in range(ATTEMPTS):
            chosen = {name: Residue(rng.randrange(1, prime), prime) for name in (*self.kind.constants, *self.extras)}
            try:
                for name, square in self.squares.items():
                    chosen[name] = _root(square.at(chosen))
                for name in self.kind.constants:
                    if name in self.solved:
                        chosen[name] = as_residue(self.solved[name].at(chosen))
                constants = self._constants(chosen)
            except ZeroDivisionError:
                continue
            curve = self.kind.curve(constants)
            if all(curve.singular_factors()) and (not complete or curve.is_complete()):
                return chosen
        return None

    def points_above(self, chosen: Mapping[str, Residue], x: Residue) -> list[Point]:
        """The points of the chosen curve that have this x."""
        try:
            y = _root(self.kind.curve(self._constants(chosen)).y_squared(x))
        except ZeroDivisionError:
            return []
        return [(x, y), (x, -y)] if y else [(x, y)]

    def place(self, chosen: Mapping[str, Residue], free: Sequence[Point], rng: random.Random) -> Instance | None:
        """The inputs for these points, at random scales. None if the assumptions or the systems rule them out."""
        prime = next(iter(chosen.values())).prime
        variables: dict[str, Element] = {name: Residue(rng.randrange(1, prime), prime) for name in self.scales}
        variables.update(chosen)
        for pair, point in zip(self.coordinates, free, strict=True):
            variables.update(zip(pair, point or (), strict=False))
        try:
            variables.update({name: value.at(variables) for name, value in self.solved.items()})
            instance = self._instance(variables, free)
            # At infinity Z is 0 at any scale, so an assumption such as Z1 = Z2 must be checked on the values.
            doubtful = self.equations if None in instance.points.values() else self.relations
            sides = [each.run(instance.values, lambda n: Residue(n, prime)) for each in doubtful]
        except (ZeroDivisionError, KeyError):  # KeyError: an assumption needs the x or y of the point at infinity
            return None
        return None if any(each["left"] - each["right"] for each in sides) else instance

    def samples(self, prime: int, rng: random.Random) -> Iterator[Instance]:
        """A few random inputs on random curves."""
        for _ in range(4 if prime > 2**64 else 16):
            chosen = self.choose_curve(prime, rng)
            if chosen is None:
                return
            free: list[Point] = []
            for _ in range(ATTEMPTS * self.kind.free_points):
                if len(free) == self.kind.free_points:
                    break
                if above := self.points_above(chosen, Residue(rng.randrange(prime), prime)):
                    free.append(rng.choice(above))
            if len(free) == self.kind.free_points and (instance := self.place(chosen, free, rng)):
                yield instance


def _parse(text: str) -> FormulaProgram:
    try:
        equation = parse_equation(text)
        equation.check_limits()
    except InputError as error:
        raise InputError(f"assumption {text[:80]}: {str(error).removeprefix('line 1: ')}") from None
    return equation


def _rank(equation: FormulaProgram, known: Collection[str], kind: FormulaKind) -> tuple[int, int]:
    """Among those with as many unknown names, one such as Z2 = 1 goes before one that relates several inputs."""
    names = equation.inputs().keys()
    return len(names - set(known)), len(names & set(kind.input_names()))


def _subject(equation: FormulaProgram) -> str:
    """The left side, if it is a bare name."""
    return equation.steps[equation.results["left"]].name


def _root(value: Element) -> Residue:
    """A square root. A non-square raises ZeroDivisionError, which callers take to mean that they must draw again."""
    root = as_residue(value).root()
    if root is None:
        raise ZeroDivisionError
    return root
