"""What the contracts add up to, in a client's words. A report gives a clause only if it proved all its kernels."""

from typing import NamedTuple

from .sets import kernels_in
from .verification import EXACT_METHODS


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
_VERDICT = "Verification ({}) takes a key, a signature and the challenge's digest to the verdict under each rule."
_PRODUCT = (
    "The double-scalar multiplication ({}) tells whether s and h are below l and A is on the curve, and if so gives "
    "the encoding of s·B - h·A."
)
_ALONE = "The kernels for one item ({}) do the same in the first lane."

CLAUSES = (
    Clause(_VERIFYING, _VERDICT, "verdicts_half", "verdicts_half_in_pairs", "half"),
    *(Clause(_VERIFYING, _VERDICT, f"verdicts_{method}", label=method) for method in EXACT_METHODS),
    Clause(
        _VERIFYING,
        "With a known key's tables, the verdict is the rule's if R is the encoding of S·B - h·A, and else it is no.",
        "build_keys verdicts_known",
    ),
    Clause(
        _VERIFYING,
        "Verification tells whether A is a key and s is below l, and if so gives the encoding of s·B - h·A.",
        "recommit",
    ),
    Clause(
        _VERIFYING,
        "Combined verification tells whether Σ z·(h·A + R - S·B) is small, for any number of items, given that each "
        "key's weights are added up. It tells what each rule says of an item whose equation holds.",
        "combine_by_straus combine_by_buckets",
        kernels_in("combined"),
    ),
    Clause(
        _VERIFYING,
        "Its search sums the items again with i·z for z, and tells for which places i that is i times the first sum.",
        "weigh_by_place combine_by_place find_place",
    ),
    Clause(HASHING, f"Hashing is {CONTRACT}.", "hash_blocks"),
    Clause(
        _KEYS,
        "The digest of a key or a nonce gives its residue s and the encoding of s·B.",
        "base_multiples",
        "wipe_registers",
    ),
    Clause(_KEYS, "Signing takes those, and the challenge's digest, to the bytes of the signature.", "sign_pack"),
    Clause(
        _EXCHANGE,
        "The key exchange multiplies the peer's key by the private key, or by the halves that stand for it.",
        "shared_points",
        "halve_keys wipe_registers",
    ),
    Clause(
        _EXCHANGE,
        "The key exchange gives the result of Montgomery's ladder.",
        "ladder_multiples",
        "ladder_keys wipe_registers",
    ),
    *(Clause(_MULTIPLYING, _PRODUCT, f"differences_{method}", label=method) for method in EXACT_METHODS),
    Clause(_MULTIPLYING, "Decoding, s·B - h·A and encoding are each exact.", "decode dsm_separate encode"),
    Clause(_VERIFYING, _ALONE, "verdicts_half_alone", label="a signature"),
    Clause(_VERIFYING, _ALONE, "build_keys verdicts_known_alone", label="a known key"),
    Clause(_KEYS, _ALONE, "base_multiples_alone", label="the comb"),
    Clause(_EXCHANGE, _ALONE, "ladder_multiples_alone", "ladder_keys_alone", "the ladder"),
    Clause(_EXCHANGE, _ALONE, "shared_points_alone", label="the key exchange"),
    Clause("scalars", "A scalar that is not below l is found, and replaced by 0.", "check_scalars"),
    Clause("scalars", "Scalars are reduced, added, multiplied and inverted modulo l.", kernels_in("scalars")),
    Clause(
        "points in bulk",
        "Points are decoded, added, multiplied, summed and encoded exactly.",
        kernels_in("sums"),
        kernels_in("points", "ristretto255"),
    ),
    Clause("variable-time sums", "A variable-time sum is the sum of its terms.", kernels_in("public-sums")),
    Clause("the field", "The field routines are exact.", "mul sqr add sub carry invert from_bytes to_bytes"),
)
