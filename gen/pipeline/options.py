"""What to generate."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from ..algorithms.custom import own_kernels
from ..algorithms.exports import EXPORT_SETS
from ..assembly.formats import FORMATS
from ..assembly.syntax import SYNTAXES
from ..descriptions.backends import BACKENDS
from ..descriptions.models import Model
from ..descriptions.primes import check_prime
from ..descriptions.scheme import Scheme
from ..errors import GeneratorError
from ..formulas.graph import Formula
from ..schemes.eddsa import ED25519


@dataclass(frozen=True)
class Options:
    """The defaults give exactly what `generated/` holds."""

    backends: tuple[str, ...] = tuple(BACKENDS)
    groups: tuple[str, ...] = ED25519.sets  # sets of exports
    prefix: str = "edlanes"
    model: Model | None = None  # None schedules each backend for its own default CPU
    prime: int | None = None  # a field without a curve, in place of the scheme's
    formulas: tuple[Formula, ...] = ()  # the user's own, each to become a kernel
    syntaxes: tuple[str, ...] = SYNTAXES
    formats: tuple[str, ...] = ("elf",)
    scheme: Scheme = ED25519
    small: bool = False  # the least code and tables
    fallback: bool = True  # without it, a backend in C only serves the vector backends
    language: str = "c"  # of the runtime, and of the backends that have no assembly

    @property
    def tiny(self) -> bool:
        """Small, and in C alone: for a microcontroller, where flash and stack count for more than time."""
        return self.small and not any(BACKENDS[name].vectors for name in self.backends)

    @property
    def own_kernels(self) -> list[Formula]:
        return own_kernels(self.formulas, self.scheme.group.laws)

    @property
    def is_for_library(self) -> bool:
        """Whether `make` can build the library from these files, which then include its public header."""
        return (self.scheme, self.groups, self.prefix, self.prime) == (ED25519, ED25519.sets, "edlanes", None)

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[a-z][a-z0-9]*(_[a-z0-9]+)*", self.prefix):
            raise GeneratorError(
                f"prefix {self.prefix!r} cannot start a C name and a file name; "
                "give lower-case letters, digits and single underscores, such as my_ed25519"
            )
        _check_sequences(backends=self.backends, groups=self.groups, syntaxes=self.syntaxes, formats=self.formats)
        if not self.backends:
            raise GeneratorError(f"there is no backend to generate; give any of {', '.join(BACKENDS)}")
        for name in self.backends:
            _check_backend(name, self.model)
        check_known("group", self.groups, EXPORT_SETS)
        check_known("syntax", self.syntaxes, SYNTAXES)
        check_known("format", self.formats, FORMATS)
        if self.scheme is not ED25519:
            name = self.scheme.group.curve.name
            if self.prime is not None:
                raise GeneratorError(f"a prime gives field kernels alone, so it cannot go with the curve {name}")
            if self.formulas:
                raise GeneratorError(f"a formula of your own cannot go with the curve {name}; give its prime")
            if lacking := [each for each in self.groups if each not in self.scheme.sets]:
                raise GeneratorError(f"{name} has no kernels for {', '.join(lacking)}")
        if self.prime is not None:
            check_prime(self.prime, hex(self.prime))
            if curved := [name for name in self.groups if EXPORT_SETS[name].family != "field"]:
                raise GeneratorError(f"{', '.join(curved)} cannot go with a prime, which gives field kernels alone")


def _check_sequences(**options: Sequence[str]) -> None:
    """Without its comma, ("field") is a string, which would be read letter by letter."""
    for option, names in options.items():
        if isinstance(names, str):
            raise GeneratorError(f"{option} takes a tuple of names; write {option}=({names!r},)")


def check_known(what: str, names: Sequence[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            raise GeneratorError(f"unknown {what} {name!r}; give one of {', '.join(known)}")


def _check_backend(name: str, model: Model | None) -> None:
    check_known("backend", [name], BACKENDS)
    if model and name not in model.backends:
        raise GeneratorError(f"CPU {model.name} lacks the backend {name}; give one of {', '.join(model.backends)}")


def chosen_backends(requests: Sequence[str] | None, model: Model | None = None) -> tuple[str, ...]:
    """The backends named, in lists with commas or one by one. None means all that the CPU has.

    The backends in C join them, as fallbacks. A list that names one of those gets only `portable` beside it, so a
    bundle that is upgraded keeps its set of source files.
    """
    everything = model.backends if model else BACKENDS
    names = [name.strip() for request in requests or everything for name in request.split(",")]
    for name in names:
        _check_backend(name, model)
    in_c = [name for name, backend in BACKENDS.items() if not backend.vectors]
    fallbacks = in_c[:1] if set(in_c) & set(names) else in_c
    return tuple(name for name in everything if name in {*fallbacks, *names})
