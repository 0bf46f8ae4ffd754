"""Which formula fills each role, on an Edwards curve and on a double-odd one."""

from ..formulas import decoding, edwards, montgomery
from ..formulas.curve import Twist
from ..formulas.double_odd import points
from ..formulas.double_odd.curve import Shape
from ..formulas.double_odd.encoding import Codec
from .roles import UNFILLED, Decoding, Ladder, Points, Quartic


def edwards_points(twist: Twist) -> Points:
    twisted = edwards.twisted(twist)
    return Points(
        SIGNED=edwards.SIGNED,
        Affine=edwards.Affine,
        Projective=edwards.Projective,
        Completed=edwards.Completed,
        Prepared=edwards.Prepared,
        Cached=edwards.Cached,
        Niels=edwards.Niels,
        double=twisted.double,
        double_projective=twisted.double_projective,
        add=twisted.add,
        add_mixed=twisted.add_mixed,
        small_affine=twisted.small_affine,
        classify=twisted.classify,
        prepare=edwards.prepare,
        prepare_affine=edwards.prepare_affine,
        cache=edwards.cache,
        project=edwards.project,
        complete=edwards.complete,
        lift=edwards.lift,
        lift_niels=edwards.lift_niels,
        to_projective=edwards.to_projective,
        to_niels=edwards.to_niels,
        copy_prepared=edwards.copy_prepared,
        copy_niels=edwards.copy_niels,
        normalize_niels=edwards.normalize_niels,
        negate=edwards.negate,
        cache_negated=edwards.cache_negated,
        negate_affine_if=edwards.negate_affine_if,
        negate_cached_if=edwards.negate_cached_if,
        negate_niels_if=edwards.negate_niels_if,
        select_cached=edwards.select_cached,
        neutral=edwards.neutral,
        neutral_cached=edwards.neutral_cached,
        base_point=edwards.base_point,
    )


def edwards_decoding(twist: Twist) -> Decoding:
    twisted = decoding.twisted(twist)
    return Decoding(
        decode_ratio=twisted.decode_ratio,
        map_inverse=twisted.map_inverse,
        root_power=decoding.root_power,
        decode_candidate=decoding.decode_candidate,
        decode_choose=decoding.decode_choose,
    )


def montgomery_ladder(*, has_b: bool) -> Ladder:
    return Ladder(
        MontgomeryXZ=montgomery.MontgomeryXZ,
        MontgomeryAffine=montgomery.MontgomeryAffine,
        MontgomeryProjective=montgomery.MontgomeryProjective,
        ladder_start=montgomery.ladder_start,
        ladder_step=montgomery.ladder_step,
        ladder_swap=montgomery.ladder_swap,
        to_montgomery=montgomery.to_montgomery,
        normalize_montgomery=montgomery.normalize_montgomery,
        recover_y=montgomery.recovery(has_b=has_b),
        to_edwards=montgomery.to_edwards,
        mend=montgomery.mend,
    )


def double_odd_points(shape: Shape) -> Points:
    shaped = points.shaped(shape)
    return Points(
        SIGNED=points.SIGNED,
        Affine=points.Affine,
        Projective=points.Projective,
        Completed=points.Completed,
        Prepared=points.Prepared,
        Cached=points.Cached,
        Niels=points.Niels,
        double=shaped.double,
        add=shaped.add,
        add_mixed=shaped.add_mixed,
        prepare=shaped.prepare,
        project=shaped.project,
        lift_niels=shaped.lift_niels,
        cache=points.as_cached,
        prepare_affine=points.prepare_affine,
        to_niels=points.to_niels,
        normalize=points.normalize,
        negate=points.negate,
        negate_cached_if=points.negate_cached_if,
        negate_niels_if=points.negate_niels_if,
        select_cached=points.select_cached,
        neutral=points.neutral,
        neutral_cached=points.neutral_cached,
    )


def double_odd_decoding(codec: Codec) -> Decoding:
    """Only the ratio is the curve's own. Its root is found as on an Edwards curve."""
    return Decoding(
        decode_ratio=codec.decode_ratio,
        root_power=decoding.root_power,
        decode_candidate=decoding.decode_candidate,
        decode_choose=decoding.decode_choose,
    )


def double_odd_quartic(codec: Codec) -> Quartic:
    return Quartic(
        decode_pair=codec.decode_pair,
        decode_keep=codec.decode_keep,
        square_class=codec.square_class or UNFILLED,
        signed_inverse=codec.signed_inverse or UNFILLED,
        endomorphism=points.endomorphism,
    )
