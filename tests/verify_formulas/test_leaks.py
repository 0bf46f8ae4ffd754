"""The audit of constant time passes the real kernels, and catches each kind of leak that is planted in them."""

import re

import pytest

from edlanes.verify_formulas.assembly import AssemblyAudit, Source
from edlanes.verify_formulas.folder import read_inputs
from edlanes.verify_formulas.machine.assemble import assemble
from edlanes.verify_formulas.manifest import read_manifest
from edlanes.verify_formulas.report import Report
from edlanes.verify_formulas.secrecy.contracts import CONSTANT_TIME, WIPE

from ..harness.paths import GENERATED, ROOT

COMB = {"start_point", "start_ladder_key", "comb_point"}


@pytest.fixture(scope="module")
def audit(tmp_path_factory):
    """Gives a function from a backend, and a change to its source, to the result for each kernel and primitive.

    An operation gets its result only once it is proved, so test_operations.py has those.
    """
    manifest, folder = read_manifest(GENERATED), tmp_path_factory.mktemp("leaks")
    formulas, tables = read_inputs(manifest, Report())

    def results(backend, change=str):
        path, report = folder / f"edlanes_{backend}.S", Report()
        path.write_text(change((GENERATED / path.name).read_text()))
        subject = AssemblyAudit(manifest, Source(path, backend, "elf"), assemble(path), formulas, tables)
        subject.check_secrecy(lambda *claim: report.check(path.name, *claim))
        return [
            {entry.subject.partition(f"_{backend}_")[2]: entry.detail for entry in entries}
            for entries in (report.claims, report.failures())
        ]

    return results


def planted(routine, code):
    """Puts the code before the routine's return."""

    def change(text):
        at = text.index("\tret\n", text.index(f"\n{routine}:\n"))
        return f"{text[:at]}{code}\n{text[at:]}"

    return change


@pytest.mark.parametrize("backend", ["avx2", "avx512", "avxifma", "ifma"])
def test_the_kernels_pass(audit, backend):
    checked, failures = audit(backend)
    assert not failures
    assert checked.keys() >= {*COMB, "start_ladder", "hash_blocks", "reduce_digests", "respond", "wipe_registers"}
    assert int(checked["start_ladder"].split()[0]) > 255 * 500, "every step of the ladder is followed"


def test_a_kernel_must_return_the_end_of_its_stack(audit):
    def shortened(text):
        at = text.index("\nedlanes_ed25519_avx2_hash_blocks:\n")
        return text[:at] + text[at:].replace("stack_bottom(%rsp),%rax", "stack_bottom+64(%rsp),%rax", 1)

    _, failures = audit("avx2", shortened)
    assert failures == {"hash_blocks": "it does not return the end of its stack, so a wipe falls short"}


def test_other_spellings_of_the_same_bit_operations_pass(audit):
    def respelled(text):
        assert all(name in text for name in ("vpand ", "vpxor ", "vmovdqu "))
        return text.replace("vpand ", "vandps ").replace("vpxor ", "vxorpd ").replace("vmovdqu ", "vmovupd ")

    checked, failures = audit("avx2", respelled)
    assert "wipe_registers" in checked
    assert not failures


LEAKS = [
    ("vptest %ymm0, %ymm0; jz 1f; nop; 1:", "a secret reaches a branch"),
    ("vptestmq %zmm0, %zmm0, %k1; kortestw %k1, %k1; jz 1f; nop; 1:", "a secret reaches a branch"),
    ("mov -128(%rsp), %rax; test $1, %eax; jnz 1f; nop; 1:", "a secret reaches a branch"),
    ("vmovq %xmm0, %rax; jmp *%rax", "a branch, as its target"),
    ("vmovq %xmm0, (%rsp)", "a branch, as its return address"),
    ("vmovq %xmm0, %rax; and $96, %eax; vmovdqu (%rsp,%rax), %ymm0", "a secret reaches an address"),
    ("vmovq %xmm0, %rax; prefetcht0 (%rax)", "a secret reaches an address"),
    (
        "movq $0, -16(%rsp); vmovdqu %ymm0, -36(%rsp); mov -16(%rsp), %rax; mov (%rsp,%rax), %rax",
        "reaches an address",
    ),
    (
        "lea -64(%rsp), %rdx; jmp 1f; 1: movq $0, -64(%rsp); vmovq %xmm0, (%rdx); mov -64(%rsp), %rax",
        "through two pointers",
    ),
    ("vpgatherqq %ymm2, (%rsp,%ymm1,8), %ymm0", "a gather"),
    ("vpscatterqq %zmm0, (%rsp,%zmm1,8){%k1}", "a gather or a scatter"),
    ("vmovdqu64 (%rsp), %zmm0{%k1}", "a memory operand's mask"),
    ("vpmaskmovq (%rsp), %ymm1, %ymm0", "a memory operand's mask"),
    ("vdivpd %ymm0, %ymm1, %ymm2", "variable-time"),
    ("vmulpd %ymm0, %ymm1, %ymm2", "variable-time"),
    ("vmovq %xmm0, %rcx; div %rcx", "variable-time"),
    ("vmovq %xmm0, %rcx; rep stosb", "no model"),
]
# Each leak goes into a kernel or a primitive of its own, which no other one calls, so that one file holds them all.
KERNELS = [*CONSTANT_TIME["field"], "hash_blocks"]
PRIMITIVES = "respond reduce_entries read_entries write_results spread_entry check_range make_invertible scalar_one"
HOSTS = [*KERNELS, *PRIMITIVES.split()]


@pytest.fixture(scope="module")
def with_leaks(audit):
    def change(text):
        for (code, _), host in zip(LEAKS, HOSTS, strict=True):
            label = re.search(rf"\w+25519_ifma_{host}(?=:)", text)[0] if host in KERNELS else f"edlanes_ifma_{host}"
            text = planted(label, code)(text)
        return text

    return audit("ifma", change)[1]


@pytest.mark.parametrize(("code", "words"), LEAKS)
def test_a_planted_leak_is_caught(with_leaks, code, words):
    assert words in with_leaks[HOSTS[LEAKS.index((code, words))]]
    assert len(with_leaks) == len(LEAKS)


def test_a_leak_deep_in_a_loop_is_caught_and_located(audit):
    _, failures = audit("ifma", planted("edlanes_ifma_add_scanned_entry", LEAKS[0][0]))
    assert failures.keys() == COMB
    assert re.fullmatch(r"edlanes_ifma_add_scanned_entry: `je .*`: a secret reaches a branch", failures["start_point"])


def test_the_look_up_of_verification_is_caught(audit):
    _, failures = audit("avx2", lambda text: re.sub(r"(call \w+)_add_scanned_entry", r"\1_add_base_entry", text))
    assert failures.keys() == COMB
    assert "a secret reaches an address" in failures["start_point"]


def test_a_fixed_digit_is_public_only_while_it_is_constant(audit):
    def from_the_point(text):
        start = text.index("\nedlanes_ifma_join_quads:")
        return text[:start] + re.sub(r"vpbroadcastq \S+(,%zmm\d+)", r"vpbroadcastq (%rsp)\1", text[start:], count=1)

    _, failures = audit("ifma", from_the_point)
    assert failures.keys() == {f"{name}_alone" for name in COMB}
    assert "a secret reaches an address" in failures["start_point_alone"]


def test_every_kernel_that_the_runtime_gives_a_secret_is_checked():
    """A file may handle secrets if it includes a header for them, or hashes for one that does."""
    texts = {path: path.read_text() for path in ROOT.glob("runtime/*/*.[ch]")}
    includes = re.compile(r'#include "edlanes_(secret|multiply|sign|bulk)\.h"')
    sources = "".join(text for path, text in texts.items() if includes.search(text) or path.parent.name == "hash")
    called = set(re.findall(r"edlanes_call_(\w+)", sources))
    assert {"sign_pack", "ladder_multiples", "shared_points", "sum_secret_terms", "hash_blocks"} <= called
    # The wipe takes no arguments, and has a check of its own. The others serve only multiscalar_vartime.
    public = {WIPE, "make_straus_terms", "sum_straus_terms", "make_bucket_terms", "sum_bucket_terms", "fold_buckets"}
    assert called - public <= set(CONSTANT_TIME["curve"])


def test_a_register_left_unwiped_is_caught(audit):
    _, failures = audit("avx512", planted("edlanes_avx512_wipe_registers", "vmovdqu64 (%rsp), %zmm29"))
    assert failures == {"wipe_registers": "it leaves vector register 29 as it was"}
