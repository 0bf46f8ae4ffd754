"""A kernel for a formula of the user's own: a pointer for each operand, the outputs first, and one block if it fits."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from ..errors import GeneratorError
from ..formulas.check import Laws, check
from ..formulas.graph import Formula, Operand
from ..formulas.operands import LONE
from ..formulas.roots import square_root
from ..formulas.shipped_kinds import SHIPPED_KINDS, check_as_shipped
from ..ir.captions import as_plain_line
from ..ir.memory import Struct, Type
from ..ir.program import Export, formulas_of
from ..lowering.blocks import fuse
from ..lowering.kernel import Kernel, Unit
from ..lowering.stages import apply_in_stages

_MOST_OPERANDS = 6  # all go in registers
_LABEL_START = "own_"  # so that its routine never has the label of one of edlanes's
_LAWLESS = "custom"
_STAGED = "custom-steps"  # the kind that its file gets, if it is more than one block
_MOST_DEGREE, _MOST_MASKS = 1024, 4  # of a block that the audit proves
_MOST_STEPS, _MOST_OPERATIONS = 1000, 30_000  # as written, and as run
_HEADER_WORD = re.compile(r"\s*(kind|input|output|assume|claim):")  # these open the lines that the audit reads


def _degree(formula: Formula) -> int:
    degrees = dict.fromkeys([*formula.input_names, *(name for name in formula.constants if not name.isdigit())], 1)
    for step in formula.steps:
        args = [degrees.get(name, 0) for name in step.args]
        degrees[step.target] = (
            2 * args[0] if step.op == "square" else (sum if step.op in ("mul", "select") else max)(args)
        )
    return max(degrees.values(), default=0)


def is_staged(formula: Formula) -> bool:
    if not formula.is_plain or any(step.times != 1 for step in formula.steps):
        return True
    return _degree(formula) > _MOST_DEGREE or sum(each.system == "mask" for each in formula.inputs) > _MOST_MASKS


def _operations(formula: Formula, prime: int) -> int:
    """About how many field operations a call makes."""
    rounds, total = [1], 0
    for step in formula.steps:
        if step.op in ("repeat", "end"):
            rounds = [*rounds, rounds[-1] * step.times] if step.op == "repeat" else rounds[:-1]
        elif step.op == "sqrt_ratio":
            total += rounds[-1] * _operations(square_root(prime), prime)
        else:
            sizes = {"power": 2 * step.times.bit_length(), "inverse": prime.bit_length(), "square": step.times}
            total += rounds[-1] * sizes.get(step.op, 1 + sum(map(str.isdigit, step.args)))
    return total


def check_custom(formula: Formula, laws: Laws, prime: int) -> None:
    """Refuses what no backend can compile, and what differs from the law of its kind."""
    if not isinstance(formula, Formula):
        raise GeneratorError(f'{formula!r:.60} is not a formula; put @formula("{_LAWLESS}") above its function')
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
    if formula.kind not in (_LAWLESS, *laws.statements, *SHIPPED_KINDS):
        kinds = ", ".join([*laws.statements, *SHIPPED_KINDS])
        raise GeneratorError(
            f"formula {name} has the unknown kind {formula.kind!r}; give {_LAWLESS}, or one with a law: {kinds}"
        )
    if operands > _MOST_OPERANDS:
        raise GeneratorError(f"formula {name} has {operands} operands; group them into at most {_MOST_OPERANDS}")
    _check_c_names(formula)
    if not formula.is_plain and formula.kind != _LAWLESS:
        raise GeneratorError(f"formula {name} is more than polynomials, so no law fits it; give the kind {_LAWLESS}")
    if formula.kind != _LAWLESS and any(step.times != 1 for step in formula.steps):
        raise GeneratorError(f"formula {name} has a run of squarings in one step; call square() once for each")
    if formula.kind == _LAWLESS and is_staged(formula):
        if len(formula.steps) > _MOST_STEPS:
            raise GeneratorError(f"formula {name} is past the limit of {_MOST_STEPS} steps; write a loop with repeat()")
        if _operations(formula, prime) > _MOST_OPERATIONS:
            raise GeneratorError(f"formula {name} is past the limit of {_MOST_OPERATIONS} field operations a call")
    if any(step.op in ("permute", "blend") for step in formula.steps):
        raise GeneratorError(f"formula {name} has permute() or blend(), but its lanes are independent; use a Mask")
    if not check(formula, laws) and formula.kind != _LAWLESS:
        check_as_shipped(formula, prime)


def _name(operand: Operand) -> str:
    return operand.names[0] if operand.system in LONE else f"point{operand.names[0][-1]}"


def _members(point: Operand) -> list[str]:
    return [name[:-1].lower() for name in point.names]  # without the point's number


def _check_c_names(formula: Formula) -> None:
    groups = [("inputs", [*map(_name, formula.inputs)]), ("outputs", [*map(_name, formula.outputs)])]
    groups += [("fields", _members(each)) for each in (*formula.inputs, *formula.outputs) if each.system not in LONE]
    for what, names in groups:
        for name, count in Counter(names).items():
            if count > 1:
                raise GeneratorError(
                    f"formula {formula.name} has two {what} that C calls {name}; give one another name"
                )


def _type(k: Kernel, operand: Operand) -> Type:
    lone: dict[str, Type] = {"mask": k.types.vector, "element": k.types.element, "bytes": k.types.encodings}
    if operand.system in lone:
        return lone[operand.system]
    members = tuple((name, k.types.element) for name in _members(operand))
    return Struct(operand.system.replace("-", "_"), members)


def as_recorded(formula: Formula) -> Formula:
    """As its file has it. A run of squarings is a power, and no line of its text may pass for part of the header."""
    lines = map(as_plain_line, formula.doc.splitlines())
    formula = replace(formula, doc="\n".join(f"- {line}" if _HEADER_WORD.match(line) else line for line in lines))
    if formula.kind != _LAWLESS or not is_staged(formula):
        return formula
    runs = {
        step: replace(step, op="power", times=2**step.times)
        for step in formula.steps
        if step.op == "square" and step.times > 1
    }
    return replace(formula, kind=_STAGED, steps=tuple(runs.get(step, step) for step in formula.steps))


def custom_export(unit: Unit, family: str, formula: Formula, others: Sequence[Export]) -> Export:
    with _pointing_at(formula):
        return _export(unit, family, as_recorded(formula), others)


def _export(unit: Unit, family: str, formula: Formula, others: Sequence[Export]) -> Export:
    name = formula.name
    if name in formulas_of(others):
        raise GeneratorError(f"formula {name} has the name of another formula; give it another")
    for constant in formula.constants:
        if not re.fullmatch("[0-9]+", constant) and constant not in unit.field.constants:
            known = ", ".join(["a number", *unit.field.constants])
            raise GeneratorError(f"formula {name} uses the unknown constant {constant!r}; give {known}")

    def define(k: Kernel) -> None:
        outputs = [k.output(f"out_{_name(each)}", _type(k, each)) for each in formula.outputs]
        inputs = [k.input(f"in_{_name(each)}", _type(k, each)) for each in formula.inputs]
        (apply_in_stages if formula.kind == _STAGED else fuse)(k, formula, inputs, outputs)

    define.__name__, define.__doc__ = _LABEL_START + name, formula.doc
    return Export(family, formula.name, unit.routine(define), public=True)
