"""Proves a formula against its kind's law, or refutes it with numbers.

The formula runs on symbolic inputs. Its outputs must be proportional to the law's, so each of their cross products must
reduce to zero modulo the curve's equations. This is exact algebra over the integers. Numbers serve only to give a
counterexample, and to show that the outputs are not all zero, which would be proportional to anything.
"""

import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import combinations
from typing import NamedTuple

from ..errors import InputError, ProofError, require
from .curves import P25519, Quartic
from .fields import Element
from .kinds import FormulaKind, Operand
from .program import FormulaProgram, TooLargeError
from .setting import Instance, Setting

LARGE_PRIMES = (P25519, 2**127 - 1, 2**130 - 5, 2**89 - 1, 2**107 - 1, 2**255 - 31, 2**255 - 735, 2**255 - 765)
READABLE_PRIMES = (101, 109, 1009, 10009)


@dataclass(frozen=True)
class Discrepancy:
    """What is wrong with the outputs for one input. The result is `undefined` if it is no point, such as 0 : 0."""

    outputs: tuple[str, ...]
    detail: str
    undefined: bool = False


class WrongFormulaError(ProofError):
    def __init__(self, fault: Discrepancy, instance: Instance, kind: FormulaKind, prime: int) -> None:
        names = [*instance.constants, *(name for name in instance.values if name not in instance.constants)]
        self.fault = fault
        self.prime = prime
        self.points = {name: point and [int(str(each)) for each in point] for name, point in instance.points.items()}
        self.inputs = {name: int(str(instance.values[name])) for name in names}
        shown = "2^255-19" if prime == P25519 else prime
        inputs = kind.input_names()
        constants = ", ".join(f"{name} = {value}" for name, value in self.inputs.items() if name not in inputs)
        coordinates = ", ".join(f"{name} = {value}" for name, value in self.inputs.items() if name in inputs)
        verb = "is" if len(fault.outputs) == 1 else "are"
        super().__init__(
            f"{', '.join(fault.outputs)} {verb} wrong\n"
            f"counterexample modulo {shown}, with {constants}:\n  {coordinates}\n  {fault.detail}"
        )


def check_names(program: FormulaProgram, setting: Setting) -> None:
    """The formula must read only names that the setting gives, and set every output."""
    known = list(setting.generic.values)
    for name, line in program.inputs().items():
        if name not in known:
            close = get_close_matches(name, known, 1)
            hint = f"did you mean {close[0]}?" if close else f"define it with --assume {name}=…, or set it first."
            hint += " --names maps the kind's names to the file's."
            raise InputError(f"line {line}: unknown name {name}; {hint} The inputs are {' '.join(known)}")
    if missing := [name for name in setting.kind.output_names() if name not in {*program.results, *known}]:
        line = max((step.line for step in program.steps), default=1)
        alike = [name for name in program.results if name.replace("_", "").upper() in missing]
        hint = f"it sets {alike[0]}, but " if alike else ""
        raise InputError(f"line {line}: {hint}the formula ends without setting the output {', '.join(missing)}")


def _run(program: FormulaProgram, instance: Instance) -> dict[str, Element]:
    return program.run(instance.values, next(iter(instance.constants.values())).number)


class _Output(NamedTuple):
    operand: Operand
    got: list[Element]  # its coordinates by the formula
    right: list[Element]  # and by the law, at scale 1


def _outputs(kind: FormulaKind, instance: Instance, results: Mapping[str, Element]) -> Iterator[_Output]:
    for operand in kind.outputs:
        right = operand.system.coordinates(instance.points[operand.point], instance.constants)
        yield _Output(operand, [results[name] for name in operand.names], right)


def find_fault(program: FormulaProgram, kind: FormulaKind, instance: Instance) -> Discrepancy | None:
    """Runs the formula on numbers. None if its outputs are the right points."""
    try:
        results = _run(program, instance)
    except ZeroDivisionError:
        return Discrepancy(tuple(kind.output_names()), "the formula divides by zero", undefined=True)
    try:
        faults = [fault for output in _outputs(kind, instance, results) for fault in _faults(*output)]
    except ZeroDivisionError:
        return Discrepancy(tuple(kind.output_names()), "these coordinates cannot hold the result", undefined=True)
    if not faults:
        return None
    outputs = tuple(name for fault in faults for name in fault.outputs)
    return Discrepancy(outputs, "; ".join(fault.detail for fault in faults), all(fault.undefined for fault in faults))


def _faults(operand: Operand, got: list[Element], right: list[Element]) -> Iterator[Discrepancy]:
    """Compares one output with the right point. Most of this only chooses which coordinates to blame."""
    names, system = operand.names, operand.system
    if not operand.system.scaled_sets:
        for name, value, wanted in zip(names, got, right, strict=True):
            if value - wanted:
                yield Discrepancy((name,), f"{name} = {value}, but should be {wanted}")
    for scaled in operand.system.scaled_sets:
        *others, last = scaled
        if not any(got[index] for index in scaled):
            zeros = tuple(names[index] for index in sorted(scaled))
            yield Discrepancy(zeros, f"{' = '.join(zeros)} = 0, which is no point", undefined=True)
            continue
        crossed = [(i, j) for i, j in combinations(scaled, 2) if system.crossed(got, right, i, j)]
        if not crossed:
            continue
        if not got[last] or not right[last]:
            expected = " : ".join(str(right[index]) for index in sorted(scaled))
            found = " : ".join(str(got[index]) for index in sorted(scaled))
            yield Discrepancy((names[last],), f"the result is ({found}), but should be ({expected})")
            continue
        pairs = [(i, j) for i, j in crossed if j == system.partner(scaled, i)] or crossed
        wrong = [i for i, _ in pairs]
        detail = "; ".join(_mismatch(operand, got, right, i, j) for i, j in pairs)
        if len(others) == 1:
            wrong = list(scaled)  # a ratio of two cannot tell which is at fault
        elif all(j == last for _, j in crossed) and any(got[index] for index in others) and len(wrong) > 1:
            wrong = [last]  # the others agree among themselves
        yield Discrepancy(tuple(names[index] for index in wrong), detail)


def _mismatch(operand: Operand, got: list[Element], right: list[Element], i: int, j: int) -> str:
    m, n = operand.system.powers(i, j)
    shown = "/".join(f"{operand.names[at]}^{k}" if k > 1 else operand.names[at] for at, k in ((i, m), (j, n)))
    found, wanted = (each[i] ** m / each[j] ** n if each[j] else "infinite" for each in (got, right))
    return f"{shown} = {found}, but should be {wanted}"


def refute(program: FormulaProgram, setting: Setting, prime: int, readable: Sequence[int]) -> bool:
    """Tries random inputs modulo a prime, and returns whether one of them gave a right result.

    It raises a counterexample if one gives a wrong point, or if all give no point. It prefers the same fault modulo one
    of the `readable` primes, whose numbers are short.
    """
    rng = random.Random(prime)
    trials = [(find_fault(program, setting.kind, instance), instance) for instance in setting.samples(prime, rng)]
    faults = [(fault, instance) for fault, instance in trials if fault]
    wrong = [(fault, instance) for fault, instance in faults if not fault.undefined]
    if not trials or (not wrong and len(faults) < len(trials)):
        return bool(trials)
    fault, instance = (wrong or faults)[0]
    for small in readable:
        for smaller in setting.samples(small, rng):
            again = find_fault(program, setting.kind, smaller)
            if again and (again.outputs, again.undefined) == (fault.outputs, fault.undefined):
                raise WrongFormulaError(again, smaller, setting.kind, small)
    raise WrongFormulaError(fault, instance, setting.kind, prime)


def _differences(program: FormulaProgram, setting: Setting) -> Iterator[Element]:
    """Rational functions that are all zero on the curve just if the outputs are proportional to the right ones."""
    instance = setting.generic
    for operand, got, right in _outputs(setting.kind, instance, _run(program, instance)):
        if not operand.system.scaled_sets:
            yield from (value - wanted for value, wanted in zip(got, right, strict=True))
        system = operand.system
        got, right = [*map(setting.reduce, got)], [*map(setting.reduce, right)]
        for scaled in system.scaled_sets:
            yield from (system.crossed(got, right, index, system.partner(scaled, index)) for index in scaled[:-1])


def prove(program: FormulaProgram, setting: Setting, prime: int | None = None) -> bool:
    """Proves the formula, or raises. Returns True if it holds over the integers, and False if only modulo the prime.

    Where no prime is given, that is 2^255-19, and False is possible only if the assumptions fix the curve. One input
    with a right result shows that neither the result nor any divisor is identically zero modulo the prime that was
    tried.
    """
    check_names(program, setting)
    program.check_limits()
    primes, readable = ((prime,), ()) if prime else (LARGE_PRIMES, READABLE_PRIMES)
    witness = next((each for each in primes if refute(program, setting, each, readable)), None)
    if witness is None:
        raise InputError("found no curve that meets the assumptions")
    try:
        remainders = [setting.reduce(difference).numerator for difference in _differences(program, setting)]
    except TooLargeError as error:
        raise InputError(f"line {program.steps[-1].line}: {error}") from None
    if not any(remainders):
        return True
    modular = all(coefficient % witness == 0 for remainder in remainders for coefficient in remainder.values())
    if modular and (prime or (witness == P25519 and setting.fixes_curve())):
        return False
    for each in primes:
        refute(program, setting, each, readable)
    raise ProofError("the formula could not be proved, though no counterexample was found")


def prove_for_kernels(program: FormulaProgram, setting: Setting, prime: int) -> None:
    """Proves a formula that is to run modulo this prime, which need not be one that `prove` tries.

    An identity over the integers holds modulo every prime. But if the prime divides all the outputs, they are no point
    at all, so one input must give a right result modulo this very prime.
    """
    require(prove(program, setting), "it is right only modulo 2^255-19, and must hold over the integers")
    if prime != P25519:
        require(refute(program, setting, prime, readable=()), "no curve over this prime meets its assumptions")


def fitting_setting(
    program: FormulaProgram, kind: FormulaKind, make: Callable[[FormulaKind], Setting], prime: int | None = None
) -> Setting:
    """The setting to prove a formula in.

    On a quartic, a formula may give the result plus N, which is the same element, if it always does. Random inputs
    choose between the two settings. A wrong choice can only make the proof fail.
    """
    own = make(kind)
    if kind.curve is not Quartic:
        return own
    check_names(program, own)
    program.check_limits()
    twin = make(kind.with_twin())
    trials = twin.samples(prime or P25519, random.Random(0))
    return twin if any(not find_fault(program, twin.kind, each) for each in trials) else own
