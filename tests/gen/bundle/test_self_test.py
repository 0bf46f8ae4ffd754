"""A bundle's self-test fails when any clause of any rule is taken out of any operation."""

import re
import shutil
from functools import cache

import pytest

from edlanes.gen.schemes.answers.crafted import Flaw, crafted_signatures
from edlanes.gen.schemes.eddsa import ED25519

from ...harness.paths import run
from ...harness.reference import RULES, Item, accepting_rules
from .support import PROGRAMS, everything, new_folder, sources_of


@cache
def original_objects():
    folder = new_folder()
    run("env", "-C", folder, "cc", "-c", "-I", everything(), PROGRAMS / "self_test.c", *sources_of(everything()))
    return {path.stem: path for path in folder.iterdir()}


@cache
def workshop():
    """A copy of the bundle's C, in which each edit is made and then undone."""
    return shutil.copytree(everything(), new_folder() / "bundle", ignore=shutil.ignore_patterns("*.S", "*.json"))


def failures(name, edit, users=None):
    """What the self-test returns after the edit. `users` are the C files that get to see it, if it is in a header."""
    path, objects = workshop() / f"edlanes_{name}", dict(original_objects())
    original = path.read_text()
    edited = edit(original)
    assert edited != original, "the edit no longer fits the runtime"
    sources = [workshop() / f"edlanes_{user}.c" for user in users] if users else [path]
    for source in sources:
        del objects[source.stem]
    path.write_text(edited)
    try:
        run("cc", *sources, *objects.values(), "-o", workshop() / "program")
    finally:
        path.write_text(original)
    return int(run(workshop() / "program"))


def test_the_answers_agree_with_the_reference():
    cases = crafted_signatures(ED25519.instance)
    assert set().union(*(case.flaws for case in cases)) == set(Flaw)
    for case in cases:
        accepted = accepting_rules(Item(case.key, case.signature, case.message))
        assert case.rules == sum(1 << rule.value for rule in accepted), case.what


def test_an_edit_that_changes_nothing_passes():
    assert failures("rules.h", lambda text: text + "\n", ["verify", "known", "combined", "self_test"]) == 0


def clauses(rule):
    """Each is the findings that the rule looks at, and the values that make it pass when they are forced."""
    yield from ((name, [name], []) for name in ("A_ON_CURVE", "R_ON_CURVE"))
    yield from [("A_CANONICAL", ["A_CANONICAL"], [])] * rule.needs_canonical_a
    yield from [("R_CANONICAL", ["R_CANONICAL"], [])] * rule.needs_canonical_r
    yield from [("A_SMALL_ORDER", [], ["A_SMALL_ORDER"])] * rule.rejects_small_a
    yield from [("R_SMALL_ORDER", [], ["R_SMALL_ORDER"])] * rule.rejects_small_r
    yield "EQUATION", ["NEUTRAL", "SMALL"], []


def found(*names):
    return "(" + " | ".join(["0U", *(f"1U << EDLANES_FINDING_{name}" for name in names)]) + ")"


def copied(source, target):
    return f"(findings & ~{found(target)}) | (findings & {found(source)} ? {found(target)} : 0)"


def rule_edits(rule):
    """What the rule is shown in place of the true findings."""
    edits = {name: f"(findings | {found(*set_)}) & ~{found(*cleared)}" for name, set_, cleared in clauses(rule)}
    return edits | {"COFACTOR": copied("NEUTRAL", "SMALL") if rule.cofactored else copied("SMALL", "NEUTRAL")}


def misleading(rule, findings):
    start = r"(edlanes_accepts\(edlanes_rule rule, unsigned findings\) \{)"
    return lambda text: re.sub(start, rf"\1 if (rule == {rule.value}) findings = {findings};", text)


@pytest.mark.parametrize(
    ("rule", "clause"),
    [(rule, clause) for rule in RULES for clause in rule_edits(rule)],
    ids=lambda value: getattr(value, "name", value),
)
def test_a_clause_taken_out_of_a_rule(rule, clause):
    """Signatures must show it wherever one can be made. For the rest, the self-test has to see the edited table."""
    hidden_by_small_order = {"A_CANONICAL": rule.rejects_small_a, "R_CANONICAL": rule.rejects_small_r}
    no_signature_shows_it = clause.endswith("ON_CURVE") or hidden_by_small_order.get(clause)
    users = ["self_test"] if no_signature_shows_it else ["verify"]
    assert failures("rules.h", misleading(rule, rule_edits(rule)[clause]), users)


@pytest.mark.parametrize("operation", ["known", "combined"])
@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.name)
def test_an_operation_that_applies_another_rule(operation, rule):
    """Between them, the other rules lack or add every clause that is not common to all."""
    neighbour = {1: 6, 2: 4, 3: 5, 4: 2, 5: 3, 6: 3, 7: 6}[rule.value]
    start = rf"(edlanes_status edlanes_verify_{operation}\([^)]*\) \{{)"
    assert failures(
        f"{operation}.c", lambda text: re.sub(start, rf"\1 if (rule == {rule.value}) rule = {neighbour};", text)
    )


def ignoring(function, result):
    """In one C file, every call of the function gives this instead."""
    return lambda text: re.sub(r'(?s)(.*#include "[^\n]*\n)', rf"\1#define {function} ({result})\n", text, count=1)


def replacing(old, new):
    return lambda text: text.replace(old, new)


def seeing(findings):
    return ignoring("edlanes_accepts(rule, found)", f"edlanes_accepts(rule, {findings.replace('findings', '(found)')})")


EDITS = {
    "S < l": ("verify.c", ignoring("edlanes_in_range(s)", "1")),
    "S < l, at its bound": ("pack.h", replacing("borrow = 0;", "borrow = 1;"), ["verify"]),
    "one signature's R": ("verify.c", replacing("(last & ABOUT_R)", "(first & ABOUT_R)")),
    "known: S < l": ("known.c", ignoring("edlanes_in_range(s)", "1")),
    "known: canonical A": ("known.c", seeing(f"findings | {found('A_CANONICAL')}")),
    "known: small A": ("known.c", seeing(f"findings & ~{found('A_SMALL_ORDER')}")),
    "known: small R": ("known.c", replacing("found->small[lane] ? SMALL_R : 0", "0")),
    "known: the equation": ("known.c", ignoring("memcmp(a, b, size)", "0")),
    "known: the cofactor": ("known.c", ignoring("edlanes_is_cofactored(rule)", "0")),
    "combined: S < l": (
        "combined.c",
        ignoring("edlanes_verdict(rule, pack, lane, found)", "edlanes_accepts(rule, found)"),
    ),
    "combined: all but the equation": (
        "combined.c",
        replacing(
            "found | EDLANES_COFACTORED", found("A_ON_CURVE", "R_ON_CURVE", "A_CANONICAL", "R_CANONICAL", "SMALL")
        ),
    ),
    "combined: Straus's sum": (
        "sum.c",
        replacing("small[0] != 0", "small[0] || !takes_buckets(chunk->count, chunk->keys)"),
    ),
    "combined: Pippenger's sum": (
        "sum.c",
        replacing("small[0] != 0", "small[0] || takes_buckets(chunk->count, chunk->keys)"),
    ),
    "combined: the second look": (
        "combined.c",
        ignoring("edlanes_verdicts(rule, ...)", "edlanes_verdicts(EDLANES_RULE_ZIP215, __VA_ARGS__)"),
    ),
    "combined: cofactored rules only": ("combined.c", ignoring("edlanes_is_cofactored(rule)", "1")),
    "dsm: s < l": ("dsm.c", replacing("edlanes_in_range(edlanes_cell(&pack, EDLANES_COLUMN_S, lane))", "1")),
    "dsm: h < l": ("dsm.c", replacing("edlanes_in_range(edlanes_cell(&pack, EDLANES_COLUMN_H, lane))", "1")),
    "dsm: on the curve": ("dsm.c", replacing("on_curve[lane]", "1")),
    "signer: the wipe": ("signer.c", ignoring("edlanes_wipe(bytes, size)", "0")),
    "seeds: clamping": ("seeds.c", ignoring("edlanes_clamp(scalar)", "0")),
    "digests: the length": ("digests.c", replacing("!= length", "> length")),
    "variants: the flag": ("variant.c", replacing("(uint8_t)prehashed", "0")),
    "variants: the domain, to verify": ("verify_variant.c", replacing("kernels, &self->domain", "kernels, NULL")),
    "variants: the domain, to sign": (
        "sign_context.c",
        replacing("edlanes_texts_after(&domain)", "edlanes_plain_texts()"),
    ),
    "variants: a piece": ("verifier.c", ignoring("edlanes_feed_stream(...)", "EDLANES_OK")),
    "x25519: small order": ("ladder.c", replacing("outcome.invalid |= ", "")),
    "x25519: clamping": ("ladder.c", ignoring("edlanes_clamp(scalar)", "0")),
    "points: s < l": ("points.c", replacing("others[lane] & in_range", "others[lane] & 1")),
    "points: the subgroup": ("points.c", replacing("if (self->encoding->validate)", "if (0)")),
    "points: the buckets": ("multiscalar.c", replacing("byte && bits <", "bits <")),
    "scalars: zero": ("scalars.c", replacing("return zero ^ 1", "return 1")),
}


@pytest.mark.parametrize("edit", EDITS.values(), ids=EDITS)
def test_a_check_taken_out_of_an_operation(edit):
    assert failures(*edit)
