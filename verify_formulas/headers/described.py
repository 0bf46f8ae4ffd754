"""Each backend as its proofs take it: its layout, and its kernels with their contracts.

The manifest gives the limbs, the bounds and the names of the exports. The backend's proofs fail unless its code has
just those, so a header that agrees with them agrees with the code.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from ..backends import NAMES, lanes_of
from ..errors import ProofError, require
from ..formulas.shipped import STAGED, Formula, read_formula
from ..manifest import Manifest, read_bounds, reading_backends
from ..proofs.arguments import Arguments
from ..proofs.claims import Bounds, Layout
from ..proofs.context import Context
from ..proofs.contracts import Contract
from ..spans import SpanReader
from ..theorem.required import contracts

_PUBLIC_ON_CURVES = ("decode", "dsm_separate", "encode")


class Export(NamedTuple):
    symbol: str
    contract: Contract


@dataclass(frozen=True)
class Described:
    name: str
    layout: Layout
    bounds: Mapping[str, Bounds]
    public: Mapping[str, Export]  # by the kernel's name, as are the others
    internal: Mapping[str, Export]  # which the runtime calls through its table
    own: Mapping[str, Formula]  # the kernels for a user's formulas, by their symbols

    def size(self, kernel: str, parameter: str) -> int:
        """The bytes that the kernel's proof lets it touch, or 0 if the backend lacks the kernel."""
        if kernel not in self.internal:
            return 0
        context = Context(self.layout, {}, {}, joint=False)
        members = self.internal[kernel].contract.parameters[parameter]
        extents = Arguments(context, self.bounds, {parameter: members}).extents[parameter]
        return extents[-1][1]


def is_internal(manifest: Manifest, backend: str, symbol: str) -> bool:
    name = symbol.removeprefix(manifest.symbol_start("curve", backend))
    return name in contracts(manifest.curve).get("curve", ()) and name not in _PUBLIC_ON_CURVES


def _own_formulas(manifest: Manifest, backend: str, layout: Layout, symbols: list[str]) -> dict[str, Formula]:
    """The formula that each is proved to compute: the one with stages that it is named after, or its only block's."""
    if not symbols:
        return {}
    sources = manifest.formulas or manifest.formula_paths()
    formulas = {name: read_formula(source, name, manifest.constants) for name, source in sources.items()}
    described, found = manifest.backends[backend], {}
    start = manifest.symbol_start("field", backend)
    for symbol in symbols:
        require(symbol.startswith(start), f"the audit holds no contract for {symbol}")
        formula = formulas.get(symbol.removeprefix(start))
        if formula is None or formula.kind != STAGED:
            formula = SpanReader(described["exports"][symbol]["routine"], described, layout, formulas).sole_formula()
        if formula is None:
            raise ProofError(f"the audit holds no contract for {symbol}")
        found[symbol] = formula
    return found


def _describe(manifest: Manifest, backend: str) -> Described:
    layout = manifest.layout(backend, lanes_of(backend))
    known = {
        manifest.symbol_start(role, backend) + name: (name, contract)
        for role in manifest.families
        for name, contract in contracts(manifest.curve).get(role, {}).items()
    }
    public: dict[str, Export] = {}
    internal: dict[str, Export] = {}
    others = []
    for symbol in manifest.backends[backend]["exports"]:
        if symbol not in known:
            others.append(symbol)
            continue
        name, contract = known[symbol]
        (internal if is_internal(manifest, backend, symbol) else public)[name] = Export(symbol, contract)
    bounds = read_bounds(manifest.backends[backend])
    return Described(backend, layout, bounds, public, internal, _own_formulas(manifest, backend, layout, others))


def describe(manifest: Manifest) -> list[Described]:
    """In the manifest's order."""
    for backend in manifest.backends:
        require(backend in NAMES, f"the audit knows no backend called {backend}")
    with reading_backends():
        return [_describe(manifest, backend) for backend in manifest.backends]
