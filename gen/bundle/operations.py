"""What `--ops` can pick, and what each operation brings into a bundle."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from ..algorithms.exports import EXPORT_SETS, sets_of
from ..algorithms.protocols.verify import DSMS
from ..descriptions.backends import METHODS
from ..descriptions.scheme import Scheme


@dataclass(frozen=True)
class Operation:
    """In a group's name, {method} is the method of verification, and {dsm} the multiplication that goes with it."""

    summary: str
    groups: tuple[str, ...]
    sources: tuple[str, ...] = ()  # in runtime/; whatever these include follows them
    needs: tuple[str, ...] = ()  # other operations


_IN_BULK = ("hash", "secret", "keys", "sign", "sums", "public-sums")  # scalars take two of signing's kernels
OPERATIONS = {
    "verify": Operation(
        "verification under seven rules",
        ("hash", "verify-{method}"),
        ("edlanes_verify.c",),
    ),
    "known": Operation(
        "verification with known keys",
        ("known",),
        ("edlanes_known.c",),
        needs=("verify",),
    ),
    "combined": Operation(
        "combined verification",
        ("combined",),
        ("edlanes_combined.c",),
        needs=("verify",),
    ),
    "dsm": Operation("s*B - h*A on encoded points", ("multiply-{dsm}",), ("edlanes_dsm.c",)),
    "sign": Operation(
        "key generation and signing",
        ("hash", "secret", "keys", "sign"),
        ("edlanes_sign.c", "edlanes_signer.c"),
    ),
    "x25519": Operation(
        "X25519",
        ("secret", "x25519"),
        ("edlanes_x25519.c",),
    ),
    "digests": Operation("verification from digests", (), ("edlanes_digests.c",), needs=("verify",)),
    "verify-variants": Operation(
        "verification of Ed25519ctx, of Ed25519ph and in pieces",
        (),
        ("edlanes_verify_variant.c", "edlanes_verifier.c"),
        needs=("verify", "digests"),
    ),
    "sign-variants": Operation(
        "signing with Ed25519ctx and Ed25519ph",
        (),
        ("edlanes_sign_variant.c",),
        needs=("sign",),
    ),
    "points": Operation(
        "Edwards points and scalars in bulk", (*_IN_BULK, "points"), ("edlanes_edwards25519.c", "edlanes_scalars.c")
    ),
    "ristretto255": Operation(
        "ristretto255 and scalars in bulk", (*_IN_BULK, "ristretto255"), ("edlanes_ristretto255.c", "edlanes_scalars.c")
    ),
    "field": Operation("the field kernels", ("field",)),
}

_KEYS = ("hash", "secret", "keys")
_DOUBLE_ODD = {
    "verify": Operation("verification", ("hash", "commitments"), ("edlanes_verify.c",)),
    "sign": Operation("key generation and signing", (*_KEYS, "sign"), ("edlanes_sign.c",)),
    "x25519": Operation("key exchange", (*_KEYS, "ecdh", "ecdh-halves", "ecdh-ratio"), ("edlanes_ecdh.c",)),
    "field": OPERATIONS["field"],
}

# With --kernels-only.
KERNEL_OPERATIONS = {
    "field": OPERATIONS["field"],
    "dsm": Operation("the kernels that decode points, compute s*B - h*A and encode it", ("dsm",)),
}


def groups_of(operations: Iterable[Operation], method: str | None) -> tuple[str, ...]:
    dsm = method if method in DSMS else "separate"
    groups = {group.format(method=method, dsm=dsm) for operation in operations for group in operation.groups}
    if "verify-half" in groups:
        groups.add("verify-one")  # the same method, for a signature or two
    return tuple(name for name in EXPORT_SETS if name in groups)


def operations_of(scheme: Scheme, table: Mapping[str, Operation]) -> dict[str, Operation]:
    """Those that the scheme has the kernels for."""
    if scheme.protocols and table is OPERATIONS:
        return {
            name: replace(each, groups=tuple(group for group in each.groups if group in sets_of(scheme)))
            for name, each in _DOUBLE_ODD.items()
        }

    def fits(operation: Operation) -> bool:
        groups = groups_of([operation, *(table[name] for name in operation.needs)], METHODS[0])
        return set(groups) <= set(sets_of(scheme))

    return {name: operation for name, operation in table.items() if fits(operation)}
