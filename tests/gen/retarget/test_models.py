"""CPU models: the shipped ones, a user's file, and `native`."""

import re
from dataclasses import replace

import pytest

from edlanes.gen.cpus.catalog import default_choices, find_model, shipped_model
from edlanes.gen.cpus.read import read_model
from edlanes.gen.cpus.shipped import shipped_names, shipped_text
from edlanes.gen.cpus.write import model_text
from edlanes.gen.library import GeneratorError, Options, generate
from edlanes.gen.pipeline.options import chosen_backends

BACKENDS = {
    "alder-lake": "avx2",
    "apple-m1": "neon",
    "arrow-lake": "avx2, avxifma",
    "emerald-rapids": "avx2, avx512, ifma",
    "granite-rapids": "avx2, avx512, ifma",
    "haswell": "avx2",
    "icelake": "avx2, avx512, ifma",
    "icelake-client": "avx2, avx512, ifma",
    "neoverse-n1": "neon",
    "neoverse-v1": "neon",
    "neoverse-v2": "neon",
    "sapphire-rapids": "avx2, avx512, ifma",
    "skylake": "avx2",
    "skylake-sp": "avx2, avx512",
    "zen2": "avx2",
    "zen3": "avx2",
    "zen4": "avx2, avx512, ifma",
    "zen5": "avx2, avx512, ifma",
    "zen5-mobile": "avx2, avx512, ifma",
}


def instructions(model, backend):
    text = generate(Options(backends=(backend,), groups=("field",), model=model))[f"edlanes_{backend}.S"]
    return re.findall(r"^\s*(v[^/\n]*)", text, re.MULTILINE)


def test_cpus_lists_each_model_with_its_backends(edlanes):
    status, output, _ = edlanes("cpus")
    rows = [re.split(r"  +", line) for line in output.splitlines()[1:]]
    assert status == 0
    assert {row[0]: row[2] for row in rows} == BACKENDS


@pytest.mark.parametrize("name", shipped_names())
def test_every_figure_names_its_source_and_survives_writing(name):
    model = shipped_model(name)
    assert model.name == name
    for core in model.cores.values():
        assert all(model.sources[each.source] for each in (core, *core.units.values()))
    text = model_text(model)
    again = read_model(text, name, default_choices)
    assert again == model
    assert model_text(again) == text


def test_zen4_and_zen5_come_out_differently():
    assert instructions(shipped_model("zen4"), "ifma") != instructions(shipped_model("zen5"), "ifma")


def test_the_model_decides_whether_a_wide_multiplication_folds():
    expected = {"zen4": True, "icelake": True, "sapphire-rapids": False}
    assert {name: "vpmullq" in "".join(instructions(shipped_model(name), "ifma")) for name in expected} == expected


@pytest.mark.parametrize("name", [name for name, backends in BACKENDS.items() if backends != "neon"])
def test_moves_and_zeroing_take_no_port_on_x86(name):
    """With ports for them, the port bound of a main loop is above the cycles that Ice Lake takes."""
    assert {core.units["move"].ports for core in shipped_model(name).cores.values()} == {()}


def test_a_printed_model_gives_the_same_bytes_and_its_figures_count(edlanes, tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text(edlanes("cpus", "zen2")[1])
    shipped, own = (generate(Options(("avx2",), ("field",), model=find_model(each))) for each in ("zen2", str(path)))
    assert own == shipped
    path.write_text(path.read_text().replace("latency = 4", "latency = 14"))
    assert instructions(find_model(str(path)), "avx2") != instructions(shipped_model("zen2"), "avx2")


def test_order_as_gives_the_other_models_instructions():
    haswell = shipped_model("haswell")
    guided = replace(haswell, choices={"avx2": replace(shipped_model("zen3").choices["avx2"], order_as="zen3")})
    assert instructions(guided, "avx2") == instructions(None, "avx2") != instructions(haswell, "avx2")


def test_the_fastest_backend_comes_last_for_dispatch():
    assert chosen_backends(None, replace(shipped_model("zen4"), fastest="avx2")) == (
        "portable",
        "portable64",
        "avx512",
        "ifma",
        "avx2",
    )


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("version = 1", "version = 2", "version is 2, and this release reads version 1"),
        ('name = "zen2"', 'name = "a */ b"', "name is 'a */ b'"),
        ("issue_width = 4", "issue_width = 0", "vectors.256.issue_width is 0; give a whole number from 1"),
        ("issue_width = 4", "issue_width = true", "vectors.256.issue_width is True"),
        ("window = 36", "widow = 36", "vectors.256.widow is unknown; give one of"),
        ("latency = 4", 'latency = "4"', "vectors.256.units.multiply.latency is '4'"),
        ("latency = 4, ", "", "vectors.256.units.multiply.latency is missing"),
        ('shift = { ports = ["fp2"]', "shift = { ports = [2]", "vectors.256.units.shift.ports is [2]"),
        ('cycles = 6, source = "llvm"', 'cycles = 6, source = "hearsay"', "units.divide.source is 'hearsay'"),
        ("[choices.avx2]", "[choices.sse2]", "choices.sse2 is unknown"),
        ("[choices.avx2]", "[choices]\navx2.radix = 31", "choices.avx2.radix does not fit"),
        ("[choices.avx2]", '[choices]\navx2.radix = "1/0"', "choices.avx2.radix is '1/0'"),
        ("[choices.avx2]", "[choices]\navx2.fold_by_multiply = true", "choices.avx2.fold_by_multiply needs"),
        ("[choices.avx2]", '[choices]\navx2.method = "fast"', "give one of half, separate, naf, jsf"),
        ("[choices.avx2]", "[choices]\navx2.base_window = 9", "give one of 8, 12"),
        ("[choices.avx2]", '[choices]\navx2.order_as = "k8"', "choices.avx2.order_as is 'k8'"),
        ("window = 36", "window = = 36", "is not TOML"),
    ],
)
def test_a_bad_file_names_the_field_and_the_line(old, new, message):
    good = shipped_text("zen2").partition("[choices.avx2]")[0] + "[choices.avx2]\n"
    line = good[: good.index(old)].count("\n") + 1 + new.count("\n")
    with pytest.raises(GeneratorError, match=rf"^mine\.toml.*line {line}\b") as caught:
        read_model(good.replace(old, new, 1), "mine.toml", default_choices)
    assert message in str(caught.value)


def test_a_missing_unit_is_named_at_its_table():
    lines = [line for line in shipped_text("zen2").splitlines() if not line.startswith("cross")]
    at = lines.index("[vectors.256.units]") + 1
    with pytest.raises(GeneratorError, match=rf"line {at}: vectors\.256\.units\.cross is missing"):
        read_model("\n".join(lines), "mine.toml", default_choices)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--cpu", "zen9"], ", ".join(BACKENDS)),
        (["--cpu", "absent.toml"], "cannot read the CPU model absent.toml"),
        (["--cpu", "zen3", "--backend", "ifma"], "zen3 lacks the backend ifma; give one of portable, portable64, avx2"),
    ],
)
def test_generate_refuses(edlanes, tmp_path, arguments, message):
    status, _, errors = edlanes("generate", *arguments, "--out", tmp_path / "out")
    assert status == 2
    assert message in errors
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(("model", "backend"), [("neoverse-n1", "neon"), ("icelake", "ifma")])
def test_karatsuba_is_refused_where_there_are_no_signed_products(model, backend):
    text = shipped_text(model).replace(f"[choices.{backend}]", f"[choices.{backend}]\nkaratsuba = true")
    with pytest.raises(GeneratorError, match=f"choices.{backend}.karatsuba needs signed products"):
        read_model(text, "mine.toml", default_choices)
