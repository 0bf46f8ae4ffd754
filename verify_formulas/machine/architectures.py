"""Every architecture that the audit knows."""

from .aarch64 import AARCH64
from .x86 import X86

ARCHITECTURES = {each.name: each for each in (X86, AARCH64)}
