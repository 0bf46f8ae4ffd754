"""What the C runtime is told of the generated code: its kernels, and the sizes of their buffers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..descriptions.backends import METHODS
from ..ir.program import Export, Parameter
from .interface import declaration, result_type

_DIFFERENCES = [f"differences_{method}.pending" for method in METHODS]
# Each buffer that the runtime allocates without knowing its type, and the parameters that take one.
_BUFFERS = {
    "pending": ("base_multiples.pending", "ladder_multiples.pending", "recommit.pending", *_DIFFERENCES),
    "waiting": ("verdicts_known.waiting",),
    "key_tables": ("build_keys.tables",),
    "key_scratch": ("build_keys.scratch",),
    "decoded": ("make_straus_terms.points",),
    "point": ("add_points.out",),
    "sum": ("open_sum.sum",),
    "straus_term": ("make_straus_terms.terms",),
    "bucket_term": ("make_bucket_terms.terms",),
    "secret_term": ("make_secret_terms.terms",),
    "buckets": ("combine_by_buckets.buckets", "sum_bucket_terms.buckets"),
}


class Few(NamedTuple):
    """The most items that are done sooner one after another than as a pack."""

    whole: int  # as a whole call
    tail: int  # after full packs


@dataclass(frozen=True)
class Column:
    """One backend's part of the table."""

    name: str
    lanes: int
    features: Sequence[str]
    preferred_method: str
    most_alone: dict[str, Few]  # by a kernel for one item: see `pipeline.routes`
    kernels: dict[str, Export]
    symbols: dict[str, str]

    @property
    def methods(self) -> list[str]:
        """Those that it can verify by."""
        return [method for method in METHODS if f"verdicts_{method}" in self.kernels]

    @property
    def method(self) -> str:
        return self.preferred_method if self.preferred_method in self.methods else (self.methods or METHODS)[0]

    @property
    def buffers(self) -> dict[str, int]:
        """In bytes, for all the lanes; 0 for one that no kernel takes."""
        sizes = {
            f"{name}.{parameter.name}": parameter.type.size
            for name, export in self.kernels.items()
            for parameter in export.routine.parameters
            if parameter.type
        }
        return {name: max(sizes.get(each, 0) for each in parameters) for name, parameters in _BUFFERS.items()}


@dataclass(frozen=True)
class Row:
    """One kernel, which has the same parameters in every backend."""

    name: str
    export: Export  # of any backend

    @property
    def parameters(self) -> Sequence[Parameter]:
        return self.export.routine.parameters

    @property
    def result(self) -> str:
        return result_type(self.export)

    @property
    def declarations(self) -> list[str]:
        return [declaration(parameter) for parameter in self.parameters]


class KernelTable:
    def __init__(self, columns: Sequence[Column]) -> None:
        self.columns = columns
        self.rows = {name: Row(name, export) for column in columns for name, export in column.kernels.items()}

    def by_method(self) -> dict[str, dict[str, Row]]:
        """The kernels that differ in the method alone. That of the half method takes one more argument."""
        found: dict[str, dict[str, Row]] = {
            job: {
                each: self.rows[f"{job}_{each}"] for each in METHODS if each != "half" and f"{job}_{each}" in self.rows
            }
            for job in ("verdicts", "differences")
        }
        return {job: rows for job, rows in found.items() if rows}

    def most_bytes(self, buffer: str) -> int:
        return max(column.buffers[buffer] for column in self.columns)
