"""The formulas that the algorithms ask a group for, by role.

Roles whose formulas depend on the curve are records, which `fillers` makes. The others are protocols, which a module
of `formulas/` satisfies as it stands.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, Protocol, TypeAlias, get_type_hints

from ..formulas.curve import Curve
from ..formulas.graph import Formula
from ..formulas.lanes import QuadFormula

System: TypeAlias = type[NamedTuple]  # a coordinate system, whose fields are Terms

# For a role that none of a scheme's algorithms asks for. It has no operands, so applying it to any is an error.
UNFILLED = Formula("unfilled_role", kind="", doc="", inputs=(), outputs=(), steps=())


@dataclass(frozen=True, eq=False, kw_only=True)
class Points:
    """The group law. A running sum is Completed; an addition takes a Prepared point, and a Cached or a Niels one."""

    SIGNED: str  # the coordinate of a Cached or a Niels point that negation negates

    Affine: System
    Projective: System
    Completed: System
    Prepared: System
    Cached: System
    Niels: System

    double: Formula
    double_projective: Formula = UNFILLED
    add: Formula
    add_mixed: Formula

    prepare: Formula
    prepare_affine: Formula
    cache: Formula
    project: Formula
    complete: Formula = UNFILLED
    lift: Formula = UNFILLED
    lift_niels: Formula
    to_projective: Formula = UNFILLED
    to_niels: Formula
    copy_prepared: Formula = UNFILLED
    copy_niels: Formula = UNFILLED
    normalize: Formula = UNFILLED
    normalize_niels: Formula = UNFILLED

    negate: Formula
    cache_negated: Formula = UNFILLED
    negate_affine_if: Formula = UNFILLED
    negate_cached_if: Formula
    negate_niels_if: Formula
    select_cached: Formula

    neutral: Formula
    neutral_cached: Formula
    base_point: Formula = UNFILLED
    small_affine: Formula = UNFILLED
    classify: Formula = UNFILLED


@dataclass(frozen=True, eq=False, kw_only=True)
class Decoding:
    """The coordinate that an encoding leaves out, from one exponentiation."""

    root_power: Callable[[int], Formula]  # given the prime
    decode_ratio: Formula
    decode_candidate: Formula
    decode_choose: Formula
    map_inverse: Formula = UNFILLED


@dataclass(frozen=True, eq=False, kw_only=True)
class Quartic:
    """What a double-odd curve adds to those two."""

    decode_pair: Formula
    decode_keep: Formula
    square_class: Formula = UNFILLED  # with the next, only for an encoding that is reciprocal
    signed_inverse: Formula = UNFILLED
    endomorphism: Formula


class Subgroup(Protocol):
    """Whether a point has odd order, from two exponentiations."""

    radicand: Formula
    pairing: Formula

    def check_curve(self, curve: Curve) -> None:
        """Raises FormulaError if the formulas are wrong for it."""


class Ristretto(Protocol):
    """The encoding of a quotient of prime order, and the map to it."""

    negate_if: Formula
    quartic: Formula
    quartic_point: Formula
    encoding_radicand: Formula
    encoding_affine: Formula
    encoding_turn: Formula
    encoding_root: Formula
    map_ratio: Formula
    map_test: Formula
    map_root: Formula
    map_point: Formula


@dataclass(frozen=True, eq=False, kw_only=True)
class Ladder:
    """The ladder on one coordinate, and the way there and back."""

    MontgomeryXZ: System
    MontgomeryAffine: System
    MontgomeryProjective: System

    ladder_start: Formula
    ladder_step: Formula
    ladder_swap: Formula
    to_montgomery: Formula
    normalize_montgomery: Formula
    recover_y: Formula
    to_edwards: Formula
    mend: Formula


class Quads(Protocol):
    """The group law with one point's coordinates in four lanes."""

    quad_double: QuadFormula
    quad_prepare: QuadFormula
    quad_add: QuadFormula
    quad_cache: QuadFormula
    quad_negate_cached_if: QuadFormula
    quad_negate_niels_if: QuadFormula
    quad_neutral: QuadFormula
    quad_spread: tuple[QuadFormula, ...]  # from each lane
    quad_take: QuadFormula
    quad_take_cached: tuple[QuadFormula, ...]  # from each lane
    quad_gather: QuadFormula

    quad_ladder_start: QuadFormula
    quad_ladder_step: QuadFormula
    quad_ladder_swap: QuadFormula


def formulas_in(filler: object, roles: type) -> Iterator[Formula]:
    """Every formula that fills one of the roles. For a quad's, that is what one lane computes."""
    for name in get_type_hints(roles):
        found = getattr(filler, name)
        for each in found if isinstance(found, tuple) else [found]:
            if isinstance(each, QuadFormula):
                yield each.scalar
            elif isinstance(each, Formula) and each is not UNFILLED:
                yield each
