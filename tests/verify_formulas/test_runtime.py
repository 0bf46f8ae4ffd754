"""CBMC's check of the runtime, against harmful edits. `make audit-runtime` runs every harness on the unedited one."""

import shutil

import pytest

from edlanes.verify_formulas.errors import InputError, ProofError
from edlanes.verify_formulas.manifest import read_manifest
from edlanes.verify_formulas.report import Report, Status
from edlanes.verify_formulas.runtime import cbmc
from edlanes.verify_formulas.runtime.builds import check_builds, switches
from edlanes.verify_formulas.runtime.cases import (
    ALL_KNOWN,
    ANY,
    CHANGING_MANY,
    CHANGING_ONE,
    DSM,
    KNOWN,
    MANY,
    ONE,
    PUBLIC_KEYS,
    REFUSALS,
    SIGN_EACH,
    SIGN_MANY,
    SIGNER,
    X25519,
    X25519_KEYS,
    Case,
    Scheme,
    cases,
)
from edlanes.verify_formulas.runtime.check import begin_runtime, prove_case
from edlanes.verify_formulas.runtime.program import run_case
from edlanes.verify_formulas.runtime.sources import Runtime
from edlanes.verify_formulas.theorem.items import RULES

from ..gen.bundle.support import made
from ..harness.editing import change_json
from ..harness.paths import GENERATED, LIBRARY_FOLDERS
from ..harness.targets import EVERYTHING

slow = pytest.mark.skipif(not EVERYTHING, reason="set EDLANES_TEST_EVERYTHING=1")

VERDICT = "the verdict is the rule's|the status is OK"
NONCE = "R comes from the hash of the prefix and the whole message"
RESPONSE = "S comes from the key"
ALONE = Case(ONE, "portable", 1)
BY_SIGNER = Case(SIGNER, "portable", 1, scheme=Scheme.Ed25519ctx)
SOME_KNOWN = Case(KNOWN, "avx2", 2, fault=ANY)
IS_SET = "return (uint8_t)(word >> 63);"
BUFFERS = "#define EDLANES_BUFFERS_H\n"
NONCE_JOB = "call->message_lens[done + index], (uint8_t *)"
PREFIX = "self->kept + key * EDLANES_BYTES, public_key"
RULE_AT = "((size_t)rule - 1) * lanes"

# The case, the text and what takes its place, and the failure.
EDITS = [
    (ALONE, RULE_AT, "(size_t)(rule == 7 ? 2 : rule - 1) * lanes", VERDICT),
    (ALONE, IS_SET, f"if (!word) {{ abort(); }}\n{IS_SET}", "never calls abort"),
    (Case(REFUSALS, "avx2", 2), "memset(valid, 0, count);", "memset(valid, 0, count - 1);", "nothing marked valid"),
    (
        Case(DSM, "portable", 1),
        "[ENCODINGS][index], EDLANES_BYTES)",
        "[ENCODINGS][index], 2 * EDLANES_BYTES)",
        "memcpy",
    ),
    (
        Case(DSM, "portable", 1),
        "[RESPONSES], space.rows[CHALLENGES]",
        "[CHALLENGES], space.rows[RESPONSES]",
        "the kernel",
    ),
    (BY_SIGNER, NONCE_JOB, "0, (uint8_t *)", NONCE),
    (Case(X25519, "portable", 1), "call->points + at", "call->secrets + at", "RFC 7748"),
    (Case(X25519, "portable", 1, fault=ANY), "fault |= edlanes_is_set(~right[0]);", "", "RFC 7748|the status"),
]
SLOW_EDITS = [
    (ALONE, "held, edlanes_packs(kernels, count));", "held, count - 1);", "the verdict is the rule's"),
    (Case(ONE, "avx2", 1), "items[index].signature + EDLANES_S_AT", "items[index].signature", VERDICT),
    (Case(MANY, "portable", 3), "(EDLANES_HASH_MARKER != 0) + ", "", VERDICT),
    (Case(DSM, "avx2", 5), "uint64_t good[SHARING];", "uint64_t good[3];", "good"),
    (
        BY_SIGNER,
        "withheld, signature + EDLANES_S_AT, made[lane][1]",
        "withheld, signature + 32, keys->scalar",
        RESPONSE,
    ),
    (Case(SIGN_EACH, "portable", 2), PREFIX, "self->kept, public_key", NONCE),
    (
        Case(PUBLIC_KEYS, "portable", 1, fault=ANY),
        "edlanes_clamp(entries[index].scalar);\n        memset",
        "memset",
        "the clamped hash of its seed",
    ),
    (Case(X25519, "portable", 1), "edlanes_clamp(entries[index].scalar);\n    }", "}", "255 bits"),
    (Case(MANY, "portable", 3), "lane->body_at + lane->body.length) {", "lane->total + 127) {", "all of blocks"),
    (Case(MANY, "avx2", 5), "items[index].signature + EDLANES_S_AT", "items[0].signature + EDLANES_S_AT", VERDICT),
    (Case(MANY, "portable", 3), "first * EDLANES_RULES + ", "", VERDICT),
    (SOME_KNOWN, "&flags[flag * lanes]", "flags", VERDICT),
    (SOME_KNOWN, "!key || !key->row[WORD]", "!key", VERDICT),
    (SOME_KNOWN, "verdict || !edlanes_is_cofactored(how->rule)", "1", VERDICT),
    (SOME_KNOWN, "edlanes_is_set(right[0]) && ", "", VERDICT),
    (Case(ALL_KNOWN, "avx2", 3), "keys[index < count ? index : 0]", "keys[0]", VERDICT),
    (Case(X25519, "avx2", 4), "uint8_t scratch[EDLANES_SCRATCH_BYTES]", "uint8_t scratch[64]", "all of pending"),
    (BY_SIGNER, PREFIX, "entries[key].point, public_key", NONCE),
    (BY_SIGNER, "{(uint8_t)prehashed, (uint8_t)variant->context_len}", "{(uint8_t)prehashed, 0}", NONCE),
    (Case(SIGN_EACH, "portable", 2), "self->keys[index * self->key_step]", "self->keys[0]", RESPONSE),
    (Case(SIGN_MANY, "avx2", 5), "(first + lane) * batch->key_step]", "first + lane]", RESPONSE),
    (Case(SIGNER, "portable", 1, fault=2), "withheld = self->fault | no_key", "withheld = no_key", RESPONSE),
    (Case(CHANGING_ONE, "portable", 1, change=1), "job->body = copy;", "", "a message that changes"),
    (
        Case(CHANGING_ONE, "portable", 1, change=1, is_long=True),
        "no_key | batch->changed[index]",
        "no_key",
        "a message that changes",
    ),
]


@pytest.fixture
def folder(tmp_path):
    """Headers and runtime side by side, as in a bundle."""
    for path in (
        *GENERATED.glob("*.h"),
        *(path for each in LIBRARY_FOLDERS for path in each.glob("*.[ch]")),
        GENERATED / "manifest.json",
    ):
        shutil.copy(path, tmp_path)
    return tmp_path


def replace(folder, old, new):
    (path,) = (each for each in folder.glob("*.[ch]") if old in each.read_text())
    path.write_text(path.read_text().replace(old, new))


def runtime_of(folder):
    return Runtime(read_manifest(folder))


def begin(folder):
    report = Report()
    return report, begin_runtime(read_manifest(folder), report)


@pytest.mark.parametrize(
    ("case", "old", "new", "failure"), [*EDITS, *(pytest.param(*edit, marks=slow) for edit in SLOW_EDITS)]
)
def test_a_harmful_edit_is_rejected(folder, case, old, new, failure):
    replace(folder, old, new)
    with pytest.raises(ProofError, match=failure):
        run_case(runtime_of(folder), case)


@pytest.mark.parametrize("rule", [rule if rule == "zip215" else pytest.param(rule, marks=slow) for rule in RULES])
def test_each_rule_is_checked(folder, rule):
    """The public header gives one rule the number of another."""
    name, number = f"EDLANES_RULE_{rule.upper().replace('-', '_')}", list(RULES).index(rule) + 1
    replace(folder, f"{name} = {number}", f"{name} = {number % len(RULES) + 1}")
    with pytest.raises(ProofError, match=VERDICT):
        run_case(runtime_of(folder), ALONE)


PASSING = [
    Case(ONE, "avx2", 1),
    Case(DSM, "avx2", 5),
    Case(X25519, "avx2", 5, fault=ANY),
    BY_SIGNER,
    Case(DSM, "neon", 3),
]
SLOW_PASSING = [
    Case(MANY, "avx2", 5),
    SOME_KNOWN,
    Case(KNOWN, "portable", 2, fault=ANY),
    Case(ALL_KNOWN, "avx2", 3, fault=ANY),
    Case(X25519_KEYS, "avx2", 5, fault=ANY),
    Case(SIGN_EACH, "portable", 2),
    Case(SIGN_MANY, "avx2", 5),
    Case(CHANGING_ONE, "portable", 1, change=1),
    Case(CHANGING_MANY, "avx2", 3, change=1),
]


@pytest.mark.parametrize(
    "case",
    [*PASSING, *(pytest.param(case, marks=slow) for case in SLOW_PASSING)],
    ids=lambda case: f"{case.harness.function}-{case.backend}",
)
def test_the_runtime_passes(folder, case):
    run_case(runtime_of(folder), case)


def test_known_keys_have_cases_alone_and_in_a_pack(folder):
    assert {SOME_KNOWN, Case(ALL_KNOWN, "avx2", 3, fault=ANY)} <= set(cases(runtime_of(folder)))


def test_an_edit_that_keeps_the_meaning_is_accepted(folder):
    replace(folder, IS_SET, "assert(word >> 63 < 2);\n    return word > INT64_MAX;")
    replace(folder, BUFFERS, f"{BUFFERS}#include <assert.h>\n")
    runtime = runtime_of(folder)
    check_builds(runtime, runtime.files_for(["dsm_many"]))
    assert "with and without NDEBUG" in prove_case(runtime, Case(DSM, "portable", 1))


@pytest.mark.parametrize(
    ("code", "option"),
    [
        ("#ifdef NDEBUG\nreturn 1;\n#endif", "NDEBUG"),
        pytest.param("#ifndef EDLANES_GET_FLOATS\nreturn 1;\n#endif", "WITHOUT_FLOATS", marks=slow),
        pytest.param("int unchecked = 1;\nassert(!(unchecked = 0));\nif (unchecked) return 1;", "NDEBUG", marks=slow),
    ],
)
def test_each_setting_of_a_switch_is_checked(folder, code, option):
    replace(folder, IS_SET, f"\n{code}\n{IS_SET}")
    includes = '#include <assert.h>\n#include "edlanes_float.h"\n'
    replace(folder, BUFFERS, BUFFERS + includes)
    with pytest.raises(ProofError, match=f"({VERDICT}).*with -D{option}$"):
        prove_case(runtime_of(folder), ALONE)


def test_the_unedited_text_is_accepted(folder):
    report, jobs = begin(folder)
    assert not report.failures()
    assert len(jobs) == len(cases(runtime_of(folder)))


def test_a_switch_that_changes_no_text_costs_no_run(folder):
    runtime = runtime_of(folder)
    assert not switches(runtime, runtime.files_for(["x25519_many"]))


CONDITIONS = (
    *("#ifdef __OPTIMIZE__", "#if defined(__clang__)", "#ifndef __CPROVER__", "#ifndef FIXED", "# if\\\n _WIN32"),
    *("#if SIZE_MAX == 0xffffffff", "#ifdef EDLANES_HAS_IFMA", "#ifdef EDLANES_FAST", "#ifndef EDLANES_SYSTEM_H"),
    *("#if 0\n#elif __GNUC__ > 12", "#ifdef __GNUC__\n#else", "%:ifdef __clang__", "??=ifdef __clang__"),
    *("/* */ # /* */ ifdef __clang__", "#ifdef EDLANES_OWN_FRAME", "#if defined(NDEBUG) && defined(__arm__)"),
)


@pytest.mark.parametrize(
    "code",
    [
        *(f"{condition}\nreturn 1;\n#endif" for condition in CONDITIONS),
        "#ifdef __clang__\n#define edlanes_is_set\n#endif",
        "#ifdef __clang__\n#define EDLANES_HAS_R 0\n#endif",
        "#ifdef __clang__\n#define EDLANES_BYTES 1\n#endif",
        "#ifdef __clang__\n#define EDLANES_HAS_KERNEL_VERDICTS\n#endif",
        "#ifdef __clang__\n#define EDLANES_OWN_FRAME return 1;\n#endif",
        '#ifdef __clang__\n#include "edlanes_items.h"\n#endif',
        "if (__GNUC__ == 4) return 1;",
        "if (__builtin_constant_p(word)) return 1;",
        "__CPROVER_assume(word);",
        "#define EDLANES_JOIN(a, b) a##b",
        '#pragma CPROVER check disable "bounds"',
        '_Pragma("CPROVER check disable \\"bounds\\"")',
        '__asm__("mov $1, %eax; ret");',
        "EDLANES_IF_IFMA(return 1;)",
        "#undef NDEBUG",
        "#define judge(a, rows, exact) 1",
        '#include "model.h"',
    ],
)
def test_code_that_builds_could_read_differently_is_refused(folder, code):
    replace(folder, IS_SET, f"\n{code}\n{IS_SET}")
    with pytest.raises(ProofError, match=r"^edlanes_buffers\.h, line "):
        check_builds(runtime_of(folder), ["edlanes_buffers.h"])


@pytest.mark.parametrize("code", ["#define edlanes_is_set(s) 1", "#define EDLANES_GET_FLOATS(state) return"])
def test_the_floating_point_header_can_reach_nothing_else(folder, code):
    replace(folder, "#elif defined(__arm__)\n", f"#elif defined(__arm__)\n{code}\n")
    report, jobs = begin(folder)
    (failure,) = report.failures()
    assert failure.detail.startswith("edlanes_float.h, line ")
    assert not jobs


def test_a_function_that_is_written_unusually_does_not_escape(folder):
    replace(folder, "\nedlanes_status edlanes_verify(", "\n edlanes_status\n(edlanes_verify)(")
    replace(folder, "EDLANES_API edlanes_status edlanes_verify(", "edlanes_status (edlanes_verify)(")
    runtime = runtime_of(folder)
    assert ALONE in cases(runtime)
    with pytest.raises(ProofError, match="edlanes_verify"):
        run_case(runtime, ALONE)


@pytest.mark.parametrize("name", ["edlanes.h", "edlanes_dispatch.h", "edlanes_items.h"])
def test_a_missing_file_fails(folder, name):
    (folder / name).unlink()
    report, jobs = begin(folder)
    assert name in report.failures()[0].detail
    assert not jobs


def install_cbmc(folder, monkeypatch, script):
    real, program = cbmc.find_cbmc(), folder / "cbmc"
    program.write_text(f"#!/bin/sh\nreal='{real}'\n{script}\n")
    program.chmod(0o755)
    monkeypatch.setattr(shutil, "which", lambda *_, **__: str(program))


@pytest.mark.parametrize(
    ("options", "missed"),
    [("--no-assertions", "assertion"), ("--no-built-in-assertions", "overlong memcpy"), ("--depth 500", "late round")],
)
def test_a_cbmc_that_misses_a_planted_fault_is_not_believed(folder, monkeypatch, options, missed):
    install_cbmc(folder, monkeypatch, f'exec "$real" "$@" {options}')
    report, jobs = begin(folder)
    (failure,) = report.failures()
    assert missed in failure.detail
    assert not jobs


def test_an_old_cbmc_is_refused(folder, monkeypatch):
    install_cbmc(folder, monkeypatch, "echo '5.95.1 (cbmc-5.95.1)'")
    with pytest.raises(InputError, match=r"needs CBMC 6 or later.*5\.95\.1"):
        begin(folder)


def test_without_cbmc_nothing_is_claimed(folder, monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda *_, **__: None)
    with pytest.raises(InputError, match="needs CBMC"):
        begin(folder)


def test_a_bundle_that_only_verifies_passes_under_its_prefix(tmp_path):
    report, jobs = begin(made(tmp_path, "--backend", "portable", "--prefix", "mine", "--small"))
    for job in jobs if EVERYTHING else jobs[:1]:
        report.extend(job())
    assert not report.failures()
    subjects = {entry.subject for entry in report.having(Status.CONDITIONAL)}
    assert subjects == ({"mine_verify", "mine_verify_many"} if EVERYTHING else {"mine_verify"})
    assert "mine_backend" in [entry.subject for entry in report.having(Status.NOT_REACHED)]
    assert "mine_verify.c" in report.files
    assert "cbmc" in report.tools["cbmc"]


@slow
@pytest.mark.parametrize(
    "options",
    [
        "--backend avxifma --no-fallback --format coff",
        "--backend portable --ops x25519",
        "--backend portable --ops dsm",
    ],
)
def test_a_bundle_of_other_options_passes(tmp_path, options):
    report, jobs = begin(made(tmp_path, *options.split()))
    report.extend(jobs[0]())
    assert not report.failures()


def test_another_curve_is_said_to_be_unchecked(tmp_path):
    report, jobs = begin(made(tmp_path, "--backend", "portable", "--curve", "jq255e", "--ops", "sign"))
    assert not jobs
    assert not report.failures()
    assert "how nonces are made is not checked" in [entry.detail for entry in report.claims]


def test_a_manifest_without_its_curve_fails(folder):
    change_json(folder / "manifest.json", lambda manifest: manifest["families"].update(curve=None))
    assert "names no curve" in begin(folder)[0].failures()[0].detail
