"""A routine's scalars and points as polynomials, in one lane and one case. Contracts are written in these terms.

A parameter is a list of members, such as the coordinates of a point and then a scalar. Methods take the parameter's
name and the member's index. They read what the routine was given, or with `after` what it leaves.
"""

from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from ..errors import ProofError, require
from ..formulas.domain import QuarticDomain
from ..machine.terms import ONES, OR, XOR
from ..proofs.contracts import Call, Contract
from ..proofs.logic import Boolean
from ..proofs.members import Digit, Members, Scalar, Table
from ..proofs.memory import Limbs, Row
from ..proofs.points import BASE, Factor, Form, product_of, top_bit_of
from ..proofs.values import Value
from ..scalars.cases import MaskCase, in_every_case
from ..scalars.nodes import Node
from ..scalars.polynomials import Polynomial, upper_bound

# A point, as the coefficient of each generator. The generators are B, and the points that the arguments hold.
Combination = Mapping[Hashable, Polynomial]
Wanted = Mapping[Any, Polynomial | int]  # the same, as a contract writes it
ZERO = Polynomial.constant(0)


def require_equal(got: Sequence[Any], wanted: Sequence[Value | Boolean], names: str) -> None:
    """Compares field elements and masks, in all lanes at once. `names` has a word for each, for the complaint."""
    for content, value, name in zip(got, wanted, names.split(), strict=True):
        same = content.value.residue == value.residue if isinstance(value, Value) else content.truth == value
        require(same, f"{name} is not what the contract says")


class Lane:
    """One lane of a symbolic call, in one case of its masks. `expand` turns a point's form into its coefficients."""

    def __init__(self, call: Call, case: MaskCase, index: int, expand: Callable[[Form], Combination]) -> None:
        self.call, self.case, self.index, self.expand = call, case, index, expand

    @property
    def order(self) -> int:
        return self.call.layout.domain.order

    def require(self, condition: object, message: str) -> None:
        require(condition, f"in lane {self.index}, {message}")

    def words(self, name: str, member: int = 0, *, after: bool = False) -> list[Node]:
        return self.call.words(name, member, self.index, after=after)

    def number(
        self, name: str, member: int = 0, *, after: bool = False, words: slice = slice(None), below: int | None = None
    ) -> Polynomial:
        """A little-endian number, or some of its words. A result must be `below` a bound, or else its type's."""
        integers = [self.case.exact(each) for each in self.words(name, member, after=after)[words]]
        type_ = self.call.arguments.parameters[name][member]
        if after and (bound := below or (isinstance(type_, Scalar) and type_.below)):
            most = upper_bound([(1 << (64 * at), each) for at, each in enumerate(integers)])
            self.require(most < bound, f"{name} may be past its bound")
        return Polynomial.combination((1 << (64 * at), each.polynomial) for at, each in enumerate(integers))

    def flag(self, name: str, member: int = 0) -> Polynomial:
        """1 or 0: the top bit of a word that the routine leaves."""
        (word,) = self.words(name, member, after=True)
        return product_of([top_bit_of(word)], self.case)

    def digit(self, name: str, member: int, *, after: bool = False) -> Polynomial:
        """The signed number that a `Digit` stands for."""
        type_ = self.call.arguments.parameters[name][member]
        assert isinstance(type_, Digit)
        (word,) = self.words(name, member, after=after)
        return self.weighted(word, self.call.arguments.digit_words(type_))

    def weighted(self, word: Node, weights: Mapping[int, int]) -> Polynomial:
        """The integer that `weights` gives for the word's value, and zero for a value that it does not list."""
        return product_of([Factor(word, ONES, frozenset(weights.items()))], self.case)

    def generator(self, name: str, member: int = 0, entry: int = 0) -> Hashable:
        """The name of the point that this lane is given, from this member on, or in this entry of a table."""
        return self.call.arguments.generator(name, member, self.index, entry)

    def form(self, coordinates: Sequence[Limbs]) -> Form:
        """The point whose coordinates these are. They must all belong to one point that the walk has followed."""
        point, *others = {each.role and each.role.point for each in coordinates}
        if others or point is None or (form := point.forms[self.index]) is None:
            raise ProofError(f"in lane {self.index}, its result is not shown to be a sum of known points")
        return form

    def entries(self, name: str, member: int = 0) -> list[Form]:
        """The points that the routine leaves in this lane's table."""
        arguments = self.call.arguments
        table = arguments.parameters[name][member]
        assert isinstance(table, Table)
        row_size, _ = arguments.row(table)
        forms = []
        for entry in range(table.entries):
            row = self.call.exit.content(name, arguments.row_offset(name, member, self.index, entry), row_size)
            if not (isinstance(row, Row) and row.form and row.lane == self.index):
                raise ProofError(f"in lane {self.index}, entry {entry} of {name} is not shown to be a known point")
            forms.append(row.form)
        return forms

    def require_point(self, form: Form, wanted: Wanted, says: str) -> None:
        """Compares a point with the wanted one, coefficient by coefficient.

        B has order l, so its coefficient matters only modulo l. Any other point of an Edwards curve may have a part of
        small order, so its coefficient must be exact. A double-odd group has order l, so there all are taken modulo l.
        """
        got = self.expand(form)
        has_prime_order = isinstance(self.call.layout.domain, QuarticDomain)
        for generator in {*got, *wanted}:
            excess = got.get(generator, ZERO) - wanted.get(generator, 0)
            same = self.case.divides(self.order, excess) if has_prime_order or generator == BASE else not excess
            self.require(same, f"it does not give {says}")

    def require_table(self, name: str, member: int, generator: Hashable) -> None:
        """Each entry that the routine leaves must be the multiple of this point that the table's type lists."""
        table = self.call.arguments.parameters[name][member]
        assert isinstance(table, Table)
        for entry, (form, times) in enumerate(zip(self.entries(name, member), table.multiples, strict=True)):
            self.require_point(form, {generator: times}, f"the right multiple in entry {entry} of {name}")

    def require_exactly(self, got: Polynomial, wanted: Polynomial, says: str) -> None:
        self.require(not (got - wanted), f"it does not give {says}")

    def require_congruent(self, got: Polynomial, wanted: Polynomial, says: str) -> None:
        self.require(self.case.divides(self.order, got - wanted), f"it does not give {says} modulo l")

    def require_copy(self, got: Sequence[Node], wanted: Sequence[Node], says: str) -> None:
        self.require(list(got) == list(wanted), f"it does not give {says}")

    def require_zero_test(self, mask: Node, parts: Collection[Hashable], says: str) -> None:
        """The word must be all ones just where every part is zero. A part is a word, or a set of two to xor."""
        self.require(mask.operation == "zero" and _ored(mask.arguments[0]) == set(parts), f"it does not give {says}")

    def require_kept(self, name: str, member: int) -> None:
        kept = self.words(name, member) == self.words(name, member, after=True)
        self.require(kept, f"it changes a part of {name} that it must keep")


def _ored(node: Node) -> set[Hashable]:
    if node.is_logic(OR):
        return set().union(*map(_ored, node.arguments))
    return {frozenset(node.arguments) if node.is_logic(XOR) else node}


def lane_contract(
    says: str, check: Callable[[Lane], None], outputs: Mapping[str, Members], **inputs: Members
) -> Contract:
    return Contract(says, outputs, inputs, in_every_lane(check))


def sum_of_lanes(call: Call, name: str, shift: int) -> Wanted:
    """Σ 2^(shift·j)·(the point that lane j is given in this parameter). The contract's lanes must be joint."""
    return {call.arguments.generator(name, 0, lane): 1 << (shift * lane) for lane in range(call.layout.lanes)}


def in_lanes(call: Call, check: Callable[[Lane], None]) -> None:
    """Runs a check on each lane that the contract speaks of, in every case of the masks."""

    def in_case(case: MaskCase) -> None:
        expand = cache(lambda form: form.coefficients(case))
        for index in call.lanes:
            check(Lane(call, case, index, expand))

    in_every_case(in_case)


def in_every_lane(check: Callable[[Lane], None]) -> Callable[[Call], None]:
    """Turns a check of one lane into the check of a contract."""
    return lambda call: in_lanes(call, check)


def alone(contract: Contract, given: str = "the same arguments in all") -> Contract:
    """The contract of the kernel that does the same for one item, with its work spread over the lanes.

    Every lane must be given the item's scalars, and only the first lane's result is specified.
    """
    inputs = {
        name: tuple(each._replace(shared=True) if isinstance(each, Scalar) else each for each in members)
        for name, members in contract.inputs.items()
    }
    says = f"{contract.says}; in the first lane, given {given}"
    return replace(contract, says=says, inputs=inputs, allows_quads=True, joint=True, lanes=(0,))
