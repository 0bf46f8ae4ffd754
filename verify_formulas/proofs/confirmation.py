"""Holds the definitions in `verdicts` to the group law, for every input on tiny curves."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import accumulate, product

from ..errors import require
from ..formulas.curves import Edwards, Point
from ..formulas.domain import ED25519, EdwardsDomain, named_constants, twos_in
from ..formulas.fields import Residue
from ..formulas.shipped import Formula
from .logic import FALSE, TRUE, Boolean
from .verdicts import Decoded, decode, is_neutral, is_small, ladder_cases

# By how often 2 divides p - 1: once, twice, or more often.
_TINY_PRIMES = {1: (11, 19, 23, 31, 43), 2: (13, 29, 37, 53, 61), 3: (17, 41, 73, 97, 193)}
_LADDER_PRIMES = 3
_CURVES_PER_PRIME = 2


def _truth(value: object) -> Boolean:
    return TRUE if value else FALSE


class Numbers:
    """The facts about numbers modulo a prime."""

    def __init__(self, prime: int) -> None:
        self.prime, self.number = prime, Residue(0, prime).number

    def zero(self, value: Residue) -> Boolean:
        return _truth(not value)

    def odd(self, value: Residue) -> Boolean:
        return _truth(value.value & 1)

    def mask(self, truth: Boolean) -> Residue:
        return self.number(truth == TRUE)


class NumericCurve(Numbers):
    def __init__(self, d: Residue, a: int = -1) -> None:
        super().__init__(d.prime)
        self.constants = named_constants(d, a)
        self.curve = Edwards(self.constants)

    @cached_property
    def points(self) -> list[tuple[Residue, Residue]]:
        """For a tiny prime."""
        a, d = self.constants["a"].value, self.constants["d"].value
        values = range(self.prime)
        pairs = ((x, y) for x in values for y in values if not (a * x * x + y * y - 1 - d * x * x * y * y) % self.prime)
        return [(self.number(x), self.number(y)) for x, y in pairs]

    def multiples(self, point: Point, count: int) -> list[Point]:
        return list(accumulate([point] * count, self.curve.add, initial=self.curve.neutral))

    def decode(self, y: Residue, sign: int) -> Decoded:
        return decode(self, self.constants, y, reduced=TRUE, sign=_truth(sign))


def tiny_curves(primes: Sequence[int], like: EdwardsDomain = ED25519) -> Iterator[NumericCurve]:
    """Complete curves with the same kind of a and of map. They have points of order 8 if any such curve has."""
    a = {like.prime - 1: -1, 1: 1}.get(like.a, 4)
    for prime in primes:
        curves = (NumericCurve(d, a) for value in range(2, prime) if (d := Residue(value, prime)).root() is None)
        fitting = [each for each in curves if like.isogenous_a or ("b" in each.constants) == ("b" in like.constants)]
        yield from sorted(fitting, key=lambda each: len(each.points) % 8)[:_CURVES_PER_PRIME]


def _primes_like(domain: EdwardsDomain) -> Sequence[int]:
    return _TINY_PRIMES[min(twos_in(domain.prime), max(_TINY_PRIMES))]


def _same(p: Point, q: Point) -> bool:
    return not (p[0] - q[0] or p[1] - q[1])


def confirm_tests(domain: EdwardsDomain = ED25519) -> str:
    """Decoding and the final tests mean what the acceptance rules say."""
    curves = list(tiny_curves(_primes_like(domain), domain))
    for tiny in curves:
        for value, sign in product(range(tiny.prime), (0, 1)):
            got = tiny.decode(tiny.number(value), sign)
            roots = [(x, y) for x, y in tiny.points if y.value == value]
            require(got.on_curve == _truth(roots), "decoding is wrong about what is on the curve")
            if roots:
                signed = [point for point in roots if (point[0].value & 1) == sign]
                point = (signed or roots)[0]
                neutral, scale = tiny.curve.neutral, tiny.number(3)
                small = _truth(_same(tiny.multiples(point, 8)[8], neutral))
                require(_same(got, point) and got.canonical == _truth(signed), "decoding gives the wrong point")
                require(
                    got.small_order == is_small(tiny, scale * got.x, scale * got.y, tiny.curve.a) == small,
                    "a test is wrong",
                )
                require(is_neutral(tiny, scale * got.y, scale) == _truth(_same(point, neutral)), "a test is wrong")
    return f"every encoding on {len(curves)} curves"


def confirm_ladder(formulas: Mapping[str, Formula], domain: EdwardsDomain = ED25519) -> str:
    """With its exceptional cases mended, the ladder gives h·A for every A and h. `formulas` has one of each kind."""
    count = 0
    for tiny in tiny_curves(_primes_like(domain)[:_LADDER_PRIMES], domain):
        for point in tiny.points:
            for h, right in enumerate(tiny.multiples(point, len(tiny.points) + 1)):
                e, f, g, h_ = _multiply(tiny, formulas, point, h)
                require(
                    f and g and _same((e / g, h_ / f), right), f"{h}·({point[0]}, {point[1]}) mod {tiny.prime} is wrong"
                )
                count += 1
    return f"all {count} pairs of a point and a scalar"


def _multiply(tiny: NumericCurve, formulas: Mapping[str, Formula], point: Point, h: int) -> list[Residue]:
    """h times the point in completed coordinates, by the folder's own formulas. `ladder.mended` requires this order."""

    def run(kind: str, *inputs: Residue) -> list[Residue]:
        require(kind in formulas, f"there is no formula of the kind {kind}")
        formula = formulas[kind]
        given = dict(zip(formula.input_names, inputs, strict=True))
        return list(formula.evaluate(tiny.constants | given, tiny.number).values())

    inverse = run("decode-inverse", *point, tiny.decode(point[1], 0).root)
    base = run("montgomery-normalize", *run("edwards-to-montgomery", *point), *inverse)
    pair = run("montgomery-start", base[0])
    for bit in f"0{h ^ (h >> 1):b}":  # each step swaps where a bit of h differs from the one before
        pair = run("montgomery-ladder", *pair, base[0], tiny.number(int(bit)))
    pair = run("montgomery-swap", *pair, tiny.number(h & 1))
    result = run("montgomery-to-edwards", *run("montgomery-recover", *base, *pair))
    return run("ladder-exceptions", *result, *point, *map(tiny.mask, ladder_cases(tiny, point[0], pair, _truth(h & 1))))
