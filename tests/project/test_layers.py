"""The package's imports have no cycle and keep the contracts of layers.ini. No test module imports another."""

import shutil
import sys
from graphlib import CycleError, TopologicalSorter
from importlib.machinery import PathFinder
from importlib.util import module_from_spec
from pathlib import Path

import grimp
import pytest
from importlinter.cli import lint_imports

from ..harness.paths import ROOT

FOLDERS = {"python/edlanes": "edlanes", "gen": "edlanes/gen", "verify_formulas": "edlanes/verify_formulas"}


@pytest.fixture
def tree(tmp_path, monkeypatch):
    """A copy of the tests, and of the package as the wheel has it. The tools find it in place of the real ones."""
    for source, target in {**FOLDERS, "tests": "tests"}.items():
        for path in (ROOT / source).rglob("*.py"):
            copy = tmp_path / target / path.relative_to(ROOT / source)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.with_name("__init__.py").touch()  # or the folder would be skipped
            shutil.copy(path, copy)
    (tmp_path / "edlanes" / "_native.py").touch()  # stands for the extension
    for name in ("edlanes", "tests"):
        monkeypatch.setitem(sys.modules, name, module_from_spec(PathFinder.find_spec(name, [str(tmp_path)])))
    monkeypatch.setattr(sys, "path", [*sys.path])  # import-linter adds to it
    return tmp_path


def imports_in(package):
    graph = grimp.build_graph(package, cache_dir=None)
    return {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}


def keeps_the_contracts():
    return lint_imports(str(Path(__file__).with_name("layers.ini")), no_cache=True) == 0


def has_no_cycle():
    """Among modules. The contract that import-linter offers is about folders, and misses one through an __init__.py."""
    try:
        TopologicalSorter(imports_in("edlanes")).prepare()
    except CycleError as error:
        print(error)
        return False
    return True


def no_test_module_is_imported():
    imported = [name for names in imports_in("tests").values() for name in names if ".test_" in name]
    print(imported)
    return not imported


@pytest.mark.parametrize("check", [keeps_the_contracts, has_no_cycle, no_test_module_is_imported])
def test_the_imports_are_in_order(tree, check):
    assert check()


@pytest.mark.parametrize(
    ("check", "path", "line"),
    [
        (keeps_the_contracts, "edlanes/gen/ir/new.py", "def late(): from ..x86 import isa"),
        (keeps_the_contracts, "edlanes/gen/ir/new.py", "from ..._native import anything"),
        (keeps_the_contracts, "edlanes/gen/unlisted.py", ""),
        (keeps_the_contracts, "edlanes/verify_formulas/new.py", "import edlanes.gen.errors"),
        (keeps_the_contracts, "edlanes/verify_formulas/new.py", "from .. import verify"),
        (has_no_cycle, "edlanes/_rules.py", "from . import verify"),
        (no_test_module_is_imported, "tests/project/new.py", "from .test_layers import tree"),
    ],
)
def test_a_wrong_import_is_noticed(tree, check, path, line):
    (tree / path).write_text(line)
    assert not check()
