"""The audit's own list of what each exported routine must do.

A new kernel needs an entry in one of these modules, and in sets.py.

A manifest cannot shrink this list. If it leaves a block out, the block's outputs are unknown, and whatever reads
them next fails.
"""

from collections.abc import Mapping
from functools import cache

from ..formulas.domain import ED25519, Domain, EdwardsDomain, QuarticDomain
from ..proofs.contracts import Contract
from . import arithmetic, combined, double_odd, field, hashing, known, scalars, signing, verification


def secret_contracts(domain: Domain) -> dict[str, Contract]:
    """The contracts of the kernels for hashing, keys, signing and key exchange."""
    if isinstance(domain, QuarticDomain):
        own = double_odd.secret_contracts(domain)
    elif isinstance(domain, EdwardsDomain) and domain.signatures:
        own = signing.contracts(domain)
    else:
        return {}
    return {hashing.KERNEL: hashing.CONTRACTS[str(domain.hash)], **scalars.contracts(domain), **own}


@cache
def contracts(domain: Domain | None) -> Mapping[str, Mapping[str, Contract]]:
    """The contracts for a curve, or for a bare field: by family ("field" or "curve"), and then by kernel."""
    if domain is None:
        return {"field": field.CONTRACTS}
    public = (
        double_odd.public_contracts(domain) if isinstance(domain, QuarticDomain) else verification.contracts(domain)
    )
    # A user's curve has no verifier. Its cofactor may have an odd factor, which `half`'s odd multiplier could share.
    if not domain.hash:
        public = {name: each for name, each in public.items() if not name.startswith("verify_")}
    own = {**known.CONTRACTS, **combined.CONTRACTS, **arithmetic.CONTRACTS} if domain == ED25519 else {}
    return {"field": field.CONTRACTS, "curve": public | secret_contracts(domain) | own}
