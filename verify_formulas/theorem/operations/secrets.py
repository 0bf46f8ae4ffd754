"""The plans of the multiplications by secrets, and of signing."""

from collections.abc import Sequence
from typing import NamedTuple

from ...formulas.domain import Domain, QuarticDomain
from ...proofs.members import FLAG
from ...proofs.plans import PACKS, Do, Operation, Parameter, do, for_each, operation
from ..batches import POINT_PENDING
from ..curve import MONTGOMERYS_TRICK, any_scalar, entries_of
from ..entries import has_short_challenge, one_entry
from .inversion import inverting_alone, sharing_an_inversion

_REDUCE = do("reduce_entries", "s", "entries")
_READ = do("read_entries", "s", "point", "entries")


class _Multiplication(NamedTuple):
    says: str
    read: Do
    start: str
    operands: Sequence[str]
    finish: str


_BASE = _Multiplication(
    "the digest's residue s, and the encoding of s·B", _REDUCE, "start_point", ["s"], "finish_point"
)
_LADDERS = {
    "ladder_multiples": _Multiplication(
        "the u of s·P, for s no longer than p", _READ, "start_ladder", ["s", "point"], "finish_ratio"
    ),
    "ladder_keys": _Multiplication("the u of s·B", _READ, "start_ladder_key", ["s"], "finish_ratio"),
}


def _exchange(domain: QuarticDomain) -> _Multiplication:
    finish = "finish_ratio" if domain.reciprocal else "finish_point"
    return _Multiplication("s times the key, as start_ecdh has it", _READ, "start_ecdh", ["s", "point"], finish)


def _twins(domain: Domain, name: str, how: _Multiplication) -> dict[str, Operation]:
    entries = entries_of(domain)
    finish = [do(how.finish, "bytes", "product", "pending"), do("write_results", "entries", "bytes")]
    starts = [how.start] if how.start == "start_ecdh" else [how.start, f"{how.start}_alone"]
    in_packs, *spread = ([how.read, do(each, "pending", "product", *how.operands)] for each in starts)
    return {
        name: operation(
            f"in each entry, {how.says}",
            [Parameter("entries", "inout", entries, PACKS), Parameter("pending", "out", POINT_PENDING, PACKS)],
            sharing_an_inversion(in_packs, finish),
            lemmas=(MONTGOMERYS_TRICK,),
        ),
        f"{name}_alone": operation(
            f"in the first entry, {how.says}; or zeros for the point, unless `right` is set",
            [
                Parameter("entries", "out", entries),
                Parameter("right", "out", (FLAG,)),
                Parameter("entry", "in", one_entry(domain)),
            ],
            *inverting_alone([*spread, in_packs], finish, [do("spread_entry", "entries", "entry")]),
        ),
    }


def _signing(domain: Domain) -> Operation:
    entries, is_short = entries_of(domain), has_short_challenge(domain)
    given = (Parameter(name, "in", entries) for name in ("digests", "keys", "nonces"))
    return operation(
        f"the signature: {'h' if is_short else 'R'}, and h·a + r modulo l, with h from the challenge's digest",
        [Parameter("signatures", "out", entries), *given],
        [
            do("shorten_digests" if is_short else "reduce_digests", "h", "digests"),
            do("respond", "signatures", "h", "keys", "nonces"),
        ],
    )


def operations(domain: Domain) -> dict[str, Operation]:
    exchanges = {"shared_points": _exchange(domain)} if isinstance(domain, QuarticDomain) else _LADDERS
    checked = [Parameter("good", "out", (FLAG,)), Parameter("scalars", "inout", (any_scalar(domain),))]
    checking = for_each("whether each is below l, and 0 in its place if not", PACKS, checked, "check_range")
    found = {"sign_pack": _signing(domain), "check_scalars": checking}
    for name, how in {"base_multiples": _BASE, **exchanges}.items():
        found |= _twins(domain, name, how)
    return found
