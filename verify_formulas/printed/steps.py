"""What a straight stretch of C does: a lifted state, and what only C cares about."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ..errors import require
from ..machine.instructions import Transfer
from ..machine.state import State
from ..machine.terms import WORD, Address, Term, entry, symbol

Order = Literal["native", "little-endian", "pointer", "untouched"]  # how a word's bytes lie in memory


def variable(routine: str, name: str) -> Term:
    """No routine calls itself, so each pointer and counter can be a register of its own."""
    return entry(f"{name} of {routine}")


def frame(routine: str) -> Term:
    """Each routine's array is an object of its own, which no pointer may leave."""
    return symbol(f"the frame of {routine}")


class Use(NamedTuple):
    address: Address
    order: Order


@dataclass(eq=False)
class PrintedStep:
    """Statements without a jump or a call between them, and the transfer of control that ends them."""

    state: State = field(default_factory=lambda: State(1, {}))
    reads: set[Use] = field(default_factory=set)  # of memory as it is on entry
    writes: dict[Address, Order] = field(default_factory=dict)
    pointers: list[Address] = field(default_factory=list)  # that it computes; each must stay inside its object
    floating: int = 0  # the line of its first floating-point operation
    transfer: Transfer | None = None
    target: int = 0
    lines: range = range(0)

    def load(self, address: Address, order: Order) -> Term:
        """A word that this step wrote must be read in the same order. For any other, the walk checks that."""
        require(address.offset % WORD == 0, "it reads across two words")
        if address in self.writes:
            require(self.writes[address] == order, f"it reads a {self.writes[address]} word as a {order} one")
        else:
            self.reads.add(Use(address, order))
        word = self.state.load_vector(address, 1, 1)
        assert isinstance(word, Term)
        return word

    def store(self, address: Address, order: Order, word: Term) -> None:
        require(address.offset % WORD == 0, "it writes across two words")
        self.writes[address] = order
        self.state.store(address, word, WORD)
