"""Which routines C can call, in sets by the operation that needs them."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Literal, NamedTuple

from ..descriptions.scheme import BLAKE2S, SHA512, SHAKE256, Scheme
from ..ir.block import QUAD
from ..ir.program import Export, Routine, Table
from ..lowering import calls, field
from ..lowering.kernel import Definition, Unit, Variant, routine_name
from .curve import batch, codec, ristretto, separate
from .hashes import blake2s, sha512, shake256
from .integers import endomorphism, gcd, scalars, split
from .protocols import arithmetic, buckets, combined, double_odd, known, secret, single, torsion, verify


@dataclass(frozen=True)
class ExportSet:
    family: Literal["field", "curve"]
    public: bool  # a documented symbol, and not just one for the runtime
    definitions: tuple[Definition, ...]
    alone: tuple[Definition, ...] = ()  # for one item, spread over the lanes. These need a quad
    hashes: bool = False  # it opens with the kernel of the scheme's hash
    sees_secrets: bool = False  # the runtime must wipe the stack that its kernels take


class HashKernel(NamedTuple):
    absorb: Definition
    initial_state: Callable[[], Table]


HASH_KERNEL = "hash_blocks"  # as the runtime calls it, whichever hash that is
HASHES = {
    SHA512: HashKernel(sha512.sha512_blocks, sha512.initial_state),
    SHAKE256: HashKernel(shake256.shake256_blocks, shake256.initial_state),
    BLAKE2S: HashKernel(blake2s.blake2s_blocks, blake2s.initial_state),
}
_FIELD = (field.mul, field.sqr, field.carry, field.add, field.sub, field.from_bytes, field.to_bytes, calls.invert)
_SHARED_INVERSION = (
    batch.open_batch,
    batch.invert_batch,
    batch.offer_product,
    gcd.propose_inverse,
    batch.accept_inverse,
)
EXPORT_SETS = {
    "field": ExportSet("field", True, _FIELD),
    "dsm": ExportSet("curve", True, (codec.decode, separate.dsm_separate, codec.encode)),
    "hash": ExportSet("curve", False, (scalars.reduce_digests,), hashes=True, sees_secrets=True),
    "verify-half": ExportSet("curve", False, (split.split, verify.verify_half)),
    **{f"verify-{name}": ExportSet("curve", False, (Variant(verify.verify, name),)) for name in verify.DSMS},
    **{f"multiply-{name}": ExportSet("curve", False, (Variant(verify.multiply, name),)) for name in verify.DSMS},
    "verify-one": ExportSet("curve", False, (), (single.verify_one,)),
    "known": ExportSet(
        "curve", False, (*_SHARED_INVERSION, batch.finish_point, *known.EXPORTS), (known.start_known_alone,)
    ),
    "combined": ExportSet("curve", False, (*combined.EXPORTS, *buckets.EXPORTS, *torsion.EXPORTS)),
    "secret": ExportSet("curve", False, (*_SHARED_INVERSION, secret.wipe_registers), sees_secrets=True),
    "keys": ExportSet(
        "curve", False, (secret.start_point, batch.finish_point), (secret.start_point_alone,), sees_secrets=True
    ),
    "sign": ExportSet("curve", False, (secret.respond,), sees_secrets=True),
    "ladder": ExportSet(
        "curve",
        False,
        (secret.start_ladder, secret.start_ladder_key, secret.finish_ratio),
        (secret.start_ladder_alone, secret.start_ladder_key_alone),
        sees_secrets=True,
    ),
    "sums": ExportSet("curve", False, arithmetic.EXPORTS, sees_secrets=True),
    "public-sums": ExportSet("curve", False, arithmetic.VARIABLE_TIME_EXPORTS),
    "points": ExportSet("curve", False, arithmetic.EDWARDS_EXPORTS, sees_secrets=True),
    "ristretto255": ExportSet("curve", False, ristretto.EXPORTS, sees_secrets=True),
    "commitments": ExportSet(
        "curve", False, (batch.open_batch, batch.invert_batch, double_odd.start_commitment, batch.finish_point)
    ),
    "ecdh": ExportSet("curve", False, (double_odd.start_ecdh,), sees_secrets=True),
    "ecdh-halves": ExportSet("curve", False, (endomorphism.halve_keys,), sees_secrets=True),
    "ecdh-ratio": ExportSet("curve", False, (secret.finish_ratio,), sees_secrets=True),
}


def kernel_names() -> set[str]:
    """Of all that any folder can hold, and of each hash."""
    definitions = [each for chosen in EXPORT_SETS.values() for each in (*chosen.definitions, *chosen.alone)]
    return {HASH_KERNEL, *map(routine_name, definitions), *(routine_name(each.absorb) for each in HASHES.values())}


def hash_kernels(scheme: Scheme | None) -> list[HashKernel]:
    """The scheme's own, if it has one."""
    return [HASHES[scheme.hash]] if scheme and scheme.hash else []


def exports(unit: Unit, families: dict[str, str], names: Collection[str]) -> list[Export]:
    """`families` gives the names of the field and the curve, as they stand in symbols."""

    def definitions(chosen: ExportSet) -> tuple[Definition, ...]:
        absorb = [each.absorb for each in hash_kernels(unit.scheme) if chosen.hashes]
        has_quads = unit.backend.lanes >= QUAD and unit.scheme and unit.scheme.group.quads
        return *absorb, *chosen.definitions, *(chosen.alone if has_quads else ())

    routines = {unit.routine(each): EXPORT_SETS[name] for name in names for each in definitions(EXPORT_SETS[name])}
    hashes = [unit.routine(each.absorb) for each in hash_kernels(unit.scheme) if "hash" in names]
    secret_sets = [EXPORT_SETS[name] for name in names if EXPORT_SETS[name].sees_secrets] if "secret" in names else []
    secret_routines = {unit.routine(each) for chosen in secret_sets for each in definitions(chosen)}

    def export(routine: Routine, chosen: ExportSet) -> Export:
        name = HASH_KERNEL if routine in hashes else routine.name
        return Export(families[chosen.family], name, routine, chosen.public, reports_stack=routine in secret_routines)

    return [export(routine, chosen) for routine, chosen in routines.items()]
