"""What the contracts add up to, in a client's words. A report gives a clause only if it proved all its kernels."""

from typing import NamedTuple

from . import arithmetic, combined


class Clause(NamedTuple):
    """One sentence of the theorem. Lists of kernels are their names, with spaces between them."""

    topic: str  # as in "the kernels for hashing take constant time"
    says: str  # clauses that say the same are merged, with their labels in place of {}
    needs: str  # the kernels that a backend must have
    uses: str = ""  # others that must be proved too, if it has them
    label: str = ""

    @property
    def kernels(self) -> set[str]:
        return {*self.needs.split(), *self.uses.split()}


HASHING = "hashing"
CONTRACT = "{contract}"  # stands for what the contract of a clause's one kernel says
_VERIFYING, _KEYS, _EXCHANGE = "verification", "signing", "key exchange"
_MULTIPLYING = "double-scalar multiplication"
_FINDINGS = (
    "Verification ({}) tells whether A and R are on the curve, canonical or small, and whether S·B - h·A - R is "
    "neutral or small, for S and h below l."
)
_PRODUCT = (
    "The double-scalar multiplication gives the encoding of s·B - h·A, for s and h below l and A on the curve ({})."
)
_ALONE = "The kernels for one item ({}) do the same in the first lane."
_BATCH = "open_batch invert_batch"
_CHECKED = "offer_product accept_inverse"
_METHODS = ("separate", "naf", "jsf")

CLAUSES = (
    *(Clause(_VERIFYING, _FINDINGS, f"verify_{method}", label=method) for method in ("half", *_METHODS)),
    Clause(
        _VERIFYING,
        "A known key's tables give the encoding of S·B - h·A.",
        f"build_keys start_known finish_point {_BATCH}",
        f"pending_is_small {_CHECKED}",
    ),
    Clause(
        _VERIFYING,
        "Verification tells whether A is a key, and gives the encoding of s·B - h·A, for s and h below l.",
        f"start_commitment finish_point {_BATCH}",
    ),
    Clause(
        _VERIFYING,
        "Each step of combined verification meets its contract.",
        "decode_pack",
        " ".join(["verify_decoded", *combined.CONTRACTS]),
    ),
    Clause(HASHING, f"Hashing is {CONTRACT}.", "hash_blocks"),
    Clause("scalars", "Scalars are computed modulo l.", "reduce_digests", "respond"),
    Clause(
        _KEYS,
        "The comb for keys and signing gives s·B.",
        f"start_point finish_point {_BATCH}",
        f"wipe_registers {_CHECKED}",
    ),
    Clause(
        _EXCHANGE,
        "The key exchange multiplies the peer's key by the private key, or by the halves that stand for it.",
        f"start_ecdh finish_point {_BATCH}",
        f"halve_keys finish_ratio wipe_registers {_CHECKED}",
    ),
    Clause(
        _EXCHANGE,
        "The key exchange gives the result of Montgomery's ladder.",
        f"start_ladder finish_ratio {_BATCH}",
        f"start_ladder_key wipe_registers {_CHECKED}",
    ),
    *(Clause(_MULTIPLYING, _PRODUCT, f"multiply_{method}", label=method) for method in _METHODS),
    Clause(_MULTIPLYING, "Decoding, s·B - h·A and encoding are each exact.", "decode dsm_separate encode"),
    Clause(_VERIFYING, _ALONE, "verify_one", label="a signature"),
    Clause(_VERIFYING, _ALONE, f"build_keys start_known_alone finish_point {_BATCH} {_CHECKED}", label="a known key"),
    Clause(_KEYS, _ALONE, f"start_point_alone finish_point {_BATCH} {_CHECKED}", label="the comb"),
    Clause(
        _EXCHANGE,
        _ALONE,
        f"start_ladder_alone finish_ratio {_BATCH} {_CHECKED}",
        "start_ladder_key_alone",
        "the ladder",
    ),
    Clause(
        "points in bulk",
        "Each step for points in bulk meets its contract.",
        "secret_add",
        " ".join(["open_sum", "double_sum", *arithmetic.CONSTANT_TIME]),
    ),
    Clause(
        "variable-time sums",
        "Each step of a variable-time sum meets its contract.",
        "fold_buckets",
        " ".join([*arithmetic.CONTRACTS.keys() - arithmetic.CONSTANT_TIME.keys(), *arithmetic.BORROWED]),
    ),
    Clause("the field", "The field routines are exact.", "mul sqr add sub carry invert from_bytes to_bytes"),
)
