"""The group that the contracts speak of, its scalars, and the mathematics that the theorem takes on trust."""

from ..formulas.domain import ED25519, Domain
from ..proofs.members import Members, Scalar


def any_scalar(domain: Domain) -> Scalar:
    return Scalar(domain.row_size)


def reduced(domain: Domain) -> Scalar:
    """A scalar below l."""
    return Scalar(domain.row_size, domain.order)


def entries_of(domain: Domain) -> Members:
    """Two rows in each lane: a digest, a proposed split, a signature, or a scalar and a point."""
    return (Scalar(2 * domain.row_size),)


def orders(domain: Domain) -> str:
    """The lemma that lets coefficients be compared modulo l."""
    return f"that the curve has {domain.cofactor}·l points, that l is prime, and that B has order l"


# For the kernels that Ed25519 alone has.
ORDER, COFACTOR, SCALAR_BYTES = ED25519.order, ED25519.cofactor, ED25519.row_size
SCALAR_BITS = 8 * SCALAR_BYTES
ANY_SCALAR, REDUCED, ORDERS = any_scalar(ED25519), reduced(ED25519), orders(ED25519)

ENCODINGS: Members = ("number", "number")  # of A and R

# Lemmas, in the words in which a report lists them.
LADDER = (
    "that Montgomery's ladder gives the u of k·P for every u, on the curve or its twist (Bernstein 2006, theorem 2.1)"
)
MENDED = "that the ladder, y's recovery and the three exceptional cases give k·P for every P; tiny curves confirm it"
PAIRING = (
    "that the subgroup test is a character of the group, as the Tate pairing is bilinear (Frey and Rück 1994); "
    "the audit confirms it on every coset"
)
MONTGOMERYS_TRICK = "that a batch's one inversion gives each pack's, by the induction in docs/theorem.md"
HORNER = "that a sum's rounds add up to its multiples, by the induction in docs/theorem.md"
STRIDES = "that adding a stride in each round gives each multiple of it in turn"
FERMAT = "that x^(l-2) is the inverse of x modulo l"
ISOGENY = "that (x, y) ↦ y²/x² takes s·B to the u of s times the ladder's base point (RFC 7748, section 4.2)"
