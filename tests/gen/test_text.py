"""The generated text is read by people: calls, slots, constants, columns and carries all have names."""

import re

import pytest

from edlanes.gen.ir.captions import as_comment

from ..harness.paths import GENERATED

ASSEMBLY = sorted([*GENERATED.glob("*.S"), *GENERATED.glob("*.asm")])
PRINTED = sorted(GENERATED.glob("*_portable*.c"))


def each(paths):
    assert paths
    return pytest.mark.parametrize("path", paths, ids=lambda path: path.name)


def lines_of(text):
    """Each instruction, and its comment."""
    return re.findall(r"(?m)^\t([a-z{][^\t\n]*)\t*(?:(?:/\*|;) (.*?)(?: \*/)?)?$", text)


def routine(path, name):
    return re.search(rf"(?ms)^{path.stem}_{name}:\n.*?^\tret$", path.read_text())[0]


@each(ASSEMBLY)
def test_calls_say_what_they_compute(path):
    text = path.read_text()
    calls = [(code.split()[1], comment) for code, comment in lines_of(text) if code.startswith(("call ", "bl "))]
    telling = [comment for callee, comment in calls if comment and f"{callee[len(path.stem) + 1 :]}(" not in comment]
    assert len(calls) == len(re.findall(r"(?m)^\s*(?:call|bl)\b", text)) > 500
    assert all(comment for _, comment in calls)
    assert len(telling) >= 0.95 * len(calls)


@each(ASSEMBLY)
def test_a_formula_s_calls_are_its_steps(path):
    steps = re.findall(r"(?m)^\w+ = .*", (GENERATED / "formulas/decode_candidate.txt").read_text())
    body = re.search(r"(?s)formula: decode_candidate.*?end of decode_candidate", path.read_text())[0]
    assert [comment for code, comment in lines_of(body) if code.startswith(("call ", "bl "))] == steps


@each(ASSEMBLY)
def test_slots_and_constants_have_names(path):
    text = path.read_text()
    codes = "\n".join(code for code, _ in lines_of(text))
    assert not re.findall(r"[ ,]-?\d+\(%rsp|\[rsp(?:\+r\w+)?[+-]\d|_pool[]+(]", codes)
    labels = set(re.findall(r"pool\.(\w+)", codes))
    assert len([label for label in labels if label.startswith("word_")]) < 0.05 * len(labels)


@each(ASSEMBLY)
@pytest.mark.parametrize("name", ["mul", "sqr"])
def test_a_product_shows_its_terms_columns_and_carries(path, name):
    lines = lines_of(routine(path, name))
    comments = "\n".join(comment for _, comment in lines)
    limbs = range(int(re.search(r"An element is (\d+) vectors", path.read_text())[1]))
    assert all(comment for code, comment in lines if re.search("vpmul|vpmadd|vpadd|vpsrl|vpand|umull|umlal|usra", code))
    assert "carry(r" in comments
    (check_karatsubas_terms if "r.cross" in comments else check_schoolbook_terms)(comments, limbs)


def columns_named(kind, comments):
    return {int(at) for at in re.findall(rf"r\.(?:{kind})(\d+)", comments)}


def check_schoolbook_terms(comments, limbs):
    assert columns_named("col|fold", comments) >= set(range(1, 2 * limbs[-1] + 1))
    terms = re.findall(r"r\.(?:col|fold)(\d+) \+?= ([^\[\n]*)[ab]\[(\d+)\][^\[\n]*[ab]\[(\d+)\]\)*$", comments, re.M)
    assert len(terms) > len(limbs)
    assert all(int(i) + int(j) + ("hi(" in start) == int(column) for column, start, i, j in terms)


def check_karatsubas_terms(comments, limbs):
    assert (columns_named("Q", comments), columns_named("cross", comments)) == (set(range(11)), set(range(3, 14)))
    terms = re.findall(r"r\.cross(\d+) \+?= \(a\[(\d)\] - a\[\d\]\)\*\(b\[(\d)\] - b\[\d\]\)$", comments, re.M)
    assert len(terms) > len(limbs)
    assert all(int(i) + int(j) == int(column) for column, i, j in terms)


@each(PRINTED)
def test_the_printed_c_has_the_same_names(path):
    text = path.read_text()
    calls = re.findall(rf"(?m)^\t+{path.stem}_\w+\(.*", text)
    assert len(calls) > 300
    assert all(call.endswith(" */") for call in calls)
    assert not re.findall(r"frame \+ \d", text)
    assert re.search(r"\br_col\d = .*\ba_\d", text)


@pytest.mark.parametrize("text", ["a*/b", "a/*b", "*/*/", "/*/", "**//**"])
def test_no_text_ends_its_comment(text):
    assert not re.search(r"\*/|/\*", as_comment(text))
