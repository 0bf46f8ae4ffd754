"""`edlanes audit --formula` and `--template`."""

from collections.abc import Mapping, Sequence
from functools import partial
from importlib.resources import files
from pathlib import Path
from typing import Any

from ..errors import InputError, ProofError, printable, require
from . import database, kinds
from .by_cases import Case, WrongCaseError, needs_cases, prove_by_cases
from .census import Census, refute_on_tiny_curves, take_census
from .curves import P25519, Quartic, Weierstrass
from .exceptions import SEEMED_COMPLETE, Exceptions, find_exceptions
from .grammar import assumptions_in, parse, read_text
from .kinds import FormulaKind
from .named_curves import Pinned, pin
from .program import FormulaProgram
from .prove import READABLE_PRIMES, WrongFormulaError, check_names, fitting_setting, prove, refute
from .setting import Setting

KINDS = kinds.KINDS | database.KINDS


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


def _scope(setting: Setting, pinned: Pinned | None, *, any_field: bool) -> str:
    """The curves on which the formula was proved, in words."""
    if pinned:
        return f"on {pinned.name}" + ("" if any_field else ", modulo its prime only")
    scope = "on the assumed curve" if setting.fixes_curve() else "on every curve"
    has_a_minus_one = "a" in setting.solved and not (setting.solved["a"] + 1)
    if setting.kind.assumptions:
        scope += f" with {' and '.join(setting.kind.assumptions)}"
    elif has_a_minus_one and setting.kind.curve is not Quartic and not setting.fixes_curve():
        scope += " with a = -1"
    return scope + ("" if any_field else ", modulo 2^255-19 only")


def _refuted(error: WrongFormulaError) -> dict[str, object]:
    return {
        "result": "wrong",
        "reason": str(error),
        "wrong_outputs": list(error.fault.outputs),
        "counterexample": {"prime": str(error.prime), **{name: str(value) for name, value in error.inputs.items()}},
        "points": {name: point and list(map(str, point)) for name, point in error.points.items()},
    }


def _at_once(program: FormulaProgram, setting: Setting, pinned: Pinned | None) -> dict[str, object]:
    prime = pinned.prime if pinned else None
    any_field = prove(program, setting, prime)
    exceptions = find_exceptions(program, setting, any_field=any_field, prime=prime or P25519)
    return {
        "scope": _scope(setting, pinned, any_field=any_field),
        "complete": not exceptions.conditions,
        "exceptions": exceptions.summary(),
        "cases": exceptions.census.words(),
        "tiny_curves": exceptions.confirmation(),
    }


def _completeness(cases: Sequence[Case], setting: Setting) -> tuple[bool, str]:
    if failing := [each.name for each in cases if not each.is_defined_in_odd_order]:
        return False, f"not complete: it may give no point where {'; or where '.join(failing)}"
    is_everywhere = all(each.is_defined for each in cases) and issubclass(setting.kind.curve, Weierstrass)
    return True, "complete" if is_everywhere else f"complete {setting.kind.curve.COMPLETE}"


def _by_cases(program: FormulaProgram, setting: Setting, pinned: Pinned | None) -> dict[str, object]:
    """The tiny curves give a wrong case its counterexample, and cross-check a proof over the rationals."""
    check_names(program, setting)
    program.check_limits()
    is_edwards = not issubclass(setting.kind.curve, Weierstrass)
    try:
        cases = prove_by_cases(program, setting, pinned.prime if pinned else None)
    except WrongCaseError:
        refute(program, setting, pinned.prime if pinned else P25519, () if pinned else READABLE_PRIMES)
        if not pinned:
            refute_on_tiny_curves(program, setting, complete=is_edwards)
        raise
    complete, summary = _completeness(cases, setting)
    census = Census() if pinned else take_census(program, setting, complete=is_edwards)
    undefined = census.undefined if summary == "complete" or is_edwards else census.undefined_in_odd_order
    require(not complete or not undefined, SEEMED_COMPLETE)
    primes = "" if pinned else ", modulo all but finitely many primes"
    return {
        "scope": _scope(setting, pinned, any_field=not pinned) + primes,
        "proved_cases": [each.name for each in cases],
        "complete": complete,
        "exceptions": summary,
        "cases": census.words(),
        "tiny_curves": "none were run" if pinned else Exceptions([], census).confirmation(),
    }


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
        proof = (_by_cases if needs_cases(program, setting) else _at_once)(program, setting, pinned)
    except WrongFormulaError as error:
        return verdict | _refuted(error)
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


def describe(verdict: Mapping[str, Any]) -> str:
    """A verdict, for the terminal."""
    return "\n".join(map(printable, _lines(verdict)))


def _lines(verdict: Mapping[str, Any]) -> list[str]:
    warnings = [f"warning: {each}" for each in verdict["warnings"]]
    if verdict["result"] != "proved":
        return [*f"{verdict['result']}: {verdict['reason']}".split("\n"), *warnings]
    given = f", given {', '.join(verdict['assumptions'])}" if verdict["assumptions"] else ""
    lines = [f"proved: {verdict['kind']}, {verdict['scope']}{given}", f"outputs: {' '.join(verdict['outputs'])}"]
    lines += [f"not checked: {name}, which is never set" for name in verdict["unset_outputs"]]
    lines += [*warnings, f"cost: {verdict['cost']}"]
    lines += [f"proved where {each}" for each in verdict.get("proved_cases", ())]
    cases, tiny = "; ".join(verdict["cases"]), verdict["tiny_curves"].partition(". Undefined")[0]
    if verdict["complete"]:
        elsewhere = f"; on others, {cases}" if cases else ""
        lines.append(f"exceptional cases: {verdict['exceptions']}{elsewhere}")
    elif "proved_cases" in verdict:
        lines += [verdict["exceptions"], *([f"exceptional cases: {cases}"] if cases else [])]
    else:
        lines.append(f"exceptional cases: {cases or 'none was found on a tiny curve'}")
        lines.append(f"in coordinates: {verdict['exceptions']}")
    return [*lines, f"tiny curves: {tiny}"]
