"""Which kernels a folder must have. The manifest names its sets of kernels, and the audit knows what each set holds.

So a kernel cannot be taken out of the proof by deleting it from the manifest and the headers.
"""

from collections.abc import Iterator

from ..backends import ASSEMBLED
from ..errors import require
from ..formulas.domain import ED25519, Domain
from ..manifest import Manifest
from . import arithmetic, combined, field, hashing

_PROPOSED_INVERSE = "offer_product propose_inverse accept_inverse"
_SHARED_INVERSION = f"open_batch invert_batch {_PROPOSED_INVERSE}"
_WIPE = "wipe_registers"
_CURVE_SETS = {
    "dsm": "decode dsm_separate encode",
    "hash": "hash_blocks reduce_digests",
    "verify-half": "split verify_half",
    **{f"verify-{method}": f"verify_{method}" for method in ("separate", "naf", "jsf")},
    **{f"multiply-{method}": f"multiply_{method}" for method in ("separate", "naf", "jsf")},
    "verify-one": "verify_one",
    "known": f"{_SHARED_INVERSION} finish_point build_keys start_known pending_is_small start_known_alone",
    "combined": " ".join(["split", "verify_decoded", *combined.CONTRACTS]),
    "secret": f"{_SHARED_INVERSION} {_WIPE}",
    "keys": "start_point finish_point start_point_alone",
    "sign": "respond",
    "ladder": "start_ladder start_ladder_key finish_ratio start_ladder_alone start_ladder_key_alone",
    "sums": "open_sum double_sum secret_term secret_add add_part subtract_part lift_pair project_total fold_lanes",
    "public-sums": " ".join(["fold_buckets", *arithmetic.BORROWED]),
    "points": "decode_edwards encode_edwards validate_edwards montgomery_u",
    "ristretto255": "decode_ristretto encode_ristretto map_ristretto",
    "commitments": "open_batch invert_batch start_commitment finish_point",
    "ecdh": "start_ecdh",
    "ecdh-halves": "halve_keys",
    "ecdh-ratio": "finish_ratio",
}
# For each of a bundle's --ops, the sets of which it needs one. The other operations bring no kernels of their own.
SETS_FOR_OPERATION = {
    "field": ("field",),
    "verify": ("verify-half", "verify-separate", "verify-naf", "verify-jsf", "commitments"),
    "dsm": ("dsm", "multiply-separate", "multiply-naf", "multiply-jsf"),
    "x25519": ("ladder",),
    "x448": ("ladder",),
    **{name: (name,) for name in ("known", "combined", "sign", "ecdh", "points", "ristretto255")},
}


def shared_kernels(domain: Domain | None) -> list[str]:
    """The kernels in C that run whichever backend is chosen, since the runtime hashes a lone message in C."""
    return [hashing.KERNEL, _WIPE] if domain and domain.hash else []


def _is_left_out(name: str, manifest: Manifest, backend: str) -> bool:
    """Whether the generator leaves this kernel of a set out of this backend. It has three reasons to.

    A backend in C that is no fallback has only the shared kernels. The kernels for one item exist only in assembly, for
    Ed25519, and not in a small bundle. A microcontroller's bundle has no proposed inverse.
    """
    options, is_assembled = manifest.options, backend in ASSEMBLED
    if not is_assembled and not options.fallback:
        return name not in shared_kernels(manifest.curve)
    if name.endswith("_alone") or name == "verify_one":
        return options.small or not is_assembled or manifest.curve != ED25519
    is_for_microcontroller = options.small and ASSEMBLED.keys().isdisjoint(manifest.backends)
    return is_for_microcontroller and name in _PROPOSED_INVERSE.split()


def _kernels_of(name: str, domain: Domain | None) -> list[str]:
    if name == "field":
        return list(field.CONTRACTS)
    require(name in _CURVE_SETS, f"the manifest names the set of kernels {name}, which the audit does not know")
    require(domain, f"the manifest names the set of kernels {name}, and no curve")
    return _CURVE_SETS[name].split()


def required_kernels(manifest: Manifest, backend: str) -> Iterator[str]:
    """The symbols that one backend must export."""
    for name in manifest.options.sets:
        start = manifest.symbol_start("field" if name == "field" else "curve", backend)
        for kernel in _kernels_of(name, manifest.curve):
            if not _is_left_out(kernel, manifest, backend):
                yield start + kernel
