"""The plans of sums of multiples, and of combined verification.

Both methods are Horner's rule. Let a term be a point P whose coefficient has the signed digits d[k], and let n digits
be left to take. Then radix^n·(the sum) + Σ (the number that a term's n lowest digits spell)·P never changes. In
Straus's method a round multiplies the sum by 16 and adds each term's highest digit that is left. In Pippenger's a pass
does the same for as many bytes as there are lanes, and lane j's sum counts 256^j times.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...formulas.domain import ED25519
from ...proofs.members import DECODED, FLAG, POINT, Members
from ...proofs.plans import PACKS, PAIRS, At, Do, Each, Operation, Parameter, Plan, do, for_each, operation
from ..arithmetic import SECRET_TERM
from ..combined import BUCKET_TERM, BUCKETS, COEFFICIENT, STRAUS_TERM, SUM, TOTAL, Z_BITS
from ..curve import ANY_SCALAR, ENCODINGS, HORNER, SCALAR_BITS, SCALAR_BYTES, STRIDES
from ..items import items_of
from ..search import placed_bits
from ..verification import PAIR
from .verdicts import APPLY_RULES, READ, columns

_DIGIT_BITS = 4  # by which double_sum moves the sum up
_KEY_PACKS, _FOURS = "key_packs", "fours"
_ITEMS = items_of(ED25519)
_BEFORE_FLAGS = DECODED[: DECODED.index("mask")]
_SUM = Parameter("sum", "inout", SUM)
_BUCKETS = Parameter("buckets", "out", BUCKETS)


class _Terms(NamedTuple):
    """A parameter with terms, and the bits that their coefficients have."""

    name: str
    per: str
    bits: int


_ALONE = [_Terms("terms", PACKS, SCALAR_BITS)]
_KEY_TERMS = _Terms("key_terms", _KEY_PACKS, SCALAR_BITS)
_COMBINED = [_KEY_TERMS, _Terms("terms", PACKS, Z_BITS)]


def straus_rounds(sum_: str, adds: dict[int, list[Do | Each]]) -> Iterator[Do | Each]:
    """`adds` has what takes one digit from some terms, by the bits that those terms have."""
    for bit in reversed(range(0, SCALAR_BITS, _DIGIT_BITS)):
        yield from (part for bits, parts in adds.items() if bit < bits for part in parts)
        if bit:
            yield do("double_sum", sum_)


def _by_straus(sum_: str, add: str, ranges: Sequence[_Terms]) -> Iterator[Do | Each]:
    return straus_rounds(sum_, {each.bits: [Each(each.per, [do(add, sum_, each.name)])] for each in ranges})


def _fill(term: str, byte: int) -> Do:
    return do("fill_buckets", "buckets", At(term, BUCKET_TERM[:1]), At(term, skip=byte))


def _make_room(sum_: str, lanes: int) -> list[Do]:
    return [do("double_sum", sum_)] * (8 * lanes // _DIGIT_BITS)


def _by_buckets(sum_: str, lanes: int, ranges: Sequence[_Terms], *others: str) -> Iterator[Do | Each]:
    """`others` are single terms."""
    assert not any(each.bits % (8 * lanes) for each in ranges), "a pass would read past a term's digits"
    for byte in reversed(range(0, SCALAR_BYTES, lanes)):
        yield do("clear_buckets", "buckets")
        yield from (Each(each.per, [_fill(each.name, byte)]) for each in ranges if 8 * byte < each.bits)
        yield from (_fill(each, byte) for each in others)
        yield do("drain_buckets", sum_, "buckets")
        if byte:
            yield from _make_room(sum_, lanes)


def _making(term: Members, primitive: str) -> Operation:
    parameters = [
        Parameter("terms", "out", term),
        Parameter("points", "in", DECODED),
        Parameter("scalars", "in", (COEFFICIENT,)),
    ]
    return for_each("a term for each point and its scalar, which is below 2^253", PACKS, parameters, primitive)


def _adding(says: str, parameters: Sequence[Parameter], rounds: Iterator[Do | Each]) -> Operation:
    plan = [do("open_sum", "part"), *rounds, do("add_part", "sum", "part")]
    return operation(says, [_SUM, *parameters], plan, lemmas=(HORNER,))


def _adding_by_straus(term: Members, add: str) -> Operation:
    terms = Parameter("terms", "inout", term, PACKS)
    return _adding("adds the terms to the sum, in each lane", [terms], _by_straus("part", add, _ALONE))


def sums(lanes: int) -> dict[str, Operation]:
    terms = Parameter("terms", "in", BUCKET_TERM, PACKS)
    buckets = _BUCKETS._replace(direction="inout")
    return {
        "make_secret_terms": _making(SECRET_TERM, "secret_term"),
        "make_straus_terms": _making(STRAUS_TERM, "straus_keys"),
        "make_bucket_terms": _making(BUCKET_TERM, "bucket_keys"),
        "sum_secret_terms": _adding_by_straus(SECRET_TERM, "secret_add"),
        "sum_straus_terms": _adding_by_straus(STRAUS_TERM, "straus_add"),
        "sum_bucket_terms": _adding(
            "adds the terms to Σ 256^j·(lane j's sum)", [_BUCKETS, terms], _by_buckets("part", lanes, _ALONE)
        ),
        "fill_some_buckets": operation(
            "one pass's additions for some of the terms",
            [buckets, terms, Parameter("digits", "in", (ANY_SCALAR, *BUCKET_TERM[1:]), PACKS)],
            [Each(PACKS, [do("fill_buckets", "buckets", At("terms", BUCKET_TERM[:1]), "digits")])],
        ),
        "end_bucket_pass": operation(
            "moves the sum up by a pass, adds Σ j·bucket j to it, and empties the buckets",
            [_SUM, buckets],
            [*_make_room("sum", lanes), do("drain_buckets", "sum", "buckets"), do("clear_buckets", "buckets")],
        ),
    }


def _weighing(term: Members, primitive: str, z: str = "z") -> Operation:
    parameters = [
        Parameter("terms", "out", term, PACKS),
        Parameter("weights", "inout", (ANY_SCALAR,), PACKS),
        _SUM,
        Parameter("commitments", "in", DECODED, PACKS),
        Parameter("items", "in", _ITEMS, PACKS),
    ]
    plan = [Each(PACKS, [READ, do(primitive, "terms", "weights", "sum", "commitments", "pack")])]
    says = f"each item's term {z}·R and its weight {z}·h, and Σ {z}·S more in the sum's scalar"
    return operation(says, parameters, plan)


def _combining(where: str, parameters: Sequence[Parameter], plan: Plan) -> Operation:
    says = f"from a neutral point, the sum of all the terms less the sum's scalar times B, {where}"
    return operation(says, [_SUM, *parameters], plan, lemmas=(HORNER,))


def _combining_in_buckets(lanes: int, ranges: Sequence[_Terms]) -> Operation:
    return _combining(
        "as Σ 256^j·(lane j's point)",
        [_BUCKETS, *(Parameter(each.name, "in", BUCKET_TERM, each.per) for each in ranges)],
        [do("base_term", "base", "sum"), *_by_buckets("sum", lanes, ranges, "base")],
    )


def _finding() -> Operation:
    parameters = [
        Parameter("found", "out", ("mask",), PACKS),
        *(Parameter(it, "in", TOTAL) for it in ("first", "second")),
    ]
    body = [
        do("project_total", "point", "search"),
        do("is_small", "found", "point"),
        do("add_part", "search", At("search", TOTAL)),
    ]
    plan: Plan = [do("open_search", "search", "first", "second"), Each(PACKS, body)]
    says = "for each place i, whether the second sum less i times the first is small"
    return operation(says, parameters, plan, lemmas=(STRIDES,))


def _decoding_fours() -> Operation:
    parameters = [Parameter("points", "out", PAIR * 2, _FOURS), Parameter("bytes", "in", ENCODINGS * 2, _FOURS)]
    side_by_side = [do("decode_four", "points", "bytes", At("bytes", ENCODINGS))]
    in_turn = [do("decode_pair", At("points", PAIR * way), At("bytes", ENCODINGS * way)) for way in range(2)]
    return operation("each point and its flags", parameters, [Each(_FOURS, side_by_side)], [Each(_FOURS, in_turn)])


def _torsion() -> Operation:
    parameters = [
        Parameter("odd", "out", (FLAG,) * 2, PAIRS),
        Parameter("items", "in", _ITEMS * 2, PAIRS),
        *(Parameter(name, "in", PAIR, PAIRS) for name in ("keys", "commitments")),
    ]
    body = []
    for way in range(2):
        points = (At(name, DECODED * way) for name in ("keys", "commitments"))
        body.append(do("read_items", "pack", "in_range", At("items", _ITEMS * way)))
        body.append(do("torsion_point", At("points", POINT * way), *points, "pack"))
    plan = [Each(PAIRS, [*body, do("in_subgroup", "odd", "points")])]
    return operation("whether R + c·A has odd order, where c is h modulo 8", parameters, plan)


def combination(lanes: int) -> dict[str, Operation]:
    decoded = [Parameter(name, "in", DECODED, PACKS) for name in ("keys", "commitments")]
    assume = do("assume_equation", "findings", *(At(each.name, _BEFORE_FLAGS) for each in decoded))
    return {
        "decode_pairs": for_each(
            "each point and its flags",
            PAIRS,
            [Parameter("points", "out", PAIR), Parameter("bytes", "in", ENCODINGS)],
            "decode_pair",
        ),
        "decode_fours": _decoding_fours(),
        "admit_items": operation(
            "each item's verdict under every rule, if its equation holds",
            [*columns(ED25519), *decoded],
            [Each(PACKS, [do("check_responses", "in_range", "items"), assume, APPLY_RULES])],
        ),
        "weigh_for_straus": _weighing(STRAUS_TERM, "straus_items"),
        "weigh_for_buckets": _weighing(BUCKET_TERM, "bucket_items"),
        "combine_by_straus": _combining(
            "in each lane",
            [Parameter(each.name, "inout", STRAUS_TERM, each.per) for each in _COMBINED],
            [*_by_straus("sum", "straus_add", _COMBINED), do("subtract_base", "sum")],
        ),
        "combine_by_buckets": _combining_in_buckets(lanes, _COMBINED),
        "weigh_by_place": _weighing(BUCKET_TERM, "placed_items", "i·z"),
        "combine_by_place": _combining_in_buckets(lanes, [_KEY_TERMS, _Terms("terms", PACKS, placed_bits(lanes))]),
        "find_place": _finding(),
        "test_torsion": _torsion(),
    }
