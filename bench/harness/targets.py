"""The speed targets, each a ratio of two times from one workload."""

import math
from dataclasses import dataclass

from .contenders import (
    BACKENDS,
    COMMONWARE,
    CRYPTO_MB,
    DALEK_AVX2,
    DALEK_NATIVE,
    GRAVIOLA,
    PEERS,
    RULES,
    SIMD,
    SIMD_BACKENDS,
    SINGLE_ITEM_ENTRIES,
    SMALL,
    SODIUM,
    SOLANA,
    TWIN,
    WITHOUT_AVX512,
)
from .double_odd_work import CURVES
from .ed448_work import CRRL, DECAF, EXCHANGE, SIGN, VERIFY
from .inputs import SHORT_MESSAGE
from .patterns import REAL_KEYS
from .point_work import CURVE_AVX2, CURVE_NATIVE, DECODE, MULTIPLY, SUM
from .results import Results, Selector, Timing
from .workloads import LATE, LONGEST, ORDINARY

MET, MISSED, NOT_MEASURED = "met", "missed", "not measured"


@dataclass(frozen=True)
class Target:
    """`over` ÷ `under`. Where either picks several timings, the pair that is least favourable to edlanes counts."""

    what: str
    workload: str
    over: Selector
    under: Selector
    limit: float
    at_most: bool = False
    each_backend: bool = False  # judge every backend that ran on its own, and keep the worst
    each_count: bool = False  # likewise every number of items a call
    saved_from: str = ""  # an entry: divide by the time that `under` saves against it

    def _is_pair(self, over: Timing, under: Timing) -> bool:
        same_backend = over.who == under.who and over.who in BACKENDS
        same_count = over.per_call == under.per_call or over.entry in SINGLE_ITEM_ENTRIES
        return (same_backend or not self.each_backend) and (same_count or not self.each_count)

    def _divide(self, results: Results, over: Timing, under: Timing) -> float:
        if not self.saved_from:
            return over.best_us / under.best_us
        saved = (results.best_us(self.workload, who=under.who, entry=self.saved_from) or 0) - under.best_us
        return over.best_us / saved if saved > 0 else math.inf

    def ratio(self, results: Results) -> float | None:
        ratios = [
            self._divide(results, over, under)
            for over in results.select(self.workload, self.over)
            for under in results.select(self.workload, self.under)
            if self._is_pair(over, under)
        ]
        return (max if self.at_most else min)(ratios, default=None)

    def outcome(self, results: Results) -> str:
        ratio = self.ratio(results)
        if ratio is None:
            return NOT_MEASURED
        return MET if (ratio <= self.limit if self.at_most else ratio >= self.limit) else MISSED


_SIMD: Selector = {"who": SIMD}
_DALEK: Selector = {"who": DALEK_AVX2, "entry": ("verify", "verify_strict")}
_IFMA: Selector = {"who": "ifma"}
_AVX2: Selector = {"who": "avx2", "rule": "zip215"}
_IFMA_ZIP215: Selector = {"who": "ifma", "rule": "zip215"}
_AVXIFMA: Selector = {"who": ("avxifma", TWIN), "rule": "zip215"}
_OTHER_RULES = tuple(rule for rule in RULES if rule != "zip215")


def _on_secrets(backend: str, peer: str, *limits: float) -> list[Target]:
    entries = {"signing": "sign_many", "key generation": "public_keys", "X25519": "x25519_many"}
    return [
        Target(
            f"`{backend}`, {what}: speed over `{peer}`",
            "secrets",
            {"who": peer, "entry": entry},
            {"who": backend, "entry": entry},
            limit,
        )
        for (what, entry), limit in zip(entries.items(), limits, strict=True)
    ]


def _on_points(backend: str, peer: str) -> list[Target]:
    entries = {"decoding": (DECODE, 3.0), "a sum of 1,024": (SUM, 2.5), "multiplying by secrets": (MULTIPLY, 1.5)}
    return [
        Target(
            f"`{backend}`, ristretto255, {what}: speed over `curve25519-dalek`",
            "points",
            {"who": peer, "entry": entry},
            {"who": backend, "entry": entry},
            limit,
        )
        for what, (entry, limit) in entries.items()
    ]


def _on_ed448(backend: str, *limits: float) -> list[Target]:
    rows = (
        ("Ed448, verifying: speed over the faster peer", VERIFY, (DECAF, CRRL)),
        ("Ed448, signing: speed over the faster peer", SIGN, (DECAF, CRRL)),
        ("X448: speed over libdecaf", EXCHANGE, (DECAF,)),
    )
    return [
        Target(f"`{backend}`, {what}", "ed448", {"who": who, "entry": entry}, {"who": backend, "entry": entry}, limit)
        for (what, entry, who), limit in zip(rows, limits, strict=True)
    ]


def _on_double_odd(backend: str, *limits: float) -> list[Target]:
    def target(curve: str, entry: str, limit: float) -> Target:
        theirs, ours = ({"who": who, "entry": entry} for who in (CRRL, backend))
        return Target(f"`{backend}`, {curve}, {entry}ing: speed over crrl", curve, theirs, ours, limit)

    return [target(curve, *pair) for curve in CURVES for pair in zip((VERIFY, SIGN), limits, strict=True)]


def _on_combining(backend: str, peer: str, limits: dict[int, float]) -> list[Target]:
    return [
        Target(
            f"`{backend}`, {count:,} combined: speed over `verify_batch` of {peer}",
            "combined",
            {"who": peer, "per_call": count},
            {"who": backend, "entry": "verify_combined", "per_call": count},
            limit,
        )
        for count, limit in limits.items()
    ]


def _alone(backend: str, what: str, entry: str, peer: str, limit: float) -> Target:
    workload = "one" if entry.startswith("verify") else "one-secret"
    theirs: Selector = {"who": peer} if workload == "one" else {"who": peer, "entry": entry}
    ours: Selector = {"who": backend, "entry": entry}
    return Target(f"`{backend}`, one a call, {what}: speed over `{peer}`", workload, theirs, ours, limit)


def _over_release(backend: str, entry: str) -> Target:
    """Each call stays within 2% of the release's speed, or is faster."""
    before, now = ({"who": who, "entry": entry} for who in (f"{backend} (release)", backend))
    return Target(f"`{backend}`, `{entry}`: speed over the release", "release", before, now, 0.98)


_HEADLINE = ("avx2", "ifma")
_RELEASE_ENTRIES = ("verify_many", "verify_known", "dsm_many", "public_keys", "sign_many", "x25519_many")
_ONE_SECRET = {"signing": "sign", "a public key": "public_keys", "X25519": "x25519_many"}
_PLAIN: Selector = {"entry": "verify_many"}
_COMBINED: Selector = {"entry": "verify_combined"}
_DISTINCT: Selector = {"inputs": f"{SHORT_MESSAGE} bytes"}
_KNOWN: Selector = {"entry": "verify_known"}
_UP_TO_64: Selector = {"per_call": tuple(range(1, 65))}

TARGETS = (
    Target("`avx2`: speed over `ed25519-dalek` built for AVX2", "headline", _DALEK, _AVX2, 1.9),
    Target("`avx2`: the same, at the least", "headline", _DALEK, _AVX2, 1.5),
    Target("`bundle --small --backend avx2`: speed over `ed25519-dalek`", "headline", _DALEK, {"who": SMALL}, 1.5),
    Target("`ifma`, `zip215` and `strict`: speed over `ed25519-simd`", "headline", _SIMD, _IFMA, 2.0),
    Target("`ifma`, `zip215` alone: the same, at the least", "headline", _SIMD, _IFMA_ZIP215, 1.3),
    Target("`ifma`, 1,024-byte messages: speed over `ed25519-simd`", "long-messages", _SIMD, _IFMA, 1.6),
    Target("`ifma`, 8 items a call: speed over `ed25519-simd`", "eight", _SIMD, _IFMA, 1.5),
    Target("`avx512`: speed over `avx2`", "headline", _AVX2, {"who": "avx512", "rule": "zip215"}, 1.0),
    Target("`avxifma`, or its twin: speed over `avx2`", "headline", _AVX2, _AVXIFMA, 1.5),
    Target(
        "`avx2`: time of `strict` over `zip215`", "rules", {"who": "avx2", "rule": "strict"}, _AVX2, 1.1, at_most=True
    ),
    Target(
        "`ifma`: time of the slowest other rule over `zip215`",
        "rules",
        {"who": "ifma", "rule": _OTHER_RULES},
        _IFMA_ZIP215,
        1.1,
        at_most=True,
    ),
    Target("Two threads: speed over one", "threads", {"threads": 1}, {"threads": 2}, 1.9, each_backend=True),
    Target(
        "Linear in the count: time an item at 4,096 a call over 256",
        "linear",
        {"per_call": 4096},
        {"per_call": 256},
        1.1,
        at_most=True,
    ),
    Target(
        "One long message does not cost eight: time of eight over one",
        "one-long",
        {"who": SIMD_BACKENDS, "inputs": "8 of 8 long"},
        {"inputs": "1 of 8 long"},
        1.1,
        each_backend=True,
    ),
    Target(
        "Only over-long splits: time over ordinary hashes",
        "long-splits",
        {"inputs": (LONGEST, LATE)},
        {"inputs": ORDINARY},
        3.0,
        at_most=True,
        each_backend=True,
    ),
    Target(
        "`avx2`, known keys: speed over `ed25519-dalek`, keys decoded",
        "known",
        {"who": DALEK_AVX2},
        {"who": "avx2", **_KNOWN},
        4.5,
    ),
    Target("`ifma`, known keys: speed over `ed25519-simd` with its cache", "known", _SIMD, {**_IFMA, **_KNOWN}, 4.0),
    Target(
        "Signatures within which a key pays for its tables",
        "known",
        {"entry": "keyset_new"},
        _KNOWN,
        30,
        at_most=True,
        each_backend=True,
        saved_from="verify_many",
    ),
    *_on_combining("avx2", DALEK_AVX2, {1024: 1.7, 64: 1.7}),
    *_on_combining("ifma", COMMONWARE, {1024: 1.7, 64: 2.0}),
    Target(
        f"1,024 combined, {REAL_KEYS} keys: speed over distinct keys",
        "real",
        {**_COMBINED, **_DISTINCT, "rule": "zip215"},
        {**_COMBINED, "inputs": f"{REAL_KEYS} keys", "rule": "zip215"},
        1.7,
        each_backend=True,
    ),
    Target(
        "1,024 combined, `strict`: speed over `verify_many`",
        "real",
        {**_PLAIN, **_DISTINCT, "rule": "strict"},
        {**_COMBINED, **_DISTINCT, "rule": "strict"},
        1.25,
        each_backend=True,
    ),
    Target(
        "1,024 combined, 1% or all invalid: time over `verify_many`",
        "invalid",
        _COMBINED,
        _PLAIN,
        2.0,
        at_most=True,
        each_backend=True,
    ),
    Target(
        "1,024 combined, one invalid: speed over `verify_many`", "forgery", _PLAIN, _COMBINED, 1.1, each_backend=True
    ),
    Target(
        "A combination that fails: time over `verify_many`",
        "failing",
        {"entry": "verify_combined"},
        {"entry": "verify_many"},
        1.7,
        at_most=True,
        each_backend=True,
        each_count=True,
    ),
    _alone("avx2", "verifying", "verify_many", SOLANA, 1.6),
    _alone("ifma", "verifying", "verify_many", COMMONWARE, 1.3),
    _alone("avx2", "a known key", "verify_known", SOLANA, 3.0),
    _alone("ifma", "a known key", "verify_known", COMMONWARE, 3.0),
    *(_alone(backend, what, entry, GRAVIOLA, 1.2) for backend in _HEADLINE for what, entry in _ONE_SECRET.items()),
    *(
        Target(
            f"`{backend}`, every count up to 64: speed over the fastest {kind}",
            "batch-size",
            {"who": rivals},
            {"who": backend, "rule": "zip215", **_UP_TO_64},
            1.0,
            each_count=True,
        )
        for backend, kind, rivals in (("avx2", "peer without AVX-512", WITHOUT_AVX512), ("ifma", "peer", PEERS))
    ),
    *_on_secrets("avx2", SODIUM, 2.0, 2.0, 2.0),
    *_on_secrets("ifma", CRYPTO_MB, 2.0, 1.8, 1.3),
    *_on_points("avx2", CURVE_AVX2),
    *_on_points("ifma", CURVE_NATIVE),
    *_on_ed448("avx2", 2.2, 2.0, 2.0),
    *_on_ed448("ifma", 5.0, 4.0, 4.0),
    *_on_double_odd("avx2", 1.7, 2.0),
    *_on_double_odd("ifma", 4.0, 4.0),
    _alone("portable64", "verifying", "verify_many", SODIUM, 1.3),
    _alone("portable64", "signing", "sign", SODIUM, 1.2),
    _alone("portable64", "X25519", "x25519_many", DALEK_NATIVE, 1.1),
    *(_over_release(backend, entry) for backend in BACKENDS for entry in _RELEASE_ENTRIES),
)
