"""From the bytes of one pack to the facts that the rules ask about."""

import itertools

from ...ir.memory import Array, Ref
from ...lowering import field
from ...lowering.blocks import logic
from ...lowering.calls import apply
from ...lowering.kernel import Kernel, computes
from ..curve import batch, codec, separate, sparse
from . import half
from .items import pack_type

DSMS = {"separate": separate.dsm_separate, "naf": sparse.dsm_naf, "jsf": sparse.dsm_jsf}


def zero_tests(k: Kernel, point: Ref) -> list[Ref]:
    """Masks: whether a projective point is neutral, and whether it is small."""
    tests = k.local("tests", Array(k.types.element, 2))
    apply(k, k.formulas.classify, [point], [tests])
    return [field.facts_of(k, test)["zero"] for test in tests.parts()]


@computes("{small} = whether {point} has small order")
def is_small(k: Kernel) -> None:
    """small = whether 8·point is neutral."""
    small = k.output("small", k.types.vector)
    logic(k, small, "zero", zero=zero_tests(k, k.input("point", k.types.projective))[1])


@computes("{findings} = the flags of {a} and {r}, and whether {difference} is neutral, or small")
def judge(k: Kernel) -> None:
    """Collects the findings, given A and R and a point that is neutral, or small, just when s·B - h·A - R is."""
    findings = k.output("findings", k.types.findings)
    points = {name: k.input(name, k.types.decoded) for name in "ar"}
    with k.block("findings"):
        for name, flag in itertools.product(points, k.scheme.point_findings):
            logic(k, findings[f"{name}_{flag}"], flag, **{flag: points[name][flag]})
    neutral, small = zero_tests(k, k.input("difference", k.types.projective))
    with k.block("findings"):
        logic(k, findings["neutral"], "zero", zero=neutral)
        logic(k, findings["small"], "zero", zero=small)


def _start(k: Kernel) -> tuple[Ref, Ref, Ref, Ref]:
    findings, pack = k.output("findings", k.types.findings), k.input("pack", pack_type(k))
    decoded = k.local("points", Array(k.types.decoded, 2))
    k.phase("decode")
    k.call(codec.decode_pair, decoded, pack["points"])
    return findings, pack["scalars"], decoded, k.local("difference", k.types.projective)


@computes("{findings} = the facts about A, R and s·B - h·A - R, from {pack}")
def verify(k: Kernel, method: str) -> None:
    """The findings for one signature a lane, through a double-scalar multiplication. h is below l."""
    findings, scalars, decoded, difference = _start(k)
    left, right = k.local("left", k.types.completed), k.local("right", k.types.completed)
    k.call(DSMS[method], difference, *scalars.parts(), decoded[0])
    apply(k, k.formulas.complete, [difference], [left])
    apply(k, k.formulas.lift, [decoded[1]["affine"]], [right])
    k.call(separate.subtract_point, difference, left, right)
    k.call(judge, findings, *decoded.parts(), difference)


@computes("{findings} = the facts about A, R and u·(s·B - h·A - R), from {pack} and {splits}")
def verify_half(k: Kernel) -> None:
    """The findings for one signature a lane, with half-size scalars. h is below l; `splits` may hold anything."""
    findings, scalars, decoded, difference = _start(k)
    k.call(half.half_sum, difference, *decoded.parts(), scalars, k.input("splits", k.types.splits))
    k.call(judge, findings, *decoded.parts(), difference)


@computes("{findings} = the facts about {a}, {r} and u·(s·B - h·A - R), from {pack} and {splits}")
def verify_decoded(k: Kernel) -> None:
    """verify_half, on points that are decoded already."""
    findings, scalars = k.output("findings", k.types.findings), k.input("pack", pack_type(k))["scalars"]
    proposals, difference = k.input("splits", k.types.splits), k.local("difference", k.types.projective)
    decoded = [k.input(name, k.types.decoded) for name in "ar"]
    k.call(half.half_sum, difference, *decoded, scalars, proposals)
    k.call(judge, findings, *decoded, difference)


@computes("{pending} = {s}·B - {h}·{a}, {on_curve} = whether {a} decodes, and {product} takes in its z")
def start_difference(k: Kernel, method: str) -> None:
    """Leaves s·B - h·A pending, for s and h below l. Only a point off the curve could make z zero."""
    (pending, product), on_curve = batch.pending_parameters(k), k.output("on_curve", k.types.vector)
    scalars = [k.input(name, k.types.scalars) for name in "sh"]
    decoded = k.local("point", k.types.decoded)
    k.call(codec.decode, decoded, k.input("a", k.types.encodings))
    k.call(DSMS[method], pending["point"], *scalars, decoded)
    k.call(batch.join_ratio, pending, product)
    logic(k, on_curve, "on_curve", on_curve=decoded["on_curve"])
