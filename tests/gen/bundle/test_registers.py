"""A bundle with no assembly relies on the compiler to clear the registers after a call on secrets."""

from pathlib import Path

import pytest

from ...harness.paths import run
from .support import made, on_x86_64, sources_of

pytestmark = on_x86_64


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return made(tmp_path_factory.mktemp("bundle"), "--backend", "portable", "--small", "--ops", "sign")


@pytest.mark.parametrize("level", ["-O1", "-O2", "-Os"])
def test_gcc_clears_them_even_where_it_makes_tail_calls(folder, level, tmp_path):
    main = Path(__file__).with_name("programs") / "registers_after.c"
    run("gcc", level, "-I", folder, main, *sources_of(folder), "-o", tmp_path / "program")
    assert run(tmp_path / "program") == "0\n"
