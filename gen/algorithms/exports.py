"""Which routines C can call, in sets by the operation that needs them."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Literal, NamedTuple

from ..descriptions.scheme import BLAKE2S, SHA512, SHAKE256, Scheme
from ..ir.program import Export, Routine, Table
from ..lowering import calls, field
from ..lowering.kernel import Definition, Unit, Variant, routine_name
from .curve import codec, separate
from .hashes import blake2s, sha512, shake256
from .operations import combination, points, scalars, secrets, sums, verdicts
from .protocols import arithmetic, buckets, combined, double_odd, key_tables, secret
from .protocols.verify import DSMS


@dataclass(frozen=True)
class ExportSet:
    family: Literal["field", "curve"]
    public: bool  # a documented symbol, and not just one for the runtime
    definitions: tuple[Definition, ...]
    in_quads: tuple[Definition, ...] = ()  # only for a backend that can spread one item over its lanes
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
_COMBINED = (
    *(combination.decode_pairs, combination.decode_fours, combination.admit_items),
    *(combined.open_sum, scalars.add_scalars),
    *(combination.weigh_for_straus, sums.make_straus_terms, combination.combine_by_straus, combined.straus_finish),
    *(combination.weigh_for_buckets, sums.make_bucket_terms, combination.combine_by_buckets, buckets.bucket_finish),
    *(buckets.base_term, buckets.clear_buckets, sums.fill_some_buckets, sums.end_bucket_pass),
    *(combination.weigh_by_place, combination.combine_by_place, combination.find_place),
    *(combination.test_torsion, verdicts.propose_splits, verdicts.verdicts_decoded),
)
_SCALARS = (
    *(scalars.reduce_scalars, scalars.invert_scalars),
    *(scalars.add_scalars, scalars.subtract_scalars, scalars.multiply_scalars),
)
_SUMS = (
    *(points.add_points, points.subtract_points, points.multiply_points, points.base_points, points.base_points_alone),
    *(combined.open_sum, sums.make_secret_terms, sums.sum_secret_terms, arithmetic.fold_lanes),
)
_PUBLIC_SUMS = (
    *(sums.make_straus_terms, sums.sum_straus_terms),
    *(sums.make_bucket_terms, sums.sum_bucket_terms, arithmetic.fold_buckets),
)


def _on_public(*definitions: Definition) -> ExportSet:
    return ExportSet("curve", False, definitions)


def _on_secrets(*definitions: Definition) -> ExportSet:
    return ExportSet("curve", False, definitions, sees_secrets=True)


EXPORT_SETS = {
    "field": ExportSet("field", True, _FIELD),
    "dsm": ExportSet("curve", True, (codec.decode, separate.dsm_separate, codec.encode)),
    "hash": ExportSet("curve", False, (), hashes=True, sees_secrets=True),
    "verify-half": _on_public(verdicts.propose_splits, verdicts.verdicts_half),
    "verify-pairs": _on_public(verdicts.propose_splits_in_pairs, verdicts.verdicts_half_in_pairs),
    **{f"verify-{name}": _on_public(Variant(verdicts.verdicts, name)) for name in DSMS},
    **{f"multiply-{name}": _on_public(Variant(verdicts.differences, name)) for name in DSMS},
    "verify-one": ExportSet("curve", False, (), (verdicts.verdicts_half_alone,)),
    "known": _on_public(key_tables.build_keys, verdicts.verdicts_known, verdicts.verdicts_known_alone),
    "combined": _on_public(*_COMBINED),
    "secret": _on_secrets(secret.wipe_registers),
    "keys": _on_secrets(secrets.base_multiples, secrets.base_multiples_alone),
    "sign": _on_secrets(secrets.sign_pack),
    "ladder": _on_secrets(
        secrets.ladder_multiples, secrets.ladder_multiples_alone, secrets.ladder_keys, secrets.ladder_keys_alone
    ),
    "ranges": _on_secrets(scalars.check_scalars),
    "scalars": _on_secrets(*_SCALARS),
    "sums": _on_secrets(*_SUMS),
    "public-sums": _on_public(*_PUBLIC_SUMS),
    "points": _on_secrets(points.read_edwards, points.write_edwards, points.validate_points, points.convert_keys),
    "ristretto255": _on_secrets(points.read_ristretto, points.write_ristretto, points.derive_elements),
    "commitments": _on_public(verdicts.recommit),
    "ecdh": _on_secrets(secrets.shared_points, secrets.shared_points_alone),
    "ecdh-halves": _on_secrets(double_odd.halve_keys),
}


def public_kernel_names() -> set[str]:
    return {routine_name(each) for chosen in EXPORT_SETS.values() if chosen.public for each in chosen.definitions}


def hash_kernels(scheme: Scheme | None) -> list[HashKernel]:
    """The scheme's own, if it has one."""
    return [HASHES[scheme.hash]] if scheme and scheme.hash else []


def exports(unit: Unit, families: dict[str, str], names: Collection[str]) -> list[Export]:
    """`families` gives the names of the field and the curve, as they stand in symbols."""

    def definitions(chosen: ExportSet) -> tuple[Definition, ...]:
        absorb = [each.absorb for each in hash_kernels(unit.scheme) if chosen.hashes]
        return *absorb, *chosen.definitions, *(chosen.in_quads if unit.has_quads else ())

    routines = {unit.routine(each): EXPORT_SETS[name] for name in names for each in definitions(EXPORT_SETS[name])}
    hashes = [unit.routine(each.absorb) for each in hash_kernels(unit.scheme) if "hash" in names]
    secret_sets = [EXPORT_SETS[name] for name in names if EXPORT_SETS[name].sees_secrets] if "secret" in names else []
    secret_routines = {unit.routine(each) for chosen in secret_sets for each in definitions(chosen)}

    def export(routine: Routine, chosen: ExportSet) -> Export:
        name = HASH_KERNEL if routine in hashes else routine.name
        return Export(families[chosen.family], name, routine, chosen.public, reports_stack=routine in secret_routines)

    return [export(routine, chosen) for routine, chosen in routines.items()]
