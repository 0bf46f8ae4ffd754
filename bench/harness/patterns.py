"""The cases for one signature a call, known keys, combined verification, and calls of every size."""

from collections.abc import Callable, Iterable
from ctypes import CDLL, c_size_t, c_void_p
from dataclasses import replace
from functools import cache
from itertools import product

from . import inputs, libraries
from .contenders import (
    COMMONWARE,
    DALEK_AVX2,
    GRAVIOLA,
    LANES,
    SODIUM,
    SOLANA,
    Contender,
    backends,
    both_rules,
    caching_peers,
    ours,
    peers,
    vector_backends,
)
from .inputs import Inputs
from .results import BenchError
from .timing import Case, short_rounds

KNOWN_KEYS = 64
REAL_COUNT, REAL_KEYS = 1024, 16
COMBINED_COUNTS = (64, 1024)
BATCH_SIZES = (*range(1, 65), 96, 128, 256, 512, 1024)
# A failed combination costs most just past each count at which the runtime changes its method. These are by lanes.
AWKWARD_COUNTS = {
    1: (10, 11, 64, 120),
    4: (31, 32, 35, 36, 64, 116, 119, 120, 123, 768, 1024, 2051),
    8: (59, 64, 67, 115, 120, 123, 768, 1024, 2051),
}


def _both_calls(among: Iterable[str]) -> list[Contender]:
    return [ours(backend, entry, rule="zip215") for backend in among for entry in ("verify_many", "verify_combined")]


def one() -> Iterable[Case]:
    among = dict.fromkeys([*backends(("portable64",)), *vector_backends()])
    for each in both_rules(among) + peers(DALEK_AVX2, COMMONWARE, SOLANA, GRAVIOLA, SODIUM):
        yield short_rounds(each, inputs.messages(), 1)
    for backend in among:
        yield short_rounds(ours(backend, "verify_known", rule="zip215"), with_keyset(backend), 1)


@cache
def with_keyset(backend: str, library: Callable[[], CDLL] = libraries.edlanes) -> Inputs:
    """The signatures of the known keys, with a third column that points to their set."""
    make = library().bench_lasting_keyset
    make.restype = c_void_p
    address = make(backend.encode(), inputs.public_keys().columns[0], c_size_t(KNOWN_KEYS))
    if not address:
        raise BenchError(f"{backend} made no key set")
    pointers = inputs.column([bytes(c_void_p(address))] * inputs.KEYS)

    def extend(signed: Inputs) -> Inputs:
        return replace(signed, columns=(*signed.columns, pointers), forged=signed.forged and extend(signed.forged))

    return extend(inputs.few_signers(KNOWN_KEYS))


def known() -> Iterable[Case]:
    signed = inputs.few_signers(KNOWN_KEYS)
    for backend in backends():
        yield from (Case(ours(backend, "verify_known", rule=r), with_keyset(backend)) for r in ("zip215", "strict"))
        yield Case(ours(backend, rule="zip215"), signed)
        yield Case(ours(backend, "keyset_new"), inputs.public_keys(), KNOWN_KEYS)
    yield from (Case(peer, signed) for peer in caching_peers())


def combined() -> Iterable[Case]:
    contenders = _both_calls(vector_backends()) + [peer for peer in peers(DALEK_AVX2, COMMONWARE) if peer.one_verdict]
    return (Case(contender, inputs.messages(), count) for contender, count in product(contenders, COMBINED_COUNTS))


def real_batches() -> Iterable[Case]:
    valid = inputs.messages(), inputs.few_signers(REAL_KEYS)
    for backend, signed in product(vector_backends(), valid):
        for entry, rule in product(("verify_many", "verify_combined"), ("zip215", "strict")):
            yield Case(ours(backend, entry, rule=rule), signed, REAL_COUNT)


def one_forgery() -> Iterable[Case]:
    for contender in _both_calls(vector_backends()):
        yield Case(contender, inputs.partly_invalid(REAL_COUNT), REAL_COUNT)


def failing() -> Iterable[Case]:
    forged = inputs.messages().forged
    assert forged
    for backend in backends():
        for count, contender in product(AWKWARD_COUNTS[LANES[backend]], _both_calls([backend])):
            yield Case(contender, forged, count)


def batch_size() -> Iterable[Case]:
    for count, contender in product(BATCH_SIZES, _both_calls(vector_backends()) + peers()):
        if contender.batches or count == 1:
            yield short_rounds(contender, inputs.messages(), count)
