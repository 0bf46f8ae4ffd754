"""Holds what the headers tell the runtime, and the user, to what the code is proved for."""

from .errors import require
from .headers.described import describe
from .headers.kernels import check_kernels_header
from .headers.runtime import check_runtime_headers
from .headers.table import check_backends_header
from .manifest import Manifest
from .texts.dispatcher import read_table
from .texts.headers import Headers

_EVERY_CPU = {"intel8086", "intel186", "intel386", "x64", "sse", "sse2", "multibytenop", "cetibt"}
_IMPLIED = {"avx2": {"avx"}, "avx512f": {"avx", "avx2"}}  # every CPU with the one has the others


def with_implied(names: set[str]) -> set[str]:
    return _EVERY_CPU.union(names, *(_IMPLIED.get(name, ()) for name in names))


def allowed_features(headers: Headers, backend: str) -> set[str]:
    """What both the dispatcher and the public header ask of a CPU, in iced-x86's names without underscores."""
    told = with_implied(headers.needs(backend))
    if backend not in (table := read_table(headers)):
        return told
    start = f"{headers.prefix.upper()}_CPU_"
    asked = table[backend].get("features", "").split(" | ")
    return told & with_implied({each.removeprefix(start).lower() for each in asked})


def check_dispatch(manifest: Manifest, headers: Headers) -> None:
    """Raises ProofError at the first statement of a header that is not what the audit itself would write."""
    backends = describe(manifest)
    require(backends and "field" in manifest.families, "the manifest has no backend, or no field")
    check_kernels_header(manifest, headers, backends)
    check_backends_header(manifest, headers, backends)
    check_runtime_headers(manifest)
