"""Which harness covers each public function, and within what bounds."""

from collections.abc import Collection, Iterator
from enum import IntEnum
from typing import NamedTuple

from ..backends import ASSEMBLED, NAMES, lanes_of
from ..errors import require
from .sources import Runtime

_OTHER_METHODS = ("separate", "naf", "jsf")
# Messages end on either side of each place where the padding changes.
_VERIFIED_LENGTHS = (0, 48, 193, 47, 64, 8, 9, 10, 11)
_SIGNED_LENGTHS = (80, 0, 193, 47, 48, 79, 8, 9, 10)
_SHORT_LENGTHS = (0, 1, 2)  # for the harnesses that hash each message on many paths
_DIGEST_BYTES = 64
# Signing copies short messages, and reads long ones twice. Only with a smaller batch can CBMC follow a pack that has
# no room for its messages, or a call of two batches.
_LONG_ALONE, _LONG_IN_PACK = 1025, 400
SMALL_BATCH = 8  # whole packs at every width
ANY = -1


class Scheme(IntEnum):
    """As the public header numbers them."""

    Ed25519 = 0
    Ed25519ctx = 1
    Ed25519ph = 2
    Ed25519ph_digest = 3


class Harness(NamedTuple):
    file: str
    function: str
    entries: tuple[str, ...]  # the public functions that it calls, without the prefix
    claim: str
    inputs: str  # which bytes it covers
    whole: bool = True  # the claim gives all that the functions compute

    @property
    def is_on_secrets(self) -> bool:
        return self.file in ("signing.c", "x25519.c")


_VERDICT = "it keeps to its memory, and the verdict is the one that the kernels gave the item under the rule"
_SIGNATURE = "it keeps to its memory, and the signature is RFC 8032's"
_EXCHANGE = "it keeps to its memory, and the result is RFC 7748's"
_CHANGED = "if the last message changes meanwhile, its signature is right for what was read, or is zeros"
_KEY = "it keeps to its memory, and the key is RFC 8032's"
_DIFFERENCE = "it keeps to its memory, and the result is the one that the kernel gave the item"
_ANY_BUT_FIRST = "any bytes but the first of each A and R"
_ANY_BUT_MARK = "any bytes but the eighth of each secret and message"
_ONE_CHANGES = f"{_ANY_BUT_MARK}, which is the one that changes"
_FIXED = "fixed keys and signatures"
_KEYSET = ("verify_known", "keyset_new", "keyset_free")

ONE = Harness("verdicts.c", "one_harness", ("verify",), _VERDICT, "any bytes")
MANY = Harness("verdicts.c", "many_harness", ("verify_many",), _VERDICT, _ANY_BUT_FIRST)
REFUSALS = Harness("verdicts.c", "refusals_harness", ("verify_many",), "bad arguments are refused", "any bytes", False)
KNOWN = Harness("known.c", "some_known_harness", _KEYSET, _VERDICT, f"{_FIXED}, with one key in the set")
ALL_KNOWN = Harness(
    "known.c", "all_known_harness", _KEYSET, _VERDICT, f"{_FIXED}, with all keys known and on the curve"
)
DSM = Harness("dsm.c", "dsm_harness", ("dsm_many",), _DIFFERENCE, "any bytes but the eighth of each s")
X25519 = Harness("x25519.c", "x25519_harness", ("x25519_many",), _EXCHANGE, _ANY_BUT_MARK)
X25519_KEYS = Harness("x25519.c", "x25519_keys_harness", ("x25519_public_keys",), _EXCHANGE, _ANY_BUT_MARK)
PUBLIC_KEYS = Harness("signing.c", "public_keys_harness", ("public_keys",), _KEY, _ANY_BUT_MARK)
SIGNER = Harness("signing.c", "signer_harness", ("sign", "signer_init", "signer_wipe"), _SIGNATURE, _ANY_BUT_MARK)
SIGN_MANY = Harness("signing.c", "sign_many_harness", ("sign_many",), _SIGNATURE, _ANY_BUT_MARK)
SIGN_EACH = Harness("signing.c", "sign_each_harness", ("sign_each",), _SIGNATURE, _ANY_BUT_MARK)
CHANGING_ONE = Harness("signing.c", "changing_one_harness", ("sign", "signer_init"), _CHANGED, _ONE_CHANGES, False)
CHANGING_MANY = Harness("signing.c", "changing_many_harness", ("sign_many",), _CHANGED, _ONE_CHANGES, False)


class Case(NamedTuple):
    harness: Harness
    backend: str
    items: int
    method: str = ""
    scheme: Scheme = Scheme.Ed25519
    is_long: bool = False  # the last message is too long to be copied
    fault: int = 0  # which proposed inverse is wrong, from 1, or ANY
    change: int = 0  # after how many hashes of its start the last message changes

    @property
    def has_small_batch(self) -> bool:
        return self.harness.claim in (_SIGNATURE, _CHANGED) and self.items > 1 and self.harness != SIGNER

    @property
    def has_fixed_keys(self) -> bool:
        """A key set's loops depend on its keys, and its queues on the verdicts. So CBMC takes each path by itself."""
        return self.harness in (KNOWN, ALL_KNOWN)

    @property
    def is_drawn(self) -> bool:
        """Whether the kernels give values from a fixed sequence, since any values would take CBMC too long."""
        return self.harness.claim in (_SIGNATURE, _CHANGED) and self != Case(self.harness, self.backend, 1)

    @property
    def entries(self) -> tuple[str, ...]:
        first, *others = self.harness.entries
        return (f"{first}_variant" if self.scheme else first, *others)

    @property
    def lengths(self) -> tuple[int, ...]:
        """Of the items' messages, if they have any."""
        if self.scheme == Scheme.Ed25519ph_digest:
            return (_DIGEST_BYTES,) * self.items
        if self.has_fixed_keys:
            return _SHORT_LENGTHS[: self.items]
        if self.harness.claim == _VERDICT:
            return _VERIFIED_LENGTHS[: self.items]
        if self.is_long:
            return (*_SIGNED_LENGTHS[: self.items - 1], _LONG_IN_PACK if self.has_small_batch else _LONG_ALONE)
        return _SIGNED_LENGTHS[: self.items] if self.harness.claim in (_SIGNATURE, _CHANGED) else ()

    @property
    def bounds(self) -> str:
        parts = [f"on {self.backend}"]
        if self.method:
            parts.append(f"by {self.method}")
        if self.scheme:
            parts.append(f"as {self.scheme.name.replace('_', ' of a ')} with a context of 3 bytes")
        if self.harness.claim == _VERDICT:
            parts.append("under every rule")
        parts.append(f"{self.items} item{'s' * (self.items > 1)}")
        if self.has_small_batch:
            parts.append(f"with batches cut to {SMALL_BATCH} scalars")
        if self.has_fixed_keys:
            parts.append(f"with queues and chunks cut to {SMALL_BATCH} items")
        if self.is_drawn:
            parts.append("with set values for the kernels' results")
        if self.fault:
            parts.append(
                "with any proposed inverse" if self.fault == ANY else f"with proposed inverse {self.fault} wrong"
            )
        if self.change:
            parts.append(f"with the change after hash {self.change} of the message")
        if self.lengths:
            parts.append(f"messages of {'/'.join(map(str, self.lengths))} bytes")
        return ", ".join([*parts, self.harness.inputs])


def _at_every_width(backend: str, lanes: int) -> Iterator[Case]:
    yield Case(MANY, backend, max(lanes + 1, 3))
    yield Case(DSM, backend, lanes + 1)
    yield Case(X25519, backend, lanes + 1, fault=ANY)


def _at_narrow_widths(backend: str, lanes: int) -> Iterator[Case]:
    """A lone secret takes another path than a pack."""
    yield Case(KNOWN, backend, 2, fault=ANY)
    yield from (Case(SIGNER, backend, items) for items in (1, 3))
    yield Case(X25519, backend, 1, fault=ANY)
    for items in (1, max(lanes + 1, 3)):
        yield from (Case(harness, backend, items, fault=ANY) for harness in (X25519_KEYS, PUBLIC_KEYS))
        yield from (Case(harness, backend, items) for harness in (SIGN_MANY, SIGN_EACH))


def _mishaps_in_signing(backend: str, lanes: int) -> Iterator[Case]:
    """Each could give the key away."""
    yield Case(SIGNER, backend, 1, fault=2)
    yield Case(SIGN_MANY, backend, 1, fault=1)
    yield Case(SIGN_MANY, backend, lanes + 1, fault=1)
    yield Case(CHANGING_ONE, backend, 1, change=1)
    yield Case(CHANGING_MANY, backend, 3, change=1)
    yield Case(CHANGING_ONE, backend, 1, change=1, is_long=True)
    yield from (Case(CHANGING_MANY, backend, 3, change=hashes, is_long=True) for hashes in (1, 2))


def _at_one_width(backend: str, runtime: Runtime) -> Iterator[Case]:
    yield Case(REFUSALS, backend, 2)
    yield Case(ALL_KNOWN, backend, 3, fault=ANY)
    yield Case(SIGNER, backend, 1, is_long=True)
    yield Case(SIGN_EACH, backend, 3, is_long=True)
    for method in _OTHER_METHODS:
        if f"call_verdicts_{method}" in runtime.names:
            yield Case(MANY, backend, 3, method)
    for scheme in (Scheme.Ed25519ctx, Scheme.Ed25519ph, Scheme.Ed25519ph_digest):
        yield Case(ONE, backend, 1, scheme=scheme)
        yield Case(MANY, backend, 3, scheme=scheme)
        yield Case(SIGNER, backend, 1, scheme=scheme)
        yield Case(SIGN_MANY, backend, 3, scheme=scheme)
        yield Case(SIGN_EACH, backend, 2, scheme=scheme)


def cases(runtime: Runtime, backends: Collection[str] = NAMES) -> list[Case]:
    """The first backend of each width stands for the others. The slow harnesses run on the narrow ones alone.

    A function gets its harness if its name is anywhere in the code, so no way of writing it escapes the check.
    """
    callable_backends = NAMES if runtime.manifest.options.fallback else ASSEMBLED  # the rest only lend their hash
    chosen = [name for name in runtime.manifest.backends if name in backends and name in callable_backends]
    require(chosen, "no call runs on the backends that were asked for")
    widths: dict[int, str] = {}
    for backend in chosen:
        widths.setdefault(lanes_of(backend), backend)
    by_preference = sorted(widths, key=lambda lanes: (lanes == 2, lanes))  # two lanes hold no quad, so they come last
    narrow = sorted(by_preference[:2])
    found = [Case(ONE, backend, 1) for backend in chosen]
    found += (case for lanes, backend in widths.items() for case in _at_every_width(backend, lanes))
    found += (case for lanes in narrow for case in _at_narrow_widths(widths[lanes], lanes))
    found += _at_one_width(widths[narrow[-1]], runtime)
    found += _mishaps_in_signing(widths[narrow[-1]], narrow[-1])
    return [case for case in found if case.entries[0] in runtime.names]
