"""What `--lang` can pick. Go and Rust each have a runtime of their own, of which an operation lists its files."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from ..errors import GeneratorError
from ..pipeline.options import Options

_RUST_NAMES = (
    "abstract alloc as async await become box break build const continue core crate deps do dyn ed25519 else enum "
    "examples extern false final fn for gen getrandom if impl in incremental let loop macro match mod move mut "
    "override priv proc_macro pub ref return self signature static std struct super test trait true try type typeof "
    "unsafe unsized use virtual where while yield zeroize"
)
_GO_NAMES = (
    "all archive break bufio builtin bytes case chan cmd cmp compress const container context continue crypto database "
    "debug default defer documentation else embed encoding errors expvar fallthrough flag fmt for func go goto hash "
    "html if image import index init interface internal iter log main map maps mime net os package path plugin range "
    "reflect regexp return runtime select slices sort std strconv struct structs switch sync syscall testing text tool "
    "type unicode unique unsafe var vendor weak work"
)
NO_MODULE = "none"
_MODULE_PATH = re.compile(r"[a-z0-9][\w.~-]*(/[\w~-][\w.~-]*)*(?<!\.)", re.ASCII)
_VARIANTS = dict.fromkeys(("digests", "verify-variants", "sign-variants"), "")  # verifying and signing include these


@dataclass(frozen=True)
class Language:
    """Its runtime is in runtime/NAME/, and its templates are in templates/NAME/."""

    name: str
    suffix: str = ""
    templates: tuple[str, ...] = ()
    common: str = ""  # the stems of the runtime's files that every bundle has
    stems: Mapping[str, str] = field(default_factory=dict)  # and those of each operation
    taken_names: str = ""  # keywords, and packages that the runtime or the toolchain has already
    reports_errors: bool = True  # whether every function can say that the CPU has no backend

    @property
    def is_package(self) -> bool:
        return self.name != "c"

    @property
    def default_operations(self) -> list[str]:
        return ["verify", "combined", "sign"] if self.is_package else []

    def check(self, options: Options, operations: Collection[str], *, kernels_only: bool) -> None:
        if not self.is_package:
            return
        lang, prefix = f"--lang {self.name}", options.prefix
        if prefix in self.taken_names.split():
            raise GeneratorError(f"prefix {prefix!r} cannot name a package for {lang}; give one such as {prefix}_lanes")
        if options.syntaxes != ("gas",):
            raise GeneratorError(f"{lang} has its own assembler, so it cannot go with --syntax {options.syntaxes[0]}")
        if not options.fallback and not self.reports_errors:
            raise GeneratorError(f"--no-fallback cannot go with {lang}, where a verdict has no room for an error")
        if kernels_only:
            raise GeneratorError(f"{lang} needs the runtime, which --kernels-only and --prime leave out; give --lang c")
        for name in operations:
            if name not in self.stems:
                raise GeneratorError(f"{lang} has no functions for --ops {name}; give any of {', '.join(self.stems)}")

    def sources(self, operations: Collection[str], architectures: Collection[str]) -> list[str]:
        """The names of the runtime's files. Go has two more for each architecture that has assembly."""
        stems = {stem for words in (self.common, *map(self.stems.__getitem__, operations)) for stem in words.split()}
        detection = [f"cpu_{each}{suffix}" for each in architectures for suffix in (".go", ".s") if self.name == "go"]
        return sorted([*(stem + self.suffix for stem in stems), *detection])


def check_module(module: str | None, language: Language) -> None:
    if module is not None and language.name != "go":
        raise GeneratorError("--module names a Go module, so it needs --lang go")
    if module is not None and not _MODULE_PATH.fullmatch(module):
        raise GeneratorError(f"{module!r} is no path of a module; give one such as example.org/lanes, or {NO_MODULE}")


_RUST = Language(
    "rust",
    ".rs",
    ("Cargo.toml", "rustfmt.toml", "lib.rs", "self_test.rs"),
    "cpu error kernels",
    {
        "verify": "batch hash keys variant verify",
        "known": "buffer known",
        "combined": "buffer chunk combined",
        "dsm": "dsm",
        "sign": "hash keys secret sign variant",
        "x25519": "secret x25519",
        **_VARIANTS,
        "points": "buffer desk edwards25519 group hash scalars secret",
        "ristretto255": "buffer desk group ristretto255 scalars secret",
    },
    _RUST_NAMES,
)
_GO = Language(
    "go",
    ".go",
    ("go.mod", "self_test.go"),
    "kernels package workspace",
    {
        "verify": "batch hash variant verify",
        "known": "known",
        "combined": "combined",
        "dsm": "dsm",
        "sign": "hash secret sign variant",
        "x25519": "secret x25519",
        **_VARIANTS,
        "points": "edwards25519 group hash scalars secret",
        "ristretto255": "group ristretto255 scalars secret",
    },
    _GO_NAMES,
    reports_errors=False,
)
LANGUAGES = {each.name: each for each in (Language("c"), _RUST, _GO)}
