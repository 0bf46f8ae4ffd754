"""What the primitives must do that move a secret's two rows about, and the one that completes a signature."""

from dataclasses import replace

from ..formulas.domain import Domain, QuarticDomain
from ..machine.terms import WORD
from ..proofs.contracts import Contract
from ..proofs.members import Members, One
from .curve import any_scalar, entries_of, reduced
from .lanes import Lane, lane_contract

_SHORT_CHALLENGE = slice(2)  # words


def one_entry(domain: Domain) -> Members:
    return (One(2 * domain.row_size),)


def has_short_challenge(domain: Domain) -> bool:
    """Whether a signature starts with 128 bits of the challenge's digest, in place of R."""
    return isinstance(domain, QuarticDomain) and not domain.reciprocal


def _rows(lane: Lane) -> tuple[slice, slice]:
    size = lane.call.layout.domain.row_size // WORD
    return slice(size), slice(size, None)


def _spread(lane: Lane) -> None:
    lane.require_copy(lane.words("entries", after=True), lane.words("entry"), "the entry")


def _read(lane: Lane) -> None:
    both = [*lane.words("first", after=True), *lane.words("second", after=True)]
    lane.require_copy(both, lane.words("entries"), "the two rows")


def _reduce(lane: Lane) -> None:
    first, _ = _rows(lane)
    lane.require_congruent(lane.number("s", after=True), lane.number("entries"), "the digest")
    lane.require_copy(lane.words("entries", after=True)[first], lane.words("s", after=True), "the same in the entry")


def _write(lane: Lane) -> None:
    first, _ = _rows(lane)
    wanted = [*lane.words("entries")[first], *lane.words("bytes")]
    lane.require_copy(lane.words("entries", after=True), wanted, "the scalar, and then the result")


def _shorten(lane: Lane) -> None:
    wanted = lane.number("digests", words=_SHORT_CHALLENGE)
    lane.require_exactly(lane.number("out", after=True), wanted, "the first 128 bits")


def _respond(lane: Lane) -> None:
    first, second = _rows(lane)
    start = lane.words("h") if has_short_challenge(lane.call.layout.domain) else lane.words("nonces")[second]
    lane.require_copy(lane.words("signatures", after=True)[first], start, "the signature's first part")
    wanted = lane.number("h") * lane.number("keys", words=first) + lane.number("nonces", words=first)
    lane.require_congruent(lane.number("signatures", after=True, words=second, below=lane.order), wanted, "h·a + r")


def contracts(domain: Domain) -> dict[str, Contract]:
    row, pair, residue = (any_scalar(domain),), entries_of(domain), (reduced(domain),)
    spreading = lane_contract("the entry in every lane", _spread, {"entries": pair}, entry=one_entry(domain))
    start = "h" if has_short_challenge(domain) else "R"
    return {
        "spread_entry": replace(spreading, joint=True),
        "read_entries": lane_contract("the two rows", _read, {"first": row, "second": row}, entries=pair),
        "reduce_entries": lane_contract(
            "the digest modulo l, also as its first row", _reduce, {"s": residue, "entries": pair}, entries=pair
        ),
        "write_results": lane_contract(
            "the bytes as the second row", _write, {"entries": pair}, entries=pair, bytes=row
        ),
        "shorten_digests": lane_contract("the first 128 bits", _shorten, {"out": residue}, digests=pair),
        "respond": lane_contract(
            f"{start}, and h·a + r modulo l", _respond, {"signatures": pair}, h=row, keys=pair, nonces=pair
        ),
    }
