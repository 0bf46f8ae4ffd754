"""The backends in C: the reader against a compiler, and edits that the audit must reject or accept."""

import random
import re
import struct
import subprocess
from dataclasses import replace

import pytest

from edlanes.verify_formulas.errors import ProofError
from edlanes.verify_formulas.machine.terms import CONCRETE, ONES, Address, Evaluator, entry
from edlanes.verify_formulas.printed.audit import COMPILER, audit_printed
from edlanes.verify_formulas.printed.prelude import HELPERS
from edlanes.verify_formulas.printed.routines import ARGUMENTS, Program
from edlanes.verify_formulas.report import Report, Status

from ..harness.paths import run
from .exports import MANIFEST, edited_audit, inputs, prove, substituted

HEAD = '#include <stddef.h>\n#include <string.h>\n#include "p_backends.h"\n' + "\n".join(HELPERS.values())


def small_file(body):
    return f"{HEAD}\nvoid p_f(unsigned char *out, const unsigned char *in) {{\n{body}\n}}\n"


def random_word(rng, depth):
    """Without parentheses where it can, so that precedence matters."""

    def word():
        return random_word(rng, depth - 1)

    if depth <= 0:
        loads = [f"{load}(in + {8 * rng.randrange(4)})" for load in ("load", "load_little")]
        return rng.choice([*loads, "a", "b", "a", "b", f"{rng.getrandbits(rng.choice([5, 64])):#x}ULL"])
    forms = [
        *[lambda: f"{word()} {rng.choice('+-*&|^')} {word()}"] * 5,
        lambda: f"({word()} {rng.choice(['<<', '>>'])} {rng.choice([rng.randrange(64), '64 - 9'])})",
        lambda: f"{rng.choice(['', '~', '(u64)', 'reversed', 'mask_of'])}({word()})",
        lambda: f"mul32({word()}, {word()})",
        lambda: f"(((a ^ b) & ({word()})) ^ {rng.choice('ab')})",
        lambda: f"(u64)((u128)a * ({word()}) + b * (u128)({word()}) + ({word()}) >> {rng.randrange(128)})",
    ]
    return rng.choice(forms)()


def test_expressions_mean_what_a_compiler_makes_of_them(tmp_path):
    rng, count = random.Random(1), 300
    stores = (f"{rng.choice(['store', 'store_little'])}(out + {8 * n}, {random_word(rng, 3)});" for n in range(count))
    text = small_file("u64 a = load(in);\nu64 b = load(in + 8);\n" + "\n".join(stores))
    main = (
        f"#include <stdio.h>\nint main(void) {{ unsigned char in[32], out[{8 * count}];"
        "while (fread(in, 32, 1, stdin)) p_f(out, in), fwrite(out, sizeof out, 1, stdout); }"
    )
    (tmp_path / "p_backends.h").write_text("#include <stdint.h>\n")
    (tmp_path / "f.c").write_text(text + main)
    run("cc", "-w", "-o", tmp_path / "f", tmp_path / "f.c")
    cases = [[rng.choice([rng.getrandbits(64), rng.getrandbits(64), ONES, 0]) for _ in range(4)] for _ in range(8)]
    data = b"".join(struct.pack("<4Q", *case) for case in cases)
    output = subprocess.run([tmp_path / "f"], input=data, capture_output=True, check=True).stdout
    (step,) = Program(text, "p", "portable", ()).steps
    for case, found in zip(cases, struct.iter_unpack(f"<{count}Q", output), strict=True):
        evaluate = Evaluator(
            lambda term, case=case: term.number if term.operation == "const" else case[term.number // 8],
            lambda term, operands: CONCRETE[term.operation](term.number, *operands),
        )
        assert found == tuple(evaluate(step.state.word(Address(entry(ARGUMENTS[0]), 8 * n))) for n in range(count))


@pytest.mark.parametrize(
    ("body", "complaint"),
    [
        ("store(out, load(in) << 64);", "`<<` has no model"),
        ("store(out, load(in) >> load(in));", "`>>` has no model"),
        ("store(out, load(in) >> (1 - 2));", "`-` has no model"),
        ("store(out, 1 << 31);", "`<<` has no model"),
        ("store(out, 2147483647 + 1);", "`+` has no model"),
        ("store(out, load(in) / load(in));", "`/` has no model"),
        ("store(out, (u64)((u128)load(in) >> 128));", "`>>` has no model"),
        ("store(out, (u64)((u128)load(in) * load(in) * load(in)));", "`*` has no model"),
        ("store(out, (u64)real(load(in)));", "not of 64 bits"),
        ("store(out, ~0);", "only a word"),
        ("store(out, 0x80000000);", "a value fits here"),
        ("store(out + 010, 0);", "a decimal number"),
        ("store(out, load(in) && load(in));", "`&&` is outside"),
        ("store(out, load(in + 4));", "across two words"),
        ("store(out, *(u64 *)in);", "`*` is outside"),
        ("store(out, 0); store(out, load_little(out));", "a native word as a little-endian one"),
        ("u64 a = a;", "`a` is outside"),
        ("u64 a = load(in); { u64 a = 0; }", "the name a is in use"),
        ("u64 load = 0;", "the name load"),
        ("u64 linux = 0;", "the name linux"),
        ("u64 P_HAS_PORTABLE = 0;", "could mean something else"),
        ("u64 a = load(in); { store(in, 0); } store(out, a);", "outside the straight block"),
        ("p_f(out, in);", "an earlier static routine"),
        ("return;", "`return` is outside"),
        ("#ifdef NDEBUG\nstore(out, 0);\n#endif", "`#ifdef NDEBUG` is outside"),
        ("%:define store(a, b)", "`%` is outside"),
        ('_Pragma("GCC optimize 0")', "`_Pragma` is outside"),
        (f"store(out, {'(' * 2000}0{')' * 2000});", "nests too deeply"),
    ],
    ids=lambda text: text[:40],
)
def test_c_that_is_not_modelled_exactly_is_refused(body, complaint):
    with pytest.raises(ProofError, match=rf"^p_f: line \d+: .*{re.escape(complaint)}"):
        Program(small_file(body), "p", "portable", ())


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("typedef uint64_t", "typedef uint32_t"),
        ("(uint64_t)(uint32_t)a", "(uint32_t)a"),
        ("defined(__clang__)", "1"),
        (HELPERS["opaque"], ""),
        ("#include <string.h>", '#include "string.h"'),
        ("typedef uint64_t", "#define load load_little\ntypedef uint64_t"),
        ("typedef uint64_t", "#ifdef P_HAS_PORTABLE\ntypedef uint64_t"),
        ("void p_f", "#endif\nvoid p_f"),
        ("void p_f", "__attribute__((constructor)) void p_f"),
        ("void p_f", "void memcpy"),
    ],
    ids=lambda text: text[:40],
)
def test_the_helpers_and_directives_must_be_the_known_ones(old, new):
    assert old in small_file("")
    with pytest.raises(ProofError, match=r"^line \d+: "):
        Program(small_file("").replace(old, new), "p", "portable", ())


@pytest.fixture
def edited(tmp_path):
    def audit(backend, name, routine, old, new):
        edit = "(?s).+", lambda body: substituted(re.sub(r"/\*.*?\*/", "", body[0]), old, new)
        return edited_audit(tmp_path, backend, name, [(routine, *edit)])

    return audit


@pytest.mark.parametrize(
    ("backend", "export", "routine", "old", "new", "complaint"),
    [
        ("portable", "mul", "mul", r" \+ mul32", " - mul32", "_mul, block .* not what the formula says"),
        ("portable64", "mul", "mul", r"\(\(u128\)(\w+) \* ", r"(\1 * ", "_mul, block .* not what the formula says"),
        ("portable64", "sqr", "sqr", ">> 51", ">> 52", "_sqr, block .* not what the formula says"),
        ("portable64", "invert", "invert", r", 79\)", ", 78)", "_invert: .* not what the formula says"),
        ("portable", "hash_blocks", "sha512_blocks", "= 10;;", "= 9;;", "not what SHA-512 gives"),
        ("portable64", "hash_blocks", "sha512_blocks", r"reversed\(", "(", "not what SHA-512 gives"),
        ("portable64", "respond", "scalar_muladd", r" \+ mul32", " - mul32", "modulo l|past its bound"),
        ("portable64", "dsm_separate", "comb", "= 8;;", "= 7;;", "does not give s·B - h·A"),
        # These change nothing on a little-endian machine, or are undefined in C.
        ("portable", "from_bytes", "from_bytes", "load_little", "load", "_from_bytes.* may not hold a native word"),
        ("portable", "to_bytes", "to_bytes", "store_little", "store", "may not hold a little-endian word"),
        ("portable", "invert", "invert", r"frame\[\d+\]", "frame[80]", "out of bounds, .* frame of .*_invert"),
        ("portable", "invert", "invert", r"frame\[\d+\]", "frame[200000]", "take 200000 bytes of stack"),
        ("portable", "invert", "invert", r"\n\t\{", r"\n\ta += 800;\n\ta += -800;\g<0>", "a pointer outside"),
        ("portable", "invert", "invert", r"\n\t\{", r"\n\tu64 x = load(frame);\g<0>", "reads offset 0 of the frame"),
    ],
)
def test_a_harmful_edit_is_rejected(edited, backend, export, routine, old, new, complaint):
    with pytest.raises(ProofError, match=complaint):
        prove(edited(backend, export, routine, old, new), export)


@pytest.mark.parametrize(
    ("backend", "export", "old", "new"),
    [
        ("portable", "mul", r"mul32\((\w+), (\w+)\)", r"mul32(\2, \1)"),
        ("portable64", "mul", r"\* 0x13ULL", "* 19 // folded\n"),
        ("portable64", "invert", r"frame\[\d+\]", "frame[4096]"),
        ("portable", "hash_blocks", r" \| ", " ^ "),
    ],
)
def test_a_harmless_edit_is_accepted_and_rests_on_the_compiler(edited, backend, export, old, new):
    routine = "sha512_blocks" if export == "hash_blocks" else export
    outcome = prove(edited(backend, export, routine, old, new), export)
    assert outcome.whole
    assert COMPILER in outcome.trusts


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("if (load_little(digests)) { }", "a secret reaches a branch"),
        ("u64 x = load(out + (uint32_t)load(digests));", "a secret reaches an address"),
        ("u64 x = bits(real(load_little(digests)) / real(load_little(out)));", "a secret may reach floating point"),
    ],
)
def test_a_leak_is_rejected(edited, line, complaint):
    failures = Report()
    audit = edited("portable64", "sign_pack", "reduce_digests", r"\n\t(?=[{e]\W|edlanes)", rf"\n{line}\g<0>")
    audit.check_secrecy(lambda name, *rest: name.endswith("digests") and failures.check("", name, *rest))
    (entry,) = failures.claims
    assert re.match(rf"edlanes_portable64_reduce_digests.*line \d+: {complaint}", entry.detail)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (r"stack_low = stack_lower\(stack_low, (.*)\);", r"\1;"),
        (r"stack_low = stack_lower\(stack_low, (.*)\);", r"stack_low = \1;"),
        (r"const volatile uintptr_t stack_own", "const uintptr_t stack_own"),
        (r"return stack_lower\(stack_low, stack_own\)", "return stack_own"),
    ],
)
def test_a_routine_must_report_all_the_stack_below_it(edited, old, new):
    with pytest.raises(ProofError, match="edlanes_portable64_reduce_digests"):
        edited("portable64", "sign_pack", "reduce_digests", old, new)


def test_a_manifest_without_claims_about_the_c_proves_nothing():
    described = MANIFEST.backends["portable"]
    routines = {name: {"parameters": each["parameters"]} for name, each in described["routines"].items()}
    old = replace(MANIFEST, backends={"portable": described | {"routines": routines}})
    report = audit_printed(old, "portable", *inputs())
    assert [entry.status for entry in report.claims] == [Status.FAILED]
