"""`edlanes audit --formula` and `--template`."""

from collections.abc import Sequence
from difflib import get_close_matches
from functools import partial
from importlib.resources import files
from pathlib import Path
from typing import Any

from ..errors import InputError, ProofError
from . import database, kinds
from .by_cases import needs_cases
from .grammar import assumptions_in, parse, read_text
from .kinds import FormulaKind
from .named_curves import pin
from .outcomes import proved_at_once, proved_by_cases, refuted
from .prove import WrongFormulaError, fitting_setting
from .setting import Setting

KINDS = kinds.KINDS | database.KINDS


def suggest_kind(name: str) -> str:
    """The start of a hint for a name that is no kind. It is empty if no kind is close."""
    return "".join(f"did you mean {close}? " for close in get_close_matches(name, KINDS, 1))


def template(kind: str) -> str:
    if kind in database.KINDS:
        return database.template(kind)
    return (files(__package__) / "templates" / f"{kind}.txt").read_text(encoding="utf-8")


def _name_maps(lists: Sequence[str], kind: FormulaKind) -> tuple[dict[str, str], dict[str, str]]:
    """Reads --names into two maps from the kind's names to the file's: of what is read, and of the outputs."""
    read, written = [*kind.input_names(), *kind.constants], kind.output_names()
    names: dict[str, str] = {}
    for pair in (pair for each in lists for pair in each.split(",") if pair.strip()):
        ours, _, theirs = map(str.strip, pair.partition("="))
        if ours not in (*read, *written) or not theirs or not theirs.isprintable():
            raise InputError(f"--names {pair}: give OURS=THEIRS, where OURS is one of {' '.join([*read, *written])}")
        if ours in names or (ours in read and any(names.get(other) == theirs for other in read)):
            raise InputError(f"--names {pair}: one of the two is given twice")
        names[ours] = theirs
    inputs, outputs = ({name: names[name] for name in side if name in names} for side in (read, written))
    return inputs, outputs


def check_text(
    text: str,
    kind_name: str,
    assumptions: Sequence[str],
    *,
    symbolic_a: bool = False,
    curve: str | None = None,
    names: Sequence[str] = (),
) -> dict[str, object]:
    """The verdict on a formula. Raises InputError if it is malformed."""
    kind = KINDS[kind_name]
    inputs, outputs = _name_maps(names, kind)
    program = parse(text)
    if kind_name.endswith("/diffadd") and not outputs and not program.results.keys() & kind.output_names():
        outputs = {name: f"{name[:-1]}5" for name in kind.output_names()}  # copies of the database differ in this
    program = program.renamed(inputs, outputs)
    if kind.may_leave_t_out and "T3" not in program.results:
        kind = kind.without_t()
    pinned = pin(curve, kind) if curve else None
    prime = pinned.prime if pinned else None
    assumptions = [*assumptions_in(text), *assumptions]
    assumptions += (f"{name} = {value}" for name, value in kind.implied if name in program.inputs())
    given = [*(pinned.assumptions() if pinned else ()), *assumptions]
    make = partial(Setting, assumptions=given, symbolic_a=symbolic_a, names=inputs)
    setting = fitting_setting(program, kind, make, prime)
    idle = program.idle([outputs.get(name, name) for name in kind.output_names()])
    warnings = [f"line {each.line}: no output depends on this value of {each.name}" for each in idle]
    verdict: dict[str, object] = {"kind": kind_name, "assumptions": assumptions, "warnings": warnings}
    try:
        proof = (proved_by_cases if needs_cases(program, setting) else proved_at_once)(program, setting, pinned)
    except WrongFormulaError as error:
        return verdict | refuted(error)
    except ProofError as error:
        return {**verdict, "result": "not proved", "reason": str(error)}
    twin = ", as the other point of the element" if setting.kind.outputs[0].point == kinds.TWIN else ""
    constants = [name for name, value in setting.generic.values.items() if setting.is_constant(value)]
    return {
        **verdict,
        "result": "proved",
        "outputs": kind.output_names(),
        "unset_outputs": [name for name in KINDS[kind_name].output_names() if name not in kind.output_names()],
        "unused": program.unused(kind.output_names()),
        "cost": program.cost(kind.output_names(), constants),
        **proof,
        "scope": f"{proof['scope']}{twin}",
    }


def check_file(path: Path, kind: str, assumptions: Sequence[str], **options: Any) -> dict[str, object]:
    """The options are those of `check_text`."""
    try:
        return check_text(read_text(path), kind, assumptions, **options)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
