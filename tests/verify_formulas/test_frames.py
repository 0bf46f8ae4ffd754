"""Each routine keeps to its frame and probes its pages, in a kernel and in a primitive with no proved result."""

import re

import pytest

from edlanes.verify_formulas.assembly import AssemblyAudit
from edlanes.verify_formulas.errors import ProofError
from edlanes.verify_formulas.files_in_c import described_sources
from edlanes.verify_formulas.folder import read_inputs
from edlanes.verify_formulas.machine.assemble import assemble
from edlanes.verify_formulas.manifest import read_manifest
from edlanes.verify_formulas.proofs.contracts import Start, prove_routine
from edlanes.verify_formulas.report import Report

from ..gen.bundle.support import made
from .exports import prove_edited

EXPORT = "edlanes_p1305_avx2_invert"
FORMATS = ("elf", "coff", "macho")
CALL = r"\tcall _?edlanes_avx2_invert\b.*\n"


@pytest.fixture(scope="module")
def bundle(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bundle")
    options = "--prime=2^130-5", "--backend=avx2", *(f"--format={each}" for each in FORMATS)
    manifest = read_manifest(made(folder, *options))
    return manifest, read_inputs(manifest, Report())


def added(routine, callee=""):
    return f"{routine}\njmp 8f\n7: {callee}\nret\n8:\n"


@pytest.fixture
def walk(bundle, tmp_path):
    """Puts lines before the entry's call, at the start of the routine that it calls, and in a routine below that."""
    manifest, inputs = bundle

    def edited(entry="", routine="", callee="", object_format="elf"):
        (source,) = (each for each in described_sources(manifest) if each.object_format == object_format)
        text = source.path.read_text()
        start = re.search(rf"(?m)^_?{EXPORT}:", text).start()
        head, tail = text[:start], text[start:]
        text = head + re.sub(CALL, lambda call: f"{entry}\n{call[0]}", tail, count=1)
        text = re.sub(r"(?m)^_?edlanes_avx2_invert:\n", lambda label: label[0] + added(routine, callee), text)
        path = tmp_path / source.path.name
        path.write_text(text)
        audit = AssemblyAudit(manifest, source._replace(path=path), assemble(path, object_format), *inputs)
        call, *_ = prove_routine(audit.unit, Start(audit.binary.exports[EXPORT]), audit.contracts()[EXPORT])
        return call.walk.stack_use()

    return edited


def with_frame(size, lines):
    return f"sub ${size},%rsp; {lines}; add ${size},%rsp"


PASSES_ITS_FRAME = with_frame(56, "mov %rsp,%rax; call 7f")
BELOW, ABOVE, GUARD = "below the stack pointer", "above a frame", "guard page"
HARMFUL = {
    "the red zone": ({"routine": "mov %rax,-8(%rsp)"}, BELOW),
    "a read below": ({"routine": "vmovdqu -16(%rsp),%ymm0"}, BELOW),
    "below by another register": ({"routine": "lea -64(%rsp),%rax; 1: mov %rcx,(%rax)"}, BELOW),
    "before the frame is made": ({"routine": "mov %rax,-64(%rsp); " + with_frame(64, "nop")}, BELOW),
    "after the frame is gone": ({"routine": with_frame(64, "nop") + "; mov -64(%rsp),%rax"}, BELOW),
    "a frame that is given up for a moment": (
        {"routine": "push %rdi; add $8,%rsp; sub $8,%rsp; pop %rdi"},
        "could be anything",
    ),
    "below in the entry": ({"entry": "mov %rax,-8(%rsp)"}, BELOW),
    "its return address, put back": ({"routine": "mov (%rsp),%rax; mov %rcx,(%rsp); mov %rax,(%rsp)"}, ABOVE),
    "its return address, popped": ({"routine": "pop %rax; push %rax"}, f"{ABOVE}|out of its frame"),
    "the caller's frame": ({"routine": PASSES_ITS_FRAME, "callee": "mov %rcx,16(%rsp)"}, ABOVE),
    "the caller's frame, in steps": (
        {"routine": PASSES_ITS_FRAME, "callee": "mov %rsp,%rax; 1: add $16,%rax; 2: mov %rcx,(%rax)"},
        ABOVE,
    ),
    "past an argument's frame": ({"routine": PASSES_ITS_FRAME, "callee": "mov 56(%rax),%rcx"}, ABOVE),
    "under an argument's frame": ({"routine": PASSES_ITS_FRAME, "callee": "mov -8(%rax),%rcx"}, "below the caller's"),
    "a frame that has ended": (
        {"routine": with_frame(56, "call 7f; mov 16(%rax),%rcx"), "callee": "mov %rsp,%rax"},
        "has returned",
    ),
    "a saved register": ({"routine": "mov (%rbp),%rax; mov %rcx,(%rbp); mov %rax,(%rbp)"}, "the export saved"),
    "the entry's return address": ({"routine": "mov 8(%rbp),%rax"}, ABOVE),
    "a stack pointer above the frame": ({"routine": with_frame(-8, "nop")}, "out of its frame"),
    "a stack pointer over the saved registers": ({"entry": with_frame(-8, "nop")}, "out of its frame"),
    "two pages at once": ({"routine": with_frame(8192, "mov %eax,(%rsp)")}, GUARD),
    "two pages untouched": ({"routine": with_frame(4096, with_frame(4096, "mov %eax,(%rsp)"))}, GUARD),
    "a prefetch for a probe": ({"routine": with_frame(4096, "prefetcht0 (%rsp); " + with_frame(64, "nop"))}, GUARD),
    "a probe at the top": ({"routine": with_frame(4096, "mov %eax,4088(%rsp); " + with_frame(64, "nop"))}, GUARD),
    "a call from an untouched page": ({"routine": with_frame(4096, "call 7f")}, GUARD),
    "a probe on one path": (
        {"routine": with_frame(4096, "vptest %ymm0,%ymm0; jz 1f; mov %eax,(%rsp); 1: " + with_frame(64, "nop"))},
        GUARD,
    ),
}


@pytest.mark.parametrize("name", HARMFUL)
def test_a_routine_may_not_leave_its_frame(walk, name):
    edits, complaint = HARMFUL[name]
    with pytest.raises(ProofError, match=f"avx2_invert.*({complaint})"):
        walk(**edits)


@pytest.mark.parametrize("name", [name for name, (edits, _) in HARMFUL.items() if "entry" not in edits])
def test_nor_may_a_primitive(tmp_path, name):
    """It knows nothing of the entry, so rbp leads nowhere."""
    edits, complaint = HARMFUL[name]
    complaint = "could be anything" if "%rbp" in edits["routine"] else complaint
    with pytest.raises(ProofError, match=f"split: .*({complaint})"):
        prove_edited(tmp_path, "avx2", "split", "split", ("^", "\n" + added(**edits)))


@pytest.mark.parametrize("object_format", FORMATS)
def test_every_format_is_held_to_it(walk, object_format):
    harmless = (
        "push %rax; pop %rax; push %rcx; pop %rcx",
        with_frame(4096, "mov (%rsp),%eax; " + with_frame(4096, "mov %eax,(%rsp)")),
        PASSES_ITS_FRAME,
    )
    assert walk(routine="; ".join(harmless), callee="mov %rcx,48(%rax)", object_format=object_format) > 8192
    with pytest.raises(ProofError, match=BELOW):
        walk(routine="mov %rax,-8(%rsp)", object_format=object_format)
