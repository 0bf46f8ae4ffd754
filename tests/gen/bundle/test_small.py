"""`bundle --small` and `--no-fallback`, and the sizes that a bundle's README gives."""

import re

import pytest

from edlanes.verify_formulas.command import main as audit

from ...harness.edge_cases import edge_cases
from ...harness.paths import run
from ...harness.targets import NATIVE_BACKENDS
from .support import (
    PROGRAMS,
    STRICTLY,
    bundle,
    check_verdicts,
    linked,
    made,
    new_folder,
    on_x86_64,
    self_test_of,
    sources_of,
)

pytestmark = [on_x86_64, pytest.mark.skipif("avx2" not in NATIVE_BACKENDS, reason="these bundles need AVX2")]
SMALL = ["--small", "--backend", "avx2"]


def built(*options):
    folder, objects = made(new_folder(), *options), new_folder()
    run("env", "-C", objects, "gcc", "-O2", "-c", *sources_of(folder))
    return folder, sorted(objects.iterdir())


def kib(*objects):
    return int(run("size", "-t", *objects).splitlines()[-1].split()[3]) / 1024


@pytest.fixture(scope="module")
def small():
    return built(*SMALL)


def test_it_has_at_most_160_kib_in_30_files(small):
    folder, objects = small
    assert kib(*objects) <= 160
    assert len(list(folder.iterdir())) <= 30


def test_it_gives_every_verdict_and_is_proved(small, capsys):
    folder, objects = small
    assert check_verdicts([linked("gcc", PROGRAMS / "verdicts.c", *objects, folder=folder)], edge_cases()) == "avx2"
    assert audit([str(folder)]) == 0
    assert "avx2" in capsys.readouterr().out.partition("\n\n")[0]


def test_the_readme_gives_its_size(small):
    folder, objects = small
    stated = dict(re.findall(r"^\| `?(\w+)`? \| (?:about )?(\d+) \|", (folder / "README.md").read_text(), re.MULTILINE))
    for part in ("portable", "avx2", "Tables"):
        assert int(stated[part]) == pytest.approx(kib(objects[0].with_name(f"edlanes_{part.lower()}.o")), rel=0.2)


def test_with_no_fallback_it_is_smaller_and_gives_an_error_where_it_cannot_run(small):
    folder, objects = built(*SMALL, "--no-fallback")
    assert kib(*objects) < kib(*small[1]) - 25
    assert check_verdicts([linked("gcc", PROGRAMS / "verdicts.c", *objects, folder=folder)], edge_cases()) == "avx2"
    program = linked("gcc -DEDLANES_NO_AVX2", PROGRAMS / "unsupported.c", *sources_of(folder), folder=folder)
    assert run(program) == "refused\n"
    assert run("clang", *STRICTLY, "-fsyntax-only", *folder.glob("*.c")) == ""


def test_a_small_bundle_of_the_other_operations_passes_its_self_test():
    folder = made(new_folder(), *SMALL, "--ops", "known,combined,dsm,sign,x25519,ristretto255")
    assert run(self_test_of(folder)) == "0\n"


def test_no_fallback_needs_another_backend(tmp_path, capsys):
    assert bundle(tmp_path, "--no-fallback", "--backend", "portable") == 2
    assert "leaves no backend" in capsys.readouterr().err


@pytest.mark.parametrize(
    "options",
    [("--ops", "verify,sign-variants,x25519"), ("--ops", "known,combined,dsm,ristretto255", "--method", "half")],
)
def test_one_for_a_microcontroller_passes_its_self_test_gives_every_verdict_and_is_proved(options):
    folder = made(new_folder(), "--small", "--backend", "portable", *options)
    assert run(self_test_of(folder)) == "0\n"
    program = linked("gcc", PROGRAMS / "verdicts.c", *sources_of(folder), folder=folder)
    assert check_verdicts([program], edge_cases()) == "portable"
    assert audit([str(folder)]) == 0
