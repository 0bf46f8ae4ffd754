"""Everything that can be timed: the entries of edlanes, and those of the peers that this CPU can run."""

from collections.abc import Callable, Iterable
from ctypes import CDLL
from dataclasses import dataclass, replace

from . import libraries, machine

SIMD_BACKENDS = ("avx2", "avx512", "avxifma", "ifma")
BACKENDS = ("portable", "portable64", *SIMD_BACKENDS)
LANES = {"portable": 1, "portable64": 1, "avx2": 4, "avx512": 8, "avxifma": 4, "ifma": 8}
METHODS = ("separate", "naf", "jsf", "half")

TWIN = "avxifma (twin)"
SMALL = "avx2 (small bundle)"
DALEK_AVX2 = "ed25519-dalek (AVX2)"
DALEK_NATIVE = "ed25519-dalek (native)"
COMMONWARE = "commonware"
SIMD = "ed25519-simd"
CRYPTO_MB = "crypto_mb"
SOLANA = "solana-ed25519"
GRAVIOLA = "graviola"
SODIUM = "libsodium"
OPENSSL = "OpenSSL"
GO = "Go"


@dataclass(frozen=True)
class Contender:
    who: str
    entry: str
    library: Callable[[], CDLL]
    symbol: str  # of a bench_operation
    method: str = ""
    rule: str = ""
    batches: bool = True  # False if the entry takes one item, so that a call of many is only a loop
    one_verdict: bool = False  # True if the entry says only whether the whole call is valid
    needs: frozenset[str] = frozenset()  # CPU flags
    backend: str = ""  # for edlanes

    def __str__(self) -> str:
        return " ".join(filter(None, (self.who, self.entry, self.method, self.rule)))


_PEERS = (
    Contender(SIMD, "Zip215Verifier", libraries.rust_native, "simd_zip215", needs=machine.IFMA_FLAGS),
    Contender(SIMD, "DalekVerifier", libraries.rust_native, "simd_dalek", needs=machine.IFMA_FLAGS),
    Contender(CRYPTO_MB, "verify_mb8", libraries.crypto_mb, "bench_crypto_mb_verify", needs=machine.IFMA_FLAGS),
    *(
        Contender(who, entry, library, f"dalek_{entry}", batches=batch, one_verdict=batch, needs=needs)
        for who, library, needs in (
            (DALEK_AVX2, libraries.rust_avx2, machine.AVX2_FLAGS),
            (DALEK_NATIVE, libraries.rust_native, frozenset()),
        )
        for entry, batch in (("verify", False), ("verify_strict", False), ("verify_batch", True))
    ),
    Contender(COMMONWARE, "verify", libraries.rust_native, "commonware_verify", batches=False),
    Contender(COMMONWARE, "verify_batch", libraries.rust_native, "commonware_verify_batch", one_verdict=True),
    Contender(SOLANA, "verify", libraries.rust_avx2, "solana_verify", batches=False, needs=machine.AVX2_FLAGS),
    Contender(GRAVIOLA, "verify", libraries.rust_native, "graviola_verify", batches=False, needs=machine.ADX_FLAGS),
    Contender(SODIUM, "verify_detached", libraries.c_peers, "bench_sodium_verify", batches=False),
    Contender(OPENSSL, "EVP_DigestVerify", libraries.c_peers, "bench_openssl_verify", batches=False),
    Contender(GO, "ed25519.Verify", libraries.go_standard, "go_verify", batches=False),
)
_CACHING_PEERS = (
    Contender(SIMD, "Zip215Verifier, cached", libraries.rust_native, "simd_zip215_cached", needs=machine.IFMA_FLAGS),
    Contender(SIMD, "DalekVerifier, cached", libraries.rust_native, "simd_dalek_cached", needs=machine.IFMA_FLAGS),
    Contender(DALEK_AVX2, "verify, cached", libraries.rust_avx2, "dalek_verify_cached", needs=machine.AVX2_FLAGS),
    Contender(SOLANA, "verify, cached", libraries.rust_avx2, "solana_verify_cached", needs=machine.AVX2_FLAGS),
)
PEERS = tuple(dict.fromkeys(peer.who for peer in _PEERS))
WITHOUT_AVX512 = (DALEK_AVX2, SOLANA, GRAVIOLA, SODIUM, OPENSSL, GO)  # the others use it where the CPU has it
COMMON = (OPENSSL, SODIUM, DALEK_NATIVE, GO)  # those that most programs use
ONE_VERDICT_ENTRIES = frozenset(peer.entry for peer in _PEERS if peer.one_verdict)
VERDICT_EACH_ENTRIES = tuple(dict.fromkeys(peer.entry for peer in _PEERS if not peer.one_verdict))
SINGLE_ITEM_ENTRIES = frozenset(peer.entry for peer in _PEERS if not peer.batches)


def ours(backend: str, entry: str = "verify_many", *, method: str = "", rule: str = "") -> Contender:
    """The operation `bench_ENTRY` of bench/c/edlanes_calls.c."""
    return Contender(backend, entry, libraries.edlanes, f"bench_{entry}", method, rule, backend=backend)


def both_rules(among: Iterable[str]) -> list[Contender]:
    """`verify_many` on these backends, under a lenient rule and a strict one."""
    return [ours(backend, rule=rule) for backend in among for rule in ("zip215", "strict")]


def released(contender: Contender) -> Contender:
    """The same entry of ours, as the release has it."""
    return replace(contender, who=f"{contender.who} (release)", library=libraries.release)


def twin() -> list[Contender]:
    """The twin of avxifma, if this CPU can run that and not the backend itself."""
    if backends(("avxifma",)) or not backends(("ifma",)):
        return []
    return [
        Contender(TWIN, "verify_many", libraries.twin, "bench_verify_many_by_twin", rule="zip215", backend="avxifma")
    ]


def small_bundle() -> list[Contender]:
    bundle = Contender(SMALL, "verify_many", libraries.small_bundle, "bench_verify_many_by_bundle", rule="zip215")
    return [bundle] if backends(("avx2",)) else []


def dsm_kernel(backend: str) -> Contender:
    return Contender(backend, "dsm_kernel", libraries.edlanes, f"bench_dsm_kernel_{backend}", "separate")


def backends(among: tuple[str, ...] = BACKENDS) -> list[str]:
    return [backend for backend in among if libraries.edlanes().bench_supported(backend.encode())]


def vector_backends() -> list[str]:
    """The SIMD backends that this CPU runs, the widest last, or else the faster of those in C."""
    return backends(SIMD_BACKENDS) or backends()[-1:]


def peers(*names: str) -> list[Contender]:
    """The verification entries of the named peers, or of all, that this CPU runs."""
    return [peer for peer in _PEERS if peer.needs <= machine.cpu_flags() and (not names or peer.who in names)]


def caching_peers() -> list[Contender]:
    """The entries that keep what they learn of a key from one call to the next."""
    return [peer for peer in _CACHING_PEERS if peer.needs <= machine.cpu_flags()]


def absent() -> list[str]:
    present = {*backends(), *(peer.who for peer in peers())}
    return [who for who in (*BACKENDS, *PEERS) if who not in present]
