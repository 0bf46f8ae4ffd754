"""Multiplications by secrets, and signing. No branch or address depends on the data.

Each multiplication works on entries in place. One kernel takes packs, and its twin takes one entry.
"""

from collections.abc import Callable
from typing import NamedTuple

from ...ir.memory import Ref
from ...lowering.kernel import Definition, Kernel, computes
from ..curve import batch
from ..integers.scalars import reduce_digests
from ..protocols import double_odd, secret
from ..protocols.entries import (
    entries_type,
    entry_type,
    has_short_challenge,
    read_entries,
    reduce_entries,
    respond,
    shorten_digests,
    spread_entry,
    write_results,
)
from .inversion import PACKS, Half, invert_alone, share_inversion


class _Multiplication(NamedTuple):
    operands: Callable[[Kernel, Ref], list[Ref]]  # reads them from the entries
    start: Definition
    start_spread: Definition  # for one item, on a backend that can spread it
    finish: Definition


def _digest(k: Kernel, entries: Ref) -> list[Ref]:
    k.call(reduce_entries, scalars := k.local("s", k.types.scalars), entries)
    return [scalars]


def _scalar_and_point(k: Kernel, entries: Ref) -> list[Ref]:
    rows = [k.local(name, k.types.scalars) for name in ("s", "point")]
    k.call(read_entries, *rows, entries)
    return rows


def _scalar(k: Kernel, entries: Ref) -> list[Ref]:
    return _scalar_and_point(k, entries)[:1]


_BASE = _Multiplication(_digest, secret.start_point, secret.start_point_alone, batch.finish_point)
_LADDER = _Multiplication(_scalar_and_point, secret.start_ladder, secret.start_ladder_alone, secret.finish_ratio)
_LADDER_KEY = _Multiplication(_scalar, secret.start_ladder_key, secret.start_ladder_key_alone, secret.finish_ratio)


def _exchange(k: Kernel) -> _Multiplication:
    finish = secret.finish_ratio if k.group.encoding.reciprocal else batch.finish_point
    return _Multiplication(_scalar_and_point, double_odd.start_ecdh, double_odd.start_ecdh, finish)


def _halves(k: Kernel, how: _Multiplication, entries: Ref, pending: Ref) -> tuple[Half, Half]:
    def start(product: Ref) -> None:
        k.call(how.start, pending, product, *how.operands(k, entries))

    def finish(product: Ref) -> None:
        k.call(how.finish, results := k.local("bytes", k.types.encodings), product, pending)
        k.call(write_results, entries, results)

    return start, finish


def _in_packs(k: Kernel, how: _Multiplication) -> None:
    entries, pending = k.inout("entries", entries_type(k), PACKS), k.output("pending", batch.pending_type(k), PACKS)
    k.count(PACKS)
    share_inversion(k, [entries, pending], *_halves(k, how, entries, pending))


def _alone(k: Kernel, how: _Multiplication, *, spreads: bool) -> None:
    entries, right = k.output("entries", entries_type(k)), k.output("right", k.types.vector)
    k.call(spread_entry, entries, k.input("entry", entry_type(k)))
    how = how._replace(start=how.start_spread) if spreads else how
    invert_alone(k, right, *_halves(k, how, entries, k.local("pending", batch.pending_type(k))))


@computes("each digest in {entries} becomes its residue s, and the encoding of s·B")
def base_multiples(k: Kernel) -> None:
    """For keys and for nonces."""
    _in_packs(k, _BASE)


@computes("the first of {entries} = the residue s of the digest in {entry}, and the encoding of s·B")
def base_multiples_alone(k: Kernel) -> None:
    """Unless `right` is set, the encoding is zeros."""
    _alone(k, _BASE, spreads=k.deals)


@computes("the u of P in each of {entries} becomes that of s·P")
def ladder_multiples(k: Kernel) -> None:
    """For scalars no longer than p."""
    _in_packs(k, _LADDER)


@computes("the first of {entries} = the s of {entry}, and the u of s times its point")
def ladder_multiples_alone(k: Kernel) -> None:
    """For a scalar no longer than p. Unless `right` is set, the u is zeros."""
    _alone(k, _LADDER, spreads=k.has_quads)


@computes("each of {entries} gets the u of s·B")
def ladder_keys(k: Kernel) -> None:
    """For any scalars."""
    _in_packs(k, _LADDER_KEY)


@computes("the first of {entries} = the s of {entry}, and the u of s·B")
def ladder_keys_alone(k: Kernel) -> None:
    """Unless `right` is set, the u is zeros."""
    _alone(k, _LADDER_KEY, spreads=k.deals)


@computes("the key in each of {entries} becomes s times that key")
def shared_points(k: Kernel) -> None:
    """For a key exchange in a double-odd group. What is no key gives zeros."""
    _in_packs(k, _exchange(k))


@computes("the first of {entries} = the s of {entry}, and s times its key")
def shared_points_alone(k: Kernel) -> None:
    """What is no key gives zeros, and so does any key unless `right` is set."""
    _alone(k, _exchange(k), spreads=False)


@computes("{signatures} = those for the challenges in {digests}, by {keys} with {nonces}")
def sign_pack(k: Kernel) -> None:
    """The keys and the nonces are entries as base_multiples leaves them. A signature is two rows."""
    signatures, digests = k.output("signatures", entries_type(k)), k.input("digests", entries_type(k))
    challenges = k.local("h", k.types.scalars)
    k.call(shorten_digests if has_short_challenge(k) else reduce_digests, challenges, digests)
    k.call(respond, signatures, challenges, *(k.input(name, entries_type(k)) for name in ("keys", "nonces")))
