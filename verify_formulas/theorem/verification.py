"""What decoding, encoding, the double-scalar multiplications and the verifiers must do.

A pack has as many signatures as there are lanes. Its members are the encodings of A and R, and the scalars S and h. All
that is said of a point holds in the lanes where the encodings are on the curve, as their flags tell.
"""

from collections.abc import Hashable, Sequence
from dataclasses import replace

from ..formulas.domain import Domain
from ..proofs import verdicts
from ..proofs.contracts import Call, Contract
from ..proofs.logic import Boolean
from ..proofs.members import DECODED, NUMBER, POINT, Members
from ..proofs.memory import Limbs, Mask
from ..proofs.points import BASE
from ..proofs.values import Value
from .batches import RATIO_PENDING, start
from .curve import ENCODINGS, MENDED, any_scalar, entries_of, orders, reduced
from .field import require_bytes
from .lanes import ZERO, Lane, alone, in_every_lane, in_lanes, require_equal
from .signing import last_projective, require_ratio

FLAGS = "on_curve canonical small_order"
A, R, S, H = range(4)  # the members of a pack
PAIR: Members = DECODED * 2
EXACT_METHODS = ("separate", "naf", "jsf")
_FINDINGS: Members = ("mask",) * 8  # the flags of A, those of R, and whether the judged point is neutral, and small


def flags_of(point: verdicts.Decoded) -> list[Boolean]:
    return [point.on_curve, point.canonical, point.small_order]


def require_decoded(got: Sequence[object], wanted: Sequence[Value | Boolean]) -> None:
    """Compares some `DECODED` points, member by member."""
    names = verdicts.Decoded._fields * (len(wanted) // len(DECODED))
    require_equal(got, wanted, " ".join(names))


def require_small_test(call: Call, point: Sequence[Limbs]) -> None:
    """The output "small" must tell whether the point is small. The curve must have a = -1."""
    x, y, *_ = point
    require_equal(call.after["small"], [verdicts.is_small(call.values, x.value, y.value)], "small")


def _encode(call: Call) -> None:
    """The bytes must hold y = Y/Z, with the parity of x = X/Z as their sign."""
    x, y, z = (each.value for each in call.before["point"])
    inverse = (z.plain() ** (call.layout.prime - 2)).plain()
    require_bytes(call, y * inverse, call.values.odd(x * inverse))


def _decode(call: Call) -> None:
    require_decoded(call.after["out"], call.decoded("bytes"))


def _dsm(lane: Lane) -> None:
    wanted = {BASE: lane.number("s"), lane.generator("a"): -lane.number("h")}
    lane.require_point(lane.form(lane.call.after["out"]), wanted, "s·B - h·A")


def require_double_multiple(lane: Lane, point: Sequence[Limbs], a: Hashable, says: str = "s·B - h·A") -> None:
    """The point must be S·B - h·A, for the scalars of the lane's item in the pack."""
    lane.require_point(lane.form(point), {BASE: lane.number("pack", S), a: -lane.number("pack", H)}, says)


def _start_difference(call: Call) -> None:
    """On the curve Z is not 0. Elsewhere it becomes 1 if it is, so that no item can spoil another's inverse."""
    require_equal(call.after["on_curve"], [call.decoded("a").on_curve], "on_curve")
    point = last_projective(call, "edwards-convert")
    x, y, z = (each.value for each in point)
    require_equal(call.after["pending"][:1], [x], "X")
    require_ratio(call, y, z)

    def check(lane: Lane) -> None:
        lane.require_point(lane.form(point), {BASE: lane.number("s"), "A": -lane.number("h")}, "s·B - h·A")

    in_lanes(call, check)


def _require_equation(lane: Lane, point: Sequence[Limbs], a: Hashable, r: Hashable) -> None:
    """The point that the kernel judges must be u·(S·B - h·A - R), for an odd u below l.

    The exact methods have u = 1. The `half` method takes u from the proposed split, so u is read off R's coefficient.
    The cofactor is a power of 2 and l is prime, so such a u is coprime to the number of points. Multiplying by it
    therefore keeps a point's order, and with that whether it is neutral or small.

    B's coefficient matters modulo l. A may have a part of small order, so its coefficient must be right modulo the
    cofactor too.
    """
    got, case = lane.expand(lane.form(point)), lane.case
    u = -got.get(r, ZERO)
    s, h = lane.number("pack", S), lane.number("pack", H)
    lane.require(got.keys() <= {BASE, a, r}, "the point that it judges has a term that is not in the equation")
    low, high = case.atoms.interval(u)
    lane.require(low >= 0 and high < lane.order and case.divides(2, u - 1), "R's factor may be even, or not below l")
    lane.require(case.divides(lane.order, got.get(BASE, ZERO) - u * s), "B's factor does not follow from S")
    excess = got.get(a, ZERO) + u * h
    for modulus in (lane.order, lane.call.layout.domain.cofactor):
        lane.require(case.divides(modulus, excess), "A's factor does not follow from h")


def _require_findings(call: Call, flags: Sequence[Boolean], a: Hashable = "A", r: Hashable = "R") -> None:
    """The findings must be these flags, and the two tests of the point that was classified last."""
    x, y, z = call.inputs_of("edwards-classify")
    neutral = verdicts.is_neutral(call.values, y, z)
    small = verdicts.is_small(call.values, x, y, call.layout.edwards.a)
    require_equal(call.after["findings"], [*flags, neutral, small], f"{FLAGS} {FLAGS} neutral small")
    in_lanes(call, lambda lane: _require_equation(lane, call.given_to("edwards-classify"), a, r))


def _verify(call: Call) -> None:
    _require_findings(call, flags_of(call.decoded("pack", A)) + flags_of(call.decoded("pack", R)))


def _verify_one(call: Call) -> None:
    """One decoding serves both points, since the lower lanes hold A and the upper lanes hold R in A's place."""
    _require_findings(call, flags_of(call.decoded("pack", A)) * 2)


def _verify_decoded(call: Call) -> None:
    flags = [each.truth for name in "ar" for each in call.before[name] if isinstance(each, Mask)]
    a, r = (call.arguments.generator(name, 0, 0) for name in "ar")
    _require_findings(call, flags, a, r)


def _verifier(domain: Domain, method: str) -> Contract:
    inputs: dict[str, Members] = {"pack": (*ENCODINGS, reduced(domain), reduced(domain))}
    says = "the findings of S·B - h·A - R, for S and h below l"
    if method == "half":
        inputs = {"pack": (*ENCODINGS, any_scalar(domain), reduced(domain)), "splits": entries_of(domain)}
        says = "the findings of S·B - h·A - R, for h below l and any proposed split"
    decodes = {"A": ("pack", A), "R": ("pack", R)}
    return Contract(says, {"findings": _FINDINGS}, inputs, _verify, decodes=decodes, lemmas=_lemmas(domain, method))


def _starting_difference(domain: Domain, method: str) -> Contract:
    says, scalar = "s·B - h·A, for s and h below l, with A's flag", (reduced(domain),)
    contract = start(says, RATIO_PENDING, _start_difference, _lemmas(domain, method), s=scalar, h=scalar, a=NUMBER)
    return replace(contract, outputs={**contract.outputs, "on_curve": ("mask",)}, decodes={"A": ("a", 0)})


def _lemmas(domain: Domain, method: str) -> tuple[str, ...]:
    return (orders(domain), MENDED) if method == "separate" else (orders(domain),)


def _proposing(domain: Domain, *hashes: str) -> Contract:
    return Contract(
        "writes only its proposals, which the verifiers check",
        {"splits": entries_of(domain) * len(hashes)},
        dict.fromkeys(hashes, (any_scalar(domain),)),
        complete=False,
    )


def contracts(domain: Domain) -> dict[str, Contract]:
    half = _verifier(domain, "half")
    return {
        "decode": Contract(
            "the point and its three flags", {"out": DECODED}, {"bytes": NUMBER}, _decode, decodes={"P": ("bytes", 0)}
        ),
        "encode": Contract("the canonical encoding", {"bytes": NUMBER}, {"point": POINT}, _encode),
        "dsm_separate": Contract(
            "s·B - h·A, for s and h below l",
            {"out": POINT},
            {"s": (reduced(domain),), "h": (reduced(domain),), "a": DECODED},
            in_every_lane(_dsm),
            lemmas=_lemmas(domain, "separate"),
        ),
        "split": _proposing(domain, "h"),
        "split_both": _proposing(domain, "h", "more"),
        "verify_half": half,
        **{f"verify_{method}": _verifier(domain, method) for method in EXACT_METHODS},
        **{f"start_difference_{method}": _starting_difference(domain, method) for method in EXACT_METHODS},
        "verify_decoded": replace(
            half, inputs={**half.inputs, "a": DECODED, "r": DECODED}, check=_verify_decoded, decodes={}
        ),
        "verify_one": alone(
            replace(half, check=_verify_one, decodes={"A R": ("pack", A)}),
            "A in the lower lanes, R in the upper, and the scalars in all",
        ),
    }
