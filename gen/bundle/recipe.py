"""The options that make a bundle, checked and with nothing left to a default."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ..assembly.formats import FORMATS
from ..assembly.instruction_set import instruction_set
from ..assembly.syntax import SYNTAXES
from ..descriptions.backends import BACKENDS, METHODS
from ..descriptions.primes import spell_prime
from ..descriptions.scheme import Operation, Scheme
from ..errors import GeneratorError
from ..pipeline.options import Options, check_known
from ..schemes.eddsa import ED25519
from ..schemes.sources import FIELD
from .languages import LANGUAGES, Language, check_module
from .operations import OPERATION_NAMES, kernel_operations, sets_for

_LONGEST_PREFIX = 48
# PREFIX.h would hide a system header of that name from any build that has the bundle on its include path.
_SYSTEM_HEADERS = (
    "alloca assert complex cpuid ctype endian errno fcntl features fenv float immintrin intrin inttypes io iso646 "
    "limits locale malloc math memory process pthread sched setjmp signal stdalign stdarg stdatomic stdbool stddef "
    "stdint stdio stdlib stdnoreturn string strings tgmath threads time uchar unistd vadefs wchar wctype windows"
)
_WINDOWS_DEVICES = r"aux|con|nul|prn|com[0-9]|lpt[0-9]"


@dataclass(frozen=True)
class Recipe:
    options: Options
    operations: Mapping[str, Operation]
    method: str | None  # None without verification
    kernels_only: bool
    language: Language
    module: str | None  # for Go. None stands for the prefix
    single_file: bool

    @property
    def model_copy(self) -> str | None:
        """The bundle keeps a user's own CPU model."""
        model = self.options.model
        return f"{self.options.prefix}_cpu.toml" if model and model.file_text else None

    @property
    def curve_copy(self) -> str | None:
        """The bundle keeps a user's own curve too."""
        return None if self.options.scheme.hash else f"{self.options.prefix}_curve.toml"

    def settings(self) -> dict[str, Any]:
        """The value of each of the command's options. No value is a path outside the bundle."""
        options, scheme = self.options, self.options.scheme
        return {
            "prefix": options.prefix,
            "backend": list(options.backends),
            "cpu": self.model_copy or (options.model and options.model.name),
            "prime": options.prime and spell_prime(options.prime),
            "curve": None if scheme is ED25519 else self.curve_copy or scheme.group.curve.name,
            "ops": list(self.operations),
            "method": self.method,
            "kernels_only": self.kernels_only,
            "syntax": options.syntaxes[0],
            "format": None if self.language.is_package else list(options.formats),
            "small": options.small,
            "no_fallback": not options.fallback,
            "lang": self.language.name,
            **({"module": self.module} if self.module else {}),
            **({"single_file": True} if self.single_file else {}),
        }


def spell(settings: Mapping[str, Any]) -> str:
    """As they would stand on the command line."""
    words = []
    for name, value in settings.items():
        if value:
            words.append("--" + name.replace("_", "-"))
            if value is not True:
                words.append(",".join(value) if isinstance(value, list) else str(value))
    return " ".join(words)


def make_recipe(base: Options, settings: Mapping[str, Any]) -> Recipe:
    """`base` holds the options that `generate` has too. In `settings`, None stands for the default."""
    _check_prefix(base.prefix)
    if base.prime and settings["kernels_only"] is False:
        raise GeneratorError("--prime gives field kernels alone, so it cannot go with --no-kernels-only")
    kernels_only = bool(settings["kernels_only"] or base.prime)
    language = LANGUAGES[_chosen("language", [settings["lang"] or "c"], LANGUAGES)[0]]
    requests = settings["ops"] or ([] if kernels_only else language.default_operations)
    if language.is_package and base.scheme is not ED25519:
        raise GeneratorError(f"--lang {language.name} has Ed25519 alone; give --lang c for another curve")
    operations = _operations(requests, base.scheme, kernels_only=kernels_only, has_curve=not base.prime)
    syntaxes = _chosen("syntax", [settings["syntax"] or "gas"], SYNTAXES)
    formats = _chosen("format", settings["format"] or Options.formats, FORMATS)
    offered = base.backends if language.is_package else _writable(base.backends, settings, syntaxes, formats)
    backends = _backends(offered, settings, kernels_only=kernels_only)
    options = replace(base, backends=backends, small=bool(settings["small"]))
    method = _method(settings["method"], options) if "verify" in operations else None
    options = replace(
        options,
        fallback=not settings["no_fallback"],
        groups=sets_for(operations.values(), method, options),
        syntaxes=syntaxes,
        formats=formats,
        language=language.name,
    )
    language.check(options, operations, kernels_only=kernels_only)
    check_module(module := settings.get("module"), language)
    if (single_file := bool(settings.get("single_file"))) and language.is_package:
        raise GeneratorError(f"--single-file is for C, so it cannot go with --lang {language.name}")
    return Recipe(options, operations, method, kernels_only, language, module, single_file)


def _method(request: str | None, options: Options) -> str | None:
    """The joint sparse form needs no table of B and no floating point, so it suits a microcontroller."""
    offered = [name for name in METHODS if f"verify-{name}" in options.scheme.sets]
    if not offered:
        if request:
            raise GeneratorError(f"--method cannot go with {options.scheme.group.curve.name}, which has only one")
        return None
    default = "jsf" if options.tiny and "jsf" in offered else METHODS[0]
    method = _chosen("method", [request or default], METHODS)[0]
    if method not in offered:
        raise GeneratorError(f"--method {method} cannot go with {options.scheme.group.curve.name}; give {METHODS[0]}")
    return method


def _writable(
    offered: Sequence[str], settings: Mapping[str, Any], syntaxes: Sequence[str], formats: Sequence[str]
) -> list[str]:
    """Without the backends that have no assembly in this syntax or for these formats. To name one is an error."""
    kept = []
    for name in offered:
        vectors = BACKENDS[name].vectors
        if not vectors or instruction_set(vectors).serves(syntaxes, formats):
            kept.append(name)
        elif settings["backend"] or settings["cpu"]:
            raise GeneratorError(
                f"{name} cannot go with --syntax {syntaxes[0]} and --format {','.join(formats)}; "
                "give --backend without it, or --syntax gas with --format elf or macho"
            )
    return kept


def _backends(offered: Sequence[str], settings: Mapping[str, Any], *, kernels_only: bool) -> tuple[str, ...]:
    """The runtime needs the first backend in C. A small bundle gets another only by name."""
    first, *others = (name for name in offered if not BACKENDS[name].vectors)
    vectors = [name for name in offered if BACKENDS[name].vectors]
    if settings["no_fallback"]:
        if not vectors:
            raise GeneratorError("--no-fallback leaves no backend; name one in assembly, such as --backend avx2")
        return (*vectors,) if kernels_only else (first, *vectors)
    named = _chosen("backend", settings["backend"] or (), BACKENDS)
    return first, *(name for name in others if name in named or not settings["small"]), *vectors


def _operations(
    requests: Sequence[str] | None, scheme: Scheme, *, kernels_only: bool, has_curve: bool
) -> dict[str, Operation]:
    table, where = scheme.operations, f"the curve {scheme.group.curve.name}"
    if not has_curve:
        table, where = {"field": FIELD}, "--prime, which gives field kernels alone"
    elif kernels_only:
        table, where = kernel_operations(scheme), "--kernels-only, which leaves the runtime out"
    if requests:
        names = list(_chosen("operation", requests, OPERATION_NAMES))
    else:
        names = list(table) if kernels_only else scheme.default_operations
    for name in names:
        if name not in table:
            raise GeneratorError(f"--ops {name} cannot go with {where}; give {' or '.join(table)}")
    needed = {*names, *(other for name in names for other in table[name].needs)}
    return {name: operation for name, operation in table.items() if name in needed}


def _chosen(what: str, requests: Sequence[str], known: Collection[str]) -> tuple[str, ...]:
    """Those named, in lists with commas or one by one, in the order of `known`."""
    names = [name.strip() for request in requests for name in request.split(",")]
    check_known(what, names, known)
    return tuple(name for name in known if name in names)


def _check_prefix(prefix: str) -> None:
    if len(prefix) > _LONGEST_PREFIX:
        raise GeneratorError(f"prefix {prefix!r} has {len(prefix)} characters; give one of at most {_LONGEST_PREFIX}")
    if prefix in _SYSTEM_HEADERS.split():
        raise GeneratorError(f"prefix {prefix!r} would hide the system's {prefix}.h; give one such as {prefix}_ed25519")
    if re.fullmatch(_WINDOWS_DEVICES, prefix):
        raise GeneratorError(f"prefix {prefix!r} is no file name on Windows; give one such as {prefix}_ed25519")
