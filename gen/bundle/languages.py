"""What `--lang` can pick. A package is the same flat folder of C and assembly, with a wrapper beside it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from ..._rules import ALLOWED, RULES, Allows, Rule
from ..errors import GeneratorError
from ..pipeline.options import Options
from ..printers.templates import render
from ..x86.formats import FORMATS

_RUST_NAMES = (
    "abstract alloc as async await become box break build cc const continue core crate deps do dyn ed25519 else enum "
    "examples extern false final fn for gen if impl in incremental let loop macro match mod move mut override priv "
    "proc_macro pub ref return self signature static std struct super test trait true try type typeof unsafe unsized "
    "use virtual where while yield zeroize"
)
_GO_NAMES = (
    "all archive break bufio builtin bytes case chan cmd cmp compress const container context continue crypto database "
    "debug default defer documentation else embed encoding errors expvar fallthrough flag fmt for func go goto hash "
    "html if image import index init interface internal iter log main map maps mime net os package path plugin range "
    "reflect regexp return runtime select slices sort std strconv struct structs switch sync syscall testing text tool "
    "type unicode unique unsafe var vendor weak work"
)
_GO_ALLOWS = {
    Allows.NON_CANONICAL_KEY: "nonCanonicalKey",
    Allows.NON_CANONICAL_R: "nonCanonicalR",
    Allows.SMALL_KEY: "smallKey",
    Allows.SMALL_R: "smallR",
    Allows.COFACTOR: "cofactor",
}


@dataclass(frozen=True)
class Language:
    """Each file has a template in templates/NAME/."""

    name: str
    common: tuple[str, ...] = ()
    wrappers: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # the files of each operation
    taken_names: str = ""  # keywords, and packages that the wrapper or the toolchain has already
    taken_first_words: tuple[str, ...] = ()  # that the toolchain reads as its own syntax at the start of a C name
    reports_errors: bool = True  # whether every function can say that the CPU has no backend
    values: Mapping[str, object] = field(default_factory=dict)  # that only its own templates need

    @property
    def default_operations(self) -> list[str]:
        return ["verify", "sign"] if self.wrappers else []

    @property
    def default_formats(self) -> list[str]:
        """A package's users pick the platform."""
        return list(FORMATS) if self.wrappers else ["elf"]

    def check(self, options: Options, operations: Collection[str], *, kernels_only: bool) -> None:
        if not self.wrappers:
            return
        lang, prefix = f"--lang {self.name}", options.prefix
        if prefix in self.taken_names.split():
            raise GeneratorError(f"prefix {prefix!r} cannot name a package for {lang}; give one such as {prefix}_lanes")
        first_word = prefix.partition("_")[0]
        if first_word in self.taken_first_words:
            raise GeneratorError(
                f"{lang} reads a C name that starts with {first_word}_ as its own syntax; "
                f"give a prefix such as lanes_{prefix}"
            )
        if options.syntaxes != ("gas",):
            raise GeneratorError(f"{lang} assembles with the C compiler, so it needs --syntax gas")
        if not options.fallback and not self.reports_errors:
            raise GeneratorError(f"--no-fallback cannot go with {lang}, where a verdict has no room for an error")
        if kernels_only:
            raise GeneratorError(f"{lang} wraps the runtime, which --kernels-only and --prime leave out; give --lang c")
        for name in operations:
            if name not in self.wrappers:
                raise GeneratorError(f"{lang} has no wrapper for --ops {name}; give any of {', '.join(self.wrappers)}")

    def files(self, operations: Collection[str], values: Mapping[str, object]) -> dict[str, str]:
        own = sorted({name for operation in operations for name in self.wrappers.get(operation, ())})
        values = {**values, **self.values, "ops": operations, "wrappers": own}
        return {name: render(f"{self.name}/{name}", **values) for name in (*self.common, *own)}


def _go(stem: str) -> tuple[str, ...]:
    """The interface, its two implementations and its tests."""
    return tuple(f"{stem}{part}.go" for part in ("", "_cgo", "_pure", "_test"))


def _go_allowance(rule: Rule) -> str:
    return ", ".join(f"{name}: true" for flag, name in _GO_ALLOWS.items() if flag in ALLOWED[rule])


_RUST = Language(
    "rust",
    ("Cargo.toml", "build.rs", "lib.rs", "tests.rs"),
    {
        "verify": ("keys.rs", "verify.rs"),
        "known": ("known.rs",),
        "combined": (),
        "dsm": ("dsm.rs",),
        "sign": ("keys.rs", "secret.rs", "sign.rs"),
        "x25519": ("x25519.rs",),
        "digests": (),
        "verify-variants": ("variant.rs", "stream.rs"),
        "sign-variants": ("variant.rs",),
    },
    _RUST_NAMES,
)
_GO = Language(
    "go",
    ("go.mod", "go.sum", "package.go", "package_cgo.go", "package_pure.go", "package_cgo_test.go"),
    {
        "verify": (*_go("verify"), "messages_test.go"),
        "known": (),
        "combined": (),
        "dsm": _go("dsm"),
        "sign": (*_go("sign"), "messages_test.go"),
        "x25519": _go("x25519"),
        "digests": (),
        "verify-variants": ("stream.go",),
        "sign-variants": (),
    },
    _GO_NAMES,
    taken_first_words=("enum", "sizeof", "struct", "union"),
    reports_errors=False,
    values={"allowances": {rule: _go_allowance(rule) for rule in RULES}},
)
LANGUAGES = {each.name: each for each in (Language("c"), _RUST, _GO)}
