"""A run as the manual shows it: one table for each question that a user asks."""

from typing import NamedTuple

from . import paper
from .contenders import BACKENDS, COMMON, PEERS, SMALL, VERDICT_EACH_ENTRIES
from .double_odd_work import CURVES, ECDH
from .ed448_work import CRRL, DECAF, EXCHANGE, FULL_SIZE, SIGN, VERIFY
from .inputs import SHORT_MESSAGE
from .markdown import figure, table
from .patterns import KNOWN_KEYS, REAL_KEYS
from .point_work import DECODE, MULTIPLY, SUM
from .results import Results, Selector

_TIMES = "{:.2f}×"
_MANY: Selector = {"entry": "verify_many", "rule": "zip215"}
_DISTINCT, _REPEATED = f"{SHORT_MESSAGE} bytes", f"{REAL_KEYS} keys"
_EACH: Selector = {"entry": VERDICT_EACH_ENTRIES}
_KNOWN: Selector = {"entry": "verify_known", "rule": "zip215"}
# What is compared, in which workload, and what picks our timings and the peers'.
# Where the peers of one title are spread over workloads, the smallest speed-up counts.
_RIVALS: tuple[tuple[str, str, Selector, Selector], ...] = (
    ("Verify, 256 a call", "peers", _MANY, _EACH),
    ("Verify, one a call", "one", _MANY, {}),
    ("Known key, 256 a call", "known", _KNOWN, {}),
    ("Known key, one a call", "one", _KNOWN, {}),
    ("Combined, 1,024 a call", "combined", {"entry": "verify_combined", "per_call": 1024}, {"per_call": 1024}),
    ("Sign, 256 a call", "secret-sizes", {"entry": "sign_many", "per_call": 256}, {"entry": "sign"}),
    ("Sign, 256 a call", "secrets", {"entry": "sign_many"}, {"entry": "sign_many"}),
    ("Sign, one a call", "one-secret", {"entry": "sign"}, {"entry": "sign"}),
    ("X25519, 256 a call", "secret-sizes", {"entry": "x25519_many", "per_call": 256}, {"entry": "x25519_many"}),
    ("X25519, 256 a call", "secrets", {"entry": "x25519_many"}, {"entry": "x25519_many"}),
    ("X25519, one a call", "one-secret", {"entry": "x25519_many"}, {"entry": "x25519_many"}),
    ("ristretto255: decode, 256 a call", "points", {"entry": DECODE}, {"entry": DECODE}),
    ("ristretto255: multiply, 256 a call", "points", {"entry": MULTIPLY}, {"entry": MULTIPLY}),
    ("ristretto255: a sum of 1,024", "points", {"entry": SUM}, {"entry": SUM}),
)


class _Race(NamedTuple):
    speed_up: float
    peer: str
    their_time: float
    our_time: float


def _backends(results: Results) -> list[str]:
    return [name for name in BACKENDS if results.select("peers", {"who": name})]


def _calls(results: Results, backend: str) -> str:
    def real(entry: str, rule: str, inputs: str) -> float | None:
        return results.best_us("real", who=backend, entry=entry, rule=rule, inputs=inputs)

    rows = [
        [title, *(figure(real(entry, rule, inputs)) for rule in ("strict", "zip215"))]
        for title, entry, inputs in (
            ("`verify_many`", "verify_many", _DISTINCT),
            ("`verify_combined`, distinct keys", "verify_combined", _DISTINCT),
            (f"`verify_combined`, {_REPEATED}", "verify_combined", _REPEATED),
        )
    ]
    known = (results.best_us("known", who=backend, entry="verify_known", rule=rule) for rule in ("strict", "zip215"))
    return table(["Call", "`strict`", "`zip215`"], [*rows, [f"`verify_known`, {KNOWN_KEYS} keys", *map(figure, known)]])


def _by_backend(results: Results) -> str:
    columns: dict[str, tuple[str, Selector]] = {
        "Verify": ("peers", _MANY),
        "Known key": ("known", _KNOWN),
        "Public key": ("secrets", {"entry": "public_keys"}),
        "Sign": ("secrets", {"entry": "sign_many"}),
        "X25519": ("secrets", {"entry": "x25519_many"}),
    }
    rows = [
        [
            f"`{name}`",
            *(figure(results.best_us(workload, who=name, **selector)) for workload, selector in columns.values()),
        ]
        for name in _backends(results)
    ]
    if small := results.best_us("headline", who=SMALL):
        rows.append(["`avx2`, with `--small`", figure(small), *[figure(None)] * (len(columns) - 1)])
    return table(["Backend", *columns], rows)


def rivals(results: Results, backend: str) -> str:
    races: dict[str, list[_Race]] = {}
    for title, workload, ours, theirs in _RIVALS:
        others = [each for each in results.select(workload, theirs) if each.who.startswith((*PEERS, "curve25519"))]
        if (time := results.best_us(workload, who=backend, **ours)) and others:
            entrants = [_Race(peer.best_us / time, peer.who, peer.best_us, time) for peer in others]
            races.setdefault(title, []).extend(entrants)
    rows = []
    for title, entrants in races.items():
        race = min(entrants)
        rows.append([title, race.peer, figure(race.their_time), figure(race.our_time), _TIMES.format(race.speed_up)])
    return table(["Work", "Fastest peer", "Its time", "Ours", "Speed-up"], rows, labels=2)


def _common(results: Results) -> str:
    """The speed-up of each vector backend over a library's faster entry for one signature."""
    columns = {
        f"`{backend}`, {title}": time
        for backend in reversed(BACKENDS)
        for title, count in (("one a call", 1), ("256 a call", 256))
        if (time := results.best_us("common", who=backend, per_call=count))
    }
    times = {who: time for who in COMMON if (time := results.best_us("common", who=who))}
    rows = [[who, figure(time), *(f"{time / ours:.1f}×" for ours in columns.values())] for who, time in times.items()]
    return table(["Library", "Its time", *columns], rows)


def _ed448(results: Results) -> str:
    entries = {"Verify": VERIFY, "Sign": SIGN, "X448": EXCHANGE}

    def row(who: str) -> list[str]:
        half, full = (results.best_us("ed448", who=who, entry=entry) for entry in (VERIFY, FULL_SIZE))
        times = (figure(results.best_us("ed448", who=who, entry=entry)) for entry in entries.values())
        alone = (figure(results.best_us("one-ed448", who=who, entry=entry)) for entry in (VERIFY, SIGN))
        return [f"`{who}`", *times, *alone, figure(full / half if full and half else None, _TIMES)]

    headings = ["Who", *entries, "Verify one", "Sign one", "Gain from half-size scalars"]
    return table(headings, [*map(row, (*_backends(results), DECAF, CRRL))])


def _double_odd(results: Results) -> str:
    columns = [(curve, entry) for curve in CURVES for entry in (VERIFY, SIGN, ECDH)]
    rows = [
        [f"`{who}`", *(figure(results.best_us(curve, who=who, entry=entry)) for curve, entry in columns)]
        for who in (*_backends(results), CRRL)
    ]
    return table(["Who", *map(" ".join, columns)], rows)


def render(results: Results) -> str:
    backend, cpu = (_backends(results) or ["avx2"])[-1], results.cpu
    where = f"Microseconds an item with `{backend}`, on {cpu}."
    versions = ", ".join(f"{name} {version}" for name, version in results.peer_versions.items())
    one, two = (results.best_us("threads", who=backend, threads=count) for count in (1, 2))
    gain = f" With `{backend}`, two threads are {one / two:.2f}× as fast as one." if one and two else ""
    parts = [
        "## Which call",
        f"{where} Each column is an [acceptance rule](rules.md). A call has 1,024 valid signatures, or 256 with known "
        "keys.",
        _calls(results, backend),
        "## Which backend",
        f"Microseconds an item at 256 a call, on {cpu}.",
        _by_backend(results),
        "## Against common libraries",
        f"Each library's microseconds to verify one signature, and how many times as fast edlanes is, on {cpu}.",
        _common(results),
        "## Against the fastest peers",
        f"{where} The peers are {versions}.",
        rivals(results, backend),
        "## Ed448",
        f"Microseconds an item, at 256 a call for the vector backends, on {cpu}. The last column is how many times as "
        "fast verifying is as the double-scalar multiplication with full-size scalars, which has no hash.",
        _ed448(results),
        "ElSheikh, Keskinkurt Paksoy, Cenk and Hasan gain 1.19× to 1.25× on Ed25519, against interleaved windows in "
        "scalar code. For Ed448 their benchmarks time the split alone, at about 9,900 cycles.",
        "## Double-odd curves",
        f"Microseconds an item, at 256 a call for the vector backends, on {cpu}. Our `ecdh` derives "
        "its own public key for each item, and `crrl` has that already.",
        _double_odd(results),
        "## How it scales",
        f"On {cpu}.{gain} A dashed line is an entry that takes one item.",
        "![Verifying](batch-size.svg)\n![Signing](signing-size.svg)\n![X25519](x25519-size.svg)",
        "## The paper's claims",
        "This is the double-scalar multiplication (DSM) alone, on one pack, which is one item for each lane. The paper "
        f"that [the method](#method) names used a Xeon W-2245 at 3.9 GHz. We used {cpu}.",
        paper.methods(results),
    ]
    return "\n\n".join(parts)
