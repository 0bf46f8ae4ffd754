"""The plans of the operations on points and on scalars in bulk."""

from collections.abc import Iterator

from ...formulas.domain import ED25519
from ...proofs.members import DECODED, FLAG, NUMBER, POINT
from ...proofs.plans import PACKS, PAIRS, At, Do, Each, Operation, Parameter, do, for_each, operation
from ..combined import TOTAL
from ..curve import ANY_SCALAR, ENCODINGS, FERMAT, HORNER, MONTGOMERYS_TRICK, ORDER, REDUCED, SCALAR_BITS, entries_of
from ..verification import PAIR
from .sums import straus_rounds

_OUT = Parameter("out", "out", POINT, PACKS)
_GOOD = Parameter("good", "out", (FLAG,) * 2)
_SCALARS = Parameter("scalars", "in", (REDUCED,), PACKS)
_SECOND_TOTAL = At("totals", TOTAL)
_PROJECT = do("project_total", "out", "totals")


def _codec(name: str, says: str) -> dict[str, Operation]:
    encodings = Parameter("bytes", "in", ENCODINGS)
    return {
        f"read_{name}": for_each(
            f"each point, and whether it {says}",
            PAIRS,
            [_GOOD, Parameter("points", "out", PAIR), encodings],
            f"decode_{name}",
        ),
        f"write_{name}": for_each(
            "each point's encoding",
            PACKS,
            [Parameter("bytes", "out", NUMBER), Parameter("points", "in", POINT)],
            f"encode_{name}",
        ),
    }


def _joining(says: str, primitive: str) -> Operation:
    lifts = [do("lift_point", "totals", "a"), do("lift_point", _SECOND_TOTAL, "b")]
    plan = [Each(PACKS, [*lifts, do(primitive, "totals", _SECOND_TOTAL), _PROJECT])]
    return operation(says, [_OUT, *(Parameter(name, "in", DECODED, PACKS) for name in "ab")], plan)


def _multiplying() -> Operation:
    rounds = straus_rounds("sum", {SCALAR_BITS: [do("secret_add", "sum", "term")]})
    body = [
        do("secret_term", "term", "points", "scalars"),
        do("open_sum", "sum"),
        *(each for each in rounds if isinstance(each, Do)),
        do("project_total", "out", "sum"),
    ]
    parameters = [_OUT, Parameter("points", "in", DECODED, PACKS), _SCALARS]
    return operation("each point times its scalar, which is below l", parameters, [Each(PACKS, body)], lemmas=(HORNER,))


def _deriving() -> Operation:
    body = [
        do("read_entries", "halves", At("halves", NUMBER), "strings"),
        do("map_ristretto", "totals", "halves"),
        do("add_part", "totals", _SECOND_TOTAL),
        _PROJECT,
    ]
    strings = Parameter("strings", "in", entries_of(ED25519), PACKS)
    return operation("the sum of the MAP of each half", [_OUT, strings], [Each(PACKS, body)])


def points() -> dict[str, Operation]:
    return {
        **_codec("edwards", "is on the curve and canonical"),
        **_codec("ristretto", "is an element"),
        "validate_points": for_each(
            "whether each point is on the curve, canonical, and of order l",
            PAIRS,
            [_GOOD, Parameter("points", "in", PAIR)],
            "validate_edwards",
        ),
        "convert_keys": for_each(
            "each (1 + y)/(1 - y)",
            PACKS,
            [Parameter("out", "out", NUMBER), Parameter("bytes", "in", NUMBER)],
            "montgomery_u",
        ),
        "add_points": _joining("each a + b", "add_part"),
        "subtract_points": _joining("each a - b", "subtract_part"),
        "derive_elements": _deriving(),
        "multiply_points": _multiplying(),
        "base_points": for_each("each s·B, for s below l", PACKS, [_OUT, _SCALARS], "comb_point"),
        "base_points_alone": operation(
            "s·B in the first lane, given the same s below l in all",
            [_OUT._replace(per=""), _SCALARS._replace(per="")],
            *([do(primitive, "out", "scalars")] for primitive in ("comb_point_alone", "comb_point")),
        ),
    }


def _updating(says: str, primitive: str) -> Operation:
    parameters = [Parameter("a", "inout", (ANY_SCALAR,), PACKS), Parameter("b", "in", (ANY_SCALAR,), PACKS)]
    return operation(f"each {says} modulo l", parameters, [Each(PACKS, [do(primitive, "a", "a", "b")])])


def _power(power: str, base: str, exponent: int) -> Iterator[Do]:
    yield do("scalar_copy", power, base)
    for bit in reversed(range(exponent.bit_length() - 1)):
        yield do("scalar_product", power, power, power)
        if (exponent >> bit) & 1:
            yield do("scalar_product", power, power, base)


def _inverting() -> Operation:
    """Montgomery's trick, as in inversion.py. A product with 1 reduces a scalar, so that each multiple of l is 0."""
    parameters = [
        Parameter("is_zero", "out", (FLAG,), PACKS),
        Parameter("scalars", "inout", (ANY_SCALAR,), PACKS),
        Parameter("earlier", "out", (ANY_SCALAR,), PACKS),
    ]
    start = [
        do("scalar_product", "scalars", "scalars", "one"),
        do("make_invertible", "is_zero", "scalars"),
        do("scalar_copy", "earlier", "product"),
        do("scalar_product", "product", "product", "scalars"),
    ]
    finish = [
        do("scalar_product", "earlier", "earlier", "inverse"),
        do("scalar_product", "inverse", "inverse", "scalars"),
        do("scalar_copy", "scalars", "earlier"),
    ]
    plan: list[Do | Each] = [do("scalar_one", "one"), do("scalar_one", "product"), Each(PACKS, start)]
    plan += [*_power("inverse", "product", ORDER - 2), Each(PACKS, finish, backwards=True)]
    says = "whether each is a multiple of l, and if not its inverse modulo l"
    return operation(says, parameters, plan, lemmas=(MONTGOMERYS_TRICK, FERMAT))


def scalars() -> dict[str, Operation]:
    return {
        "add_scalars": _updating("a + b", "scalar_sum"),
        "subtract_scalars": _updating("a - b", "scalar_difference"),
        "multiply_scalars": _updating("a·b", "scalar_product"),
        "reduce_scalars": for_each(
            "each number modulo l",
            PACKS,
            [Parameter("out", "out", (REDUCED,)), Parameter("wide", "in", entries_of(ED25519))],
            "reduce_digests",
        ),
        "invert_scalars": _inverting(),
    }
