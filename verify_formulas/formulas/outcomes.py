"""Runs one way of proving a user's formula, and gives what came of it as the fields of a verdict."""

from collections.abc import Sequence

from ..errors import require
from .by_cases import Case, WrongCaseError, prove_by_cases
from .census import Census, refute_on_tiny_curves, take_census
from .curves import P25519, Quartic, Weierstrass
from .exceptions import SEEMED_COMPLETE, Exceptions, find_exceptions
from .named_curves import Pinned
from .program import FormulaProgram
from .prove import READABLE_PRIMES, WrongFormulaError, check_names, prove, refute
from .setting import Setting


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


def refuted(error: WrongFormulaError) -> dict[str, object]:
    return {
        "result": "wrong",
        "reason": str(error),
        "wrong_outputs": list(error.fault.outputs),
        "counterexample": {"prime": str(error.prime), **{name: str(value) for name, value in error.inputs.items()}},
        "points": {name: point and list(map(str, point)) for name, point in error.points.items()},
    }


def proved_at_once(program: FormulaProgram, setting: Setting, pinned: Pinned | None) -> dict[str, object]:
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


def proved_by_cases(program: FormulaProgram, setting: Setting, pinned: Pinned | None) -> dict[str, object]:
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
