"""The constants by which the runtime pads, clamps and sizes its arrays."""

from collections.abc import Iterator, Sequence

from ..formulas.domain import Domain, EdwardsDomain, QuarticDomain
from ..theorem.items import RULES, is_cofactored
from ..theorem.sets import has_quads
from ..theorem.verification import EXACT_METHODS
from .described import Described
from .kernels import initializer

# From RFC 7693, FIPS 180-4 and FIPS 202.
HASHES = {
    "blake2s": {"HASH_STATE_WORDS": 10, "HASH_BLOCK_BYTES": 64, "HASH_MARKER": 0, "HASH_LENGTH_BYTES": 0},
    "sha512": {"HASH_STATE_WORDS": 8, "HASH_BLOCK_BYTES": 128, "HASH_MARKER": 0x80, "HASH_LENGTH_BYTES": 16},
    "shake256": {"HASH_STATE_WORDS": 25, "HASH_BLOCK_BYTES": 136, "HASH_MARKER": 0x1F, "HASH_LENGTH_BYTES": 0},
}
# Each buffer that the runtime allocates by a size in the table, with the kernels and the parameters that define it.
BUFFERS = {
    "pending": dict.fromkeys(
        ("base_multiples", "ladder_multiples", "recommit", *(f"differences_{it}" for it in EXACT_METHODS)), "pending"
    ),
    "waiting": {"verdicts_known": "waiting"},
    "key_tables": {"build_keys": "tables"},
    "key_scratch": {"build_keys": "scratch"},
    "decoded": {"make_straus_terms": "points"},
    "point": {"add_points": "out"},
    "sum": {"open_sum": "sum"},
    "straus_term": {"make_straus_terms": "terms"},
    "bucket_term": {"make_bucket_terms": "terms"},
    "secret_term": {"make_secret_terms": "terms"},
    "buckets": {"combine_by_buckets": "buckets", "sum_bucket_terms": "buckets"},
}


def buffer_size(backend: Described, buffer: str) -> int:
    return max(backend.size(kernel, parameter) for kernel, parameter in BUFFERS[buffer].items())


def macros(domain: Domain) -> Iterator[tuple[str, str]]:
    """Each one's name, without the prefix, and its value."""
    yield "GROUP_ORDER", initializer(domain.order.to_bytes(domain.size, "little"))
    if domain.hash == "shake256":
        yield "HASH_IS_SPONGE", "1"
    if domain.hash == "blake2s":
        yield "HASH_COUNTS", "1"
    if isinstance(domain, QuarticDomain):
        yield "CURVE_NAME", f'"{domain.name}"'
    if isinstance(domain, EdwardsDomain) and domain.signatures:
        yield "DOMAIN_LABEL", initializer(domain.signatures.label)
        if domain.signatures.always_has_domain:
            yield "ALWAYS_HAS_DOMAIN", "1"


def scheme_constants(domain: Domain) -> dict[str, int]:
    constants = {"BYTES": domain.size, "ROW_BYTES": domain.row_size}
    if domain.hash:
        is_eddsa = isinstance(domain, EdwardsDomain)
        constants["DIGEST_BYTES"] = 2 * domain.row_size
        constants["HASH_OUTPUT_BYTES"] = 2 * domain.size if is_eddsa else domain.size
        constants |= HASHES[domain.hash]
        if is_eddsa:
            constants["CLAMP_LOW_BITS"] = domain.cofactor.bit_length() - 1
            constants["CLAMP_TOP_BIT"] = domain.prime.bit_length() - 1
            constants["RULES"] = len(RULES)
            constants["COFACTORED_RULES"] = sum(1 << at for at, rule in enumerate(RULES, 1) if is_cofactored(rule))
    return constants


def kernel_constants(domain: Domain, backends: Sequence[Described], *, small: bool) -> dict[str, int]:
    lanes = max(backend.layout.lanes for backend in backends)
    return {
        "TINY": int(small and lanes == 1),  # such a runtime's batches are too short for more lanes
        "HAS_QUADS": int(has_quads(domain, small=small)),
        "DEALS": int(not small),
        "MOST_LANES": lanes,
        "MOST_PENDING_BYTES": max(buffer_size(backend, "pending") for backend in backends),
        "MOST_DECODED_BYTES": max(buffer_size(backend, "decoded") for backend in backends),
    }
