"""A file's name, or text from a file, neither drives the terminal nor adds a line to what a command prints."""

import json
import tomllib

import pytest

from edlanes.verify_formulas.command import main as audit
from edlanes.verify_formulas.formulas.user import template

from ...harness.paths import ROOT

TEXT = "\x1b[2J\x9b\u202e\r\nforged"
QUOTED = json.dumps(TEXT)  # as TOML has it too
MODEL = (ROOT / "gen/schedules/zen2.toml").read_text()
CURVE = (ROOT / "examples/curves/e521.toml").read_text()
FIELD = ["--prime", "2^127-1", "--backend", "portable"]


def check(*outputs):
    lines = "".join(outputs).split("\n")
    assert any("forged" in line for line in lines)
    assert all(line.isprintable() and not line.startswith("forged") for line in lines)


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("text", "command"),
    [
        (f"{QUOTED} = 1\n{MODEL}", ["cpus"]),
        (f"{MODEL}\n[choices.{QUOTED}]", ["explain", "--cpu"]),
        (f"{MODEL}\n[schedules]\nversion = 1\nblocks.{QUOTED} = 1", ["generate", "--out", "out", "--cpu"]),
        (f"{CURVE}{QUOTED} = 1", ["bundle", "--out", "out", "--curve"]),
    ],
    ids=["top", "table", "schedule", "curve"],
)
def test_a_key(edlanes, tmp_path, text, command):
    (tmp_path / "file.toml").write_text(text)
    status, *outputs = edlanes(*command, "file.toml")
    line = text[: text.index(QUOTED)].count("\n") + 1
    assert status == 2 and f"file.toml, line {line}: " in outputs[1]
    check(*outputs)


def test_a_description_is_printed_as_toml_that_means_the_same(edlanes, tmp_path):
    lines = [line for line in MODEL.splitlines() if not line.startswith("description")]
    (tmp_path / "file.toml").write_text("\n".join([f"description = {QUOTED}", *lines]))
    status, printed, _ = edlanes("cpus", "file.toml")
    assert (status, tomllib.loads(printed)["description"]) == (0, TEXT)
    check(printed)


@pytest.mark.parametrize(
    "command",
    [
        ["cpus", f"{TEXT}.toml"],
        ["cpus", "zen2", TEXT],
        ["tune", "--out", f"{TEXT}/cpu.toml"],
        ["tune", "--seconds", TEXT],
        ["explain", "mul", "--backend", "avx2", "--svg", f"{TEXT}/mul.svg"],
        ["generate", "--out", TEXT, *FIELD],
        ["generate", "--out", "out", "--curve", f"{TEXT}.toml"],
        ["bundle", "--out", TEXT, "--check"],
        ["bundle", "--out", "out", f"--{TEXT}"],
    ],
    ids=lambda command: " ".join(command[:2]).replace(TEXT, "TEXT"),
)
def test_an_argument(edlanes, command):
    check(*edlanes(*command)[1:])


def test_the_names_of_a_bundles_files(edlanes, tmp_path):
    check(*edlanes("bundle", "--out", TEXT, *FIELD)[1:])
    (tmp_path / TEXT / "edlanes_cpu.c").rename(tmp_path / TEXT / f"{TEXT}.c")
    (tmp_path / TEXT / "README.md").write_text("edited")
    check(*edlanes("bundle", "--out", TEXT, "--check")[1:])
    check(*edlanes("bundle", "--out", TEXT)[1:])


@pytest.mark.parametrize(
    ("name", "options"),
    [
        (TEXT, []),
        ("formula.txt", ["--assume", f"Z1 = 1 # {TEXT}"]),
        ("formula.txt", ["--assume", TEXT]),
        ("formula.txt", ["--names", f"X3={TEXT}"]),
        ("formula.txt", ["--names", f"X1={TEXT}"]),
        ("formula.txt", ["--curve", TEXT]),
    ],
    ids=["file", "assumption", "bad assumption", "output", "input", "curve"],
)
def test_the_audit_of_a_formula(tmp_path, capsys, name, options):
    (tmp_path / "formula.txt").write_text(template("edwards-double"))
    audit(["--formula", name, "--as", "edwards-double", *options])
    check(*capsys.readouterr())
