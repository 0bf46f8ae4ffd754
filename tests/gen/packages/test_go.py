"""The module under Go's own tools."""

import pytest

from ...harness.paths import run
from ...harness.reference import B, sign_with
from ...harness.targets import EVERYTHING
from ..bundle.support import new_folder
from .support import FASTEST, SMALL, go, package, whole_package

BUILDS = {"assembly": [], "purego": ["-tags=purego"]}
SYSTEMS = ["windows/amd64", "darwin/arm64", "js/wasm", "linux/s390x", "linux/arm"]
USER = 'package main\n\nimport "{}"\n\nfunc main() {{ print(lanes.Backend()) }}\n'
each_build = pytest.mark.parametrize("build", BUILDS.values(), ids=BUILDS)


@pytest.fixture
def module():
    return whole_package("go")


@each_build
def test_the_module_passes_gos_checks(module, build):
    assert go(module, "test", *build, ".").startswith("ok")
    go(module, "vet", *build, ".")
    assert not run("gofmt", "-l", module)


@each_build
def test_the_interface(module, build):
    assert go(module.with_name("caller"), "test", *build, ".").startswith("ok")


@pytest.mark.parametrize("user", ["caller", "server"])
def test_the_programs_that_use_it_pass_go_vet(module, user):
    go(module.with_name(user), "vet", "./...")


def test_it_builds_as_a_plugin():
    """Go's assembler then takes R15 for itself at some accesses to a global."""
    module = package("go", *SMALL)
    (module / "plugin").mkdir()
    (module / "plugin/main.go").write_text(USER.format("lanes"))
    go(module, "build", "-buildmode=plugin", "-o", "plugin.so", "./plugin", CGO_ENABLED="1")


def test_it_passes_under_gos_checks_of_races_and_pointers():
    module = package("go", *SMALL)
    assert go(module, "test", "-race", ".", CGO_ENABLED="1").startswith("ok")


def test_it_builds_for_other_systems():
    """Each takes a standard library of its own, so all of them are built only on request."""
    module = package("go", *SMALL)
    systems = go(module, "tool", "dist", "list").split() if EVERYTHING else SYSTEMS
    for system, machine in (each.split("/") for each in systems):
        go(module, "build", ".", GOOS=system, GOARCH=machine)


def test_kernels_run_beside_the_collector_the_profiler_and_the_tracer(module):
    go(module.with_name("caller"), "run", "./busy")


@each_build
def test_inputs_that_change_give_no_wrong_result(module, build):
    secret, nonce = 5, 7
    hashed = sign_with((secret * B).encode(), secret, B.encode(), nonce, b"")
    fitting = (nonce * B).encode() + hashed.signature[32:]
    arguments = hashed.public_key.hex(), hashed.signature.hex(), fitting.hex()
    go(module.with_name("caller"), "run", *build, "./changing", *arguments)


def test_key_sets_that_are_never_closed_do_not_pile_up(module):
    """All 200 would take over 600 MiB."""
    assert int(go(module.with_name("caller"), "run", "./keysets")) < 150


def backend_seen_from(folder, path, *flags):
    (folder / "main.go").write_text(USER.format(path))
    go(folder, "build", *flags, "-o", "program")
    return run("sh", "-c", f"{folder}/program 2>&1")


def test_a_library_that_holds_it_can_be_imported_and_vendored():
    library, user = new_folder(), new_folder()
    (library / "go.mod").write_text("module example.org/library\n\ngo 1.22\n")
    package("go", "--module", "none", "--ops", "x25519", "--small", "--backend", FASTEST, parent=library)
    go(user, "mod", "init", "example.org/user")
    go(user, "mod", "edit", "-require=example.org/library@v0.0.0", f"-replace=example.org/library={library}")
    assert backend_seen_from(user, "example.org/library/lanes") == FASTEST
    go(user, "mod", "vendor")
    assert backend_seen_from(user, "example.org/library/lanes", "-mod=vendor") == FASTEST


def test_it_takes_a_module_path():
    module = package("go", "--module", "example.org/x/lanes", "--ops", "x25519", "--small", "--backend", "portable")
    assert go(module, "list", "-m").strip() == "example.org/x/lanes"


@pytest.mark.parametrize("operation", ["verify", "sign", "x25519", "known", "dsm", "ristretto255"])
def test_a_module_of_one_operation_has_no_loose_ends(operation):
    module = package("go", "--ops", operation, "--small", "--backend", "portable")
    go(module, "vet", ".")
    assert go(module, "test", ".").startswith("ok")
