"""A kernel for a formula of the user's own: what is refused, and how its file records it."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from ..errors import GeneratorError
from ..formulas.check import Laws, check
from ..formulas.graph import LAWLESS, MOST_OPERANDS, ClaimedLaw, Formula, TracedStep
from ..formulas.operands import LONE
from ..formulas.roots import square_root
from ..formulas.shipped_kinds import SHIPPED_KINDS, check_as_shipped
from ..ir.captions import as_plain_line
from ..ir.program import Export, formulas_of
from ..lowering.kernel import Unit
from ..lowering.stages import own_routine

_STAGED = "custom-steps"  # the kind that its file gets, if it is more than one block
_MOST_STEPS = 1000  # as written
_MOST_OPERATIONS = 30_000  # with each loop's body counted once
_MOST_IN_ALL_ROUNDS = 200_000  # the audit follows every round
_HEADER_WORD = re.compile(r"\s*(kind|law|curve|input|output|assume|claim):")  # these open lines that the audit reads


def _operations(formula: Formula, prime: int, *, every_round: bool) -> int:
    """About how many routines a kernel calls."""
    rounds, total = [1], 0
    for step in formula.steps:
        if step.op == "repeat":
            rounds.append(rounds[-1] * step.times if every_round else 1)
        elif step.op == "end":
            rounds.pop()
        elif step.op == "sqrt_ratio":
            total += rounds[-1] * _operations(square_root(prime), prime, every_round=True)
        else:
            sizes = {"power": 2 * step.times.bit_length(), "inverse": prime.bit_length(), "square": step.times}
            total += rounds[-1] * sizes.get(step.op, 1 + sum(map(str.isdigit, step.args)))
    return total


def _with_law(formula: Formula, laws: Laws) -> Formula:
    """A law that the generator does not know is the audit's to prove. The code is then that of a custom formula."""
    systems = {each.system for each in (*formula.inputs, *formula.outputs)}
    is_known = formula.kind in (*laws.statements, *SHIPPED_KINDS) and "extended" not in systems
    if formula.kind == LAWLESS or (is_known and not formula.law):
        return formula
    return replace(formula, kind=LAWLESS, law=formula.law or ClaimedLaw(formula.kind, "", ()))


def own_kernels(formulas: Sequence[Formula], laws: Laws) -> list[Formula]:
    """As their files have them. A formula that is only called gets a kernel too, if it asks for constant time."""
    for formula in formulas:
        if not isinstance(formula, Formula):
            raise GeneratorError(f'{formula!r:.60} is not a formula; put @formula("{LAWLESS}") above its function')
    called = dict.fromkeys(it for each in formulas for it in each.callees if it.constant_time and it not in formulas)
    return [_as_recorded(each, laws) for each in (*called, *formulas)]


def check_custom(formula: Formula, laws: Laws, prime: int) -> None:
    """Refuses what no backend can compile, and what differs from the law of its kind."""
    with _pointing_at(formula):
        _check(formula, laws, prime)


@contextmanager
def _pointing_at(formula: Formula) -> Iterator[None]:
    try:
        yield
    except GeneratorError as error:
        error.args = (f"{error} ({formula.origin})" if formula.origin else str(error),)
        raise


def _check(formula: Formula, laws: Laws, prime: int) -> None:
    name, operands = formula.name, len(formula.inputs) + len(formula.outputs)
    if not re.fullmatch(r"[a-z][a-z0-9_]*", name, re.ASCII):
        raise GeneratorError(f"formula {name!r} cannot name a kernel; give lower-case letters, digits and underscores")
    if formula.law and not formula.law.kind.strip():
        raise GeneratorError(f"formula {name} has the unknown kind ''; give {LAWLESS}, or one of the audit's")
    if formula.law and formula.law.kind == LAWLESS:
        raise GeneratorError(f"formula {name} has a curve or an assumption, but no law; give a kind that has one")
    if operands > MOST_OPERANDS:
        raise GeneratorError(f"formula {name} has {operands} operands; group them into at most {MOST_OPERANDS}")
    _check_c_names(formula)
    has_law = formula.kind not in (LAWLESS, _STAGED)
    if has_law and not formula.is_plain:
        raise GeneratorError(f"formula {name} is more than polynomials, so no law fits it; give the kind {LAWLESS}")
    if has_law and any(step.times != 1 for step in formula.steps):
        raise GeneratorError(f"formula {name} has a run of squarings in one step; call square() once for each")
    if formula.kind == _STAGED:
        _check_length(formula, prime)
    if any(step.op in ("permute", "blend") for step in formula.steps):
        raise GeneratorError(f"formula {name} has permute() or blend(), but its lanes are independent; use a Mask")
    if has_law and not check(formula, laws):
        check_as_shipped(formula, prime)


def _check_length(formula: Formula, prime: int) -> None:
    too_long = f"formula {formula.name} is past the limit of"
    if len(formula.steps) > _MOST_STEPS:
        raise GeneratorError(f"{too_long} {_MOST_STEPS} steps; write a loop with repeat()")
    if _operations(formula, prime, every_round=False) > _MOST_OPERATIONS:
        raise GeneratorError(f"{too_long} {_MOST_OPERATIONS} field operations; write a loop with repeat()")
    if _operations(formula, prime, every_round=True) > _MOST_IN_ALL_ROUNDS:
        raise GeneratorError(f"{too_long} {_MOST_IN_ALL_ROUNDS} steps in all its rounds, which the audit must follow")


def _check_c_names(formula: Formula) -> None:
    sides = {"inputs": formula.inputs, "outputs": formula.outputs}
    groups = [(what, [each.title for each in side]) for what, side in sides.items()]
    groups += [("fields", each.members) for each in (*formula.inputs, *formula.outputs) if each.system not in LONE]
    for what, names in groups:
        for name, count in Counter(names).items():
            if count > 1:
                raise GeneratorError(
                    f"formula {formula.name} has two {what} that C calls {name}; give one another name"
                )


def _as_recorded(formula: Formula, laws: Laws) -> Formula:
    """A run of squarings is a power, and no line of its text may pass for part of the header."""
    lines = map(as_plain_line, formula.doc.splitlines())
    doc = "\n".join(f"- {line}" if _HEADER_WORD.match(line) else line for line in lines)
    formula = replace(_with_law(formula, laws), doc=doc)
    if formula.kind != LAWLESS or formula.is_one_block:
        return formula

    def recorded(step: TracedStep) -> TracedStep:
        if step.callee:
            return replace(step, callee=_as_recorded(step.callee, laws))
        return replace(step, op="power", times=2**step.times) if step.op == "square" and step.times > 1 else step

    return replace(formula, kind=_STAGED, steps=tuple(map(recorded, formula.steps)))


def custom_export(unit: Unit, family: str, formula: Formula, others: Sequence[Export]) -> Export:
    taken = formulas_of(others)
    for each in (*formula.callees, formula):
        with _pointing_at(each):
            is_repeated = each is formula and any(each.name == other.name for other in others if each.name in taken)
            if taken.setdefault(each.name, each) != each or is_repeated:
                raise GeneratorError(f"formula {each.name} has the name of another formula; give it another")
            _check_constants(each, unit.field.constants)
    with _pointing_at(formula):
        return Export(family, formula.name, unit.routine(own_routine(formula)), public=True)


def _check_constants(formula: Formula, names: Collection[str]) -> None:
    for constant in formula.constants:
        if not re.fullmatch("[0-9]+", constant) and constant not in names:
            known = ", ".join(["a number", *names])
            raise GeneratorError(f"formula {formula.name} uses the unknown constant {constant!r}; give {known}")
