"""A user's kernel whose file claims a law, of any kind that `audit --formula` proves."""

from collections.abc import Sequence

from ..errors import InputError, require
from .named_curves import least_residue, pin
from .shipped import Formula, Slot
from .user import KINDS, check_text, suggest_kind


def _coordinates(slots: Sequence[Slot]) -> list[str]:
    return [name for slot in slots if slot.is_point for name in slot.names]


def _pairs(kind: str, side: str, wanted: Sequence[str], given: Sequence[str]) -> list[str]:
    """Coordinates match by position."""
    if len(given) != len(wanted):
        found = " ".join(given) or "none"
        raise InputError(f"its kind, {kind}, {side} the coordinates {' '.join(wanted)}, and it {side} {found}")
    return [f"{ours}={theirs}" for ours, theirs in zip(wanted, given, strict=True)]


def prove_claimed_law(formula: Formula, prime: int) -> str:
    """Proves it modulo the folder's prime, or raises. Returns what the report says of it."""
    assert formula.law
    name, text, curve = formula.law
    if name not in KINDS:
        hint = suggest_kind(name)
        raise InputError(f"it has the unknown kind {name!r}; {hint}give custom, or one of `edlanes audit --kinds`")
    kind, curve = KINDS[name], curve or f"p = {prime}"
    require(pin(curve, kind).prime == prime, f"the curve {curve} has another prime than the kernels")
    require(_coordinates(formula.outputs) == formula.output_names, "it gives more than points, which no law fits")
    if kind.may_leave_t_out and len(formula.output_names) < len(kind.output_names()):
        kind = kind.without_t()
    names = _pairs(name, "takes", kind.input_names(), _coordinates(formula.inputs))
    names += _pairs(name, "gives", kind.output_names(), formula.output_names)
    constants = [
        "k = 2*d" if each == "k" else f"{each} = {least_residue(formula.constants[each], prime)}"
        for each in formula.named_constants
    ]
    verdict = check_text(text, name, constants, curve=curve, names=names)
    require(verdict["result"] == "proved", f"it differs from the law of its kind, {name}: {verdict.get('reason')}")
    require(verdict["outputs"] == kind.output_names(), "it sets other coordinates than it gives")
    assumed = verdict["assumptions"]
    assert isinstance(assumed, list)
    return "; ".join([str(verdict["scope"]), *(f"given {each}" for each in assumed), str(verdict["exceptions"])])
