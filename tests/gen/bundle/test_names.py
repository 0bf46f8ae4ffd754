"""A prefix, or a name of the user's own, is either refused or gives code that builds cleanly and passes its audit."""

import re
import subprocess
from collections import defaultdict
from functools import cache
from typing import NamedTuple

import pytest

from edlanes.gen.bundle.collisions import check_prefix
from edlanes.gen.library import GeneratorError, Options, Projective, Term, formula, generate, write_folder
from edlanes.gen.printers.public import with_prefix
from edlanes.verify_formulas.command import main as audit

from ...harness.paths import run
from .support import OPERATIONS, STRICTLY, bundle, made, new_folder, on_x86_64

# With these prefixes, some bundle of release 0.1.0 did not compile. No other may be refused for a collision.
NEVER_WORKED = (
    "add_to add_up_by bad check check_portable choose digests finish first give input invert key large_stack "
    "lean_frame least_packs length make many_frame mixed multiply one_frame open pack pending point prehash_for read "
    "run_and sign small_stack start sum_on verify without write"
)
GENERATED = re.compile(r"_(kernels|backends|tables|portable)\.[ch]")


def words_in(text):
    return set(re.findall(r"\w+", re.sub(r"(?s)/\*.*?\*/", "", text)))


@cache
def system_words(header):
    """None for another platform's header."""
    command = ["cc", "-E", "-dD", "-P", "-D_GNU_SOURCE", "-xc", "-"]
    return words_in(subprocess.run(command, input=f"#include <{header}>", text=True, capture_output=True).stdout)


def doubtful_prefixes(texts):
    """Each prefix that turns a name into one that a file or its system headers have, and those files."""
    words = {
        name: words_in(text).union(*map(system_words, re.findall(r"#include <(.*)>", text)))
        for name, text in texts.items()
    }
    endings = {
        word[len("edlanes") :] for each in words.values() for word in each if word.lower().startswith("edlanes_")
    }
    found = defaultdict(set)
    for name, each in words.items():
        for word in (word for word in each if word.islower() or word.isupper()):
            for cut in (at for at in range(len(word)) if word[at:] in endings):
                if re.fullmatch(r"(?!edlanes)[a-z][a-z0-9]*(_[a-z0-9]+)*", prefix := word[:cut].lower()):
                    found[prefix].add(name)
    return found


@pytest.mark.parametrize("options", [["--ops", ",".join(OPERATIONS)], ["--curve", "jq255e"]], ids=["ed25519", "jq255e"])
def test_a_prefix_is_refused_just_when_it_does_not_compile(tmp_path, options):
    folder = made(tmp_path / "plain", "--backend", "portable", "--small", *options)
    texts = {path.name: path.read_text() for path in folder.glob("*.[ch]")}
    written = {name: text for name, text in texts.items() if not GENERATED.search(name)}
    refused = {}
    for prefix, names in doubtful_prefixes(texts).items():
        renamed = {with_prefix(name, prefix): with_prefix(text, prefix) for name, text in texts.items()}
        try:
            check_prefix(prefix, written, {name: text for name, text in renamed.items() if GENERATED.search(name)})
            suspects = [*names, *written] if any(name.endswith(".h") for name in names) else names
            sources = {with_prefix(name, prefix) for name in suspects if name.endswith(".c")}
        except GeneratorError as error:
            refused[prefix] = str(error)
            sources = re.findall(r"\w+\.c\b", str(error))
        (folder := tmp_path / f"{prefix}_").mkdir()
        for name, text in renamed.items():
            (folder / name).write_text(text)
        done = subprocess.run(["cc", *STRICTLY, "-fsyntax-only", *sources], cwd=folder, capture_output=True, text=True)
        assert bool(done.returncode) == (prefix in refused), f"{prefix}: {done.stderr}"
    assert refused
    assert [message for prefix, message in refused.items() if prefix not in NEVER_WORKED.split()] == []


def test_the_command_refuses_a_prefix_only_for_what_the_bundle_holds(tmp_path, capsys):
    options = ["--prefix", "check", "--backend", "portable", "--small", "--ops"]
    assert bundle(tmp_path / "sign", *options, "sign") == 2
    assert "prefix 'check' would give check_sign two meanings in check_self_test.c" in capsys.readouterr().err
    assert not (tmp_path / "sign").exists()
    assert bundle(tmp_path / "field", *options, "field") == 0


def kernel(name, doc=None):
    def function(a: Term):
        return a + a

    function.__doc__ = doc
    return formula("custom", name=name)(function)


def point_kernel(name, class_name, fields):
    point = NamedTuple(class_name, [(field, Term) for field in fields])

    def function(p: point):
        return point(*(each + each for each in p))

    return formula("custom", name=name)(function)


@formula("custom")
def clashing_inputs(p: Projective, point1: Term):
    return p.x + point1


@formula("custom")
def inverse(a: Term):
    return a.inverse()


def generated(*formulas, groups=("field",)):
    return generate(Options(backends=("portable", "avx2"), groups=groups, formulas=formulas, prime=2**127 - 1))


@pytest.mark.parametrize(
    ("formulas", "message"),
    [
        ([kernel("element")], "both the kernel element and the type of a field element"),
        ([point_kernel("affine", "Affine", "xy")], "both the kernel affine and a point with the fields x, y"),
        ([point_kernel("f", "Point", "ab"), point_kernel("g", "Projective", "xyz")], "_point would name both"),
        ([point_kernel("f", "MyAffine", "xX")], "two fields that C calls x"),
        ([clashing_inputs], "two inputs that C calls point1"),
        ([kernel("sqr")], "one of edlanes's own kernels"),
        ([kernel("decode")], "one of edlanes's own kernels"),
        ([kernel("avx2_twice")], "the backend avx2"),
        ([kernel("field_mul"), inverse], "another formula"),
    ],
)
def test_a_name_with_two_meanings_is_refused(formulas, message):
    with pytest.raises(GeneratorError, match=message):
        generated(*formulas, groups=())


@on_x86_64
def test_awkward_names_and_docstrings_build_cleanly_and_pass_the_audit(capsys):
    docs = [
        "Möller's ·/ x /* y */ \x1b[2J \u202e \0 z\\",
        "really??/\nkind: other\x85input: y\u2028assume: 1 = 2",
        "x" * 111 + "\\y " + "w\\ " * 80,
        "/ #if 0 ' \" %if {x} *",
    ]
    names = ["double", "real", "reversed", "pool"]
    formulas = [kernel(name, doc) for name, doc in zip(names, docs, strict=True)]
    formulas += [kernel("x_mask_of"), kernel("verdicts_half"), kernel("hash_blocks")]
    formulas.append(point_kernel("words", "Int", ["Class", "int", "new", "linux", "errno"]))
    files = generated(*formulas)
    assert all(re.fullmatch(r"[ -~\t\n]*", text) for text in files.values())
    assert "M<U+00F6>ller's" in files["edlanes_kernels.h"]
    write_folder(folder := new_folder(), files)
    for compiler in ("gcc", "clang"):
        run(compiler, *STRICTLY, "-fsyntax-only", *folder.glob("*.c"))
        run(compiler, *STRICTLY, "-fsyntax-only", "-xc++", "-include", "errno.h", folder / "edlanes_kernels.h")
    assert audit([str(folder)]) == 0, capsys.readouterr().out
    assert "Verification" not in capsys.readouterr().out


@on_x86_64
def test_a_formula_may_have_the_name_of_a_curves_routine(capsys):
    """An operation, a primitive and a plain routine that the folder has, and a primitive that it lacks."""
    formulas = [kernel(name) for name in ("add_scalars", "scalar_sum", "scalar_reduce", "read_items")]
    options = Options(backends=("portable",), groups=("field", "secret", "scalars"), formulas=formulas)
    write_folder(folder := new_folder(), generate(options))
    assert audit([str(folder)]) == 0, capsys.readouterr().out
