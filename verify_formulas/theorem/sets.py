"""Which kernels a folder must have. The manifest names its sets of kernels, and the audit knows what each set holds.

So a kernel cannot be taken out of the proof by deleting it from the manifest and the headers.
"""

from collections.abc import Iterator

from ..backends import ASSEMBLED, fills_quad
from ..errors import require
from ..formulas.domain import ED25519, Domain
from ..manifest import Manifest
from . import field, hashing
from .verification import EXACT_METHODS

_WIPE = "wipe_registers"
CALLED_BY_NAME = frozenset({"field", "dsm"})  # these sets of kernels need no runtime
_IN_GOS_LIBRARY = ("hash", "secret", "keys", "sign", "ladder")
_IN_QUADS = "verdicts_half_alone"
_ON_PUBLIC_DATA = {
    "dsm": "decode dsm_separate encode",
    "verify-half": "propose_splits verdicts_half",
    "verify-pairs": "propose_splits_in_pairs verdicts_half_in_pairs",
    **{f"verify-{method}": f"verdicts_{method}" for method in EXACT_METHODS},
    **{f"multiply-{method}": f"differences_{method}" for method in EXACT_METHODS},
    "verify-one": _IN_QUADS,
    "known": "build_keys verdicts_known verdicts_known_alone",
    "combined": (
        "decode_pairs decode_fours admit_items open_sum add_scalars test_torsion propose_splits verdicts_decoded "
        "weigh_for_straus make_straus_terms combine_by_straus straus_finish "
        "weigh_for_buckets make_bucket_terms combine_by_buckets bucket_finish "
        "weigh_by_place combine_by_place find_place "
        "base_term clear_buckets fill_some_buckets end_bucket_pass"
    ),
    "public-sums": "make_straus_terms sum_straus_terms make_bucket_terms sum_bucket_terms fold_buckets",
    "commitments": "recommit",
}
_ON_SECRETS = {
    "hash": hashing.KERNEL,
    "secret": _WIPE,
    "keys": "base_multiples base_multiples_alone",
    "sign": "sign_pack",
    "ladder": "ladder_multiples ladder_multiples_alone ladder_keys ladder_keys_alone",
    "ranges": "check_scalars",
    "scalars": "reduce_scalars invert_scalars add_scalars subtract_scalars multiply_scalars",
    "sums": (
        "add_points subtract_points multiply_points base_points base_points_alone "
        "open_sum make_secret_terms sum_secret_terms fold_lanes"
    ),
    "points": "read_edwards write_edwards validate_points convert_keys",
    "ristretto255": "read_ristretto write_ristretto derive_elements",
    "ecdh": "shared_points shared_points_alone",
    "ecdh-halves": "halve_keys",
}
_CURVE_SETS = _ON_PUBLIC_DATA | _ON_SECRETS
# For each of a bundle's --ops, the sets of which it needs one. The other operations bring no kernels of their own.
SETS_FOR_OPERATION = {
    "field": ("field",),
    "verify": ("verify-half", "verify-separate", "verify-naf", "verify-jsf", "commitments"),
    "dsm": ("dsm", "multiply-separate", "multiply-naf", "multiply-jsf"),
    "x25519": ("ladder",),
    "x448": ("ladder",),
    **{name: (name,) for name in ("known", "combined", "sign", "ecdh", "points", "ristretto255")},
}


def has_quads(domain: Domain | None, *, small: bool) -> bool:
    """Whether the vector backends spread one item over their lanes. If not, the runtime gives it to portable64."""
    return domain == ED25519 and not small


def shared_kernels(domain: Domain | None) -> list[str]:
    """The kernels in C that run whichever backend is chosen, since the runtime hashes a lone message in C."""
    return [hashing.KERNEL, _WIPE] if domain and domain.hash else []


def kernels_on_secrets() -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for names in _ON_SECRETS.values() for name in names.split()))


def kernels_in(*sets: str) -> str:
    """Their names, with spaces between them."""
    return " ".join(_CURVE_SETS[name] for name in sets)


def _is_left_out(name: str, manifest: Manifest, backend: str) -> bool:
    """Whether the generator leaves this kernel of a set out of this backend. It has three reasons to.

    A backend in C that is no fallback has only the shared kernels. One in Go leaves hashing, signing and key exchange
    to the standard library. The verifier that spreads one signature over the lanes exists only with four lanes or
    more, for Ed25519, and not in a small bundle.
    """
    options, is_assembled = manifest.options, backend in ASSEMBLED
    if not is_assembled and not options.fallback:
        return name not in shared_kernels(manifest.curve)
    if not is_assembled and options.language == "go" and name in kernels_in(*_IN_GOS_LIBRARY).split():
        return True
    return name == _IN_QUADS and not (fills_quad(backend) and has_quads(manifest.curve, small=options.small))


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
