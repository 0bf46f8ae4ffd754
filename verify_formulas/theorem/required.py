"""The audit's own list of what each kernel and each primitive must do.

A new kernel needs an entry in one of these modules, and in sets.py.

A manifest cannot shrink this list. If it leaves a block out, the block's outputs are unknown, and whatever reads
them next fails.
"""

from collections.abc import Mapping
from functools import cache

from ..formulas.domain import ED25519, Domain, EdwardsDomain, QuarticDomain
from ..proofs.contracts import Contract
from . import (
    arithmetic,
    batches,
    combined,
    double_odd,
    entries,
    field,
    hashing,
    items,
    known,
    scalars,
    search,
    signing,
    verification,
)
from .operations import bulk, pairs, secrets, sums, verdicts


def _of_every_curve(domain: Domain) -> dict[str, Contract]:
    found = items.contracts(domain) | scalars.contracts(domain)
    if isinstance(domain, QuarticDomain):
        return {**found, **double_odd.public_contracts(domain), **verdicts.recommitting(domain)}
    return {**found, **batches.contracts(domain), **verification.contracts(domain), **verdicts.multipliers(domain)}


def _of_a_scheme(domain: Domain) -> dict[str, Contract]:
    """A user's curve has no verifier: its cofactor could share an odd factor with `half`'s multiplier."""
    found = {hashing.KERNEL: hashing.CONTRACTS[str(domain.hash)], **entries.contracts(domain)}
    found |= secrets.operations(domain)
    if isinstance(domain, QuarticDomain):
        return found | double_odd.secret_contracts(domain)
    assert isinstance(domain, EdwardsDomain)
    return {**found, **signing.contracts(domain), **verdicts.verifiers(domain)}


def _of_ed25519(lanes: int) -> dict[str, Contract]:
    primitives = known.CONTRACTS | combined.CONTRACTS | search.CONTRACTS | arithmetic.CONTRACTS
    operations = verdicts.with_known_keys() | pairs.operations() | sums.sums(lanes) | sums.combination(lanes)
    operations |= bulk.points() | bulk.scalars()
    return {**primitives, **operations}


@cache
def contracts(domain: Domain | None, lanes: int = 1) -> Mapping[str, Mapping[str, Contract]]:
    """For a curve or a bare field: by family ("field" or "curve"), and then by name. Only plans depend on lanes."""
    if domain is None:
        return {"field": field.CONTRACTS}
    found = _of_every_curve(domain)
    found |= _of_a_scheme(domain) if domain.hash else {}
    found |= _of_ed25519(lanes) if domain == ED25519 else {}
    return {"field": field.CONTRACTS, "curve": found}
