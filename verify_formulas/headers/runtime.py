"""The numbers in the runtime's headers that the generated code rests on, if the folder has those headers.

The runtime's static assertions hold its opaque structs to these sizes.
"""

import re
from pathlib import Path

from ..errors import failing_at, require
from ..formulas.domain import Domain, EdwardsDomain, QuarticDomain
from ..machine.terms import WORD
from ..manifest import Manifest, read_stacks
from ..texts.lines import read, without_c_comments
from ..texts.statements import logical_lines
from .constants import HASHES

_SHORT_CHALLENGE = 16  # bytes, in a signature of jq255
_STREAM_WORDS = 2  # besides a hash's state and block: the length so far, and a mark


def _code(path: Path) -> str:
    with failing_at(f"{path.name},"):
        return without_c_comments(read(path, continued=True))


def _sizes(domain: Domain) -> dict[str, int]:
    sizes = {"POINT_BYTES": domain.size, "SIGNATURE_BYTES": 2 * domain.size}
    if isinstance(domain, QuarticDomain):
        sizes["ECDH_BYTES"] = domain.size
        if not domain.reciprocal:
            sizes["SIGNATURE_BYTES"] = _SHORT_CHALLENGE + domain.size
    if isinstance(domain, EdwardsDomain) and domain.signatures:
        sizes["EXCHANGE_BYTES"] = -(-domain.prime.bit_length() // 8)
        sizes[f"{domain.signatures.exchange.upper()}_BYTES"] = sizes["EXCHANGE_BYTES"]
    if domain.hash:
        facts = HASHES[domain.hash]
        sizes["HASH_WORDS"] = facts["HASH_STATE_WORDS"] + facts["HASH_BLOCK_BYTES"] // WORD + _STREAM_WORDS
    return sizes


def _deepest_kernel(manifest: Manifest) -> int:
    """The walk of each assembled kernel holds it to the manifest's figure."""
    return max((stack for backend in manifest.backends.values() for stack in read_stacks(backend).values()), default=0)


def _check_public_sizes(path: Path, manifest: Manifest, domain: Domain) -> None:
    """Each directive that speaks of a size must define it as a plain number, and rightly."""
    sizes, upper = _sizes(domain), manifest.prefix.upper()
    for number, line in logical_lines(_code(path)):
        if found := re.match(rf"# ?(define|undef) {upper}_(\w+_(?:BYTES|WORDS|KIB))\b ?(.*)", line):
            _, name, value = found.groups()
            where = f"{path.name}, line {number}"
            if name == "STACK_KIB":
                fits = re.fullmatch(r"[1-9]\d{0,5}", value) and 1024 * int(value) > _deepest_kernel(manifest)
                require(fits, f"{where}: {upper}_{name} is less than a kernel takes")
            else:
                require(name in sizes, f"{where}: the audit knows of no {upper}_{name}")
                require(value == str(sizes[name]), f"{where}: {upper}_{name} must be {sizes[name]}")


def _check_feature_bits(path: Path, prefix: str) -> None:
    values = re.findall(rf"\b{prefix.upper()}_CPU_(?!H\b)\w+([^,}}]*)", _code(path))
    bits = {found[1] for value in values if (found := re.fullmatch(r" = 1 << ([12]?\d)\s*", value))}
    require(len(bits) == len(values), f"{path.name} does not give each feature a bit of its own")


def check_runtime_headers(manifest: Manifest) -> None:
    if (path := manifest.folder / f"{manifest.prefix}_cpu.h").exists():
        _check_feature_bits(path, manifest.prefix)
    if manifest.curve and (path := manifest.folder / f"{manifest.prefix}.h").exists():
        _check_public_sizes(path, manifest, manifest.curve)
