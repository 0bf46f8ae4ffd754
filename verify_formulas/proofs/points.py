"""Which point of the group some coordinates stand for: an exact combination of generators, with symbolic digits."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from ..errors import ProofError
from ..scalars.arithmetic import Arithmetic
from ..scalars.functions import Column, Function, SmallVariable, apply, as_integer, column
from ..scalars.nodes import LOW_HALF, TOP, Node
from ..scalars.polynomials import Polynomial

BASE = "B"
Weights = frozenset[tuple[int, int]]


class Factor(NamedTuple):
    """An integer that depends on a word: the weight that `weights` gives to `word & bits`, or 0 if it gives none.

    For example, the sign of a digit has the top bit as `bits`, and the weights 1 for clear and -1 for set.
    """

    word: Node
    bits: int
    weights: Weights

    def function(self, arithmetic: Arithmetic) -> Function:
        if (digit := arithmetic.digit(self.word)) is None:
            raise ProofError("a digit or its sign depends on too much")
        return Function.of(digit.function.variables, _weighted(digit.function.results, self.bits, self.weights))


@lru_cache(maxsize=1 << 12)
def _weighted(words: Column, bits: int, weights: Weights) -> Column:
    table = dict(weights)
    return column(tuple(table.get(word & bits, 0) for word in words.values))


def sign_of(word: Node) -> Factor:
    return Factor(word, TOP, frozenset([(0, 1), (TOP, -1)]))


def top_bit_of(word: Node) -> Factor:
    return Factor(word, TOP, frozenset([(TOP, 1)]))


Product = tuple[Hashable, frozenset[Factor]]  # a generator, and what it is multiplied by


class Form:
    """A point as a formal sum. Each term is an integer, times some factors, times a generator such as A or B.

    No relation between generators is used, not even their order. So equal forms are the same point, whatever points the
    generators are.
    """

    __slots__ = ("terms",)

    def __init__(self, terms: Mapping[Product, int]) -> None:
        self.terms = terms

    @staticmethod
    def of(generator: Hashable, times: int = 1) -> Form:
        return Form({(generator, frozenset()): times} if times else {})

    def __add__(self, other: Form) -> Form:
        total = dict(self.terms)
        for product, coefficient in other.terms.items():
            if both := total.pop(product, 0) + coefficient:
                total[product] = both
        return Form(total)

    def __sub__(self, other: Form) -> Form:
        return self + other * -1

    def __mul__(self, times: int) -> Form:
        return Form({product: times * coefficient for product, coefficient in self.terms.items() if times})

    def times(self, factor: Factor) -> Form | None:
        """None if a term has this factor already, because a set of factors cannot hold a square."""
        if factor.word.operation == "const":
            return self * dict(factor.weights).get(factor.word.number & factor.bits, 0)
        if any(factor in factors for _, factors in self.terms):
            return None
        return Form({(generator, factors | {factor}): each for (generator, factors), each in self.terms.items()})

    def vanishes(self, zeros: Collection[Node]) -> bool:
        """Whether it is the neutral point wherever these words are zero.

        It is if each term has a factor on one of those words that gives no weight to the value 0.
        """
        return all(
            any(each.word in zeros and all(bits for bits, _ in each.weights) for each in factors)
            for _, factors in self.terms
        )

    def coefficients(self, arithmetic: Arithmetic) -> dict[Hashable, Polynomial]:
        """The integer by which each generator is multiplied, as a polynomial. Zeros are left out."""
        parts: dict[Hashable, list[tuple[int, Polynomial]]] = defaultdict(list)
        for (generator, factors), coefficient in self.terms.items():
            parts[generator].append((coefficient, product_of(factors, arithmetic)))
        return {generator: total for generator, each in parts.items() if (total := Polynomial.combination(each))}


NEUTRAL = Form({})


def product_of(factors: Iterable[Factor], arithmetic: Arithmetic) -> Polynomial:
    """The product of some factors, as a polynomial.

    Factors that depend on the same variables, such as a digit's size and its sign, are multiplied value by value first.
    That gives the signed digit itself, and not a product of two polynomials.
    """
    alike: dict[tuple[SmallVariable, ...], list[Function]] = defaultdict(list)
    for function in (factor.function(arithmetic) for factor in factors):
        alike[function.variables].append(function)
    total = Polynomial.constant(1)
    for first, *others in alike.values():
        for other in others:
            both = apply("product", 0, [first, other])
            assert both
            first = both
        total *= as_integer(first, arithmetic.atoms).polynomial
    return total


def picked(word: Node | None, entries: Mapping[int, Form | None], bits: int = LOW_HALF) -> Form | None:
    """The result of a look-up: the sum over j of [word & bits = j]·entries[j].

    `entries` must have every value that those bits can take. The sum is gathered by generator, so a table of the
    multiples of P gives a single term, whose factor maps each offset to its multiple.
    """
    if len(entries) == 1:
        return next(iter(entries.values()))
    if word is None:
        return None
    weights: dict[Product, list[tuple[int, int]]] = defaultdict(list)
    for name, form in entries.items():
        if form is None:
            return None
        for product, coefficient in form.terms.items():
            weights[product].append((name, coefficient))
    total: dict[Product, int] = defaultdict(int)
    for (generator, factors), each in weights.items():
        if (factor := Factor(word, bits, frozenset(each))) in factors:
            return None
        total[generator, factors | {factor}] += 1
    return Form(total)


def lane_by_lane(function: Callable[..., Form | None], *operands: Sequence[Any]) -> tuple[Form | None, ...]:
    """Lanes with the same operands share one result. An unknown operand gives an unknown result."""
    lanes = list(zip(*operands, strict=True))
    results = {each: None if None in each else function(*each) for each in dict.fromkeys(lanes)}
    return tuple(results[each] for each in lanes)


class Point:
    """One set of coordinates in each lane.

    Where a lane has a form, its coordinates are a point of the curve, and the form says which. Points are compared by
    identity, so coordinates belong together only if their roles name the same object.
    """

    __slots__ = ("_views", "forms", "origin")

    def __init__(self, forms: Sequence[Form | None], origin: object = None) -> None:
        self.forms = tuple(forms)
        self.origin = origin  # how it was made, for ladder.py
        self._views: dict[tuple[int | None, ...], Point] = {}

    def seen_from(self, sources: tuple[int | None, ...]) -> Point:
        """Each lane has the coordinates of the lane that `sources` names for it."""
        if sources not in self._views:
            self._views[sources] = Point([None if lane is None else self.forms[lane] for lane in sources])
        return self._views[sources]
