"""What the kernels that compute modulo l must do.

Each result is shown to be congruent to the wanted number, and its type requires that it is below l. So it is the least
residue.
"""

from ..formulas.domain import Domain
from ..proofs.contracts import Contract
from .curve import any_scalar, reduced
from .lanes import Lane, in_every_lane


def _reduce(lane: Lane) -> None:
    lane.require_congruent(lane.number("out", after=True), lane.number("digests"), "the digest")


def _respond(lane: Lane) -> None:
    h, a, r = lane.number("h"), lane.number("a"), lane.number("r")
    lane.require_congruent(lane.number("out", after=True), h * a + r, "h·a + r")


def contracts(domain: Domain) -> dict[str, Contract]:
    out = {"out": (reduced(domain),)}
    operands = dict.fromkeys(("h", "a", "r"), (any_scalar(domain),))
    digests = {"digests": (2 * domain.row_size,)}
    return {
        "reduce_digests": Contract("the digest modulo l", out, digests, in_every_lane(_reduce)),
        "respond": Contract("h·a + r modulo l", out, operands, in_every_lane(_respond)),
    }
