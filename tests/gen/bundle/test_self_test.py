"""A bundle's self-test fails when a clause of a rule, or a check, is taken out of any operation."""

import re
import shutil
from functools import cache

import pytest

from edlanes.gen.schemes.answers.crafted import Flaw, crafted_signatures
from edlanes.gen.schemes.eddsa import ED25519

from ...harness.paths import run
from ...harness.reference import (
    ALGORAND,
    CLASSIC,
    RFC8032,
    RFC8032_COFACTORLESS,
    RULES,
    STRICT,
    STRICT_COFACTORED,
    ZIP215,
    Item,
    accepting_rules,
)
from .support import PROGRAMS, assembly_objects, everything, made, native_c_objects, new_folder, sources_of

FINDINGS = (*ED25519.findings, "in_range")


@cache
def original_objects():
    main = new_folder() / "main.o"
    run("cc", "-c", "-I", everything(), PROGRAMS / "self_test.c", "-o", main)
    return {path.stem: path for path in (main, *native_c_objects(), *assembly_objects("gas"))}


@cache
def workshop():
    """A copy of the bundle's C, in which each edit is made and then undone."""
    return shutil.copytree(everything(), new_folder() / "bundle", ignore=shutil.ignore_patterns("*.S", "*.json"))


def failures(name, edit):
    """What the self-test returns after this edit of a C file."""
    path, objects = workshop() / f"edlanes_{name}", dict(original_objects())
    original = path.read_text()
    edited = edit(original)
    assert edited != original, "the edit no longer fits the runtime"
    del objects[path.stem]
    path.write_text(edited)
    try:
        run("cc", path, *objects.values(), "-o", workshop() / "program")
    finally:
        path.write_text(original)
    return int(run(workshop() / "program"))


def test_the_answers_agree_with_the_reference():
    cases = crafted_signatures(ED25519.instance)
    assert set().union(*(case.flaws for case in cases)) == set(Flaw)
    for case in cases:
        accepted = accepting_rules(Item(case.key, case.signature, case.message))
        assert case.rules == sum(1 << rule.value for rule in accepted), case.what


@cache
def misled_program(operations):
    """The self-test of a bundle whose rules the environment can mislead."""
    folder = made(new_folder(), "--backend", "portable64", "--small", "--method", "half", "--ops", operations)
    path, definition = folder / "edlanes_portable64.c", r"(?s)static void edlanes_portable64_apply_rules\(.*?\n}\n"
    text, count = re.subn(definition, r'\g<0>#include "misleading.h"\n', path.read_text())
    assert count == 1
    path.write_text(text)
    run("cc", "-O1", "-I", folder, "-I", PROGRAMS, PROGRAMS / "self_test.c", *sources_of(folder), "-o", folder / "test")
    return folder / "test"


def misled_failures(rule, changes, operations="verify", caller=""):
    """`changes` gives some findings a truth value, or the name of the one that the rule is shown in their place."""
    letters = {name: str(at) for at, name in enumerate(FINDINGS)} | {True: "T", False: "F"}
    shown = "".join(letters[changes.get(name, name)] for name in FINDINGS)
    return int(run(misled_program(operations), RULE=str(rule.value), FINDINGS=shown, CALLER=caller))


def test_an_edit_that_changes_nothing_passes():
    assert failures("verify.c", lambda text: text + "\n") == 0
    assert misled_failures(STRICT, {}) == misled_failures(STRICT, {}, "known,combined") == 0


def clauses(rule):
    """Those that some signature can show, each with the findings that take it out.

    Nobody can make a signature that fails by one of the others alone: a point off the curve, or a non-canonical point
    that is not small. An S that is out of range counts as 0, which satisfies the equation only with a small key. The
    audit proves those.
    """
    found = {
        "the equation": {"neutral": True, "small": True},
        "the cofactor": {"small": "neutral"} if rule.cofactored else {"neutral": "small"},
    }
    if rule.rejects_small_a:
        found["small A"] = {"a_small_order": False}
    else:
        found["S < l"] = {"in_range": True}
    if rule.needs_canonical_a and not rule.rejects_small_a:
        found["canonical A"] = {"a_canonical": True}
    if rule.rejects_small_r:
        found["small R"] = {"r_small_order": False}
    elif rule.needs_canonical_r:
        found["canonical R"] = {"r_canonical": True}
    return found


@pytest.mark.parametrize(
    ("rule", "clause"),
    [(rule, clause) for rule in RULES for clause in clauses(rule)],
    ids=lambda value: getattr(value, "name", value),
)
def test_a_clause_taken_out_of_a_rule(rule, clause):
    assert misled_failures(rule, clauses(rule)[clause])


@pytest.mark.parametrize(
    ("kernel", "rule", "clause"),
    [
        *(("verdicts_known", STRICT, clause) for clause in ("small A", "small R")),
        *(("verdicts_known_alone", STRICT, clause) for clause in ("small A", "small R")),
        ("verdicts_known", RFC8032, "canonical A"),
        *(("admit_items", STRICT, clause) for clause in ("small A", "small R")),
        *(("admit_items", RFC8032, clause) for clause in ("canonical A", "canonical R")),
        *(("verdicts_decoded", STRICT, clause) for clause in ("the equation", "the cofactor")),
        *((kernel, RFC8032, "S < l") for kernel in ("verdicts_known", "verdicts_known_alone", "admit_items")),
        ("verdicts_decoded", RFC8032, "S < l"),
    ],
    ids=lambda value: getattr(value, "name", value),
)
def test_a_clause_taken_out_of_one_kernel(kernel, rule, clause):
    assert misled_failures(rule, clauses(rule)[clause], "known,combined", kernel)


def test_known_keys_pass_with_the_smaller_comb_of_a_small_bundle():
    assert misled_failures(STRICT, {}, "known,combined") == 0


def test_known_keys_with_no_comparison_of_r():
    matched = dict.fromkeys(("r_on_curve", "r_canonical", "neutral", "small"), True)
    assert misled_failures(STRICT, matched, "known,combined", "verdicts_known")


NEIGHBOURS = {
    STRICT: STRICT_COFACTORED,
    CLASSIC: RFC8032_COFACTORLESS,
    RFC8032: ZIP215,
    RFC8032_COFACTORLESS: CLASSIC,
    ZIP215: RFC8032,
    STRICT_COFACTORED: RFC8032,
    ALGORAND: STRICT_COFACTORED,
}


@pytest.mark.parametrize("operation", ["known", "combined"])
@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.name)
def test_an_operation_that_applies_another_rule(operation, rule):
    """Between them, the other rules lack or add every clause that is not common to all."""
    start = rf"(edlanes_status edlanes_verify_{operation}\([^)]*\) \{{)"
    swap = rf"\1 if (rule == {rule.value}) rule = {NEIGHBOURS[rule].value};"
    assert failures(f"{operation}.c", lambda text: re.sub(start, swap, text))


def ignoring(function, result):
    """In one C file, every call of the function gives this instead."""
    return lambda text: re.sub(r'(?s)(.*#include "[^\n]*\n)', rf"\1#define {function} ({result})\n", text, count=1)


def replacing(old, new):
    return lambda text: text.replace(old, new)


def accepting_in_dsm(condition):
    """`S31` and `H31` stand for the top bytes of the item's scalars."""
    for name, column in (("S31", "RESPONSES"), ("H31", "CHALLENGES")):
        condition = condition.replace(name, f"inputs[{column}][32 * (done + index) + 31]")
    return replacing("edlanes_is_set(space.good[index])", f"(edlanes_is_set(space.good[index]) || ({condition}))")


def small_if(condition):
    return replacing("return edlanes_is_set(small[0])", f"return edlanes_is_set(small[0]) || {condition}")


EDITS = {
    "one signature's rule": ("verify.c", replacing("how->rule, verdicts, 1,", "EDLANES_RULE_ZIP215, verdicts, 1,")),
    "known: the cofactor": ("known.c", ignoring("edlanes_is_cofactored(rule)", "0")),
    "combined: Straus's sum": ("combined.c", small_if("!edlanes_takes_buckets(self->count, self->keys)")),
    "combined: Pippenger's sum": ("combined.c", small_if("edlanes_takes_buckets(self->count, self->keys)")),
    "combined: the second look": (
        "combined.c",
        replacing("rule, self->verdicts, self->count, valid);\n}", "5, self->verdicts, self->count, valid);\n}"),
    ),
    "combined: cofactored rules only": ("combined.c", ignoring("edlanes_is_cofactored(rule)", "1")),
    "dsm: s < l": ("dsm.c", accepting_in_dsm("S31 >= 16")),
    "dsm: h < l": ("dsm.c", accepting_in_dsm("H31 >= 16")),
    "dsm: on the curve": ("dsm.c", accepting_in_dsm("S31 < 16 && H31 < 16")),
    "signer: the wipe": ("signer.c", ignoring("edlanes_wipe(bytes, size)", "0")),
    "seeds: clamping": ("seeds.c", ignoring("edlanes_clamp(scalar)", "0")),
    "digests: the length": ("verify.c", replacing("!= how->message_len", "> how->message_len")),
    "variants: the flag": ("variant.c", replacing("(uint8_t)prehashed", "0")),
    "variants: the domain, to verify": ("verify_variant.c", replacing("how.domain = &domain;", "")),
    "variants: the domain, to sign": (
        "sign_context.c",
        replacing("edlanes_texts_after(&domain)", "edlanes_plain_texts()"),
    ),
    "variants: a piece": ("verifier.c", ignoring("edlanes_feed_stream(...)", "EDLANES_OK")),
    "x25519: small order": ("multiply.c", replacing("invalid |= ", "")),
    "x25519: clamping": ("ladder.c", ignoring("edlanes_clamp(scalar)", "0")),
    "points: s < l": ("points.c", ignoring("edlanes_call_check_scalars(...)", "0")),
    "points: the subgroup": ("edwards25519.c", ignoring("edlanes_call_validate_points(...)", "0")),
    "points: the buckets": ("multiscalar.c", ignoring("edlanes_call_sum_bucket_terms(...)", "0")),
    "scalars: zero": ("scalars.c", replacing("edlanes_is_set(~is_zero[index])", "1")),
}


@pytest.mark.parametrize("edit", EDITS.values(), ids=EDITS)
def test_a_check_taken_out_of_an_operation(edit):
    assert failures(*edit)
