"""The speed targets, each a ratio of two times from one workload."""

from dataclasses import dataclass

from .contenders import (
    BACKENDS,
    COMMONWARE,
    DALEK_AVX2,
    GRAVIOLA,
    PEERS,
    SIMD,
    SIMD_BACKENDS,
    SINGLE_ITEM_ENTRIES,
    WITHOUT_AVX512,
)
from .ed448_work import DECAF, SIGN, VERIFY
from .patterns import REAL_COUNT
from .results import Results, Selector, Timing
from .timing import PER_CALL
from .workloads import LATE, LONGEST, ONE_PACK, ORDINARY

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

    def _is_pair(self, over: Timing, under: Timing) -> bool:
        same_backend = over.who == under.who and over.who in BACKENDS
        same_count = over.per_call == under.per_call or over.entry in SINGLE_ITEM_ENTRIES
        return (same_backend or not self.each_backend) and (same_count or not self.each_count)

    def ratio(self, results: Results) -> float | None:
        ratios = [
            over.best_us / under.best_us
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
_PLAIN: Selector = {"entry": "verify_many"}
_COMBINED: Selector = {"entry": "verify_combined"}
_NO_SLOWER = 0.98  # two builds of the same code differ by about this much

# For each entry and number of items a call, the speed over the release with `ifma` and with `avx2`.
_OVER_THE_RELEASE = {
    ("verify_many", PER_CALL): (1.1, 1.05),
    ("verify_known", PER_CALL): (1.1, 1.05),
    ("dsm_many", PER_CALL): (1.1, 1.05),
    ("verify_combined", REAL_COUNT): (1.1, 1.05),
    **{(entry, PER_CALL): (1.08, _NO_SLOWER) for entry in ("public_keys", "sign_many", "x25519_many")},
    **{(entry, 1): (_NO_SLOWER, _NO_SLOWER) for entry in ("verify_many", "verify_known", "x25519_many")},
    ("verify_many", ONE_PACK): (_NO_SLOWER, _NO_SLOWER),
}


def _over_the_release(backend: str, entry: str, count: int, limit: float) -> Target:
    before: Selector = {"who": f"{backend} (release)", "entry": entry, "per_call": count}
    what = f"`{backend}`, `{entry}`, {count:,} a call: speed over the release"
    return Target(what, "release", before, {**before, "who": backend}, limit)


def _alone(what: str, entry: str, peer: str, limit: float) -> Target:
    workload = "one" if entry.startswith("verify") else "one-secret"
    theirs: Selector = {"who": peer} if workload == "one" else {"who": peer, "entry": entry}
    return Target(
        f"`ifma`, one a call, {what}: speed over `{peer}`", workload, theirs, {**_IFMA, "entry": entry}, limit
    )


def _ed448_alone(what: str, entry: str) -> Target:
    theirs: Selector = {"who": DECAF, "entry": entry}
    ours: Selector = {"who": SIMD_BACKENDS, "entry": entry}
    return Target(f"Ed448, one a call, {what}: speed over libdecaf", "one-ed448", theirs, ours, 1.0)


TARGETS = (
    Target("`avx2`: speed over `ed25519-dalek` built for AVX2", "headline", _DALEK, {"who": "avx2"}, 1.9),
    Target("`ifma`, `zip215` and `strict`: speed over `ed25519-simd`", "headline", _SIMD, _IFMA, 2.0),
    Target(
        "`ifma`, known keys: speed over `ed25519-simd` with its cache",
        "known",
        _SIMD,
        {**_IFMA, "entry": "verify_known"},
        4.0,
    ),
    *(
        Target(
            f"`{backend}`, every count up to 64: speed over the fastest {kind}",
            "batch-size",
            {"who": rivals},
            {"who": backend, "rule": "zip215", "per_call": tuple(range(1, 65))},
            1.0,
            each_count=True,
        )
        for backend, kind, rivals in (("avx2", "peer without AVX-512", WITHOUT_AVX512), ("ifma", "peer", PEERS))
    ),
    Target(
        "1,024 combined, one invalid: speed over `verify_many`", "forgery", _PLAIN, _COMBINED, 1.1, each_backend=True
    ),
    Target(
        "A combination that fails: time over `verify_many`",
        "failing",
        _COMBINED,
        _PLAIN,
        1.7,
        at_most=True,
        each_backend=True,
        each_count=True,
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
    _alone("verifying", "verify_many", COMMONWARE, 1.35),
    _alone("a known key", "verify_known", COMMONWARE, 2.6),
    _alone("X25519", "x25519_many", GRAVIOLA, 1.35),
    _ed448_alone("verifying", VERIFY),
    _ed448_alone("signing", SIGN),
    *(
        _over_the_release(backend, entry, count, limit)
        for (entry, count), limits in _OVER_THE_RELEASE.items()
        for backend, limit in zip(("ifma", "avx2"), limits, strict=True)
    ),
)
