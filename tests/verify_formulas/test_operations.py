"""Edits of an operation that the audit must reject, in assembly and in C. Only the edited kernel is proved."""

import re
from collections import defaultdict

import pytest

from edlanes.verify_formulas.assembly import AssemblyAudit
from edlanes.verify_formulas.errors import ProofError
from edlanes.verify_formulas.files_in_c import described_sources
from edlanes.verify_formulas.folder import read_inputs
from edlanes.verify_formulas.machine.assemble import assemble
from edlanes.verify_formulas.manifest import read_manifest
from edlanes.verify_formulas.report import Report

from ..gen.bundle.support import made
from .exports import edited_audit, prove, prove_edited, substituted

ELSEWHERE, NOT_COUNTED = "something else in place of", "depends on more than a count"
UNKNOWN_POINTER, OUTSIDE = "through a pointer that could be anything", "may reach outside|pointer outside its object"
SHORT_REPORT = "does not return the end of its stack"
ADD, SIGN, INVERT, ADMIT, CHECK = "add_scalars", "sign_pack", "invert_scalars", "admit_items", "check_scalars"


@pytest.fixture(scope="module")
def proved_primitives():
    """By the backend. An edit of an operation's own code leaves these proofs as they are."""
    return defaultdict(dict)


@pytest.fixture
def faults(tmp_path, proved_primitives):
    def of(backend, kernel, *edits):
        """An edit is a pattern and its replacement, after the name of its routine if that is not the kernel's."""
        edits = [each if len(each) == 3 else (kernel, *each) for each in edits]
        try:
            audit = edited_audit(tmp_path, backend, kernel, edits)
        except ProofError as error:
            return str(error)
        if all(routine in (kernel, "entry") for routine, *_ in edits):
            audit._primitives = proved_primitives[backend]
        return "\n".join(each.detail for each in audit.run_on("file", [kernel]).failures())

    return of


def before_call(primitive, code):
    """The code goes before the instructions that set the call's arguments."""
    return CALL(primitive), rf"\t{code}\n\g<0>"


def after_call(primitive, code):
    return rf"\tcall \w+_{primitive}\b.*\n", rf"\g<0>\t{code}\n"


def counting(change):
    return r"\tmov \.L_packs\(%rsp\),%rax\n", rf"\g<0>\t{change}\n"


CALL = r"((?:\t(?:mov|lea) .*,%r(?:di|si|dx|cx)\n)+\tcall \w+_{}\b.*\n)".format
IN_ASSEMBLY = {
    "a short stride": (ADD, ELSEWHERE, (r"\$128,\.L_b", "$96,.L_b")),
    "a long stride": (ADD, OUTSIDE, (r"\$128,\.L_b", "$160,.L_b")),
    "no stride": (ADD, ELSEWHERE, (r"\taddq \$128,\.L_a.*", "")),
    "a stride that is right only once": (
        ADD,
        "does not move its pointers on alike|could be anything",
        counting("mov .L_b(%rsp),%rcx; add $128,%rcx; mov %rcx,40(%rsp)"),
        (r"addq \$128,\.L_b\(%rsp\)", "mov 40(%rsp),%rcx; mov %rcx,.L_b(%rsp)"),
    ),
    "a round short": (ADD, NOT_COUNTED, counting("dec %rax")),
    "a round long": (ADD, NOT_COUNTED, counting("inc %rax")),
    "half of the count": (ADD, NOT_COUNTED, counting("mov %eax,%eax")),
    "every other round": (ADD, "rounds are not those", (r"\tjmp ", r"\tdecq .L_rounds_left0(%rsp)\n\g<0>")),
    "one round only": (ADD, "where its plan has a loop", (r"\tjz ", "\tjmp ")),
    "a fixed count": (ADD, OUTSIDE, counting("mov $2,%eax")),
    "a test of the sign": (ADD, NOT_COUNTED, (r"\tjz ", "\tjs ")),
    "the opposite test": (ADD, "a loop returns", (r"\tjz ", "\tjnz ")),
    "a call between rounds": (ADD, "more than move on", (CALL("scalar_sum") + r"(.*\n.*\n)", r"\1\2\1")),
    "swapped inputs": (SIGN, ELSEWHERE, (r"_keys(\(%rsp\),%rdx\n\tmov \.L)_nonces", r"_nonces\1_keys")),
    "an input for an output": (ADD, "may write to b", (r"\.L_a(\(%rsp\),%rdi)", r".L_b\1")),
    "a missing call": (INVERT, "where its plan has a call of make_invertible", (CALL("make_invertible"), "")),
    "a repeated call": (SIGN, "where its plan has nothing more", (CALL("respond"), r"\1\1")),
    "reordered calls": (SIGN, "where its plan has", (CALL("reduce_digests") + CALL("respond"), r"\2\1")),
    "another primitive": (ADD, "which is not in its plan", ("_scalar_sum", "_scalar_difference")),
    "a short power": (INVERT, f"{ELSEWHERE}|where its plan has", (r"movq \$128,", "movq $127,")),
    "forwards from the end": (INVERT, OUTSIDE, (r"\$-128,", "$128,"), (r"\$-128,", "$128,")),
    "forwards from the start": (
        INVERT,
        f"{ELSEWHERE} earlier",
        (r"\tmov %rsi,\.L_scalars", r"\tmov %rsi,%r14; mov %rdx,%r15\n\g<0>"),
        (r"(?s)(.*)(\tmov \.L_packs\()", r"\1\tmov %r14,.L_scalars(%rsp); mov %r15,.L_earlier(%rsp)\n\2"),
        (r"\$-128,", "$128,"),
        (r"\$-128,", "$128,"),
        ("entry", r"\tcall .*", r"\tsub $48,%rsp; push %r14; push %r15\n\g<0>\n\tpop %r15; pop %r14; add $48,%rsp"),
    ),
    "temporaries in one place": (INVERT, "one overlaps product", (r"\.L_product, 128", ".L_product, 0")),
    "temporaries that overlap": (INVERT, "one overlaps product", (r"\.L_product, 128", ".L_product, 96")),
    "a temporary over a pointer": (SIGN, "could be anything", (r"\.L_h, 0", ".L_h, 8")),
    "a temporary below the frame": (SIGN, "below the stack pointer", (r"\.L_h, 0", ".L_h, -128")),
    "a temporary above the frame": (SIGN, "above a frame", (r"\.L_h, 0", ".L_h, 160")),
    "a store into a temporary": (SIGN, "h overlaps what it writes", before_call("respond", "movq $0,.L_h+120(%rsp)")),
    "a store into one between rounds": (
        INVERT,
        "product overlaps what it writes",
        (r"\taddq \$32,", r"\tvmovdqu %ymm0,.L_product(%rsp)\n\g<0>"),
    ),
    "a frame that is given up": (SIGN, "gives up its frame", before_call("respond", "add $64,%rsp; sub $64,%rsp")),
    "a branch on a temporary": (SIGN, NOT_COUNTED, before_call("respond", "cmpq $0,.L_h(%rsp); jz 1f; nop; 1:")),
    "a branch on a register": (SIGN, NOT_COUNTED, after_call("respond", "vptest %ymm0,%ymm0; jz 1f; nop; 1:")),
    "a branch on the flags": (SIGN, NOT_COUNTED, after_call("respond", "jz 1f; nop; 1:")),
    "an address from a temporary": (
        SIGN,
        UNKNOWN_POINTER,
        after_call("respond", "mov .L_h(%rsp),%eax; and $8,%eax; mov (%rsp,%rax),%rax"),
    ),
    "a prefetch": (SIGN, "prefetches", after_call("respond", "mov .L_h(%rsp),%rax; prefetcht0 (%rax)")),
    "a division": (SIGN, "variable-time", after_call("respond", "vdivpd .L_h(%rsp),%ymm0,%ymm0")),
    "a secret for a primitive to prefetch": (
        SIGN,
        "a secret reaches an address",
        before_call("respond", "mov .L_h(%rsp),%r9"),
        ("respond", r"\t\.cfi_startproc\n", r"\g<0>\tprefetcht0 (%r9)\n"),
    ),
    "a read of a parameter": (SIGN, UNKNOWN_POINTER, before_call("respond", "mov .L_keys(%rsp),%rax; mov (%rax),%rax")),
    "a write to one": (SIGN, UNKNOWN_POINTER, after_call("respond", "mov .L_signatures(%rsp),%rax; movq $0,(%rax)")),
    "a pointer past its column": (SIGN, OUTSIDE, before_call("respond", "addq $8,.L_keys(%rsp)")),
    "a pointer before it": (ADD, OUTSIDE, counting("subq $128,.L_b(%rsp)")),
    "another part of a column": (ADMIT, ELSEWHERE, counting("subq $32,.L_keys(%rsp)")),
    "a register that is not saved": (SIGN, "does not preserve r15", after_call("respond", "xor %r15d,%r15d")),
    "a short report": (SIGN, SHORT_REPORT, ("entry", r"bottom\(%rsp\)", "bottom+8(%rsp)")),
    "a report without the primitives": (CHECK, SHORT_REPORT, ("entry", r"\.L_stack_bottom\(%rsp\)", "-32(%rsp)")),
    "a report that is raised by an offset": (
        SIGN,
        SHORT_REPORT,
        ("entry", r"\tlea \.L_stack_bottom.*", r"\g<0>\n\tpush %rax; movq $2048,(%rsp); jmp 1f\n1:\tRAISE"),
        ("entry", "RAISE", "mov (%rsp),%ecx; add %rcx,%rax"),
    ),
    "a wrong rule": (ADMIT, "apply_rules, block", ("apply_rules", r"vpcmpgtq 192\(", "vpcmpgtq 224(")),
    "a wrong bound": (CHECK, "whether it is below l", ("check_range", "from_bit_64", "from_bit_96")),
    "a scalar out of range that stays": (CHECK, "the scalar, or else 0", ("check_range", "vpmuludq", "vpor")),
    "a wrong inverse that is kept": (
        "accept_inverse",
        "product is not what the contract says",
        (r"\.L_test(\(%rsp\),%rcx)", r".L_proposal\1"),
    ),
}


def line_of(primitive):
    return rf"(\t.*_{primitive}\(.*\n)"


def before_line(primitive, code):
    return line_of(primitive), rf"\t{code}\n\1"


IN_C = {
    "a short stride": (ADD, ELSEWHERE, (r"b \+= 32", "b += 24")),
    "a long stride": (ADD, OUTSIDE, (r"b \+= 32", "b += 40")),
    "a round short": (ADD, "another test of a count", before_line("scalar_sum", "if (!--rounds_left0) break;")),
    "a round long": (ADD, "where its plan has", (r"(?s)(\tfor [^\n]*\n)([^\n]*\n)", r"\2\1\2")),
    "every other round": (ADD, "another test of a count", (r"\t\ta \+=", r"if (!--rounds_left0) break;\g<0>")),
    "a fixed count": (ADD, OUTSIDE, ("= packs;;", "= 2;;")),
    "swapped inputs": (SIGN, ELSEWHERE, ("keys, nonces", "nonces, keys")),
    "an input for an output": (ADD, "may write to b", (r"\(a, a, b\)", "((unsigned char *)b, a, b)")),
    "a missing call": (INVERT, "where its plan has a call of make_invertible", (line_of("make_invertible"), "")),
    "reordered calls": (SIGN, "where its plan has", (line_of("reduce_digests") + line_of("respond"), r"\2\1")),
    "forwards from the start": (
        INVERT,
        f"{ELSEWHERE} earlier",
        before_line("scalar_one", "unsigned char *first = scalars; unsigned char *kept = earlier;"),
        (r"(?s)(.*= packs;;.*?)\(earlier, earlier,(.*?), scalars\)", r"\1(kept, kept,\2, first)"),
        (r"\(scalars, earlier\)", "(first, kept)"),
        (r"scalars \+= -32;\s*earlier \+= -32;", "first += 32; kept += 32;"),
    ),
    "temporaries that overlap": (INVERT, "one overlaps product", ("at_product = 32", "at_product = 24")),
    "a temporary outside the frame": (SIGN, "not its own", ("at_h = 0", "at_h = 8")),
    "a store into a temporary": (SIGN, "h overlaps what it writes", before_line("respond", "store(frame + 24, 0);")),
    "a branch on a temporary": (SIGN, "reads offset 0 of the frame", before_line("respond", "if (load(frame)) { }")),
    "a branch on a parameter": (SIGN, UNKNOWN_POINTER, before_line("respond", "if (load_little(keys)) { }")),
    "an early way out": (ADD, UNKNOWN_POINTER, (r"--rounds_left0\)", "--rounds_left0 || !load_little(b))")),
    "a write to a parameter": (SIGN, UNKNOWN_POINTER, before_line("respond", "store_little(signatures, 0);")),
    "an unused pointer past its column": (ADD, OUTSIDE, before_line("scalar_sum", "unsigned char *next = a + 40;")),
    "a step back after the last round": (
        INVERT,
        OUTSIDE,
        (r"(\t\tif .*\n)(\t\tscalars \+= -32;\n)", r"\2\1"),
    ),
    "a call that is left out of the report": (
        SIGN,
        "left out of its report",
        (r"stack_low = stack_lower\(stack_low, (.*_respond\(.*\))\);", r"\1;"),
    ),
    "a wrong rule": (ADMIT, "apply_rules, block", ("apply_rules", r"findings \+ 48", "findings + 56")),
    "a wrong bound": (CHECK, "whether it is below l", ("check_range", "0xa30a2c13", "0xa30a2c12")),
    "a wrong inverse that is kept": (
        "accept_inverse",
        "product is not what the contract says",
        (r"(at_proposal, frame \+ at)_test", r"\1_proposal"),
    ),
    "a proposal that is left uninitialised": (
        "propose_inverse",
        "returns offset 8 of out",
        (r"store_little\(out \+ 8,.*", ""),
    ),
}
HARMFUL = {"avx2": IN_ASSEMBLY, "portable64": IN_C}


@pytest.mark.parametrize(("backend", "name"), [(backend, name) for backend, each in HARMFUL.items() for name in each])
def test_a_harmful_edit_is_rejected(faults, backend, name):
    kernel, complaint, *edits = HARMFUL[backend][name]
    assert re.search(complaint, faults(backend, kernel, *edits))


@pytest.mark.parametrize("backend", HARMFUL)
@pytest.mark.parametrize("kernel", [ADD, SIGN, INVERT, ADMIT, CHECK])
def test_the_unedited_kernels_pass(faults, backend, kernel):
    assert not faults(backend, kernel)


@pytest.mark.parametrize(
    ("backend", "kernel", "edit"),
    [
        ("avx2", ADD, (r"subq \$1,", "decq ")),
        ("avx2", ADD, (r"(\tsubq .*\n)\tjz .*\n(.*\n.*\n)\tjmp ", r"\2\1\tjnz ")),
        ("avx2", INVERT, (r"\.L_one, 0\n(.*)\.L_product, 128", r".L_one, 128\n\1.L_product, 0")),
        ("portable64", ADD, (r"(\t\tif .*\n)(.*\n.*\n)", r"\2\1")),
    ],
)
def test_an_edit_that_keeps_the_meaning_is_proved(faults, backend, kernel, edit):
    assert not faults(backend, kernel, edit)


def test_a_wrong_rule_is_rejected_even_if_the_manifest_claims_it(tmp_path):
    def cofactored(claims, _):
        for claim in (each for each in claims if "neutral" in each["in"]):
            claim["in"]["neutral"] = next(each["in"]["small"] for each in claims if "small" in each["in"])

    with pytest.raises(ProofError, match="strict is not what the contract says"):
        prove_edited(tmp_path, "avx2", "apply_rules", "apply_rules", (r"vpcmpgtq 192\(", "vpcmpgtq 224("), cofactored)


@pytest.fixture(scope="module")
def on_windows(tmp_path_factory):
    """Proves a kernel with six parameters, after an edit of its entry. Win64 passes the last two on the stack."""
    folder, kernel, primitives = tmp_path_factory.mktemp("bundle"), "differences_separate", {}
    options = "--small", "--ops=dsm", "--backend=avx2", "--no-fallback", "--format=coff"
    manifest = read_manifest(made(folder, *options))
    (source,), inputs = described_sources(manifest), read_inputs(manifest, Report())
    head, label, rest = source.path.read_text().partition(f"\nedlanes_ed25519_avx2_{kernel}:")
    entry, end, tail = rest.partition("\tret\n")

    def edited(*edit):
        source.path.write_text(head + label + (substituted(entry, *edit) if edit else entry) + end + tail)
        audit = AssemblyAudit(manifest, source, assemble(source.path, "coff"), *inputs)
        audit._primitives = primitives
        return prove(audit, kernel)

    return edited


def test_arguments_on_the_stack_of_win64_are_followed(on_windows):
    assert on_windows().whole


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        (r"\.L_h\(", ".L_packs(", "could be anything"),
        (r"\.L_h\(", ".L_h-8(", "could be anything"),
        (r"\.L_packs\(", ".L_h(", NOT_COUNTED),
        (r"\.L_packs\(", ".L_packs+8(", "above a frame"),
        (r"\(%rbp\),%r9", "(%rbp),%r9d", NOT_COUNTED),
        (r"\tv?mov\w+ \S+,%xmm9\n", "", "does not preserve xmm9"),
    ],
)
def test_a_wrong_use_of_the_stack_of_win64_is_rejected(on_windows, old, new, complaint):
    with pytest.raises(ProofError, match=complaint):
        on_windows(old, new)
