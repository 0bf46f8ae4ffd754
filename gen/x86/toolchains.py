"""The instructions that need a recent assembler."""

from collections.abc import Iterable

from ..assembly.toolchain import Toolchain

_BY_FEATURE = {"avxifma": Toolchain(binutils="2.40", nasm=(2, 16, 1), clang=16, gcc=12)}


def toolchain_for(features: Iterable[str]) -> Toolchain | None:
    return next((_BY_FEATURE[feature] for feature in features if feature in _BY_FEATURE), None)
