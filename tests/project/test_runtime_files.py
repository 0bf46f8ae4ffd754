"""The files that the operations list are just those in runtime/, and Ed25519's are the library's."""

import re

import pytest

from edlanes.gen.bundle.languages import LANGUAGES
from edlanes.gen.schemes.catalog import SCHEMES
from edlanes.gen.schemes.sources import CPU

from ..harness.paths import LIBRARY_FOLDERS, ROOT

RUNTIME = ROOT / "runtime"
ENVIRONMENT = RUNTIME / "host/edlanes_environment.c"  # the library's own choice of a backend
GENERATED = {"edlanes.h", "edlanes_backends.h", "edlanes_kernels.h"}
DEFINITION = r"(?m)^\w[^(\n]*\b(edlanes_\w+)\("
BODY = r"(?ms)\) \{(?: [^\n]*\}$|$.*?^\})"


def listed(operations):
    return {RUNTIME / path for path in (*CPU, *(path for each in operations for path in each.sources))}


def test_the_library_has_the_files_of_ed25519():
    built = {path for folder in LIBRARY_FOLDERS for path in folder.iterdir()}
    assert built == {*listed(SCHEMES["ed25519"].operations.values()), ENVIRONMENT}


def test_every_file_is_listed_and_has_a_name_of_its_own():
    present = [path for path in RUNTIME.glob("*/*") if path.parent.name not in ("bundle", "go", "rust")]
    everything = listed(each for scheme in SCHEMES.values() for each in scheme.operations.values())
    assert set(present) == {*everything, ENVIRONMENT}
    assert len({path.name for path in present}) == len(present)


@pytest.mark.parametrize("language", [LANGUAGES["go"], LANGUAGES["rust"]], ids=["go", "rust"])
def test_every_file_of_a_package_is_listed(language):
    present = {path.name for path in (RUNTIME / language.name).iterdir()}
    assert present == set(language.sources(language.stems, ["amd64", "arm64"]))


@pytest.mark.parametrize("scheme", SCHEMES.values(), ids=SCHEMES)
def test_an_operation_lists_each_header_that_it_includes_and_the_c_file_that_it_calls_into(scheme):
    for name, operation in scheme.operations.items():
        paths = listed([operation, *(scheme.operations[each] for each in operation.needs)])
        included = {each for path in paths for each in re.findall(r'#include "(.+)"', path.read_text())}
        assert included <= {path.name for path in paths} | GENERATED, name
        bodies = (body for path in paths for body in re.findall(BODY, path.read_text()))
        called = {each for body in bodies for each in re.findall(r"\w+", body)}
        for source in {path.with_suffix(".c") for path in paths} - paths:
            assert not source.exists() or called.isdisjoint(re.findall(DEFINITION, source.read_text())), name
