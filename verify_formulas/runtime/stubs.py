"""The kernels of the generated table as C stubs, each made from the contract that the audit proves of it."""

import re
from collections.abc import Collection, Iterator
from itertools import combinations

from ..errors import ProofError, require
from ..manifest import Manifest, read_bounds
from ..proofs.arguments import Arguments
from ..proofs.claims import Layout
from ..proofs.context import Context
from ..proofs.effects import Region
from ..theorem.required import contracts

KEY_BYTES = 64  # what stands for one key's tables, which are too large for CBMC
_SHRUNK = {"tables": "key_tables_bytes", "scratch": "key_scratch_bytes"}  # parameters of build_keys


def layout_of(manifest: Manifest, backend: str) -> Layout:
    described = manifest.backends[backend]
    return manifest.layout(backend, int(described["lanes"]))


def _regions(manifest: Manifest, backend: str, kernel: str) -> dict[str, Region]:
    if (contract := contracts(manifest.curve)["curve"].get(kernel)) is None:
        raise ProofError(f"the audit holds no contract for {kernel}")
    members = contract.parameters
    context = Context(layout_of(manifest, backend), {}, {}, joint=False)
    arguments = Arguments(context, read_bounds(manifest.backends[backend]), members)
    return {name: next(arguments.regions(name, writable=name in contract.outputs))[1] for name in members}


def _prototypes(manifest: Manifest, backend: str, header: str) -> list[tuple[str, str, str]]:
    return re.findall(rf"(?m)^(\w+ {manifest.prefix}_{manifest.families['curve']}_{backend}_(\w+)\((.*)\));", header)


def with_small_keys(manifest: Manifest, header: str) -> str:
    """The table with tiny tables for keys, once their real sizes are found to be those of the contract."""
    for backend in manifest.backends:
        if any(kernel == "build_keys" for _, kernel, _ in _prototypes(manifest, backend, header)):
            regions, size = _regions(manifest, backend, "build_keys"), KEY_BYTES * layout_of(manifest, backend).lanes
            for name, field in _SHRUNK.items():
                pattern = rf'(\.name = "{backend}",[^#]*\.{field} = ){regions[name].end},'
                header, found = re.subn(pattern, rf"\g<1>{size},", header)
                require(found, f"the dispatcher's {field} for {backend} must be {regions[name].end}")
    return header


def _body(kernel: str, regions: dict[str, Region], lanes: int, *, has_meaning: bool) -> Iterator[str]:
    sizes = {
        name: KEY_BYTES * lanes if kernel == "build_keys" and name in _SHRUNK else region.end
        for name, region in regions.items()
    }
    for name, region in regions.items():
        yield f"{'WRITES' if region.writable else 'READS'}({kernel}, {name}, {sizes[name]}, {region.alignment});"
    for one, other in combinations(regions, 2):
        if regions[one].writable or regions[other].writable:
            yield f"APART({kernel}, {one}, {sizes[one]}, {other}, {sizes[other]});"
    if has_meaning:
        yield f"means_{kernel}({', '.join([str(lanes), *regions])});"
    else:
        yield from (f"__CPROVER_havoc_slice({name}, {sizes[name]});" for name in regions if regions[name].writable)


def stubs(manifest: Manifest, backend: str, header: str, meanings: Collection[str]) -> Iterator[str]:
    """One function for each of a backend's kernels. A kernel with no contract gets none, so any call of it fails."""
    for prototype, kernel, parameters in _prototypes(manifest, backend, header):
        if kernel in contracts(manifest.curve)["curve"]:
            names, regions = re.findall(r"\*(\w+)", parameters), _regions(manifest, backend, kernel)
            require(len(names) == len(regions), f"{kernel} does not have the parameters of its contract")
            named = dict(zip(names, regions.values(), strict=True))
            body = _body(kernel, named, layout_of(manifest, backend).lanes, has_meaning=kernel in meanings)
            yield "\n    ".join([f"{prototype} {{", *body]) + "\n}\n"
