"""What is timed. The cases of one workload are interleaved, so a ratio is only ever taken within a workload."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from itertools import product

from . import double_odd_work, ed448_work, inputs, machine, patterns, point_work, secret_work
from .contenders import (
    COMMON,
    DALEK_AVX2,
    LANES,
    METHODS,
    SIMD,
    Contender,
    backends,
    both_rules,
    dsm_kernel,
    ours,
    peers,
    released,
    small_bundle,
    twin,
    vector_backends,
)
from .timing import FEW, PER_CALL, Case, full_call, short_rounds

DSM_METHODS = ("naf", "jsf", "separate")
ONE_PACK = 8
THREAD_COUNTS = (1, 2, 4, 8, 16)
ORDINARY, LONGEST, LATE = "ordinary", "longest splits", "late failures"


@dataclass(frozen=True)
class Workload:
    title: str
    cases: Callable[[], Iterable[Case]]
    across: str = ""  # the field of a timing whose values head the columns of the report


def _with_rivals() -> list[Contender]:
    """Our vector backends, and the peers' entries that their targets name."""
    return both_rules(vector_backends()) + [peer for peer in peers(SIMD, DALEK_AVX2) if not peer.one_verdict]


def _headline() -> Iterable[Case]:
    return (Case(contender, inputs.messages()) for contender in _with_rivals() + twin() + small_bundle())


def _peers() -> Iterable[Case]:
    return (Case(contender, inputs.messages()) for contender in both_rules(backends()) + peers())


def _common() -> Iterable[Case]:
    """A peer's entry takes one item, so a loop over a few gives its time for one and for many."""
    for contender in (ours(backend, rule="strict") for backend in vector_backends()):
        yield from (short_rounds(contender, inputs.messages(), count) for count in (1, PER_CALL))
    yield from (Case(peer, inputs.messages(), FEW) for peer in peers(*COMMON) if not peer.batches)


def _methods() -> Iterable[Case]:
    for backend, method in product(backends(), METHODS):
        yield Case(ours(backend, method=method, rule="zip215"), inputs.messages(), full_call(backend))


def _long_messages() -> Iterable[Case]:
    return (Case(contender, inputs.messages(1024)) for contender in _with_rivals())


def _threads() -> Iterable[Case]:
    for backend, threads in product(vector_backends(), (1, 2)):
        if threads <= len(machine.physical_cores()):
            yield Case(ours(backend, rule="zip215"), inputs.messages(), threads=threads)


def _long_splits() -> Iterable[Case]:
    draws = {ORDINARY: inputs.ordinary_hash, LONGEST: inputs.longest_split_hash, LATE: inputs.late_failing_hash}
    for backend, (name, draw) in product(vector_backends(), draws.items()):
        yield Case(ours(backend, "verify_hashed", method="half", rule="zip215"), inputs.injected(name, draw))


def _paper() -> Iterable[Case]:
    products = inputs.double_scalar_products()
    for backend in vector_backends():
        if LANES[backend] > 1:
            yield Case(dsm_kernel(backend), products)
        for method, threads in product(DSM_METHODS, THREAD_COUNTS):
            if threads == 1 or (method == "separate" and threads <= len(machine.physical_cores())):
                yield Case(ours(backend, "dsm_many", method=method), products, threads=threads)


def _small_calls(backend: str, version: Callable[[Contender], Contender]) -> Iterable[Case]:
    known = version(ours(backend, "verify_known", rule="zip215"))
    for count in (1, ONE_PACK):
        yield short_rounds(version(ours(backend, rule="zip215")), inputs.messages(), count)
    yield short_rounds(known, patterns.with_keyset(backend, known.library), 1)
    yield short_rounds(version(ours(backend, "x25519_many")), secret_work.inputs_for("x25519_many"), 1)


def _release() -> Iterable[Case]:
    for backend in backends():
        per_call = full_call(backend)
        for version in (lambda contender: contender, released):
            known = version(ours(backend, "verify_known", rule="zip215"))
            yield Case(version(ours(backend, rule="zip215")), inputs.messages(), per_call)
            yield Case(known, patterns.with_keyset(backend, known.library), per_call)
            yield Case(version(ours(backend, "dsm_many")), inputs.double_scalar_products(), per_call)
            for entry in ("public_keys", "sign_many", "x25519_many"):
                yield Case(version(ours(backend, entry)), secret_work.inputs_for(entry), per_call)
            if LANES[backend] > 1:
                yield from _small_calls(backend, version)
                combined = version(ours(backend, "verify_combined", rule="zip215"))
                yield Case(combined, inputs.messages(), patterns.REAL_COUNT)


WORKLOADS = {
    "headline": Workload("Beside the peers that the targets name", _headline),
    "peers": Workload("Beside every peer", _peers),
    "common": Workload("Beside the libraries that most programs use", _common),
    "methods": Workload("Methods", _methods, across="method"),
    "long-messages": Workload("1,024-byte messages", _long_messages),
    "threads": Workload("Threads, each on its own physical core", _threads, across="threads"),
    "long-splits": Workload("Hashes chosen so that `half` finds no short split", _long_splits, across="inputs"),
    "paper": Workload("Double-scalar multiplication", _paper),
    "secrets": Workload("Keys, signing and X25519", secret_work.cases, across="entry"),
    "one": Workload("One signature a call", patterns.one),
    "one-secret": Workload("One key, signature or X25519 a call", secret_work.one, across="entry"),
    "secret-sizes": Workload("Signatures and X25519 a call", secret_work.sizes, across="per_call"),
    "points": Workload("ristretto255: 256 items a call, or a sum of 1,024", point_work.cases, across="entry"),
    "one-point": Workload("ristretto255: one item a call", point_work.one, across="entry"),
    "ed448": Workload("Ed448 and X448", ed448_work.cases, across="entry"),
    "one-ed448": Workload("Ed448: one item a call", ed448_work.one, across="entry"),
    **{it: Workload(it, partial(double_odd_work.cases, it), across="entry") for it in double_odd_work.CURVES},
    "release": Workload("Beside the release", _release, across="entry"),
    "known": Workload("Known keys, and the time a key of making their set", patterns.known),
    "combined": Workload("Combined verification", patterns.combined, across="per_call"),
    "real": Workload("Repeated keys and `strict`, 1,024 items a call", patterns.real_batches, across="entry"),
    "forgery": Workload("One invalid item in 1,024", patterns.one_forgery, across="entry"),
    "failing": Workload("Combined verification that fails", patterns.failing, across="entry"),
    "batch-size": Workload("Items a call", patterns.batch_size),
}
