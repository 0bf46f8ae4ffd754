"""A routine's scalars and points as polynomials, in one lane and one case. Contracts are written in these terms."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from ..errors import ProofError, require
from ..formulas.domain import QuarticDomain
from ..machine.terms import ONES
from ..proofs.contracts import Call, Contract
from ..proofs.logic import Boolean
from ..proofs.members import Digit, Scalar, Table
from ..proofs.memory import Limbs, Row
from ..proofs.points import BASE, Factor, Form, product_of
from ..proofs.summaries import QUADS
from ..proofs.values import Value
from ..scalars.cases import MaskCase, in_every_case
from ..scalars.nodes import Node
from ..scalars.polynomials import Polynomial, upper_bound

Combination = Mapping[Hashable, Polynomial]  # a point, as the coefficient of each generator
ZERO = Polynomial.constant(0)


def require_equal(got: Sequence[Any], wanted: Sequence[Value | Boolean], names: str) -> None:
    """For field elements and masks, which are compared in all lanes at once."""
    for content, value, name in zip(got, wanted, names.split(), strict=True):
        same = content.value.residue == value.residue if isinstance(value, Value) else content.truth == value
        require(same, f"{name} is not what the contract says")


class Lane:
    def __init__(self, call: Call, case: MaskCase, index: int, expand: Callable[[Form], Combination]) -> None:
        self.call, self.case, self.index, self.expand = call, case, index, expand

    @property
    def order(self) -> int:
        return self.call.layout.domain.order

    def require(self, condition: object, message: str) -> None:
        require(condition, f"in lane {self.index}, {message}")

    def number(self, name: str, member: int = 0, *, after: bool = False, words: slice = slice(None)) -> Polynomial:
        """A little-endian number. One that is left must be within the bound that its type gives."""
        integers = [self.case.exact(each) for each in self.call.words(name, member, self.index, after=after)]
        type_ = self.call.arguments.parameters[name][member]
        if after and isinstance(type_, Scalar) and type_.below:
            most = upper_bound([(1 << 64 * index, each) for index, each in enumerate(integers)])
            self.require(most < type_.below, f"{name} may be past its bound")
        return Polynomial.combination((1 << 64 * index, each.polynomial) for index, each in enumerate(integers[words]))

    def digit(self, name: str, member: int, *, after: bool = False) -> Polynomial:
        type_, (word,) = (
            self.call.arguments.parameters[name][member],
            self.call.words(name, member, self.index, after=after),
        )
        assert isinstance(type_, Digit)
        return self.weighted(word, self.call.arguments.digit_words(type_))

    def weighted(self, word: Node, weights: Mapping[int, int]) -> Polynomial:
        """The weight of a word's value, and zero where that is not listed."""
        return product_of([Factor(word, ONES, frozenset(weights.items()))], self.case)

    def generator(self, name: str, member: int = 0, entry: int = 0) -> Hashable:
        return self.call.arguments.generator(name, member, self.index, entry)

    def form(self, coordinates: Sequence[Limbs]) -> Form:
        """The point that some coordinates are."""
        point, *others = {each.role and each.role.point for each in coordinates}
        if others or point is None or (form := point.forms[self.index]) is None:
            raise ProofError(f"in lane {self.index}, its result is not shown to be a sum of known points")
        return form

    def entries(self, name: str, member: int = 0) -> list[Form]:
        """The points that it leaves in the lane's table."""
        arguments, forms = self.call.arguments, []
        table = arguments.parameters[name][member]
        assert isinstance(table, Table)
        for entry in range(table.entries):
            row = self.call.exit.content(
                name, arguments.row_offset(name, member, self.index, entry), arguments.row(table.system)[0]
            )
            if not (isinstance(row, Row) and row.form and row.lane == self.index):
                raise ProofError(f"in lane {self.index}, entry {entry} of {name} is not shown to be a known point")
            forms.append(row.form)
        return forms

    def require_point(self, form: Form, wanted: Mapping[Any, Polynomial | int], says: str) -> None:
        """Only B's coefficient is taken modulo its order, where other points may have a part of small order."""
        got, is_prime = self.expand(form), isinstance(self.call.layout.domain, QuarticDomain)
        for generator in {*got, *wanted}:
            excess = got.get(generator, ZERO) - wanted.get(generator, 0)
            same = self.case.divides(self.order, excess) if is_prime or generator == BASE else not excess
            self.require(same, f"it does not give {says}")

    def require_table(self, name: str, member: int, generator: Hashable) -> None:
        table = self.call.arguments.parameters[name][member]
        assert isinstance(table, Table)
        for entry, (form, times) in enumerate(zip(self.entries(name, member), table.multiples, strict=True)):
            self.require_point(form, {generator: times}, f"the right multiple in entry {entry} of {name}")

    def require_congruent(self, got: Polynomial, wanted: Polynomial, says: str) -> None:
        self.require(self.case.divides(self.order, got - wanted), f"it does not give {says} modulo l")

    def require_kept(self, name: str, member: int) -> None:
        before, after = (self.call.words(name, member, self.index, after=each) for each in (False, True))
        self.require(before == after, f"it changes a part of {name} that it must keep")


def in_lanes(call: Call, check: Callable[[Lane], None]) -> None:
    """Holds each lane that the contract speaks of to a check, in every case."""

    def in_case(case: MaskCase) -> None:
        expand = cache(lambda form: form.coefficients(case))
        for index in call.lanes:
            check(Lane(call, case, index, expand))

    in_every_case(in_case)


def in_every_lane(check: Callable[[Lane], None]) -> Callable[[Call], None]:
    return lambda call: in_lanes(call, check)


def alone(contract: Contract, given: str = "the same arguments in all") -> Contract:
    """The same for one item, which is spread over the lanes. Every lane holds its scalars, and the first its result."""
    inputs = {
        name: tuple(each._replace(shared=True) if isinstance(each, Scalar) else each for each in members)
        for name, members in contract.inputs.items()
    }
    says = f"{contract.says}; in the first lane, given {given}"
    return replace(contract, says=says, inputs=inputs, allows=(QUADS,), joint=True, lanes=(0,))
