"""`edlanes generate`, on bad input and beside other people's files."""

import json
from dataclasses import replace

import pytest

from edlanes.gen import library
from edlanes.gen.commands.generate import main
from edlanes.gen.cpus.catalog import shipped_model
from edlanes.gen.pipeline.options import chosen_backends

SMALL = ["--backend", "portable"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--backend", "sve2"], "portable, portable64, neon, avx2, avx512, avxifma, ifma"),
        (["--prefix", "9-lives"], "prefix '9-lives'"),
    ],
)
def test_a_bad_option_is_named_and_writes_nothing(arguments, message, tmp_path, capsys):
    assert main(["--out", str(tmp_path / "out"), *arguments]) == 2
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("name", ["manifest.json", "edlanes_tables.c"])
def test_a_file_of_the_users_is_never_overwritten(name, tmp_path, capsys):
    (tmp_path / name).write_text("{}")
    assert main(["--out", str(tmp_path), *SMALL]) == 2
    assert name in capsys.readouterr().err
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(name, "{}")]


def test_a_prefix_reaches_every_file_and_symbol(tmp_path):
    assert main(["--out", str(tmp_path), "--prefix", "mine", "--backend", "ifma"]) == 0
    sources = [path for path in tmp_path.iterdir() if path.suffix in {".S", ".asm", ".c", ".h"}]
    assert len(sources) == 7
    assert all(path.name.startswith("mine_") and "edlanes_" not in path.read_text().lower() for path in sources)


@pytest.mark.parametrize(
    ("named", "chosen"),
    [
        ("avx2", ("portable", "portable64", "avx2")),
        ("portable,avx2", ("portable", "avx2")),
        ("portable", ("portable",)),
        ("portable64", ("portable", "portable64")),
    ],
)
def test_the_backends_in_c_join_a_list_that_names_none_of_them(named, chosen):
    assert chosen_backends([named]) == chosen


@pytest.mark.parametrize("backends", [("portable", "portable64", "avx2"), ("portable",)], ids=" ".join)
def test_a_narrow_base_window_shrinks_the_tables(backends):
    model = shipped_model("zen3")
    narrow = replace(model, choices={"avx2": replace(model.choices["avx2"], base_window=8)})
    files = library.generate(
        library.Options(backends=backends, groups=("verify-half",), model=narrow, syntaxes=("gas",))
    )
    words = {name: table["words"] for name, table in json.loads(files["manifest.json"])["tables"].items()}
    assert words == {"edlanes_base_halves_8": 2 * 129 * 12}
