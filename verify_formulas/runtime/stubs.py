"""The kernels of the generated table as C stubs, each made from the contract that the audit proves of it."""

import re
from collections.abc import Collection, Iterator, Mapping
from itertools import combinations
from typing import NamedTuple

from ..backends import lanes_of
from ..errors import ProofError, require
from ..manifest import Manifest, read_bounds
from ..proofs.arguments import Arguments
from ..proofs.context import Context
from ..proofs.contracts import Contract
from ..proofs.effects import Region
from ..proofs.plans import Operation
from ..theorem.required import contracts

KEY_BYTES = 64  # what stands for one key's tables, which are too large for CBMC
_SHRUNK = {"tables": "key_tables_bytes", "scratch": "key_scratch_bytes"}  # parameters of build_keys


class _Parameter(NamedTuple):
    name: str
    size: str  # in C, where it may depend on a count
    region: Region  # for one of that count
    is_read: bool


def _contracts(manifest: Manifest, backend: str) -> Mapping[str, Contract]:
    return contracts(manifest.curve, lanes_of(backend))["curve"]


def _regions(manifest: Manifest, backend: str, kernel: str) -> dict[str, Region]:
    if (contract := _contracts(manifest, backend).get(kernel)) is None:
        raise ProofError(f"the audit holds no contract for {kernel}")
    members = contract.parameters
    context = Context(manifest.layout(backend, lanes_of(backend)), {}, {}, joint=False)
    arguments = Arguments(context, read_bounds(manifest.backends[backend]), members)
    return {name: next(arguments.regions(name, writable=name in contract.outputs))[1] for name in members}


def _prototypes(manifest: Manifest, backend: str, header: str) -> list[tuple[str, str]]:
    return re.findall(rf"(?m)^(\w+ {manifest.symbol_start('curve', backend)}(\w+)\(.*\));", header)


def with_small_keys(manifest: Manifest, header: str) -> str:
    """The table with tiny tables for keys, once their real sizes are found to be those of the contract."""
    for backend in manifest.backends:
        if any(kernel == "build_keys" for _, kernel in _prototypes(manifest, backend, header)):
            regions, size = _regions(manifest, backend, "build_keys"), KEY_BYTES * lanes_of(backend)
            for name, field in _SHRUNK.items():
                pattern = rf'(\.name = "{backend}",[^#]*\.{field} = ){regions[name].end},'
                header, found = re.subn(pattern, rf"\g<1>{size},", header)
                require(found, f"the dispatcher's {field} for {backend} must be {regions[name].end}")
    return header


def _parameters(manifest: Manifest, backend: str, kernel: str) -> Iterator[_Parameter]:
    contract = _contracts(manifest, backend)[kernel]
    per = contract.per if isinstance(contract, Operation) else {}
    for name, region in _regions(manifest, backend, kernel).items():
        is_shrunk = kernel == "build_keys" and name in _SHRUNK
        size = KEY_BYTES * lanes_of(backend) if is_shrunk else region.end
        yield _Parameter(name, f"{size} * {per[name]}" if name in per else str(size), region, name in contract.inputs)


def _checks(kernel: str, parameters: Collection[_Parameter], counts: Collection[str]) -> Iterator[str]:
    yield from (f"COUNTS({kernel}, {count});" for count in counts)
    for name, size, region, _ in parameters:
        yield f"{'WRITES' if region.writable else 'READS'}({kernel}, {name}, {size}, {region.alignment});"
    for one, other in combinations(parameters, 2):
        if one.region.writable or other.region.writable:
            yield f"APART({kernel}, {one.name}, {one.size}, {other.name}, {other.size});"


def _stub(manifest: Manifest, backend: str, kernel: str, prototype: str, *, has_meaning: bool) -> str:
    """A model must itself write the parameters that the kernel both reads and writes."""
    parameters, counts = list(_parameters(manifest, backend, kernel)), _contracts(manifest, backend)[kernel].counts
    names = [*(each.name for each in parameters), *counts]
    require(re.findall(r"(\w+)[,)]", prototype) in (names, ["void"]), f"{kernel} lacks the parameters of its contract")
    body = list(_checks(kernel, parameters, counts))
    for name, size, region, is_read in parameters:
        if region.writable and not (has_meaning and is_read):
            body.append(f"__CPROVER_havoc_slice({name}, {size});")
    if has_meaning:
        body.append(f"means_{kernel}({', '.join([str(lanes_of(backend)), *names])});")
    return "\n    ".join([f"{prototype} {{", *body]) + "\n}\n"


def stubs(manifest: Manifest, backend: str, header: str, meanings: Collection[str], code: str) -> Iterator[str]:
    """A function for each kernel that has a contract, and is modelled or named in `code`. A call of any other fails."""
    for prototype, kernel in _prototypes(manifest, backend, header):
        if kernel in _contracts(manifest, backend) and (kernel in meanings or f"_{kernel}" in code):
            yield _stub(manifest, backend, kernel, prototype, has_meaning=kernel in meanings)
