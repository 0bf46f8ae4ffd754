"""`make install`, and programs outside the tree that build against what it installed."""

import re
import shutil
from pathlib import Path

import pytest

from ..harness.paths import ROOT, run
from ..harness.targets import BACKENDS

EXPECTED = "0 1 49\n"
API = ["backend", "dsm_many", "verify", "verify_many", "verify_combined", "keyset_new", "keyset_free", "verify_known"]
API += ["public_keys", "sign_many", "sign_each", "x25519_many", "x25519_public_keys"]
FIELD_KERNELS = ["add", "carry", "from_bytes", "invert", "mul", "sqr", "sub", "to_bytes"]
CURVE_KERNELS = ["decode", "dsm_separate", "encode"]


@pytest.fixture(scope="module")
def libraries(prefix):
    (archive,) = prefix.rglob("libedlanes.a")
    return archive.parent


@pytest.fixture
def consumer(tmp_path):
    return shutil.copytree(Path(__file__).with_name("consumer"), tmp_path / "consumer")


def dynamic_entries(path, kind):
    return re.findall(rf"\({kind}\).*\[(.*)\]", run("readelf", "--dynamic", path))


def test_the_files(prefix, libraries):
    assert sorted(path.name for path in (prefix / "include").iterdir()) == ["edlanes.h", "edlanes_kernels.h"]
    assert (prefix / "share/doc/edlanes/LICENSE").exists()
    assert dynamic_entries(libraries / "libedlanes.so", "SONAME") == ["libedlanes.so.0"]
    assert (libraries / "libedlanes.so.0").samefile(libraries / "libedlanes.so")
    for path in [*prefix.rglob("*.pc"), *prefix.rglob("*.cmake")]:
        assert str(ROOT) not in path.read_text()


def test_the_library_needs_only_libc(libraries):
    assert dynamic_entries(libraries / "libedlanes.so", "NEEDED") == ["libc.so.6"]


def test_the_library_needs_no_executable_stack(libraries):
    assert re.search(r"GNU_STACK.* RW +0x", run("readelf", "--wide", "--segments", libraries / "libedlanes.so"))


def test_exactly_what_the_public_headers_declare_is_exported(prefix, libraries):
    headers = run("cc", "-E", "-P", *(prefix / "include").iterdir())
    exported = set(run("nm", "-D", "--defined-only", "-j", libraries / "libedlanes.so").split())
    assert exported == set(re.findall(r"\b(edlanes_\w+)\(", headers))

    stable = {f"edlanes_{name}" for name in API}
    stable |= {f"edlanes_p25519_{backend}_{name}" for backend in BACKENDS for name in FIELD_KERNELS}
    stable |= {f"edlanes_ed25519_{backend}_{name}" for backend in BACKENDS for name in CURVE_KERNELS}
    assert exported >= stable


def test_every_global_of_the_archive_has_the_prefix(libraries):
    names = run("nm", "--extern-only", "--defined-only", "-j", libraries / "libedlanes.a").split()
    assert "edlanes_verify" in names
    assert [name for name in names if not name.startswith("edlanes_")] == []


@pytest.mark.parametrize("compiler", ["cc -std=c11", "cc -static", "clang -std=c11", "c++ -x c++"])
def test_pkg_config(libraries, consumer, compiler):
    flags = run("pkg-config", "--cflags", "--libs", "edlanes", PKG_CONFIG_PATH=str(libraries / "pkgconfig")).split()
    warnings = ["-Wall", "-Wextra", "-pedantic", "-Werror"]
    run(*compiler.split(), *warnings, consumer / "main.c", *flags, "-o", consumer / "main")
    assert run(consumer / "main", LD_LIBRARY_PATH=str(libraries)) == EXPECTED


def test_cmake_package(prefix, consumer):
    run("cmake", "-S", consumer, "-B", consumer / "build", f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", consumer / "build")
    for name, is_shared in [("with_shared", True), ("with_static", False)]:
        assert run(consumer / "build" / name) == EXPECTED
        assert ("libedlanes.so.0" in dynamic_entries(consumer / "build" / name, "NEEDED")) == is_shared
