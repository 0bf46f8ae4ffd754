"""What follows for a client when the runtime is left out of a run."""

from collections.abc import Collection, Iterator

from .manifest import Manifest
from .report import RUNTIME, Report
from .theorem.sets import CALLED_BY_NAME, SETS_FOR_OPERATION

_RUNTIME = "whether the {} runtime keeps to its memory, and calls the kernels as their contracts say, is not checked"
_VERIFYING = SETS_FOR_OPERATION["verify"]
# Each applies to a folder that has any of these sets of kernels.
_CONSEQUENCES = {
    "how messages are padded and fed to the hash is not checked": ("hash",),
    "whether each item gets the verdict that the kernels gave it under its rule is not checked": _VERIFYING,
    "how combined verification draws its coefficients is not checked": ("combined",),
    "how nonces are made is not checked": ("sign",),
    "how a key exchange prepares its scalar, and treats a weak key, is not checked": ("ladder", "ecdh"),
    "whether the {} runtime takes constant time, and wipes secrets, is not checked": ("secret",),
}


def _consequences(sets: Collection[str], language: str) -> Iterator[str]:
    if set(sets).difference(CALLED_BY_NAME):
        yield _RUNTIME.format(language) + "; --runtime checks that for small calls on Ed25519" * (language == "C")
    if language == "Go" and {"sign", "ladder"}.intersection(sets):
        yield "Go's standard library, by which the fallback signs and exchanges keys, is not checked"
    yield from (says.format(language) for says, needs in _CONSEQUENCES.items() if set(needs).intersection(sets))


def leave_out_runtime(manifest: Manifest, report: Report) -> None:
    for consequence in _consequences(manifest.options.sets, manifest.options.language.title()):
        report.leave_out(RUNTIME, RUNTIME, consequence)


def leave_out_recorded(report: Report) -> None:
    """For the files that were only compared with bundle.json."""
    rewritten = "an edit to an unproved file is not noticed if bundle.json was edited to match"
    report.leave_out(RUNTIME, RUNTIME, f"{rewritten}; `edlanes bundle --check --out DIR` notices it")
