"""Every symbol, macro and file name starts with one prefix."""

from dataclasses import dataclass

from .program import Export


@dataclass(frozen=True)
class Names:
    prefix: str
    backend: str

    @property
    def stem(self) -> str:
        """Of its files' names."""
        return f"{self.prefix}_{self.backend}"

    def export(self, export: Export) -> str:
        return f"{self.prefix}_{export.family}_{self.backend}_{export.name}"

    def local(self, name: str) -> str:
        return f"{self.prefix}_{self.backend}_{name}"

    def table(self, name: str) -> str:
        return f"{self.prefix}_{name}"
