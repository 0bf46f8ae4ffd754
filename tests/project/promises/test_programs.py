"""The first promise: a program that was written against a release keeps working."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from ...harness.paths import BUILD, ROOT, run
from ...harness.targets import IS_X86_64
from .headers import program_using, prototypes
from .release import COMMITS

SURVEY = Path(__file__).with_name("survey.py")
HEADERS = ("runtime/edlanes.h", "generated/edlanes_kernels.h")
BACKENDS = ("portable", "avx2", "avx512", "ifma") if IS_X86_64 else ("portable",)
KERNELS = {
    "p25519": ("mul", "sqr", "carry", "add", "sub", "invert", "from_bytes", "to_bytes"),
    "ed25519": ("decode", "dsm_separate", "encode"),
}
with_one_release = pytest.mark.parametrize("release", COMMITS[:1], indirect=True)  # for the tests of these tests


@pytest.fixture(scope="module")
def old_headers(release):
    return [release.source / name for name in HEADERS]


@pytest.fixture(scope="module")
def old_program(old_headers, tmp_path_factory):
    path = tmp_path_factory.mktemp("program") / "old.c"
    path.write_text(program_using(old_headers))
    return path


@pytest.fixture(scope="module")
def surveys(release):
    old, new = json.loads(release.python(SURVEY)), json.loads(run(sys.executable, "-P", SURVEY))
    assert old["where"].startswith(str(release.site)) and old["where"] != new["where"]
    return old, new


@pytest.mark.parametrize("library", ["libedlanes.so", "libedlanes.a"])
def test_the_headers_and_the_libraries_keep_all_that_was_declared(old_program, library, tmp_path):
    includes = [f"-I{(ROOT / name).parent}" for name in HEADERS]
    run("cc", "-std=c11", "-Werror", *includes, old_program, BUILD / library, "-o", tmp_path / "old")


def test_that_covers_the_documented_kernels_and_functions(old_headers):
    kernels = {f"edlanes_{of}_{backend}_{name}" for of in KERNELS for name in KERNELS[of] for backend in BACKENDS}
    functions = set(re.findall(r"\nEDLANES_API [^(]*?(\w+)\(", old_headers[0].read_text()))
    later = {name for name in prototypes(old_headers) if re.search("_(portable64|avxifma)_", name)}  # than the first
    assert set(prototypes(old_headers)) - later == kernels | functions


def test_the_shared_library_keeps_its_name():
    assert "[libedlanes.so.0]" in run("readelf", "--dynamic", BUILD / "libedlanes.so")


def test_a_cmake_project_that_asks_for_the_release_gets_this_version(last_release, prefix, tmp_path):
    consumer = last_release.source / "tests/project/consumer"
    assert "find_package(edlanes 0.1 REQUIRED)" in (consumer / "CMakeLists.txt").read_text()
    run("cmake", "-S", consumer, "-B", tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", tmp_path)
    assert run(tmp_path / "with_shared") == run(tmp_path / "with_static") == "0 1 49\n"
    assert "[libedlanes.so.0]" in run("readelf", "--dynamic", tmp_path / "with_shared")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("edlanes_verify_known(", "edlanes_verify_keys("),
        ("edlanes_keyset_free(edlanes_keyset *keys", "edlanes_keyset_free(edlanes_keyset *keys, int more"),
        ("EDLANES_RULE_ZIP215 = 5", "EDLANES_RULE_ZIP215 = 7"),
        ("size_t message_len;", "size_t message_len, more;"),
        ("define EDLANES_P25519_PORTABLE_LIMBS", "define EDLANES_P25519_PORTABLE_WORDS"),
    ],
)
@with_one_release
def test_a_break_in_a_header_is_noticed(old_headers, old_program, before, after, tmp_path):
    compile_ = ["cc", "-fsyntax-only", "-I", tmp_path, old_program]
    copies = [Path(shutil.copy(path, tmp_path)) for path in old_headers]
    run(*compile_)
    for path in copies:
        path.write_text(path.read_text().replace(before, after))
    assert subprocess.run(compile_, capture_output=True).returncode


def parameter_breaks(old, new):
    by_name = {each["name"]: (position, each) for position, each in enumerate(new)}
    for position, was in enumerate(old):
        place, now = by_name.pop(was["name"], (None, None))
        if now is None:
            yield f"the parameter {was['name']} is gone"
        elif now["kind"] not in (was["kind"], "POSITIONAL_OR_KEYWORD"):
            yield f"{was['name']} is passed in another way"
        elif was["kind"].startswith("POSITIONAL") and place != position:
            yield f"{was['name']} has moved"
        elif now["required"] > was["required"] or was["default"] not in (None, now["default"]):
            yield f"{was['name']} has lost its default"
    yield from (f"the new parameter {name} is required" for name, (_, each) in by_name.items() if each["required"])


def name_breaks(old, new):
    yield from parameter_breaks(old.get("parameters", []), new.get("parameters", []) if "parameters" in old else [])
    yield from (f"{value} is gone" for value in old.get("values", []) if value not in new.get("values", []))


def flag_breaks(old, new):
    if new["required"] > old["required"]:
        yield "it is now required"
    if new["takes"] != old["takes"] and (old["takes"], new["takes"]) not in [(None, "?"), (None, "+"), ("?", "*")]:
        yield "it takes another number of values"
    if new["choices"] and old["choices"]:
        yield from (f"{choice} is gone" for choice in old["choices"] if choice not in new["choices"])


def breaks(old, new, compare):
    return [
        f"{name}: {what}" for name in old for what in (compare(old[name], new[name]) if name in new else ["it is gone"])
    ]


def test_python_names_and_their_parameters(surveys):
    old, new = (survey["python"] for survey in surveys)
    assert {"edlanes.KeySet.verify_many", "edlanes.Reason.EQUATION", "edlanes.gen.library.Options.formats"} < set(old)
    assert "edlanes.ristretto255.mul" in new  # the survey goes into modules that are exported
    assert breaks(old, new, name_breaks) == []


def test_commands_and_their_flags(surveys):
    old, new = (survey["flags"] for survey in surveys)
    assert {"edlanes --version", "edlanes verify --rule", "edlanes bundle --no-kernels-only"} < set(old)
    assert breaks(old, new, flag_breaks) == []
    commands = {name.split()[1] for name in old}
    assert [name for name in new if new[name]["required"] and name not in old and name.split()[1] in commands] == []


@with_one_release
def test_a_break_in_python_or_a_flag_is_noticed(surveys):
    old, new = surveys[0], json.loads(json.dumps(surveys[0]))
    del new["python"]["edlanes.sign"]
    new["python"]["edlanes.verify"]["parameters"][3]["default"] = "'zip215'"
    new["python"]["edlanes.gen.library.Options"]["parameters"].pop(-2)
    new["flags"]["edlanes bundle --syntax"]["choices"].remove("nasm")
    assert sorted(breaks(old["python"], new["python"], name_breaks)) == [
        "edlanes.gen.library.Options: formats has moved",
        "edlanes.gen.library.Options: the parameter syntaxes is gone",
        "edlanes.sign: it is gone",
        "edlanes.verify: rule has lost its default",
    ]
    assert breaks(old["flags"], new["flags"], flag_breaks) == ["edlanes bundle --syntax: nasm is gone"]
