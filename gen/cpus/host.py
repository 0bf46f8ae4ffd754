"""The CPU that this process runs on, as Linux describes it."""

import ctypes
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..assembly.instruction_set import instruction_set
from ..descriptions.backends import BACKENDS
from ..descriptions.models import Model
from ..errors import GeneratorError
from .read import needed_units

CPUINFO = Path("/proc/cpuinfo")
_NEEDS = {
    name: instruction_set(each.vectors).most_features(each.vectors, needed_units(each))
    for name, each in BACKENDS.items()
    if each.vectors
}
_LEAF_7_1, _AVX_IFMA = 6, 1 << 23  # glibc's index of that leaf of CPUID, and a bit of its EAX


@dataclass(frozen=True)
class Host:
    name: str = "unknown CPU"
    vendor: str = ""
    family: int = 0
    model: int = 0
    flags: frozenset[str] = frozenset()

    @property
    def backends(self) -> list[str]:
        """The SIMD backends that run here."""
        features = {flag.replace("_", "") for flag in self.flags}
        return [name for name, needs in _NEEDS.items() if needs <= features]

    def is_described_by(self, model: Model) -> bool:
        cpuid = model.cpuid
        if not cpuid or (cpuid.vendor, cpuid.family) != (self.vendor, self.family):
            return False
        return any(first <= self.model <= last for first, last in cpuid.models)

    def nearest(self, models: Sequence[Model]) -> Model:
        """The model that lists this CPU. Else one of its vendor with just its backends: the last that is not newer."""
        if not self.backends:
            raise GeneratorError(f"this machine ({self.name}) shows no AVX2 or NEON in {CPUINFO}, so no model fits it")

        def closeness(model: Model) -> tuple[int, ...]:
            assert model.cpuid
            ages = (256 * (self.family - model.cpuid.family) + self.model - first for first, _ in model.cpuid.models)
            recency = max((age >= 0, -abs(age)) for age in ages)
            shared = [name in model.choices for name in reversed(self.backends)]  # the fastest counts most
            same_vendor = model.cpuid.vendor == self.vendor
            return *shared, self.is_described_by(model), same_vendor, -len(model.choices), *recency

        return max(models, key=closeness)


def parse_cpuinfo(text: str) -> Host:
    pairs = (line.partition(":") for line in text.partition("\n\n")[0].splitlines())
    fields = {key.strip(): value.strip() for key, _, value in pairs}
    if "CPU part" in fields:  # AArch64, whose fields are those of MIDR
        vendor, part = fields.get("CPU implementer", ""), fields["CPU part"]
        return Host(f"{vendor} part {part}", vendor, 8, int(part, 16), frozenset(fields.get("Features", "").split()))
    family, model = (int(fields[key]) if fields.get(key, "").isdigit() else 0 for key in ("cpu family", "model"))
    flags = frozenset(fields.get("flags", "").split())
    return Host(fields.get("model name", Host.name), fields.get("vendor_id", ""), family, model, flags)


def hidden_flags() -> frozenset[str]:
    """Linux does not show AVX-IFMA. glibc tells of it since 2.33, in <sys/platform/x86.h>."""
    leaf = getattr(ctypes.CDLL(None), "__x86_get_cpuid_feature_leaf", None)
    if not leaf:
        return frozenset()
    leaf.restype = ctypes.POINTER(ctypes.c_uint32)
    return frozenset({"avx_ifma"} if leaf(_LEAF_7_1)[0] & _AVX_IFMA else ())


def this_host() -> Host:
    """Off Linux, a CPU with no features."""
    try:
        host = parse_cpuinfo(CPUINFO.read_text(encoding="utf-8", errors="replace"))
    except OSError:
        return Host()
    return replace(host, flags=host.flags | hidden_flags())
