"""From the cofactored equation to the exact one.

Let E = h·A + R - s·B be small, and let c ≡ h modulo the cofactor. E differs from R + c·A by multiples of B and of the
cofactor, which have odd order. So E is neutral just when R + c·A has odd order too.
"""

from ...ir.memory import Array, Ref
from ...lowering import field
from ...lowering.blocks import logic
from ...lowering.calls import apply, apply_chain
from ...lowering.kernel import Kernel, Variant, computes
from ..curve import points
from ..curve.codec import WAYS
from ..integers.digits import centred_digit, scalar_from
from .items import pack_type
from .verify import zero_tests


@computes("{point} = R + c·A, for A = {a}, R = {r} and the h of {pack}")
def torsion_point(k: Kernel) -> None:
    """point = R + c·A, for the c nearest zero that is congruent to h modulo the cofactor."""
    out = k.output("point", k.types.projective)
    a, r = (k.input(name, k.types.decoded) for name in "ar")
    h, half = scalar_from(k, "h", k.input("pack", pack_type(k))["scalars"][1]), k.curve.cofactor // 2
    table, step = k.local("table", Array(k.types.lane_entry, half + 1)), k.local("step", k.types.niels)
    digit, total = k.local("digit", k.types.vector), k.local("total", k.types.completed)
    with k.block("h modulo the cofactor") as block:
        block.store(digit, centred_digit(block.load(h[0]) ^ half, k.group.cofactor_bits, k.types.lane_entry.size))
    apply(k, k.formulas.to_niels, [a["affine"]], [step])
    points.fill_tables(k, points.Progression(table, a["affine"], step))
    apply(k, k.formulas.lift, [r["affine"]], [total])
    k.call(points.add_lane_entry, total, table[0], digit)
    apply(k, k.formulas.project, [total], [out])


def _try_root(k: Kernel, x: Ref, n: Ref, m: Ref, power: Ref) -> list[Ref]:
    """x = n·power, as in decoding. Gives the masks for m·x² = n and for m·x² = -n."""
    tests = k.local("tests", Array(k.types.element, 2))
    apply(k, k.group.decoding.decode_candidate, [n, m, power], [x, tests])
    return [field.facts_of(k, test)["zero"] for test in tests.parts()]


@computes("{odd} = whether each of {points} has odd order")
def in_subgroup(k: Kernel) -> None:
    """For two points a lane: whether each is in the subgroup that B generates. `formulas.subgroup` has the method."""
    masks, both = k.output("odd", Array(k.types.vector, WAYS)), k.input("points", Array(k.types.projective, WAYS))
    bases, powers = (k.local(name, Array(k.types.element, WAYS)) for name in ("bases", "powers"))
    one, root = k.local("one", k.types.element), k.local("root", k.types.element)
    formulas, chain = k.group.subgroup, k.group.decoding.root_power(k.field.radix.prime)
    assert formulas, "this group has no subgroup test"
    formulas.check_curve(k.group.edwards)
    ways = list(zip(masks.parts(), both.parts(), bases.parts(), powers.parts(), strict=True))

    k.call(Variant(field.constant, "1"), one)
    for _, point, base, _ in ways:
        apply(k, formulas.radicand, [point], [base])
    apply_chain(k, chain, bases, powers)
    for mask, point, base, power in ways:
        plus, minus = _try_root(k, root, base, one, power)
        logic(k, mask, "plus | minus", plus=plus, minus=minus)
        apply(k, k.group.decoding.decode_choose, [root, plus], [root])
        apply(k, formulas.pairing, [point, root], [base])
    apply_chain(k, chain, bases, powers)
    for mask, point, base, power in ways:
        quartic, _ = _try_root(k, root, one, base, power)  # base·power² = base^((p-1)/4)
        logic(k, mask, "double & quartic | neutral", double=mask, quartic=quartic, neutral=zero_tests(k, point)[0])
