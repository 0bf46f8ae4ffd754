"""Requests that cannot be met get a message that names the cause."""

import json

import pytest

from edlanes.gen.cpus.host import Host
from edlanes.gen.explain import analyse
from edlanes.gen.library import GeneratorError, Options, find_model


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"groups": ("fields",)}, "unknown group 'fields'; give one of .*field"),
        ({"groups": ("fields",), "prime": 2**127 - 1}, "unknown group 'fields'"),
        ({"syntaxes": ("masm",)}, "unknown syntax 'masm'; give one of gas, nasm"),
        ({"formats": ("pe",)}, "unknown format 'pe'; give one of elf, macho, coff"),
        ({"groups": "field"}, r"write groups=\('field',\)"),
        ({"backends": "avx2"}, r"write backends=\('avx2',\)"),
        ({"backends": ()}, "there is no backend"),
    ],
)
def test_options_refuse_names_that_the_generator_lacks(options, message):
    with pytest.raises(GeneratorError, match=message):
        Options(**options)


def test_a_long_file_is_too_long_even_if_the_limit_falls_inside_a_character(tmp_path):
    path = tmp_path / "long.toml"
    path.write_text("é" * 2**20, encoding="utf-8")
    with pytest.raises(GeneratorError, match="is over 1 MiB"):
        find_model(str(path))


def test_on_arm_explain_says_that_it_only_predicts(edlanes, monkeypatch):
    monkeypatch.setattr(analyse, "this_host", lambda: Host(flags=frozenset({"asimd"})))
    status, output, errors = edlanes("explain", "mul", "--backend", "neon", "--prime", "2^127-1", "--json")
    assert status == 0, errors
    neon = json.loads(output)["backends"]["neon"]
    assert neon["not_measured"] == "only x86-64 CPUs can be measured"
    assert neon["kernels"]["mul"]["predicted"] > 0
